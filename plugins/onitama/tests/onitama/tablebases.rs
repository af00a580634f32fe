//! The index and whole tablebases, against known answers, the plain kernel and the plain rules.

use std::time::Duration;

use search_core::retrograde::{Builder, Content, Dense, InMemory, Kernel, Place, Plain, TableError, Tablebase};
use search_core::{Budget, Notation, Random, Rules, SystemClock, Value};
use search_core_onitama::reference::{Board, PlainOnitama};
use search_core_onitama::{Endgames, Instructions, LaneKernel, Material, Onitama, State};

use crate::{game, game_with_weak_cards, rows};

fn endgames(rules: &Onitama, material: &str) -> Endgames {
    Endgames::new(rules, material.parse().unwrap())
}

fn built(endgames: &Endgames, kernel: &impl Kernel, content: Content, threads: usize) -> InMemory {
    let mut files = InMemory::default();
    let builder = Builder::new(endgames, kernel).with_content(content).with_threads(threads.try_into().unwrap());
    builder.build(&mut files, &Budget::unlimited()).unwrap();
    files
}

type InMemoryTablebase = Tablebase<Endgames, Vec<u8>>;

fn distances(endgames: Endgames) -> InMemoryTablebase {
    let files = built(&endgames, &LaneKernel::new(&endgames).unwrap(), Content::Distances, 1);
    Tablebase::open(endgames, &files).unwrap().with_cache(1 << 27)
}

/// The tablebase's value, after checking it against one step of the plain rules.
pub(crate) fn confirmed(tablebase: &mut InMemoryTablebase, state: &State) -> Value {
    let model = PlainOnitama::from(tablebase.game().rules());
    let mut entry = |state: &State| tablebase.value(state).unwrap().value().unwrap();
    let value = entry(state);
    assert_eq!(value, model.step_value(&Board::from(state), entry), "{:?}", model.position_text(&state.into()));
    value
}

fn must_pass(rules: &Onitama, state: &State) -> bool {
    rules.moves(state).first().is_some_and(|mv| mv.squares().is_none())
}

#[test]
fn the_index_is_one_to_one_at_ten_men() {
    let rules = Onitama::default();
    let counts = [2, 4, 6, 8, 10].map(|men| Endgames::new(&rules, Material::men(men).unwrap()).count());
    assert_eq!(counts, [16_590, 9_174_270, 1_075_280_850, 46_968_231_030, 957_188_203_230]);
    let (all, mut random) = (endgames(&rules, "5v5"), Random::new(1));
    let tier_ends = (0..25).scan(0, |end, tier| {
        *end += all.positions(tier);
        Some([*end - 1, *end % all.count()])
    });
    // Shifting spreads the sample over the small tiers too.
    let sample = (0..100_000).map(|draw| (random.bits() % all.count()) >> (draw % 20));
    for index in (0..16_590).chain(tier_ends.flatten()).chain(sample) {
        let state = all.nth(index).unwrap();
        assert_eq!((all.index(&state), all.index(&state.turned())), (Some(index), Some(index)));
        assert_eq!(all.position(all.place(&state).unwrap()), Some(state));
    }
    assert_eq!(all.nth(all.count()), None);

    let mut state = rules.start();
    for _ in 0..20_000 {
        let index = all.index(&state).unwrap();
        assert!([state, state.turned()].contains(&all.nth(index).unwrap()));
        state = rules.after(&state, *random.pick(&rules.moves(&state)).unwrap());
        if state.winner().is_some() {
            assert_eq!((all.index(&state), all.place(&state)), (None, None));
            state = rules.start();
        }
    }
    assert_eq!(endgames(&rules, "5v4").index(&rules.start()), None);
    assert_eq!(all.index(&game("ox,boar,horse,elephant,eel").start()), None);
}

#[test]
fn totals_and_values_are_the_known_ones() {
    for row in rows(include_str!("data/tablebase-counts.tsv")).filter(|row| row[1] != "6") {
        let rules = game(row[0]);
        let endgames = Endgames::new(&rules, Material::men(row[1].parse().unwrap()).unwrap());
        let files = built(&endgames, &LaneKernel::new(&endgames).unwrap(), Content::Distances, 1);
        // As firmware would read it: from slices, with no memory for a cache.
        let slices = files.files().filter(|&(name, _)| name != "manifest").map(|(_, bytes)| bytes);
        let mut tablebase = Tablebase::new(endgames, slices).unwrap().with_cache(0);
        let totals = tablebase.totals();
        let found = [totals.positions, totals.wins, totals.losses, totals.draws, totals.longest_win.unwrap().into()];
        assert_eq!(found.map(|count| count.to_string()), row[2..], "{row:?}");

        let mut answered = 0;
        for probe in rows(include_str!("data/probes.tsv")) {
            let state = rules.parse_position(probe[0]).unwrap();
            let answer = match tablebase.probe(&state) {
                Err(TableError::Outside) => continue,
                answer => answer.unwrap(),
            };
            assert_eq!([answer.outcome().unwrap().to_string(), answer.plies().unwrap_or(0).to_string()], probe[1..]);
            let after_best = tablebase.value(&rules.after(&state, answer.best.unwrap())).unwrap().value().unwrap();
            assert_eq!(answer.bounds.value(), Some((-after_best).delayed(1)), "{probe:?}");
            answered += 1;
        }
        assert!(row[1] == "2" || answered == 100);
    }
}

#[test]
fn every_kernel_writes_the_files_that_the_plain_one_does() {
    for (rules, material, content) in [
        (Onitama::default(), "1v1", Content::Draws),
        (Onitama::default(), "1v1", Content::Distances),
        (game_with_weak_cards(), "1v1", Content::Distances),
        (game_with_weak_cards(), "2v1", Content::Outcomes),
    ] {
        let endgames = endgames(&rules, material);
        let expected = built(&endgames, &Plain::new(&endgames), content, 2);
        for instructions in Instructions::available() {
            let kernel = LaneKernel::new(&endgames).unwrap().with_instructions(instructions).unwrap();
            assert!(built(&endgames, &kernel, content, 1) == expected, "{instructions} {material} {content:?}");
        }
    }
}

#[test]
fn the_distances_of_two_men_are_built_in_the_memory_of_a_microcontroller() {
    let (endgames, mut files) = (endgames(&Onitama::default(), "1v1"), InMemory::default());
    let kernel = Plain::new(&endgames);
    let builder = Builder::new(&endgames, &kernel).with_content(Content::Distances).with_memory(28 << 10);
    assert_eq!(builder.build(&mut files, &Budget::unlimited()).map(|totals| totals.longest_win), Ok(Some(25)));
}

#[test]
fn kernels_and_threads_change_no_byte() {
    for (rules, material, content) in [
        (Onitama::default(), "3v1", Content::Outcomes),
        (game("cobra,crane,dragon,eel,goose"), "2v2", Content::Draws),
        (game_with_weak_cards(), "2v2", Content::Distances),
    ] {
        let endgames = endgames(&rules, material);
        let expected = built(&endgames, &LaneKernel::new(&endgames).unwrap(), content, 1);
        for (instructions, threads) in Instructions::available().zip(2..) {
            let kernel = LaneKernel::new(&endgames).unwrap().with_instructions(instructions).unwrap();
            assert!(built(&endgames, &kernel, content, threads) == expected, "{instructions} {material}");
        }
    }
}

#[test]
fn a_folded_tablebase_has_the_value_of_the_unfolded_one_at_every_position() {
    // The mirror exchanges no cards of the first set, one pair of the second, and two of the third.
    for (cards, material, content) in [
        ("boar,crab,crane,dragon,tiger", "2v1", Content::Outcomes),
        ("boar,crab,elephant,horse,ox", "2v1", Content::Distances),
        ("cobra,eel,frog,rabbit,mantis", "2v2", Content::Draws),
    ] {
        let (endgames, mut whole) = (endgames(&game(cards), material), InMemory::default());
        let kernel = LaneKernel::new(&endgames).unwrap();
        Builder::new(&endgames, &kernel)
            .with_content(content)
            .unfolded()
            .build(&mut whole, &Budget::unlimited())
            .unwrap();
        let [mut whole, mut folded] =
            [whole, built(&endgames, &kernel, content, 1)].map(|files| Tablebase::open(&endgames, &files).unwrap());
        assert!(folded.bytes() < whole.bytes() && folded.totals() == whole.totals());
        let step = if material == "2v2" { 13 } else { 1 };
        for state in (0..endgames.count()).step_by(step).map(|index| endgames.nth(index).unwrap()) {
            assert_eq!(folded.value(&state), whole.value(&state), "{cards}: {state:?}");
        }
    }
}

#[test]
fn packed_rows_few_messages_and_checkpoints_change_no_byte() {
    for rules in [Onitama::default(), game_with_weak_cards()] {
        let endgames = endgames(&rules, "2v2");
        let kernel = LaneKernel::new(&endgames).unwrap();
        let expected = built(&endgames, &kernel, Content::Outcomes, 1);
        let builder = Builder::new(&endgames, &kernel).with_checkpoints(Duration::MAX, &SystemClock);
        let least = builder.plan(&InMemory::default()).unwrap().least_memory as usize;
        let builder = builder.with_memory(least + if endgames.folds() { 600_000 } else { 1_200_000 });
        let (mut files, mut nodes) = (InMemory::default(), 20);
        while let Err(error) = builder.build(&mut files, &Budget::unlimited().nodes(nodes)) {
            assert!(matches!(error, TableError::Stopped(_)), "{error}");
            nodes += 20;
        }
        assert!(nodes > 100 && files == expected, "{nodes}");
    }
}

#[test]
fn a_tablebase_of_draws_has_exactly_the_draws() {
    let endgames = endgames(&game_with_weak_cards(), "2v2");
    let files = built(&endgames, &LaneKernel::new(&endgames).unwrap(), Content::Draws, 1);
    let (mut draws, mut full) = (Tablebase::open(endgames.clone(), &files).unwrap(), distances(endgames.clone()));
    let (mut drawn, mut passes) = (0, 0);
    for state in (0..endgames.count()).step_by(211).map(|index| endgames.nth(index).unwrap()) {
        let is_draw = confirmed(&mut full, &state) == Value::DRAW;
        assert_eq!(draws.value(&state).unwrap().value(), is_draw.then_some(Value::DRAW));
        drawn += u32::from(is_draw);
        passes += u32::from(must_pass(endgames.rules(), &state));
    }
    assert!(drawn > 10 && passes > 100, "{drawn} draws, {passes} passes");
}

#[test]
fn the_forced_pass_is_played_in_a_tablebase_of_five_against_one() {
    let rules = game("horse,tiger,ox,crab,boar");
    let mut tablebase = distances(endgames(&rules, "5v1"));
    let mut passing_values = Vec::new();
    // Horse and tiger move no piece of a full left column, nor ox and tiger any of a full right one.
    for (column, cards) in [(0, "horse,tiger ox,crab boar"), (4, "ox,tiger boar,horse crab")] {
        for (master, enemy) in (0..5).flat_map(|row| (0..25).map(move |enemy| (5 * row + column, enemy))) {
            let letter = |square| match square {
                _ if square == master => 'R',
                _ if square % 5 == column => 'r',
                _ if square == enemy => 'B',
                _ => '.',
            };
            let board: Vec<String> = (0..5).map(|row| (5 * row..5 * row + 5).map(letter).collect()).collect();
            let [red, blue] =
                ["r", "b"].map(|mover| rules.parse_position(&format!("{} {mover} {cards}", board.join("/"))).unwrap());
            if red.winner().is_none() {
                assert!(must_pass(&rules, &red));
                passing_values.push(confirmed(&mut tablebase, &red));
                confirmed(&mut tablebase, &blue);
            }
        }
    }
    // Were being stuck a loss, none of these would be won.
    assert!(
        passing_values.iter().any(|value| value.payoff() > 0) && passing_values.iter().any(|value| value.payoff() < 0)
    );

    let (endgames, mut random) = (tablebase.game().clone(), Random::new(2));
    for tier in (0..endgames.tiers().len()).cycle().take(300) {
        let place = Place { tier, index: random.bits() % endgames.tiers()[tier].size() };
        if let Some(state) = endgames.position(place) {
            confirmed(&mut tablebase, &state);
        }
    }
}
