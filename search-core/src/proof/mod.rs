//! Certificates: a solver's answer written out as a strategy that the rules alone can check.
//!
//! [`certify`] asks a solver for the strategy, [`Certificate::to_bytes`] saves it, and [`Certificate::check`] confirms
//! it with no hashing, no solver and no game knowledge. A fault in any of those can therefore never pass as a proof.

mod certificate;
mod check;
mod extract;
mod format;
mod read;
mod write;

pub use certificate::{Certificate, Claim, Step, Strategy};
pub use check::{Certified, CheckError, Flaw};
pub use extract::{CertifyError, certify};
pub use format::FormatError;
