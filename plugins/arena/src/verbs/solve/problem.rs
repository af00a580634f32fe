//! A solver and a position for `solve`, behind a trait that names no game.

use search_core::proof::{Certified, CheckError, Effort, StreamCertificate, StreamReader, hides_information};
use search_core::solve::Solve;
use search_core::{Budget, Notation, ParseError, Rules};

use super::answer::{Answer, CertainAnswer, Query};
use super::expected::ChanceSolver;
use crate::options::CheckLimits;
use crate::positions::PositionSyntax;
use crate::proofs::MemoryLimit;
use crate::{CertificateFile, Game, Result, StateOf};

pub(super) trait Problem {
    fn syntax(&self) -> &dyn PositionSyntax;
    fn set_position(&mut self, text: &str) -> Result<(), ParseError>;
    /// The position as the game writes it, or `-` for its start.
    fn position_text(&self) -> Option<String>;
    fn is_over(&self) -> bool;
    fn hides_information(&self, budget: &Budget<'_>) -> bool;

    fn solve(&mut self, query: Query, budget: &Budget<'_>) -> Answer;
    fn check_solver(&self) -> Result;

    /// `given`, or else the game's own text, if a certificate's reader would take it for the position.
    fn certificate_text(&self, given: Option<&str>) -> Option<String>;
    /// A certificate of the game's own kind if it makes one, and a line on what was checked of it.
    fn own_certificate(
        &mut self,
        text: &str,
        limit: MemoryLimit,
        budget: &Budget<'_>,
    ) -> Result<Option<(Vec<u8>, String)>>;
    fn certify(
        &mut self,
        text: &str,
        limit: MemoryLimit,
        effort: Effort,
        budget: &Budget<'_>,
    ) -> Result<StreamCertificate>;
    fn check(&self, certificate: &[u8], memory: usize, budget: &Budget<'_>) -> Result<Certified, CheckError>;
}

pub(super) struct GameProblem<'a, G: Game> {
    pub game: &'a G,
    pub solver: Box<dyn Solve<G::Rules>>,
    /// Takes the place of `solver` in a game with chance.
    pub chance: ChanceSolver<'a, G::Rules>,
    pub state: StateOf<G>,
}

impl<G: Game> Problem for GameProblem<'_, G> {
    fn syntax(&self) -> &dyn PositionSyntax {
        self.game
    }

    fn set_position(&mut self, text: &str) -> Result<(), ParseError> {
        self.game.read_position(text).map(|state| self.state = state)
    }

    fn position_text(&self) -> Option<String> {
        let rules = self.game.rules();
        rules.position_text(&self.state).or_else(|| (self.state == rules.start()).then(|| "-".into()))
    }

    fn is_over(&self) -> bool {
        self.game.rules().turn(&self.state).is_none()
    }

    fn hides_information(&self, budget: &Budget<'_>) -> bool {
        hides_information(self.game.rules(), &self.state, budget) == Ok(true)
    }

    fn solve(&mut self, query: Query, budget: &Budget<'_>) -> Answer {
        match self.game.rules().has_chance() {
            true => Answer::Expected(self.chance.solve(&self.state, query, budget), query),
            false => Answer::Certain(CertainAnswer::find(self.game, &mut *self.solver, &self.state, query, budget)),
        }
    }

    fn check_solver(&self) -> Result {
        self.game.check_solver()
    }

    fn certificate_text(&self, given: Option<&str>) -> Option<String> {
        let rules = self.game.rules_for_files();
        let reads_back = |text: &str| rules.parse_position(text).is_ok_and(|state| state == self.state);
        match given {
            Some(text) if reads_back(text) => Some(text.into()),
            _ => rules.position_text(&self.state).filter(|text| reads_back(text)),
        }
    }

    fn own_certificate(
        &mut self,
        text: &str,
        limit: MemoryLimit,
        budget: &Budget<'_>,
    ) -> Result<Option<(Vec<u8>, String)>> {
        let Some(made) = self.game.own_certificate(&mut *self.solver, text, limit.memory.as_usize(), budget) else {
            return Ok(None);
        };
        let (rules, mut report) = (self.game.rules_for_files(), Vec::new());
        let bytes = made.map_err(|error| limit.explain_failure(error, &|who| rules.player_name(who)))?;
        let file = CertificateFile::from_bytes(bytes.clone(), "the solver's proof", G::CERTIFICATE_KINDS)?;
        file.report_check(&rules, &CheckLimits { memory: limit.memory, ..CheckLimits::default() }, false, &mut report)?;
        Ok(Some((bytes, String::from_utf8_lossy(&report).lines().last().unwrap_or_default().into())))
    }

    fn certify(
        &mut self,
        text: &str,
        limit: MemoryLimit,
        effort: Effort,
        budget: &Budget<'_>,
    ) -> Result<StreamCertificate> {
        let certificate = limit.certify(&mut *self.solver, &self.state, effort, budget)?;
        Ok(certificate.about(self.game.rules_for_files().identity(), text))
    }

    fn check(&self, certificate: &[u8], memory: usize, budget: &Budget<'_>) -> Result<Certified, CheckError> {
        StreamReader::new(certificate.iter().copied())?.check(&self.game.rules_for_files(), &self.state, memory, budget)
    }
}
