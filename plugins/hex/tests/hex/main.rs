//! The tests share one program, so that the searches are compiled once.

mod chains;
mod common;
mod knowledge;
mod move_lists;
mod player;
mod proofs;
mod rules;
mod sgf;
