//! `report halite`: one self-contained page that plays a replay and charts each player's economy.

mod data;
mod ledger;
mod marks;

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use self::marks::Mark;
use super::record;
use super::show::Highlight;
use arena::{Error, Result, Verb, files, note};

#[derive(clap::Args)]
pub(super) struct Report {
    /// A Kaggle replay, gzipped or not, or - for standard input
    file: PathBuf,
    /// The page to write
    #[arg(long, value_name = "PAGE.html")]
    out: PathBuf,
    #[command(flatten)]
    highlight: Highlight,
    /// Your own bot's cells and routes, as JSON with Kaggle's indices: [{"step": 12, "cells": [110], "routes": [[110, 111, 132]]}]
    #[arg(long, value_name = "FILE")]
    marks: Option<PathBuf>,
}

/// What the page shows that is not in the replay.
#[derive(Serialize)]
struct About {
    title: Option<String>,
    warning: Option<String>,
    highlights: Vec<usize>,
    marks: Vec<Mark>,
}

impl Verb for Report {
    const NAME: &'static str = "report";
    const ABOUT: &'static str = "Write a page that plays a replay and charts each player's economy";
    const EXAMPLE: &'static str = "episode.json.gz --out episode.html";

    fn run(self, out: &mut dyn Write) -> Result {
        files::check_output("--out", &self.out, &[&self.file, self.marks.as_ref().unwrap_or(&self.file)])?;
        let replay = record::read(&self.file)?;
        let torus = replay.game().torus();
        let highlights = self.highlight.cells(torus)?.into_iter().map(|cell| torus.index(cell)).collect();
        let marks = self.marks.map(|path| marks::read(&path, &replay)).transpose()?;
        let warning = replay.check().err().map(|difference| difference.to_string());
        if let Some(warning) = &warning {
            note(format_args!("warning: {warning}"));
        }
        let title = self.file.file_name().map(|name| name.to_string_lossy().into_owned());
        let about = About { title, warning, highlights, marks: marks.unwrap_or_default() };
        let about = serde_json::to_string(&about).map_err(Error::input)?;
        files::write_or_print(&self.out, page(&data::of(&replay, &about)).as_bytes(), out)
    }
}

fn page(data: &str) -> String {
    // Only `<` can end a script element, and in JSON it occurs only within strings. The scripts put
    // every string into the page as text.
    let data = data.replace('<', "\\u003c");
    format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        data = data,
        script = concat!(
            include_str!("common.js"),
            include_str!("board.js"),
            include_str!("charts.js"),
            include_str!("tables.js"),
            include_str!("page.js")
        ),
    )
}
