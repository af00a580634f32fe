//! Playing in `kaggle-environments`: `engine halite` answers observations, and `package halite`
//! bundles it with the agent that starts it.

mod program;
pub(super) mod seat;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use flate2::Compression;
use flate2::write::GzEncoder;
use search_core::{Budget, Rules};
use search_core_halite::kaggle::{Observation, action_json};
use search_core_halite::{Action, Halite, Order};

use super::HaliteGame;
use arena::files::Lines;
use arena::options::SearchOptions;
use arena::protocol::{ProtocolChoice, Server};
use arena::{Agent, Bytes, Engine, Error, PlayerSpec, Players, Result, Turn, Verb, files};

const AGENT: &str = include_str!("main.py");

/// The line of the agent that names the player.
const PLAYER_LINE: &str = r#"PLAYER = "engine""#;

/// The longest observation. One of the largest board, full of ships, is under 1 MiB.
const MAX_LINE_BYTES: usize = 4 << 20;

/// Kaggle's limit on a submission.
const MAX_PROGRAM_SIZE: Bytes = Bytes(100 << 20);

/// A search is asked once for each unit, and a whole fleet must be ordered within three seconds.
const DEFAULT_TIME: Duration = Duration::from_millis(20);

fn new_agent(rules: &Halite, player: &PlayerSpec, mut options: SearchOptions) -> Result<Agent<Halite>> {
    let game = HaliteGame { rules: rules.clone(), recorded: None };
    options.seed ^= rules.config().random_seed.unwrap_or(0);
    Agent::new(&game, player, &options)
}

#[derive(clap::Args)]
pub(super) struct Serve {
    #[command(flatten)]
    server: Server<HaliteGame>,
    #[command(flatten)]
    protocol: ProtocolChoice,
}

impl Verb for Serve {
    const NAME: &'static str = "engine";
    const ABOUT: &'static str =
        "Answer Kaggle's observations, or the protocol of every game, on standard input and output";
    const EXAMPLE: &'static str = "bot < observations.jsonl";

    fn run(self, out: &mut dyn Write) -> Result {
        let Self { server, protocol } = self;
        if protocol.is_general() {
            return server.run(out);
        }
        let agent_for = |rules: &Halite| new_agent(rules, &server.player, server.search.or_time(DEFAULT_TIME));
        let mut rules = server.game()?.rules;
        if rules != Halite::default() {
            return Err(Error::input(
                "each observation brings its own rules; the game's options need --protocol arena",
            ));
        }
        let mut player = agent_for(&rules)?;
        let mut lines = Lines::open(Path::new("-"))?.with_longest(MAX_LINE_BYTES);
        while let Some(line) = lines.next_line()? {
            if line.trim().is_empty() {
                continue;
            }
            let observation = Observation::from_json(&line).map_err(|error| Error::at(lines.place(), error))?;
            if observation.game != rules {
                rules = observation.game.clone();
                player = agent_for(&rules)?;
            }
            writeln!(out, "{}", action_json(&answer(&mut player, observation)?))?;
            out.flush()?;
        }
        Ok(())
    }
}

/// Asks for each unit's order, with those of the other players unknown.
fn answer(agent: &mut Agent<Halite>, observation: Observation) -> Result<Action> {
    let Observation { game, mut state, player, .. } = observation;
    let (step, mut action) = (state.step(), Action::new());
    while let Some((mover, unit)) = game.turn(&state).zip(game.unit_to_order(&state))
        && state.step() == step
        && mover <= player
    {
        let mut order = Order::Stay;
        if mover == player {
            order = agent.choose(&Turn::new(&state, Budget::unlimited()))?.unwrap_or_default();
            action.give(unit, order);
        }
        game.play(&mut state, order);
    }
    Ok(action)
}

#[derive(clap::Args)]
pub(super) struct Package {
    #[arg(default_value = "engine", help = Players::<HaliteGame>::help("Who plays"))]
    player: PlayerSpec,
    /// The archive to write, for Kaggle: main.py and this program
    #[arg(long, value_name = "FILE", default_value = "submission.tar.gz")]
    out: PathBuf,
    /// The build of `arena` to put in it, which must be for x86-64 Linux [default: this one]
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
}

impl Verb for Package {
    const NAME: &'static str = "package";
    const ABOUT: &'static str = "Write the Python agent that plays under the game's own referee";
    const EXAMPLE: &'static str = "--out submission.tar.gz";

    fn run(self, out: &mut dyn Write) -> Result {
        let player = portable(&self.player)?;
        let path = self
            .program
            .map_or_else(std::env::current_exe, Ok)
            .map_err(|error| Error::at("cannot find this program", error))?;
        files::check_output("--out", &self.out, &[&path])?;
        let program = files::read_bytes(&path, MAX_PROGRAM_SIZE)?;
        program::check(&path, &program)?;
        // Any JSON string is also a Python one.
        let agent = AGENT.replacen(PLAYER_LINE, &format!("PLAYER = {}", serde_json::Value::from(player)), 1);
        let packed = archive(&[("main.py", 0o644, agent.as_bytes()), ("arena", 0o755, &program)])?;
        files::write_or_print(&self.out, &packed, out)?;
        if self.out != Path::new("-") {
            writeln!(out, "{}", self.out.display())?;
        }
        Ok(())
    }
}

/// The player with any file of weights written out, since the file will not be there.
fn portable(player: &PlayerSpec) -> Result<String> {
    let agent = new_agent(&Halite::default(), player, SearchOptions::default())?;
    Ok(player.setting("weights").map_or(player.to_string(), |_| player.with_weights(agent.weights()).to_string()))
}

fn archive(members: &[(&str, u32, &[u8])]) -> io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for &(name, mode, contents) in members {
        let mut header = tar::Header::new_ustar();
        header.set_size(contents.len() as u64);
        header.set_mode(mode);
        header.set_uid(0);
        header.set_gid(0);
        // A fixed time makes the archive repeatable, and `tar` warns of a time of 0.
        header.set_mtime(1_600_000_000);
        archive.append_data(&mut header, name, contents)?;
    }
    archive.into_inner()?.finish()
}
