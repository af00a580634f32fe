//! The player's costly look at a position: static analysis and the network, and at the root the solver too.

use search_core::bitboard::Bitboard;
use search_core::solve::{Aim, ProofNumberSolver, Solve};
use search_core::{Budget, Outcome};

use crate::analysis::{Analyser, Verdict};
use crate::hsearch::Effort;
use crate::network::Network;
use crate::{Hex, HexKnowledge, Move, Size, State};

/// Enough for the positions that the solver sees in some seconds.
const SOLVER_TABLE_BYTES: usize = 1 << 20;
/// The solver is tried once a fifth of the board is full, or with at most this many empty cells.
const ALWAYS_SOLVED_CELLS: usize = 56;

/// The working memory of a study.
#[derive(Clone, Debug)]
pub(crate) struct Study<B> {
    pub(crate) analyser: Analyser<B>,
    pub(crate) network: Network,
    /// What the solver may take while it runs.
    solver_bytes: usize,
    /// Whether the root gets more than other positions. Training saves that cost.
    pub(crate) favours_root: bool,
}

impl<B: Bitboard> Study<B> {
    /// The memory beyond which it gains nothing.
    pub(crate) fn max_useful_bytes(size: Size) -> usize {
        Network::bytes(size) + 2 * Analyser::<B>::max_useful_bytes(size.area()) + SOLVER_TABLE_BYTES
    }

    /// None if `bytes` are too few, or the allocator refuses.
    pub(crate) fn new(size: Size, bytes: usize) -> Option<Self> {
        let bytes = bytes.checked_sub(Network::bytes(size))?;
        let mut analyser = Analyser::new(size.area(), bytes)?;
        analyser.set_effort(Effort::Quick);
        let solver_bytes = bytes.saturating_sub(Analyser::<B>::max_useful_bytes(size.area()));
        Some(Self { analyser, network: Network::new(size)?, solver_bytes, favours_root: true })
    }

    /// The verdict on a position in which Black is not about to be swapped. If it is open, `analyser` is left with the
    /// quick analysis that the network was trained on.
    pub(crate) fn analyse(
        &mut self,
        rules: &Hex<B>,
        position: &State<B>,
        is_root: bool,
        budget: &Budget<'_>,
    ) -> Verdict<B> {
        let (board, stones, mover) = (&rules.board, &position.stones, position.mover());
        if !(is_root && self.favours_root) {
            return self.analyser.analyse(board, stones, mover, is_root, budget);
        }
        let meter = budget.start();
        let quarter = budget.time_limit().map_or(*budget, |(time, clock)| budget.time(time / 4, clock));
        self.analyser.set_effort(Effort::Thorough);
        let thorough = self.analyser.analyse(board, stones, mover, true, &quarter);
        self.analyser.set_effort(Effort::Quick);
        let Verdict::Open(moves) = thorough else { return thorough };
        // Neither finds all that the other does, since their lists and their time are limited.
        match self.analyser.analyse(board, stones, mover, true, &meter.rest()) {
            Verdict::Open(others) => {
                let fewer = if others.count() < moves.count() { others } else { moves };
                self.solve(rules, position, &meter.rest()).map_or(Verdict::Open(fewer), Verdict::WinsAt)
            }
            decided => decided,
        }
    }

    /// A winning cell, if the solver finds one in two fifths of `budget`'s time: a tenth of the search's. A proven loss
    /// is no help, since the search must still find the move that resists best.
    fn solve(&self, rules: &Hex<B>, position: &State<B>, budget: &Budget<'_>) -> Option<usize> {
        let (time, clock) = budget.time_limit()?;
        let (empty, area) = (rules.board.empty(&position.stones).count() as usize, rules.size().area());
        if position.swap_pending || empty > ALWAYS_SOLVED_CELLS.max(area * 4 / 5) {
            return None;
        }
        let mut meter = budget.time(time / 5 * 2, clock).start();
        meter.poll().ok()?;
        let knowledge = HexKnowledge::new(rules, self.solver_bytes.checked_sub(SOLVER_TABLE_BYTES)?);
        let mut solver = ProofNumberSolver::with_knowledge(*rules, knowledge, SOLVER_TABLE_BYTES).ok()?;
        let solution = solver.solve(position, Aim::Outcome, &meter.rest());
        match solution.best {
            Some(Move::Place(cell)) if solution.outcome() == Some(Outcome::Win) => Some(rules.size().index(cell)),
            _ => None,
        }
    }
}
