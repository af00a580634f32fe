//! Results as a person reads them. What a verb prints to a pipe or a file is for scripts, and has none of this.
//!
//! ```
//! use arena::terminal;
//!
//! let mut out = Vec::new();
//! for (mv, count) in [("a1", "12"), ("b2", "7")] {
//!     terminal::write_row(&[("Move", 6, mv), ("Count", 0, count)], &mut out)?;
//! }
//! assert_eq!(out, b"Move    Count\na1      12\nb2      7\n");
//! # Ok::<(), arena::Error>(())
//! ```

use std::cell::{Cell, RefCell};
use std::io::{self, IsTerminal, Write};

use console::{Alignment, Term, measure_text_width, pad_str};
use search_core::{Bounds, Notation, Outcome, Player};

use crate::{Game, Result, StateOf};

/// The width of a terminal that does not tell its own.
const USUAL_COLUMNS: usize = 80;

thread_local! {
    static IS_ACTIVE: Cell<bool> = const { Cell::new(false) };
    /// The headings that were written last.
    static HEADINGS: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Runs a `command` that writes to standard output.
pub(crate) fn attached(command: impl FnOnce() -> Result) -> Result {
    IS_ACTIVE.set(io::stdout().is_terminal());
    let result = command();
    IS_ACTIVE.set(false);
    result
}

/// Whether a verb's `out` is a terminal. It never is under [`Arena::run_with`](crate::Arena::run_with).
pub fn is_active() -> bool {
    IS_ACTIVE.get()
}

/// Whether results go to a terminal that would break a line of `text`.
pub fn is_too_narrow_for(text: &str) -> bool {
    let columns = || Term::stdout().size_checked().map_or(USUAL_COLUMNS, |(_, columns)| columns.into());
    is_active() && text.lines().map(measure_text_width).max() > Some(columns())
}

/// The game's diagram of `state`, with any [legend](Game::legend) on a terminal, or its
/// [compact one](Game::compact_diagram) if the terminal is too narrow for that.
pub fn diagram<G: Game>(game: &G, state: &StateOf<G>) -> String {
    let usual = game.rules().diagram(state);
    let compact = is_too_narrow_for(&usual).then(|| game.compact_diagram(state)).flatten();
    compact.unwrap_or_else(|| {
        game.legend().filter(|_| is_active()).into_iter().fold(usual, |text, legend| text + "\n" + &legend)
    })
}

/// Writes a row of a table, after its headings unless the last row had the same. Each cell is a heading, the least
/// width of its column, and its text.
///
/// # Errors
/// If `out` cannot be written.
pub fn write_row(cells: &[(&str, usize, &str)], out: &mut dyn Write) -> Result {
    let (mut headings, mut row) = (String::new(), String::new());
    for &(heading, width, text) in cells {
        let padded = |text| format!("{}  ", pad_str(text, width.max(heading.len()), Alignment::Left, None));
        headings += &padded(heading);
        row += &padded(text);
    }
    if HEADINGS.replace(headings.clone()) != headings {
        writeln!(out, "{}", headings.trim_end())?;
    }
    Ok(writeln!(out, "{}", row.trim_end())?)
}

/// Whose win `bounds` prove in a game of two, where they are for `who`: `Red wins`, `Red wins by 6`, `draw` or
/// `unknown`.
///
/// ```
/// use search_core::{Bounds, Player};
/// # let rules = search_core_connect::ConnectFour::default();
///
/// assert_eq!(arena::terminal::result_text(&rules, Player::FIRST, Bounds::with_payoff(-1)), "O wins");
/// ```
pub fn result_text<R: Notation>(rules: &R, who: Player, bounds: Bounds) -> String {
    whose_win([&rules.player_name(who), &rules.player_name(who.opponent())], bounds, rules.max_payoff() > 1)
}

/// [`result_text`], for the first of two `names`.
pub(crate) fn whose_win(names: [&str; 2], bounds: Bounds, is_scored: bool) -> String {
    let winner = match bounds.outcome() {
        None => return "unknown".into(),
        Some(Outcome::Draw) => return "draw".into(),
        Some(outcome) => names[usize::from(outcome == Outcome::Loss)],
    };
    match bounds.payoff().filter(|_| is_scored) {
        Some(payoff) => format!("{winner} wins by {}", payoff.abs()),
        None => format!("{winner} wins"),
    }
}

/// `text` from a file, with spaces for the control characters that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
