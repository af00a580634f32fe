//! Searches a tablebase's winning moves for a strategy that forces progress.
//!
//! The search is depth-first with learned costs (LDFS; Bonet and Geffner, 2005) on an AND/OR graph that it keeps, so a
//! position is probed once. It descends only to a lower cost, so cycles need no other care. A node is proven only by
//! nodes that were proven before it, so a strategy has no cycle.

use alloc::vec::Vec;
use core::ops::Range;

use super::dense::winning_move;
use super::{Probe, bounds_after};
use crate::hash::Map;
use crate::memory::{make_room, try_push};
use crate::{Meter, OutOfMemory, Player, Rules, Stop};

/// What a strategy must force.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Goal {
    pub winner: Player,
    /// The least payoff that the winner keeps.
    pub payoff: i32,
    /// The winner's turn in a tier before this one is as good as the end of the game.
    pub tiers_before: usize,
}

impl Goal {
    /// The end of the game, if `tablebase` has a win for the mover.
    pub(super) fn of<R: Rules>(rules: &R, tablebase: &impl Probe<R>, state: &R::State) -> Result<Option<Self>, Stop> {
        let Some(winner) = rules.turn(state) else { return Ok(None) };
        let payoff = tablebase.bounds(state)?.payoff().filter(|&payoff| payoff > 0);
        Ok(payoff.map(|payoff| Self { winner, payoff, tiers_before: 0 }))
    }
}

/// Whether a move of the winner keeps the payoff.
pub(super) fn keeps<R: Rules>(
    rules: &R,
    tablebase: &impl Probe<R>,
    goal: Goal,
    state: &R::State,
    mv: R::Move,
) -> Result<bool, Stop> {
    Ok(bounds_after(rules, tablebase, state, mv)?.lower.payoff() >= goal.payoff)
}

/// The plies of a node that is not proven, and the cost of one that cannot be.
const NEVER: u32 = u32::MAX;

struct Node<S> {
    state: S,
    is_winners: bool,
    /// An estimate of the effort that a proof takes. It only rises.
    cost: u32,
    /// The most plies that the strategy takes from here to the goal.
    plies: u32,
    /// Its part of `edges`, once it is expanded: the winner's winning moves, or the replies that do not reach the goal.
    children: Option<Range<u32>>,
}

pub(super) struct ProofGraph<R: Rules> {
    memory: usize,
    goal: Option<Goal>,
    nodes: Vec<Node<R::State>>,
    numbers: Map<R::State, u32>,
    edges: Vec<u32>,
    /// The line being searched: each node, and the cost at which it is left.
    path: Vec<(u32, u32)>,
}

impl<R: Rules> ProofGraph<R> {
    pub(super) fn new(memory: usize) -> Self {
        Self { memory, goal: None, nodes: Vec::new(), numbers: Map::default(), edges: Vec::new(), path: Vec::new() }
    }

    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.numbers.clear();
        self.edges.clear();
    }

    /// The first move of a strategy from `state`, where the winner is to move, if one is known or found in time.
    pub(super) fn prove(
        &mut self,
        rules: &R,
        tablebase: &impl Probe<R>,
        goal: Goal,
        state: &R::State,
        meter: &mut Meter<'_>,
    ) -> Result<Option<R::Move>, Stop> {
        if let Some(mv) = winning_move(rules, state).filter(|_| rules.max_payoff() == 1) {
            return Ok(Some(mv));
        }
        if self.goal.replace(goal) != Some(goal) {
            self.clear();
        }
        match self.search(rules, tablebase, goal, state, meter) {
            Ok(()) => {}
            Err(Stop::Tablebase) => return Err(Stop::Tablebase),
            // The next search gets the room, since most of this one will be about lines that were not played.
            Err(Stop::Memory) => self.clear(),
            Err(_) => {}
        }
        let plies = |state: &R::State| self.numbers.get(state).map_or(NEVER, |&node| self.nodes[node as usize].plies);
        let mut best = (NEVER, None);
        for mv in rules.moves(state) {
            let next = rules.after(state, mv);
            let is_goal = is_goal(rules, tablebase, goal, &next) && keeps(rules, tablebase, goal, state, mv)?;
            let plies = if is_goal { 0 } else { plies(&next) };
            if plies < best.0 {
                best = (plies, Some(mv));
            }
        }
        Ok(best.1)
    }

    fn search(
        &mut self,
        rules: &R,
        tablebase: &impl Probe<R>,
        goal: Goal,
        root: &R::State,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let root = self.number(root.clone(), true)?;
        self.path.clear();
        try_push(&mut self.path, (root, NEVER))?;
        while let Some(&(number, limit)) = self.path.last() {
            let node = &self.nodes[number as usize];
            if node.plies != NEVER || node.cost >= limit {
                self.path.pop();
                continue;
            }
            if node.children.is_none() {
                meter.tick()?;
                self.expand(rules, tablebase, goal, number as usize)?;
            }
            let child = self.update(number as usize);
            let node = &self.nodes[number as usize];
            if let Some(child) = child.filter(|_| node.cost < limit) {
                meter.tick()?;
                try_push(&mut self.path, child)?;
            }
        }
        Ok(())
    }

    /// Proves a node or raises its cost from its children. Gives the child to search next, with its limit.
    fn update(&mut self, number: usize) -> Option<(u32, u32)> {
        let Node { is_winners, cost, ref children, .. } = self.nodes[number];
        let children = children.clone().map_or(&[][..], |range| &self.edges[range.start as usize..range.end as usize]);
        let all = || children.iter().map(|&child| (&self.nodes[child as usize], child));
        let (plies, open) = (all().map(|(node, _)| node.plies), all().filter(|(node, _)| node.plies == NEVER));
        let costs = open.clone().map(|(node, child)| (node.cost, child));
        // The winner's move to a position with few open replies is the cheaper to prove.
        let (plies, next, step) = match is_winners {
            true => (plies.min().unwrap_or(NEVER), costs.min(), 1),
            false => (plies.max().unwrap_or(1), costs.max(), open.count().max(1) as u32),
        };
        let node = &mut self.nodes[number];
        if plies != NEVER {
            node.plies = plies + 1;
            return None;
        }
        node.cost = cost.max(next.map_or(NEVER, |(cost, _)| cost.saturating_add(step)));
        next.map(|(_, child)| (child, node.cost - step + 1))
    }

    fn expand(&mut self, rules: &R, tablebase: &impl Probe<R>, goal: Goal, number: usize) -> Result<(), Stop> {
        let (state, is_winners) = (self.nodes[number].state.clone(), self.nodes[number].is_winners);
        let first = self.edges.len() as u32;
        for mv in rules.moves(&state) {
            if is_winners && !keeps(rules, tablebase, goal, &state, mv)? {
                continue;
            }
            let next = rules.after(&state, mv);
            rules.turn(&next).map_or(Ok(()), crate::chance::refuse)?;
            let winner_moves = rules.turn(&next) == Some(goal.winner);
            if is_goal(rules, tablebase, goal, &next) {
                if is_winners {
                    self.nodes[number].plies = 1;
                }
            } else if is_winners || !(winner_moves && rules.max_payoff() == 1 && winning_move(rules, &next).is_some()) {
                let child = self.number(next, winner_moves)?;
                push_within(&mut self.edges, child, self.memory / 8)?;
            }
        }
        self.nodes[number].children = Some(first..self.edges.len() as u32);
        Ok(())
    }

    fn number(&mut self, state: R::State, is_winners: bool) -> Result<u32, OutOfMemory> {
        if let Some(&number) = self.numbers.get(&state) {
            return Ok(number);
        }
        let number = self.nodes.len() as u32;
        make_room(&mut self.numbers, self.memory / 8 * 3)?;
        let node = Node { state: state.clone(), is_winners, cost: 0, plies: NEVER, children: None };
        push_within(&mut self.nodes, node, self.memory / 2)?;
        self.numbers.insert(state, number);
        Ok(number)
    }
}

/// Whether a position that keeps the payoff is the goal.
fn is_goal<R: Rules>(rules: &R, tablebase: &impl Probe<R>, goal: Goal, state: &R::State) -> bool {
    let is_earlier = || goal.tiers_before > 0 && tablebase.tier(state).is_some_and(|tier| tier < goal.tiers_before);
    rules.turn(state).is_none_or(|mover| mover == goal.winner && is_earlier())
}

/// Pushes an item, unless the list would then take more than `memory` bytes, or have indices beyond 32 bits.
fn push_within<T>(items: &mut Vec<T>, item: T, memory: usize) -> Result<(), OutOfMemory> {
    let room = (memory / size_of::<T>()).min(NEVER as usize).saturating_sub(items.len());
    if room == 0 {
        return Err(OutOfMemory);
    }
    if items.len() == items.capacity() {
        items.try_reserve_exact(items.len().max(16).min(room))?;
    }
    items.push(item);
    Ok(())
}
