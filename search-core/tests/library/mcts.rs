//! Monte Carlo tree search on toy games: its proofs against minimax, its pool, its limits and its guides.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use search_core::mcts::{Advice, Decision, Guide, Mcts, Proven, Reached, Trace, search_parallel};
use search_core::{ArrayVec, Budget, Clock, Player, Random, Rules, Stop};

use crate::toys::{Heap, Maze};

fn nodes(nodes: u64) -> Budget<'static> {
    Budget::unlimited().nodes(nodes)
}

fn without_early_stop<R: Rules>(rules: R, memory: usize) -> Mcts<R> {
    let mut search = Mcts::new(rules, memory).unwrap();
    search.tuning_mut().stops_early = false;
    search
}

/// Players take turns to pick a card, three each, and the highest sum wins. Every card has a number, for RAVE.
#[derive(Clone, Copy)]
struct Draft {
    players: u8,
    cards: u32,
}

impl Rules for Draft {
    /// The cards gone, and each player's sum.
    type State = (u64, [u32; 4]);
    type Move = u32;
    type List<T> = ArrayVec<T, 64>;

    fn start(&self) -> Self::State {
        (0, [0; 4])
    }

    fn turn(&self, &(gone, _): &Self::State) -> Option<Player> {
        let picked = gone.count_ones() as u8;
        (picked < 3 * self.players).then_some(Player::new(picked % self.players))
    }

    fn each_move(&self, state: &Self::State, visit: impl FnMut(u32) -> ControlFlow<()>) -> ControlFlow<()> {
        let cards = if self.turn(state).is_some() { self.cards } else { 0 };
        (0..cards).filter(|card| state.0 >> card & 1 == 0).try_for_each(visit)
    }

    fn play(&self, state: &mut Self::State, card: u32) {
        state.1[self.side_to_move(state).index()] += card;
        state.0 |= 1 << card;
    }

    fn payoff(&self, (_, sums): &Self::State, who: Player) -> i32 {
        // The last seat wins ties, and a lone player needs three of the best cards.
        let best = (0..usize::from(self.players)).max_by_key(|&seat| sums[seat]);
        let wins = if self.players == 1 { sums[0] >= 3 * self.cards - 12 } else { best == Some(who.index()) };
        if wins { 1 } else { -1 }
    }

    fn players(&self) -> u8 {
        self.players
    }

    fn move_number(&self, card: u32) -> Option<u32> {
        Some(card)
    }
}

#[test]
fn proofs_agree_with_minimax_whatever_the_pool() {
    let mut proofs = 0;
    for (maze, memory) in Maze::samples(12).zip([0, 200, 1000, 3000, 1 << 16].into_iter().cycle()) {
        let (values, mut search) = (maze.values(), without_early_stop(maze.clone(), memory));
        // One search for all rooms, so that kept trees are tested too.
        for (room, value) in values.iter().enumerate() {
            let decision = search.search(&room, &nodes(150));
            assert_eq!(decision.best.is_some_and(|door| maze.is_legal(&room, door)), maze.turn(&room).is_some());
            let payoff = match decision.proven {
                Some(Proven::Winner(winner)) if winner == maze.side_to_move(&room) => maze.max_payoff(),
                Some(Proven::Winner(_)) => -maze.max_payoff(),
                Some(_) => 0,
                None => continue,
            };
            assert_eq!(value.payoff(), payoff, "room {room} of {maze:?}");
            if let Some(door) = decision.best {
                assert_eq!(maze.value_of_door(&values, room, door).payoff(), payoff);
                proofs += 1;
            }
        }
    }
    assert!(proofs > 300, "{proofs}");
}

#[test]
fn it_solves_a_small_game_and_stops() {
    for heap in 1..=13 {
        let decision = without_early_stop(Heap(heap), 1 << 20).search(&Heap(heap).start(), &Budget::unlimited());
        let winner = if heap % 4 == 0 { Player::SECOND } else { Player::FIRST };
        assert_eq!((decision.proven, decision.stopped), (Some(Proven::Winner(winner)), None));
        assert!(heap % 4 == 0 || decision.best == Some(heap % 4));
    }
}

#[test]
fn every_player_plays_for_itself_with_any_number_of_players() {
    for players in 1..=4 {
        let draft = Draft { players, cards: 30 };
        for seat in 0..u32::from(players) {
            let state = (10..10 + seat).fold(draft.start(), |state, card| draft.after(&state, card));
            let best = without_early_stop(draft, 1 << 20).search(&state, &nodes(3000)).best.unwrap();
            assert!(best >= 21, "seat {seat} of {players} took {best}");
        }
    }
}

#[test]
fn a_win_among_three_players_is_proven() {
    let draft = Draft { players: 3, cards: 12 };
    let state = [11, 0, 1, 10, 2, 3].into_iter().fold(draft.start(), |state, card| draft.after(&state, card));
    let decision = without_early_stop(draft, 1 << 20).search(&state, &nodes(5000));
    assert_eq!(decision.proven, Some(Proven::Winner(Player::FIRST)));
}

#[test]
fn rave_finds_good_moves_sooner() {
    let draft = Draft { players: 2, cards: 60 };
    let total = |rave_visits| {
        let mut search = without_early_stop(draft, 1 << 20);
        search.tuning_mut().rave_visits = rave_visits;
        let picks = (0..40).map(|seed| {
            search.restart(seed);
            search.search(&draft.start(), &nodes(200)).best.unwrap()
        });
        picks.sum::<u32>()
    };
    assert!(total(500.0) > total(0.0), "{} {}", total(500.0), total(0.0));
}

#[test]
fn a_full_pool_keeps_its_size_and_goes_on_learning() {
    let draft = Draft { players: 2, cards: 40 };
    let mut search = without_early_stop(draft, 20_000);
    let decision = search.search(&draft.start(), &nodes(20_000));
    assert_eq!((decision.nodes, decision.stopped), (20_000, Some(Stop::Nodes)));
    assert_eq!(search.root_moves().map(|choice| choice.visits).sum::<u64>(), 20_000);
    assert!(search.nodes_held() <= 500 && search.best_line().len() >= 2 && decision.best >= Some(36));
}

#[test]
fn the_tree_is_kept_for_a_position_below_the_root_and_for_no_other() {
    let draft = Draft { players: 2, cards: 20 };
    let mut search = without_early_stop(draft, 1 << 22);
    search.search(&draft.start(), &nodes(5000));
    let line = search.best_line();
    let below = draft.after(&draft.after(&draft.start(), line[0]), line[1]);
    let decision = search.search(&below, &nodes(0));
    assert!(decision.reused > 10 && decision.best == Some(line[2]), "{decision:?}");
    assert_eq!(search.search(&draft.start(), &nodes(0)).reused, 0);
}

#[test]
fn a_seed_decides_the_result_on_one_thread_or_several() {
    let draft = Draft { players: 3, cards: 30 };
    let run = |seeds: &[u64]| -> Decision<u32> {
        let mut searches: Vec<_> = seeds.iter().map(|_| without_early_stop(draft, 1 << 20)).collect();
        searches.iter_mut().zip(seeds).for_each(|(search, &seed)| search.restart(seed));
        search_parallel(&mut searches, &draft.start(), &nodes(3001))
    };
    assert_eq!(run(&[0]), without_early_stop(draft, 1 << 20).search(&draft.start(), &nodes(3001)));
    assert_ne!(run(&[0]), run(&[1]));
    let together = run(&[1, 2, 3]);
    assert_eq!((together, together.nodes), (run(&[1, 2, 3]), 3001));
    assert!(together.best >= Some(24));
}

#[test]
fn a_cleared_search_answers_as_a_new_one() {
    let draft = Draft { players: 2, cards: 30 };
    let mut search = without_early_stop(draft, 1 << 20).with_seed(7);
    let first = search.search(&draft.start(), &nodes(500));
    assert_ne!(search.search(&draft.start(), &nodes(500)), first);
    search.clear();
    assert_eq!(search.search(&draft.start(), &nodes(500)), first);
}

#[test]
fn every_limit_stops_it_with_a_legal_move() {
    struct Ticking(AtomicU64);
    impl Clock for Ticking {
        fn now(&self) -> Duration {
            Duration::from_millis(self.0.fetch_add(1, Ordering::Relaxed))
        }
    }
    let (draft, clock, flag) = (Draft { players: 2, cards: 30 }, Ticking(AtomicU64::new(0)), AtomicBool::new(true));
    let timed = Budget::unlimited().time(Duration::from_millis(50), &clock);
    for (budget, stop) in [(nodes(0), Stop::Nodes), (timed, Stop::Time), (nodes(9).stop_flag(&flag), Stop::Interrupted)]
    {
        let decision = without_early_stop(draft, 1 << 20).search(&draft.start(), &budget);
        assert!(decision.stopped == Some(stop) && draft.is_legal(&draft.start(), decision.best.unwrap()));
    }
    let mut shallow = without_early_stop(draft, 1 << 20);
    shallow.search(&draft.start(), &nodes(2000).depth(2));
    assert_eq!(shallow.best_line().len(), 2);
    let by_depth_alone = shallow.search(&draft.start(), &Budget::unlimited().depth(2));
    assert_eq!((by_depth_alone.nodes, by_depth_alone.stopped), (100_000, Some(Stop::Nodes)));
}

#[test]
fn a_pool_too_small_for_the_root_says_so() {
    let draft = Draft { players: 2, cards: 30 };
    let decision = Mcts::new(draft, 0).unwrap().search(&draft.start(), &nodes(1000));
    assert_eq!((decision.best.is_some(), decision.stopped), (true, Some(Stop::Memory)));
}

#[test]
fn a_study_gets_the_stop_flag() {
    struct ReadsFlag<'a>(&'a AtomicBool);

    impl Guide<Heap> for ReadsFlag<'_> {
        fn study(&mut self, _: &Heap, reached: &Reached<'_, Heap>, _: &mut Advice<u32>) {
            self.0.store(reached.budget.start().poll() == Err(Stop::Interrupted), Ordering::Relaxed);
        }
    }

    let (flag, was_set) = (AtomicBool::new(true), AtomicBool::new(false));
    Mcts::with_guide(Heap(9), ReadsFlag(&was_set), 1 << 12)
        .unwrap()
        .search(&Heap(9).start(), &nodes(9).stop_flag(&flag));
    assert!(was_set.into_inner());
}

#[test]
fn stopping_early_saves_simulations_and_keeps_the_move() {
    let draft = Draft { players: 2, cards: 30 };
    let full = without_early_stop(draft, 1 << 22).search(&draft.start(), &nodes(20_000));
    let early = Mcts::new(draft, 1 << 22).unwrap().search(&draft.start(), &nodes(20_000));
    assert!(early.nodes < full.nodes && early.best == full.best && early.stopped.is_none());
}

/// Knows the game's secret, and tells it through one hook.
enum Oracle {
    Priors,
    Playouts,
    Studies,
    Estimates,
}

impl Guide<Heap> for Oracle {
    // The deprecated name, which must still be called.
    fn glance(&mut self, _: &Heap, reached: &Reached<'_, Heap>, advice: &mut Advice<u32>) {
        let left = reached.state.0;
        let prior = |taken| if taken == left % 4 { 1.0 } else { f32::NAN };
        match self {
            Self::Priors => (1..=left.min(3)).for_each(|taken| advice.consider(taken, prior(taken))),
            Self::Estimates => advice.estimate(f32::from(!left.is_multiple_of(4))),
            _ => {}
        }
    }

    fn study(&mut self, _: &Heap, reached: &Reached<'_, Heap>, advice: &mut Advice<u32>) {
        if let (Self::Studies, false, &(left, mover)) = (self, reached.is_root, reached.state) {
            advice.won_by(if left % 4 == 0 { mover.opponent() } else { mover });
        }
    }

    fn playout(
        &mut self,
        _: &Heap,
        &mut (left, mover): &mut (u32, Player),
        _: Option<u32>,
        _: &mut Random,
        trace: &mut Trace,
    ) {
        if let Self::Playouts = self {
            trace.reward(mover, f32::from(left % 4 != 0));
            trace.reward(mover.opponent(), f32::from(left % 4 == 0));
        }
    }
}

#[test]
fn each_hook_alone_wins_a_game_too_long_to_search() {
    for heap in [401, 402, 403].map(Heap) {
        for oracle in [Oracle::Priors, Oracle::Playouts, Oracle::Studies, Oracle::Estimates] {
            let proves = matches!(oracle, Oracle::Studies);
            let mut search = Mcts::with_guide(heap, oracle, 1 << 16).unwrap();
            search.tuning_mut().study_after = 5;
            let decision = search.search(&heap.start(), &nodes(200));
            assert_eq!((decision.best, decision.proven.is_some()), (Some(heap.0 % 4), proves));
        }
    }
}

#[test]
fn an_estimate_makes_up_its_weight_of_every_reward_even_those_before_it() {
    for weight in [0.0, 0.3, 1.0] {
        let mut search = Mcts::with_guide(Heap(401), Oracle::Estimates, 1 << 16).unwrap();
        search.tuning_mut().estimate_weight = weight;
        search.tuning_mut().exploration = 100.0;
        // Each move has two visits under the root's estimate, and then one under its own.
        search.search(&Heap(401).start(), &nodes(9));
        let winning = search.root_moves().find(|choice| choice.mv == 1).unwrap();
        let losing = search.root_moves().find(|choice| choice.mv == 2).unwrap();
        assert_eq!((winning.visits, losing.visits), (3, 3));
        assert!((winning.reward - losing.reward - weight).abs() < 1e-3, "{winning:?} {losing:?}");
    }
}

/// Never takes one from the heap at the root.
struct NotOne;

impl Guide<Heap> for NotOne {
    fn study(&mut self, heap: &Heap, reached: &Reached<'_, Heap>, advice: &mut Advice<u32>) {
        heap.moves(reached.state).into_iter().filter(|&taken| taken > 1).for_each(|taken| advice.consider(taken, 1.0));
        advice.leave_out_others();
    }
}

#[test]
fn a_root_with_moves_left_out_is_won_or_unknown_but_never_lost() {
    for (heap, proven) in [(Heap(5), None), (Heap(6), Some(Proven::Winner(Player::FIRST)))] {
        let mut search = Mcts::with_guide(heap, NotOne, 1 << 16).unwrap();
        search.tuning_mut().stops_early = false;
        let decision = search.search(&heap.start(), &Budget::unlimited());
        assert_eq!((decision.proven, decision.stopped), (proven, None));
        assert!(decision.best > Some(1));
    }
}
