//! A child process whose pipes never block the caller, and which leaves no process behind.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::Builder;
use std::time::{Duration, Instant};

use crate::note;

/// The longest line of output.
pub(super) const MAX_LINE_BYTES: usize = 1 << 16;
/// The lines that may wait in each direction.
const QUEUE: usize = 16;
const TIME_TO_END: Duration = Duration::from_secs(1);

/// The ids of the children that have not been waited for. Each leads a process group.
fn children() -> MutexGuard<'static, Vec<u32>> {
    static CHILDREN: Mutex<Vec<u32>> = Mutex::new(Vec::new());
    CHILDREN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Exits without leaving a child behind, which a signal to this program's own process group would not reach.
pub(crate) fn exit_with_children(status: i32) -> ! {
    let children = children();
    children.iter().copied().for_each(kill_group);
    std::process::exit(status)
}

#[cfg(unix)]
fn kill_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    _ = leader.try_into().ok().and_then(Pid::from_raw).map(|group| kill_process_group(group, Signal::KILL));
}

#[cfg(not(unix))]
fn kill_group(_: u32) {}

/// Dropping it kills the child and its process group.
pub(super) struct Process {
    child: Child,
    is_killed: bool,
    input: Option<SyncSender<String>>,
    /// Lines with their endings. One that is too long comes in pieces.
    output: Receiver<Vec<u8>>,
    /// The start of the last line on standard error that was not blank.
    last_words: Arc<Mutex<String>>,
    /// Disconnected once standard error is closed.
    errors_end: Receiver<()>,
}

impl Process {
    /// With a `trace` name, its standard error is copied to ours under that name.
    pub(super) fn spawn(command: &mut Command, trace: Option<String>) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mut children = children();
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        children.push(child.id());
        drop(children);
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all were piped");
        };
        let ((input, to_write), (read, output)) = (mpsc::sync_channel::<String>(QUEUE), mpsc::sync_channel(QUEUE));
        let (errors_open, errors_end) = mpsc::channel();
        let process =
            Self { child, is_killed: false, input: Some(input), output, last_words: Arc::default(), errors_end };

        let last_words = Arc::downgrade(&process.last_words);
        Builder::new().spawn(move || to_write.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))?;
        Builder::new().spawn(move || lines(stdout).try_for_each(|line| read.send(line)))?;
        Builder::new().spawn(move || {
            let _open = errors_open;
            lines(stderr).filter(|line| !line.trim_ascii().is_empty()).try_for_each(|line| {
                let line = String::from_utf8_lossy(line.trim_ascii_end());
                trace.iter().for_each(|name| note(format_args!("{name} ! {line}")));
                *last_words.upgrade()?.lock().ok()? = line.trim().chars().take(200).collect();
                Some(())
            })
        })?;
        Ok(process)
    }

    /// Queues a line, unless the child has left too many unread. One that has closed its input is found out by its output.
    pub(super) fn send(&self, line: &str) -> bool {
        let sent = self.input.as_ref().map(|input| input.try_send(format!("{line}\n")));
        !matches!(sent, Some(Err(mpsc::TrySendError::Full(_))))
    }

    pub(super) fn receive(&self, wait: Duration) -> Result<Vec<u8>, RecvTimeoutError> {
        self.output.recv_timeout(wait)
    }

    /// Closes its input, and gives it a moment to close its outputs, as it does by ending.
    pub(super) fn let_end(&mut self) {
        self.input = None;
        let started = Instant::now();
        let left = || TIME_TO_END.saturating_sub(started.elapsed());
        while !left().is_zero() && self.output.recv_timeout(left()).is_ok() {}
        _ = self.errors_end.recv_timeout(left());
    }

    pub(super) fn last_words(&self) -> String {
        self.last_words.lock().map(|words| words.clone()).unwrap_or_default()
    }

    /// Returns its exit status, which is its own if it had already ended.
    pub(super) fn kill(mut self) -> Option<ExitStatus> {
        self.kill_and_wait()
    }

    /// The group is killed before its leader is waited for, since after that another process may get its id.
    fn kill_and_wait(&mut self) -> Option<ExitStatus> {
        if std::mem::replace(&mut self.is_killed, true) {
            return None;
        }
        kill_group(self.child.id());
        children().retain(|&id| id != self.child.id());
        _ = self.child.kill();
        self.child.wait().ok()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill_and_wait();
    }
}

fn lines(source: impl Read) -> impl Iterator<Item = Vec<u8>> {
    let mut source = BufReader::new(source);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        (&mut source).take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line).ok()?;
        (!line.is_empty()).then_some(line)
    })
}
