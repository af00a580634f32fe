//! What a position or a move is worth in any game: proven where the solver can, and else estimated.

mod analyst;
mod cursor;
mod worth;

pub(crate) use analyst::{Analyst, Assessment, reported_bounds};
pub(crate) use cursor::{Cursor, GameCursor};
pub(crate) use worth::{Wording, Worth};
