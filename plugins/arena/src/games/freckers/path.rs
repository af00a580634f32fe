//! `path freckers`: the one-frog puzzle.

use std::io::Write;
use std::path::PathBuf;

use search_core::Budget;
use search_core::path::{Answer, PathFinder};
use search_core_freckers::OneFrog;
use serde_json::json;

use super::{Options, picture};
use arena::options::Format;
use arena::{Bytes, Error, Result, Verb, files, note};

#[derive(clap::Args)]
pub(super) struct Path {
    /// The board as CSV: 8 rows of r, b, * or nothing. - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Draw the board and the route in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    format: Format,
}

impl Verb for Path {
    const NAME: &'static str = "path";
    const ABOUT: &'static str = "Find shortest routes";
    const EXAMPLE: &'static str = "board.csv";

    fn run(self, out: &mut dyn Write) -> Result {
        self.svg.as_deref().map_or(Ok(()), |svg| files::check_output("--svg", svg, &[&self.file]))?;
        let name = files::name(&self.file);
        let text = files::read_text(&self.file, Bytes(OneFrog::MAX_CSV_BYTES as u64))?;
        let puzzle = OneFrog::from_csv(self.options.rules(), &text).map_err(|error| error.at(&name))?;
        let mut finder = PathFinder::hashed();
        let answer = puzzle.solve(&mut finder, &Budget::unlimited());
        if let Answer::Stopped(stop) = answer {
            return Err(Error::at(name, stop));
        }
        let actions = answer.path().and_then(|path| puzzle.actions(path.moves()));
        if let Some(path) = &self.svg {
            let svg = picture::route_svg(&puzzle, actions.as_deref().unwrap_or_default());
            files::write_or_print(path, svg.as_bytes(), out)?;
            if path.as_os_str() == "-" {
                return Ok(());
            }
        }
        let expanded = finder.statistics().nodes;
        if self.format.json {
            let texts = actions.map(|actions| actions.iter().map(ToString::to_string).collect::<Vec<_>>());
            let length = texts.as_ref().map(Vec::len);
            let outcome = if texts.is_some() { "found" } else { "none" };
            let answer = json!({ "outcome": outcome, "length": length, "line": texts, "nodes": expanded });
            return Ok(writeln!(out, "{answer}")?);
        }
        match actions {
            None => writeln!(out, "$SOLUTION NOT_FOUND")?,
            Some(actions) if actions.is_empty() => note("the frog is on row 7 already"),
            Some(actions) => actions.iter().try_for_each(|action| writeln!(out, "$SOLUTION {action}"))?,
        }
        Ok(())
    }
}
