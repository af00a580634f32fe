//! An outside program as a match runs it, whatever its protocol.

use std::env;
use std::fmt::Display;
use std::process::Command;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use search_core::ParseError;

use super::process::{MAX_LINE_BYTES, Process};
use crate::{Error, Fault, Result, Settings, SignalGuard, note, parse_duration};

/// The most lines that may come in answer to one command.
const MAX_LINES: usize = 100_000;
const POLL_PERIOD: Duration = Duration::from_millis(50);

/// An outside program that answers commands a line at a time, for writing the client of a protocol.
///
/// If it ends, is silent or floods its output, it is killed with its process group, and every command fails with
/// [`Error::Forfeit`] until the [next game](Self::begin_game) starts it again. When dropped, it is sent `quit`.
///
/// It takes the settings `timeout`, `restart=on` for a new process in each game, and `trace=on` to show all that passes.
///
/// ```
/// # #[cfg(unix)] {
/// use std::time::Duration;
///
/// use arena::protocol::Program;
/// use arena::{Error, Settings, options::SearchOptions};
///
/// let mut settings = Settings::new(&"echo:command=head -n 1".parse()?, &SearchOptions::default())?;
/// let mut program = Program::new(&mut settings, Duration::from_secs(60))?;
/// let echo = |program: &mut Program| program.ask("hello", Duration::ZERO, &mut |line| Some(line.to_owned()));
/// assert_eq!(echo(&mut program)?, "hello");
/// assert!(matches!(echo(&mut program), Err(Error::Forfeit(..))));
/// program.begin_game(&mut |program, _| echo(program).map(drop))?;
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Program {
    /// Quoted, for messages.
    name: String,
    command: Command,
    timeout: Duration,
    restarts: Option<bool>,
    traces: bool,
    /// The process, or why there is none.
    process: Result<Process, (Fault, String)>,
    /// Whether the process has had no game yet.
    is_new: bool,
}

impl Program {
    /// Starts the program in the setting `command`, which is split as by a shell. Unless a setting says otherwise, an
    /// answer may take `timeout` beyond the time that it was given.
    ///
    /// # Errors
    /// If a setting is missing or wrong, or the program cannot be run.
    pub fn new(settings: &mut Settings, timeout: Duration) -> Result<Self> {
        let words = settings.take("command", |text| shlex::split(text).ok_or("a quote is never closed"))?;
        let Some((name, arguments)) = words.as_deref().and_then(<[String]>::split_first) else {
            return Err(Error::input("it needs the program to run, as command=PROGRAM ARGUMENTS"));
        };
        let mut command = Command::new(name);
        command.args(arguments);
        Self::of_command(name, command, settings, timeout)
    }

    /// [`new`](Self::new) for a `command` that the caller makes, and that messages call `name`.
    ///
    /// # Errors
    /// If a setting is wrong, or the program cannot be run.
    pub fn of_command(name: &str, mut command: Command, settings: &mut Settings, timeout: Duration) -> Result<Self> {
        settings.is_outside = true;
        // So that a program which is not installed can still seat itself by name.
        let own_folder = env::current_exe().ok().and_then(|path| Some(path.parent()?.to_owned()));
        let path = env::var_os("PATH").and_then(|path| env::join_paths(env::split_paths(&path).chain(own_folder)).ok());
        command.envs(path.map(|path| ("PATH", path)));
        let mut program = Self {
            name: ParseError::quote(name),
            command,
            timeout: settings.take("timeout", parse_duration)?.unwrap_or(timeout),
            restarts: settings.switch("restart")?,
            traces: settings.switch("trace")?.unwrap_or(false),
            process: Err((Fault::Failed, String::new())),
            is_new: true,
        };
        program.start().map(|()| program)
    }

    /// The same program, with a new process for each game unless it was given `restart=off`.
    #[must_use]
    pub fn restarting(mut self) -> Self {
        self.restarts.get_or_insert(true);
        self
    }

    /// Its name in quotes, as messages give it.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn start(&mut self) -> Result {
        self.quit();
        let spawned = Process::spawn(&mut self.command, self.traces.then(|| self.name.clone()));
        let file = self.command.get_program().to_string_lossy();
        let cannot_run = |error| Error::at(format_args!("cannot run {}", ParseError::quote(&file)), error);
        (self.process, self.is_new) = (Ok(spawned.map_err(cannot_run)?), true);
        Ok(())
    }

    fn quit(&mut self) {
        if let Ok(process) = &mut self.process {
            process.send("quit");
            process.let_end();
        }
    }

    /// Makes it ready for a game with `prepare`, which is told whether the process is a new one.
    ///
    /// A process that has failed since its last move is replaced, at no cost. If a new one fails, the game's first
    /// command gives the forfeit, so that it falls on the program's own turn.
    ///
    /// # Errors
    /// If it cannot be run again, or `prepare` fails with anything but a forfeit.
    pub fn begin_game(&mut self, prepare: &mut dyn FnMut(&mut Self, bool) -> Result) -> Result {
        if self.process.is_err() || (self.restarts == Some(true) && !self.is_new) {
            self.start()?;
        }
        let is_new = std::mem::take(&mut self.is_new);
        match prepare(self, is_new) {
            Err(Error::Forfeit(fault, cause)) => {
                self.process = Err((fault, cause));
                if is_new { Ok(()) } else { self.begin_game(prepare) }
            }
            other => other,
        }
    }

    /// Sends `command`, for which it has `time`, and gives each line that follows to `read` until that has the answer.
    /// The lines are trimmed.
    ///
    /// # Errors
    /// [`Error::Forfeit`] if no answer comes, and [`Error::Interrupted`] on a signal.
    pub fn ask<T>(&mut self, command: &str, time: Duration, read: &mut dyn FnMut(&str) -> Option<T>) -> Result<T> {
        let (guard, started, mut lines) = (SignalGuard::new(), Instant::now(), 0);
        self.send(command)?;
        loop {
            if let Some(line) = self.receive(command, &mut lines)?
                && let Some(answer) = read(&line)
            {
                return guard.finish().map(|()| answer);
            }
            guard.check()?;
            if started.elapsed() > self.timeout.saturating_add(time) {
                let (timeout, command) = (self.timeout, ParseError::quote(command));
                let cause = format_args!("went past its timeout of {timeout:?} without answering {command}");
                return Err(self.forfeit(Fault::OutOfTime, cause));
            }
        }
    }

    fn running(&mut self) -> Result<&mut Process> {
        self.process.as_mut().map_err(|(fault, cause)| Error::Forfeit(*fault, cause.clone()))
    }

    fn send(&mut self, command: &str) -> Result {
        if command.contains(['\r', '\n']) {
            return Err(Error::input(format_args!("{} cannot be sent as one line", ParseError::quote(command))));
        }
        if !self.running()?.send(command) {
            return Err(self.forfeit(Fault::Failed, "does not read its input"));
        }
        self.trace('<', command);
        Ok(())
    }

    /// The next line, if one comes soon. `lines` counts those since `command`.
    fn receive(&mut self, command: &str, lines: &mut usize) -> Result<Option<String>> {
        let flood = match self.running()?.receive(POLL_PERIOD) {
            Ok(line) if line.len() > MAX_LINE_BYTES && !line.ends_with(b"\n") => {
                format!("a line of over {MAX_LINE_BYTES} bytes")
            }
            Ok(_) if *lines == MAX_LINES => format!("over {MAX_LINES} lines"),
            Ok(line) => {
                let line = String::from_utf8_lossy(&line);
                let line = line.trim_start_matches('\u{feff}').trim();
                *lines += 1;
                self.trace('>', line);
                return Ok(Some(line.into()));
            }
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                self.running()?.let_end();
                let what = format!("ended without answering {}", ParseError::quote(command));
                return Err(self.fail(Fault::Failed, &what, true));
            }
        };
        Err(self.forfeit(Fault::Failed, format_args!("wrote {flood} in answer to {}", ParseError::quote(command))))
    }

    fn trace(&self, direction: char, line: &str) {
        if self.traces {
            note(format_args!("{} {direction} {line}", self.name));
        }
    }

    /// Kills it for a fault, and returns the error that says so. `what` follows its name, as in `refused a move`.
    pub fn forfeit(&mut self, fault: Fault, what: impl Display) -> Error {
        self.fail(fault, &what, false)
    }

    fn fail(&mut self, fault: Fault, what: &dyn Display, has_ended: bool) -> Error {
        let mut cause = format!("{} {what}", self.name);
        if let Ok(process) = std::mem::replace(&mut self.process, Err((fault, String::new()))) {
            let words = process.last_words();
            cause.extend(process.kill().filter(|_| has_ended).map(|status| format!(" ({status})")));
            if !words.is_empty() {
                cause += &format!("; its last words were `{}`", printable(&words));
            }
        }
        self.process = Err((fault, cause.clone()));
        Error::Forfeit(fault, cause)
    }
}

/// A program's text, cut short and without the control characters that would drive a terminal.
pub(super) fn printable(text: &str) -> String {
    text.chars().take(200).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

impl Drop for Program {
    fn drop(&mut self) {
        self.quit();
    }
}
