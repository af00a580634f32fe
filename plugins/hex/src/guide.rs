//! What the tree search knows of Hex.

use alloc::boxed::Box;
use alloc::vec::Vec;

use search_core::bitboard::Bitboard;
use search_core::mcts::{Advice, Guide, Mcts, Reached, Trace, Tuning};
use search_core::{Cpu, OutOfMemory, Random};

use crate::analysis::shortest_chain;
use crate::analyst::{self, Analyst, Finding};
use crate::board::{cells, has, one, set_of};
use crate::policy::Sketch;
use crate::{AnyBits, Cell, Colour, Hex, Move, Size, State};

/// How strongly priors favour the centre of an empty board. The pull fades within a few moves.
const CENTRE_PULL: f32 = 20.0;
/// What a prior gains by being within two steps of the last move.
const NEARNESS_GAIN: f32 = 2.0;
/// The mover's log-odds of winning are this times the log of the ratio of the currents, plus the worth of the move.
/// Both come from a logistic regression on solved positions of 7x7.
const CURRENT_SCALE: f32 = 3.3;
const WORTH_OF_THE_MOVE: f32 = 2.5;

/// Priors and playouts from learned patterns, and at often visited positions all of
/// [`HexKnowledge`](crate::HexKnowledge) and an estimate from electrical resistance. It must be used with the rules
/// that it was made for.
#[derive(Clone, Debug)]
pub struct HexGuide<B = AnyBits> {
    /// On the heap, since each move of a guide by value would copy it on a small stack.
    sketch: Box<[Sketch; 1]>,
    cpu: Cpu,
    analyst: Option<Analyst<B>>,
}

impl<B: Bitboard> Hex<B> {
    /// The strongest player: tree search with [`HexGuide`], in `memory` bytes together and 6 KiB more.
    ///
    /// # Errors
    /// If the allocator refuses.
    pub fn player(&self, memory: usize) -> Result<Mcts<Self, HexGuide<B>>, OutOfMemory> {
        let share = Analyst::<B>::ample_bytes(self.size().area()).min(memory / 3);
        let guide = HexGuide::new(self, share)?;
        let pool = if guide.analyst.is_some() { memory - share } else { memory };
        Mcts::with_guide(*self, guide, pool)
    }

    fn cell_index(&self, mv: Option<Move>) -> Option<usize> {
        match mv? {
            Move::Place(cell) => Some(self.size().index(cell)),
            Move::Swap => None,
        }
    }
}

impl<B: Bitboard> HexGuide<B> {
    /// A guide whose studies work in at most `memory` bytes, as [`HexKnowledge::new`](crate::HexKnowledge::new) says.
    /// Its playouts take 6 KiB more.
    ///
    /// # Errors
    /// If the allocator refuses those.
    pub fn new(rules: &Hex<B>, memory: usize) -> Result<Self, OutOfMemory> {
        // `Box::new` would abort.
        let mut sketch = Vec::new();
        sketch.try_reserve_exact(1)?;
        sketch.push(Sketch::new(rules.size()));
        Ok(Self {
            sketch: sketch.try_into().or(Err(OutOfMemory))?,
            analyst: Analyst::new(rules.size().area(), memory),
            cpu: Cpu::detect(),
        })
    }
}

impl<B: Bitboard> Guide<Hex<B>> for HexGuide<B> {
    /// # Panics
    /// If `rules` has another size than those that the guide was made for.
    fn tuning(&self, rules: &Hex<B>) -> Tuning {
        assert_eq!(rules.size(), self.sketch[0].size, "the guide was made for another board");
        let mut tuning = Tuning::default();
        tuning.exploration = 0.05;
        tuning.prior_weight = 4.0;
        tuning.puct_weight = 0.7;
        tuning.rave_visits = 500.0;
        tuning.estimate_weight = 0.55;
        tuning.expand_after = 8;
        // Up to 9x9 studies reach proofs and get most of the time. Their cost grows much faster with the board than a
        // playout's, and from 11x11 they get about a tenth.
        tuning.study_after = match rules.size().area() as u32 {
            ..=64 => 40,
            65..=81 => 80,
            82..=100 => 250,
            cells => cells * cells / 6,
        };
        tuning
    }

    fn glance(&mut self, rules: &Hex<B>, reached: &Reached<'_, Hex<B>>, advice: &mut Advice<Move>) {
        let position = reached.state;
        if !position.swap_pending {
            let finding = analyst::glance(&rules.board, &position.stones, position.mover());
            return advise(rules, reached, finding, (&mut self.sketch[0], None), advice);
        }
        // Before the swap a stone may help the opponent, so nothing is pruned, and a good cell is a poor opening.
        let empty = rules.board.empty(&position.stones);
        if position.can_swap() {
            advise(rules, reached, Finding::Open(empty), (&mut self.sketch[0], None), advice);
            advice.consider(Move::Swap, rules.size().area() as f32);
        }
    }

    fn study(&mut self, rules: &Hex<B>, reached: &Reached<'_, Hex<B>>, advice: &mut Advice<Move>) {
        let position = reached.state;
        if let Some(analyst) = self.analyst.as_mut().filter(|_| !position.swap_pending) {
            let finding =
                analyst.study(&rules.board, &position.stones, position.mover(), reached.is_root, &reached.budget);
            advise(rules, reached, finding, (&mut self.sketch[0], Some(&analyst.flow)), advice);
            if let Some(currents) = analyst.currents {
                advice.estimate(chance_of_winning(currents, position.mover()));
            }
        }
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
        let sketch = &mut self.sketch[0];
        let winner = self.cpu.run(
            #[inline(always)]
            || sketch.play_out(&rules.board, start, random, record),
        );
        trace.won_by(winner.player());
    }
}

fn advise<B: Bitboard>(
    rules: &Hex<B>,
    reached: &Reached<'_, Hex<B>>,
    finding: Finding<B>,
    (sketch, flow): (&mut Sketch, Option<&[f32]>),
    advice: &mut Advice<Move>,
) {
    let (position, mover, size) = (reached.state, reached.state.mover(), rules.size());
    let move_to = |cell| Move::Place(size.cell(cell));
    match finding {
        Finding::WinsAt(cell) => {
            advice.won_by(mover.player());
            advice.consider(move_to(cell), 1.0);
        }
        Finding::Decided(winner, carrier) => {
            advice.won_by(winner.player());
            if reached.is_root {
                cells(last_moves(rules, position, winner, carrier))
                    .for_each(|cell| advice.consider(move_to(cell), 1.0));
            }
        }
        Finding::Open(moves) => {
            sketch.load(&rules.board, &position.stones);
            let last = rules.cell_index(reached.last);
            let near = last.map_or(B::EMPTY, |last| rules.board.spread(rules.board.spread(one(last))));
            let stones = (position.stones[0] | position.stones[1]).count() as f32;
            let pull = CENTRE_PULL / (1.0 + stones * stones);
            for cell in cells(if reached.is_root { opening_moves(rules, position, moves) } else { moves }) {
                let odds = sketch.prior(cell, mover, last);
                // Where currents are known they say more than the patterns.
                let merit = flow.map_or_else(
                    || libm::sqrtf(odds),
                    |flow| {
                        let current = flow[cell] + 1e-3;
                        libm::cbrtf(odds) * current * current
                    },
                );
                let nearness = if has(near, cell) { NEARNESS_GAIN } else { 1.0 };
                let damping = 1.0 + pull * remoteness(size, size.cell(cell));
                advice.consider(move_to(cell), merit * nearness / (damping * damping));
            }
        }
    }
}

fn chance_of_winning(currents: [f32; 2], mover: Colour) -> f32 {
    let lead = libm::logf(currents[mover.index()] / currents[mover.opponent().index()]);
    1.0 / (1.0 + libm::expf(-CURRENT_SCALE * lead - WORTH_OF_THE_MOVE))
}

/// Playouts can hardly tell a side's first moves apart on a large board, so it keeps to the middle half. Pruning on a
/// hunch is safe only because no proof is within reach there.
fn opening_moves<B: Bitboard>(rules: &Hex<B>, position: &State<B>, moves: B) -> B {
    let (size, stones) = (rules.size(), position.stones[0] | position.stones[1]);
    if !size.is_square() || size.height() < 10 || stones.has_several() || position.swap_pending {
        return moves;
    }
    let middle = size.height() / 4..size.height() - size.height() / 4;
    let is_central = |cell: Cell| middle.contains(&cell.row()) && middle.contains(&cell.column());
    set_of(cells(moves).filter(|&cell| is_central(size.cell(cell))))
}

/// The square of the distance from the centre, with 1 for the middle of an edge.
fn remoteness(size: Size, cell: Cell) -> f32 {
    let offset = |at: usize, length: usize| (2 * at + 1) as f32 / length as f32 - 1.0;
    let (across, down) = (offset(cell.column(), size.width()), offset(cell.row(), size.height()));
    across * across + across * down + down * down
}

/// When no move changes the result, the winner should still finish and the loser still block: both play on the
/// winner's shortest chain, within `carrier` if there is one there.
fn last_moves<B: Bitboard>(rules: &Hex<B>, position: &State<B>, winner: Colour, carrier: B) -> B {
    let (board, stones) = (&rules.board, &position.stones);
    let (empty, finishing) = (board.empty(stones), board.winning_cells(stones, winner));
    if !finishing.is_empty() {
        return finishing;
    }
    let chain = |open| shortest_chain(board, stones[winner.index()], open, board.edges[winner.index()]).ok().flatten();
    let chain = chain(carrier).or_else(|| chain(empty));
    chain.map_or(empty, |chain| set_of(chain.into_iter().filter(|&cell| has(empty, cell))))
}
