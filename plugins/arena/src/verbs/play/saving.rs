//! Where `play` writes its game.

use std::path::{Path, PathBuf};

use search_core::Player;

use super::board::Board;
use crate::record::file_stem;
use crate::{Ending, Error, Result, files};

pub(super) struct Saving {
    /// The player in each seat, as typed.
    pub players: Vec<String>,
    /// The file of `--save`.
    kept: Option<PathBuf>,
    /// The files that the command read, which are never written over.
    inputs: Vec<PathBuf>,
}

impl Saving {
    pub(super) fn new(kept: Option<PathBuf>, inputs: Vec<PathBuf>) -> Result<Self> {
        let saving = Self { players: Vec::new(), kept, inputs };
        saving.kept.as_deref().map_or(Ok(()), |path| saving.check("--save", path)).map(|()| saving)
    }

    /// Brings the file of `--save` up to date, if there is one.
    pub(super) fn keep(&self, board: &dyn Board, resigned: Option<Player>) -> Result {
        let Some(path) = &self.kept else { return Ok(()) };
        let unresigned = if board.turn().is_none() { Ending::Finished } else { Ending::Unfinished };
        board.save(&self.players, resigned.map_or(unresigned, Ending::Resigned), &|_| path.clone()).map(drop)
    }

    /// The command `save`: writes the game to the file that was `typed`, or else to a new one in this folder.
    pub(super) fn save(&self, board: &dyn Board, typed: &str) -> Result<PathBuf> {
        // People quote a name with spaces, as they would in a shell.
        let typed = typed.trim().trim_matches(['"', '\'']);
        if typed.is_empty() {
            return board.save(&self.players, Ending::Unfinished, &unused_name);
        }
        self.check("save", typed.as_ref())?;
        board.save(&self.players, Ending::Unfinished, &|_| typed.into())
    }

    fn check(&self, option: &str, path: &Path) -> Result {
        if path == Path::new("-") {
            return Err(Error::at(option, "the game is played on standard output; expected the name of a file"));
        }
        files::check_output(option, path, &self.inputs.iter().map(PathBuf::as_path).collect::<Vec<_>>())
    }
}

fn unused_name(extension: &str) -> PathBuf {
    let mut names = (1..).map(|number| file_stem(Path::new(""), number).with_extension(extension));
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}
