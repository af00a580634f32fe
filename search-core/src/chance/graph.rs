//! The positions that can be reached from a root, and the moves between them.

use core::ops::{ControlFlow, Range};

use hashbrown::HashTable;

use super::{each_outcome, total_weight};
use crate::hash::Map;
use crate::memory_cap::{MemoryCap, insert_reserved};
use crate::retrograde::Chunks;
use crate::{Meter, OutOfMemory, Player, Rules, Stop};

/// About what an allocator adds to each block.
const BLOCK_OVERHEAD: usize = 16;
/// An entry of a hash map that is half empty and being copied.
const ENDING_BYTES: usize = 64;

/// A node as one player sees it: twice its number, plus 1 for the opponent of its side to move.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Side(u32);

impl Side {
    pub(super) fn node(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// 0 for the side to move, and 1 for its opponent.
    pub(super) fn index(self) -> usize {
        (self.0 & 1) as usize
    }
}

/// A move.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// Where it leads, as seen by the side to move before it.
    pub(super) to: Side,
    /// 1 unless the outcomes of its node differ in that.
    pub(super) weight: u32,
}

/// What a node is, and what its words hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A player's turn: where each move leads.
    Choice,
    /// Outcomes that are equally likely, as most are: where each leads.
    EvenChance,
    /// Other outcomes: where each leads, and then its weight.
    WeightedChance,
    /// A finished game: the size of its payoff. The player who gains that counts as the side to move.
    Ending,
}

/// The moves of each node.
pub(super) struct Graph {
    kinds: Chunks<Kind>,
    /// Where each node's words end.
    ends: Chunks<u32>,
    words: Chunks<u32>,
}

/// The edges of a node that are still to be read.
pub(super) struct EdgesLeft {
    words: Range<u32>,
    is_weighted: bool,
}

impl Graph {
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(super) fn kind(&self, node: usize) -> Kind {
        self.kinds[node]
    }

    /// The size of the payoff of an ending.
    pub(super) fn payoff(&self, node: usize) -> u32 {
        self.words[self.ends[node] as usize - 1]
    }

    #[inline]
    pub(super) fn edges_left(&self, node: usize) -> EdgesLeft {
        let (kind, start) = (self.kind(node), node.checked_sub(1).map_or(0, |before| self.ends[before]));
        let end = if kind == Kind::Ending { start } else { self.ends[node] };
        EdgesLeft { words: start..end, is_weighted: kind == Kind::WeightedChance }
    }

    #[inline]
    pub(super) fn next_edge(&self, left: &mut EdgesLeft) -> Option<Edge> {
        let mut next_word = || left.words.next().map(|place| self.words[place as usize]);
        Some(Edge { to: Side(next_word()?), weight: if left.is_weighted { next_word()? } else { 1 } })
    }

    #[inline]
    pub(super) fn edges(&self, node: usize) -> impl Iterator<Item = Edge> {
        let mut left = self.edges_left(node);
        core::iter::from_fn(move || self.next_edge(&mut left))
    }
}

/// The position of each node.
pub(super) struct Positions<R: Rules> {
    /// Canonical, if they are unfinished. One finished game stands for all with a payoff of its size.
    pub(super) states: Chunks<R::State>,
    /// The unfinished ones, found by hash and confirmed by equality.
    unfinished: HashTable<u32>,
    /// The finished ones, by the size of the payoff.
    endings: Map<i32, u32>,
}

impl<R: Rules> Positions<R> {
    /// Lists the positions within `depth` plies of `root`, breadth first.
    pub(super) fn explore(
        rules: &R,
        root: &R::State,
        mut depth: u32,
        cap: &mut MemoryCap,
        meter: &mut Meter<'_>,
    ) -> Result<(Self, Graph), Stop> {
        let memory = cap.left();
        let mut positions = Self { states: Chunks::new(memory), unfinished: HashTable::new(), endings: Map::default() };
        let mut graph = Graph { kinds: Chunks::new(memory), ends: Chunks::new(memory), words: Chunks::new(memory) };
        // A position, its successor and that one's image are held while they are looked up.
        cap.take(rules.heap_bytes(root).saturating_mul(3))?;
        positions.find_or_add(rules, root, Player::FIRST, cap)?;
        let mut ply_end = 1;
        while graph.len() < positions.states.len() {
            if graph.len() == ply_end {
                depth = depth.checked_sub(1).ok_or(Stop::Depth)?;
                ply_end = positions.states.len();
            }
            meter.tick()?;
            let state = positions.states[graph.len()].clone();
            graph.kinds.push(positions.expand(rules, &state, &mut graph.words, cap)?, cap)?;
            graph.ends.push(u32::try_from(graph.words.len()).map_err(|_| Stop::Memory)?, cap)?;
        }
        Ok((positions, graph))
    }

    /// The number of unfinished positions.
    pub(super) fn len(&self) -> usize {
        self.unfinished.len()
    }

    /// The node of `state` as `who` sees it.
    pub(super) fn find(&self, rules: &R, state: &R::State, who: Player) -> Option<Side> {
        if rules.turn(state).is_none() {
            let payoff = rules.payoff(state, who);
            return self.endings.get(&payoff.saturating_abs()).map(|&node| Side(2 * node + u32::from(payoff < 0)));
        }
        self.number(rules, &rules.canonical(state)).map(|node| side(rules, state, node, who))
    }

    fn number(&self, rules: &R, image: &R::State) -> Option<u32> {
        self.unfinished.find(rules.hash(image), |&node| self.states[node as usize] == *image).copied()
    }

    /// Adds the words of `state`, and the positions that its moves reach.
    fn expand(
        &mut self,
        rules: &R,
        state: &R::State,
        words: &mut Chunks<u32>,
        cap: &mut MemoryCap,
    ) -> Result<Kind, Stop> {
        let kind = match rules.turn(state) {
            None => {
                words.push(rules.payoff(state, Player::FIRST).unsigned_abs(), cap)?;
                return Ok(Kind::Ending);
            }
            Some(Player::CHANCE) => kind_of_chance(rules, state)?,
            Some(_) => Kind::Choice,
        };
        // An unfinished position without a move breaks the laws of `Rules`, and has no value.
        let (who, mut added) = (rules.side_to_move(state), Err(Stop::Unsupported));
        let mut add = |mv, weight| {
            added = self.find_or_add(rules, &rules.after(state, mv), who, cap).and_then(|to| {
                words.push(to.0, cap)?;
                if kind == Kind::WeightedChance {
                    words.push(weight, cap)?;
                }
                Ok(kind)
            });
            if added.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let _ = if kind == Kind::Choice {
            rules.each_move(state, |mv| add(mv, 1))
        } else {
            each_outcome(rules, state, add)
        };
        added
    }

    fn find_or_add(&mut self, rules: &R, state: &R::State, who: Player, cap: &mut MemoryCap) -> Result<Side, Stop> {
        if rules.turn(state).is_none() {
            return self.ending(rules, state, who, cap);
        }
        let image = rules.canonical(state);
        let node = match self.number(rules, &image) {
            Some(node) => node,
            None => {
                let Self { states, unfinished, .. } = self;
                cap.reserve_index(unfinished, |&node| rules.hash(&states[node as usize]))?;
                let (hash, node) = (rules.hash(&image), self.add(rules, image, cap)?);
                insert_reserved(&mut self.unfinished, hash, node);
                node
            }
        };
        Ok(side(rules, state, node, who))
    }

    fn ending(&mut self, rules: &R, state: &R::State, who: Player, cap: &mut MemoryCap) -> Result<Side, Stop> {
        let payoff = rules.payoff(state, who);
        let is_zero_sum = rules.players() == 1 || payoff.checked_neg() == Some(rules.payoff(state, who.opponent()));
        if !is_zero_sum || i64::from(payoff).abs() > rules.max_payoff().into() {
            return Err(Stop::Unsupported);
        }
        let node = match self.endings.get(&payoff.abs()) {
            Some(&node) => node,
            None => {
                cap.take(ENDING_BYTES)?;
                self.endings.try_reserve(1).map_err(OutOfMemory::from)?;
                let node = self.add(rules, state.clone(), cap)?;
                self.endings.insert(payoff.abs(), node);
                node
            }
        };
        Ok(Side(2 * node + u32::from(payoff < 0)))
    }

    fn add(&mut self, rules: &R, state: R::State, cap: &mut MemoryCap) -> Result<u32, OutOfMemory> {
        let node = i32::try_from(self.states.len()).map_err(|_| OutOfMemory)?.cast_unsigned();
        let heap = rules.heap_bytes(&state);
        cap.take(heap + heap.min(1) * BLOCK_OVERHEAD)?;
        self.states.push(state, cap).map(|()| node)
    }
}

/// `node` is that of `state` or its image, which is the same game for its own side to move.
fn side<R: Rules>(rules: &R, state: &R::State, node: u32, who: Player) -> Side {
    Side(2 * node + u32::from(rules.side_to_move(state) != who))
}

fn kind_of_chance<R: Rules>(rules: &R, state: &R::State) -> Result<Kind, Stop> {
    if !rules.has_chance() {
        return Err(Stop::Unsupported);
    }
    total_weight(rules, state)?;
    let mut first = None;
    let differs = each_outcome(rules, state, |_, weight| {
        if *first.get_or_insert(weight) == weight { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    Ok(if differs.is_break() { Kind::WeightedChance } else { Kind::EvenChance })
}
