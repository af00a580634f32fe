//! Reading the commands of a line protocol.

use std::io::Write;

use search_core::ParseError;
use search_core::alphabeta::TimeControl;

use crate::files::Lines;
use crate::flags::Limits;
use crate::{Error, GameClock, Result, parse_count, parse_duration};

/// Answers each line of `input`, up to `quit`, with `=` and what `execute` returns, or with `?` and its error. `execute`
/// gets the line's first word in lower case, and the rest.
///
/// ```
/// let (input, mut out) = (arena::files::Lines::from_text("SAY a b\nquit\n".into(), "input".into()), Vec::new());
/// arena::protocol::answer_commands(input, &mut out, &mut |command, rest| Ok(format!("{command}: {rest}")))?;
/// assert_eq!(out, b"= say: a b\n=\n");
/// # Ok::<(), arena::Error>(())
/// ```
///
/// # Errors
/// If `input` cannot be read, `out` cannot be written, or `execute` is interrupted.
pub fn answer_commands(
    mut input: Lines,
    out: &mut dyn Write,
    execute: &mut dyn FnMut(&str, &str) -> Result<String>,
) -> Result {
    while let Some(line) = input.next_line()? {
        let (command, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        let answer = match command.to_lowercase().as_str() {
            "" => continue,
            "quit" => return Ok(writeln!(out, "=")?),
            command => match execute(command, rest.trim()) {
                Ok(answer) => format!("= {answer}"),
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(error) => format!("? {error}"),
            },
        };
        writeln!(out, "{}", answer.trim_end().replace('\n', " "))?;
        out.flush()?;
    }
    Ok(())
}

/// Reads the words after `go`: any of `time T`, `nodes N`, `depth N` and `clock T+T`. A `seat N` is passed over, since
/// the rules know who is to move.
///
/// ```
/// let (limits, clock) = arena::protocol::parse_go("seat 2 nodes 50k clock 60s+1s")?;
/// assert_eq!((limits.nodes, clock.unwrap().remaining().as_secs()), (Some(50_000), 60));
/// # Ok::<(), arena::Error>(())
/// ```
///
/// # Errors
/// At any other word, or a value that cannot be read.
pub fn parse_go(arguments: &str) -> Result<(Limits, Option<TimeControl>)> {
    let (mut limits, mut clock) = (Limits::default(), None);
    let mut words = arguments.split_whitespace();
    while let Some(key) = words.next() {
        let value = words.next().unwrap_or_default();
        let read = match key {
            "seat" => parse_count(value).map(drop),
            "time" => parse_duration(value).map(|time| limits.time = Some(time)),
            "nodes" => parse_count(value).map(|nodes| limits.nodes = Some(nodes)),
            "depth" => {
                value.parse().map(|depth| limits.depth = Some(depth)).or(Err("expected a number of plies".into()))
            }
            "clock" => value.parse().map(|given: GameClock| clock = Some(given.into())),
            _ => Err("expected time, nodes, depth or clock".into()),
        };
        read.map_err(|cause| Error::at(ParseError::quote(key), cause))?;
    }
    Ok((limits, clock))
}
