//! Write a game's rules once and get every search, on a server or a microcontroller, with answers that can be checked.
//!
//! # A first game
//!
//! A game is a type that implements [`Rules`]: five methods. In this one the players add 1, 2 or 3 to a total, and
//! whoever makes 10 wins. The examples throughout these pages play it.
//!
//! ```
//! use core::ops::ControlFlow;
//!
//! use search_core::{Aim, ArrayVec, Budget, Mcts, Outcome, Player, Rules, Solve, Solver, perft};
//!
//! struct RaceToTen;
//!
//! impl Rules for RaceToTen {
//!     type State = (u8, Player);
//!     type Move = u8;
//!     type List<T> = ArrayVec<T, 3>;
//!
//!     fn start(&self) -> Self::State {
//!         (0, Player::FIRST)
//!     }
//!     fn turn(&self, &(total, mover): &Self::State) -> Option<Player> {
//!         (total < 10).then_some(mover)
//!     }
//!     fn each_move(&self, &(total, _): &Self::State, visit: impl FnMut(u8) -> ControlFlow<()>) -> ControlFlow<()> {
//!         (1..=3.min(10 - total)).try_for_each(visit)
//!     }
//!     fn play(&self, (total, mover): &mut Self::State, added: u8) {
//!         (*total, *mover) = (*total + added, mover.opponent());
//!     }
//!     fn payoff(&self, &(_, mover): &Self::State, who: Player) -> i32 {
//!         if who == mover { -1 } else { 1 }
//!     }
//! }
//!
//! let (start, memory) = (RaceToTen.start(), 1 << 20);
//! assert_eq!(perft(&RaceToTen, &start, 3), 27);
//!
//! let solution = Solver::new(RaceToTen, memory)?.solve(&start, Aim::Distance, &Budget::unlimited());
//! assert_eq!((solution.outcome(), solution.plies(), solution.best), (Some(Outcome::Win), Some(5), Some(2)));
//!
//! let decision = Mcts::new(RaceToTen, memory)?.search(&start, &Budget::unlimited().nodes(5_000));
//! assert_eq!(decision.best, Some(2));
//! # Ok::<(), search_core::OutOfMemory>(())
//! ```
//!
//! # What to use
//!
//! | To | Start with | The rest is in |
//! | --- | --- | --- |
//! | test the rules | [`Laws`], [`perft()`] | [`laws`], [`mod@perft`] |
//! | choose a move in a given time, by an evaluator | [`AlphaBeta`] | [`alphabeta`] |
//! | choose one with no evaluator, for any number of players | [`Mcts`] | [`mcts`] |
//! | give a game of more than two players to alpha-beta or a solver | [`Paranoid`] | |
//! | swap one search for another | [`ChooseMove`] | [`choose`] |
//! | find the exact result of a position | [`Solver`], with [`Solve`] and an [`Aim`] | [`solve`] |
//! | write and check a proof of that result | [`proof::Builder`], [`certify`] | [`proof`] |
//! | solve the first plies once, and look them up | [`book::Book`] | [`book`] |
//! | give every position its value, cycles included | [`Reachable`] | [`retrograde`] |
//! | add dice or cards, and find the expected payoff | [`Player::CHANCE`], [`Expectations`] | [`chance`] |
//! | find shortest paths, and plan routes through time | [`PathFinder`], [`IdaStar`] | [`path`] |
//! | read and write moves and positions | [`Notation`] | [`text`] |
//! | make the rules faster | [`Zobrist`], [`Cpu`] | [`bitboard`], [`hash`] |
//!
//! A search is made from the rules and a number of bytes, and asked with a position and a [`Budget`]. It keeps what it
//! learns for the next question, prints nothing, and repeats itself under a budget of nodes. What is known of a game
//! beyond its rules goes in a separate value: an [`Evaluator`](alphabeta::Evaluator), a [`Guide`](mcts::Guide) or some
//! [`Knowledge`](solve::Knowledge).
//!
//! The `arena` crate gives any game with a [`Notation`] a command line to solve it, play it and run matches.
//!
//! # Algorithms by name
//!
//! | Algorithm | Where |
//! | --- | --- |
//! | A*, Dijkstra's algorithm | [`PathFinder::a_star`], [`PathFinder::dijkstra`] |
//! | ABDADA (parallel alpha-beta, akin to Lazy SMP) | `AlphaBeta::run_parallel`, `Solver::with_threads` |
//! | Alpha-beta, negamax, principal variation search (PVS) | [`AlphaBeta`]; with null windows to the end of the game, [`Solver`] |
//! | ALT (A*, landmarks, triangle inequality) | [`path::Landmarks`] |
//! | Aspiration windows, iterative deepening | [`AlphaBeta`] |
//! | Bitboards, flood fill | [`bitboard`] |
//! | Breadth-first search | [`path::Distances`] |
//! | Dynamic programming over a finite horizon | [`path::Planner`] |
//! | Endgame tablebases, WDL and DTM | [`retrograde::Builder`], [`retrograde::Tablebase`], [`Probe`] |
//! | Enhanced transposition cutoffs (ETC) | [`AlphaBeta`], [`Solver`] |
//! | Expectimax, Star1 | [`AlphaBeta`], in a game with [`chance`] |
//! | Futility pruning, late-move reductions (LMR), quiescence search | [`alphabeta::Options`] |
//! | IDA*, iterative-deepening depth-first search (IDDFS) | [`IdaStar`] |
//! | Killer and history heuristics | [`AlphaBeta`], with [`Rules::move_number`] |
//! | Minimax | [`alphabeta::minimax`] |
//! | Monte Carlo tree search: UCT, PUCT, RAVE, MCTS-Solver | [`Mcts`], [`mcts::Tuning`] |
//! | Opening books | [`book::Book`] |
//! | Paranoid search | [`Paranoid`] |
//! | Pattern databases | [`path::PatternDatabase`] |
//! | Perft, divide | [`perft()`], [`perft::divide`] |
//! | Proof-number search (df-pn) | [`solve::ProofNumberSolver`] |
//! | Proof trees and DAGs | [`certify`], [`proof::Certificate`] |
//! | Retrograde analysis | [`Reachable`], [`retrograde::Builder`] |
//! | Root parallelisation | `mcts::search_parallel` |
//! | Symmetry reduction | [`Rules::canonical`] |
//! | Time-expanded graphs, time-dependent shortest paths | [`path::Timed`] |
//! | Time management | [`alphabeta::TimeControl`] |
//! | Transposition table, Zobrist hashing | [`TranspositionTable`], [`Zobrist`] |
//! | Value iteration, interval iteration | [`Expectations`] |
//! | Weighted A* | [`PathFinder::weighted_a_star`] |
//!
//! # Features
//!
//! The crate needs `alloc` and no more.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `std` | Threads, `SystemClock` for budgets of time, and tablebases in folders |
//! | `proptest` | `Laws::assert_hold` and `Laws::try_random_lines`, for tests. It implies `std`. |

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

pub mod alphabeta;
pub mod bitboard;
pub mod book;
pub mod chance;
pub mod choose;
#[doc(hidden)]
pub mod doctest;
pub mod hash;
pub mod laws;
pub mod mcts;
pub mod path;
pub mod perft;
pub mod proof;
pub mod retrograde;
pub mod solve;
pub mod text;
pub mod threads;

mod borrowed;
mod budget;
mod cpu;
mod fields;
mod list;
mod memory;
mod memory_cap;
mod notation;
mod paranoid;
mod parse_error;
mod random;
mod rules;
mod solution;
mod table;
mod value;
mod word;
mod zobrist;

// The entry point of each search.
pub use alphabeta::AlphaBeta;
pub use chance::Expectations;
pub use choose::ChooseMove;
pub use laws::Laws;
pub use mcts::Mcts;
pub use path::{IdaStar, PathFinder};
pub use perft::perft;
pub use proof::certify;
pub use retrograde::{Probe, Reachable};
pub use solve::{Aim, Solve, Solver};

pub use arrayvec::ArrayVec;
pub use smallvec::SmallVec;

#[cfg(feature = "std")]
pub use budget::SystemClock;
pub use budget::{Budget, Clock, Meter, Progress, Stop};
pub use cpu::Cpu;
pub use list::{Line, List};
pub use memory::{OutOfMemory, try_collect, try_vec};
pub use notation::{Identity, Notation, play_moves, words};
pub use paranoid::{NoSuchSeat, Paranoid, ParanoidEvaluator};
pub use parse_error::ParseError;
pub use random::Random;
pub use rules::{IllegalMove, Player, Rules};
#[allow(deprecated)]
pub use table::Table;
pub use table::TranspositionTable;
pub use value::{Bounds, Outcome, Value};
pub use zobrist::Zobrist;
