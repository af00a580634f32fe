//! Turning a connection that H-search found into facts.
//!
//! H-search logs only what it found, in order. Few of its connections are ever wanted, so how one was found is worked
//! out afterwards, from those before it.

use alloc::vec::Vec;

use arrayvec::ArrayVec;
use search_core::bitboard::Bitboard;

use super::facts::{Choice, Facts, keep_few};
use super::push;
use crate::hsearch::{Found, HSearch, Log};
use crate::proof::ProofError;
use crate::proof::format::MAX_OPTIONS;
use crate::proof::inference::{Point, Rule};

/// What an H-search has found, up to the capacity of the list.
#[derive(Debug)]
pub(super) struct History<B>(pub(super) Vec<Found<B>>);

impl<B> Log<B> for History<B> {
    fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    fn record(&mut self, found: Found<B>) {
        if self.0.len() < self.0.capacity() {
            self.0.push(found);
        }
    }
}

/// A finished H-search, and the facts to add to.
pub(super) struct Deriver<'a, B> {
    pub(super) search: &'a HSearch<B, History<B>>,
    pub(super) facts: &'a mut Facts<B>,
    /// The prover's stones in the position that was searched, and its edges.
    pub(super) own: B,
}

impl<B: Bitboard> Deriver<'_, B> {
    /// A fact for the connection `index` of the history, within its carrier. Beside `own`, it has stones only on its
    /// ends and its key.
    pub(super) fn derive(&mut self, index: usize) -> Result<usize, ProofError> {
        let Found { ends, key, carrier } = self.search.log.0[index];
        let (ends, key) = (ends.map(Point::from), key.map(Point::from));
        let owned = self.own | B::from_cells(ends) | key.map_or(B::EMPTY, B::bit);
        let known = self.facts.recall(ends, owned | carrier).filter(|&(stones, ..)| owned.covers(stones));
        if let Some((.., fact)) = known.min_by_key(|&(stones, carrier, _)| (stones | carrier).count()) {
            return Ok(fact);
        }
        if carrier.is_empty() {
            return self.facts.add(Rule::Touch(ends), self.own);
        }
        let mut middles = key.map_or(self.search.groups(), B::bit).ones();
        let fact = match middles.find_map(|middle| self.halves(index, middle)) {
            Some(([first, second], captured)) => {
                let halves = [self.derive(first)?, self.derive(second)?];
                self.facts.add(Rule::Chain(halves), owned | captured)?
            }
            None => self.branch(index, owned)?,
        };
        // Cells where carriers overlap were taken as stones.
        let borrowed = self.facts.get(fact).stones & !owned;
        borrowed.ones().try_fold(fact, |fact, cell| self.facts.release(fact, cell, carrier & !owned, owned))
    }

    /// The earlier connections, and their indices, that lie within the carrier of the connection `index`.
    fn parts(&self, index: usize) -> impl Iterator<Item = (usize, &Found<B>)> + Clone {
        let history = &self.search.log.0;
        history[..index].iter().enumerate().filter(move |(_, part)| history[index].carrier.covers(part.carrier))
    }

    /// What stones on `points` capture, where `whole` has room for all of a stone's captures.
    fn captured(&self, whole: &Found<B>, points: &[u16]) -> B {
        let ends = B::from_cells(whole.ends.map(Point::from));
        let sets = points.iter().map(|&point| self.search.captures(point.into()) & !ends);
        sets.filter(|&set| whole.carrier.covers(set)).fold(B::EMPTY, |all, set| all | set)
    }

    /// Two full connections that the AND rule joins at `middle` into the connection `index`, and the captured cells in
    /// which they may overlap.
    fn halves(&self, index: usize, middle: Point) -> Option<([usize; 2], B)> {
        let (whole, middle) = (&self.search.log.0[index], middle as u16);
        let captured = self.captured(whole, &[whole.ends[0], whole.ends[1], middle]);
        let from = |end| self.parts(index).filter(move |(_, part)| part.key.is_none() && part.joins([end, middle]));
        from(whole.ends[0]).find_map(|(first, one)| {
            let (second, _) = from(whole.ends[1]).find(|(_, other)| captured.covers(one.carrier & other.carrier))?;
            Some(([first, second], captured))
        })
    }

    /// The OR rule for the connection `index`.
    fn branch(&mut self, index: usize, owned: B) -> Result<usize, ProofError> {
        let whole = &self.search.log.0[index];
        let (captured, mut semis) = (self.captured(whole, &whole.ends), Vec::new());
        for (index, part) in self.parts(index).filter(|(_, part)| part.joins(whole.ends)) {
            push(&mut semis, Choice { mv: part.key.map(Point::from), index, needs: part.carrier })?;
        }
        keep_few(&mut semis, captured);
        for semi in &mut semis {
            semi.index = self.derive(semi.index)?;
        }
        add_branch(self.facts, &semis, owned | captured)
    }
}

/// Applies the Branch rule, unless a choice is a full connection already. It is apart so that its list is not on the
/// stack at every level of a recursion.
#[inline(never)]
pub(super) fn add_branch<B: Bitboard>(
    facts: &mut Facts<B>,
    choices: &[Choice<B>],
    spare: B,
) -> Result<usize, ProofError> {
    let mut options = ArrayVec::<_, MAX_OPTIONS>::new();
    for choice in choices {
        let Some(mv) = choice.mv else { return Ok(choice.index) };
        options.push((mv, choice.index));
    }
    facts.add(Rule::Branch(&options), spare)
}
