//! An SGF record as a game by the rules.

use search_core::{Notation, Rules};
use search_core_hex::{Action, Event, Hex, Record};

use arena::{Error, History, Result};

/// The moves of `record` from its setup. `comments` are placed by the record's turns, not all of which are moves.
pub(super) fn of_record(rules: &Hex, record: &Record, comments: &[(usize, String)]) -> Result<History<Hex>> {
    let events = record.events();
    let first_turn = events.iter().position(|event| matches!(event, Event::Turn(..))).unwrap_or(events.len());
    let mut setup = record.clone();
    setup.keep_moves(0);
    let mut history = History::<Hex>::new(setup.position(rules.has_swap()));
    history.players = record.players.iter().map(|name| name.clone().unwrap_or_default()).collect();

    let (mut position, mut plies_by_turn) = (history.start, vec![0]);
    for &event in &events[first_turn..] {
        let at_ply = |cause: String| Error::at(format_args!("ply {}", history.moves.len() + 1), cause);
        match event {
            Event::Turn(colour, Action::Resign) => history.result = Some(format!("{colour} resigned")),
            Event::Turn(colour, Action::Forfeit) => history.result = Some(format!("{colour} forfeited")),
            // The board and the turn stay as they are.
            Event::Turn(_, Action::SwapSides) => {}
            Event::Turn(colour, _) | Event::ToMove(colour)
                if colour != position.mover() && position.winner().is_none() =>
            {
                return Err(at_ply(format!("it is {}'s turn, not {colour}'s", position.mover())));
            }
            Event::Turn(_, Action::Pass) => return Err(at_ply("the rules have no pass".into())),
            Event::Turn(_, action) => {
                let mv = rules.parse_move(&position, &action.to_string()).map_err(|error| at_ply(error.to_string()))?;
                rules.play(&mut position, mv);
                history.moves.push(mv);
            }
            Event::ToMove(_) => {}
            _ => return Err(at_ply("stones are set up in the middle of the game".into())),
        }
        if matches!(event, Event::Turn(..)) {
            plies_by_turn.push(history.moves.len());
        }
    }
    let placed = comments.iter().filter_map(|(turn, text)| Some((*plies_by_turn.get(*turn)?, text.clone())));
    history.comments = placed.filter(|(_, text)| !text.is_empty()).collect();
    Ok(history)
}
