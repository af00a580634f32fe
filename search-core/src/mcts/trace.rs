//! The record of one playout: its moves, for RAVE, and its rewards.

use alloc::vec::Vec;

use super::Proven;
use super::estimate::Estimate;
use super::policy::Policy;
use crate::chance::total_weight;
use crate::memory::filled;
use crate::{OutOfMemory, Player, Rules};

/// Move numbers are told apart up to here. Larger ones share slots, which only blurs their RAVE means.
pub(super) const SLOTS: usize = 1023;
/// The slot of a move without a number, which no playout marks.
pub(super) const NO_SLOT: u16 = SLOTS as u16;
const NOBODY: u8 = u8::MAX;

#[cold]
fn wrapped(number: usize) -> usize {
    number % SLOTS
}

#[inline]
fn reward_for(payoff: i32, max_payoff: i32) -> f32 {
    0.5 + 0.25 * (payoff.signum() as f32 + (payoff as f32 / max_payoff.max(1) as f32).clamp(-1.0, 1.0))
}

/// What a playout reports: who made which moves, and what each player got. Rewards start as a draw's.
#[derive(Debug)]
pub struct Trace {
    /// Who first made the move of each slot.
    movers: [u8; SLOTS + 1],
    rewards: Vec<f32>,
    /// Whether the playout ended at a turn of chance that the game does not declare, or that has bad odds.
    pub(super) is_unsupported: bool,
    /// Kept from one playout to the next.
    pub(super) policy: Policy,
}

impl Trace {
    /// Notes that `who` made the move with this [number](Rules::move_number).
    #[inline]
    pub fn played(&mut self, number: u32, who: Player) {
        let number = number as usize;
        let mover = &mut self.movers[if number < SLOTS { number } else { wrapped(number) }];
        *mover = if *mover == NOBODY { who.index() as u8 } else { *mover };
    }

    /// Takes the rewards from the payoffs of `state`, if it is finished. Half of a reward is for the sign of the
    /// payoff and half for its size, so that in a scored game a narrow win is far better than a narrow loss.
    ///
    /// If `state` is chance's and has [bad odds](crate::chance::BadOdds), the search stops.
    pub fn ended<R: Rules>(&mut self, rules: &R, state: &R::State) {
        match rules.turn(state) {
            None => {
                for (seat, reward) in (0..rules.players()).zip(&mut self.rewards) {
                    *reward = reward_for(rules.payoff(state, Player::new(seat)), rules.max_payoff());
                }
            }
            Some(Player::CHANCE) => self.is_unsupported = !rules.has_chance() || total_weight(rules, state).is_err(),
            Some(_) => {}
        }
    }

    /// Gives `who` this payoff, and the other of two players its negation.
    pub(super) fn set_payoff(&mut self, who: Player, payoff: i32, max_payoff: i32) {
        self.rewards.fill(reward_for(-payoff, max_payoff));
        self.rewards[who.index()] = reward_for(payoff, max_payoff);
    }

    /// Gives `winner` a reward of 1 and the others 0.
    #[inline]
    pub fn won_by(&mut self, winner: Player) {
        self.set_proven(Proven::Winner(winner));
    }

    /// Gives `who` a reward from 0 to 1, as an evaluator would.
    ///
    /// # Panics
    /// If the game has no such player.
    pub fn reward(&mut self, who: Player, reward: f32) {
        self.rewards[who.index()] = if reward.is_nan() { 0.5 } else { reward.clamp(0.0, 1.0) };
    }

    pub(super) fn new<R: Rules>(rules: &R) -> Result<Self, OutOfMemory> {
        let (rewards, policy) = (filled(rules.players().into(), || 0.5)?, Policy::new(rules)?);
        Ok(Self { movers: [NOBODY; SLOTS + 1], rewards, is_unsupported: false, policy })
    }

    /// Teaches the policy the result of the playout.
    pub(super) fn learn(&mut self, rate: f32) {
        self.policy.learn(&self.rewards, rate);
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.movers.fill(NOBODY);
        self.rewards.fill(0.5);
    }

    #[inline]
    pub(super) fn set_proven(&mut self, proven: Proven) {
        for (seat, reward) in self.rewards.iter_mut().enumerate() {
            *reward = proven.reward(Player::new(seat as u8));
        }
    }

    /// Moves each reward by `weight` towards the estimate of a position with `mover` to move.
    #[inline]
    pub(super) fn blend(&mut self, (estimate, mover): (Estimate, Player), weight: f32) {
        let players = self.rewards.len() as u8;
        for (seat, reward) in (0..players).zip(&mut self.rewards) {
            *reward += weight * (estimate.reward(mover, Player::new(seat), players) - *reward);
        }
    }

    #[inline]
    pub(super) fn reward_of(&self, who: Player) -> f32 {
        self.rewards[who.index()]
    }

    /// Notes a move that came before all those noted so far.
    #[inline]
    pub(super) fn played_earlier(&mut self, slot: u16, who: Player) {
        if slot != NO_SLOT {
            self.movers[usize::from(slot)] = who.index() as u8;
        }
    }

    #[inline(always)]
    pub(super) fn was_played(&self, slot: u16, who: Player) -> bool {
        self.movers[usize::from(slot) % (SLOTS + 1)] == who.index() as u8
    }
}
