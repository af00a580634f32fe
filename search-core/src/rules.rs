//! The one trait that a game implements.

use core::fmt::{self, Debug};
use core::hash::Hash;
use core::ops::ControlFlow;

use crate::List;

/// A player, numbered from zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Player(u8);

impl Player {
    /// Player 0.
    pub const FIRST: Self = Self(0);
    /// Player 1.
    pub const SECOND: Self = Self(1);
    /// The seat of [chance](crate::chance), whose moves are the outcomes of a roll or a deal. It is none of the
    /// [`players`](Rules::players), and has no payoff and no view.
    #[doc(alias("nature", "dice"))]
    pub const CHANCE: Self = Self(u8::MAX);

    /// The player with this number.
    #[inline]
    pub const fn new(index: u8) -> Self {
        Self(index)
    }

    /// The number, for indexing arrays.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The other player of a two-player game. With more players it pairs 0 with 1, 2 with 3, and so on.
    #[inline]
    pub const fn opponent(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Counts from one, as people do: `player 1` is [`Player::FIRST`]. [`Player::CHANCE`] is `chance`.
impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::CHANCE { f.write_str("chance") } else { write!(f, "player {}", self.index() + 1) }
    }
}

/// A move that the rules do not allow in the position where it was tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the move is not legal in this position")]
#[non_exhaustive]
pub struct IllegalMove;

/// The rules of a game: five methods to write, and provided ones to override for speed or for an unusual game.
///
/// `self` holds the parameters (board size, variant) and may be zero-sized. Every method must give the same answer
/// whenever it is asked the same question. Two-player searches need payoffs that sum to zero; players need not
/// alternate. The [crate's page](crate) has a whole game, `RaceToTen`, which the
/// examples here play.
///
/// Dice and cards are moves of [`Player::CHANCE`]; [`chance`](crate::chance) has an example. Keep random numbers out of
/// the state, where every search would foresee them.
///
/// Four defaults describe an ordinary game, and **must** be overridden by one that differs:
///
/// | Override | If |
/// | --- | --- |
/// | [`max_payoff`](Self::max_payoff) | endings are scored |
/// | [`can_repeat`](Self::can_repeat) | a position can recur |
/// | [`players`](Self::players) | there are not two players |
/// | [`has_chance`](Self::has_chance) | some turns are chance's |
///
/// [`Laws`](crate::Laws) tests an implementation against what this trait asks of it.
#[doc(alias("Game"))]
pub trait Rules {
    /// A position: everything that decides the future, the player to move included, and nothing else. Searches share
    /// their work between equal states, so a needless field, such as a move counter, slows them.
    type State: Clone + Eq + Hash;
    /// One action of one player.
    type Move: Copy + Eq + Debug;
    /// A list with room for one item for each legal move: [`ArrayVec<T, N>`](crate::ArrayVec) where a bound is known.
    /// `Vec<T>` always works, but allocates at every position, and aborts if it cannot.
    type List<T>: List<T>;

    /// The position that a game starts from.
    fn start(&self) -> Self::State;

    /// Who moves, or `None` when the game is over. Where luck decides, that is [`Player::CHANCE`].
    #[doc(alias("is_terminal"))]
    fn turn(&self, state: &Self::State) -> Option<Player>;

    /// Visits each legal move once, until `visit` breaks. For an iterator of moves that is `moves.try_for_each(visit)`,
    /// and in a loop `visit(mv)?`. Searches that know no better try the moves in this order.
    ///
    /// A finished game has no moves. Any other position has at least one, so a pass must be a move.
    #[doc(alias("move generation"))]
    fn each_move(&self, state: &Self::State, visit: impl FnMut(Self::Move) -> ControlFlow<()>) -> ControlFlow<()>;

    /// Plays a legal move. For an extra turn, leave the same player to move.
    ///
    /// It may do anything, or panic, on an illegal move; [`try_play`](Self::try_play) checks first.
    fn play(&self, state: &mut Self::State, mv: Self::Move);

    /// What a finished game is worth to `who`: 1 for a win, 0 for a draw and -1 for a loss.
    ///
    /// A game with scored endings returns the margin, and overrides [`max_payoff`](Self::max_payoff). A payoff above 0
    /// counts as a win. It is asked only of finished games.
    #[doc(alias("utility"))]
    fn payoff(&self, state: &Self::State, who: Player) -> i32;

    /// The number of players, 2 by default.
    #[inline]
    fn players(&self) -> u8 {
        2
    }

    /// A bound on the size of any payoff, 1 by default. Exact searches need it to be at most
    /// [`Value::MAX_PAYOFF`](crate::Value::MAX_PAYOFF).
    #[inline]
    fn max_payoff(&self) -> i32 {
        1
    }

    /// Whether a position can recur within one game; by default none can. Endless play is worth 0 to everyone.
    #[inline]
    fn can_repeat(&self) -> bool {
        false
    }

    /// Whether the [`turn`](Self::turn) can be [`Player::CHANCE`]'s; by default it cannot. Searches that do not
    /// understand [chance](crate::chance) then refuse the game at once, and in other games the code for it compiles away.
    #[doc(alias("stochastic"))]
    #[inline(always)]
    fn has_chance(&self) -> bool {
        false
    }

    /// How likely `outcome` is, as a share of the weights of all the moves of `state`; by default all are equally so.
    /// It is asked only of chance's moves.
    ///
    /// The weights of a position must add up to between 1 and `u32::MAX`. An outcome of weight 0 is never played.
    #[doc(alias("probability", "odds"))]
    #[inline]
    fn chance_weight(&self, _state: &Self::State, _outcome: Self::Move) -> u32 {
        1
    }

    /// The player for whom searches report their results: the one whose [`turn`](Self::turn) it is.
    ///
    /// By default a finished game is reported for the player with the lowest payoff, and a turn of chance for the first
    /// player. Override this to report them for the one who would have moved, and the one who rolls.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Player, Rules};
    ///
    /// assert_eq!(RaceToTen.side_to_move(&RaceToTen.start()), Player::FIRST);
    /// let won_by_first = RaceToTen.after(&(8, Player::FIRST), 2);
    /// assert_eq!(RaceToTen.side_to_move(&won_by_first), Player::SECOND);
    /// ```
    fn side_to_move(&self, state: &Self::State) -> Player {
        let loser = || (0..self.players()).map(Player::new).min_by_key(|&who| self.payoff(state, who));
        self.turn(state).or_else(loser).filter(|&who| who != Player::CHANCE).unwrap_or_default()
    }

    /// A hash that is the same on every machine. It may collide, so no proof rests on it.
    ///
    /// Equal states must have equal hashes. The default uses the state's `Hash`; a game that keeps a
    /// [`Zobrist`](crate::Zobrist) hash in its state returns it here.
    #[inline]
    fn hash(&self, state: &Self::State) -> u64 {
        crate::hash::hash_of(state)
    }

    /// The [`hash`](Self::hash) computed from scratch, which the laws compare with one kept incrementally.
    fn recomputed_hash(&self, state: &Self::State) -> u64 {
        self.hash(state)
    }

    /// A small number for a move, different for all the moves of a position, that later versions of the game keep.
    ///
    /// Searches index their statistics by it. Certificates store it; without one they store indices in the move list,
    /// which break if the generator is reordered. A game numbers all of its moves or none.
    #[inline]
    fn move_number(&self, _mv: Self::Move) -> Option<u32> {
        None
    }

    /// The bytes of heap that `state` owns, as in a `Vec`; by default none. Searches that keep many states count them
    /// towards their memory.
    #[inline]
    fn heap_bytes(&self, _state: &Self::State) -> usize {
        0
    }

    /// The position as `who` may see it; by default, all of it. `arena` gives an engine only this, so the mover's view
    /// must have the same turn and the same moves.
    ///
    /// Searches do not call it: they take the state that they are given as visible to all. Certificates do, and confirm
    /// only strategies that can be played from the views. A game that hides something should also override
    /// [`is_known_to`](Self::is_known_to).
    #[doc(alias("imperfect information"))]
    fn view(&self, state: &Self::State, _who: Player) -> Self::State {
        state.clone()
    }

    /// Whether `who` can tell `state` from every other position by its [`view`](Self::view); by default, `None` for not
    /// stated. A certificate proves a claim only from a root that the claimant knows.
    ///
    /// With `None` the checker takes the start as known if its view equals it, and any other root only if random play
    /// finds nothing hidden from `who`. So answer here to certify later positions of a game that hides something. It is
    /// **required** if a secret can look just like its placeholder in a view, at the start or where random play
    /// seldom goes. A game that hides nothing saves those few thousand moves by answering `Some(true)`.
    ///
    /// ```
    /// # struct Pennies; struct State { hidden_coin: Option<bool> } use search_core::Player;
    /// # impl Pennies {
    /// fn is_known_to(&self, state: &State, who: Player) -> Option<bool> {
    ///     Some(who == Player::FIRST || state.hidden_coin.is_none())
    /// }
    /// # }
    /// ```
    fn is_known_to(&self, _state: &Self::State, _who: Player) -> Option<bool> {
        None
    }

    /// The one position that stands for all the symmetric images of `state`; by default, `state` itself. The solvers
    /// and [`Reachable`](crate::Reachable) then work each out once, and still report moves of the position asked about.
    ///
    /// Return the least of the images, by any order. An image must be the same game for its side to move: its moves
    /// lead to images of the same positions, pass the turn alike, and end with the same payoffs. It may exchange the
    /// two players. If it does so at a turn of chance, override [`side_to_move`](Self::side_to_move) so that it is
    /// exchanged too. Only unfinished positions are asked about. [`Laws`](crate::Laws) tests this; certificates do not
    /// trust it.
    #[doc(alias = "symmetry", alias = "mirror")]
    #[inline(always)]
    fn canonical(&self, state: &Self::State) -> Self::State {
        state.clone()
    }

    /// The legal moves, in the order of [`each_move`](Self::each_move).
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Player, Rules};
    ///
    /// assert_eq!(RaceToTen.moves(&(8, Player::FIRST))[..], [1, 2]);
    /// assert_eq!(RaceToTen.count_moves(&(10, Player::FIRST)), 0);
    /// ```
    ///
    /// # Panics
    /// If they do not fit the game's [`List`](Self::List).
    // Only inlined code gets the instructions of `Cpu::run`. Elsewhere, as in firmware, the compiler may prefer size.
    #[cfg_attr(target_arch = "x86_64", inline(always))]
    #[cfg_attr(not(target_arch = "x86_64"), inline)]
    fn moves(&self, state: &Self::State) -> Self::List<Self::Move> {
        let mut moves = Self::List::default();
        let _ = self.each_move(state, |mv| {
            moves.push(mv);
            ControlFlow::Continue(())
        });
        moves
    }

    /// The number of legal moves.
    #[cfg_attr(target_arch = "x86_64", inline(always))]
    #[cfg_attr(not(target_arch = "x86_64"), inline)]
    fn count_moves(&self, state: &Self::State) -> usize {
        let mut count = 0;
        let _ = self.each_move(state, |_| {
            count += 1;
            ControlFlow::Continue(())
        });
        count
    }

    /// Whether `mv` is legal. It may be any value at all.
    #[inline]
    fn is_legal(&self, state: &Self::State, mv: Self::Move) -> bool {
        let look = |legal| if legal == mv { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        self.each_move(state, look).is_break()
    }

    /// Plays `mv` if it is legal, and no outcome of [weight](Self::chance_weight) 0.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Player, Rules};
    ///
    /// let mut state = (8, Player::FIRST);
    /// assert!(RaceToTen.try_play(&mut state, 3).is_err());
    /// RaceToTen.try_play(&mut state, 2)?;
    /// assert_eq!((RaceToTen.turn(&state), RaceToTen.payoff(&state, Player::FIRST)), (None, 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If it is not; `state` is then unchanged.
    fn try_play(&self, state: &mut Self::State, mv: Self::Move) -> Result<(), IllegalMove> {
        let can_happen = self.is_legal(state, mv) && !crate::chance::is_impossible(self, state, mv);
        can_happen.then(|| self.play(state, mv)).ok_or(IllegalMove)
    }

    /// The position after a legal move.
    #[inline(always)]
    fn after(&self, state: &Self::State, mv: Self::Move) -> Self::State {
        let mut next = state.clone();
        self.play(&mut next, mv);
        next
    }

    /// Calls `look` on the position after a legal move, and leaves `state` as it was. `look` must likewise undo any
    /// change that it makes.
    ///
    /// The default is copy-make. A game with a large state overrides it to make and unmake the move, which speeds up
    /// alpha-beta.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Player, Rules};
    ///
    /// let mut state = (8, Player::FIRST);
    /// assert_eq!(RaceToTen.with_move(&mut state, 2, |next| RaceToTen.turn(next)), None);
    /// assert_eq!(state, (8, Player::FIRST));
    /// ```
    #[doc(alias("unmake", "undo"))]
    #[inline(always)]
    fn with_move<T>(&self, state: &mut Self::State, mv: Self::Move, look: impl FnOnce(&mut Self::State) -> T) -> T {
        look(&mut self.after(state, mv))
    }
}

/// The move at `index` in the generator's order, found without a list, which might need memory.
#[inline(always)]
pub(crate) fn nth_move<R: Rules>(rules: &R, state: &R::State, mut index: u16) -> Option<R::Move> {
    let mut found = None;
    let _ = rules.each_move(
        state,
        #[inline(always)]
        |mv| {
            if index == 0 {
                found = Some(mv);
                return ControlFlow::Break(());
            }
            index -= 1;
            ControlFlow::Continue(())
        },
    );
    found
}
