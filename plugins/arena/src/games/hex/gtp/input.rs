//! Reading lines of GTP.

use std::io::{self, BufRead, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

pub(super) const MAX_LINE_BYTES: usize = 1 << 16;
/// How many commands are read ahead of the one that is running.
const READ_AHEAD: usize = 256;
const MAX_PENDING: usize = 4096;
/// A silence this long means that the controller has sent all that it has for now.
const PAUSE: Duration = Duration::from_millis(250);

/// A line from the controller that needs a reply.
pub(super) struct Request {
    /// The number before the command, or nothing.
    pub id: String,
    /// The command and its arguments; `None` if the line was too long.
    pub words: Option<Vec<String>>,
    /// Set when `# interrupt` follows.
    pub stop: Arc<AtomicBool>,
}

/// The requests on standard input, up to `quit`. A thread reads them, so that `# interrupt` is seen during a search.
pub(super) fn requests() -> io::Result<Receiver<io::Result<Request>>> {
    let (sender, receiver) = mpsc::sync_channel(READ_AHEAD);
    std::thread::Builder::new().spawn(move || {
        let mut stop = Arc::default();
        while let Some(request) = next_request(&mut io::stdin().lock(), &mut stop).transpose() {
            let is_last = request.as_ref().map_or(true, |request| request.is("quit"));
            if sender.send(request).is_err() || is_last {
                break;
            }
        }
    })?;
    Ok(receiver)
}

/// The requests that have been sent and not yet taken, up to a limit, since the input may never end.
pub(super) fn pending(requests: &Receiver<io::Result<Request>>) -> Vec<Request> {
    std::iter::from_fn(|| requests.recv_timeout(PAUSE).ok()?.ok()).take(MAX_PENDING).collect()
}

impl Request {
    pub(super) fn is(&self, command: &str) -> bool {
        self.words.iter().flatten().next().is_some_and(|name| name.eq_ignore_ascii_case(command))
    }
}

/// `stop` is shared by the requests since the last `# interrupt`, so that one stops those before it and none after.
fn next_request(input: &mut impl BufRead, stop: &mut Arc<AtomicBool>) -> io::Result<Option<Request>> {
    while let Some((line, is_whole)) = read_line(input)? {
        let line = line.replace(|letter: char| letter != '\t' && (letter.is_control() || letter == '\u{feff}'), "");
        let (command, comment) = line.split_once('#').unwrap_or((&line, ""));
        let mut words = command.split_whitespace().map(String::from).peekable();
        if words.peek().is_some() {
            let id = words.next_if(|word| word.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or_default();
            return Ok(Some(Request { id, words: is_whole.then(|| words.collect()), stop: Arc::clone(stop) }));
        }
        if comment.trim() == "interrupt" {
            std::mem::take(stop).store(true, Ordering::Relaxed);
        }
    }
    Ok(None)
}

/// The next line, and whether it was short enough to be kept whole.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<(String, bool)>> {
    let mut line = Vec::new();
    input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)?;
    let is_whole = line.len() <= MAX_LINE_BYTES || line.ends_with(b"\n");
    if !is_whole {
        input.skip_until(b'\n')?;
    }
    Ok((!line.is_empty()).then(|| (String::from_utf8_lossy(&line).into_owned(), is_whole)))
}
