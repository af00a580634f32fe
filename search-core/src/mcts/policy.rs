//! The playout policy of a game with chance, which is learnt from the playouts by REINFORCE (Williams, 1992).
//!
//! Chance multiplies the lines, so the tree stays shallow and the playouts decide. Uniform ones can be far off: in a
//! game of pushing one's luck they stop too early, and so undervalue going on. A move's mean reward would not correct
//! that, since it also credits the move with the luck that came before it. The gradient does not.

use alloc::vec::Vec;

use crate::memory::filled;
use crate::{OutOfMemory, Player, Random, Rules};

/// Moves are told apart up to here. Larger numbers share weights.
const MOVES: usize = 256;
/// How strongly a logit is drawn back to 0. Without that, noise alone would in time make the policy one-sided.
const DECAY: f32 = 0.02;
/// So that every move is still played.
const MAX_LOGIT: f32 = 2.0;
/// About how many playouts a baseline is the mean of.
const BASELINE_PLAYOUTS: f32 = 64.0;

#[derive(Clone, Copy, Debug)]
struct Entry {
    logit: f32,
    /// The exponential of the logit.
    weight: f32,
    /// Of the log-probability of the current playout, by the logit.
    gradient: f32,
}

/// One player's softmax over the moves, whatever the position.
#[derive(Clone, Debug)]
struct Seat {
    entries: [Entry; MOVES],
    /// The entries from here on have no gradient.
    used: usize,
    baseline: f32,
}

impl Seat {
    const UNIFORM: Self =
        Self { entries: [Entry { logit: 0.0, weight: 1.0, gradient: 0.0 }; MOVES], used: 0, baseline: 0.5 };
}

#[derive(Debug, Default)]
pub(super) struct Policy {
    seats: Vec<Seat>,
}

impl Policy {
    /// It is empty in a game without chance.
    pub(super) fn new<R: Rules>(rules: &R) -> Result<Self, OutOfMemory> {
        if !rules.has_chance() {
            return Ok(Self::default());
        }
        Ok(Self { seats: filled(rules.players().into(), || Seat::UNIFORM)? })
    }

    pub(super) fn forget(&mut self) {
        self.seats.fill(Seat::UNIFORM);
    }

    /// Draws one of `moves`. A move is known by its number, or in a game without numbers by its place in the list.
    #[inline]
    pub(super) fn pick<R: Rules>(
        &mut self,
        rules: &R,
        moves: &[R::Move],
        mover: Player,
        random: &mut Random,
    ) -> Option<R::Move> {
        let Some(seat) = self.seats.get_mut(mover.index()).filter(|_| moves.len() > 1) else {
            return random.pick(moves).copied();
        };
        let slot = |place: usize| rules.move_number(moves[place]).map_or(place, |number| number as usize) % MOVES;
        let total: f32 = (0..moves.len()).map(|place| seat.entries[slot(place)].weight).sum();
        let (mut left, mut drawn) = (random.unit() as f32, 0);
        for place in 0..moves.len() {
            let slot = slot(place);
            let probability = seat.entries[slot].weight / total;
            drawn = if left >= 0.0 { place } else { drawn };
            left -= probability;
            seat.entries[slot].gradient -= probability;
            seat.used = seat.used.max(slot + 1);
        }
        seat.entries[slot(drawn)].gradient += 1.0;
        Some(moves[drawn])
    }

    /// Makes the moves drawn since the last call likelier for each player whose reward is above its usual one, and
    /// less likely for the others.
    pub(super) fn learn(&mut self, rewards: &[f32], rate: f32) {
        for (seat, &reward) in self.seats.iter_mut().zip(rewards) {
            let advantage = reward - seat.baseline;
            seat.baseline += advantage / BASELINE_PLAYOUTS;
            let used = core::mem::take(&mut seat.used);
            for entry in seat.entries[..used].iter_mut().filter(|entry| entry.gradient != 0.0) {
                let step = rate * (advantage * entry.gradient - DECAY * entry.logit);
                let logit = (entry.logit + step).clamp(-MAX_LOGIT, MAX_LOGIT);
                *entry = Entry { logit, weight: libm::expf(logit), gradient: 0.0 };
            }
        }
    }
}
