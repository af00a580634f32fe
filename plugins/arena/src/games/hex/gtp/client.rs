//! A GTP client: it runs an external engine as a player.

use std::sync::Mutex;
use std::time::Duration;

use search_core::{Notation, ParseError, Rules};
use search_core_hex::{Action, Cell, Colour, Hex, Move};

use arena::protocol::Program;
use arena::{Engine, Error, Fault, GameClock, Result, Settings, Turn, note};

/// How long a reply may take beyond the time that the engine was given.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);

pub(in crate::games::hex) struct GtpClient {
    rules: Hex,
    program: Program,
    /// The user's commands for each new process.
    setup: String,
    clock: Option<GameClock>,
    /// Whether it accepted `time_settings` in this game, once that has been sent.
    has_time_settings: Option<bool>,
    /// The stones on its board, in the order in which it got them.
    stones: Vec<(Colour, Cell)>,
}

/// The first line of the reply to `command`, or of its refusal.
fn send(program: &mut Program, command: &str, search_time: Duration) -> Result<Result<String, String>> {
    let mut reply = None;
    program.ask(command, search_time, &mut |line| {
        // What comes before a reply, such as a greeting, is skipped.
        if reply.is_none() {
            let text = |sign| line.strip_prefix(sign).map(|text: &str| text.trim().to_owned());
            reply = text('=').map(Ok).or_else(|| text('?').map(Err));
        }
        reply.take_if(|_| line.is_empty())
    })
}

fn refusal(command: &str, cause: &str) -> String {
    format!("refused {}: {}", ParseError::quote(command), ParseError::quote(cause))
}

/// The reply to a command that the engine must accept, or forfeit.
fn demand(program: &mut Program, command: &str, search_time: Duration) -> Result<String> {
    send(program, command, search_time)?.map_err(|cause| program.forfeit(Fault::Failed, refusal(command, &cause)))
}

/// Sends a command that the options ask for. If a working engine refuses it, the fault is in them, and is no forfeit.
fn require(program: &mut Program, command: &str) -> Result {
    let Err(cause) = send(program, command, Duration::ZERO)? else { return Ok(()) };
    if send(program, "protocol_version", Duration::ZERO)?.is_ok_and(|version| matches!(&*version, "1" | "2")) {
        return Err(Error::input(format_args!("{} {}", program.name(), refusal(command, &cause))));
    }
    Err(program.forfeit(Fault::Failed, refusal(command, &cause)))
}

/// Gives a new process the rules and the user's commands.
fn set_up(program: &mut Program, rules: &Hex, setup: &str) -> Result {
    let (columns, rows) = (rules.size().width(), rules.size().height());
    if !(columns == rows && send(program, &format!("boardsize {columns}"), Duration::ZERO)?.is_ok()) {
        require(program, &format!("boardsize {columns} {rows}"))?;
    }
    _ = send(program, &format!("param_game allow_swap {}", u8::from(rules.has_swap())), Duration::ZERO)?;
    let mut commands = setup.split([';', '\r', '\n']).map(str::trim).filter(|command| !command.is_empty());
    commands.try_for_each(|command| require(program, command))
}

impl GtpClient {
    pub(in crate::games::hex) const ABOUT: &str =
        "an outside GTP engine; command=PROGRAM ARGUMENTS, setup=COMMAND;COMMAND and timeout=120s";

    pub(in crate::games::hex) fn start(rules: Hex, settings: &mut Settings) -> Result<Self> {
        let program = Program::new(settings, DEFAULT_TIMEOUT)?;
        let setup = settings.take("setup", str::parse)?.unwrap_or_default();
        Ok(Self { rules, program, setup, clock: settings.clock(), has_time_settings: None, stones: Vec::new() })
    }

    /// Sends a command that an engine need not know, and says whether it did.
    fn try_command(&mut self, command: &str) -> Result<bool> {
        Ok(send(&mut self.program, command, Duration::ZERO)?.is_ok())
    }

    fn command(&mut self, command: &str) -> Result {
        demand(&mut self.program, command, Duration::ZERO).map(drop)
    }

    fn forget_game(&mut self) {
        self.stones.clear();
        self.has_time_settings = None;
    }

    /// Brings its board up to date. Engines differ on what a swap does, so after one the board is cleared and the
    /// stones are played again, as HexGui does.
    fn sync_board(&mut self, turn: &Turn<'_, Hex>) -> Result {
        let rules = self.rules;
        let all = |position| Colour::BOTH.map(|colour| rules.stones(&position, colour).map(move |cell| (colour, cell)));
        let (mut position, mut stones) = (*turn.start, Vec::from_iter(all(*turn.start).into_iter().flatten()));
        for &mv in turn.moves {
            let mover = position.mover();
            rules.play(&mut position, mv);
            match mv {
                Move::Place(cell) => stones.push((mover, cell)),
                Move::Swap => stones = all(position).into_iter().flatten().collect(),
            }
        }
        if !stones.starts_with(&self.stones) {
            self.forget_game();
            self.command("clear_board")?;
        }
        for &(colour, cell) in &stones[self.stones.len()..] {
            self.command(&format!("play {} {cell}", letter(colour)))?;
            self.stones.push((colour, cell));
        }
        Ok(())
    }

    /// Tells it its time, in the whole seconds that GTP has, and returns the most that it may take.
    fn send_time(&mut self, turn: &Turn<'_, Hex>) -> Result<Duration> {
        let limit = turn.budget.time_limit().map(|(limit, _)| limit);
        if let Some((clock, now)) = self.clock.zip(turn.clock) {
            if limit.is_some() {
                self.warn("is told its clock, and GTP cannot give it a limit on each move as well");
            }
            return self.send_clock(clock, turn.state.mover(), now.remaining()).map(|()| now.remaining());
        }
        let Some(limit) = limit else { return Ok(Duration::ZERO) };
        let whole = Duration::from_secs(limit.as_secs().max(1));
        if self.set_time(0, whole.as_secs())? && whole != limit {
            self.warn(&format!("is given {whole:?} a move, not {limit:?}, since GTP has only whole seconds"));
        }
        Ok(limit.max(whole))
    }

    /// GTP has no increment. The nearest is overtime of that length for each move.
    fn send_clock(&mut self, clock: GameClock, mover: Colour, left: Duration) -> Result {
        let increment = clock.increment.as_secs();
        let overtime = if self.set_time(clock.base.as_secs().max(1), increment)? { increment } else { 0 };
        // An increment comes only after the move, so the overtime of this move is part of what is left.
        let (seconds, stones) = match left.as_secs().saturating_sub(overtime) {
            0 if overtime > 0 => (left.as_secs(), 1),
            main => (main, 0),
        };
        let command = format!("time_left {} {seconds}", letter(mover));
        // Benzene takes no count of stones.
        if !(self.try_command(&format!("{command} {stones}"))? || self.try_command(&command)?) {
            self.warn("refused `time_left`, and may overrun its clock");
        }
        Ok(())
    }

    /// Sends the main time and the overtime for each move, once a game, and says whether it took them.
    fn set_time(&mut self, main: u64, overtime: u64) -> Result<bool> {
        if let Some(accepted) = self.has_time_settings {
            return Ok(accepted);
        }
        let command = format!("time_settings {main} {overtime} {}", overtime.min(1));
        let accepted = self.try_command(&command)?;
        if !accepted {
            self.warn(&format!("refused `{command}`, and may not keep to its time; give it its own limit in setup="));
        }
        Ok(*self.has_time_settings.insert(accepted))
    }

    /// Warns once, however many games and copies of the engine there are.
    fn warn(&self, what: &str) {
        static GIVEN: Mutex<Vec<String>> = Mutex::new(Vec::new());
        let warning = format!("warning: {} {what}", self.program.name());
        if let Ok(mut given) = GIVEN.lock()
            && !given.contains(&warning)
        {
            note(&warning);
            given.push(warning);
        }
    }
}

fn letter(colour: Colour) -> char {
    ['b', 'w'][colour.index()]
}

/// The legal move in a reply to `genmove`, or `None` if it gives up.
fn read_move(rules: &Hex, turn: &Turn<'_, Hex>, answer: &str) -> Result<Option<Move>, ParseError> {
    let mv = match answer.parse()? {
        Action::Place(cell) => Move::Place(cell),
        Action::SwapPieces | Action::SwapSides => Move::Swap,
        _ => return Ok(None),
    };
    rules.parse_move(turn.state, &rules.move_text(mv)).map(Some)
}

impl Engine<Hex> for GtpClient {
    fn choose(&mut self, turn: &Turn<'_, Hex>) -> Result<Option<Move>> {
        self.sync_board(turn)?;
        let (search_time, mover) = (self.send_time(turn)?, turn.state.mover());
        let command = format!("genmove {}", letter(mover));
        let answer = demand(&mut self.program, &command, search_time)?;
        let nonsense = |error| self.program.forfeit(Fault::IllegalMove, format_args!("answered `{command}`: {error}"));
        let chosen = read_move(&self.rules, turn, &answer).map_err(nonsense)?;
        if let Some(Move::Place(cell)) = chosen {
            self.stones.push((mover, cell));
        }
        Ok(chosen)
    }

    fn new_game(&mut self, _seed: u64) -> Result {
        self.forget_game();
        self.program.begin_game(&mut |program, is_new| {
            if is_new {
                set_up(program, &self.rules, &self.setup)?;
            }
            demand(program, "clear_board", Duration::ZERO).map(drop)
        })
    }
}
