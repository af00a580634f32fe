//! Certificates: a solver's answer written out as a strategy (a proof DAG) that the rules alone can check.
//!
//! [`certify`] asks a solver for the strategy, [`Certificate::to_bytes`] saves it, and [`Certificate::check`] confirms
//! it with no solver, no game knowledge and no trust that a hash is unique. A fault in any of those can therefore never
//! pass as a proof.
//!
//! That is version 1 of the format. Version 2 is far smaller and is checked as it is read: a [`Builder`] makes a
//! [`StreamCertificate`], and a [`StreamReader`] checks it. A checked one can be [played](PlayableStrategy).
//!
//! The examples play `RaceToTen`, the game on the [crate's page](crate).

mod build;
mod certificate;
mod check;
mod extract;
mod format;
mod hidden;
mod read;
mod stream;
mod verdict;
mod write;

pub use build::{Builder, Effort};
#[allow(deprecated)]
pub use certificate::Step;
pub use certificate::{Certificate, Claim, Edge, Strategy};
pub use extract::{CertifyError, certify};
pub use format::{FormatError, format_version};
pub use hidden::hides_information;
pub use stream::{Compression, PlayableStrategy, StreamCertificate, StreamReader, StreamStrategy};
pub use verdict::{Certified, CheckError, Flaw};
