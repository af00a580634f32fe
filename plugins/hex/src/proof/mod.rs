//! Certificates made of virtual connections.
//!
//! A strategy must answer every reply in every position, which is too much from 5x5. A virtual connection speaks only of
//! the cells that it needs, so one fact serves for all the positions that differ elsewhere.

/// Calls `function` for the narrowest bitboard that has a bit for each cell of `size` and for two edges.
macro_rules! on_narrowest {
    ($size:expr, $function:ident $arguments:tt) => {
        match $size.area() + 2 {
            ..=64 => $function::<u64> $arguments,
            ..=128 => $function::<u128> $arguments,
            _ => $function::<$crate::AnyBits> $arguments,
        }
    };
}

mod build;
mod check;
mod format;
mod inference;
#[cfg(test)]
mod tests;

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use search_core::{Budget, OutOfMemory, ParseError, Stop};

use self::check::check;
use self::format::{StepReader, StepWriter, VERSION};
pub use self::inference::Fallacy;
use self::inference::Point;
use crate::{AnyBits, Cell, Colour, Hex, State};

/// A certificate that one colour wins a position, as a list of virtual connections that each follow from earlier ones.
/// [`Hex::certify`] makes one. It is only a claim until it has passed [`check`](Self::check).
///
/// ```
/// use search_core::Budget;
/// use search_core_hex::{Colour, ConnectionProof, Hex, Size};
///
/// let (hex, memory, budget) = (Hex::<u64>::fitting(Size::square(5)?)?, 16 << 20, Budget::unlimited());
/// let made = hex.certify(&mut hex.solver(memory)?, "a1", memory, &budget)?;
///
/// let proof = ConnectionProof::from_bytes(made.as_bytes())?;
/// assert_eq!((proof.position(), proof.check(memory, &budget)?), ("a1", Colour::White));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "certificate")]
#[derive(Clone, PartialEq, Eq)]
pub struct ConnectionProof {
    rules: Hex,
    position: String,
    root: State,
    winner: Colour,
    facts: usize,
    /// The whole file, and where in it the steps begin.
    bytes: Vec<u8>,
    first_step: usize,
}

impl ConnectionProof {
    /// The first bytes of a saved proof.
    pub const MAGIC: &'static [u8] = b"SCHEXVC\n";

    /// What [`check`](Self::check) trusts in place of playing by the rules, for a program to tell its user.
    pub const TRUSTS: &'static str = "the checker's five rules of inference and its table of adjacent cells, \
        that a further stone never hurts its owner, and that both sides cannot connect";

    /// Reads a saved proof. It allocates a copy of `bytes`, and of the header's texts.
    ///
    /// # Errors
    /// If they are not a well-formed proof, or the allocator refuses.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ProofError> {
        format::read(bytes)
    }

    /// The proof as it is saved.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The game that it is about.
    pub fn rules(&self) -> &Hex {
        &self.rules
    }

    /// The position that it is about, as text.
    pub fn position(&self) -> &str {
        &self.position
    }

    /// That position.
    pub fn root(&self) -> &State {
        &self.root
    }

    /// How many virtual connections it derives.
    pub fn facts(&self) -> usize {
        self.facts
    }

    /// Confirms every step, with no search, and returns the colour that is proven to win.
    ///
    /// Each fact is a node of `budget`, and takes 24 bytes of `memory` up to 62 cells, 48 up to 126, and else 104.
    ///
    /// # Errors
    /// [`ProofError::Stopped`] if either runs out, which says nothing about the proof. Any other means that it is unsound.
    pub fn check(&self, memory: usize, budget: &Budget<'_>) -> Result<Colour, ProofError> {
        on_narrowest!(self.rules.size(), check(self, memory, budget)).map(|()| self.winner)
    }

    /// The proof turned by 180 degrees, as a claim about `position`, which should be this one's turned likewise. The
    /// checker knows no symmetry, so this saves a search and adds no trust.
    ///
    /// # Errors
    /// If `position` cannot be read, or the allocator refuses.
    pub fn rotated(&self, position: &str) -> Result<Self, ProofError> {
        let (size, mut steps) = (self.rules.size(), StepWriter::default());
        let (cells, mut reader) = (size.area() as Point, StepReader::new(&self.bytes, self.first_step, size));
        let opposite = |point| if point < cells { cells - 1 - point } else { 2 * cells + 1 - point };
        for index in 0..self.facts {
            steps.write(reader.read::<AnyBits>(index)?, opposite, |premise| premise)?;
        }
        steps.finish(&self.rules, position, self.winner)
    }
}

impl fmt::Debug for ConnectionProof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { position, winner, facts, .. } = self;
        let mut fields = f.debug_struct("ConnectionProof");
        fields.field("position", position).field("winner", winner).field("facts", facts).finish_non_exhaustive()
    }
}

/// Why a [`ConnectionProof`] could not be made, read or confirmed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProofError {
    /// The budget or the memory ran out.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// The position to certify cannot be read.
    #[error(transparent)]
    Position(#[from] ParseError),
    /// Before the swap a stone may help the opponent, and the rules of inference assume that it cannot.
    #[error("virtual connections prove nothing while a swap is still to come")]
    Swap,
    /// What the solver said could not be derived.
    #[error("the solver's answer could not be derived")]
    NotDerived,
    /// The bytes do not begin with [`ConnectionProof::MAGIC`].
    #[error("not a certificate of virtual connections: it does not begin with `SCHEXVC`")]
    NotAProof,
    /// They are in a later version of the format.
    #[error("the certificate has format version {version}, and this program reads only version {VERSION}")]
    #[non_exhaustive]
    NewerFormat {
        /// Their version.
        version: u32,
    },
    /// A field cannot be right.
    #[error("byte {offset}: {field} {fault}")]
    #[non_exhaustive]
    Damaged {
        /// Where the field starts.
        offset: usize,
        /// Which field it is.
        field: &'static str,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// A step does not follow.
    #[error("byte {offset}, fact {fact}: {fallacy}")]
    #[non_exhaustive]
    Unsound {
        /// Where the step starts.
        offset: usize,
        /// Its index, from 0.
        fact: usize,
        /// What is wrong with it.
        fallacy: Fallacy,
    },
    /// The steps follow, but do not end in a connection that wins.
    #[error("the last fact does not join the winner's edges")]
    NotBetweenEdges,
    /// They end in one that does not fit the position: the loser has this cell, or the winner lacks a stone on it.
    #[error("the last fact needs {0}, which the winner cannot have in this position")]
    NeedsCell(Cell),
}

impl From<OutOfMemory> for ProofError {
    fn from(_: OutOfMemory) -> Self {
        Self::Stopped(Stop::Memory)
    }
}
