//! Retrograde analysis from the rules alone: enumerates the positions breadth first, then propagates values backwards
//! along the moves.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::fmt;

use hashbrown::HashTable;

use super::chunks::Chunks;
use super::probe::{SAMPLE, compare_games, sample};
use super::{Probe, TableError};
use crate::memory::filled;
use crate::memory_cap::{MemoryCap, insert_reserved, no_rehash};
use crate::solution::Solution;
use crate::{Bounds, Budget, Meter, OutOfMemory, Player, Rules, Stop, Value};

/// The exact value of every position that can be reached from a root, in a two-player, zero-sum game.
///
/// Extra turns and scored endings work, and endless play is a draw. In a game with a [symmetry](Rules::canonical) it
/// keeps one image of each position, and answers for them all. A game with chance needs
/// [`Expectations`](crate::Expectations).
#[doc(alias = "retrograde analysis", alias = "strong solution", alias = "backward induction")]
pub struct Reachable<R: Rules> {
    rules: R,
    solved: ReachableValues<R>,
}

impl<R: Rules> fmt::Debug for Reachable<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reachable").field("positions", &self.positions()).finish_non_exhaustive()
    }
}

impl<R: Rules> Reachable<R> {
    /// Lists and solves the positions reachable from `root`, in `memory` bytes, the states' own
    /// [heap](Rules::heap_bytes) included. Each position is a node of the budget, and the depth is that of the
    /// farthest.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Budget, Reachable, Rules, Stop};
    ///
    /// let tablebase = Reachable::new(RaceToTen, &RaceToTen.start(), 1 << 16, &Budget::unlimited())?;
    /// assert_eq!(tablebase.positions(), 20);
    ///
    /// let refused = Reachable::new(RaceToTen, &RaceToTen.start(), 100, &Budget::unlimited());
    /// assert_eq!(refused.err(), Some(Stop::Memory));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the budget or the memory runs out; with [`Stop::Depth`] if a win is more than [`Value::MAX_PLIES`] away; or
    /// if the game is [unsupported](Stop::Unsupported).
    pub fn new(rules: R, root: &R::State, memory: usize, budget: &Budget<'_>) -> Result<Self, Stop> {
        let depth = budget.depth_limit().unwrap_or(u32::MAX);
        let solved = ReachableValues::new(&rules, root, memory, depth, &mut budget.start())?;
        Ok(Self { rules, solved })
    }

    /// The game.
    pub fn rules(&self) -> &R {
        &self.rules
    }

    /// The number of positions, the root and finished games included. Symmetric images count once.
    pub fn positions(&self) -> usize {
        self.solved.states.len()
    }

    /// Every position with its value for the side to move, nearest to the root first. Of symmetric images it
    /// gives the canonical one.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// # use search_core::{Budget, Reachable, Rules};
    /// use search_core::{Outcome, Player};
    ///
    /// # let tablebase = Reachable::new(RaceToTen, &RaceToTen.start(), 1 << 16, &Budget::unlimited())?;
    /// let first_to_move = tablebase.iter().filter(|((_, mover), _)| *mover == Player::FIRST);
    /// let lost = first_to_move.filter(|(_, value)| value.outcome() == Outcome::Loss);
    /// assert!(lost.map(|(&(total, _), _)| total).eq([2, 6, 10]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn iter(&self) -> impl Iterator<Item = (&R::State, Value)> {
        self.solved.states.iter().zip(self.solved.values.iter().copied())
    }

    /// The value for the side to move, or `None` if neither `state` nor an image of it can be reached. In a game with a
    /// symmetry, any finished game has its value.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// # use search_core::{Budget, Reachable, Rules};
    /// use search_core::{Player, Value};
    ///
    /// # let tablebase = Reachable::new(RaceToTen, &RaceToTen.start(), 1 << 16, &Budget::unlimited())?;
    /// assert_eq!(tablebase.value(&(2, Player::SECOND)), Some(Value::loss_in(4)));
    /// assert_eq!(tablebase.value(&(0, Player::SECOND)), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn value(&self, state: &R::State) -> Option<Value> {
        self.solved.value(&self.rules, state)
    }

    /// The value of a legal move for the player who makes it, or `None` if it leads to no listed position.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// # use search_core::{Budget, Reachable, Rules};
    /// use search_core::Value;
    ///
    /// # let tablebase = Reachable::new(RaceToTen, &RaceToTen.start(), 1 << 16, &Budget::unlimited())?;
    /// assert_eq!(tablebase.value_of_move(&RaceToTen.start(), 2), Some(Value::win_in(5)));
    /// assert_eq!(tablebase.value_of_move(&RaceToTen.start(), 3), Some(Value::loss_in(4)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn value_of_move(&self, state: &R::State, mv: R::Move) -> Option<Value> {
        self.solved.value_of_move(&self.rules, state, mv)
    }

    /// The [`value`](Self::value) and, unless the game is over, a best move.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// # use search_core::{Budget, Reachable, Rules};
    /// use search_core::Player;
    ///
    /// # let tablebase = Reachable::new(RaceToTen, &RaceToTen.start(), 1 << 16, &Budget::unlimited())?;
    /// let solution = tablebase.probe(&(3, Player::SECOND)).ok_or("unreachable")?;
    /// assert_eq!((solution.plies(), solution.best), (Some(3), Some(3)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn probe(&self, state: &R::State) -> Option<Solution<R::Move>> {
        let bounds = Bounds::exactly(self.value(state)?);
        Some(Solution::new(self.rules.side_to_move(state), bounds, self.solved.best_move(&self.rules, state)))
    }
}

impl<Own: Rules, R: Rules<State = Own::State, Move = Own::Move>> Probe<R> for Reachable<Own> {
    #[inline]
    fn bounds(&self, state: &R::State) -> Result<Bounds, Stop> {
        Ok(self.value(state).map_or(Bounds::UNKNOWN, Bounds::exactly))
    }

    fn check_game(&self, rules: &R) -> Result<(), TableError> {
        let states = &self.solved.states;
        let positions = sample(states.len() as u64, SAMPLE).map(|index| states[index as usize].clone());
        compare_games(&self.rules, rules, self.rules.start() == rules.start(), positions)
    }
}

/// A [`Reachable`] without its rules, for a solver that has its own.
pub(crate) struct ReachableValues<R: Rules> {
    /// Canonical, if they are unfinished.
    states: Chunks<R::State>,
    /// Indices into `states`, found by hash and confirmed by equality.
    indices: HashTable<u32>,
    /// For the side to move.
    values: Vec<Value>,
    /// Whether some position was replaced by a symmetric image. The finished games that only it leads to are then not
    /// listed.
    has_images: bool,
}

/// The moves between positions, as linked lists of predecessors.
struct Graph {
    nodes: Chunks<Node>,
    in_edges: Chunks<InEdge>,
    cap: MemoryCap,
}

struct Node {
    mover: Player,
    /// Its moves not yet known to lose; zero once it has a value.
    unresolved: u32,
    last_in_edge: u32,
}

#[derive(Clone, Copy)]
struct InEdge {
    /// The predecessor's index, with `CHANGES_TURN` if its move changes the side to move. The listed positions cannot
    /// tell that, since an image may exchange the players.
    from: u32,
    previous: u32,
}

const CHANGES_TURN: u32 = 1 << 31;
const NO_EDGE: u32 = u32::MAX;
/// About what an allocator adds to each block.
const BLOCK_OVERHEAD: usize = 16;

impl<R: Rules> ReachableValues<R> {
    pub(crate) fn new(
        rules: &R,
        root: &R::State,
        memory: usize,
        depth: u32,
        meter: &mut Meter<'_>,
    ) -> Result<Self, Stop> {
        if rules.players() != 2 || rules.has_chance() {
            return Err(Stop::Unsupported);
        }
        let mut solved =
            Self { states: Chunks::new(memory), indices: HashTable::new(), values: Vec::new(), has_images: false };
        let graph = solved.explore(rules, root, memory, depth, meter)?;
        // Propagation counts no nodes, but obeys the clock and the stop flag.
        solved.propagate(rules, graph, meter.rest().nodes(u64::MAX).start())?;
        Ok(solved)
    }

    pub(crate) fn value(&self, rules: &R, state: &R::State) -> Option<Value> {
        match rules.turn(state) {
            Some(Player::CHANCE) => None,
            Some(_) => Some(self.values[self.index(rules, &rules.canonical(state))? as usize]),
            None => (self.has_images || self.index(rules, state).is_some()).then(|| final_value(rules, state)),
        }
    }

    pub(crate) fn value_of_move(&self, rules: &R, state: &R::State, mv: R::Move) -> Option<Value> {
        let next = rules.after(state, mv);
        let from_an_image =
            || (rules.turn(&next).is_none()).then(|| self.value(rules, state).map(|_| final_value(rules, &next)))?;
        let value = self.value(rules, &next).or_else(from_an_image)?.delayed(1);
        Some(if rules.side_to_move(&next) == rules.side_to_move(state) { value } else { -value })
    }

    /// A move of the highest value, or `None` if the game is over or `state` cannot be reached.
    pub(crate) fn best_move(&self, rules: &R, state: &R::State) -> Option<R::Move> {
        let value = self.value(rules, state)?;
        rules.moves(state).into_iter().find(|&mv| self.value_of_move(rules, state, mv) == Some(value))
    }

    #[inline]
    fn index(&self, rules: &R, state: &R::State) -> Option<u32> {
        self.indices.find(rules.hash(state), |&index| self.states[index as usize] == *state).copied()
    }

    /// The index of `state` or its image, and the side to move in `state` itself.
    #[inline]
    fn index_or_add(&mut self, rules: &R, state: R::State, graph: &mut Graph) -> Result<(u32, Player), Stop> {
        // Most positions are listed already, and asking whose turn it is may cost a whole list of moves.
        if let Some(index) = self.index(rules, &state) {
            return Ok((index, graph.nodes[index as usize].mover));
        }
        let Some(mover) = rules.turn(&state) else {
            let side = rules.side_to_move(&state);
            return Ok((self.add(rules, state, side, graph)?, side));
        };
        crate::chance::refuse(mover)?;
        let image = rules.canonical(&state);
        if image == state {
            return Ok((self.add(rules, state, mover, graph)?, mover));
        }
        self.has_images = true;
        let side = rules.side_to_move(&image);
        Ok((self.index(rules, &image).map_or_else(|| self.add(rules, image, side, graph), Ok)?, mover))
    }

    fn add(&mut self, rules: &R, state: R::State, mover: Player, graph: &mut Graph) -> Result<u32, OutOfMemory> {
        let index = u32::try_from(self.states.len()).ok().filter(|&index| index < CHANGES_TURN).ok_or(OutOfMemory)?;
        let Graph { nodes, cap, .. } = graph;
        let heap = rules.heap_bytes(&state);
        // Later it needs a value, and a slot in the queue.
        cap.take(heap + heap.min(1) * BLOCK_OVERHEAD + size_of::<Value>() + size_of::<(Value, u32)>())?;
        if self.indices.len() == self.indices.capacity() {
            self.grow_indices(rules, cap)?;
        }
        nodes.push(Node { mover, unresolved: 0, last_in_edge: NO_EDGE }, cap)?;
        self.states.push(state, cap)?;
        insert_reserved(&mut self.indices, rules.hash(&self.states[index as usize]), index);
        Ok(index)
    }

    /// Doubles `indices`. The old hash table is freed first, since the states are enough to fill the new one.
    #[cold]
    fn grow_indices(&mut self, rules: &R, cap: &mut MemoryCap) -> Result<(), OutOfMemory> {
        // The first allocation is smaller than this.
        const FIRST_BYTES: usize = 64;
        cap.take(self.indices.allocation_size().max(FIRST_BYTES))?;
        self.indices = HashTable::new();
        self.indices.try_reserve(self.states.len() + 1, no_rehash)?;
        for index in 0..self.states.len() {
            insert_reserved(&mut self.indices, rules.hash(&self.states[index]), index as u32);
        }
        Ok(())
    }

    fn explore(
        &mut self,
        rules: &R,
        root: &R::State,
        memory: usize,
        mut depth: u32,
        meter: &mut Meter<'_>,
    ) -> Result<Graph, Stop> {
        let mut graph =
            Graph { nodes: Chunks::new(memory), in_edges: Chunks::new(memory), cap: MemoryCap::new(memory) };
        // A successor and its image are held while they are looked up.
        graph.cap.take(rules.heap_bytes(root).saturating_mul(2))?;
        self.index_or_add(rules, root.clone(), &mut graph)?;
        let (mut from, mut ply_end) = (0, 1);
        while from < self.states.len() {
            if from == ply_end {
                depth = depth.checked_sub(1).ok_or(Stop::Depth)?;
                ply_end = self.states.len();
            }
            meter.tick()?;
            let (mover, moves) = (graph.nodes[from].mover, rules.moves(&self.states[from]));
            graph.nodes[from].unresolved = moves.len() as u32;
            for mv in moves {
                let (to, side) = self.index_or_add(rules, rules.after(&self.states[from], mv), &mut graph)?;
                let edge = u32::try_from(graph.in_edges.len() + 1).map_err(|_| Stop::Memory)? - 1;
                let previous = core::mem::replace(&mut graph.nodes[to as usize].last_in_edge, edge);
                let from = from as u32 | if side == mover { 0 } else { CHANGES_TURN };
                graph.in_edges.push(InEdge { from, previous }, &mut graph.cap)?;
            }
            from += 1;
        }
        Ok(graph)
    }

    /// Settles the most extreme values first, as Dijkstra's algorithm settles the nearest. A player takes the first
    /// settled move that favours it, or else the last one of all. What is never settled is a draw.
    fn propagate(&mut self, rules: &R, mut graph: Graph, mut meter: Meter<'_>) -> Result<(), Stop> {
        self.values = filled(self.states.len(), || Value::DRAW)?;
        let mut settled = BinaryHeap::new();
        settled.try_reserve_exact(self.states.len()).map_err(OutOfMemory::from)?;
        for (index, (state, node)) in self.states.iter().zip(graph.nodes.iter()).enumerate() {
            let payoff =
                if node.unresolved == 0 && rules.turn(state).is_none() { rules.payoff(state, node.mover) } else { 0 };
            if payoff.unsigned_abs() > Value::MAX_PAYOFF.unsigned_abs() {
                return Err(Stop::Unsupported);
            }
            if payoff != 0 {
                self.values[index] = Value::new(payoff, 0);
                settled.push((Value::new(payoff.abs(), 0), index as u32));
            }
        }
        while let Some((size, index)) = settled.pop() {
            meter.tick()?;
            if size.plies() == Some(Value::MAX_PLIES) {
                return Err(Stop::Depth);
            }
            let value = self.values[index as usize].delayed(1);
            let mut edge = graph.nodes[index as usize].last_in_edge;
            while edge != NO_EDGE {
                let InEdge { from, previous } = graph.in_edges[edge as usize];
                edge = previous;
                let (from, value) = (from & !CHANGES_TURN, if from & CHANGES_TURN == 0 { value } else { -value });
                let parent = &mut graph.nodes[from as usize];
                if parent.unresolved == 0 {
                    continue;
                }
                parent.unresolved = if value > Value::DRAW { 0 } else { parent.unresolved - 1 };
                if parent.unresolved == 0 {
                    self.values[from as usize] = value;
                    settled.push((size.delayed(1), from));
                }
            }
        }
        Ok(())
    }
}

/// The value of a finished game.
fn final_value<R: Rules>(rules: &R, state: &R::State) -> Value {
    Value::new(rules.payoff(state, rules.side_to_move(state)), 0)
}
