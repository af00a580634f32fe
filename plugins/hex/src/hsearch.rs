//! H-search (Anshelevich, 2002): the virtual connections of one colour.
//!
//! Two points (empty cells, groups or edges) have a *full* connection if the colour can join them
//! moving second, and a *semi* connection if it can moving first, playing only in a set of empty
//! cells, the *carrier*. An empty end counts as already played. Touching points are fully
//! connected, and two rules build the rest:
//!
//! - AND: full connections on either side of a point, with disjoint carriers, make a full one if
//!   the point is a group and a semi one if it is empty.
//! - OR: semi connections whose carriers have no cell in common make a full one.
//!
//! In both rules, carriers may overlap in cells that a stone on an end or on the middle point would capture. Every
//! limit here only loses connections, so what is found is always true.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use arrayvec::ArrayVec;
use search_core::bitboard::Bitboard;
use search_core::{Budget, try_vec};

use crate::board::{Board, Stones, cells, has, one};
use crate::carriers::{Carriers, List};
use crate::{Colour, patterns};

/// Past these lengths a list takes only a carrier that avoids a cell which all its others share.
const FULL_SOFT_LIMIT: usize = 6;
const SEMI_SOFT_LIMIT: usize = 32;
const SEMI_LIMIT: usize = 48;

/// How many connections a search looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    Thorough,
    /// The AND rule joins two empty cells through a third only by carriers no larger than a bridge's. Most of the work
    /// is on such pairs, and few connections of a group or an edge need the longer ones.
    Quick,
}

/// What is known between two points.
#[derive(Clone, Copy, Debug)]
struct Pair<B> {
    fulls: List,
    semis: List,
    /// The cells in every full carrier, and those in every carrier of either kind.
    in_fulls: B,
    in_all: B,
    awaits_and: bool,
    awaits_or: bool,
}

impl<B: Bitboard> Pair<B> {
    fn unknown() -> Self {
        let (none, every) = (List::EMPTY, !B::EMPTY);
        Self { fulls: none, semis: none, in_fulls: every, in_all: every, awaits_and: false, awaits_or: false }
    }
}

/// When the search may stop early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Until {
    /// The edges have a connection of either kind: enough for the side to move.
    Semi,
    /// The edges have a full connection.
    Full,
}

/// A connection, as the search finds it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found<B> {
    pub(crate) ends: [u16; 2],
    /// The first move of a semi connection.
    pub(crate) key: Option<u16>,
    pub(crate) carrier: B,
}

impl<B> Found<B> {
    pub(crate) fn joins(&self, [x, y]: [u16; 2]) -> bool {
        self.ends == [x, y] || self.ends == [y, x]
    }
}

/// Is told each connection that a search keeps, so that a proof can retrace it. `()` ignores them, at no cost.
pub(crate) trait Log<B> {
    #[inline(always)]
    fn clear(&mut self) {}

    #[inline(always)]
    fn record(&mut self, _found: Found<B>) {}
}

impl<B> Log<B> for () {}

/// The search and its results. A point is numbered by its cell, a group by its lowest cell, and the
/// two edges follow the cells; a group that touches an edge is part of that edge.
#[derive(Debug)]
pub(crate) struct HSearch<B, L = ()> {
    cells: usize,
    pub(crate) effort: Effort,
    /// For every two points, their index in `pairs`; index 0 stands for nothing known.
    pair_indices: Vec<u16>,
    pairs: Vec<Pair<B>>,
    pair_limit: usize,
    carriers: Carriers<B>,
    /// For each point, the cells and groups fully connected to it.
    partners: Vec<B>,
    /// Those of them with a carrier that the [`Effort`] allows between empty cells.
    close_partners: Vec<B>,
    /// For each point, the cell itself if it is empty, and what a stone there captures.
    own_cell: Vec<B>,
    captures: Vec<B>,
    groups: B,
    and_queue: VecDeque<[u16; 2]>,
    or_queue: VecDeque<[u16; 2]>,
    /// The key (first move) and carrier of the smallest semi connection between the edges.
    winning_semi: Option<(usize, B)>,
    pub(crate) log: L,
}

/// A clone has the same capacity, so that it never allocates either.
impl<B: Clone> Clone for HSearch<B> {
    fn clone(&self) -> Self {
        let mut pairs = Vec::with_capacity(self.pair_limit);
        pairs.extend_from_slice(&self.pairs);
        let [and_queue, or_queue] = [&self.and_queue, &self.or_queue].map(|waiting| {
            let mut queue = VecDeque::with_capacity(self.pair_limit);
            queue.extend(waiting);
            queue
        });
        Self {
            pair_indices: self.pair_indices.clone(),
            pairs,
            carriers: self.carriers.clone(),
            partners: self.partners.clone(),
            close_partners: self.close_partners.clone(),
            own_cell: self.own_cell.clone(),
            captures: self.captures.clone(),
            groups: self.groups.clone(),
            and_queue,
            or_queue,
            winning_semi: self.winning_semi.clone(),
            ..*self
        }
    }
}

impl<B: Bitboard> HSearch<B> {
    /// Capacity for carriers, as an average over the pairs.
    const CARRIERS_A_PAIR: usize = 24;
    const PAIR_BYTES: usize = size_of::<Pair<B>>() + 8 + Self::CARRIERS_A_PAIR * size_of::<B>();

    fn fixed_bytes(cells: usize) -> usize {
        (cells + 2) * (2 * (cells + 2) + 4 * size_of::<B>())
    }

    /// The memory beyond which the search gains next to nothing.
    pub(crate) fn max_useful_bytes(cells: usize) -> usize {
        Self::fixed_bytes(cells) + (cells + 2) * (cells + 2).min(128) / 2 * Self::PAIR_BYTES
    }

    /// A search within `bytes`, or none if they cannot even hold the touching points.
    pub(crate) fn new(cells: usize, bytes: usize) -> Option<Self> {
        Self::with_log(cells, bytes, ())
    }
}

impl<B: Bitboard, L: Log<B>> HSearch<B, L> {
    /// As [`HSearch::new`]. The memory of `log` is not counted.
    pub(crate) fn with_log(cells: usize, bytes: usize, log: L) -> Option<Self> {
        let points = cells + 2;
        let bytes = bytes.min(HSearch::<B>::max_useful_bytes(cells));
        let pair_limit = bytes.checked_sub(HSearch::<B>::fixed_bytes(cells))? / HSearch::<B>::PAIR_BYTES;
        if pair_limit < points * points.min(8) / 2 {
            return None;
        }
        let mut search = Self {
            cells,
            effort: Effort::Thorough,
            pair_indices: try_vec(0, points * points).ok()?,
            pairs: Vec::new(),
            pair_limit,
            carriers: Carriers::new(pair_limit * HSearch::<B>::CARRIERS_A_PAIR)?,
            partners: try_vec(B::EMPTY, points).ok()?,
            close_partners: try_vec(B::EMPTY, points).ok()?,
            own_cell: try_vec(B::EMPTY, points).ok()?,
            captures: try_vec(B::EMPTY, points).ok()?,
            groups: B::EMPTY,
            and_queue: VecDeque::new(),
            or_queue: VecDeque::new(),
            winning_semi: None,
            log,
        };
        search.pairs.try_reserve_exact(pair_limit).ok()?;
        search.and_queue.try_reserve_exact(pair_limit).ok()?;
        search.or_queue.try_reserve_exact(pair_limit).ok()?;
        Some(search)
    }

    /// Finds the connections of `colour` in a position that it has not yet won. Returns false if `budget` cut it short.
    pub(crate) fn run(
        &mut self,
        board: &Board<B>,
        stones: &Stones<B>,
        colour: Colour,
        until: Until,
        budget: &Budget<'_>,
    ) -> bool {
        let mut meter = budget.start();
        self.start(board, stones, colour);
        loop {
            let edges = self.between_edges();
            let done = match until {
                Until::Semi => edges.fulls.len() + edges.semis.len() > 0,
                Until::Full => edges.fulls.len() > 0,
            };
            if done || meter.tick().is_err() {
                return done;
            } else if let Some([x, y]) = self.and_queue.pop_front() {
                self.apply_and_rule(x.into(), y.into());
            } else if let Some([x, y]) = self.or_queue.pop_front() {
                self.apply_or_rule(x.into(), y.into());
            } else {
                return true;
            }
        }
    }

    pub(crate) fn edge(&self, end: usize) -> usize {
        self.cells + end
    }

    /// The empty cells and groups fully connected to `point`.
    pub(crate) fn partners(&self, point: usize) -> B {
        self.partners[point]
    }

    /// Whether a semi connection is known between two points.
    pub(crate) fn has_semi(&self, x: usize, y: usize) -> bool {
        self.pairs[self.pair_index(x, y)].semis.len() > 0
    }

    /// The cells that a stone on `point` captures; none unless it is an empty cell.
    pub(crate) fn captures(&self, point: usize) -> B {
        self.captures[point]
    }

    /// The lowest cell of each group that touches no edge.
    pub(crate) fn groups(&self) -> B {
        self.groups
    }

    /// The smallest carrier of a full connection between the edges.
    pub(crate) fn winning_carrier(&self) -> Option<B> {
        self.carriers.get(self.between_edges().fulls).iter().copied().min_by_key(|set| set.count())
    }

    /// The key (first move) and carrier of the smallest semi connection between the edges.
    pub(crate) fn winning_semi(&self) -> Option<(usize, B)> {
        self.winning_semi
    }

    /// The mustplay region: the cells in every connection between the edges. The opponent loses by playing elsewhere.
    pub(crate) fn mustplay(&self) -> B {
        if self.winning_carrier().is_some() { B::EMPTY } else { self.between_edges().in_all }
    }

    fn between_edges(&self) -> &Pair<B> {
        &self.pairs[self.pair_index(self.edge(0), self.edge(1))]
    }

    #[inline(always)]
    fn pair_index(&self, x: usize, y: usize) -> usize {
        self.pair_indices[x * (self.cells + 2) + y].into()
    }

    #[inline]
    fn add_pair(&mut self, x: usize, y: usize) -> Option<usize> {
        let pair_index = self.pairs.len();
        if pair_index == self.pair_limit {
            return None;
        }
        self.pairs.push(Pair::unknown());
        self.pair_indices[x * (self.cells + 2) + y] = pair_index as u16;
        self.pair_indices[y * (self.cells + 2) + x] = pair_index as u16;
        Some(pair_index)
    }

    fn start(&mut self, board: &Board<B>, stones: &Stones<B>, colour: Colour) {
        self.pair_indices.fill(0);
        self.pairs.clear();
        self.pairs.push(Pair::unknown());
        self.add_pair(self.edge(0), self.edge(1));
        self.carriers.clear();
        self.log.clear();
        for sets in [&mut self.partners, &mut self.close_partners, &mut self.own_cell, &mut self.captures] {
            sets.fill(B::EMPTY);
        }
        self.and_queue.clear();
        self.or_queue.clear();
        (self.groups, self.winning_semi) = (B::EMPTY, None);

        let empty = board.empty(stones);
        let mut interior = stones[colour.index()];
        for (end, edge) in board.edges[colour.index()].into_iter().enumerate() {
            let attached = board.flood(edge, interior);
            interior ^= attached;
            self.add_adjacent(self.edge(end), (edge | board.dilate(attached)) & empty);
        }
        for group in board.groups(interior) {
            let Some(point) = cells(group).next() else { continue };
            self.groups |= one(point);
            self.add_adjacent(point, board.dilate(group) & empty);
        }
        for cell in cells(empty) {
            self.own_cell[cell] = one(cell);
            self.captures[cell] = patterns::captured_with(board, stones, colour, one(cell));
            self.add_adjacent(cell, board.dilate(one(cell)) & empty & !one::<B>(cell));
        }
    }

    fn add_adjacent(&mut self, point: usize, neighbours: B) {
        for neighbour in cells(neighbours) {
            self.add_full(point, neighbour, B::EMPTY);
        }
    }

    /// Applies the AND rule to the full connections between `x` and `y` that have not had it.
    fn apply_and_rule(&mut self, x: usize, y: usize) {
        let pair_index = self.pair_index(x, y);
        while usize::from(self.pairs[pair_index].fulls.processed) < self.pairs[pair_index].fulls.len() {
            let fulls = self.pairs[pair_index].fulls;
            let carrier = self.carriers.at(fulls, fulls.processed.into());
            self.pairs[pair_index].fulls.processed += 1;
            let joins_empty_cells = !(self.own_cell[x].is_empty() || self.own_cell[y].is_empty());
            for (end, middle) in [(x, y), (y, x)] {
                if middle < self.cells {
                    let mut onward = self.partners[middle] & !carrier;
                    if joins_empty_cells {
                        onward &=
                            self.groups | if self.is_close(carrier) { self.close_partners[middle] } else { B::EMPTY };
                    }
                    for far in cells(onward) {
                        self.combine(end, middle, far, carrier);
                    }
                    self.combine(end, middle, self.edge(0), carrier);
                    self.combine(end, middle, self.edge(1), carrier);
                }
            }
        }
        self.pairs[pair_index].awaits_and = false;
    }

    #[inline(always)]
    fn is_close(&self, carrier: B) -> bool {
        self.effort == Effort::Thorough || carrier.count() <= 2
    }

    /// The AND rule for `first`, from `end` to `middle`, and each processed connection from `middle` to `far`.
    #[inline(always)]
    fn combine(&mut self, end: usize, middle: usize, far: usize, first: B) {
        let onward = &self.pairs[self.pair_index(middle, far)];
        let seconds = onward.fulls;
        let ends = self.own_cell[end] | self.own_cell[far];
        let captures = [self.captures[middle], self.captures[end], self.captures[far]];
        let forbidden = (first & !(captures[0] | captures[1] | captures[2])) | self.own_cell[end];
        if far == end || onward.in_fulls.meets(forbidden) {
            return;
        }
        for index in 0..seconds.processed.into() {
            let second = self.carriers.at(seconds, index);
            if second.meets(forbidden) {
                continue;
            }
            let mut carrier = first | second;
            let mut shared = first & second;
            if !shared.is_empty() {
                for captured in captures {
                    if shared.meets(captured) {
                        carrier |= captured & !ends;
                        shared &= !captured;
                    }
                }
            }
            if has(self.groups, middle) {
                self.add_full(end, far, carrier);
            } else {
                self.add_semi(end, far, middle, carrier | one(middle));
            }
        }
    }

    #[inline]
    fn add_full(&mut self, x: usize, y: usize, carrier: B) {
        let pair_index = self.pair_index(x, y);
        let known = &self.pairs[pair_index];
        if carrier.covers(known.in_fulls) {
            let fulls = self.carriers.get(known.fulls);
            let improves = || fulls.iter().any(|&full| full.covers(carrier));
            if fulls.iter().any(|&full| carrier.covers(full)) || (fulls.len() >= FULL_SOFT_LIMIT && !improves()) {
                return;
            }
        }
        let Some(pair_index) = (if pair_index == 0 { self.add_pair(x, y) } else { Some(pair_index) }) else {
            return;
        };
        let pair = &mut self.pairs[pair_index];
        self.carriers.drop_supersets(&mut pair.fulls, carrier);
        if !self.carriers.push(&mut pair.fulls, carrier) {
            return;
        }
        self.carriers.drop_supersets(&mut pair.semis, carrier);
        self.log.record(Found { ends: [x as u16, y as u16], key: None, carrier });
        pair.in_fulls &= carrier;
        pair.in_all &= carrier;
        if !core::mem::replace(&mut pair.awaits_and, true) {
            self.and_queue.push_back([x as u16, y as u16]);
        }
        for (point, partner) in [(x, y), (y, x)] {
            if partner < self.cells {
                self.partners[point] |= one(partner);
                if self.is_close(carrier) {
                    self.close_partners[point] |= one(partner);
                }
            }
        }
    }

    #[inline]
    fn add_semi(&mut self, x: usize, y: usize, key: usize, carrier: B) {
        let pair_index = self.pair_index(x, y);
        let known = &self.pairs[pair_index];
        // A carrier that avoids a cell common to all the others can hold none of them.
        if carrier.covers(known.in_all) {
            let holds = |list| self.carriers.get(list).iter().any(|&set| carrier.covers(set));
            if known.semis.len() >= SEMI_SOFT_LIMIT || holds(known.fulls) || holds(known.semis) {
                return;
            }
        }
        let Some(pair_index) = (if pair_index == 0 { self.add_pair(x, y) } else { Some(pair_index) }) else {
            return;
        };
        let pair = &mut self.pairs[pair_index];
        self.carriers.drop_supersets(&mut pair.semis, carrier);
        if pair.semis.len() == SEMI_LIMIT || !self.carriers.push(&mut pair.semis, carrier) {
            return;
        }
        self.log.record(Found { ends: [x as u16, y as u16], key: Some(key as u16), carrier });
        pair.in_all &= carrier;
        let captured = self.captures[x] | self.captures[y];
        if captured.covers(pair.in_all) && !core::mem::replace(&mut pair.awaits_or, true) {
            self.or_queue.push_back([x as u16, y as u16]);
        }
        if x.min(y) >= self.cells && self.winning_semi.is_none_or(|(_, set)| carrier.count() < set.count()) {
            self.winning_semi = Some((key, carrier));
        }
    }

    /// The OR rule: finds a full connection, then one without each cell that all so far share.
    fn apply_or_rule(&mut self, x: usize, y: usize) {
        let pair_index = self.pair_index(x, y);
        self.pairs[pair_index].awaits_or = false;
        let ends = self.own_cell[x] | self.own_cell[y];
        let captures = [self.captures[x] & !ends, self.captures[y] & !ends];
        let mut semis: ArrayVec<B, SEMI_LIMIT> =
            self.carriers.get(self.pairs[pair_index].semis).iter().copied().collect();
        semis.sort_unstable_by_key(|semi| semi.count());
        if self.pairs[pair_index].fulls.len() == 0 {
            match union(&semis, B::EMPTY, captures) {
                Some(carrier) => self.add_full(x, y, carrier),
                None => return,
            }
        }
        if self.pairs[pair_index].fulls.len() == 0 {
            return;
        }
        for cell in cells(self.pairs[pair_index].in_fulls) {
            if has(self.pairs[pair_index].in_fulls, cell)
                && let Some(carrier) = union(&semis, one(cell), captures)
            {
                self.add_full(x, y, carrier);
            }
        }
    }
}

/// A small union of `semis`, smallest first, that avoids `without` and whose parts have no cell in
/// common but captured ones.
#[inline]
fn union<B: Bitboard>(semis: &[B], without: B, captures: [B; 2]) -> Option<B> {
    let captures = captures.map(|set| if set.meets(without) { B::EMPTY } else { set });
    let captured = captures[0] | captures[1];
    let usable = || semis.iter().copied().filter(|&semi| !semi.meets(without));
    if !captured.covers(usable().fold(!B::EMPTY, |common, semi| common & semi)) {
        return None;
    }
    let first = usable().next()?;
    let (mut carrier, mut common) = (first, first);
    while !captured.covers(common) {
        let open = common & !captured;
        let next = usable()
            .filter(|&semi| !semi.covers(open))
            .min_by_key(|&semi| (semi & !carrier).count() + (semi & open).count())?;
        (carrier, common) = (carrier | next, common & next);
    }
    for set in captures {
        if common.meets(set) {
            (carrier, common) = (carrier | set, common & !set);
        }
    }
    Some(carrier)
}
