//! A verb of Kalah's own: an engine protocol, beside the one that every game speaks.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use arena::files::Lines;
use arena::protocol::{ProtocolChoice, Server};
use arena::{Agent, Engine, Turn, Verb, clap};
use search_core::{Budget, Notation};

use crate::rules::Kalah;

#[derive(clap::Args)]
pub(crate) struct Serve {
    /// The positions, one a line; - is standard input
    #[arg(long, value_name = "FILE", default_value = "-")]
    input: PathBuf,
    #[command(flatten)]
    server: Server<Kalah>,
    #[command(flatten)]
    protocol: ProtocolChoice,
}

impl Verb for Serve {
    const NAME: &'static str = "engine";
    const ABOUT: &'static str = "Answer each position with a move";
    const EXAMPLE: &'static str = "mcts --time 200ms";

    fn run(self, out: &mut dyn Write) -> arena::Result {
        if self.input.as_os_str() == "-" && self.protocol.is_general() {
            return self.server.run(out);
        }
        let kalah = self.server.game()?;
        let mut agent = Agent::new(&kalah, &self.server.player, &self.server.search.or_time(Duration::from_secs(1)))?;
        let mut lines = Lines::open(&self.input)?;
        while let Some(line) = lines.next_line()? {
            let state = kalah.parse_position(&line).map_err(|error| error.at(lines.place()))?;
            let chosen = agent.choose(&Turn::new(&state, Budget::unlimited()))?;
            writeln!(out, "{}", chosen.map_or("-".into(), |house| kalah.move_text(house)))?;
            out.flush()?;
        }
        Ok(())
    }
}
