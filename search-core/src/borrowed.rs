//! `Rules` and `Notation` for references, and `Solve` for references and boxes.
//!
//! Each method is forwarded, the provided ones too, so that no override is lost.

use alloc::boxed::Box;
use alloc::string::String;
use core::ops::{ControlFlow, Deref};

use crate::solve::{Aim, Solution, Solve};
use crate::{Budget, Identity, IllegalMove, Line, Notation, ParseError, Player, Rules, Stop};

/// Methods that call the same one on what `$inner` gives for `self`.
macro_rules! forward {
    (to $inner:path; $(fn $name:ident(&self $(, $argument:ident: $kind:ty)*) -> $output:ty;)*) => {
        $(#[inline(always)]
        fn $name(&self $(, $argument: $kind)*) -> $output {
            $inner(self).$name($($argument),*)
        })*
    };
}
pub(crate) use forward;

/// So that searches can share one game, or take one that is not `Clone`.
#[deny(clippy::missing_trait_methods)]
impl<R: Rules> Rules for &R {
    type State = R::State;
    type Move = R::Move;
    type List<T> = R::List<T>;

    forward! { to Deref::deref;
        fn start(&self) -> R::State;
        fn turn(&self, state: &R::State) -> Option<Player>;
        fn each_move(&self, state: &R::State, visit: impl FnMut(R::Move) -> ControlFlow<()>) -> ControlFlow<()>;
        fn play(&self, state: &mut R::State, mv: R::Move) -> ();
        fn payoff(&self, state: &R::State, who: Player) -> i32;
        fn players(&self) -> u8;
        fn max_payoff(&self) -> i32;
        fn can_repeat(&self) -> bool;
        fn has_chance(&self) -> bool;
        fn chance_weight(&self, state: &R::State, outcome: R::Move) -> u32;
        fn side_to_move(&self, state: &R::State) -> Player;
        fn hash(&self, state: &R::State) -> u64;
        fn recomputed_hash(&self, state: &R::State) -> u64;
        fn move_number(&self, mv: R::Move) -> Option<u32>;
        fn heap_bytes(&self, state: &R::State) -> usize;
        fn view(&self, state: &R::State, who: Player) -> R::State;
        fn is_known_to(&self, state: &R::State, who: Player) -> Option<bool>;
        fn canonical(&self, state: &R::State) -> R::State;
        fn moves(&self, state: &R::State) -> R::List<R::Move>;
        fn count_moves(&self, state: &R::State) -> usize;
        fn is_legal(&self, state: &R::State, mv: R::Move) -> bool;
        fn try_play(&self, state: &mut R::State, mv: R::Move) -> Result<(), IllegalMove>;
        fn after(&self, state: &R::State, mv: R::Move) -> R::State;
    }

    #[inline(always)]
    fn with_move<T>(&self, state: &mut R::State, mv: R::Move, look: impl FnOnce(&mut R::State) -> T) -> T {
        (**self).with_move(state, mv, look)
    }
}

#[deny(clippy::missing_trait_methods)]
impl<R: Notation> Notation for &R {
    forward! { to Deref::deref;
        fn identity(&self) -> Identity;
        fn move_text(&self, mv: R::Move) -> String;
        fn diagram(&self, state: &R::State) -> String;
        fn parse_move(&self, state: &R::State, text: &str) -> Result<R::Move, ParseError>;
        fn parse_position(&self, text: &str) -> Result<R::State, ParseError>;
        fn position_text(&self, state: &R::State) -> Option<String>;
        fn player_name(&self, who: Player) -> String;
    }
}

macro_rules! solve_through {
    ($($pointer:ty),*) => {$(
        #[deny(clippy::missing_trait_methods)]
        impl<R: Rules, S: Solve<R> + ?Sized> Solve<R> for $pointer {
            fn rules(&self) -> &R {
                S::rules(self)
            }

            fn solve(&mut self, state: &R::State, aim: Aim, budget: &Budget<'_>) -> Solution<R::Move> {
                S::solve(self, state, aim, budget)
            }

            fn hint_moves(&mut self, state: &R::State, at_least: i32, visit: &mut dyn FnMut(crate::solve::MoveHint<R::Move>)) {
                S::hint_moves(self, state, at_least, visit);
            }

            fn shares_key(&self, one: &R::State, other: &R::State) -> bool {
                S::shares_key(self, one, other)
            }

            fn key_hash(&self, state: &R::State) -> u64 {
                S::key_hash(self, state)
            }

            fn clear(&mut self) {
                S::clear(self);
            }

            fn set_threads(&mut self, threads: core::num::NonZeroUsize) -> Result<bool, crate::OutOfMemory> {
                S::set_threads(self, threads)
            }

            fn solve_move(&mut self, state: &R::State, mv: R::Move, aim: Aim, budget: &Budget<'_>) -> Solution<R::Move> {
                S::solve_move(self, state, mv, aim, budget)
            }

            fn best_line(&mut self, state: &R::State, budget: &Budget<'_>) -> Result<Line<R::Move>, Stop> {
                S::best_line(self, state, budget)
            }
        }
    )*};
}

solve_through!(&mut S, Box<S>);
