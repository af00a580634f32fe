//! Inferior cell analysis: dead, captured, vulnerable and dominated cells (Björnsson, Hayward, Johanson and van
//! Rijswijck, 2006), from each colour's graph of empty cells.
//!
//! In a colour's graph two empty cells are linked if they touch each other, the same group of that colour, or the same
//! edge. A cell whose links are all linked to each other (a simplicial vertex) is on no shortest chain however the
//! board fills, so it is dead: its colour cannot change the winner. The rest follows from asking which single stones
//! would kill a cell, that is, make it dead.

use alloc::vec::Vec;

use search_core::bitboard::Bitboard;
use search_core::try_vec;

use crate::Colour;
use crate::board::{Board, Stones, cells, has, one, set_of};
use crate::patterns;

/// One colour's graph of the empty cells.
#[derive(Clone, Debug)]
struct CellGraph<B> {
    /// Each empty cell's links, and the cell itself.
    neighbours: Vec<B>,
    /// The empty cells linked to each edge.
    ends: [B; 2],
}

impl<B: Bitboard> CellGraph<B> {
    fn build(&mut self, board: &Board<B>, stones: &Stones<B>, colour: Colour) {
        let empty = board.empty(stones);
        let edges = board.edges[colour.index()];
        for cell in cells(empty) {
            self.neighbours[cell] = board.dilate(one(cell)) & empty;
        }
        self.ends = edges.map(|edge| edge & empty);
        for group in board.groups(stones[colour.index()]) {
            let around = board.dilate(group) & empty;
            match edges.iter().position(|&edge| edge.meets(group)) {
                Some(end) => self.ends[end] |= around,
                None => self.link(around),
            }
        }
        self.link(self.ends[0]);
        self.link(self.ends[1]);
    }

    fn link(&mut self, set: B) {
        for cell in cells(set) {
            self.neighbours[cell] |= set;
        }
    }

    /// The cells that are linked to everything that `cell` is linked to, itself among them. A
    /// stone of this colour on any of the others kills it.
    fn dominators(&self, cell: usize) -> B {
        let mut covers = self.neighbours[cell];
        let mut rest = covers;
        for end in self.ends {
            if has(end, cell) {
                covers &= end;
                rest &= !end;
            }
        }
        cells(rest).fold(covers, |covers, link| covers & self.neighbours[link])
    }

    /// The cells where a stone of the other colour kills `cell`.
    fn cuts(&self, cell: usize) -> B {
        let neighbours = self.neighbours[cell];
        let mut ends = self.ends.into_iter().filter(|&end| has(end, cell));
        if let Some(end) = ends.next() {
            let outward = neighbours & !end;
            return if outward.count() == 1 && ends.next().is_none() { outward } else { B::EMPTY };
        }
        // The stone must be one of every two links that are not linked to each other.
        let mut cuts = neighbours ^ one(cell);
        for link in cells(neighbours) {
            let apart = neighbours & !self.neighbours[link];
            if !apart.is_empty() {
                cuts &= if apart.count() == 1 { apart | one(link) } else { one(link) };
                if cuts.is_empty() {
                    break;
                }
            }
        }
        cuts
    }
}

/// A position with its dead and captured cells filled, which has the same winner whoever moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FillIn<B> {
    pub(crate) stones: Stones<B>,
    /// The cells that were filled because they were dead.
    pub(crate) dead: B,
    /// The colour whose edges the filled position joins.
    pub(crate) winner: Option<Colour>,
}

/// Working memory for finding inferior cells.
#[derive(Clone, Debug)]
pub(crate) struct InferiorAnalyser<B> {
    graphs: [CellGraph<B>; 2],
    /// For each colour and empty cell, where a stone of that colour kills the cell.
    killers: [Vec<B>; 2],
}

impl<B: Bitboard> InferiorAnalyser<B> {
    pub(crate) fn bytes(cells: usize) -> usize {
        4 * cells * size_of::<B>()
    }

    pub(crate) fn new(cells: usize) -> Option<Self> {
        let sets = || try_vec(B::EMPTY, cells).ok();
        let graph = || Some(CellGraph { neighbours: sets()?, ends: [B::EMPTY; 2] });
        Some(Self { graphs: [graph()?, graph()?], killers: [sets()?, sets()?] })
    }

    /// Fills dead and captured cells until none is left or a colour has won.
    pub(crate) fn fill(&mut self, board: &Board<B>, mut stones: Stones<B>) -> FillIn<B> {
        let mut dead = B::EMPTY;
        loop {
            stones = patterns::filled(board, stones);
            let winner = board.winner(&stones);
            let before = stones;
            if winner.is_none() {
                dead |= self.fill_once(board, &mut stones);
            }
            if stones == before {
                return FillIn { stones, dead, winner };
            }
        }
    }

    /// Fills as far as a proof that `prover` wins can follow. Dead cells go to the other colour, which needs no
    /// argument. The prover gets only pairs that its own graph shows to be captured, and `note` is given each in turn.
    pub(crate) fn fill_for(
        &mut self,
        board: &Board<B>,
        mut stones: Stones<B>,
        prover: Colour,
        mut note: impl FnMut(B),
    ) -> Stones<B> {
        let (own, other) = (prover.index(), prover.opponent().index());
        while board.winner(&stones).is_none() {
            let (before, mut filled) = (stones, stones);
            let dead = self.fill_once(board, &mut filled);
            stones[other] = filled[other] | dead;
            for cell in cells(board.empty(&stones)) {
                let open = board.empty(&stones);
                let mut partners = cells(self.dominators(prover, cell) & open);
                if let Some(partner) = partners.find(|&partner| has(self.dominators(prover, partner) & open, cell)) {
                    stones[own] |= one::<B>(cell) | one(partner);
                    note(one::<B>(cell) | one(partner));
                }
            }
            if stones == before {
                break;
            }
        }
        stones
    }

    /// The cells where a stone of `colour` kills the empty `cell` by that colour's own graph, as it was last built.
    fn dominators(&self, colour: Colour, cell: usize) -> B {
        self.graphs[colour.index()].dominators(cell) ^ one(cell)
    }

    /// Returns the dead cells among those it fills. A dead cell stays dead whatever is added, so
    /// one look at the graphs justifies all of them.
    fn fill_once(&mut self, board: &Board<B>, stones: &mut Stones<B>) -> B {
        let empty = board.empty(stones);
        for colour in Colour::BOTH {
            self.graphs[colour.index()].build(board, stones, colour);
        }
        let mut dead = B::EMPTY;
        for cell in cells(empty) {
            for own in 0..2 {
                let graph = &self.graphs[own];
                let covers = graph.dominators(cell);
                let wins = has(graph.ends[0] & graph.ends[1], cell);
                if covers == graph.neighbours[cell] && !wins && !has(dead, cell) {
                    // As the other colour's stone it leaves this graph smaller and no better linked.
                    dead |= one(cell);
                    stones[1 - own] |= one(cell);
                }
                self.killers[own][cell] = (covers ^ one(cell)) | self.graphs[1 - own].cuts(cell);
            }
        }
        let mut open = empty & !dead;
        for (killers, stones) in self.killers.iter().zip(stones) {
            for cell in cells(open) {
                let mut partners = cells(killers[cell] & open);
                if let Some(partner) = partners.find(|&partner| has(killers[partner] & open, cell)) {
                    let pair = one::<B>(cell) | one(partner);
                    *stones |= pair;
                    open &= !pair;
                }
            }
        }
        dead
    }

    /// The moves of `wanted` that `mover` need try in the undecided position that [`Self::fill`]
    /// last returned. If every winning move is in `wanted` and there is one, one is kept.
    pub(crate) fn undominated(&self, board: &Board<B>, stones: &Stones<B>, mover: Colour, wanted: B) -> B {
        let mut kept = self.invulnerable(wanted, mover);
        for cell in cells(kept) {
            if self.killers[mover.index()][cell].meets(kept) {
                kept ^= one(cell);
            }
        }
        // A move that captures a cell is at least as good as a move on that cell.
        for cell in cells(kept) {
            if !has(kept, cell) {
                continue;
            }
            let mut gained = one(cell);
            loop {
                let captured = patterns::captured_with(board, stones, mover, gained);
                if gained.covers(captured) {
                    break;
                }
                gained |= captured;
            }
            kept = (kept & !gained) | one(cell);
        }
        kept
    }

    /// The cells of `wanted` where no reply kills a stone of `mover`. A player who can win can do
    /// so with such a move: after the killing reply it faces the same position with two more
    /// stones against it, and what wins there wins here.
    pub(crate) fn invulnerable(&self, wanted: B, mover: Colour) -> B {
        let replies = &self.killers[mover.opponent().index()];
        set_of(cells(wanted).filter(|&cell| replies[cell].is_empty()))
    }
}
