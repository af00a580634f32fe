//! The kernel that needs nothing but the rules.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::dense::{StateOf, checked_place};
use super::kernel::Folds;
use super::packing::is_set;
use super::tier::partner;
use super::{Dense, Kernel, Losses, Needs, Place, Row, TableError, Wins};
use crate::{Player, Rules};

/// The [`Kernel`] for any [`Dense`] game: it plays the moves of one unresolved position at a time.
///
/// It looks once at every move of every position, and refuses a game that breaks the conditions of [`Dense`].
///
/// With `std`, a tablebase whose moves fit in half of the builder's [memory](super::Builder::with_memory), or in 1 GiB
/// if that has no limit, is solved from a list of them instead: about 20 bytes a place and 10 a move. That plays each
/// move only once, and gives the same files several times as fast.
//
// A row's share is an equal slice of its partner's places. Its notes and its message have one bit for each: the losses
// so far, and the new ones. One more note says that its moves have been checked. Shares have no symmetry, so in a folded
// tablebase every row still writes messages.
#[derive(Debug)]
pub struct Plain<'a, D> {
    game: &'a D,
    prefers_graph: bool,
}

impl<'a, D: Dense> Plain<'a, D> {
    /// The plain kernel of a game.
    pub fn new(game: &'a D) -> Self {
        Self { game, prefers_graph: true }
    }

    /// Never lists the moves, and so needs only a few bits a position whatever the memory.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTenIndex;
    /// use search_core::retrograde::{Builder, InMemory, Plain};
    /// use search_core::Budget;
    ///
    /// let (game, mut by_graph, mut by_sweeps) = (RaceToTenIndex::default(), InMemory::default(), InMemory::default());
    /// Builder::new(&game, &Plain::new(&game)).build(&mut by_graph, &Budget::unlimited())?;
    /// Builder::new(&game, &Plain::new(&game).sweeping()).build(&mut by_sweeps, &Budget::unlimited())?;
    /// assert_eq!(by_graph, by_sweeps);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn sweeping(self) -> Self {
        Self { prefers_graph: false, ..self }
    }

    /// How many places each row of `tier` is responsible for.
    fn share(&self, tier: usize) -> u64 {
        let tiers = self.game.tiers();
        tiers[partner(tiers, tier)].size.div_ceil(tiers[tier].rows() as u64).next_multiple_of(32)
    }

    fn is_reported(&self, place: Place, losses: &dyn Losses) -> bool {
        let tier = partner(self.game.tiers(), place.tier);
        let share = self.share(tier);
        let message = losses.of(Row { tier, number: (place.index / share) as usize });
        !message.is_empty() && is_set(message, (place.index % share) as usize)
    }

    fn is_won(&self, place: Place, wins: &mut dyn Wins) -> Result<bool, TableError> {
        let (row, bit) = self.game.tiers()[place.tier].split(place);
        Ok(is_set(wins.of(row)?, bit))
    }

    /// Whether some move from `state` reaches a position that `test` accepts.
    fn any_move(&self, state: &StateOf<D>, mut test: impl FnMut(&StateOf<D>) -> bool) -> bool {
        let rules = self.game.rules();
        let visit = |mv| match test(&rules.after(state, mv)) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        rules.each_move(state, visit).is_break()
    }

    /// Checks the moves of the position at `place` against the conditions of [`Dense`]. The two steps cannot, since
    /// they stop at the first move that decides.
    fn check_moves(&self, place: Place, state: &StateOf<D>) -> Result<(), TableError> {
        let rules = self.game.rules();
        let mover = rules.turn(state).ok_or(TableError::unsuited("a place holds a finished game", Some(place)))?;
        rules
            .moves(state)
            .into_iter()
            .try_for_each(|mv| successor(self.game, place, mover, &rules.after(state, mv)).map(drop))
    }

    fn is_lost(&self, state: &StateOf<D>, wins: &mut dyn Wins) -> Result<bool, TableError> {
        let is_folded = wins.is_folded();
        let place = |next: &StateOf<D>| if is_folded { self.game.kept_place(next) } else { self.game.place(next) };
        let mut escapes = |next: &StateOf<D>| match self.game.rules().turn(next).and_then(|_| place(next)) {
            Some(place) => Ok(!self.is_won(place, wins)?),
            None => Ok::<_, TableError>(true),
        };
        let mut escaped = Ok(false);
        self.any_move(state, |next| {
            escaped = escapes(next);
            escaped != Ok(false)
        });
        Ok(!escaped?)
    }

    /// Sets each zero bit of a row whose place `test` accepts, and says whether there was one.
    fn set_where(&self, row: Row, words: &mut [u32], test: impl Fn(Place) -> bool) -> bool {
        let first = row.number as u64 * self.game.tiers()[row.tier].row_bits();
        let mut changed = false;
        for (word, start) in words.iter_mut().zip((first..).step_by(32)) {
            for bit in 0..32 {
                if *word >> bit & 1 == 0 && test(Place { tier: row.tier, index: start + bit }) {
                    *word |= 1 << bit;
                    changed = true;
                }
            }
        }
        changed
    }
}

/// What a move leads to, for the player who makes it.
pub(super) enum Successor {
    Win,
    Draw,
    Position(Place),
}

/// Where the move of `mover` from `place` to `next` leads, if [`Dense`] allows it.
#[inline]
pub(super) fn successor<D: Dense>(
    game: &D,
    place: Place,
    mover: Player,
    next: &StateOf<D>,
) -> Result<Successor, TableError> {
    let (rules, tiers) = (game.rules(), game.tiers());
    crate::chance::refuse(mover)?;
    let fault = match rules.turn(next) {
        Some(Player::CHANCE) => return Err(crate::Stop::Unsupported.into()),
        None => match rules.payoff(next, mover) {
            1.. => return Ok(Successor::Win),
            0 => return Ok(Successor::Draw),
            _ => "a move loses at once",
        },
        Some(player) if player == mover => "a player moves twice running",
        Some(_) => match checked_place(game, next)? {
            None => "a move leaves the tiers",
            Some(to) if to.tier == partner(tiers, place.tier) || tiers[place.tier].exits.contains(&to.tier) => {
                return Ok(Successor::Position(to));
            }
            Some(_) => "a move leads to a tier that is neither the partner nor an exit",
        },
    };
    Err(TableError::unsuited(fault, Some(place)))
}

impl<D: Dense> Kernel for Plain<'_, D> {
    type Scratch = ();

    fn needs(&self, tier: usize) -> Needs {
        let share = self.share(tier) as usize;
        Needs { prefers_graph: self.prefers_graph, folds: Folds::Wins, ..Needs::new(share / 16 + 1, share / 32) }
    }

    fn find_losses(
        &self,
        (): &mut (),
        row: Row,
        _from_scratch: bool,
        wins: &mut dyn Wins,
        notes: &mut [u16],
        message: &mut Vec<u32>,
    ) -> Result<u64, TableError> {
        let tier = partner(self.game.tiers(), row.tier);
        let share = self.share(row.tier);
        let first = row.number as u64 * share;
        let places = (first..self.game.tiers()[tier].size.min(first + share)).map(|index| Place { tier, index });
        if core::mem::replace(&mut notes[share as usize / 16], 1) == 0 {
            let mut states = places.clone().filter_map(|place| Some((place, self.game.position(place)?)));
            states.try_for_each(|(place, state)| self.check_moves(place, &state))?;
        }
        let start = message.len();
        let mut found = 0;
        let can_read_share = tier == row.tier && !wins.is_folded();
        for (bit, place) in places.enumerate() {
            if notes[bit / 16] >> (bit % 16) & 1 == 1 || (can_read_share && self.is_won(place, wins)?) {
                continue;
            }
            if let Some(state) = self.game.position(place)
                && self.is_lost(&state, wins)?
            {
                notes[bit / 16] |= 1 << (bit % 16);
                message.resize(start + share as usize / 32, 0);
                message[start + bit / 32] |= 1 << (bit % 32);
                found += 1;
            }
        }
        Ok(found)
    }

    fn find_wins(&self, (): &mut (), row: Row, losses: &dyn Losses, words: &mut [u32], _: &mut [u16]) -> bool {
        let is_loss = |next: &StateOf<D>| {
            self.game.rules().turn(next).is_some()
                && self.game.place(next).is_some_and(|place| self.is_reported(place, losses))
        };
        self.set_where(row, words, |place| {
            self.game.position(place).is_some_and(|state| self.any_move(&state, is_loss))
        })
    }

    fn mark_losses(&self, (): &mut (), row: Row, losses: &dyn Losses, words: &mut [u32]) {
        self.set_where(row, words, |place| self.is_reported(place, losses));
    }
}
