//! Playing the games of a match, behind a trait that names no game.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use search_core::alphabeta::Weight;
use search_core::hash::hash_of;
use search_core::{Budget, Notation, Player, Rules};

use super::openings::{Openings, Schedule};
use super::tally::GameResult;
use crate::flags::{Limits, SearchOptions};
use crate::luck::Luck;
use crate::record::{file_stem, read_back};
use crate::setup::Setup;
use crate::{Agent, Ending, Engine, Error, Fault, Game, PlayerSpec, Record, Result, Turn};

/// The games of one schedule, by index from 0. A round is one opening played once for each seat, with the players
/// rotated each time and the same luck for each seat. `players` has one for each seat.
pub(crate) trait Referee: Sync {
    fn seats(&self) -> u64;
    /// Whether payoffs say more than who won.
    fn is_scored(&self) -> bool;
    fn weights(&self, player: &PlayerSpec) -> Result<Vec<Weight>>;
    /// Builds the players, for one thread. Setting `stop` interrupts their game.
    fn build_players<'a>(&'a self, players: &[PlayerSpec], stop: &'a AtomicBool) -> Result<PlayGame<'a>>;
    /// The result of the saved game in `path`, if it is game `index`.
    fn read_game(&self, players: &[PlayerSpec], index: u64, path: &Path) -> Result<GameResult>;
    /// Tests whether game `index` could be saved.
    fn check_saving(&self, players: &[PlayerSpec], index: u64) -> Result;
}

/// Plays the game with an index.
pub(crate) type PlayGame<'a> = Box<dyn FnMut(u64) -> Result<PlayedGame<'a>> + 'a>;
/// Writes a game in a folder.
type SaveGame<'a> = Box<dyn Fn(&Path) -> Result<PathBuf> + Send + 'a>;

pub(crate) struct PlayedGame<'a> {
    pub result: GameResult,
    /// `None` for a game that was read from a file.
    pub save: Option<SaveGame<'a>>,
}

pub(crate) struct GameReferee<G: Game> {
    game: G,
    openings: Openings<G>,
    /// What the players have unless they have their own.
    options: SearchOptions,
}

impl<G: Game> GameReferee<G> {
    pub(crate) fn new(setup: Setup<G>, schedule: &Schedule, options: SearchOptions) -> Result<Self> {
        let (game, openings) = schedule.open(setup)?;
        Ok(Self { game, openings, options })
    }

    /// Game `index` up to where the players take over.
    fn begin(&self, players: &[PlayerSpec], index: u64) -> Result<Record<G::Rules>> {
        let mut record = self.openings.begin(&self.game, index / self.seats())?;
        record.number = index + 1;
        record.players = names_by_seat(players, index);
        record.limits = limits_text(self.options.limits);
        Ok(record)
    }

    fn play(
        &self,
        agents: &mut [Agent<G::Rules>],
        players: &[PlayerSpec],
        index: u64,
        stop: &AtomicBool,
    ) -> Result<PlayedGame<'_>> {
        let (rules, mut record) = (self.game.rules(), self.begin(players, index)?);
        let (seating, rotation) = (seating(players.len(), index), (index % self.seats()) as usize);
        for (player, agent) in agents.iter_mut().enumerate() {
            agent.new_game(hash_of(&(record.seed, rotation, player)))?;
        }

        let mut move_times = vec![(0, Duration::ZERO); players.len()];
        let mut forfeit = None;
        let mut luck = Luck::after(rules, record.seed, &record.start, &record.moves);
        record.ending = loop {
            let Some(mover) = rules.turn(&record.end) else { break Ending::Finished };
            if record.moves.len() >= self.openings.max_plies {
                break Ending::PlyCap;
            }
            if mover == Player::CHANCE {
                let outcome = luck.roll(rules, &record.end)?;
                rules.play(&mut record.end, outcome);
                record.moves.push(outcome);
                luck.note_move(mover);
                continue;
            }
            luck.note_move(mover);
            let agent = &mut agents[seating[mover.index()]];
            let (turn, started) = (Turn::new(&record.end, Budget::unlimited().stop_flag(stop)), Instant::now());
            let start_text = record.start_text.as_deref();
            let chosen = agent.choose(&Turn { start: &record.start, start_text, moves: &record.moves, ..turn });
            let elapsed = started.elapsed();
            if stop.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            }
            let (moves, time) = &mut move_times[mover.index()];
            (*moves, *time) = (*moves + 1, *time + elapsed);
            if let Err(Error::Forfeit(fault, cause)) = chosen {
                forfeit = Some(format!("{} forfeits: {cause}", rules.player_name(mover)));
                break match fault {
                    Fault::Failed => Ending::Failed(mover),
                    Fault::OutOfTime => Ending::OutOfTime(mover),
                    Fault::IllegalMove => Ending::IllegalMove(mover),
                };
            }
            match chosen? {
                None => break Ending::Resigned(mover),
                Some(_) if !agent.charge_clock(elapsed) => break Ending::OutOfTime(mover),
                Some(mv) if rules.try_play(&mut record.end, mv).is_err() => break Ending::IllegalMove(mover),
                Some(mv) => record.moves.push(mv),
            }
        };
        record.set_payoffs(rules);
        let result = GameResult { move_times: Some(move_times), forfeit, ..result_of(&self.game, &record, seating) };
        let save = move |folder: &Path| self.game.save_record(&record, &file_stem(folder, record.number));
        Ok(PlayedGame { result, save: Some(Box::new(save)) })
    }
}

impl<G: Game> Referee for GameReferee<G> {
    fn seats(&self) -> u64 {
        self.game.rules().players().into()
    }

    fn is_scored(&self) -> bool {
        self.game.rules().max_payoff() > 1
    }

    fn weights(&self, player: &PlayerSpec) -> Result<Vec<Weight>> {
        Ok(Agent::build(&self.game, player, &self.options)?.weights().to_vec())
    }

    fn build_players<'a>(&'a self, players: &[PlayerSpec], stop: &'a AtomicBool) -> Result<PlayGame<'a>> {
        let (players, mut agents) = (players.to_vec(), Vec::new());
        for player in &players {
            agents.push(Agent::build(&self.game, player, &self.options)?);
        }
        Ok(Box::new(move |index| self.play(&mut agents, &players, index, stop)))
    }

    fn read_game(&self, players: &[PlayerSpec], index: u64, path: &Path) -> Result<GameResult> {
        let (rules, opening) = (self.game.rules(), self.begin(players, index)?);
        let read = |path: &Path, record: &mut Record<G::Rules>| self.game.read_record(path, record);
        let record = read_back(rules, &read, path, &opening, self.openings.max_plies)?;
        Ok(result_of(&self.game, &record, seating(players.len(), index)))
    }

    fn check_saving(&self, players: &[PlayerSpec], index: u64) -> Result {
        self.game.check_saving(&self.begin(players, index)?, self.openings.max_plies)
    }
}

/// The player in each seat of game `index`.
fn seating(seats: usize, index: u64) -> Vec<usize> {
    let rotation = (index % seats as u64) as usize;
    (0..seats).map(|seat| (seat + seats - rotation) % seats).collect()
}

fn names_by_seat(players: &[PlayerSpec], index: u64) -> Vec<String> {
    seating(players.len(), index).into_iter().map(|player| players[player].text.clone()).collect()
}

/// The limits as a player's settings would give them.
fn limits_text(Limits { time, nodes, depth }: Limits) -> String {
    let limits = [
        time.map(|time| format!("time={time:?}")),
        nodes.map(|nodes| format!("nodes={nodes}")),
        depth.map(|depth| format!("depth={depth}")),
    ];
    Vec::from_iter(limits.into_iter().flatten()).join(",")
}

/// The result of a game, without its times.
fn result_of<G: Game>(game: &G, record: &Record<G::Rules>, seating: Vec<usize>) -> GameResult {
    let rules = game.rules();
    let (opening, chosen) = record.moves.split_at(record.opening_plies);
    let mut state = record.start.clone();
    opening.iter().for_each(|&mv| rules.play(&mut state, mv));
    let key = chosen.iter().fold(hash_of(&(state, &seating, &record.payoffs)), |key, &mv| {
        rules.move_number(mv).map_or_else(|| hash_of(&(key, rules.move_text(mv))), |n| hash_of(&(key, n)))
    });
    // Games that luck made alike are still separate evidence.
    let key = if rules.has_chance() { hash_of(&(key, record.seed)) } else { key };
    GameResult {
        number: record.number,
        seating,
        payoffs: record.payoffs.clone(),
        amounts: game.amounts(&record.end),
        ending: record.ending,
        forfeit: None,
        move_times: None,
        key,
    }
}
