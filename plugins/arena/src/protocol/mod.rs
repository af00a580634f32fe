//! Outside programs as players.

mod process;
mod program;

pub(crate) use process::exit_with_children;
pub use program::Program;
