//! Halite IV for [`search_core`]: a simulator that matches Kaggle's engine to the last bit, planning
//! objectives, oracles and a strong bot. It needs `alloc` and no more.
//!
//! | To | Use |
//! | --- | --- |
//! | measure the board | [`Torus`], [`Control`] |
//! | play rounds | [`Halite::step`], or [`Rules`](search_core::Rules) one order at a time |
//! | make a position | [`Halite::map`], [`Halite::setup`] |
//! | plan routes | [`objective`] |
//! | predict rivals' moves, a ship's profit and the best harvest | [`oracle`] |
//! | keep a loaded rival off a line | [`herding`] |
//! | play well, or simply | [`bot`]; [`Miner`] and [`Greedy`] |
//! | use one of those as a [`ChooseMove`](search_core::ChooseMove) | [`AgentPlayer`] |
//!
//! ```
//! use search_core::Player;
//! use search_core_halite::{Action, Halite, Order};
//!
//! let game = Halite::default();
//! let mut state = game.map(7);
//! let ship = state.fleet(Player::FIRST).ships()[0].id;
//! game.step(&mut state, &[Action::from_iter([(ship, Order::Convert)])]);
//! assert_eq!(state.fleet(Player::FIRST).bank(), 4500.0);
//! ```
//!
//! # Memory
//!
//! [`Halite::try_map`], [`Halite::try_step`], [`Action::try_give`], the [`objective`]s and [`oracle::best_harvest`]
//! report a lack of memory, and are enough to play and plan on a microcontroller. All else, cloning a [`State`]
//! included, panics or aborts when memory runs out.
//!
//! # Features
//!
//! `kaggle` reads and writes Kaggle's JSON, and makes [`Config`] serialisable with `serde`. `reference` adds the plain
//! model that the fast code is tested against. `fit` adds the fitting of the bot's and the oracles' models to replays.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

extern crate alloc;

pub mod bot;
#[cfg(feature = "fit")]
pub mod fit;
pub mod herding;
#[cfg(feature = "kaggle")]
pub mod kaggle;
pub mod objective;
pub mod oracle;
#[cfg(feature = "reference")]
pub mod reference;

mod baseline;
mod config;
mod control;
mod fitted;
mod growth;
mod map;
mod memory;
mod notation;
mod order;
mod player;
mod round;
mod rules;
mod setup;
mod state;
mod torus;

pub use baseline::{Agent, Greedy, Miner};
pub use config::{Config, ConfigError};
pub use control::Control;
pub use order::{Action, Fault, Order};
pub use player::AgentPlayer;
pub use round::Event;
pub use rules::Halite;
pub use setup::{Setup, SetupError};
pub use state::{Fleet, Ship, State, Status, UnitId, Yard};
pub use torus::{Direction, Point, Torus, Vector};
