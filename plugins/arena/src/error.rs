//! How a command fails, and the exit status that says so.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::process::ExitCode;

use search_core::retrograde::TableError;
use search_core::{OutOfMemory, ParseError, Stop};

use crate::Bytes;

/// The result of a command.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Why a command did not succeed.
///
/// ```
/// let error = arena::Error::at("line 3", "expected a move").within("book.txt");
/// assert_eq!(error.to_string(), "book.txt: line 3: expected a move");
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// Bad usage or input: exit status 2. The message names the place, the cause and the expected form.
    Input(String),
    /// The thing checked is false: exit status 1.
    False(String),
    /// Ctrl-C, SIGTERM or SIGHUP asked it to stop: exit status 130.
    Interrupted,
    /// The reader of the output has closed it, which ends the program quietly.
    ClosedPipe,
    /// A player has failed in a way that loses it the game. A match goes on; any other command ends with exit status 2.
    Forfeit(Fault, String),
}

/// How a player, such as an [outside program](crate::protocol::Program), forfeits a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// It crashed, or broke its protocol.
    Failed,
    /// It did not answer in time.
    OutOfTime,
    /// It answered with something that is no legal move.
    IllegalMove,
}

impl Error {
    /// Bad usage or input.
    pub fn input(message: impl Display) -> Self {
        Self::Input(text(&message))
    }

    /// Bad input at a place, such as an option or a file.
    pub fn at(place: impl Display, cause: impl Display) -> Self {
        Self::Input(joined(&place, &cause))
    }

    /// The same error, with a place before its message.
    #[must_use]
    pub fn within(self, place: impl Display) -> Self {
        self.prefixed(&place)
    }

    #[cold]
    fn prefixed(self, place: &dyn Display) -> Self {
        match self {
            Self::Input(cause) => Self::Input(joined(place, &cause)),
            Self::False(cause) => Self::False(joined(place, &cause)),
            Self::Forfeit(fault, cause) => Self::Forfeit(fault, joined(place, &cause)),
            Self::Interrupted | Self::ClosedPipe => self,
        }
    }
}

/// Errors are made in hundreds of places, which this and `joined` keep small.
#[cold]
fn text(message: &dyn Display) -> String {
    message.to_string()
}

#[cold]
fn joined(place: &dyn Display, cause: &dyn Display) -> String {
    format!("{place}: {cause}")
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Input(message) | Self::False(message) | Self::Forfeit(_, message) => message,
            Self::Interrupted => "interrupted",
            Self::ClosedPipe => "the output was closed",
        })
    }
}

impl std::error::Error for Error {}

/// For writing results. An error on a named file should name it, with [`Error::at`].
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe { Self::ClosedPipe } else { Self::at("cannot write", error) }
    }
}

impl From<ParseError> for Error {
    fn from(error: ParseError) -> Self {
        Self::input(error)
    }
}

impl From<OutOfMemory> for Error {
    fn from(_: OutOfMemory) -> Self {
        Self::at("--memory", "the system will not give that much; ask for less")
    }
}

/// A tablebase's errors, with sizes as people read them and the remedy where there is one.
impl From<TableError> for Error {
    fn from(error: TableError) -> Self {
        match error {
            TableError::Stopped(stop) if stop != Stop::Unsupported => Self::Interrupted,
            TableError::OutOfMemory(bytes) => {
                Self::at("--memory", format_args!("the system will not give {} more; ask for less", Bytes(bytes)))
            }
            TableError::Damaged { .. } => Self::input(format_args!("{error}; move it away, and build the table again")),
            other => Self::input(other),
        }
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn note(message: impl Display) {
    fn write_line(message: &dyn Display) {
        let _ = writeln!(io::stderr(), "{message}");
    }
    write_line(&message);
}

/// Reports a failure on standard error, and gives the status to exit with.
pub fn exit_status(result: Result) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    let (status, prefix) = match error {
        Error::ClosedPipe => return ExitCode::SUCCESS,
        Error::False(_) => (1, ""),
        Error::Input(_) | Error::Forfeit(..) => (2, "error: "),
        Error::Interrupted => (130, ""),
    };
    note(format_args!("{prefix}{error}"));
    ExitCode::from(status)
}
