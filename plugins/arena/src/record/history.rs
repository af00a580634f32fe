//! The moves that led to a position, and finding them in any notation.

use std::path::Path;

use search_core::chance::possible_moves;
use search_core::{Notation, ParseError, Rules};

use super::{Ending, Record};
use crate::engine::move_texts;
use crate::luck::parse_possible_move;
use crate::{Error, Game, MoveOf, Result, StateOf, files};

/// The longest text that is read again up to each of its characters.
const MAX_UNSPACED_BYTES: usize = 16 << 10;

/// A game from any source, as `analyse` reviews it. See [`Game::history`] and [`Game::parse_record`].
///
/// ```
/// use search_core::Rules;
///
/// let rules = search_core_connect::ConnectFour::default();
/// let mut history = arena::History::new(rules.start());
/// history.moves.push(rules.moves(&history.start)[0]);
/// history.comments.push((1, "A quiet start".into()));
/// assert_eq!(history.end(&rules), rules.after(&history.start, history.moves[0]));
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct History<R: Rules> {
    /// The position before any move.
    pub start: R::State,
    /// The moves, each of them legal.
    pub moves: Vec<R::Move>,
    /// The players' names by seat. Any may be empty or left out.
    pub players: Vec<String>,
    /// Each comment, after the number of moves that come before it.
    pub comments: Vec<(usize, String)>,
    /// How the game ended, where the rules do not say: `Red resigned`, or the like.
    pub result: Option<String>,
    /// As in a [`Record`], so that `start` can be saved again.
    pub(crate) seed: u64,
    pub(crate) start_text: Option<String>,
}

impl<R: Rules> History<R> {
    /// A game with no moves yet.
    pub fn new(start: R::State) -> Self {
        Self {
            start,
            moves: Vec::new(),
            players: Vec::new(),
            comments: Vec::new(),
            result: None,
            seed: 0,
            start_text: None,
        }
    }

    /// The position after the moves.
    pub fn end(&self, rules: &R) -> R::State {
        let mut state = self.start.clone();
        for &mv in &self.moves {
            rules.play(&mut state, mv);
        }
        state
    }

    /// Keeps the first `plies` moves, and what is said of them.
    pub(crate) fn truncate(&mut self, plies: usize) {
        if plies < self.moves.len() {
            self.moves.truncate(plies);
            self.comments.retain(|&(ply, _)| ply <= plies);
            self.result = None;
        }
    }

    /// The game as a match would save it. `end` is the position after the moves.
    pub(crate) fn into_record(self, rules: &R, end: R::State, ending: Ending) -> Record<R> {
        let Self { start, moves, players, seed, start_text, .. } = self;
        let (payoffs, limits) = (Vec::new(), String::new());
        let mut record = Record {
            number: 1,
            seed,
            players,
            start,
            moves,
            end,
            ending,
            payoffs,
            start_text,
            opening_plies: 0,
            limits,
        };
        record.set_payoffs(rules);
        record
    }
}

impl<R: Notation> History<R> {
    /// The moves as text, if the game reads that as their end.
    pub(crate) fn list(&self, rules: &R) -> Option<String> {
        let text = if self.moves.is_empty() { "-".into() } else { move_texts(rules, &self.moves).join(" ") };
        rules.parse_position(&text).is_ok_and(|read| read == self.end(rules)).then_some(text)
    }

    /// Sets `result` from the name of an [`Ending`]. The player to move at the `end` is the one who lost.
    pub(crate) fn set_result(&mut self, rules: &R, end: &R::State, ending: &str) {
        let mover = rules.turn(end).filter(|who| who.index() < rules.players().into());
        self.result = mover.and_then(|who| match ending {
            "finished" | "unfinished" => None,
            "ply cap" => Some("Stopped at the limit on plies".into()),
            "resigned" => Some(format!("{} resigned", rules.player_name(who))),
            cause => Some(format!("{} lost: {cause}", rules.player_name(who))),
        });
    }
}

/// The game in the file of a game's own `--record` option, as far as the position that the options choose.
/// No move leads to a position that shows a forfeit. With `stops_at_forfeit`, that gives the moves before it.
pub(crate) fn of_own_record<G: Game>(game: &G, path: &Path, stops_at_forfeit: bool) -> Result<History<G::Rules>> {
    if let Some(history) = game.history() {
        return history.map_err(|error| error.within(files::name(path)));
    }
    if path == Path::new("-") {
        return Err(Error::at("--record", "this game's moves cannot be read from standard input; expected a file"));
    }
    let (rules, chosen) = (game.rules(), game.start());
    let mut record = History::new(chosen.clone()).into_record(rules, chosen.clone(), Ending::Unfinished);
    game.read_record(path, &mut record)?;
    let (mut state, mut plies) = (record.start.clone(), (record.start == chosen).then_some(0));
    for (ply, &mv) in (1..).zip(&record.moves) {
        rules
            .try_play(&mut state, mv)
            .map_err(|_| Error::at(files::name(path), format_args!("ply {ply} is not legal")))?;
        plies = if state == chosen { Some(ply) } else { plies };
    }
    let plies = plies.or(record.ending.loser().filter(|_| stops_at_forfeit).map(|_| record.moves.len()));
    let plies = plies.ok_or_else(|| Error::at(files::name(path), "its moves do not lead to its position"))?;
    let mut history = History { moves: record.moves, players: record.players, ..History::new(record.start) };
    history.set_result(rules, &state, record.ending.name());
    history.truncate(plies);
    Ok(history)
}

/// The moves in `text`, which the game reads as `end`. There are none if it describes the position some other way.
pub(crate) fn of_position<G: Game>(game: &G, text: &str, end: &StateOf<G>) -> History<G::Rules> {
    let rules = game.rules();
    match spaced_moves(rules, text, end).or_else(|| unspaced_moves(game, text.trim(), end)) {
        Some(moves) => History { moves, ..History::new(rules.start()) },
        None => History { start_text: Some(text.trim().into()), ..History::new(end.clone()) },
    }
}

fn spaced_moves<R: Notation>(rules: &R, text: &str, end: &R::State) -> Option<Vec<R::Move>> {
    let (mut state, mut moves) = (rules.start(), Vec::new());
    for word in search_core::words(text) {
        let mv = parse_possible_move(rules, &state, word).ok()?;
        rules.play(&mut state, mv);
        moves.push(mv);
    }
    (state == *end).then_some(moves)
}

/// Only the game knows where a move ends in `4453`, `1.a2 2.c3` or a link. So the text is cut short, a character at a
/// time, until the game reads it as the position one move earlier.
fn unspaced_moves<G: Game>(game: &G, text: &str, end: &StateOf<G>) -> Option<Vec<MoveOf<G>>> {
    if text.len() > MAX_UNSPACED_BYTES {
        return None;
    }
    let (rules, mut later, mut moves) = (game.rules(), end.clone(), Vec::new());
    for (length, _) in text.char_indices().rev() {
        let read = if length == 0 { Ok(rules.start()) } else { game.read_position(&text[..length]) };
        let Ok(earlier) = read else { continue };
        if let Some(&mv) = possible_moves(rules, &earlier).iter().find(|&&mv| rules.after(&earlier, mv) == later) {
            moves.push(mv);
            later = earlier;
        }
    }
    moves.reverse();
    (later == rules.start()).then_some(moves)
}

/// The game in a file that holds only its moves, on any number of lines, and `#` comments.
pub(crate) fn of_list<G: Game>(game: &G, text: &str) -> Result<History<G::Rules>> {
    let lines = text.lines().map(|line| line.trim_matches(files::columns::is_padding));
    let lines: Vec<&str> = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let unreadable = |error: ParseError| Error::at("it is no saved game, nor a list of moves", error);
    if lines.is_empty() {
        return Err(unreadable(ParseError::new("it is empty")));
    }
    let is_whole_game = |line: &&str| game.read_position(line).is_ok();
    let is_one_move = |line: &&str| game.rules().parse_move(&game.rules().start(), line).is_ok();
    if lines.len() > 1 && lines.iter().all(is_whole_game) && !lines.iter().all(is_one_move) {
        return Err(Error::input("each of its lines may be a game of its own; expected one game, on one line"));
    }
    let list = lines.join(" ");
    Ok(of_position(game, &list, &game.read_position(&list).map_err(unreadable)?))
}
