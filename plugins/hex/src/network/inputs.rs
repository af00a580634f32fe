//! What the network is told of each cell: the stones, and what static analysis has found.
//!
//! Everything is seen from the mover's side, with White's board mirrored so that it too joins top and bottom.

use alloc::vec::Vec;

use search_core::bitboard::Bitboard;
use search_core::try_vec;

use super::layer::{Layout, Row, ZEROS};
use crate::analysis::Analyser;
use crate::board::{Board, cells, one};
use crate::{Colour, Size};

/// Whether static analysis leaves the cell as a move to try.
pub(super) const CANDIDATE: usize = 0;
pub(super) const LAST_MOVE: usize = 1;
/// The same in every cell: the logarithm of the mover's current over the opponent's, and whether the opponent has a
/// semi connection between its edges.
pub(super) const LEAD: usize = 2;
const THREAT: usize = 3;
/// Where the channels of each side start, the mover's first. The constants below count from there.
pub(super) const SIDES: [usize; 2] = [4, 14];
const STONE: usize = 0;
const NEAR_EDGE: usize = 1;
/// The cell's share of the side's current, as its square root and on a logarithmic scale.
pub(super) const CURRENT: usize = 2;
pub(super) const LOG_CURRENT: usize = 3;
/// From 1 at the side's first edge to -1 at its second.
pub(super) const VOLTAGE: usize = 4;
/// The full connections to the edges: their number, and the first less the second.
const EDGES: usize = 5;
pub(super) const WHICH_EDGE: usize = 6;
/// The edges with only a semi connection.
const SEMI_EDGES: usize = 7;
/// The cells, and the groups, with a full connection.
const PARTNERS: usize = 8;
const GROUPS: usize = 9;

#[derive(Clone, Debug)]
pub(crate) struct Inputs {
    size: Size,
    mover: Colour,
    /// By slot.
    pub(super) rows: Vec<Row>,
}

impl Inputs {
    pub(super) fn new(size: Size) -> Option<Self> {
        Some(Self { size, mover: Colour::Black, rows: try_vec(ZEROS, Layout::of(size).slots()).ok()? })
    }

    pub(super) fn layout(&self) -> Layout {
        let Layout { width, height } = Layout::of(self.size);
        if self.mover == Colour::Black { Layout { width, height } } else { Layout { width: height, height: width } }
    }

    pub(super) fn slot(&self, cell: usize) -> usize {
        let cell = self.size.cell(cell);
        let cell = if self.mover == Colour::Black { cell } else { cell.mirrored() };
        self.layout().slot(cell.column(), cell.row())
    }

    /// Describes the position that `analyser` last saw, or returns false unless it finished with an open one.
    pub(crate) fn describe<B: Bitboard>(
        &mut self,
        board: &Board<B>,
        analyser: &mut Analyser<B>,
        mover: Colour,
        candidates: B,
        last: Option<usize>,
    ) -> bool {
        let Some(stones) = analyser.open_position.filter(|_| analyser.is_complete) else { return false };
        self.mover = mover;
        self.rows.fill(ZEROS);
        let [own, opposing] = [(mover, SIDES[0]), (mover.opponent(), SIDES[1])].map(|(colour, side)| {
            self.describe_side(board, analyser, (stones[colour.index()], board.empty(&stones)), colour, side)
        });
        let lead = libm::logf(own.max(1e-3) / opposing.max(1e-3)).clamp(-2.0, 2.0);
        let is_threatened = analyser.connections[mover.opponent().index()].winning_semi().is_some();
        for slot in self.layout().inside() {
            (self.rows[slot][LEAD], self.rows[slot][THREAT]) = (lead, f32::from(is_threatened));
        }
        self.mark(candidates, CANDIDATE);
        self.mark(last.map_or(B::EMPTY, one), LAST_MOVE);
        self.describe_edges();
        true
    }

    fn mark<B: Bitboard>(&mut self, set: B, channel: usize) {
        for cell in cells(set) {
            let slot = self.slot(cell);
            self.rows[slot][channel] = 1.0;
        }
    }

    /// Returns the whole current between the edges of `colour`.
    fn describe_side<B: Bitboard>(
        &mut self,
        board: &Board<B>,
        Analyser { connections, circuit, cell_currents, .. }: &mut Analyser<B>,
        (stones, empty): (B, B),
        colour: Colour,
        side: usize,
    ) -> f32 {
        let connections = &connections[colour.index()];
        cell_currents.fill(0.0);
        let whole = circuit.add_currents(connections, empty, cell_currents);
        for group in board.groups(stones).chain(cells(empty).map(one)) {
            let Some(point) = cells(group).next() else { continue };
            let is_stone = group.meets(stones);
            let values = match board.edges[colour.index()].iter().position(|&edge| is_stone && edge.meets(group)) {
                Some(end) => edge_values(end),
                None => {
                    let edges = [0, 1].map(|end| connections.edge(end));
                    let full = edges.map(|edge| f32::from(connections.partners(edge).meets(group)));
                    let semi = |end: usize| f32::from(connections.has_semi(point, edges[end])) * (1.0 - full[end]);
                    let (partners, current) = (connections.partners(point), cell_currents[point].max(0.0));
                    let mut values = [0.0; SIDES[1] - SIDES[0]];
                    values[STONE] = f32::from(is_stone);
                    values[CURRENT] = 2.0 * libm::sqrtf(current);
                    values[LOG_CURRENT] = libm::logf(1.0 + 100.0 * current) / 4.0;
                    values[VOLTAGE] = 2.0 * circuit.voltage(point) - 1.0;
                    (values[EDGES], values[WHICH_EDGE]) = (full[0] + full[1], full[0] - full[1]);
                    values[SEMI_EDGES] = semi(0) + semi(1);
                    values[PARTNERS] = libm::sqrtf(partners.count().min(64) as f32) / 5.0;
                    values[GROUPS] = (partners & connections.groups()).count().min(4) as f32 / 2.0;
                    values
                }
            };
            for cell in cells(group) {
                let slot = self.slot(cell);
                self.rows[slot][side..][..values.len()].copy_from_slice(&values);
            }
        }
        whole
    }

    /// An edge is a row of stones in the border.
    fn describe_edges(&mut self) {
        let layout @ Layout { width, height } = self.layout();
        let mut put = |slot: usize, side: usize, end| {
            let values = edge_values(end);
            self.rows[slot][side..][..values.len()].copy_from_slice(&values);
        };
        for column in 0..width {
            put(column + 1, SIDES[0], 0);
            put(layout.slot(column, height), SIDES[0], 1);
        }
        for row in 0..height {
            put(layout.slot(0, row) - 1, SIDES[1], 0);
            put(layout.slot(width, row), SIDES[1], 1);
        }
        let nearness = |at: usize, length: usize| 5_usize.saturating_sub(at.min(length - 1 - at)) as f32 / 5.0;
        for row in 0..height {
            for column in 0..width {
                let values = &mut self.rows[layout.slot(column, row)];
                values[SIDES[0] + NEAR_EDGE] = nearness(row, height);
                values[SIDES[1] + NEAR_EDGE] = nearness(column, width);
            }
        }
    }
}

/// A side's channels for its first or second edge, and the stones that are joined to that.
fn edge_values(end: usize) -> [f32; SIDES[1] - SIDES[0]] {
    let (mut values, sign) = ([0.0; SIDES[1] - SIDES[0]], if end == 0 { 1.0 } else { -1.0 });
    (values[STONE], values[VOLTAGE], values[EDGES], values[WHICH_EDGE]) = (1.0, sign, 1.0, sign);
    values
}
