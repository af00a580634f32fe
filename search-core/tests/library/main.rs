//! The tests of the public API, as one program so that they share their compiled searches.

mod alphabeta;
mod bitboards;
mod books;
mod certificates;
mod chance;
mod choose;
mod deepening;
mod finishing;
mod hashing;
mod hidden;
mod laws;
mod long_solves;
mod manual;
mod mcts;
mod paranoid;
mod path;
mod path_in_slices;
mod path_in_time;
mod patterns;
mod probing;
mod proof_numbers;
mod reachable;
mod small_certificates;
mod solver;
mod symmetry;
mod tablebases;
mod threads;
mod ties;

mod graphs;
mod hints;
mod mining;
mod rook_ending;
#[path = "../toys/mod.rs"]
mod toys;
