//! All the card sets as one job: shards of it, a result file for each set, and their merge.
//!
//! A result is written atomically and depends only on its set, so any task can be run again at any time.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use search_core::ParseError;
use search_core_onitama::{CardSet, Material};
use serde_json::json;

use super::Summary;
use arena::{Bytes, Error, Result, files, note};

pub(super) const HEADER: &str = "set\tcards\tmirror\tmaterial\tcontent\tpositions\twins\tlosses\tdraws\tlongest_win";

/// The first line of a result file, and the version that ends it. The set's row follows.
const MAGIC: &str = "# onitama result, version ";
const VERSION: u32 = 1;

/// A card set and its number.
#[derive(Clone, Copy)]
pub(crate) struct Numbered {
    number: usize,
    pub(crate) set: CardSet,
}

fn every_set() -> impl Iterator<Item = Numbered> {
    CardSet::folded().enumerate().map(|(number, set)| Numbered { number, set })
}

impl FromStr for Numbered {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        CardSet::parse_number(text).map(|(number, set)| Self { number, set })
    }
}

impl Numbered {
    /// The set's row of the merged summary.
    pub(super) fn row(self, summary: &Summary) -> String {
        let Summary { material, content, .. } = summary;
        format!("{}\t{}\t{}\t{material}\t{content}\t{}", self.number, self.set, self.set.mirror(), summary.figures())
    }

    pub(super) fn json(self, summary: &Summary) -> serde_json::Value {
        let mut object = summary.json();
        (object["set"], object["mirror"]) = (json!(self.number), json!(self.set.mirror().names()));
        object
    }

    pub(super) fn print(self, summary: &Summary, json: bool, out: &mut dyn Write) -> Result {
        if json {
            writeln!(out, "{}", self.json(summary))?;
        } else {
            writeln!(out, "{}", self.row(summary))?;
        }
        Ok(out.flush()?)
    }

    /// The inverse of `row`, for a row that is whole and adds up.
    fn parse(self, text: &str) -> Option<Summary> {
        let fields: Vec<&str> = text.strip_suffix('\n')?.split('\t').collect();
        let [_, _, _, material, content, positions, wins, losses, draws, longest] = fields[..] else { return None };
        let summary = Summary {
            cards: self.set.to_string(),
            material: material.parse().ok()?,
            content: content.into(),
            counts: [positions.parse().ok()?, wins.parse().ok()?, losses.parse().ok()?, draws.parse().ok()?],
            longest_win: longest.parse().ok(),
        };
        let adds_up = summary.counts[1..].iter().try_fold(summary.counts[0], |left, &count| left.checked_sub(count));
        (adds_up == Some(0) && self.row(&summary) + "\n" == text).then_some(summary)
    }
}

/// One of several equal parts of the card sets. They are assigned round-robin, so a few shards are a fair sample.
#[derive(Clone, Copy)]
pub(super) struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('/').map(|(index, count)| (index.trim().parse(), count.trim().parse()));
        match parts {
            Some((Ok(index), Ok(count))) if index < count => Ok(Self { index, count }),
            _ => Err("expected I/N with I from 0 to N-1, such as 0/1000"),
        }
    }
}

impl Shard {
    pub(super) fn sets(self) -> Vec<Numbered> {
        every_set().skip(self.index).step_by(self.count).collect()
    }
}

/// A folder of results.
pub(super) struct Results<'a>(pub(super) &'a Path);

impl Results<'_> {
    fn path(&self, set: Numbered) -> PathBuf {
        self.0.join(format!("{:04}.tsv", set.number))
    }

    /// A set's result. One that is damaged counts as missing, so that running its task again repairs it.
    fn read(&self, set: Numbered) -> Result<Option<Summary>> {
        let path = self.path(set);
        if !path.exists() {
            return Ok(None);
        }
        let text = files::read_text(&path, Bytes(1 << 16))?;
        let (version, row) = text.strip_prefix(MAGIC).and_then(|rest| rest.split_once('\n')).unwrap_or_default();
        let summary = match version.parse() {
            Ok(VERSION) => set.parse(row),
            Ok(other) => {
                let cause = format!("it is of format version {other}; this program reads {VERSION}");
                return Err(Error::at(path.display(), cause));
            }
            Err(_) => None,
        };
        if summary.is_none() {
            note(format_args!("{} is damaged, and counts as missing", path.display()));
        }
        Ok(summary)
    }

    /// A set's result, which must be for this material and content.
    pub(super) fn find(&self, set: Numbered, material: Material, content: &str) -> Result<Option<Summary>> {
        match self.read(set)? {
            Some(found) if (found.material, found.content.as_str()) != (material, content) => Err(Error::at(
                self.path(set).display(),
                format_args!(
                    "it holds {}, not {content} up to {material}; give each job its own folder",
                    found.subject()
                ),
            )),
            found => Ok(found),
        }
    }

    /// Tests whether a set's result can be written.
    pub(super) fn prepare(&self, set: Numbered) -> Result {
        files::create_folder(self.0)?;
        if self.path(set).exists() { files::check_writable(&self.path(set)) } else { Ok(()) }
    }

    pub(super) fn write(&self, set: Numbered, summary: &Summary) -> Result {
        files::write(&self.path(set), format!("{MAGIC}{VERSION}\n{}\n", set.row(summary)))
    }

    /// Prints the merged summary. Unless `partial`, a missing set is a failure.
    pub(super) fn merge(&self, partial: bool, json: bool, out: &mut dyn Write) -> Result {
        let (mut found, mut missing) = (Vec::<(Numbered, Summary)>::new(), Vec::new());
        for set in every_set() {
            let summary = match found.first() {
                Some((_, first)) => self.find(set, first.material, &first.content)?,
                None => self.read(set)?,
            };
            match summary {
                Some(summary) => found.push((set, summary)),
                None => missing.push(set.number.to_string()),
            }
        }
        if found.is_empty() {
            return Err(Error::at(
                self.0.display(),
                "there are no results here; expected the folder given to --results",
            ));
        }
        if !json {
            writeln!(out, "{HEADER}")?;
        }
        found.iter().try_for_each(|(set, summary)| set.print(summary, json, out))?;
        if partial || missing.is_empty() {
            note(format_args!("merged {} of {} card sets", found.len(), found.len() + missing.len()));
            return Ok(());
        }
        let more = if missing.len() > 20 { " ..." } else { "" };
        let listed = missing[..missing.len().min(20)].join(" ");
        Err(Error::False(format!("{} card sets have no result: {listed}{more}; run the job again", missing.len())))
    }
}
