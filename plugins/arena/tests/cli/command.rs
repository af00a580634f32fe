//! Running the built `arena` as a user would.

#![allow(dead_code, reason = "each game uses some of it, and any game may be left out")]

use std::io::Write;
use std::process::{Child, Command, Stdio};

pub(crate) struct Run {
    pub(crate) status: i32,
    pub(crate) output: String,
    pub(crate) errors: String,
}

/// Starts `arena` with `arguments`, which spaces separate, and pipes for all three streams.
pub(crate) fn spawn(arguments: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arena"));
    command.args(arguments.split_whitespace()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

pub(crate) fn arena(arguments: &str) -> Run {
    arena_with_input(arguments, b"")
}

pub(crate) fn arena_with_input(arguments: &str, input: &[u8]) -> Run {
    let mut child = spawn(arguments);
    let mut stdin = child.stdin.take().unwrap();
    let ended = std::thread::scope(|scope| {
        // The program may rightly stop reading early.
        scope.spawn(move || drop(stdin.write_all(input)));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: ended.status.code().unwrap(), output: text(ended.stdout), errors: text(ended.stderr) }
}

/// Sends each line to an engine, and asserts that its answer begins as expected.
#[track_caller]
pub(crate) fn converse(arguments: &str, conversation: &[(&str, &str)]) {
    let input: String = conversation.iter().map(|(line, _)| format!("{line}\r\n\r\n")).collect();
    let output = arena_with_input(arguments, input.as_bytes()).success();
    assert_eq!(output.lines().count(), conversation.len());
    for (answer, (line, expected)) in output.lines().zip(conversation) {
        assert!(answer.starts_with(expected), "{line}: {answer}");
    }
}

/// Waits until the process with this `id` has ended. Without a parent it may stay a zombie.
#[cfg(all(unix, feature = "connect"))]
#[track_caller]
pub(crate) fn assert_ends(id: &str) {
    let (status, started) = (format!("/proc/{}/stat", id.trim()), std::time::Instant::now());
    while std::fs::read_to_string(&status).is_ok_and(|status| !status.contains(") Z ")) {
        assert!(started.elapsed().as_secs() < 60, "process {id} is still running");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

impl Run {
    /// The output of a run that must have succeeded.
    #[track_caller]
    pub(crate) fn success(self) -> String {
        assert_eq!(self.status, 0, "{}", self.errors);
        self.output
    }

    #[track_caller]
    pub(crate) fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.success()).unwrap()
    }

    /// Asserts that the input was refused with a message that holds `words`.
    #[track_caller]
    pub(crate) fn refusal(self, words: &str) {
        assert_eq!(self.status, 2, "{}", self.errors);
        assert!(self.errors.contains(words), "{}", self.errors);
    }
}
