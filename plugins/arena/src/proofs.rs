//! Building a certificate.

use search_core::proof::{Builder, Certificate, CertifyError, Effort, StreamCertificate, certify};
use search_core::solve::Solve;
use search_core::{Budget, Notation, Player, Stop};

use crate::{Bytes, Error, Result};

/// What a certificate may take while it is built, however small the solver's transposition table is.
pub(crate) const MIN_MEMORY: Bytes = Bytes(2 << 30);

/// Builds a small certificate of `root`, which `position` is the text of. It is not yet checked.
///
/// It may take 2 GiB beside the solver's transposition table, or `memory` if that is more. Messages call that `--memory`.
///
/// # Errors
/// [`Error::Input`] if the budget or the memory runs out or a player would have to see what is hidden from it,
/// [`Error::Interrupted`] at the budget's stop flag, and [`Error::False`] if the solver contradicts itself.
pub fn build_stream_certificate<R: Notation, S: Solve<R> + ?Sized>(
    solver: &mut S,
    root: &R::State,
    position: &str,
    effort: Effort,
    memory: Bytes,
    budget: &Budget<'_>,
) -> Result<StreamCertificate> {
    let certificate = MemoryLimit::beside_solver(memory).certify(solver, root, effort, budget)?;
    Ok(certificate.about(solver.rules().identity(), position))
}

/// [`build_stream_certificate`] for version 1 of the format, which [`report_check`](crate::report_check) checks. It takes
/// the solver's moves as they come, and is far larger.
///
/// # Errors
/// The same.
pub fn build_certificate<R: Notation, S: Solve<R> + ?Sized>(
    solver: &mut S,
    root: &R::State,
    position: &str,
    memory: Bytes,
    budget: &Budget<'_>,
) -> Result<Certificate> {
    let limit = MemoryLimit::beside_solver(memory);
    let certificate = certify(solver, root, limit.memory.as_usize(), budget)
        .map_err(|error| limit.explain_failure(error, &|who| solver.rules().player_name(who)))?;
    Ok(certificate.about(solver.rules().identity(), position))
}

/// The memory that a certificate's positions may take, and the option that changes it.
#[derive(Clone, Copy)]
pub(crate) struct MemoryLimit {
    pub option: &'static str,
    pub memory: Bytes,
}

impl MemoryLimit {
    fn beside_solver(memory: Bytes) -> Self {
        Self { option: "--memory", memory: memory.max(MIN_MEMORY) }
    }

    pub(crate) fn certify<R: Notation, S: Solve<R> + ?Sized>(
        self,
        solver: &mut S,
        root: &R::State,
        effort: Effort,
        budget: &Budget<'_>,
    ) -> Result<StreamCertificate> {
        Builder::new(self.memory.as_usize())
            .with_effort(effort)
            .certify(solver, root, budget)
            .map_err(|error| self.explain_failure(error, &|who| solver.rules().player_name(who)))
    }

    pub(crate) fn explain_failure(self, error: CertifyError, player_name: &dyn Fn(Player) -> String) -> Error {
        let error = match error {
            // The error does not say whose memory ran out.
            CertifyError::Stopped(Stop::Memory) if self.option != "--memory" => {
                Error::input(format_args!("{}, or the solver needs more --memory", self.explain(Stop::Memory)))
            }
            CertifyError::Stopped(stop) => self.explain(stop),
            CertifyError::NoDistance => Error::input(error),
            CertifyError::HiddenFrom(who) => Error::input(format_args!(
                "the answer assumes that {} sees what is hidden from it, and no strategy was found that does without",
                player_name(who)
            )),
            other => Error::False(other.to_string()),
        };
        error.within("no certificate")
    }

    pub(crate) fn explain(self, stop: Stop) -> Error {
        let Self { option, memory } = self;
        match stop {
            Stop::Interrupted => Error::Interrupted,
            Stop::Memory => {
                Error::input(format_args!("it needs more than {option} {memory}, or than the system will give"))
            }
            _ => Error::input(stop),
        }
    }
}
