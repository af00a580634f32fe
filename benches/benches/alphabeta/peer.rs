//! Our rules and evaluators, as the `minimax` crate wants them.
//!
//! The peer gets what our engine gets: the same instructions through [`Cpu::run`], move numbers for its history and
//! countermoves, and its moves in the evaluator's order.

use std::cell::Cell;
use std::cmp::Reverse;
use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use minimax::{IterativeOptions, IterativeSearch, Replacement, Strategy, Winner};
use search_core::alphabeta::Evaluator;
use search_core::{Cpu, List, Player, Rules};

static CPU: LazyLock<Cpu> = LazyLock::new(Cpu::detect);

/// The peer has no hook for ordering, so its move generator does that.
#[derive(Clone, Copy)]
enum Order {
    Generated,
    BestFirst,
    Sorted,
}

thread_local! {
    static ORDER: Cell<Order> = const { Cell::new(Order::Sorted) };
}

/// A game and its evaluator. The peer's rules have no `self`, so they come from functions.
pub(crate) trait Subject: 'static {
    type Rules: Rules;
    type Evaluator: Evaluator<Self::Rules> + 'static;
    const MAX_MOVE_NUMBER: u16;
    fn rules() -> Self::Rules;
    fn evaluator() -> &'static Self::Evaluator;
}

pub(crate) type State<S> = <<S as Subject>::Rules as Rules>::State;
type Move<S> = <<S as Subject>::Rules as Rules>::Move;

pub(crate) struct Game<S>(PhantomData<S>);

impl<S: Subject> minimax::Game for Game<S> {
    type S = State<S>;
    type M = Move<S>;

    #[inline]
    fn generate_moves(state: &State<S>, moves: &mut Vec<Move<S>>) -> Option<Winner> {
        let (rules, evaluator) = (S::rules(), S::evaluator());
        CPU.run(
            #[inline(always)]
            || {
                let _ = rules.each_move(state, |mv| {
                    moves.push(mv);
                    ControlFlow::Continue(())
                });
                // Plain loops, since an adaptor that is not inlined would lose the processor's instructions.
                let mut ranked = <S::Rules as Rules>::List::default();
                let order = ORDER.get();
                for &mv in moves.iter().filter(|_| !matches!(order, Order::Generated)) {
                    ranked.push((Reverse(evaluator.priority(&rules, state, mv)), mv));
                }
                match order {
                    Order::Generated => {}
                    Order::BestFirst => {
                        if let Some(best) = (0..moves.len()).min_by_key(|&place| ranked[place].0) {
                            moves.swap(0, best);
                        }
                    }
                    Order::Sorted => {
                        ranked.sort_unstable_by_key(|&(rank, _)| rank);
                        moves.iter_mut().zip(&*ranked).for_each(|(mv, ranked)| *mv = ranked.1);
                    }
                }
            },
        );
        Self::get_winner(state)
    }

    #[inline(always)]
    fn apply(state: &mut State<S>, mv: Move<S>) -> Option<State<S>> {
        Some(S::rules().after(state, mv))
    }

    #[inline(always)]
    fn get_winner(state: &State<S>) -> Option<Winner> {
        let rules = S::rules();
        rules.turn(state).is_none().then(|| match rules.payoff(state, rules.side_to_move(state)) {
            0 => Winner::Draw,
            1.. => Winner::PlayerToMove,
            _ => Winner::PlayerJustMoved,
        })
    }

    #[inline(always)]
    fn zobrist_hash(state: &State<S>) -> u64 {
        S::rules().hash(state)
    }

    /// The peer only fills its countermove table with this, as null-move pruning is off.
    fn null_move(state: &State<S>) -> Option<Move<S>> {
        S::rules().moves(state).first().copied()
    }

    #[inline(always)]
    fn table_index(mv: Move<S>) -> u16 {
        S::rules().move_number(mv).unwrap_or(0) as u16
    }

    fn max_table_index() -> u16 {
        S::MAX_MOVE_NUMBER
    }
}

pub(crate) struct Judge<S> {
    root: Player,
    subject: PhantomData<S>,
}

impl<S: Subject> minimax::Evaluator for Judge<S> {
    type G = Game<S>;

    #[inline(always)]
    fn evaluate(&self, state: &State<S>) -> minimax::Evaluation {
        let (rules, evaluator) = (S::rules(), S::evaluator());
        CPU.run(
            #[inline(always)]
            || {
                let value = evaluator.evaluate(&rules, state, self.root) as i16;
                if rules.side_to_move(state) == self.root { value } else { -value }
            },
        )
    }
}

/// The peer's options with the sound ones named in `names`, which are joined by `+`.
pub(crate) fn options(names: &str, memory: usize) -> IterativeOptions {
    let has = |name| names.split('+').any(|given| given == name);
    ORDER.set(if has("unsorted") {
        Order::Generated
    } else if has("best-first") {
        Order::BestFirst
    } else {
        Order::Sorted
    });
    names.split('+').fold(IterativeOptions::new().with_table_byte_size(memory), |options, name| match name {
        "default" | "unsorted" | "best-first" => options,
        "countermoves" => options.with_countermoves(),
        "history" => options.with_countermove_history(),
        "mtdf" => options.with_mtdf(),
        "double" => options.with_double_step_increment(),
        "aspiration" => options.with_aspiration_window(50),
        "full-window" => options.with_null_window_search(false),
        "always" => options.with_replacement_strategy(Replacement::Always),
        "deepest" => options.with_replacement_strategy(Replacement::DepthPreferred),
        _ => panic!("the peer has no option `{name}`"),
    })
}

/// The peer, ready to search `state` to `depth`.
pub(crate) fn engine<S: Subject>(state: &State<S>, depth: u8, options: IterativeOptions) -> IterativeSearch<Judge<S>> {
    let mut engine =
        IterativeSearch::new(Judge { root: S::rules().side_to_move(state), subject: PhantomData }, options);
    engine.set_max_depth(depth);
    engine
}
