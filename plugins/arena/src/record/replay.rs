//! Checking that a saved game reads back as the game that a match expects.

use std::path::{Path, PathBuf};

use search_core::chance::random_move;
use search_core::{Notation, ParseError, Random, Rules};

use super::json::MAX_FILE_SIZE;
use super::{Ending, Record};
use crate::engine::move_texts;
use crate::{Error, Result, note};

/// The longest game that is played to try saving one.
const MAX_TRIAL_PLIES: usize = 100_000;

/// A game's [`read_record`](crate::Game::read_record).
type Read<'a, R> = &'a dyn Fn(&Path, &mut Record<R>) -> Result;
/// A game's [`save_record`](crate::Game::save_record).
type Save<'a, R> = &'a dyn Fn(&Record<R>, &Path) -> Result<PathBuf>;

/// The path of a game in `folder`, without its extension: `game-0001` or the like.
pub(crate) fn file_stem(folder: &Path, number: u64) -> PathBuf {
    folder.join(format!("game-{number:04}"))
}

/// The game in `path`, replayed by the rules, if it is the one that begins as `opening` and ends within `cap` plies.
pub(crate) fn read_back<R: Rules + Clone>(
    rules: &R,
    read: Read<'_, R>,
    path: &Path,
    opening: &Record<R>,
    cap: usize,
) -> Result<Record<R>> {
    let mut record = opening.clone();
    read(path, &mut record)?;
    check_players(&record.players, &opening.players)?;
    if record.limits != opening.limits {
        return Err(Error::input(format_args!("it was played with {}, not {}", record.limits, opening.limits)));
    }
    if record.seed != opening.seed || record.start != opening.start || !record.moves.starts_with(&opening.moves) {
        return Err(Error::input("it has another opening, as if --seed or the starting positions had changed"));
    }
    let cap = cap.max(opening.moves.len());
    if record.ending == Ending::PlyCap {
        record.moves.truncate(cap);
    }
    record.end = record.start.clone();
    for (number, &mv) in (1_usize..).zip(&record.moves) {
        rules.try_play(&mut record.end, mv).map_err(|_| Error::input(format_args!("move {number} is not legal")))?;
    }
    let (plies, is_over) = (record.moves.len(), rules.turn(&record.end).is_none());
    if is_over != (record.ending == Ending::Finished) {
        return Err(Error::input("its moves do not lead to its ending"));
    }
    if plies > cap || (record.ending == Ending::PlyCap && plies < cap) {
        return Err(Error::input("it was played with another --max-plies"));
    }
    record.set_payoffs(rules);
    Ok(record)
}

fn check_players(found: &[String], expected: &[String]) -> Result {
    // Some formats keep no runs of spaces.
    let name = |name: &String| name.split_whitespace().collect::<Vec<_>>().join(" ");
    let [found, expected] = [found, expected].map(|names| names.iter().map(name).collect::<Vec<_>>());
    if found == expected {
        return Ok(());
    }
    let listed = |names: &[String]| names.iter().map(|name| ParseError::quote(name)).collect::<Vec<_>>().join(", ");
    Err(Error::input(format_args!("its players are {}, not {}", listed(&found), listed(&expected))))
}

/// Saves a game of random moves from `opening` in a temporary folder, and warns unless it can be read back.
pub(crate) fn try_saving<R: Notation + Clone>(
    rules: &R,
    save: Save<'_, R>,
    read: Read<'_, R>,
    opening: &Record<R>,
    max_plies: usize,
) -> Result {
    let (mut record, mut random) = (opening.clone(), Random::new(opening.seed));
    let cap = max_plies.min(MAX_TRIAL_PLIES);
    while rules.turn(&record.end).is_some() && record.moves.len() < cap {
        let Some(mv) = random_move(rules, &record.end, &mut random) else { break };
        rules.play(&mut record.end, mv);
        record.moves.push(mv);
    }
    record.ending = if rules.turn(&record.end).is_some() { Ending::PlyCap } else { Ending::Finished };
    record.set_payoffs(rules);

    let longest = if rules.can_repeat() || record.ending == Ending::PlyCap { max_plies } else { record.moves.len() };
    let save = |folder: &Path| save(&record, &file_stem(folder, record.number));
    warn_if_unreadable(
        &save,
        &|path| read_back(rules, read, path, opening, cap).map(drop),
        &move_texts(rules, &record.moves),
        longest,
    )
}

/// Saves and reads a trial game with these `moves`, and estimates the size of one of `longest` plies.
fn warn_if_unreadable(
    save: &dyn Fn(&Path) -> Result<PathBuf>,
    read: &dyn Fn(&Path) -> Result,
    moves: &[String],
    longest: usize,
) -> Result {
    let Ok(folder) = tempfile::tempdir() else { return Ok(()) };
    let path = save(folder.path())?;
    // Each move has two quotes and a comma.
    let bytes_per_move = moves.iter().map(|text| text.len() as u64 + 3).max().unwrap_or(0);
    if let Err(error) = read(&path) {
        let cause = error.to_string().replace(&format!("{}: ", path.display()), "");
        note(format_args!("warning: --save: these games cannot be read back, nor the match resumed: {cause}"));
    } else if bytes_per_move.saturating_mul(longest as u64) > MAX_FILE_SIZE.0 {
        note(format_args!(
            "warning: --save: a game of over about {} plies is larger than the {MAX_FILE_SIZE} that can be read back; \
             --max-plies keeps games shorter",
            MAX_FILE_SIZE.0 / bytes_per_move
        ));
    }
    Ok(())
}
