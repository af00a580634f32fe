//! The options that say how a position is shown: as text, as a picture or as JSON.

use std::io::Write;
use std::path::PathBuf;

use clap::ColorChoice;
use search_core_halite::State;

use super::diagram::{self, Layout};
use super::overlay::Overlay;
use super::record::Recorded;
use super::{HaliteGame, picture};
use arena::options::Format;
use arena::{Result, files, terminal};

#[derive(clap::Args)]
pub(super) struct View {
    /// Whether the terminal gets colours. Without them, a highlighted cell is marked with *
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
    /// The form of the board [default: the widest that fits; from `show` into a pipe, wide]
    #[arg(long, value_name = "FORM", conflicts_with_all = ["svg", "json"])]
    pub(super) layout: Option<Layout>,
    /// Write a picture instead, to this file or else to standard output
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", conflicts_with = "json")]
    pub(super) svg: Option<PathBuf>,
    #[command(flatten)]
    pub(super) format: Format,
}

impl View {
    /// The board as text, and its legend.
    pub(super) fn diagram(&self, state: &State, overlay: &Overlay) -> (String, String) {
        let is_coloured = match self.color {
            ColorChoice::Auto => {
                terminal::is_active() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            }
            choice => choice == ColorChoice::Always,
        };
        let layout = self.layout.unwrap_or(Layout::fitting(state));
        (diagram::draw(state, overlay, layout, is_coloured), layout.legend(overlay, is_coloured))
    }

    /// Writes the picture if one was asked for, and says whether it was.
    pub(super) fn write_picture(
        &self,
        game: &HaliteGame,
        state: &State,
        overlay: &Overlay,
        out: &mut dyn Write,
    ) -> Result<bool> {
        let Some(path) = &self.svg else { return Ok(false) };
        // Among many routes, the arrows of the last round could not be told from those of the next.
        let last = game.recorded.as_ref().filter(|_| overlay.routes.len() <= 1).and_then(Recorded::last_round);
        let svg = picture::draw(&game.rules, state, last.as_ref(), overlay);
        files::write_or_print(path, svg.as_bytes(), out).map(|()| true)
    }
}
