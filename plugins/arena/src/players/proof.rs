//! The player `proof`, which plays the strategies of a certificate.

use std::cmp::Reverse;
use std::path::PathBuf;

use search_core::proof::PlayableStrategy;
use search_core::{Notation, ParseError, Rules};
use serde_json::json;

use crate::options::CheckLimits;
use crate::{Bytes, CertificateFile, Engine, Error, Game, Players, Result, Settings, Turn, files, note};

pub(crate) struct ProofEngine<R: Rules> {
    rules: R,
    /// The highest claim first. Play that has entered a strategy stays in it, unless it enters one before it.
    strategies: Vec<PlayableStrategy<R>>,
    /// Moves where they have no move, as in a seat that they are not for.
    fallback: Box<dyn Engine<R>>,
    /// Printed when `fallback` first moves.
    warning: Option<String>,
}

impl<R: Notation> ProofEngine<R> {
    pub(crate) fn new<G: Game<Rules = R>>(game: &G, settings: &mut Settings) -> Result<Self> {
        let path = settings.take("file", str::parse::<PathBuf>)?.filter(|path| !path.as_os_str().is_empty());
        let path = path.ok_or_else(|| Error::input("it needs a certificate, as in proof:file=answer.proof"))?;
        if path.as_os_str() == "-" {
            return Err(Error::input("its certificate must be a file, not standard input"));
        }
        let fallback = game.assist(Players::of_game().build("engine", game, settings)?);
        settings.refuse_unread()?;

        let (file, rules) = (CertificateFile::open(&path, G::CERTIFICATE_KINDS)?, game.rules_for_files());
        let (name, root) = (files::name(&path), ParseError::quote(file.position()).to_string());
        let mut strategies =
            file.playable(&rules, CheckLimits::default().memory.max(Bytes(settings.memory() as u64)))?;
        strategies.sort_by_key(|strategy| Reverse(strategy.claim().at_least));
        let mut seats: Vec<_> = strategies.iter().map(|strategy| rules.player_name(strategy.claim().player)).collect();
        seats.dedup();
        if seats.is_empty() {
            return Err(Error::at(name, "each of its strategies needs to see what is hidden from its player"));
        }
        let warning = format!(
            "warning: {name} has no move here, so `engine` plays; it is for {} from position {root}",
            seats.join(" and ")
        );
        Ok(Self { rules, strategies, fallback, warning: Some(warning) })
    }
}

impl<R: Rules> Engine<R> for ProofEngine<R> {
    fn choose(&mut self, turn: &Turn<'_, R>) -> Result<Option<R::Move>> {
        for strategy in &self.strategies {
            if let Some(mv) = strategy.choose(&self.rules, turn.state) {
                turn.listener.inspect(|listener| listener(&[("at_least", json!(strategy.claim().at_least))]));
                return Ok(Some(mv));
            }
        }
        self.warning.take().inspect(|warning| note(warning));
        self.fallback.choose(turn)
    }

    fn new_game(&mut self, seed: u64) -> Result {
        self.fallback.new_game(seed)
    }
}
