//! A search in slices is the search of one run, wherever it pauses.

use search_core::alphabeta::{Report, SlicedSearch};

use super::*;

/// Runs `search` to its end, and checks that each slice but the last takes just its `nodes`.
fn finish(
    engine: &mut AlphaBeta<RandomGame, RandomEvaluator>,
    mut search: SlicedSearch<'_, RandomGame>,
    nodes: u64,
) -> Report<u8> {
    let mut spent = search.report().nodes;
    while engine.resume(&mut search, &Budget::unlimited().nodes(nodes)).is_pending() {
        spent += nodes.max(1);
        assert_eq!((search.report().nodes, search.report().stopped), (spent, None));
    }
    let report = search.report().clone();
    assert!(engine.resume(&mut search, &Budget::unlimited()).is_ready());
    assert_eq!(search.into_report(), report);
    report
}

#[test]
fn slices_of_any_size_give_the_report_of_one_run() {
    for seed in 0..100 {
        let cyclic = RandomGame { cyclic: true, layers: 6, width: 40, endings: 30, ..RandomGame::small(seed) };
        for game in [RandomGame::small(seed), cyclic, RandomGame { width: 500, ..RandomGame::endless(seed) }] {
            let mut random = Random::new(seed);
            let game = RandomGame { chance: random.below(6).saturating_sub(2).into(), ..game };
            let options =
                if seed % 2 == 0 { Options::default() } else { Options::from_bits_truncate(random.below(64)) };
            let memory = *random.pick(&[0, 100, 1 << 14]).unwrap();
            let plies = depth(6 + random.below(8));
            let earlier: Vec<u64> = (0..5).map(|place| game.hash(&(2, place))).collect();

            let (mut unsliced, mut sliced) = (engine(game, memory, options), engine(game, memory, options));
            // The second search starts from the tables that the first has left.
            for nodes in [random.below(2).into(), 2 + u64::from(random.below(60))] {
                let whole = plies.nodes(u64::from(random.below(600)) * nodes.clamp(1, 10));
                let expected = unsliced.run(Request::new(&game.start(), &whole).after(&earlier));
                let search = sliced.begin(&game.start(), &whole).after(earlier.clone());
                assert_eq!(search.report().best.is_some(), expected.best.is_some());
                assert_eq!(finish(&mut sliced, search, nodes), expected, "seed {seed}, slices of {nodes}");
            }
        }
    }
}

#[test]
fn other_searches_and_settings_between_slices_leave_the_value_alone() {
    for seed in 0..40 {
        let game = RandomGame { width: 100, chance: seed % 2, ..RandomGame::endless(seed) };
        let mut engine = engine(game, 1 << 12, Options::empty());
        let mut searches = [(0, 0), (1, 1)].map(|root| (root, engine.begin(&root, &depth(7))));
        let slice = Budget::unlimited().nodes(9);
        while searches.each_mut().map(|(_, search)| engine.resume(search, &slice).is_pending()).contains(&true) {
            engine = engine.with_options(Options::default());
            engine.search(&(50, 0), &slice);
        }
        for (root, search) in searches {
            assert_eq!(search.report().score, minimax(&game, &RandomEvaluator, &root, &depth(7)).score, "seed {seed}");
        }
    }
}

#[test]
fn a_slice_pauses_and_the_whole_budget_ends() {
    let (game, flag) = (RandomGame::endless(3), AtomicBool::new(false));
    let mut engine = engine(game, 1 << 12, Options::default());
    let mut search = engine.begin(&game.start(), &Budget::unlimited().stop_flag(&flag));
    let (raised, frozen) = (AtomicBool::new(true), EvaluationClock::default());
    for slice in [Budget::unlimited().stop_flag(&raised), Budget::unlimited().time(Duration::ZERO, &frozen)] {
        let before = search.report().nodes;
        assert!(engine.resume(&mut search, &slice).is_pending());
        assert_eq!(search.report().nodes, before + 1);
    }
    assert!(engine.resume(&mut search, &Budget::unlimited().nodes(5000)).is_pending());
    flag.store(true, Ordering::Relaxed);
    assert!(engine.resume(&mut search, &Budget::unlimited()).is_ready());
    assert_eq!((search.report().nodes, search.report().stopped), (5002, Some(Stop::Interrupted)));

    let mut search = engine.begin(&game.start(), &depth(9));
    while engine.resume(&mut search, &depth(4).nodes(10)).is_pending() {}
    assert_eq!((search.report().depth, search.report().stopped), (4, Some(Stop::Depth)));
}

#[test]
fn slices_keep_their_time_and_a_game_clock_counts_the_time_between_them() {
    let (game, clock) = (RandomGame::endless(3), EvaluationClock::default());
    let slow = |position: &Position, who| {
        clock.0.fetch_add(1, Ordering::Relaxed);
        RandomEvaluator.evaluate(&game, position, who)
    };
    let mut engine = AlphaBeta::with_evaluator(game, slow, 1 << 16).unwrap();
    let control = TimeControl::new(Duration::from_secs(3));
    let limit = 3 * control.share(30, Default::default());
    let (slice, between) = (Duration::from_millis(1), Duration::from_millis(9));

    let mut search = engine.begin(&game.start(), &Budget::unlimited()).on_clock(control, &clock);
    let mut slices = 0;
    loop {
        let before = clock.now();
        if engine.resume(&mut search, &Budget::unlimited().time(slice, &clock)).is_ready() {
            break;
        }
        assert!((slice..slice * 13 / 10).contains(&(clock.now() - before)));
        clock.0.fetch_add(between.as_micros() as u64, Ordering::Relaxed);
        slices += 1;
    }
    assert!(slices > 3 && clock.now() < limit + slice + between, "{slices} slices in {:?}", clock.now());
    assert_eq!(search.report().stopped, Some(Stop::Time));
}
