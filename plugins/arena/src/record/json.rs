//! A game of a match as a JSON file: the format of every game that has none of its own.

use std::path::Path;

use search_core::{Identity, Notation, ParseError, Player, Rules};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Ending, History, Record};
use crate::engine::move_texts;
use crate::luck::parse_possible_move;
use crate::{Bytes, Error, Result, files};

/// Raised only when a reader of the old version would misread the new. Added fields do not raise it.
const FORMAT_VERSION: u32 = 1;
pub(crate) const MAX_FILE_SIZE: Bytes = Bytes(4 << 20);

/// The fields of the file. Only `game` and `moves` must be there, and any that is not known is ignored.
#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object with `game` and `moves`")]
struct Fields {
    #[serde(default = "first_version")]
    format_version: u32,
    game: String,
    parameters: Option<String>,
    #[serde(default = "first_version")]
    rules_version: u32,
    #[serde(skip_deserializing)]
    number: u64,
    seed: Option<u64>,
    /// This, `limits` and `ending` matter only to a match that is resumed, so other programs' files may hold anything there.
    #[serde(default)]
    players: Value,
    #[serde(default)]
    limits: Value,
    start: Option<String>,
    moves: Vec<String>,
    end: Option<String>,
    #[serde(default)]
    ending: Value,
    #[serde(skip_deserializing)]
    payoffs: Vec<i32>,
    /// A text or `null` for each move, which a person or another program may add.
    #[serde(default, skip_serializing)]
    comments: Value,
}

/// Read by itself first, since a later version may give the other fields other types.
#[derive(Deserialize)]
#[serde(expecting = "an object with `game` and `moves`")]
struct Version {
    #[serde(default = "first_version")]
    format_version: u32,
}

fn first_version() -> u32 {
    1
}

impl Fields {
    fn to_json(&self) -> Result<Vec<u8>> {
        let mut json = serde_json::to_vec(self).map_err(Error::input)?;
        json.push(b'\n');
        Ok(json)
    }
}

/// A game's first position for a seed, or for none.
pub(crate) type Start<'a, R> = &'a dyn Fn(Option<u64>) -> <R as Rules>::State;

/// The file's contents for `record`.
pub(crate) fn to_json<R: Notation>(rules: &R, start_for: Start<'_, R>, record: &Record<R>) -> Result<Vec<u8>> {
    let start = rules.position_text(&record.start).or_else(|| record.start_text.clone());
    if start.is_none() && record.start != start_for(Some(record.seed)) {
        return Err(Error::at("--save", "the game cannot write its first position as text; give it with --position"));
    }
    let identity = rules.identity();
    let fields = Fields {
        format_version: FORMAT_VERSION,
        game: identity.name,
        parameters: Some(identity.parameters),
        rules_version: identity.version,
        number: record.number,
        seed: Some(record.seed),
        players: record.players.clone().into(),
        limits: record.limits.clone().into(),
        start,
        moves: move_texts(rules, &record.moves),
        end: rules.position_text(&record.end),
        ending: record.ending.name().into(),
        payoffs: record.payoffs.clone(),
        comments: Value::Null,
    };
    fields.to_json()
}

/// A file that has been read, and not yet checked against any rules.
pub(crate) struct SavedGame {
    pub identity: Identity,
    fields: Fields,
}

impl SavedGame {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::read_text(path, MAX_FILE_SIZE)?, path)
    }

    /// The game in `text`, which came from `path`.
    pub(crate) fn parse(text: &str, path: &Path) -> Result<Self> {
        let unreadable = |error| Error::at(files::name(path), format_args!("it is no saved game: {error}"));
        let Version { format_version } = serde_json::from_str(text).map_err(unreadable)?;
        if format_version != FORMAT_VERSION {
            let cause = format!("it is of format version {format_version}; this program reads {FORMAT_VERSION}");
            return Err(Error::at(files::name(path), cause));
        }
        let fields: Fields = serde_json::from_str(text).map_err(unreadable)?;
        let identity = Identity::new(&fields.game).with_parameters(fields.parameters.as_deref().unwrap_or_default());
        Ok(Self { identity: identity.with_version(fields.rules_version), fields })
    }

    /// The position after `step` moves, or after them all, and any text that reads as it.
    pub(crate) fn replay<R: Notation>(
        &self,
        rules: &R,
        start_for: Start<'_, R>,
        step: Option<usize>,
    ) -> Result<(R::State, Option<String>)> {
        let end = &self.fields.end;
        let moves = self.moves(&rules.identity(), step)?;
        let (state, _) = play(rules, self.start(rules, start_for)?, moves)?;
        let reads_as_state = |text: &String| rules.parse_position(text).is_ok_and(|read| read == state);
        let written = rules.position_text(&state);
        if let Some(end) = end.as_ref().filter(|_| moves.len() == self.fields.moves.len())
            && written.as_ref() != Some(end)
            && !reads_as_state(end)
        {
            return Err(Error::at("end", format_args!("the moves do not lead to {}", ParseError::quote(end))));
        }
        let text = written.or_else(|| Some(self.move_list(moves)).filter(reads_as_state));
        Ok((state, text))
    }

    /// The first `step` moves, or all of them, with the names and comments.
    pub(crate) fn history<R: Notation>(
        &self,
        rules: &R,
        start_for: Start<'_, R>,
        step: Option<usize>,
    ) -> Result<History<R>> {
        let mut history = History::<R>::new(self.start(rules, start_for)?);
        let (end, moves) = play(rules, history.start.clone(), self.moves(&rules.identity(), step)?)?;
        (history.moves, history.players) = (moves, texts(&self.fields.players));
        let plies = history.moves.len();
        history.comments = (1..=plies).zip(texts(&self.fields.comments)).filter(|(_, text)| !text.is_empty()).collect();
        (history.seed, history.start_text) = (self.fields.seed.unwrap_or(0), self.fields.start.clone());
        if let Some(ending) = self.fields.ending.as_str().filter(|_| plies == self.fields.moves.len()) {
            history.set_result(rules, &end, ending);
        }
        Ok(history)
    }

    /// Does what [`Game::read_record`](crate::Game::read_record) asks.
    pub(crate) fn fill<R: Notation>(&self, rules: &R, start_for: Start<'_, R>, record: &mut Record<R>) -> Result {
        let moves = self.moves(&rules.identity(), None)?;
        record.start = self.start(rules, start_for)?;
        (record.end, record.moves) = play(rules, record.start.clone(), moves)?;
        record.seed = self.fields.seed.unwrap_or(record.seed);
        record.players = self.players()?;
        if let Some(limits) = self.fields.limits.as_str() {
            record.limits = limits.into();
        }
        record.ending = self.ending(rules.turn(&record.end).filter(|&mover| mover != Player::CHANCE))?;
        Ok(())
    }

    fn players(&self) -> Result<Vec<String>> {
        Vec::deserialize(&self.fields.players).map_err(|error| Error::at("players", error))
    }

    /// `mover` is the player to move at the end, who is the one to have resigned or forfeited.
    fn ending(&self, mover: Option<Player>) -> Result<Ending> {
        let losses = mover.map(|who| {
            [Ending::Resigned, Ending::OutOfTime, Ending::IllegalMove, Ending::Failed].map(|loss| loss(who))
        });
        let mut endings = [Ending::Finished, Ending::PlyCap].into_iter().chain(losses.into_iter().flatten());
        let ending = endings.find(|known| self.fields.ending == known.name());
        ending.ok_or_else(|| Error::input("its moves do not lead to its ending"))
    }

    fn start<R: Notation>(&self, rules: &R, start_for: Start<'_, R>) -> Result<R::State> {
        match &self.fields.start {
            Some(text) => Ok(rules.parse_position(text).map_err(|error| error.at("start"))?),
            None => Ok(start_for(self.fields.seed)),
        }
    }

    /// The first `step` moves, if the file is about the game `expected`.
    fn moves(&self, expected: &Identity, step: Option<usize>) -> Result<&[String]> {
        let (found, moves) = (&self.identity, &self.fields.moves);
        let same_parameters = self.fields.parameters.as_ref().is_none_or(|own| *own == expected.parameters);
        if (&found.name, found.version) != (&expected.name, expected.version) || !same_parameters {
            return Err(Error::input(format_args!("it is a game of {found}, not of {expected}")));
        }
        let step = step.unwrap_or(moves.len());
        moves
            .get(..step)
            .ok_or_else(|| Error::input(format_args!("it has no --step {step}; expected from 0 to {}", moves.len())))
    }

    /// The position as most games without a form of their own read it: the moves from the start.
    fn move_list(&self, moves: &[String]) -> String {
        let before = self.fields.start.iter().filter(|start| start.trim() != "-");
        let words: Vec<&str> = before.chain(moves).map(String::as_str).collect();
        if words.is_empty() { "-".into() } else { words.join(" ") }
    }
}

/// The items of a list, with an empty text for each that is something else.
fn texts(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().map(|item| item.as_str().unwrap_or_default().into()).collect()
}

/// The position that `texts` lead to from `state`, and the moves that they name.
fn play<R: Notation>(rules: &R, mut state: R::State, texts: &[String]) -> Result<(R::State, Vec<R::Move>)> {
    let mut moves = Vec::new();
    for (number, text) in (1_usize..).zip(texts) {
        let mv = parse_possible_move(rules, &state, text).map_err(|error| error.at(format_args!("move {number}")))?;
        rules.play(&mut state, mv);
        moves.push(mv);
    }
    Ok((state, moves))
}
