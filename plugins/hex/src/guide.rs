//! Priors, playouts and value estimates for Monte Carlo tree search.

use alloc::boxed::Box;
use alloc::vec::Vec;

use search_core::bitboard::Bitboard;
use search_core::mcts::{Advice, Guide, Mcts, Reached, Trace, Tuning};
use search_core::{Cpu, OutOfMemory, Random};

use crate::analysis::{self, Verdict};
use crate::board::{cells, has, one, set_of};
use crate::chains::shortest_chain;
use crate::policy::PlayoutBoard;
use crate::study::Study;
use crate::{AnyBits, Cell, Colour, Hex, Move, Size, State};

/// How strongly priors favour the centre of an empty board. The bias fades within a few moves.
const CENTRE_BIAS: f32 = 20.0;
/// What a prior gains by being within two steps of the last move.
const LOCALITY_BONUS: f32 = 2.0;
/// The power of the network's priors that the search uses. It has learned the squares of the visits.
const PRIOR_POWER: f32 = 0.55;

/// Priors and playouts from learned patterns. At often visited positions it adds the static analysis of
/// [`HexKnowledge`](crate::HexKnowledge), from which a small neural network gives priors and an estimate, and against a
/// clock it tries the solver at the root. It must be used with the rules that it was made for.
#[derive(Clone, Debug)]
pub struct HexGuide<B = AnyBits> {
    /// On the heap, since each move of a guide by value would copy it on a small stack.
    playout_board: Box<[PlayoutBoard; 1]>,
    cpu: Cpu,
    pub(crate) study: Option<Study<B>>,
}

impl<B: Bitboard> Hex<B> {
    /// The strongest player: Monte Carlo tree search with RAVE (Gelly and Silver, 2007) and [`HexGuide`], in `memory`
    /// bytes together and 6 KiB more.
    ///
    /// # Errors
    /// If the allocator refuses.
    #[doc(alias = "MCTS", alias = "RAVE")]
    pub fn player(&self, memory: usize) -> Result<Mcts<Self, HexGuide<B>>, OutOfMemory> {
        let share = Study::<B>::max_useful_bytes(self.size()).min(memory / 3);
        let guide = HexGuide::new(self, share)?;
        let pool = if guide.study.is_some() { memory - share } else { memory };
        Mcts::with_guide(*self, guide, pool)
    }

    pub(crate) fn cell_index(&self, mv: Option<Move>) -> Option<usize> {
        match mv? {
            Move::Place(cell) => Some(self.size().index(cell)),
            Move::Swap => None,
        }
    }
}

impl<B: Bitboard> HexGuide<B> {
    /// A guide that works in at most `memory` bytes, and 6 KiB more for its playouts. The network takes 0.1 to 0.3 MB,
    /// then static analysis what [`HexKnowledge::new`](crate::HexKnowledge::new) says, and then the solver as much again
    /// and 1 MiB. With too little for the first two it has only patterns.
    ///
    /// # Errors
    /// If the allocator refuses those.
    pub fn new(rules: &Hex<B>, memory: usize) -> Result<Self, OutOfMemory> {
        // `Box::new` would abort.
        let mut playout_board = Vec::new();
        playout_board.try_reserve_exact(1)?;
        playout_board.push(PlayoutBoard::new(rules.size()));
        Ok(Self {
            playout_board: playout_board.try_into().or(Err(OutOfMemory))?,
            study: Study::new(rules.size(), memory),
            cpu: Cpu::detect(),
        })
    }

    fn consider_by_patterns(
        &mut self,
        rules: &Hex<B>,
        reached: &Reached<'_, Hex<B>>,
        moves: B,
        advice: &mut Advice<Move>,
    ) {
        let (position, size, playout_board) = (reached.state, rules.size(), &mut self.playout_board[0]);
        playout_board.load(&rules.board, &position.stones);
        let last = rules.cell_index(reached.last);
        let near = last.map_or(B::EMPTY, |last| rules.board.dilate(rules.board.dilate(one(last))));
        let stones = (position.stones[0] | position.stones[1]).count() as f32;
        let centre_bias = CENTRE_BIAS / (1.0 + stones * stones);
        let weight = |cell| {
            let merit = libm::sqrtf(playout_board.prior(cell, position.mover(), last));
            let locality = if has(near, cell) { LOCALITY_BONUS } else { 1.0 };
            let damping = 1.0 + centre_bias * distance_from_centre(size, size.cell(cell));
            merit * locality / (damping * damping)
        };
        consider(rules, reached, moves, weight, advice);
    }
}

impl<B: Bitboard> Guide<Hex<B>> for HexGuide<B> {
    /// # Panics
    /// If `rules` has another size than those that the guide was made for.
    fn tuning(&self, rules: &Hex<B>) -> Tuning {
        assert_eq!(rules.size(), self.playout_board[0].size, "the guide was made for another board");
        let mut tuning = Tuning::default();
        // Time that the move does not need grows the tree for the next one.
        tuning.stops_early = false;
        tuning.expand_after = 8;
        if self.study.is_none() {
            (tuning.exploration, tuning.prior_weight, tuning.puct_weight) = (0.05, 4.0, 0.7);
            tuning.rave_visits = 500.0;
            return tuning;
        }
        // From the games of `network::training`, but with more PUCT, since those search very briefly.
        tuning.exploration = 0.0;
        tuning.fpu_reduction = 0.25;
        tuning.prior_weight = 2.4;
        tuning.puct_weight = 1.0;
        tuning.rave_visits = 50.0;
        tuning.estimate_weight = 0.68;
        // A study's cost grows faster with the board than a playout's.
        tuning.study_after = (rules.size().area() as u32).pow(2).div_ceil(245).max(30);
        tuning
    }

    fn static_look(&mut self, rules: &Hex<B>, reached: &Reached<'_, Hex<B>>, advice: &mut Advice<Move>) {
        let position = reached.state;
        if is_before_swap(position) {
            return;
        }
        let verdict = analysis::analyse_locally(&rules.board, &position.stones, position.mover());
        if let Some(moves) = advise(rules, reached, verdict, advice) {
            self.consider_by_patterns(rules, reached, moves, advice);
        }
    }

    fn study(&mut self, rules: &Hex<B>, reached: &Reached<'_, Hex<B>>, advice: &mut Advice<Move>) {
        let (position, last) = (reached.state, rules.cell_index(reached.last));
        let Some(study) = self.study.as_mut().filter(|_| !is_before_swap(position)) else { return };
        let verdict = study.analyse(rules, position, reached.is_root, &reached.budget);
        let Some(moves) = advise(rules, reached, verdict, advice) else { return };
        let Study { analyser, network, .. } = study;
        if !network.inputs.describe(&rules.board, analyser, position.mover(), moves, last) {
            return self.consider_by_patterns(rules, reached, moves, advice);
        }
        let reward = network.evaluate(self.cpu);
        // The swap gives White what Black would have had.
        advice.estimate(if position.can_swap() { reward.max(1.0 - reward) } else { reward });
        consider(rules, reached, moves, |cell| libm::expf(PRIOR_POWER * network.logit(cell)), advice);
    }

    #[inline]
    fn playout(
        &mut self,
        rules: &Hex<B>,
        position: &mut State<B>,
        last: Option<Move>,
        random: &mut Random,
        trace: &mut Trace,
    ) {
        let record = |cell, colour: Colour| trace.played(cell as u32, colour.player());
        let start = (position.stones, position.mover(), rules.cell_index(last));
        let playout_board = &mut self.playout_board[0];
        let winner = self.cpu.run(
            #[inline(always)]
            || playout_board.play_out(&rules.board, start, random, record),
        );
        trace.won_by(winner.player());
    }
}

/// Whether Black is to place a stone that White may take over. All pruning assumes that a stone helps its owner.
fn is_before_swap<B: Bitboard>(position: &State<B>) -> bool {
    position.swap_pending && position.mover() == Colour::Black
}

/// Passes on what `verdict` proves, or returns the cells to choose among.
fn advise<B: Bitboard>(
    rules: &Hex<B>,
    reached: &Reached<'_, Hex<B>>,
    verdict: Verdict<B>,
    advice: &mut Advice<Move>,
) -> Option<B> {
    let (position, mover) = (reached.state, reached.state.mover());
    let move_to = |cell| Move::Place(rules.size().cell(cell));
    match verdict {
        Verdict::Open(moves) => return Some(moves),
        Verdict::WinsAt(cell) => {
            advice.won_by(mover.player());
            advice.consider(move_to(cell), 1.0);
        }
        Verdict::Decided(winner, _) if winner != mover && position.can_swap() => {
            if declines_swap(rules, reached) {
                return Some(rules.board.empty(&position.stones));
            }
            advice.won_by(mover.player());
            advice.consider(Move::Swap, 1.0);
        }
        Verdict::Decided(winner, carrier) => {
            advice.won_by(winner.player());
            if reached.is_root {
                cells(moves_in_decided_game(rules, position, winner, carrier))
                    .for_each(|cell| advice.consider(move_to(cell), 1.0));
            }
        }
    }
    None
}

/// Names `moves` with their weights, and a swap with as much as they have together.
fn consider<B: Bitboard>(
    rules: &Hex<B>,
    reached: &Reached<'_, Hex<B>>,
    moves: B,
    weight: impl Fn(usize) -> f32,
    advice: &mut Advice<Move>,
) {
    let mut total = 0.0;
    let kept = if reached.is_root { opening_moves(rules, reached.state, moves) } else { moves };
    for cell in cells(kept) {
        let weight = weight(cell);
        advice.consider(Move::Place(rules.size().cell(cell)), weight);
        total += weight;
    }
    if kept != moves || declines_swap(rules, reached) {
        advice.leave_out_others();
    }
    if reached.state.can_swap() && !declines_swap(rules, reached) {
        advice.consider(Move::Swap, total);
    }
}

/// The player never swaps a corner. An acute one is a proven loss for its owner (Beck, 1969). An obtuse one wins on
/// small boards, so below the root the opponent is still expected to take it.
fn declines_swap<B: Bitboard>(rules: &Hex<B>, reached: &Reached<'_, Hex<B>>) -> bool {
    let [rows, columns] = rules.board.edges.map(|[first, second]| first | second);
    reached.is_root && reached.state.can_swap() && reached.state.stones[0].meets(rows & columns)
}

/// A search can hardly tell a side's first moves apart on a large board, so it keeps to the middle half.
fn opening_moves<B: Bitboard>(rules: &Hex<B>, position: &State<B>, moves: B) -> B {
    let (size, stones) = (rules.size(), position.stones[0] | position.stones[1]);
    if !size.is_square() || size.height() < 10 || stones.has_several() {
        return moves;
    }
    let middle = size.height() / 4..size.height() - size.height() / 4;
    let is_central = |cell: Cell| middle.contains(&cell.row()) && middle.contains(&cell.column());
    set_of(cells(moves).filter(|&cell| is_central(size.cell(cell))))
}

/// The square of the distance from the centre, with 1 for the middle of an edge.
fn distance_from_centre(size: Size, cell: Cell) -> f32 {
    let offset = |at: usize, length: usize| (2 * at + 1) as f32 / length as f32 - 1.0;
    let (across, down) = (offset(cell.column(), size.width()), offset(cell.row(), size.height()));
    across * across + across * down + down * down
}

/// When no move changes the result, the winner should still finish and the loser still block: both play on the
/// winner's shortest chain, within `carrier` if there is one there.
fn moves_in_decided_game<B: Bitboard>(rules: &Hex<B>, position: &State<B>, winner: Colour, carrier: B) -> B {
    let (board, stones) = (&rules.board, &position.stones);
    let (empty, finishing) = (board.empty(stones), board.winning_cells(stones, winner));
    if !finishing.is_empty() {
        return finishing;
    }
    let chain = |open| shortest_chain(board, stones[winner.index()], open, board.edges[winner.index()]).ok().flatten();
    let chain = chain(carrier).or_else(|| chain(empty));
    chain.map_or(empty, |chain| set_of(chain.into_iter().filter(|&cell| has(empty, cell))))
}
