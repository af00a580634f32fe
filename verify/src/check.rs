//! `verify check`: a saved certificate against the plain model of the game that it names.

use std::io::Write;
use std::path::PathBuf;

use arena::options::CheckLimits;
use arena::{CertificateFile, CertificateKind, Error, Result, files};
use search_core_connect::{AnyConnect, reference::PlainConnect};
use search_core_freckers::{Freckers, reference::PlainFreckers};
use search_core_halite::{Halite, reference::PlainHalite};
use search_core_hex::{Hex, reference::PlainHex};
use search_core_onitama::{Onitama, reference::PlainOnitama};

/// The kinds of certificate that single games define.
const KINDS: &[CertificateKind] = &[crate::hex::CONNECTIONS];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The certificate, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    limits: CheckLimits,
}

impl Options {
    pub(crate) fn check(self, json: bool, out: &mut dyn Write) -> Result {
        let file = CertificateFile::open(&self.file, KINDS)?;
        let (game, limits) = (&file.game().clone(), &self.limits);
        if let Some(rules) = AnyConnect::of_identity(game) {
            file.report_check(&PlainConnect::from(&rules), limits, json, out)
        } else if let Some(rules) = Freckers::of_identity(game) {
            file.report_check(&PlainFreckers::from(&rules), limits, json, out)
        } else if let Some(rules) = Halite::of_identity(game) {
            file.report_check(&PlainHalite::from(&rules), limits, json, out)
        } else if let Some(rules) = Hex::of_identity(game) {
            file.report_check(&PlainHex::from(&rules), limits, json, out)
        } else if let Some(rules) = Onitama::of_identity(game) {
            file.report_check(&PlainOnitama::from(&rules.with_senseis_path()), limits, json, out)
        } else {
            file.skip()?;
            Err(Error::at(
                files::name(&self.file),
                format_args!("it is about {game}, which is no game that `verify` knows"),
            ))
        }
    }
}
