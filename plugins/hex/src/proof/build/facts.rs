//! The facts that have been derived while a proof is built. Each has passed the checker's own rules.

use alloc::vec::Vec;

use search_core::bitboard::Bitboard;
use search_core::{Stop, try_vec};

use crate::proof::ProofError;
use crate::proof::format::{StepReader, StepWriter};
use crate::proof::inference::{Fact, Graph, Point, Rule};
use crate::{Colour, Size};

/// How many of the latest facts are looked through for one to use again: those between the edges, and those between
/// any other two points.
const RECALLED_WINS: usize = 1 << 15;
const RECALLED_PARTS: usize = 1 << 10;

pub(super) struct Facts<B> {
    size: Size,
    graph: Graph<B>,
    facts: Vec<Fact<B>>,
    /// Each fact's step, and where that starts.
    steps: StepWriter,
    offsets: Vec<usize>,
    /// For each two ends, the stones, carrier and index of their facts, side by side for a quick scan.
    by_ends: Vec<Vec<(B, B, usize)>>,
    max_facts: usize,
}

impl<B: Bitboard> Facts<B> {
    /// What a fact takes, in lists that may be half empty. Steps average under 8 bytes, and are copied three times at the end.
    const FACT_BYTES: usize = 2 * (size_of::<Fact<B>>() + size_of::<(B, B, usize)>() + size_of::<usize>()) + 64;

    pub(super) fn new(size: Size, prover: Colour, memory: usize) -> Result<Self, ProofError> {
        let pairs = (size.area() + 2).pow(2);
        let rest = memory.checked_sub(pairs * size_of::<Vec<()>>()).ok_or(Stop::Memory)?;
        Ok(Self {
            size,
            graph: Graph::new(size, prover == Colour::Black)?,
            facts: Vec::new(),
            steps: StepWriter::default(),
            offsets: Vec::new(),
            by_ends: try_vec(Vec::new(), pairs)?,
            max_facts: (rest / Self::FACT_BYTES).min(u32::MAX as usize),
        })
    }

    pub(super) fn edges(&self) -> [Point; 2] {
        self.graph.edges
    }

    pub(super) fn get(&self, index: usize) -> Fact<B> {
        self.facts[index]
    }

    fn list_of(&self, [a, b]: [Point; 2]) -> usize {
        a.min(b) as usize * (self.size.area() + 2) + a.max(b) as usize
    }

    /// The stones, carrier and index of the latest facts about `ends` that use no cell outside `usable`, oldest first.
    pub(super) fn recall(&self, ends: [Point; 2], usable: B) -> impl Iterator<Item = (B, B, usize)> {
        let list = &self.by_ends[self.list_of(ends)];
        let recalled = if ends == self.edges() { RECALLED_WINS } else { RECALLED_PARTS };
        let latest = list[list.len().saturating_sub(recalled)..].iter().copied();
        latest.filter(move |&(stones, carrier, _)| usable.covers(stones | carrier))
    }

    /// Applies `rule` with as few as possible of the stones `spare`, so that the fact fits many positions. None if it
    /// does not follow even with them all.
    pub(super) fn try_add(&mut self, rule: Rule<'_>, spare: B) -> Result<Option<usize>, ProofError> {
        let infer = |given| self.graph.infer(&self.facts, given, rule).ok().map(|fact| (given, fact));
        let fewest = infer(B::EMPTY).or_else(|| {
            let spare = spare & B::below(self.edges()[0]);
            Some(spare.ones().fold(infer(spare)?, |best, stone| infer(best.0 ^ B::bit(stone)).unwrap_or(best)))
        });
        let Some((given, fact)) = fewest else { return Ok(None) };

        let (index, list) = (self.facts.len(), self.list_of(fact.ends));
        let reserved = [self.facts.try_reserve(1), self.offsets.try_reserve(1), self.by_ends[list].try_reserve(1)];
        if index == self.max_facts || reserved.iter().any(Result::is_err) {
            return Err(Stop::Memory.into());
        }
        self.facts.push(fact);
        self.offsets.push(self.steps.bytes.len());
        self.by_ends[list].push((fact.stones, fact.carrier, index));
        self.steps.write((given, rule), |point| point, |premise| premise)?;
        Ok(Some(index))
    }

    /// [`try_add`](Self::try_add) for a step that should follow.
    pub(super) fn add(&mut self, rule: Rule<'_>, spare: B) -> Result<usize, ProofError> {
        self.try_add(rule, spare)?.ok_or(ProofError::NotDerived)
    }

    /// `fact` without its stone on `cell`, which is dead given the stones `spare`, or else captured together with one of
    /// `partners`.
    pub(super) fn release(&mut self, fact: usize, cell: Point, partners: B, spare: B) -> Result<usize, ProofError> {
        if !self.facts[fact].stones.has(cell) {
            return Ok(fact);
        }
        let pairs = partners.ones().map(|partner| Rule::Pair(fact, [cell, partner]));
        for rule in [Rule::Dead(fact, cell)].into_iter().chain(pairs) {
            if let Some(released) = self.try_add(rule, spare)? {
                return Ok(released);
            }
        }
        Err(ProofError::NotDerived)
    }

    /// The steps that the fact `last` rests on, and its own.
    pub(super) fn into_steps(self, last: usize) -> Result<StepWriter, ProofError> {
        const UNUSED: usize = usize::MAX;
        let reader = |index: usize| StepReader::new(&self.steps.bytes, self.offsets[index], self.size);
        let mut new_indices = try_vec(UNUSED, last + 1)?;
        new_indices[last] = 0;
        for index in (0..=last).rev() {
            if new_indices[index] != UNUSED {
                match reader(index).read::<B>(index)?.1 {
                    Rule::Touch(_) => {}
                    Rule::Chain(facts) => facts.into_iter().for_each(|fact| new_indices[fact] = 0),
                    Rule::Branch(options) => options.iter().for_each(|&(_, fact)| new_indices[fact] = 0),
                    Rule::Dead(fact, _) | Rule::Pair(fact, _) => new_indices[fact] = 0,
                }
            }
        }
        let mut kept = StepWriter::default();
        for index in 0..=last {
            if new_indices[index] != UNUSED {
                new_indices[index] = kept.steps;
                kept.write(reader(index).read::<B>(index)?, |point| point, |premise| new_indices[premise])?;
            }
        }
        Ok(kept)
    }
}

/// A move, a fact that holds after it, and the empty cells that they need, the move among them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice<B> {
    /// None for a full connection, which needs no move.
    pub(super) mv: Option<Point>,
    /// The index of the fact, or of a connection that is yet to be derived.
    pub(super) index: usize,
    pub(super) needs: B,
}

/// The defender's moves that none of `choices` answers.
pub(super) fn common<B: Bitboard>(choices: &[Choice<B>]) -> B {
    choices.iter().fold(!B::EMPTY, |common, choice| choice.mv.map_or(B::EMPTY, |_| common & choice.needs))
}

/// Keeps a few `choices` that need few cells between them, and have no more in common than all had, but for `excused` cells.
/// A full connection is kept alone.
pub(super) fn keep_few<B: Bitboard>(choices: &mut Vec<Choice<B>>, excused: B) {
    if let Some(&full) = choices.iter().filter(|choice| choice.mv.is_none()).min_by_key(|full| full.needs.count()) {
        choices.clear();
        return choices.push(full);
    }
    let (mut open, mut needed, mut kept) = (!(common(choices) | excused), B::EMPTY, 0);
    while let Some(best) = (kept..choices.len())
        .filter(|&at| kept == 0 || !choices[at].needs.covers(open))
        .min_by_key(|&at| (choices[at].needs & !needed).count() + (choices[at].needs & open).count())
    {
        (open, needed) = (open & choices[best].needs, needed | choices[best].needs);
        choices.swap(kept, best);
        kept += 1;
    }
    // Later ones may have done the work of an earlier one.
    let settled = common(choices) | excused;
    choices.truncate(kept);
    for at in (0..kept).rev() {
        if choices.len() > 1 && settled.covers(common(&choices[..at]) & common(&choices[at + 1..])) {
            choices.remove(at);
        }
    }
}
