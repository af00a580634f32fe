//! The hooks through which a game tells the search what it knows.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::estimate::Estimate;
use super::stats::NodeStats;
use super::trace::{NO_SLOT, SLOTS};
use super::tree::Node;
use super::{Trace, Tuning};
use crate::chance::sample;
use crate::memory::try_push;
use crate::{Budget, Meter, OutOfMemory, Player, Random, Rules};

/// The default playout calls a game that [can repeat](Rules::can_repeat) drawn after this many plies.
const LONGEST_PLAYOUT: u32 = 400;
/// Each roll is a ply too, and bad luck makes games long.
const LONGEST_PLAYOUT_WITH_CHANCE: u32 = 2000;

/// A position that the search has reached, with a player to move.
#[derive(Debug)]
#[non_exhaustive]
pub struct Reached<'a, R: Rules> {
    /// The position.
    pub state: &'a R::State,
    /// The move that led to it, if the search knows it.
    pub last: Option<R::Move>,
    /// Whether it is the root, where a move must be chosen even if the result is known.
    pub is_root: bool,
    /// What a study should keep within: a share of the search's time, and its stop flag.
    pub budget: Budget<'a>,
}

/// A quarter of the time that is left, and the stop flag.
pub(super) fn time_for_study<'a>(meter: &Meter<'a>) -> Budget<'a> {
    let rest = meter.rest();
    rest.time_limit().map_or(rest.only_stop_flag(), |(left, clock)| rest.only_stop_flag().time(left / 4, clock))
}

/// Domain knowledge for [`Mcts`](super::Mcts): priors, pruning, proofs, estimates and playouts. Every method has a
/// default.
#[doc(alias("policy"))]
pub trait Guide<R: Rules> {
    /// The constants that suit this guide and game.
    fn tuning(&self, _rules: &R) -> Tuning {
        Tuning::default()
    }

    /// A cheap look at a position that is being expanded: it may give priors, prune moves, estimate or prove. If it
    /// says nothing, every move gets an equal prior.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::mcts::{Advice, Guide, Reached};
    /// use search_core::{Budget, Mcts, Rules};
    ///
    /// /// Prefers a move that makes 2, 6 or 10.
    /// struct KeyTotals;
    ///
    /// impl Guide<RaceToTen> for KeyTotals {
    ///     fn static_look(&mut self, rules: &RaceToTen, reached: &Reached<'_, RaceToTen>, advice: &mut Advice<u8>) {
    ///         for added in rules.moves(reached.state) {
    ///             advice.consider(added, if (reached.state.0 + added) % 4 == 2 { 8.0 } else { 1.0 });
    ///         }
    ///     }
    /// }
    ///
    /// let mut search = Mcts::with_guide(RaceToTen, KeyTotals, 1 << 16)?;
    /// assert_eq!(search.search(&RaceToTen.start(), &Budget::unlimited().nodes(0)).best, Some(2));
    /// assert!(search.root_moves().map(|root| root.prior).eq([0.1, 0.8, 0.1]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias("expand", "priors"))]
    #[inline]
    fn static_look(&mut self, rules: &R, reached: &Reached<'_, R>, advice: &mut Advice<R::Move>) {
        #[allow(deprecated, reason = "guides that implement the old name must still be called")]
        self.glance(rules, reached, advice);
    }

    /// The old name of [`static_look`](Self::static_look), which calls it by default.
    #[deprecated(note = "renamed to `static_look`")]
    fn glance(&mut self, _rules: &R, _reached: &Reached<'_, R>, _advice: &mut Advice<R::Move>) {}

    /// A costly analysis of the root, and of each position with [`study_after`](Tuning::study_after) visits. What it
    /// says replaces the [static look](Self::static_look); moves that stay keep their statistics.
    fn study(&mut self, _rules: &R, _reached: &Reached<'_, R>, _advice: &mut Advice<R::Move>) {}

    /// The playout (rollout) policy: plays an unfinished `state` to the end, or evaluates it, and tells `trace` the
    /// moves and the result. `state` is thrown away afterwards.
    ///
    /// By default moves are uniformly random, and a game that [can repeat](Rules::can_repeat) is drawn after 400 plies.
    /// A game with chance has 2,000 plies, and [learns](Tuning::playout_learning) which moves to prefer. There `state`
    /// may be chance's, and [`sample`] draws an outcome.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::mcts::{Guide, Trace};
    /// use search_core::{Budget, Mcts, Player, Random, Rules};
    ///
    /// /// Evaluates a leaf in place of playing it out.
    /// struct Judge;
    ///
    /// impl Guide<RaceToTen> for Judge {
    ///     fn playout(&mut self, _: &RaceToTen, at: &mut (u8, Player), _: Option<u8>, _: &mut Random, to: &mut Trace) {
    ///         let (total, mover) = *at;
    ///         to.won_by(if total % 4 == 2 { mover.opponent() } else { mover });
    ///     }
    /// }
    ///
    /// let mut search = Mcts::with_guide(RaceToTen, Judge, 1 << 16)?;
    /// assert_eq!(search.search(&RaceToTen.start(), &Budget::unlimited().nodes(20)).best, Some(2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias("rollout", "default policy"))]
    fn playout(
        &mut self,
        rules: &R,
        state: &mut R::State,
        _last: Option<R::Move>,
        random: &mut Random,
        trace: &mut Trace,
    ) {
        let (mut plies, longest) = (0, if rules.has_chance() { LONGEST_PLAYOUT_WITH_CHANCE } else { LONGEST_PLAYOUT });
        while let Some(mover) = rules.turn(state) {
            let mv = if mover == Player::CHANCE {
                let Some(Ok(outcome)) = rules.has_chance().then(|| sample(rules, state, random)) else { break };
                outcome
            } else {
                let moves = rules.moves(state);
                let picked = match rules.has_chance() {
                    true => trace.policy.pick(rules, &moves, mover, random),
                    false => random.pick(&moves).copied(),
                };
                let Some(mv) = picked else { return };
                if let Some(number) = rules.move_number(mv) {
                    trace.played(number, mover);
                }
                mv
            };
            rules.play(state, mv);
            plies += 1;
            if plies == longest && rules.can_repeat() {
                break;
            }
        }
        trace.ended(rules, state);
    }
}

/// No knowledge: equal priors and random playouts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unguided;

impl<R: Rules> Guide<R> for Unguided {}

/// What a [`Guide`] says of a position.
#[derive(Debug)]
pub struct Advice<M> {
    pub(super) moves: Vec<(Node<M>, NodeStats)>,
    pub(super) winner: Option<Player>,
    pub(super) estimate: Option<Estimate>,
    pub(super) restricts: bool,
    overflowed: bool,
}

impl<M: Copy> Advice<M> {
    /// Names a legal move worth trying, with a weight in proportion to its prior. Moves not named are never tried, and
    /// proofs rely on a best move being among those named. Of equal moves, the first named is tried first.
    #[doc(alias("prior"))]
    #[inline]
    pub fn consider(&mut self, mv: M, weight: f32) {
        let weight = if weight > 0.0 { weight.min(1e30) } else { f32::MIN_POSITIVE };
        self.overflowed |= try_push(&mut self.moves, (Node::new(Some(mv)), NodeStats::new(weight))).is_err();
    }

    /// Says that the root's moves that are not named may be better, but are not to be played. The loss of all the named
    /// ones then proves nothing. It has no effect elsewhere than at the root.
    #[doc(alias("searchmoves"))]
    pub fn leave_out_others(&mut self) {
        self.restricts = true;
    }

    /// States as proven that `winner` gets the largest payoff. At the root, also name the moves that win, of which the
    /// one of greatest weight is played, or those that resist best, among which the search goes on.
    pub fn won_by(&mut self, winner: Player) {
        self.winner = Some(winner);
    }

    /// Says what the side to move can expect, from 0 to 1; the other players share the rest. Until a later position
    /// has an estimate of its own, this one makes up [part](Tuning::estimate_weight) of each playout's reward.
    pub fn estimate(&mut self, reward: f32) {
        self.estimate = Estimate::new(reward);
    }

    pub(super) fn new() -> Self {
        Self { moves: Vec::new(), winner: None, estimate: None, restricts: false, overflowed: false }
    }

    pub(super) fn clear(&mut self) {
        self.moves.clear();
        (self.winner, self.estimate, self.restricts, self.overflowed) = (None, None, false, false);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.moves.is_empty() && self.winner.is_none()
    }

    pub(super) fn consider_all<R: Rules<Move = M>>(&mut self, rules: &R, state: &R::State) {
        let _ = rules.each_move(state, |mv| {
            self.consider(mv, 1.0);
            ControlFlow::Continue(())
        });
    }

    /// Turns weights into priors.
    pub(super) fn finish<R: Rules<Move = M>>(&mut self, rules: &R) -> Result<(), OutOfMemory> {
        let total: f32 = self.moves.iter().map(|(_, row)| row.prior).sum();
        for (node, row) in &mut self.moves {
            row.prior /= total;
            let number = node.mv.and_then(|mv| rules.move_number(mv));
            row.slot = number.map_or(NO_SLOT, |number| (number as usize % SLOTS) as u16);
        }
        if self.overflowed { Err(OutOfMemory) } else { Ok(()) }
    }
}
