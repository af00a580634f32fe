//! The checker. With the game's `Rules`, this file is all that a proof trusts.
//!
//! It walks a strategy's positions in order, each with the state that an earlier step reached. The claimant's one
//! move and all of everyone else's must lead to a listed position with an equal state, or end the game with enough
//! payoff. So play never leaves the strategy. A claim to more than 0 must also end the game, which it does if every
//! step goes forward in the list.

use alloc::vec::Vec;

use super::{Certificate, Claim, Step, Strategy};
use crate::{Identity, Notation, Outcome, ParseError, Player, Rules};

/// Why a certificate proves nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unsound {
    /// It names another game, other parameters or another version of the rules.
    #[error("it is about {0}, not {1}")]
    OtherGame(Identity, Identity),
    /// Its root is no position of the game.
    #[error("its root position is unreadable: {0}")]
    Root(ParseError),
    /// It has no strategy.
    #[error("it claims nothing")]
    NoClaim,
    /// One of its strategies fails.
    #[error("in the strategy of {}, at position {position}: {flaw}", claim.player)]
    Strategy {
        /// What the strategy claims.
        claim: Claim,
        /// Where it fails; the root is 0.
        position: usize,
        /// How it fails.
        flaw: Flaw,
    },
}

/// How a strategy fails at one position. Moves are named by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Flaw {
    #[error("the game has no such player")]
    NoSuchPlayer,
    #[error("no earlier position leads to it")]
    Unreached,
    #[error("it has moves, but the game is over")]
    AlreadyOver,
    #[error("the claimant must have exactly one move")]
    NotOneMove,
    #[error("move {0} is not legal")]
    IllegalMove(u32),
    #[error("the reply {0} is left out")]
    MissingReply(u32),
    #[error("a line stops before the game is over")]
    NotOver,
    #[error("a line ends with a payoff of only {0}")]
    PayoffTooLow(i32),
    #[error("move {0} goes back, so the win may never come")]
    Cycle(u32),
    #[error("move {0} leads to a position that is not listed")]
    NoSuchPosition(u32),
    #[error("move {0} reaches a different state from the one listed")]
    WrongPosition(u32),
}

/// What a checked certificate proves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proven {
    claims: Vec<Claim>,
}

impl Proven {
    /// The claims, each of which holds.
    pub fn claims(&self) -> &[Claim] {
        &self.claims
    }

    /// The outcome for `who` in a two-player, zero-sum game, if the claims settle it.
    pub fn outcome(&self, who: Player) -> Option<Outcome> {
        let forces =
            |player, payoff| self.claims.iter().any(|claim| claim.player == player && claim.at_least >= payoff);
        if forces(who, 1) {
            Some(Outcome::Win)
        } else if forces(who.opponent(), 1) {
            Some(Outcome::Loss)
        } else {
            (forces(who, 0) && forces(who.opponent(), 0)).then_some(Outcome::Draw)
        }
    }
}

impl Certificate {
    /// Checks the strategies from `root`, whatever game and position the certificate names.
    ///
    /// # Errors
    /// At the first flaw.
    pub fn check<R: Rules>(&self, rules: &R, root: &R::State) -> Result<Proven, Unsound> {
        if self.strategies.is_empty() {
            return Err(Unsound::NoClaim);
        }
        for strategy in &self.strategies {
            let unsound = |(position, flaw)| Unsound::Strategy { claim: strategy.claim, position, flaw };
            check_strategy(rules, root, strategy).map_err(unsound)?;
        }
        Ok(Proven { claims: self.strategies.iter().map(|strategy| strategy.claim).collect() })
    }

    /// Checks that the certificate names this game, then checks it from the root that it names, which it returns too.
    ///
    /// # Errors
    /// If it names another game or no position of this one, or at the first flaw.
    pub fn check_as_named<R: Notation>(&self, rules: &R) -> Result<(R::State, Proven), Unsound> {
        if self.game != rules.identity() {
            return Err(Unsound::OtherGame(self.game.clone(), rules.identity()));
        }
        let root = rules.parse_position(&self.position).map_err(Unsound::Root)?;
        let proven = self.check(rules, &root)?;
        Ok((root, proven))
    }
}

fn check_strategy<R: Rules>(rules: &R, root: &R::State, strategy: &Strategy) -> Result<(), (usize, Flaw)> {
    if strategy.claim.player.index() >= rules.players().into() {
        return Err((0, Flaw::NoSuchPlayer));
    }
    if strategy.positions() == 0 {
        return check_ending(rules, root, strategy.claim).map_err(|flaw| (0, flaw));
    }
    // States are kept only once a legal move has reached them, so a file cannot claim memory just by its length.
    let mut reached = Reached { states: alloc::vec![root.clone()], places: alloc::vec![None; strategy.positions()] };
    reached.places[0] = Some(0);
    for (position, steps) in strategy.iter().enumerate() {
        check_position(rules, strategy.claim, position, steps, &mut reached).map_err(|flaw| (position, flaw))?;
    }
    Ok(())
}

/// The state of each position that a step has led to so far.
struct Reached<S> {
    states: Vec<S>,
    places: Vec<Option<usize>>,
}

fn check_position<R: Rules>(
    rules: &R,
    claim: Claim,
    position: usize,
    steps: &[Step],
    reached: &mut Reached<R::State>,
) -> Result<(), Flaw> {
    let state = reached.states[reached.places[position].ok_or(Flaw::Unreached)?].clone();
    let mover = rules.turn(&state).ok_or(Flaw::AlreadyOver)?;
    let moves = rules.moves(&state);
    let numbered = || moves.iter().enumerate().map(|(place, &mv)| (Step::number_of(rules, mv, place), mv));

    if mover == claim.player {
        if steps.len() != 1 {
            return Err(Flaw::NotOneMove);
        }
    } else if let Some((missing, _)) = numbered().find(|&(number, _)| steps.iter().all(|step| step.number != number)) {
        return Err(Flaw::MissingReply(missing));
    }

    for &Step { number, target } in steps {
        // Every move with the number is followed, so even rules that reuse one cannot hide a reply.
        let mut named = numbered().filter(|&(legal, _)| legal == number).peekable();
        named.peek().ok_or(Flaw::IllegalMove(number))?;
        for (_, mv) in named {
            let mut next = state.clone();
            rules.play(&mut next, mv);
            let Some(target) = target.map(|target| target as usize) else {
                check_ending(rules, &next, claim)?;
                continue;
            };
            if claim.at_least > 0 && target <= position {
                return Err(Flaw::Cycle(number));
            }
            match reached.places.get_mut(target).ok_or(Flaw::NoSuchPosition(number))? {
                Some(place) if reached.states[*place] == next => {}
                Some(_) => return Err(Flaw::WrongPosition(number)),
                unreached => {
                    *unreached = Some(reached.states.len());
                    reached.states.push(next);
                }
            }
        }
    }
    Ok(())
}

fn check_ending<R: Rules>(rules: &R, state: &R::State, claim: Claim) -> Result<(), Flaw> {
    if rules.turn(state).is_some() {
        return Err(Flaw::NotOver);
    }
    let payoff = rules.payoff(state, claim.player);
    if payoff < claim.at_least { Err(Flaw::PayoffTooLow(payoff)) } else { Ok(()) }
}
