//! The checker of version 1. With the game's `Rules`, this file and `hidden.rs` are all that a proof trusts.
//!
//! It walks a strategy's positions in order, each with the state that an earlier edge reached. The claimant's one move
//! and all of everyone else's must lead to a listed position with an equal state, or end the game with enough payoff.
//! So play never leaves the strategy. A claim to more than 0 must also end the game, which it does if every edge goes
//! forward in the list. Last, the claimant must be able to play it from what it sees.
//!
//! The *claimant* is the player whose strategy it is.

use alloc::vec::Vec;

use super::hidden::{is_uniform, knows_root};
use super::{Certificate, Certified, CheckError, Claim, Edge, Flaw, Strategy};
use crate::memory::filled;
use crate::{Budget, Identity, List, Meter, Notation, OutOfMemory, Rules, Stop};

impl Certificate {
    /// Checks the strategies from `root`, whatever game and position the certificate names.
    ///
    /// It holds a state for each position of one strategy at a time. Those, with their
    /// [heap](Rules::heap_bytes), must fit in `memory` bytes. Each position is a node of the budget.
    ///
    /// Success does not mean that every claim holds: one that depends on something hidden from its player is
    /// [set apart](Certified::claims_if_visible). Read the result for what is proven.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::proof::CheckError;
    /// use search_core::{Budget, Outcome, Player, Rules};
    ///
    /// # use search_core::{Solver, certify};
    /// # let mut solver = Solver::new(RaceToTen, 1 << 16)?;
    /// # let certificate = certify(&mut solver, &RaceToTen.start(), 1 << 16, &Budget::unlimited())?;
    /// let proven = certificate.check(&RaceToTen, &RaceToTen.start(), 1 << 16, &Budget::unlimited())?;
    /// assert_eq!(proven.outcome(Player::FIRST), Some(Outcome::Win));
    ///
    /// let elsewhere = certificate.check(&RaceToTen, &(1, Player::FIRST), 1 << 16, &Budget::unlimited());
    /// assert!(matches!(elsewhere, Err(CheckError::Unsound { .. })));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// At the first flaw, or if the budget or the memory runs out first.
    #[doc(alias = "verify")]
    pub fn check<R: Rules>(
        &self,
        rules: &R,
        root: &R::State,
        memory: usize,
        budget: &Budget<'_>,
    ) -> Result<Certified, CheckError> {
        if self.strategies.is_empty() {
            return Err(CheckError::NoClaim);
        }
        let (mut meter, mut proven) = (budget.start(), Certified::new(rules));
        for strategy in &self.strategies {
            let checker = Checker::walked(rules, root, strategy, memory, &mut meter)?;
            proven.add(strategy.claim, checker.needs_only_views(root, strategy, &meter)?, strategy.positions())?;
        }
        Ok(proven)
    }

    /// Confirms that the certificate names this game, then [checks](Self::check) it from the root that it names, which
    /// it returns too.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Budget, Notation, Player, Rules};
    ///
    /// # use search_core::{Solver, certify};
    /// # let mut solver = Solver::new(RaceToTen, 1 << 16)?;
    /// # let certificate = certify(&mut solver, &RaceToTen.start(), 1 << 16, &Budget::unlimited())?;
    /// // In the default notation a position is the moves that lead to it, so the start is the empty text.
    /// let named = certificate.about(RaceToTen.identity(), "");
    /// let (root, proven) = named.check_as_named(&RaceToTen, 1 << 16, &Budget::unlimited())?;
    /// assert_eq!((root, proven.payoff(Player::FIRST)), (RaceToTen.start(), Some(1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If it names another game or no position of this one; then those of `check`.
    pub fn check_as_named<R: Notation>(
        &self,
        rules: &R,
        memory: usize,
        budget: &Budget<'_>,
    ) -> Result<(R::State, Certified), CheckError> {
        let root = named_root(rules, &self.game, &self.position)?;
        let proven = self.check(rules, &root, memory, budget)?;
        Ok((root, proven))
    }
}

/// The root of a certificate that names `game` and `position`, if that game is `rules`.
pub(super) fn named_root<R: Notation>(rules: &R, game: &Identity, position: &str) -> Result<R::State, CheckError> {
    let wanted = rules.identity();
    if *game != wanted {
        return Err(CheckError::OtherGame { found: game.clone(), wanted });
    }
    rules.parse_position(position).map_err(CheckError::Root)
}

/// The walk through one strategy.
pub(super) struct Checker<'a, R: Rules> {
    rules: &'a R,
    claim: Claim,
    /// The position being checked.
    position: usize,
    /// The state of each position that an edge has led to so far.
    pub(super) states: Vec<Option<R::State>>,
    /// The bytes that may still be taken.
    pub(super) bytes_left: usize,
}

impl<'a, R: Rules> Checker<'a, R> {
    pub(super) fn walked(
        rules: &'a R,
        root: &R::State,
        strategy: &Strategy,
        memory: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Self, CheckError> {
        let mut checker = Self { rules, claim: strategy.claim, position: 0, states: Vec::new(), bytes_left: memory };
        checker.walk(root, strategy, meter).map(|()| checker)
    }

    fn walk(&mut self, root: &R::State, strategy: &Strategy, meter: &mut Meter<'_>) -> Result<(), CheckError> {
        if self.rules.has_chance() {
            return Err(Stop::Unsupported.into());
        }
        self.require(self.claim.player.index() < self.rules.players().into(), Flaw::NoSuchPlayer)?;
        if strategy.positions() == 0 {
            return self.check_ending(root);
        }
        self.charge(strategy.positions().saturating_mul(size_of::<Option<R::State>>()))?;
        self.states = filled(strategy.positions(), || None)?;
        self.keep(0, root.clone())?;
        for (position, edges) in strategy.iter().enumerate() {
            meter.tick()?;
            self.position = position;
            self.check_position(edges)?;
        }
        Ok(())
    }

    /// Whether the claimant can play the strategy, which has been walked, from what it sees.
    fn needs_only_views(&self, root: &R::State, strategy: &Strategy, meter: &Meter<'_>) -> Result<bool, Stop> {
        let (rules, who) = (self.rules, self.claim.player);
        let choices = || {
            let positions = self.states.iter().flatten().zip(strategy.iter());
            positions.filter(|(state, _)| rules.turn(state) == Some(who)).map(|(state, mut edges)| {
                let number = edges.next().map(|edge| edge.number);
                // Moves are compared and not numbers, which may be indices into lists that differ.
                (state, move || Edge::move_numbered(rules, state, number?))
            })
        };
        let is_over = strategy.positions() == 0;
        Ok(is_over || (knows_root(rules, root, who, meter)? && is_uniform(rules, who, choices, self.bytes_left)?))
    }

    fn check_position(&mut self, listed: impl ExactSizeIterator<Item = Edge>) -> Result<(), CheckError> {
        let rules = self.rules;
        let state = self.states[self.position].clone().ok_or_else(|| self.unsound(Flaw::Unreached))?;
        let mover = rules.turn(&state).ok_or_else(|| self.unsound(Flaw::AlreadyOver))?;
        crate::chance::refuse(mover)?;
        let moves = rules.moves(&state);
        let numbered = || moves.iter().enumerate().map(|(index, &mv)| (Edge::number_of(rules, mv, index), mv));

        self.require(!moves.is_empty(), Flaw::Stuck)?;
        self.require(mover != self.claim.player || listed.len() == 1, Flaw::NotOneMove)?;
        self.require(listed.len() <= moves.len(), Flaw::TooManyMoves)?;
        let mut edges = R::List::default();
        listed.for_each(|edge| edges.push(edge));
        if mover != self.claim.player {
            for (reply, _) in numbered() {
                self.require(edges.iter().any(|edge| edge.number == reply), Flaw::MissingReply(reply))?;
            }
        }

        for Edge { number, target } in edges {
            // Every move with the number is followed, so even rules that reuse one cannot hide a reply.
            let mut named = numbered().filter(|&(legal, _)| legal == number).peekable();
            self.require(named.peek().is_some(), Flaw::IllegalMove(number))?;
            for (_, mv) in named {
                let mut next = state.clone();
                rules.play(&mut next, mv);
                match target {
                    Some(target) => self.check_arrival(number, target as usize, next)?,
                    None => self.check_ending(&next)?,
                }
            }
        }
        Ok(())
    }

    /// The move `number` has reached `state`, which its edge says is the position `target`.
    fn check_arrival(&mut self, number: u32, target: usize, state: R::State) -> Result<(), CheckError> {
        self.require(self.claim.at_least <= 0 || target > self.position, Flaw::Cycle(number))?;
        match self.states.get(target) {
            None => Err(self.unsound(Flaw::NoSuchPosition(number))),
            Some(None) => self.keep(target, state),
            Some(Some(listed)) => self.require(*listed == state, Flaw::WrongPosition(number)),
        }
    }

    fn check_ending(&self, state: &R::State) -> Result<(), CheckError> {
        self.require(self.rules.turn(state).is_none(), Flaw::NotOver)?;
        let payoff = self.rules.payoff(state, self.claim.player);
        self.require(payoff >= self.claim.at_least, Flaw::PayoffTooLow(payoff))
    }

    fn keep(&mut self, position: usize, state: R::State) -> Result<(), CheckError> {
        self.charge(self.rules.heap_bytes(&state))?;
        self.states[position] = Some(state);
        Ok(())
    }

    fn charge(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or(OutOfMemory)?;
        Ok(())
    }

    fn require(&self, holds: bool, flaw: Flaw) -> Result<(), CheckError> {
        if holds { Ok(()) } else { Err(self.unsound(flaw)) }
    }

    fn unsound(&self, flaw: Flaw) -> CheckError {
        CheckError::Unsound { claim: self.claim, position: self.position, flaw, line: Vec::new() }
    }
}
