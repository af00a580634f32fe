//! Checking saved certificates.

mod file;
mod report;

pub use file::{CertificateFile, CertificateKind, OwnVerdict};
pub use report::report_check;
pub(crate) use report::report_mismatch;
