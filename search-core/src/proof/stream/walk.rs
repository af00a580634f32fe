//! The checker of version 2. With the game's `Rules`, this file and `hidden.rs` are all that a proof trusts.
//!
//! It walks depth first from the root, through one move of the *claimant*, whose strategy it is, and every move of the
//! others. A line stops where the game ends with enough payoff, or at a *settled* position. So play need never leave
//! the positions that were walked.
//!
//! A claim to more than 0 must also end the game. A position is then settled only once all its lines have stopped, so
//! each of them leads to an ending or to a position that was settled before it. Endless play meets any other claim,
//! and a position is settled as soon as it is entered.
//!
//! The walk *keeps* a position in memory unless the claimant is to move there after another player, or at the root.
//! Every cycle has a kept position. The others need no memory: the move that served before is now a *shortcut*, one
//! whose line stops at once, and the walk finds those without asking its source.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use crate::hash::Map;
use crate::memory::{make_room, try_push};
use crate::proof::hidden::{is_uniform, knows_root};
use crate::proof::{CheckError, Claim, Edge, Flaw};
use crate::{Meter, OutOfMemory, Rules, Stop};

/// Where the claimant's moves come from. It is not trusted.
pub(super) trait Source<R: Rules, E> {
    /// The index in `legal` of the move to play in `state`, which the moves numbered `line` lead to.
    fn choose(&mut self, state: &R::State, line: &[u32], legal: &[(u32, R::Move)]) -> Result<Choice, E>;

    /// The memory that it holds.
    fn bytes(&self) -> usize;
}

/// The index of a move, or why there is none.
pub(super) type Choice = Result<usize, Flaw>;

/// The rank of a kept position that is not settled.
const OPEN: u32 = u32::MAX;

/// The walk through one strategy.
pub(super) struct Walk<'a, R: Rules> {
    rules: &'a R,
    pub(super) claim: Claim,
    /// Whether it keeps every position and takes no shortcut, so that the source can give equal views equal moves.
    is_explicit: bool,
    /// The kept positions, each with its rank: its place in the order in which they were left.
    pub(super) kept: Map<R::State, u32>,
    /// The claimant's moves, in an explicit walk.
    pub(super) choices: Vec<(R::State, R::Move)>,
    /// Whether the claimant has had to move where something is hidden from it.
    pub(super) meets_hidden: bool,
    /// The kept positions on the current line.
    stack: Vec<Frame<R::State>>,
    /// Their moves that are still to be followed, the next one last.
    replies: Vec<(u32, R::Move)>,
    /// The numbers of the moves from the root.
    line: Vec<u32>,
    /// The moves of the latest position, in order of number.
    legal: Vec<(u32, R::Move)>,
    /// The latest shortcut. It often serves again, so it is tried first.
    killer: Option<R::Move>,
    /// What the states in `kept`, `choices` and `stack` own.
    heap_bytes: usize,
    memory: usize,
}

struct Frame<S> {
    state: S,
    /// The lengths of `line` and `replies` when it was entered.
    plies: usize,
    replies: usize,
}

impl<'a, R: Rules> Walk<'a, R> {
    pub(super) fn new(rules: &'a R, claim: Claim, is_explicit: bool, memory: usize) -> Self {
        Self {
            rules,
            claim,
            is_explicit,
            kept: Map::default(),
            choices: Vec::new(),
            meets_hidden: false,
            stack: Vec::new(),
            replies: Vec::new(),
            line: Vec::new(),
            legal: Vec::new(),
            killer: None,
            heap_bytes: 0,
            memory,
        }
    }

    /// Succeeds only if the claim holds from `root` for a claimant who sees everything.
    pub(super) fn run<E: From<CheckError>>(
        &mut self,
        root: &R::State,
        source: &mut dyn Source<R, E>,
        meter: &mut Meter<'_>,
    ) -> Result<(), E> {
        if self.rules.has_chance() {
            return Err(CheckError::from(Stop::Unsupported).into());
        }
        self.require(self.claim.player.index() < self.rules.players().into(), Flaw::NoSuchPlayer)?;
        let mut state = root.clone();
        self.enter(&mut state, source, meter)?;
        while let Some(frame) = self.stack.last() {
            self.line.truncate(frame.plies);
            if let Some(&reply) = self.replies[frame.replies..].last() {
                self.replies.pop();
                state.clone_from(&frame.state);
                self.play(&mut state, reply)?;
                self.enter(&mut state, source, meter)?;
            } else {
                let rank = (self.kept.len() - self.stack.len()) as u32;
                self.kept.get_mut(&frame.state).into_iter().for_each(|open| *open = rank);
                self.heap_bytes -= self.rules.heap_bytes(&frame.state);
                self.stack.pop();
            }
        }
        self.line.clear();
        Ok(())
    }

    /// Follows the claimant's moves from `state`, until the line stops or another player's moves are left to follow.
    fn enter<E: From<CheckError>>(
        &mut self,
        state: &mut R::State,
        source: &mut dyn Source<R, E>,
        meter: &mut Meter<'_>,
    ) -> Result<(), E> {
        let (rules, claimant) = (self.rules, self.claim.player);
        let mut follows_own_move = false;
        loop {
            meter.tick().map_err(CheckError::from)?;
            let Some(mover) = rules.turn(state) else {
                let payoff = rules.payoff(state, claimant);
                return Ok(self.require(payoff >= self.claim.at_least, Flaw::PayoffTooLow(payoff))?);
            };
            crate::chance::refuse(mover).map_err(CheckError::from)?;
            if mover != claimant || follows_own_move || self.is_explicit {
                if let Some(&rank) = self.kept.get(state) {
                    let last_move = self.line.last().copied().unwrap_or_default();
                    return Ok(self.require(self.is_settled(rank), Flaw::Cycle(last_move))?);
                }
                self.keep(state, source.bytes()).map_err(CheckError::from)?;
            }
            self.list_moves(state).map_err(CheckError::from)?;
            self.require(!self.legal.is_empty(), Flaw::Stuck)?;
            if mover != claimant {
                self.replies.try_reserve(self.legal.len()).map_err(|_| CheckError::from(OutOfMemory))?;
                self.replies.extend(self.legal.iter().rev());
                return Ok(());
            }

            self.meets_hidden |= rules.view(state, claimant) != *state;
            if !self.is_explicit && self.has_shortcut(state) {
                return Ok(());
            }
            let index = source.choose(state, &self.line, &self.legal)?.map_err(|flaw| self.unsound(flaw))?;
            let &(number, mv) = self.legal.get(index).ok_or_else(|| self.unsound(Flaw::NoSuchMove))?;
            if self.is_explicit {
                self.heap_bytes += rules.heap_bytes(state);
                try_push(&mut self.choices, (state.clone(), mv)).map_err(CheckError::from)?;
            }
            self.play(state, (number, mv))?;
            follows_own_move = true;
        }
    }

    /// Whether a move of the claimant ends the game with enough payoff, or leads to a settled position.
    fn has_shortcut(&mut self, state: &R::State) -> bool {
        let mut next = state.clone();
        let first = self.legal.iter().position(|&(_, mv)| Some(mv) == self.killer).unwrap_or(0);
        let (before, after) = self.legal.split_at(first);
        for &(_, mv) in after.iter().chain(before) {
            self.rules.play(&mut next, mv);
            let stops = match self.rules.turn(&next) {
                None => self.rules.payoff(&next, self.claim.player) >= self.claim.at_least,
                Some(_) => self.kept.get(&next).is_some_and(|&rank| self.is_settled(rank)),
            };
            if stops {
                self.killer = Some(mv);
                return true;
            }
            next.clone_from(state);
        }
        false
    }

    fn is_settled(&self, rank: u32) -> bool {
        rank != OPEN || self.claim.at_least <= 0
    }

    /// Sorts the moves by number, since other rules for the same game may generate them in another order.
    fn list_moves(&mut self, state: &R::State) -> Result<(), OutOfMemory> {
        let (rules, legal) = (self.rules, &mut self.legal);
        legal.clear();
        let listed = rules.each_move(state, |mv| {
            if legal.try_reserve(1).is_err() {
                return ControlFlow::Break(());
            }
            let number = Edge::number_of(rules, mv, legal.len());
            let place = legal.iter().rposition(|&(other, _)| other <= number).map_or(0, |before| before + 1);
            legal.insert(place, (number, mv));
            ControlFlow::Continue(())
        });
        listed.continue_value().ok_or(OutOfMemory)
    }

    fn play(&mut self, state: &mut R::State, (number, mv): (u32, R::Move)) -> Result<(), CheckError> {
        self.rules.play(state, mv);
        Ok(try_push(&mut self.line, number)?)
    }

    fn keep(&mut self, state: &R::State, source_bytes: usize) -> Result<(), OutOfMemory> {
        let (key, frame) =
            (state.clone(), Frame { state: state.clone(), plies: self.line.len(), replies: self.replies.len() });
        self.heap_bytes += self.rules.heap_bytes(&key) + self.rules.heap_bytes(&frame.state);
        try_push(&mut self.stack, frame)?;
        let left = self.memory.checked_sub(self.bytes_beside_table() + source_bytes);
        // No rank may reach `OPEN`.
        let left = left.filter(|_| self.kept.len() as u32 != OPEN).ok_or(OutOfMemory)?;
        make_room(&mut self.kept, left)?;
        self.kept.insert(key, OPEN);
        Ok(())
    }

    /// A vector counts three times, since it holds the old array beside the new while it doubles.
    fn bytes_beside_table(&self) -> usize {
        let stacks = size_of_val(&*self.stack) + size_of_val(&*self.replies) + size_of_val(&*self.line);
        3 * (stacks + size_of_val(&*self.choices)) + self.heap_bytes
    }

    /// The part of its memory that it does not hold.
    pub(super) fn memory_left(&self) -> usize {
        self.memory.saturating_sub(self.bytes_beside_table() + self.kept.allocation_size())
    }

    /// Whether the claimant can play the strategy, which has been walked, from what it sees.
    pub(super) fn needs_only_views(&self, root: &R::State, meter: &Meter<'_>) -> Result<bool, Stop> {
        let (rules, who) = (self.rules, self.claim.player);
        let choices = || self.choices.iter().map(|(state, mv)| (state, || Some(*mv)));
        // A shortcut depends on the whole position.
        let lists_enough = self.is_explicit || !self.meets_hidden;
        Ok(rules.turn(root).is_none()
            || (lists_enough
                && knows_root(rules, root, who, meter)?
                && is_uniform(rules, who, choices, self.memory_left())?))
    }

    pub(super) fn require(&self, holds: bool, flaw: Flaw) -> Result<(), CheckError> {
        if holds { Ok(()) } else { Err(self.unsound(flaw)) }
    }

    fn unsound(&self, flaw: Flaw) -> CheckError {
        let line = crate::try_collect(self.line.len(), self.line.iter().copied()).unwrap_or_default();
        CheckError::Unsound { claim: self.claim, position: self.kept.len(), flaw, line }
    }
}
