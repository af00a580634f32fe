//! Interval iteration: value iteration from above and from below, so that the true value always lies between.
//!
//! Each node has an upper bound for each player; one player's is the other's lower bound. They are whole numbers and
//! every division rounds up, so rounding only loosens them.
//!
//! Value iteration alone may never close the gap, because the nodes of a cycle can hold each other's bounds up.
//! [Deflation](Intervals::deflate) lowers those. Once neither step changes anything, only rounding is left: the nodes
//! with the widest gap, and among them the highest bound, would be a cycle that deflation lowers.

use alloc::vec::Vec;

use super::components::each_component;
use super::graph::{Graph, Kind, Side};
use crate::memory_cap::MemoryCap;
use crate::{Meter, Stop};

/// Deflation costs several sweeps and most games never need it, so it waits this many unless they change nothing.
const SWEEPS_PER_DEFLATION: u32 = 16;

/// Payoffs as whole numbers from 0, for the worst, to below 2^53, so that each is exact as an `f64`.
#[derive(Clone, Copy)]
struct Scale {
    /// What a payoff of 1 adds.
    unit: u64,
    /// A payoff of 0.
    zero: u64,
}

impl Scale {
    fn new(max_payoff: u32) -> Self {
        let unit = 1 << (f64::MANTISSA_DIGITS - 2 - max_payoff.max(1).ilog2());
        Self { unit, zero: unit * u64::from(max_payoff) }
    }

    fn payoff(self, number: u64) -> f64 {
        (number as f64 - self.zero as f64) / self.unit as f64
    }
}

/// What is proven of each node.
pub(super) struct Intervals {
    scale: Scale,
    /// The most that the side to move can expect, and the most that its opponent can.
    most: Vec<[u64; 2]>,
    /// Where a player's best move leads.
    best: Vec<Side>,
}

impl Intervals {
    /// Nothing is known yet.
    pub(super) fn new(graph: &Graph, max_payoff: u32, cap: &mut MemoryCap) -> Result<Self, Stop> {
        let mut intervals = Self { scale: Scale::new(max_payoff), most: Vec::new(), best: Vec::new() };
        cap.fill(&mut intervals.most, graph.len(), [2 * intervals.scale.zero; 2])?;
        cap.fill(&mut intervals.best, graph.len(), Side::default())?;
        for (node, best) in intervals.best.iter_mut().enumerate() {
            *best = graph.edges(node).next().map_or(*best, |first| first.to);
        }
        Ok(intervals)
    }

    /// The least and the most that the side to move can expect.
    pub(super) fn bounds(&self, node: usize) -> (f64, f64) {
        let [own, opponents] = self.most[node];
        (self.scale.payoff(2 * self.scale.zero - opponents), self.scale.payoff(own))
    }

    pub(super) fn best(&self, node: usize) -> Side {
        self.best[node]
    }

    /// Narrows every interval as far as rounding allows. They are true wherever it stops.
    pub(super) fn narrow(&mut self, graph: &Graph, cap: &mut MemoryCap, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let mut before = Vec::new();
        each_component(graph, cap, |nodes, cap| {
            if let [node] = *nodes
                && graph.edges(node as usize).all(|edge| edge.to.node() != node as usize)
            {
                return self.sweep(graph, nodes, meter).map(drop);
            }
            cap.fill(&mut before, nodes.len(), [0; 2])?;
            loop {
                let mut sweeps = 0;
                while sweeps < SWEEPS_PER_DEFLATION && self.sweep(graph, nodes, meter)? {
                    sweeps += 1;
                }
                if !self.deflate(graph, nodes, &mut before, meter)? && sweeps < SWEEPS_PER_DEFLATION {
                    return Ok(());
                }
            }
        })
    }

    /// The bounds at the end of an edge, for the players as they are at its start.
    #[inline(always)]
    fn at(&self, to: Side) -> [u64; 2] {
        let most = &self.most[to.node()];
        [most[to.index()], most[1 - to.index()]]
    }

    /// Bounds each of `nodes` by its moves, and says whether that changed any.
    fn sweep(&mut self, graph: &Graph, nodes: &[u32], meter: &mut Meter<'_>) -> Result<bool, Stop> {
        let mut has_changed = false;
        for node in nodes.iter().map(|&node| node as usize) {
            meter.tick()?;
            let new = match graph.kind(node) {
                Kind::Choice => self.choose(graph, node),
                Kind::EvenChance | Kind::WeightedChance => self.average(graph, node),
                Kind::Ending => {
                    let size = self.scale.unit * u64::from(graph.payoff(node));
                    [self.scale.zero + size, self.scale.zero - size]
                }
            };
            let old = self.most[node];
            self.most[node] = [old[0].min(new[0]), old[1].min(new[1])];
            has_changed |= self.most[node] != old;
        }
        Ok(has_changed)
    }

    /// The best move gives way only to one that is proven better. So it leads to a node that had its bound earlier,
    /// and a player who is ahead never goes round a cycle of moves that look equally good.
    #[inline(always)]
    fn choose(&mut self, graph: &Graph, node: usize) -> [u64; 2] {
        let mut best = self.best[node];
        let (mut own, mut opponents) = (0, self.at(best)[1]);
        for edge in graph.edges(node) {
            let after = self.at(edge.to);
            own = own.max(after[0]);
            if after[1] < opponents {
                (opponents, best) = (after[1], edge.to);
            }
        }
        self.best[node] = best;
        [own, opponents]
    }

    #[inline(always)]
    fn average(&self, graph: &Graph, node: usize) -> [u64; 2] {
        let (mut sums, mut total) = ([0_u128; 2], 0);
        for edge in graph.edges(node) {
            let (after, weight) = (self.at(edge.to), u128::from(edge.weight));
            sums = [sums[0] + weight * u128::from(after[0]), sums[1] + weight * u128::from(after[1])];
            total += weight;
        }
        sums.map(|sum| sum.div_ceil(total) as u64)
    }

    /// Lowers the bounds that only a cycle holds up, and says whether there were any. `before` is scratch space.
    ///
    /// Endless play is worth 0. So a player can expect more than 0 only as far as it can force the game out of the
    /// cycles, even if it chooses every outcome of chance. That is the least fixed point of those choices, which is
    /// reached by raising the bounds from 0, and never past what they were.
    fn deflate(
        &mut self,
        graph: &Graph,
        nodes: &[u32],
        before: &mut [[u64; 2]],
        meter: &mut Meter<'_>,
    ) -> Result<bool, Stop> {
        for (&node, before) in nodes.iter().zip(&mut *before) {
            *before = self.most[node as usize];
            self.most[node as usize] = before.map(|most| most.min(self.scale.zero));
        }
        let raised = self.raise(graph, nodes, before, meter);
        let mut pairs = nodes.iter().map(|&node| node as usize).zip(&*before);
        if let Err(stop) = raised {
            // Short of the fixed point, the bounds may be too low.
            pairs.for_each(|(node, &before)| self.most[node] = before);
            return Err(stop);
        }
        Ok(pairs.any(|(node, &before)| self.most[node] != before))
    }

    fn raise(&mut self, graph: &Graph, nodes: &[u32], limits: &[[u64; 2]], meter: &mut Meter<'_>) -> Result<(), Stop> {
        let mut has_changed = true;
        while core::mem::take(&mut has_changed) {
            for (node, limit) in nodes.iter().map(|&node| node as usize).zip(limits) {
                meter.tick()?;
                let is_chance = graph.kind(node) != Kind::Choice;
                let either = |[own, opponents]: [u64; 2], other: [u64; 2]| {
                    [own.max(other[0]), if is_chance { opponents.max(other[1]) } else { opponents.min(other[1]) }]
                };
                let old = self.most[node];
                let new = graph.edges(node).map(|edge| self.at(edge.to)).reduce(either).unwrap_or(old);
                self.most[node] = [0, 1].map(|side| new[side].clamp(old[side], limit[side]));
                has_changed |= self.most[node] != old;
            }
        }
        Ok(())
    }
}
