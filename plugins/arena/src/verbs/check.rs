//! `check`: confirm a saved certificate.

use std::io::Write;
use std::path::PathBuf;

use search_core::{Notation, ParseError};

use crate::checking::report_mismatch;
use crate::flags::{CheckLimits, Format};
use crate::game::ParanoidGame;
use crate::setup::GameOptions;
use crate::{CertificateFile, Error, Game, Result, Verb, files};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Check<G: Game> {
    #[command(flatten)]
    options: GameOptions<G>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
#[group(skip)]
struct Flags {
    /// The certificate. It names its own game options and position; any given here must agree with it
    #[arg(id = "FILE")]
    file: PathBuf,
    /// The position that the certificate must be about
    #[arg(long, short, value_name = "TEXT", allow_hyphen_values = true)]
    position: Option<String>,
    #[command(flatten)]
    limits: CheckLimits,
    #[command(flatten)]
    format: Format,
}

impl<G: Game> Verb for Check<G> {
    const NAME: &'static str = "check";
    const ABOUT: &'static str = "Check a certificate, with no search";
    const EXAMPLE: &'static str = "answer.proof";

    fn run(self, out: &mut dyn Write) -> Result {
        let (flags, has_record) = (self.flags, self.options.has_record());
        let (file, name) = (CertificateFile::open(&flags.file, G::CERTIFICATE_KINDS)?, files::name(&flags.file));
        let paranoid = file.game().split_paranoid().filter(|_| G::HAS_PARANOID);
        let game = match self.options.game_of(paranoid.as_ref().map_or(file.game(), |(own, _)| own), &name) {
            Ok(game) => game,
            Err(error) => return file.skip().and(Err(error)),
        };
        match paranoid {
            Some((_, seat)) if G::HAS_PARANOID => match ParanoidGame::of(game, seat) {
                Ok(game) => flags.check(&game, file, has_record, out),
                Err(error) => file.skip().and(Err(error.within(name))),
            },
            _ => flags.check(&game, file, has_record, out),
        }
    }
}

impl Flags {
    fn check<G: Game>(self, game: &G, file: CertificateFile, has_record: bool, out: &mut dyn Write) -> Result {
        let (name, Self { position, limits, format, .. }) = (files::name(&self.file), self);
        let rules = &game.rules_for_files();
        let typed = position.map(|text| game.read_position(&text).map_err(|error| Error::at("--position", error)));
        if let Some(expected) = typed.transpose()?.or_else(|| has_record.then(|| game.start()))
            && *file.game() == rules.identity()
            && rules.parse_position(file.position()).is_ok_and(|root| root != expected)
        {
            let reason = format!("it is about another position, {}", ParseError::quote(file.position()));
            file.skip()?;
            return report_mismatch("position", &reason, &name, format.json, out);
        }
        file.report_check(rules, &limits, format.json, out)
    }
}
