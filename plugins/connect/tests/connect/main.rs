//! The tests of the Connect-N plugin, in one program so that it is linked once.

mod book;
mod engine;
mod known_answers;
mod laws;
mod notation;
