//! The player `python`: an agent that was written for a game's own referee, behind an adapter.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use arena::protocol::{Program, ProgramEngine};
use arena::{Engine, Error, Game, Result, Settings};

const PROTOCOL: &str = include_str!("../../python/adapters/line_protocol.py");
const IMPORT: &str = "from line_protocol import Refusal, serve";
/// Agents load large libraries, and their referees allow seconds for a move.
const TIMEOUT: Duration = Duration::from_secs(60);

/// Runs the script `adapter` on the setting `agent`, in a new process for each game as the referees do.
pub(super) fn player<G: Game>(game: &G, settings: &mut Settings, adapter: &str) -> Result<Box<dyn Engine<G::Rules>>> {
    let agent = settings.take("agent", str::parse::<String>)?;
    let agent = agent.ok_or_else(|| Error::input("it needs the agent to run, as agent=PATH"))?;
    require_found(&agent)?;
    let interpreter = settings.take("interpreter", str::parse::<String>)?;
    let mut command = Command::new(interpreter.as_deref().unwrap_or("python3"));
    command.args(["-c", &adapter.replacen(IMPORT, PROTOCOL, 1), &agent]);
    let program = Program::of_command(&agent, command, settings, TIMEOUT)?.restarting();
    Ok(Box::new(ProgramEngine::of_program(game, program, settings)))
}

/// A mistyped path would otherwise forfeit every game. A bare name may be a package that only Python can find.
fn require_found(agent: &str) -> Result {
    let without_class = agent.rsplit_once(':').map_or(agent, |(path, _)| path);
    let is_path = without_class.contains(std::path::is_separator) || without_class.ends_with(".py");
    if is_path && !Path::new(agent).exists() {
        std::fs::metadata(without_class).map_err(|error| Error::at(without_class, error))?;
    }
    Ok(())
}
