//! The player `program`: an outside program that speaks the line protocol.

use std::time::Duration;

use search_core::{Budget, Notation, ParseError, Player, Rules};

use super::program::printable;
use super::visible::{VisibleHistory, WritePosition};
use super::{GREETING, Program, START};
use crate::engine::move_texts;
use crate::{Engine, Fault, Game, Result, Settings, Turn};

/// How long an answer may take beyond the time that the program was given.
const TIMEOUT: Duration = Duration::from_secs(10);
/// How long it may take where it is given only nodes or a depth.
const UNTIMED_TIMEOUT: Duration = Duration::from_secs(120);

/// A [`Program`] that speaks the [line protocol](super), as a player. It is told nothing that its seat's
/// [views](Rules::view) do not show.
///
/// Every game has it as `program`. A game that ships an adapter for some kind of program adds that as another:
///
/// ```
/// use std::process::Command;
/// use std::time::Duration;
///
/// use arena::protocol::{Program, ProgramEngine};
/// use arena::{Game, Players};
///
/// fn add_players<G: Game>(players: &mut Players<G>) {
///     players.add("rival", "the program to beat", |game, settings| {
///         let program = Program::of_command("rival", Command::new("./rival.sh"), settings, Duration::from_secs(10))?;
///         Ok(Box::new(ProgramEngine::of_program(game, program, settings)))
///     });
/// }
/// ```
pub struct ProgramEngine<R: Rules> {
    rules: R,
    write_position: WritePosition<R>,
    history: Option<VisibleHistory<R>>,
    /// The position that the program has, and the moves that it has been sent since.
    sent: Option<(String, Vec<R::Move>)>,
    client: Client,
}

impl<R: Notation> ProgramEngine<R> {
    pub(crate) const ABOUT: &str = "your own program; command=PROGRAM ARGUMENTS, timeout=10s, restart=on and trace=on";

    /// Runs the program in the setting `command`.
    ///
    /// # Errors
    /// As for [`Program::new`].
    pub fn new<G: Game<Rules = R>>(game: &G, settings: &mut Settings) -> Result<Self> {
        let is_timed = settings.limits.time.is_some() || settings.clock.is_some();
        let program = Program::new(settings, if is_timed { TIMEOUT } else { UNTIMED_TIMEOUT })?;
        Ok(Self::of_program(game, program, settings))
    }

    /// The player that asks `program`.
    pub fn of_program<G: Game<Rules = R>>(game: &G, program: Program, settings: &mut Settings) -> Self {
        settings.applies_views = true;
        let increment = settings.clock.map_or(Duration::ZERO, |clock| clock.increment);
        let client = Client { program, increment, takes_moves: true, takes_legal: true };
        Self {
            rules: game.rules_for_files(),
            write_position: G::position_for_programs,
            history: None,
            sent: None,
            client,
        }
    }

    /// Sends the moves that the program lacks, and says whether it took them.
    fn send_moves(&mut self, history: &VisibleHistory<R>) -> Result<bool> {
        let is_behind =
            |(text, moves): &(String, Vec<_>)| *text == history.text && history.told.moves.starts_with(moves);
        let (text, mut moves) = match self.sent.take().filter(is_behind) {
            Some(sent) => sent,
            None => {
                self.client.demand(&format!("position {}", history.text)).map(|_| (history.text.clone(), Vec::new()))?
            }
        };
        for &mv in &history.told.moves[moves.len()..] {
            if !self.client.offer(&format!("play {}", self.rules.move_text(mv)))? {
                return Ok(false);
            }
            moves.push(mv);
        }
        self.sent = Some((text, moves));
        Ok(true)
    }
}

impl<R: Notation> Engine<R> for ProgramEngine<R> {
    fn choose(&mut self, turn: &Turn<'_, R>) -> Result<Option<R::Move>> {
        let Some(seat) = self.rules.turn(turn.state) else { return Ok(None) };
        let view = self.rules.view(turn.state, seat);
        let history = VisibleHistory::of(&self.rules, self.write_position, turn, seat, self.history.take())?;
        self.client.takes_moves = self.client.takes_moves && self.send_moves(&history)?;
        if !self.client.takes_moves {
            let listed = || move_list(&history.text, &move_texts(&self.rules, &history.told.moves));
            self.client
                .demand(&format!("position {}", (self.write_position)(&self.rules, &view).unwrap_or_else(listed)))?;
        }
        self.history = Some(history);

        self.client.send_legal(&move_texts(&self.rules, &self.rules.moves(&view)))?;
        let answer = self.client.go(seat, &turn.budget, turn.clock.map(|clock| clock.remaining()))?;
        match self.rules.parse_move(&view, &answer) {
            Ok(mv) => Ok(Some(mv)),
            Err(error) => self.client.require_resignation(&answer, &error).map(|()| None),
        }
    }

    fn new_game(&mut self, seed: u64) -> Result {
        (self.history, self.sent) = (None, None);
        let identity = self.rules.identity();
        self.client.new_game(format!("game {} {}", identity.name, identity.parameters).trim_end(), seed)
    }
}

/// A position as the moves that lead to it from `start`.
fn move_list(start: &str, moves: &[String]) -> String {
    match (start, moves.join(" ")) {
        (_, moves) if moves.is_empty() => start.into(),
        (START, moves) => moves,
        (_, moves) => format!("{start} {moves}"),
    }
}

/// The part of [`ProgramEngine`] that is the same for every game.
struct Client {
    program: Program,
    increment: Duration,
    /// Whether it has not refused `play` in this game, and `legal`.
    takes_moves: bool,
    takes_legal: bool,
}

impl Client {
    fn new_game(&mut self, game: &str, seed: u64) -> Result {
        (self.takes_moves, self.takes_legal) = (true, true);
        self.program.begin_game(&mut |program, is_new| {
            if is_new {
                demand(program, &format!("{} {}", GREETING.0, GREETING.1), Duration::ZERO)?;
                demand(program, game, Duration::ZERO)?;
            }
            // Any language can hold 31 bits, and they do not give away the seed of a deal, from which `seed` was made.
            demand(program, &format!("new {}", seed >> 33), Duration::ZERO).map(drop)
        })
    }

    fn demand(&mut self, command: &str) -> Result<String> {
        demand(&mut self.program, command, Duration::ZERO)
    }

    /// Sends a command that a program may refuse, and says whether it took it.
    fn offer(&mut self, command: &str) -> Result<bool> {
        Ok(exchange(&mut self.program, command, Duration::ZERO)?.is_ok())
    }

    fn send_legal(&mut self, moves: &[String]) -> Result {
        let gap = if moves.iter().any(|text| text.contains(' ')) { "\t" } else { " " };
        self.takes_legal = self.takes_legal && self.offer(&format!("legal {}", moves.join(gap)))?;
        Ok(())
    }

    fn go(&mut self, seat: Player, budget: &Budget<'_>, clock: Option<Duration>) -> Result<String> {
        let time = budget.time_limit().map(|(limit, _)| limit);
        let mut command = format!("go seat {}", seat.index() + 1);
        command.extend(time.map(|time| format!(" time {}ms", time.as_millis())));
        command.extend(budget.node_limit().map(|nodes| format!(" nodes {nodes}")));
        command.extend(budget.depth_limit().map(|depth| format!(" depth {depth}")));
        command.extend(clock.map(|left| format!(" clock {}ms+{}ms", left.as_millis(), self.increment.as_millis())));
        demand(&mut self.program, &command, time.into_iter().chain(clock).min().unwrap_or_default())
    }

    fn require_resignation(&mut self, answer: &str, error: &ParseError) -> Result {
        if answer.eq_ignore_ascii_case("resign") {
            return Ok(());
        }
        Err(self.program.forfeit(Fault::IllegalMove, format_args!("chose {}: {error}", ParseError::quote(answer))))
    }
}

/// The result of `command`, or the cause of its refusal.
fn exchange(program: &mut Program, command: &str, time: Duration) -> Result<Result<String, String>> {
    let is_answer = |line: &str| !line.is_empty() && !line.starts_with('#');
    let line = program.ask(command, time, &mut |line| is_answer(line).then(|| line.to_owned()))?;
    match line.split_at_checked(1) {
        Some(("=", result)) => Ok(Ok(result.trim().into())),
        Some(("?", cause)) => Ok(Err(printable(cause.trim()))),
        _ => {
            let [command, line] = [command, &line].map(ParseError::quote);
            let what = format_args!("answered {command} with {line}; expected a line that begins with =, ? or #");
            Err(program.forfeit(Fault::Failed, what))
        }
    }
}

/// The result of a command that the program must accept, or forfeit.
fn demand(program: &mut Program, command: &str, time: Duration) -> Result<String> {
    exchange(program, command, time)?.map_err(|cause| {
        program.forfeit(Fault::Failed, format_args!("refused {}: {cause}", ParseError::quote(command)))
    })
}
