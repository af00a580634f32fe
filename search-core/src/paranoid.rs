//! The paranoid reduction of a game with any number of players to one with two (Sturtevant and Korf, 2000).

use alloc::format;
use alloc::string::String;
use core::ops::ControlFlow;

use crate::alphabeta::{Evaluator, Phase, Weight};
use crate::borrowed::forward;
use crate::{Identity, IllegalMove, Notation, ParseError, Player, Rules};

/// The parameter that [`Paranoid`] adds to its game's [`Identity`], before the seat's number.
const PARAMETER: &str = "paranoid=";

/// One seat of a game against all the others, as a two-player game that alpha-beta and the solvers take.
///
/// The seat is [`Player::FIRST`], and keeps its payoffs. The others together are [`Player::SECOND`], who loses whatever
/// the seat wins. So a value is what the seat can force however the others play, even against their own interests. As in
/// any game it is reported for the side to move. Positions and moves are those of the game.
///
/// ```
/// # use search_core::doctest::RaceOfThree;
/// use search_core::{Aim, Budget, Outcome, Paranoid, Player, Solve, Solver};
///
/// // Three players add 1, 2 or 3 in turn, and whoever makes 10 wins. The third is to move.
/// let third = Player::new(2);
/// let mut solver = Solver::new(Paranoid::new(RaceOfThree, third)?, 1 << 16)?;
/// let mut outcome = |total| solver.solve(&(total, third), Aim::Outcome, &Budget::unlimited()).outcome();
/// assert_eq!((outcome(7), outcome(6)), (Some(Outcome::Win), Some(Outcome::Loss)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// In a certificate, a strategy of the first player is the seat's. It also passes the checker on the game's own rules,
/// once its claim names the seat.
///
/// [`Rules::canonical`] is not used, since an image may exchange the seat with another. Where the game hides something
/// the seat keeps its [view](Rules::view), and the others see everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias("multiplayer", "coalition", "n-player"))]
pub struct Paranoid<R> {
    rules: R,
    seat: Player,
}

/// A seat beyond a game's number of [players](Rules::players).
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no {seat} in a game of {players}")]
#[non_exhaustive]
pub struct NoSuchSeat {
    /// The seat that was asked for.
    pub seat: Player,
    /// The number of players.
    pub players: u8,
}

impl<R: Rules> Paranoid<R> {
    /// The game of `seat` against the other players of `rules`.
    ///
    /// # Errors
    /// If the game has no such seat.
    pub fn new(rules: R, seat: Player) -> Result<Self, NoSuchSeat> {
        let players = rules.players();
        (seat.index() < players.into()).then_some(Self { rules, seat }).ok_or(NoSuchSeat { seat, players })
    }

    /// The game that it adapts.
    pub fn rules(&self) -> &R {
        &self.rules
    }

    /// The player of that game who is [`Player::FIRST`] here.
    pub fn seat(&self) -> Player {
        self.seat
    }

    #[inline(always)]
    fn side_of(&self, who: Player) -> Player {
        // Chance stays chance whatever the game says of itself, so that no solver takes it for an opponent.
        if who == Player::CHANCE { who } else { Player::new(u8::from(who != self.seat)) }
    }
}

impl Identity {
    /// If this names a [`Paranoid`] game, the identity of the game that it adapts, and the seat.
    ///
    /// ```
    /// use search_core::{Identity, Player};
    ///
    /// let race = Identity::new("race").with_parameters("goal=10");
    /// let adapted = race.clone().with_parameters("goal=10 paranoid=2");
    /// assert_eq!((race.split_paranoid(), adapted.split_paranoid()), (None, Some((race, Player::SECOND))));
    /// ```
    pub fn split_paranoid(&self) -> Option<(Self, Player)> {
        let (own, last) = self.parameters.rsplit_once(' ').unwrap_or(("", &self.parameters));
        let index = last.strip_prefix(PARAMETER)?.parse::<u8>().ok()?.checked_sub(1)?;
        Some((self.clone().with_parameters(own), Player::new(index)))
    }
}

#[deny(clippy::missing_trait_methods)]
impl<R: Rules> Rules for Paranoid<R> {
    type State = R::State;
    type Move = R::Move;
    type List<T> = R::List<T>;

    forward! { to Self::rules;
        fn start(&self) -> R::State;
        fn each_move(&self, state: &R::State, visit: impl FnMut(R::Move) -> ControlFlow<()>) -> ControlFlow<()>;
        fn play(&self, state: &mut R::State, mv: R::Move) -> ();
        fn max_payoff(&self) -> i32;
        fn can_repeat(&self) -> bool;
        fn has_chance(&self) -> bool;
        fn chance_weight(&self, state: &R::State, outcome: R::Move) -> u32;
        fn hash(&self, state: &R::State) -> u64;
        fn recomputed_hash(&self, state: &R::State) -> u64;
        fn move_number(&self, mv: R::Move) -> Option<u32>;
        fn heap_bytes(&self, state: &R::State) -> usize;
        fn moves(&self, state: &R::State) -> R::List<R::Move>;
        fn count_moves(&self, state: &R::State) -> usize;
        fn is_legal(&self, state: &R::State, mv: R::Move) -> bool;
        fn try_play(&self, state: &mut R::State, mv: R::Move) -> Result<(), IllegalMove>;
        fn after(&self, state: &R::State, mv: R::Move) -> R::State;
    }

    #[inline(always)]
    fn turn(&self, state: &R::State) -> Option<Player> {
        self.rules.turn(state).map(|who| self.side_of(who))
    }

    #[inline]
    fn payoff(&self, state: &R::State, who: Player) -> i32 {
        let payoff = self.rules.payoff(state, self.seat);
        if who == Player::FIRST { payoff } else { payoff.saturating_neg() }
    }

    #[inline]
    fn players(&self) -> u8 {
        2
    }

    fn side_to_move(&self, state: &R::State) -> Player {
        self.side_of(self.rules.side_to_move(state))
    }

    fn view(&self, state: &R::State, who: Player) -> R::State {
        if who == Player::FIRST { self.rules.view(state, self.seat) } else { state.clone() }
    }

    fn is_known_to(&self, state: &R::State, who: Player) -> Option<bool> {
        if who == Player::FIRST { self.rules.is_known_to(state, self.seat) } else { Some(true) }
    }

    #[inline(always)]
    fn canonical(&self, state: &R::State) -> R::State {
        state.clone()
    }

    #[inline(always)]
    fn with_move<T>(&self, state: &mut R::State, mv: R::Move, look: impl FnOnce(&mut R::State) -> T) -> T {
        self.rules.with_move(state, mv, look)
    }
}

/// The game's own notation. The identity gains the parameter `paranoid`, which counts the seats from 1.
#[deny(clippy::missing_trait_methods)]
impl<R: Notation> Notation for Paranoid<R> {
    forward! { to Self::rules;
        fn move_text(&self, mv: R::Move) -> String;
        fn diagram(&self, state: &R::State) -> String;
        fn parse_move(&self, state: &R::State, text: &str) -> Result<R::Move, ParseError>;
        fn parse_position(&self, text: &str) -> Result<R::State, ParseError>;
        fn position_text(&self, state: &R::State) -> Option<String>;
    }

    fn identity(&self) -> Identity {
        let own = self.rules.identity();
        let parameters = format!("{} {PARAMETER}{}", own.parameters, self.seat.index() + 1);
        own.with_parameters(parameters.trim_start())
    }

    fn player_name(&self, who: Player) -> String {
        match who {
            Player::FIRST => self.rules.player_name(self.seat),
            Player::SECOND => "the coalition".into(),
            _ => self.rules.player_name(who),
        }
    }
}

/// A game's own [`Evaluator`], for its [`Paranoid`] game. It is asked only how good positions are for the seat.
///
/// ```
/// # use search_core::doctest::RaceOfThree;
/// use search_core::alphabeta::Score;
/// use search_core::{AlphaBeta, Budget, Paranoid, ParanoidEvaluator, Player};
///
/// let third = Player::new(2);
/// let evaluator = |&(total, _): &(u8, Player), who: Player| if who == third { total.into() } else { 0 };
/// let game = Paranoid::new(RaceOfThree, third)?;
/// let mut engine = AlphaBeta::with_evaluator(game, ParanoidEvaluator(evaluator), 1 << 16)?;
/// // The seat adds 3, and each of the others only 1.
/// let report = engine.search(&(0, third), &Budget::unlimited().depth(3));
/// assert_eq!((report.best, report.score), (Some(3), Score::Estimate(5)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ParanoidEvaluator<E>(pub E);

#[deny(clippy::missing_trait_methods)]
impl<R: Rules, E: Evaluator<R>> Evaluator<Paranoid<R>> for ParanoidEvaluator<E> {
    #[inline]
    fn evaluate(&self, game: &Paranoid<R>, state: &R::State, who: Player) -> i32 {
        let value = self.0.evaluate(&game.rules, state, game.seat);
        if who == Player::FIRST { value } else { value.saturating_neg() }
    }

    #[inline]
    fn priority(&self, game: &Paranoid<R>, state: &R::State, mv: R::Move) -> i32 {
        self.0.priority(&game.rules, state, mv)
    }

    #[inline]
    fn is_noisy(&self, game: &Paranoid<R>, state: &R::State, mv: R::Move) -> bool {
        self.0.is_noisy(&game.rules, state, mv)
    }

    fn swing(&self) -> i32 {
        self.0.swing()
    }

    fn win_value(&self) -> i32 {
        self.0.win_value()
    }

    fn phase(&self, game: &Paranoid<R>, state: &R::State) -> Phase {
        self.0.phase(&game.rules, state)
    }

    fn moves_left(&self, game: &Paranoid<R>, state: &R::State) -> u32 {
        self.0.moves_left(&game.rules, state)
    }

    fn weights(&self) -> &[Weight] {
        self.0.weights()
    }

    fn set_weight(&mut self, index: usize, value: i32) {
        self.0.set_weight(index, value);
    }
}
