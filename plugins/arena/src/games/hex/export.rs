//! `export hex`: a game as an SGF file.

use std::io::Write;
use std::path::PathBuf;

use search_core_hex::Dialect;

use super::{HexGame, sgf_text};
use arena::options::Setup;
use arena::{Result, Verb, files};

#[derive(clap::Args)]
pub(super) struct Export {
    #[command(flatten)]
    setup: Setup<HexGame>,
    /// The program to write for
    #[arg(long, value_enum, default_value = "hexgui")]
    dialect: Program,
    /// The file to write; - is standard output
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Program {
    /// HexGui, PlayHex and Benzene
    Hexgui,
    /// Older HexGui, which calls a swap of sides swap-pieces
    OldHexgui,
    /// Little Golem
    LittleGolem,
}

impl Verb for Export {
    const NAME: &'static str = "export";
    const ABOUT: &'static str = "Write a position or a record as SGF";
    const EXAMPLE: &'static str = "-s 11 --position 'a2 f6 g6' --out game.sgf";

    fn run(self, out: &mut dyn Write) -> Result {
        self.setup.check_output("--out", Some(&self.out))?;
        let text = self.setup.position_text().map(String::from);
        let (HexGame { rules, record, .. }, _) = self.setup.open()?;
        let record = text.map_or(Ok(record), |text| rules.parse_record(&text))?;
        let dialect = match self.dialect {
            Program::Hexgui => Dialect::HexGui,
            Program::OldHexgui => Dialect::OldHexGui,
            Program::LittleGolem => Dialect::LittleGolem,
        };
        files::write_or_print(&self.out, sgf_text(&record, dialect)?.as_bytes(), out)
    }
}
