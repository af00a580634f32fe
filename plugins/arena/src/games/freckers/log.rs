//! The referee's account of a game: the file of `python -m referee -l FILE`, or what it prints.
//!
//! ```text
//! T0000.417  RED  turn_end  1  MOVE(0-2, [[↙]])         the file, with tabs between the fields
//! * referee : RED to play (turn 1) ...                  the commentary
//! * referee : RED plays action MOVE(0-2, [[↙]])
//! ```

use search_core::{Notation, ParseError, Rules};
use search_core_freckers::{Colour, Freckers, Move, State};

use arena::files::columns::is_padding;
use arena::{Error, History, Result};

/// What one line says.
enum Entry<'a> {
    Begin,
    Name(Colour, &'a str),
    /// The number of the turn that is next.
    Turn(usize),
    Action(Colour, Option<usize>, &'a str),
    /// A row of the board that is drawn after an action.
    Row(String),
    /// A player's fault, which ends the game.
    Fault(&'a str),
}

/// The game in `text`, as far as `step` moves, or none if that is not from the referee.
pub(super) fn read(rules: &Freckers, text: &str, step: Option<usize>) -> Result<Option<History<Freckers>>> {
    let lines: Vec<String> = text.lines().map(without_colours).collect();
    let entries = |entry: fn(&str) -> Option<Entry<'_>>| -> Vec<_> {
        (1..).zip(&lines).filter_map(|(number, line)| Some((number, entry(line)?))).collect()
    };
    // With `-l stdout` the referee prints both, and only the commentary names the players.
    let commentary = entries(commentary_entry);
    let has_actions = commentary.iter().any(|(_, entry)| matches!(entry, Entry::Action(..)));
    let entries = Some(entries(file_entry)).filter(|file| !file.is_empty() && !has_actions).unwrap_or(commentary);
    if entries.is_empty() { Ok(None) } else { replay(rules, &entries, step).map(Some) }
}

fn replay(rules: &Freckers, entries: &[(usize, Entry<'_>)], step: Option<usize>) -> Result<History<Freckers>> {
    let (mut history, mut position) = (History::<Freckers>::new(rules.start()), rules.start());
    let (mut announced, mut has_begun) = (None, false);
    history.players = vec![String::new(); 2];
    for (index, (line, entry)) in entries.iter().enumerate() {
        let ply = history.moves.len() + 1;
        let fault = |cause: &dyn std::fmt::Display| Error::at(format_args!("line {line}: ply {ply}"), cause);
        match *entry {
            Entry::Begin if std::mem::replace(&mut has_begun, true) => {
                return Err(Error::at(format_args!("line {line}"), "a second game begins; expected one game a file"));
            }
            Entry::Begin | Entry::Row(_) => {}
            Entry::Name(colour, name) => history.players[colour.player().index()] = name.into(),
            Entry::Turn(number) => announced = Some(number),
            Entry::Fault(message) => history.result = Some(format!("The referee stopped the game: {message}")),
            Entry::Action(..) if step == Some(ply - 1) => break,
            Entry::Action(colour, number, action) => {
                if let Some(number) = number.or(announced.take()).filter(|&number| number != ply) {
                    return Err(fault(&format_args!("the log is at turn {number}; a line is missing or repeated")));
                }
                if rules.turn(&position).is_some_and(|mover| mover != colour.player()) {
                    return Err(fault(&format_args!("it is not {colour}'s turn")));
                }
                let read = match action.contains("[[]") {
                    true => move_to_board(rules, &position, &entries[index + 1..]),
                    false => rules.parse_move(&position, action),
                };
                let mv = read.map_err(|error| {
                    let is_forfeit = entries[index..].iter().take(2).any(|(_, next)| matches!(next, Entry::Fault(_)));
                    let remedy = format!("; the referee refused it too, and --step {} stops before it", ply - 1);
                    fault(&format_args!("{error}{}", if is_forfeit { &remedy } else { "" }))
                })?;
                rules.play(&mut position, mv);
                history.moves.push(mv);
            }
        }
    }
    Ok(history)
}

/// The move that gives the board at the start of `entries`. In ASCII the referee leaves the arrows out of an action.
fn move_to_board(rules: &Freckers, position: &State, entries: &[(usize, Entry<'_>)]) -> Result<Move, ParseError> {
    let rows = entries.iter().map_while(|(_, entry)| if let Entry::Row(row) = entry { Some(&**row) } else { None });
    let board = rows.collect::<Vec<_>>().join("/");
    if board.is_empty() {
        return Err(ParseError::new(
            "the referee has left the arrows out of the move, and drew no board; run it with -u",
        ));
    }
    let gives_board = |&mv: &Move| {
        rules.position_text(&rules.after(position, mv)).is_some_and(|text| text.split(' ').next() == Some(&board))
    };
    let found = rules.moves(position).iter().copied().find(gives_board);
    found.ok_or_else(|| ParseError::new("the move has no arrows, and no legal one gives the board that follows"))
}

/// A line of the log file, alone or after the `* game :` that `-l stdout` puts before it.
fn file_entry(line: &str) -> Option<Entry<'_>> {
    let line = after_heading(line, "game").unwrap_or(line);
    let (time, rest) = field(line);
    time.strip_prefix('T')?.parse::<f64>().ok()?;
    let (actor, rest) = field(rest);
    match field(rest) {
        ("game_begin", _) => Some(Entry::Begin),
        ("player_error" | "unhandled_error", message) => Some(Entry::Fault(message)),
        ("turn_end", rest) => {
            let (number, action) = field(rest);
            Some(Entry::Action(colour(actor)?, number.parse().ok(), action))
        }
        _ => None,
    }
}

fn commentary_entry(line: &str) -> Option<Entry<'_>> {
    let message = after_heading(line, "referee")?;
    if let Some((actor, action)) = message.split_once(" plays action ") {
        return Some(Entry::Action(colour(actor)?, None, action));
    }
    if let Some((_, rest)) = message.split_once(" to play (turn ") {
        return Some(Entry::Turn(rest.split_once(')')?.0.parse().ok()?));
    }
    if let Some(rest) = message.strip_prefix("wrapping player ") {
        let (name, actor) = rest.split_once('[')?.1.rsplit_once("] as ")?;
        return Some(Entry::Name(colour(actor.trim_end_matches('.'))?, name));
    }
    let cells = message.replace(' ', "");
    if cells.len() == 8 && cells.chars().all(|cell| "RB*.".contains(cell)) {
        return Some(Entry::Row(cells));
    }
    message
        .strip_prefix("player error: ")
        .or(message.strip_prefix("fatal error: "))
        .map(Entry::Fault)
        .or((message == "let the game begin!").then_some(Entry::Begin))
}

/// What follows `* NAME :`, where the last sign gives the message's level.
fn after_heading<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let rest = line.trim_start_matches(is_padding).strip_prefix('*')?.trim_start().strip_prefix(name)?;
    Some(rest.trim_start().strip_prefix([':', '!'])?.trim_matches(is_padding))
}

/// The first field and the rest. A copy from a terminal has spaces for the tabs, and a spreadsheet has its own signs.
fn field(text: &str) -> (&str, &str) {
    let text = text.trim_matches(is_padding);
    text.split_once(is_padding).map_or((text, ""), |(first, rest)| (first, rest.trim_start_matches(is_padding)))
}

fn colour(name: &str) -> Option<Colour> {
    [Colour::Red, Colour::Blue].into_iter().find(|colour| colour.to_string().eq_ignore_ascii_case(name))
}

/// `line` without sequences such as `ESC [37m`.
fn without_colours(line: &str) -> String {
    let mut parts = line.split("\x1b[");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| text + part.split_once('m').map_or(part, |(_, rest)| rest))
}
