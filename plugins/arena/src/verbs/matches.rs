//! `match`: games between players, and what they show.

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use clap::ValueHint;
use serde_json::json;

use crate::flags::{Format, Limits, Memory, SearchOptions, parse_games};
use crate::matches::pool::{Worker, run_in_order};
use crate::matches::rating::Sprt;
use crate::matches::referee::{GameReferee, PlayedGame, Referee};
use crate::matches::standings::{Standing, amounts, table};
use crate::matches::tally::Tally;
use crate::matches::{Schedule, folder, progress_bar};
use crate::setup::Setup;
use crate::{Error, Game, PlayerSpec, Players, Result, SignalGuard, Verb, files, note, parse_count};

/// The most forfeits whose causes are shown.
const MAX_WARNINGS: u64 = 20;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Match<G: Game> {
    #[arg(id = "PLAYER", required = true, help = Players::<G>::help("A player for each seat; the last fills any left"))]
    players: Vec<PlayerSpec>,
    #[command(flatten)]
    setup: Setup<G>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
#[group(skip)]
struct Flags {
    /// Games to play. Each opening is played once for each seat, with the players moved round
    #[arg(long, value_name = "N", default_value = "100", value_parser = parse_games)]
    games: u64,
    /// Begin after this many games, to play a long match in pieces
    #[arg(long, value_name = "N", default_value = "0", value_parser = parse_skip)]
    skip: u32,
    /// Stop once the games show which of these two Elo differences the first player is nearer, such as 0,10
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Write each game to a file in this folder, and go on from the games that are there
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, value_parser = files::folder_parser())]
    save: Option<PathBuf>,
    #[command(flatten)]
    schedule: Schedule,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    format: Format,
}

fn parse_skip(text: &str) -> Result<u32, &'static str> {
    parse_count(text).ok().and_then(|games| games.try_into().ok()).ok_or("expected a number of games from 0 to 4000M")
}

impl<G: Game> Verb for Match<G> {
    const NAME: &'static str = "match";
    const ABOUT: &'static str = "Play games between players, at 100ms a move unless given another limit";
    const EXAMPLE: &'static str = "engine:time=10ms random --games 20";

    fn run(self, out: &mut dyn Write) -> Result {
        let Self { players, setup, flags } = self;
        let options = SearchOptions { limits: flags.limits, memory: flags.memory, ..SearchOptions::default() };
        flags.play(
            &GameReferee::new(setup, &flags.schedule, options.or_time(Duration::from_millis(100)))?,
            players,
            out,
        )
    }
}

impl Flags {
    fn play(&self, referee: &dyn Referee, mut players: Vec<PlayerSpec>, out: &mut dyn Write) -> Result {
        let (named, seats) = (players.len(), referee.seats() as usize);
        if named > seats {
            return Err(Error::input(format_args!("{named} players were named, but the game seats {seats}")));
        }
        players.resize(seats, players[named - 1].clone());
        let games = u64::from(self.skip)..u64::from(self.skip) + self.games;

        let signals = SignalGuard::new();
        let mut saved = BTreeMap::new();
        if let Some(path) = &self.save {
            saved = folder::resume(referee, &players, path, games.clone())?;
            if !saved.is_empty() {
                note(format_args!("going on from {} games in {}", saved.len(), path.display()));
            }
        }

        let (players, saved, stop) = (&players, &saved, signals.flag());
        let new_worker = || -> Worker<'_> {
            // The players are built only once there is a game for them.
            let mut built = None;
            Box::new(move |index| {
                if let Some(result) = saved.get(&index) {
                    return Ok(vec![PlayedGame { result: result.clone(), save: None }]);
                }
                let play = built.take().map_or_else(|| referee.build_players(players, stop), Ok)?;
                Ok(vec![built.insert(play)(index)?])
            })
        };
        let (mut tally, bar) = (Tally::new(players.iter().map(|spec| spec.text.as_str())), progress_bar(self.games));
        let mut forfeits = 0;
        let ending = run_in_order(games, self.schedule.threads, &new_worker, &mut |games| {
            for PlayedGame { result, save } in games {
                tally.add(&result);
                if let Some(cause) = &result.forfeit {
                    forfeits += 1;
                    let last = if forfeits == MAX_WARNINGS { "\nwarning: later forfeits are only counted" } else { "" };
                    if forfeits <= MAX_WARNINGS {
                        bar.suspend(|| note(format_args!("warning: game {}: {cause}{last}", result.number)));
                    }
                }
                if let Some((path, save)) = self.save.as_ref().zip(save) {
                    save(path)?;
                }
                bar.inc(1);
            }
            let rounds = &tally.standings[0].rounds;
            bar.set_message(format!("at {:.1}% of {} distinct", 100.0 * rounds.mean(), tally.distinct_games));
            let is_decided = self.sprt.is_some_and(|test| test.accepted(rounds).is_some());
            Ok(if is_decided { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        bar.finish_and_clear();
        // However the match stops, the games played so far are reported.
        let with_places = seats != 2 || referee.is_scored();
        let reported =
            if tally.games > 0 { self.report(tally, with_places, &mut files::IgnoreClosedPipe(out)) } else { Ok(()) };
        ending.and(reported)
    }

    fn report(&self, mut tally: Tally, with_places: bool, out: &mut dyn Write) -> Result {
        tally.end_round();
        let Tally { standings, games: count, distinct_games, repeated_rounds, .. } = tally;
        if repeated_rounds > 0 {
            note(format_args!(
                "warning: only {distinct_games} of the {count} games are distinct, and the intervals and SPRT leave out \
                 the rounds that repeat earlier games ({repeated_rounds}); more --random-plies or --openings vary them"
            ));
        }
        let test = self.sprt.map(|test| (test.ratio(&standings[0].rounds), test.accepted(&standings[0].rounds)));
        if self.format.json {
            let players: Vec<_> = standings.iter().map(Standing::to_json).collect();
            let test = test.map(|(ratio, accepted)| json!({ "log_likelihood_ratio": ratio, "accepted_elo": accepted }));
            let result = json!({
                "games": count, "distinct_games": distinct_games, "repeated_rounds": repeated_rounds,
                "seed": self.schedule.seed, "players": players, "sprt": test,
            });
            return Ok(writeln!(out, "{result}")?);
        }
        writeln!(out, "{}", table(&standings, with_places))?;
        amounts(&standings).into_iter().for_each(note);
        if let Some((ratio, accepted)) = test {
            let verdict = accepted.map_or("is undecided".into(), |elo| format!("accepts {elo:+} Elo"));
            writeln!(
                out,
                "SPRT {verdict} after {count} games (log-likelihood ratio {ratio:.2}, bounds ±{:.2})",
                Sprt::BOUND
            )?;
        }
        Ok(())
    }
}
