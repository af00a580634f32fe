//! Reading and checking saved files. `cargo mutants` builds and runs this program for each mutant, so it stays small
//! and leaves the solvers and the tablebase builder to other tests.

mod book_bytes;
mod certificate_bytes;
mod checker;
mod fixtures;
mod stairs;
mod stream_bytes;
mod stream_checker;
mod stream_play;
mod tablebase_bytes;
#[path = "../toys/mod.rs"]
mod toys;
