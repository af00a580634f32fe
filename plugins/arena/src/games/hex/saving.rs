//! The games of a match as SGF, and back.

use std::path::Path;

use search_core::Player;
use search_core_hex::{Action, Colour, Dialect, Event, Hex, Move, Record};

use super::{read_sgf, replayed, sgf_text};
use arena::{Ending, Error, Result};

pub(super) fn write(rules: &Hex, game: &arena::Record<Hex>) -> Result<(&'static str, Vec<u8>)> {
    let mut record = replayed(rules, &game.start, &game.moves)?;
    let winner = Colour::from(Player::new(u8::from(game.payoffs[1] > 0)));
    let (last, cause) = match game.ending {
        Ending::Resigned(_) => (Some(Action::Resign), "Resign"),
        Ending::OutOfTime(_) => (Some(Action::Forfeit), "Time"),
        Ending::IllegalMove(_) | Ending::Failed(_) => (Some(Action::Forfeit), "Forfeit"),
        _ => (None, ""),
    };
    if let Some(action) = last {
        record.push(Event::Turn(winner.opponent(), action)).map_err(Error::input)?;
    }
    record.players = [0, 1].map(|seat| game.players.get(seat).cloned());
    let result = format!("{}+{cause}", ["B", "W"][winner.index()]);
    record.result = match game.ending {
        Ending::PlyCap => Some("Void".into()),
        Ending::Unfinished => None,
        _ => Some(result),
    };
    Ok(("sgf", sgf_text(&record, Dialect::HexGui)?.into()))
}

pub(super) fn read(rules: &Hex, path: &Path, game: &mut arena::Record<Hex>) -> Result {
    let (saved, expected) = (read_sgf(path)?, Record::starting_at(rules, &game.start));
    if saved.size() != expected.size() || saved.has_swap != expected.has_swap {
        return Err(Error::input("it was played with another size or swap rule"));
    }
    let mut setup = saved.clone();
    setup.truncate(saved.events().iter().take_while(|event| !matches!(event, Event::Turn(..))).count());
    // Stones that are set up do not show whether a swap is still to come.
    if setup.position(false) != expected.position(false) {
        game.start = setup.position(saved.has_swap);
    }
    let result = saved.result.as_deref().unwrap_or_default();
    game.players = saved.players.iter().flatten().cloned().collect();
    (game.moves, game.ending) = (Vec::new(), if result == "Void" { Ending::PlyCap } else { Ending::Finished });
    for &event in &saved.events()[setup.events().len()..] {
        match event {
            Event::Turn(_, Action::Place(cell)) => game.moves.push(Move::Place(cell)),
            Event::Turn(_, Action::SwapPieces) => game.moves.push(Move::Swap),
            Event::Turn(loser, Action::Resign) => game.ending = Ending::Resigned(seat(loser)),
            Event::Turn(loser, Action::Forfeit) => {
                let loss = if result.ends_with("Time") { Ending::OutOfTime } else { Ending::IllegalMove };
                game.ending = loss(seat(loser));
            }
            _ => return Err(Error::input("it holds more than the moves of a match")),
        }
    }
    Ok(())
}

fn seat(colour: Colour) -> Player {
    Player::new(colour.index() as u8)
}
