//! Static analysis of a position. Fill-in of dead and captured cells, virtual connections, mustplay and the pruning of
//! dominated moves together give the winner, or the moves that must be searched.

use alloc::vec::Vec;

use search_core::bitboard::Bitboard;
use search_core::{Budget, try_vec};

use crate::Colour;
use crate::board::{Board, Stones, cells, has, one};
use crate::hsearch::{Effort, HSearch, Until};
use crate::inferior::InferiorAnalyser;
use crate::patterns::{self, Rings};
use crate::resistance::Circuit;

/// What analysis proves of an unfinished position in which no swap is to come.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Verdict<B> {
    /// The side to move wins by playing here.
    WinsAt(usize),
    /// The colour wins whatever the next move is, using no empty cells but these.
    Decided(Colour, B),
    /// If the side to move can win, it can with one of these moves. There is at least one.
    Open(B),
}

/// The verdict of the patterns of each cell's six neighbours alone, which takes under a microsecond and no memory.
#[inline]
pub(crate) fn analyse_locally<B: Bitboard>(board: &Board<B>, stones: &Stones<B>, mover: Colour) -> Verdict<B> {
    immediate(board, stones, mover).unwrap_or_else(|| {
        let filled = patterns::filled(board, *stones);
        let empty = board.empty(&filled);
        if let Some(winner) = board.winner(&filled) {
            return Verdict::Decided(winner, board.empty(stones) & filled[winner.index()]);
        }
        let threats = board.winning_cells(&filled, mover.opponent());
        if let Some(cell) = cells(board.winning_cells(&filled, mover)).next() {
            return Verdict::WinsAt(cell);
        }
        let wanted = if threats.is_empty() { empty } else { threats };
        let moves = wanted & !Rings::new(board, &filled, mover.opponent()).vulnerable(board);
        if moves.is_empty() || threats.has_several() {
            Verdict::Decided(mover.opponent(), board.empty(stones))
        } else {
            Verdict::Open(moves)
        }
    })
}

fn immediate<B: Bitboard>(board: &Board<B>, stones: &Stones<B>, mover: Colour) -> Option<Verdict<B>> {
    cells(board.winning_cells(stones, mover)).next().map(Verdict::WinsAt)
}

/// The working memory of the full analysis.
#[derive(Clone, Debug)]
pub(crate) struct Analyser<B> {
    pub(crate) inferior: InferiorAnalyser<B>,
    /// By colour.
    pub(crate) connections: [HSearch<B>; 2],
    /// The position after fill-in, if the last analysis found both colours' connections in it and no winner.
    pub(crate) open_position: Option<Stones<B>>,
    /// Whether its budget let it find them all.
    pub(crate) is_complete: bool,
    pub(crate) circuit: Circuit,
    /// How much current each cell carries.
    pub(crate) cell_currents: Vec<f32>,
}

impl<B: Bitboard> Analyser<B> {
    fn fixed_bytes(cells: usize) -> usize {
        InferiorAnalyser::<B>::bytes(cells) + Circuit::bytes(cells) + 4 * cells
    }

    /// The memory beyond which it gains nothing.
    pub(crate) fn max_useful_bytes(cells: usize) -> usize {
        Self::fixed_bytes(cells) + 2 * HSearch::<B>::max_useful_bytes(cells)
    }

    /// None if `bytes` are too few, or the allocator refuses.
    pub(crate) fn new(cells: usize, bytes: usize) -> Option<Self> {
        let each = bytes.checked_sub(Self::fixed_bytes(cells))? / 2;
        Some(Self {
            connections: [HSearch::new(cells, each)?, HSearch::new(cells, each)?],
            inferior: InferiorAnalyser::new(cells)?,
            circuit: Circuit::new(cells)?,
            cell_currents: try_vec(0.0, cells).ok()?,
            open_position: None,
            is_complete: false,
        })
    }

    pub(crate) fn set_effort(&mut self, effort: Effort) {
        self.connections.iter_mut().for_each(|connections| connections.effort = effort);
    }

    /// Sets `cell_currents` to the sum of both colours', if the last analysis left an open position.
    pub(crate) fn sum_currents(&mut self, board: &Board<B>) {
        if let Some(stones) = &self.open_position {
            self.cell_currents.fill(0.0);
            for connections in &self.connections {
                self.circuit.add_currents(connections, board.empty(stones), &mut self.cell_currents);
            }
        }
    }

    /// Unless `exhaustive`, a lone candidate is returned without asking whether it wins. Each of the two H-searches may
    /// take the whole of `budget`.
    pub(crate) fn analyse(
        &mut self,
        board: &Board<B>,
        stones: &Stones<B>,
        mover: Colour,
        exhaustive: bool,
        budget: &Budget<'_>,
    ) -> Verdict<B> {
        self.open_position = None;
        if let Some(verdict) = immediate(board, stones, mover) {
            return verdict;
        }
        let (other, filled) = (mover.opponent(), self.inferior.fill(board, *stones));
        let given = |colour: Colour| board.empty(stones) & (filled.stones[colour.index()] | filled.dead);
        if let Some(winner) = filled.winner {
            return Verdict::Decided(winner, given(winner));
        }
        let empty = board.empty(&filled.stones);
        let opposing = &mut self.connections[other.index()];
        self.is_complete = opposing.run(board, &filled.stones, other, Until::Full, budget);
        if let Some(carrier) = opposing.winning_carrier() {
            return Verdict::Decided(other, carrier | given(other));
        }
        let moves = self.inferior.undominated(board, &filled.stones, mover, empty & opposing.mustplay());
        if moves.is_empty() {
            return Verdict::Decided(other, board.empty(stones));
        }
        if !moves.has_several() && !exhaustive {
            return Verdict::Open(moves);
        }

        let own = &mut self.connections[mover.index()];
        self.is_complete &=
            own.run(board, &filled.stones, mover, if exhaustive { Until::Full } else { Until::Semi }, budget);
        if let Some(carrier) = own.winning_carrier() {
            return Verdict::Decided(mover, carrier | given(mover));
        }
        if let Some((key, _)) = own.winning_semi() {
            return Verdict::WinsAt(key);
        }
        self.open_position = Some(filled.stones);
        Verdict::Open(without_symmetric_moves(board, stones, moves))
    }
}

/// In a position that is unchanged by a rotation of 180 degrees, one of each two opposite moves is enough.
fn without_symmetric_moves<B: Bitboard>(board: &Board<B>, stones: &Stones<B>, moves: B) -> B {
    if stones.iter().any(|&set| board.rotated(set) != set) {
        return moves;
    }
    let opposite = |cell| board.size.area() - 1 - cell;
    cells(moves)
        .filter(|&cell| opposite(cell) < cell && has(moves, opposite(cell)))
        .fold(moves, |kept, cell| kept ^ one(cell))
}
