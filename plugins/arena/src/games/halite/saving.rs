//! The games of a match as Kaggle replays, and back. A match gives one order at a time, and a replay whole rounds.

use std::io::Write;
use std::path::Path;

use search_core::{Player, Rules};
use search_core_halite::kaggle::replay_json;
use search_core_halite::{Action, Fault, Halite, Order, State, Status};

use super::record::{self, MAX_REPLAY_SIZE};
use arena::{Bytes, Ending, Error, Record, Result, files, note};

/// Writes the replay to `path`, and warns if it has turned out too large to read.
pub(super) fn save(rules: &Halite, record: &Record<Halite>, path: &Path) -> Result {
    files::write_with(path, &mut |file| write(rules, record, file).map_err(|error| error.within(path.display())))?;
    if path.metadata().is_ok_and(|file| file.len() > MAX_REPLAY_SIZE.0) {
        note(format_args!("warning: {} is larger than the {MAX_REPLAY_SIZE} that can be read back", path.display()));
    }
    Ok(())
}

/// Writes the replay a step at a time, since that of a long game takes gigabytes.
pub(super) fn write(rules: &Halite, record: &Record<Halite>, out: &mut dyn Write) -> Result {
    check_start(rules, &record.start)?;
    let (mut state, mut orders, mut ending) = (record.start.clone(), record.moves.iter(), Some(record.ending));
    let rounds = std::iter::from_fn(move || {
        let (step, mut actions) = (state.step(), vec![Action::new(); state.fleets().len()]);
        for &order in &mut orders {
            let (player, unit) = rules.turn(&state).zip(rules.unit_to_order(&state))?;
            actions[player.index()].give(unit, order);
            rules.play(&mut state, order);
            if state.step() > step {
                return Some(actions);
            }
        }
        let (loser, fault) = match ending.take()? {
            Ending::OutOfTime(loser) => (loser, Fault::Timeout),
            Ending::IllegalMove(loser) => (loser, Fault::Invalid),
            other => (other.loser()?, Fault::Error),
        };
        actions[loser.index()] = Action::failed(fault);
        Some(actions)
    });
    Ok(replay_json(rules, &record.players, &record.start, rounds)
        .try_for_each(|text| out.write_all(text.as_bytes()))?)
}

/// Refuses a `start` at which orders have been given, since a replay would lose them.
fn check_start(rules: &Halite, start: &State) -> Result {
    let (mut by_orders, mut by_round) = (start.clone(), start.clone());
    while rules.turn(&by_orders).is_some() && by_orders.step() == start.step() {
        rules.play(&mut by_orders, Order::Stay);
    }
    rules.step(&mut by_round, &[]);
    if by_orders == by_round {
        Ok(())
    } else {
        Err(Error::at("--save", "a replay cannot begin in the middle of a round"))
    }
}

/// Refuses games that cannot be saved, and warns of those that may be too large to read.
pub(super) fn check(rules: &Halite, start: &State, max_plies: usize) -> Result {
    check_start(rules, start)?;
    let steps = u64::from(rules.rounds_left(start)).min(max_plies as u64) + 1;
    let size = Bytes(steps * bytes_per_step(rules, start));
    if size.0 > MAX_REPLAY_SIZE.0 {
        note(format_args!(
            "warning: --save: a replay may take about {size}, and one over {MAX_REPLAY_SIZE} cannot be read back, nor \
             the match resumed; a smaller --size or fewer --steps would fit"
        ));
    }
    Ok(())
}

/// A generous estimate of a step's text. An empty cell stays `0,`, and the others get three decimals. The number of
/// units cannot be known, and is taken to be that of strong play.
fn bytes_per_step(rules: &Halite, start: &State) -> u64 {
    const BYTES_PER_UNIT: u64 = 40;
    const BYTES_PER_PLAYER: u64 = 150;
    let digits = |cell: f64| u64::from((cell as u64).max(rules.config().max_cell_halite.into()).max(1).ilog10()) + 1;
    let cells: u64 = start.cells().iter().map(|&cell| if cell == 0.0 { 2 } else { digits(cell) + 5 }).sum();
    let players = u64::from(rules.players());
    cells + BYTES_PER_UNIT * (start.cells().len() as u64 / 4).min(128 * players) + BYTES_PER_PLAYER * players
}

pub(super) fn read(rules: &Halite, path: &Path, game: &mut Record<Halite>) -> Result {
    let replay = record::read(path)?;
    if replay.game() != rules {
        return Err(Error::input("it was played with other options"));
    }
    replay.check().map_err(Error::input)?;
    let mut state = replay.states()[0].clone();
    let fault = |after: &State, who: Player| match (state.fleet(who).status(), after.fleet(who).status()) {
        (Status::Active, Status::Failed(Fault::Timeout)) => Some(Ending::OutOfTime(who)),
        (Status::Active, Status::Failed(Fault::Invalid)) => Some(Ending::IllegalMove(who)),
        (Status::Active, Status::Failed(_)) => Some(Ending::Failed(who)),
        _ => None,
    };
    // Kaggle plays on without an agent that has failed, which orders alone cannot express.
    let mut faults = replay.states()[1..].iter().map(|after| after.players().find_map(|who| fault(after, who)));
    let whole_rounds = faults.clone().take_while(Option::is_none).count();
    let forfeit = faults.nth(whole_rounds).flatten();
    let opening = std::mem::take(&mut game.moves);
    (game.start, game.players) = (state.clone(), replay.names().to_vec());
    for actions in &replay.rounds()[..whole_rounds] {
        let step = state.step();
        while let Some((player, unit)) = rules.turn(&state).zip(rules.unit_to_order(&state))
            && state.step() == step
        {
            let order = actions[player.index()].order(unit);
            rules.play(&mut state, order);
            game.moves.push(order);
        }
    }
    game.ending = forfeit.unwrap_or(if state.is_over() { Ending::Finished } else { Ending::PlyCap });
    // A replay may lack the orders of a round that was cut short. Any will do that leave it unfinished.
    let (step, last_round) = (state.step(), replay.rounds().get(whole_rounds));
    while let Some((mover, unit)) = rules.turn(&state).zip(rules.unit_to_order(&state)) {
        let known = opening.get(game.moves.len()).copied();
        let order = known.or(last_round.map(|actions| actions[mover.index()].order(unit))).unwrap_or(Order::Stay);
        rules.play(&mut state, order);
        if state.step() > step || (known.is_none() && game.ending.loser() == Some(mover)) {
            break;
        }
        game.moves.push(order);
    }
    Ok(())
}
