//! The Go Text Protocol, version 2, as Hex programs speak it: a server for our engine, and a client for others.

mod analysis;
mod client;
mod clock;
mod input;
mod session;

use std::io::{self, Write};

pub(super) use client::GtpClient;

use self::input::{MAX_LINE_BYTES, Request};
use self::session::Session;
use super::HexGame;
use arena::protocol::{ProtocolChoice, Server};
use arena::{Error, PlayerSpec, Result, Verb};

#[derive(clap::Args)]
pub(super) struct Serve {
    #[command(flatten)]
    server: Server<HexGame>,
    #[command(flatten)]
    protocol: ProtocolChoice,
}

impl Verb for Serve {
    const NAME: &'static str = "engine";
    const ABOUT: &'static str = "Speak GTP, or the protocol of every game, on standard input and output";
    const EXAMPLE: &'static str = "--time 5s";

    fn run(self, out: &mut dyn Write) -> Result {
        let Self { server, protocol } = self;
        if protocol.is_general() {
            return server.run(out);
        }
        if server.player != PlayerSpec::named("engine") {
            return Err(Error::at(
                "PLAYER",
                "GTP has one player, which param_player sets up; others need --protocol arena",
            ));
        }
        let mut session = Session::new(server.game()?, server.search);
        let unreadable = |error| Error::at("standard input", error);
        let requests = input::requests().map_err(unreadable)?;
        for request in &requests {
            match answer(&mut session, request.map_err(unreadable)?, out) {
                Err(Error::ClosedPipe) => return finish_saving(&mut session, input::pending(&requests)),
                answered => answered?,
            }
        }
        Ok(())
    }
}

fn answer(session: &mut Session, Request { id, words, stop }: Request, out: &mut dyn Write) -> Result {
    let reply = match words.as_deref() {
        None => Err(Error::input(format_args!("the line is longer than {MAX_LINE_BYTES} bytes"))),
        Some([name, arguments @ ..]) => session.execute(name, arguments, stop),
        Some([]) => Err(Error::input("expected a command after the number")),
    };
    // An empty line ends a reply, so none may stand inside one.
    let (sign, text) = reply.map_or_else(|error| ('?', error.to_string().replace('\n', " ")), |text| ('=', text));
    write!(out, "{sign}{id} {text}\n\n")?;
    Ok(out.flush()?)
}

/// Once nobody reads the replies, executes the commands already sent as far as the last that writes a file.
fn finish_saving(session: &mut Session, pending: Vec<Request>) -> Result {
    let needed = pending.iter().rposition(|request| request.is("savesgf")).map_or(0, |last| last + 1);
    pending.into_iter().take(needed).try_for_each(|request| answer(session, request, &mut io::sink()))?;
    Err(Error::ClosedPipe)
}
