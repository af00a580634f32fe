//! Replay files, and `replay halite`.

use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use search_core::{Player, Rules};
use search_core_halite::kaggle::Replay;
use search_core_halite::{Order, Ship, State, Status};

use super::picture::LastRound;
use arena::{Bytes, Error, Result, Verb, files};

/// The largest replay, packed or unpacked. A whole game of strong bots is about 2 MiB, or 10 indented.
pub(super) const MAX_REPLAY_SIZE: Bytes = Bytes(64 << 20);

const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];

/// Reads a Kaggle replay, gzipped or not, whatever the file is called.
pub(super) fn read(path: &Path) -> Result<Replay> {
    let name = files::name(path);
    let mut bytes = files::read_bytes(path, MAX_REPLAY_SIZE)?;
    if bytes.starts_with(GZIP_MAGIC) {
        bytes = files::read_stream(MultiGzDecoder::new(&bytes[..]), &format!("{name}, unpacked"), MAX_REPLAY_SIZE)?;
    }
    Replay::from_json(&files::decode(bytes)).map_err(|error| Error::at(name, error))
}

/// The place in a replay that `--record`, `--step` and `--seat` chose.
pub(super) struct Recorded {
    pub(super) replay: Replay,
    /// The state at that step, with the seat's player to move.
    pub(super) start: State,
    pub(super) seat: Option<Player>,
    /// Where that step is among the replay's states.
    index: usize,
}

impl Recorded {
    pub(super) fn new(replay: Replay, step: Option<u32>, seat: Option<Player>) -> Result<Self> {
        let index = index_of(&replay, step.unwrap_or(replay.last().step())).map_err(|error| error.within("--step"))?;
        let (rules, mut start) = (replay.game(), replay.states()[index].clone());
        if let Some(seat) = seat {
            check_seat(&start, seat).map_err(|error| error.within("--seat"))?;
            while rules.turn(&start) != Some(seat) {
                rules.play(&mut start, Order::Stay);
            }
        }
        Ok(Self { replay, start, seat, index })
    }

    pub(super) fn earlier_states(&self) -> &[State] {
        &self.replay.states()[..self.index]
    }

    pub(super) fn last_round(&self) -> Option<LastRound<'_>> {
        let (before, mut events) = (self.earlier_states().last()?, Vec::new());
        let actions = &self.replay.rounds()[self.index - 1];
        self.replay.game().step_with(&mut before.clone(), actions, |event| events.push(event));
        Some(LastRound { before, events })
    }

    /// The orders that `ship` went on to get, for at most `rounds` and while it was afloat.
    pub(super) fn orders_played(&self, ship: &Ship, rounds: usize) -> Vec<Order> {
        let later = self.replay.states().iter().zip(self.replay.rounds()).skip(self.index).take(rounds);
        let orders = later
            .take_while(|(state, _)| state.ship(ship.id).is_some())
            .map(|(_, actions)| actions[ship.owner.index()].order(ship.id));
        // The rules ignore a shipyard's order that is given to a ship.
        orders.map(|order| if order == Order::Spawn { Order::Stay } else { order }).collect()
    }
}

/// Where `step` is among the replay's states.
pub(super) fn index_of(replay: &Replay, step: u32) -> Result<usize> {
    let (first, last) = (replay.states()[0].step(), replay.last().step());
    let index = step.checked_sub(first).map(|index| index as usize).filter(|&index| index < replay.states().len());
    index.ok_or_else(|| Error::input(format_args!("the replay has no step {step}; expected from {first} to {last}")))
}

fn check_seat(state: &State, seat: Player) -> Result {
    let is_active = |&player: &Player| state.fleet(player).status() == Status::Active;
    let active: Vec<String> = state.players().filter(is_active).map(|player| letter(player).into()).collect();
    let (name, step) = (letter(seat), state.step());
    if active.is_empty() {
        Err(Error::input(format_args!("the game is over at step {step}; expected an earlier --step")))
    } else if !active.contains(&name.into()) {
        Err(Error::input(format_args!(
            "no player {name} is in the game at step {step}; expected {}",
            active.join(", ")
        )))
    } else {
        Ok(())
    }
}

/// `A` for the first seat, and so on.
pub(super) fn letter(seat: Player) -> char {
    char::from(b'A' + seat.index() as u8)
}

pub(super) fn parse_seat(text: &str) -> Result<Player, &'static str> {
    let is_named = |&seat: &Player| text.trim().eq_ignore_ascii_case(&letter(seat).to_string());
    (0..4).map(Player::new).find(is_named).ok_or("expected A, B, C or D")
}

pub(super) fn parse_step(text: &str) -> Result<u32, &'static str> {
    text.trim().parse().map_err(|_| "expected a step of the replay, such as 200")
}

#[derive(clap::Args)]
pub(super) struct CheckReplay {
    /// A Kaggle replay, gzipped or not, or - for standard input
    file: PathBuf,
    /// Accepted for uniformity: the rewards are always JSON
    #[arg(long, hide = true)]
    json: bool,
}

impl Verb for CheckReplay {
    const NAME: &'static str = "replay";
    const ABOUT: &'static str = "Play a record's actions, compare every state with it, and print the rewards";
    const EXAMPLE: &'static str = "episode.json.gz";

    fn run(self, out: &mut dyn Write) -> Result {
        let end = read(&self.file)?
            .check()
            .map_err(|difference| Error::False(format!("{}: {difference}", files::name(&self.file))))?;
        let rewards =
            end.fleets().iter().map(|fleet| fleet.reward().map_or("null".into(), |reward| reward.to_string()));
        Ok(writeln!(out, "[{}]", rewards.collect::<Vec<_>>().join(", "))?)
    }
}
