//! Building a certificate.

use search_core::proof::{Certificate, CertifyError, certify};
use search_core::solve::Solve;
use search_core::{Budget, Notation, Player, Stop};

use crate::{Bytes, Error, Result};

/// What a certificate may take while it is built, however small the solver's transposition table is.
pub(crate) const MIN_MEMORY: Bytes = Bytes(2 << 30);

/// Builds the certificate of `root`, which `position` is the text of. It is not yet checked: see [`report_check`](crate::report_check).
///
/// It may take 2 GiB beside the solver's transposition table, or `memory` if that is more. Messages call that `--memory`.
///
/// # Errors
/// [`Error::Input`] if the budget or the memory runs out or a player would have to see what is hidden from it,
/// [`Error::Interrupted`] at the budget's stop flag, and [`Error::False`] if the solver contradicts itself.
pub fn build_certificate<R: Notation, S: Solve<R> + ?Sized>(
    solver: &mut S,
    root: &R::State,
    position: &str,
    memory: Bytes,
    budget: &Budget<'_>,
) -> Result<Certificate> {
    let limit = MemoryLimit { option: "--memory", memory: memory.max(MIN_MEMORY) };
    Ok(limit.certify(solver, root, budget)?.about(solver.rules().identity(), position))
}

/// The memory that a certificate's positions may take, and the option that changes it.
#[derive(Clone, Copy)]
pub(crate) struct MemoryLimit {
    pub option: &'static str,
    pub memory: Bytes,
}

impl MemoryLimit {
    pub(crate) fn certify<R: Notation, S: Solve<R> + ?Sized>(
        self,
        solver: &mut S,
        root: &R::State,
        budget: &Budget<'_>,
    ) -> Result<Certificate> {
        certify(solver, root, self.memory.as_usize(), budget)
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
