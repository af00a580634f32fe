//! Dense tablebases on games that know nothing of Onitama, against the analysis from the rules alone.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use search_core::retrograde::{
    Builder, Content, Dense, Folder, InMemory, Place, Plain, Reachable, Resumption, Row, Status, TableError, Tablebase,
    Tier,
};
use search_core::{Bounds, Budget, Identity, Outcome, Player, Rules, Stop, SystemClock, Value};

use crate::rook_ending::{Numbered, RookEnding};

const CONTENTS: [Content; 3] = [Content::Outcomes, Content::Distances, Content::Draws];

/// Three men's morris on a 3x3 board: place three pieces each, then slide them a step along a row or a column. A line
/// wins, and a blocked player passes. Its tiers are the numbers of pieces on the board, and the last has cycles.
#[derive(Debug)]
struct Morris(Vec<Tier>);

/// The mover's pieces, the other's, and the mover.
type Board = (u16, u16, Player);

fn has_line(pieces: u16) -> bool {
    [0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124].contains(&pieces)
}

impl Morris {
    fn new() -> Self {
        let tier = |tier: usize| Tier::new(format!("{}-men", 6 - tier), 3_u64.pow(9)).with_exits(tier.checked_sub(1));
        Self((0..=6).map(|number| tier(number).with_row_words(7 + number)).collect())
    }
}

impl Rules for Morris {
    type State = Board;
    /// The squares that change.
    type Move = u16;
    type List<T> = Vec<T>;

    fn start(&self) -> Board {
        (0, 0, Player::FIRST)
    }

    fn turn(&self, &(_, other, mover): &Board) -> Option<Player> {
        (!has_line(other)).then_some(mover)
    }

    fn each_move(&self, board: &Board, visit: impl FnMut(u16) -> ControlFlow<()>) -> ControlFlow<()> {
        let (own, other, _) = *board;
        let free = (0..9_u16).filter(|to| (own | other) >> to & 1 == 0);
        let slides = |to: u16| {
            let touches = move |from: &u16| (from / 3).abs_diff(to / 3) + (from % 3).abs_diff(to % 3) == 1;
            (0..9).filter(move |from| own >> from & 1 == 1).filter(touches).map(move |from| 1 << from | 1 << to)
        };
        let mut moves: Vec<u16> =
            if own.count_ones() < 3 { free.map(|to| 1 << to).collect() } else { free.flat_map(slides).collect() };
        if moves.is_empty() {
            moves.push(0);
        }
        moves.into_iter().filter(|_| self.turn(board).is_some()).try_for_each(visit)
    }

    fn play(&self, board: &mut Board, mv: u16) {
        *board = (board.1, board.0 ^ mv, board.2.opponent());
    }

    fn payoff(&self, board: &Board, who: Player) -> i32 {
        if who == board.2 { -1 } else { 1 }
    }

    fn can_repeat(&self) -> bool {
        true
    }
}

impl Dense for Morris {
    type Rules = Self;

    fn rules(&self) -> &Self {
        self
    }

    fn identity(&self) -> Identity {
        Identity::new("morris")
    }

    fn tiers(&self) -> &[Tier] {
        &self.0
    }

    fn place(&self, &(own, other, _): &Board) -> Option<Place> {
        let index = (0..9).rev().fold(0, |index, square| 3 * index + (own >> square & 1) + 2 * (other >> square & 1));
        Some(Place { tier: 6 - (own | other).count_ones() as usize, index: index.into() })
    }

    fn position(&self, Place { tier, index }: Place) -> Option<Board> {
        let side =
            |digit| (0..9).map(|square| u16::from(index / 3_u64.pow(square) % 3 == digit) << square).sum::<u16>();
        let (own, other, men) = (side(1), side(2), 6 - tier as u32);
        let is_legal = (own.count_ones(), other.count_ones()) == (men / 2, men.div_ceil(2));
        (is_legal && !has_line(own) && !has_line(other)).then_some((own, other, Player::FIRST))
    }
}

/// Morris with a row for each way to fill the two outer columns, folded by exchanging them.
#[derive(Debug)]
struct MirroredMorris(Morris);

impl MirroredMorris {
    fn new() -> Self {
        let tier = |tier: usize| Tier::new(format!("{}-men", 6 - tier), 32 * 27 * 27).with_exits(tier.checked_sub(1));
        Self(Morris((0..=6).map(|number| tier(number).with_row_words(1)).collect()))
    }

    /// The digits of a number in base 27 are the rows of the board; this makes them its columns, and back.
    fn transposed(index: u64) -> u64 {
        (0..9).map(|square| index / 3_u64.pow(square) % 3 * 3_u64.pow(square % 3 * 3 + square / 3)).sum()
    }
}

impl Dense for MirroredMorris {
    type Rules = Morris;

    fn rules(&self) -> &Morris {
        &self.0
    }

    fn identity(&self) -> Identity {
        Identity::new("mirrored-morris")
    }

    fn tiers(&self) -> &[Tier] {
        self.0.tiers()
    }

    fn place(&self, board: &Board) -> Option<Place> {
        let Place { tier, index } = self.0.place(board)?;
        let [left, middle, right] = [1, 27, 27 * 27].map(|unit| Self::transposed(index) / unit % 27);
        Some(Place { tier, index: 32 * (27 * right + left) + middle })
    }

    fn position(&self, Place { tier, index }: Place) -> Option<Board> {
        let (left, middle, right) = (index / 32 % 27, Some(index % 32).filter(|&middle| middle < 27)?, index / 32 / 27);
        self.0.position(Place { tier, index: Self::transposed(left + 27 * (middle + 27 * right)) })
    }

    fn folds(&self) -> bool {
        true
    }

    fn kept_row(&self, Row { number, .. }: Row) -> usize {
        number.min(number % 27 * 27 + number / 27)
    }

    fn kept_place(&self, board: &Board) -> Option<Place> {
        let Place { tier, index } = self.place(board)?;
        Some(Place { tier, index: 32 * self.kept_row(Row { tier, number: index as usize / 32 }) as u64 + index % 32 })
    }
}

/// Take one or two from a heap; whoever takes the last wins. Its wins are far longer than a byte can count.
#[derive(Debug)]
struct Heap {
    tiers: Vec<Tier>,
    last_loses: bool,
    /// Taking two from a heap of this size gives another turn.
    extra_turn_at: u64,
    max_payoff: i32,
}

impl Heap {
    const SIZE: u64 = 1_700;

    fn new() -> Self {
        Self {
            tiers: vec![Tier::new("all", Self::SIZE + 1).with_row_words(5)],
            last_loses: false,
            extra_turn_at: 0,
            max_payoff: 1,
        }
    }
}

impl Rules for Heap {
    type State = (u64, Player);
    type Move = u64;
    type List<T> = Vec<T>;

    fn start(&self) -> Self::State {
        (Self::SIZE, Player::FIRST)
    }

    fn turn(&self, &(heap, mover): &Self::State) -> Option<Player> {
        (heap > 0).then_some(mover)
    }

    fn each_move(&self, state: &Self::State, visit: impl FnMut(u64) -> ControlFlow<()>) -> ControlFlow<()> {
        (1..=state.0.min(2)).try_for_each(visit)
    }

    fn play(&self, state: &mut Self::State, taken: u64) {
        let goes_again = (state.0, taken) == (self.extra_turn_at, 2);
        *state = (state.0 - taken, if goes_again { state.1 } else { state.1.opponent() });
    }

    fn payoff(&self, state: &Self::State, who: Player) -> i32 {
        if (who == state.1) == self.last_loses { 1 } else { -1 }
    }

    fn max_payoff(&self) -> i32 {
        self.max_payoff
    }
}

impl Dense for Heap {
    type Rules = Self;

    fn rules(&self) -> &Self {
        self
    }

    fn identity(&self) -> Identity {
        Identity::new("heap")
    }

    fn tiers(&self) -> &[Tier] {
        &self.tiers
    }

    fn place(&self, state: &(u64, Player)) -> Option<Place> {
        (state.0 <= Self::SIZE).then_some(Place { tier: 0, index: state.0 })
    }

    fn position(&self, place: Place) -> Option<(u64, Player)> {
        (place.index > 0).then_some((place.index, Player::FIRST))
    }
}

/// The files that sweeps make. Where a test builds with the default kernel, it also compares the two methods.
fn built(game: &impl Dense, content: Content) -> InMemory {
    let (mut files, kernel) = (InMemory::default(), Plain::new(game).sweeping());
    Builder::new(game, &kernel).with_content(content).build(&mut files, &Budget::unlimited()).unwrap();
    files
}

fn assert_holds(folder: &std::path::Path, expected: &InMemory) {
    let names = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(names.filter(|name| name != ".lock").count(), expected.files().count());
    for (name, bytes) in expected.files() {
        assert!(std::fs::read(folder.join(name)).unwrap() == bytes, "{name} differs");
    }
}

#[test]
fn every_value_and_best_move_agrees_with_the_analysis_from_the_rules() {
    let game = Morris::new();
    let truth = Reachable::new(Morris::new(), &game.start(), 1 << 26, &Budget::unlimited()).unwrap();
    assert!(truth.iter().any(|(_, value)| value == Value::DRAW));
    for content in CONTENTS {
        let mut table = Tablebase::open(Morris::new(), &built(&game, content)).unwrap().with_cache(2_000);
        for (state, value) in truth.iter().filter(|(state, _)| game.turn(state).is_some()) {
            let expected = |value: Value| match (content, value.outcome()) {
                (Content::Distances, _) | (_, Outcome::Draw) => Bounds::exactly(value),
                (Content::Outcomes, _) => Bounds::with_payoff(value.payoff()),
                _ => Bounds::UNKNOWN,
            };
            let answer = table.probe(state).unwrap();
            assert_eq!((answer.bounds, table.value(state).unwrap()), (expected(value), expected(value)), "{state:?}");
            let after_best = answer.best.map(|mv| expected(truth.value_of_move(state, mv).unwrap()));
            assert_eq!(after_best.unwrap_or(Bounds::UNKNOWN), answer.bounds, "{state:?}");
        }
    }
}

#[test]
fn the_totals_count_every_position_once() {
    let game = Morris::new();
    let mut table = Tablebase::open(Morris::new(), &built(&game, Content::Distances)).unwrap();
    let places = (0..7).flat_map(|tier| (0..3_u64.pow(9)).map(move |index| Place { tier, index }));
    let states = places.filter_map(|place| game.position(place));
    let values: Vec<Value> = states.map(|state| table.value(&state).unwrap().value().unwrap()).collect();
    let count = |outcome| values.iter().filter(|value| value.outcome() == outcome).count() as u64;
    let longest = values.iter().filter(|value| value.payoff() > 0).filter_map(|value| value.plies()).max();
    assert_eq!(table.totals().longest_win, longest);
    for content in CONTENTS {
        let totals = Builder::new(&game, &Plain::new(&game))
            .with_content(content)
            .totals_only()
            .build(&mut InMemory::default(), &Budget::unlimited());
        let totals = totals.unwrap();
        assert_eq!([totals.wins, totals.losses, totals.draws], [Outcome::Win, Outcome::Loss, Outcome::Draw].map(count));
    }
}

#[test]
fn a_folded_tablebase_has_the_value_of_the_unfolded_one_at_every_position() {
    let game = MirroredMorris::new();
    let kernel = Plain::new(&game);
    for content in CONTENTS {
        let (builder, budget) = (Builder::new(&game, &kernel).with_content(content), Budget::unlimited());
        let (mut folded, mut whole) = (InMemory::default(), InMemory::default());
        builder.build(&mut folded, &budget).unwrap();
        assert!(folded == built(&game, content), "the graph and the sweeps fold alike");
        let unfolding = builder.unfolded();
        assert!(matches!(unfolding.build(&mut folded, &budget), Err(TableError::DifferentTable { .. })));
        unfolding.build(&mut whole, &budget).unwrap();

        let mixed = folded.files().take(1).chain(whole.files().skip(1).take(1)).map(|(_, bytes)| bytes);
        assert!(matches!(Tablebase::new(&game, mixed), Err(TableError::DifferentTable { .. })));
        let [mut folded, mut whole] = [folded, whole].map(|files| Tablebase::open(&game, &files).unwrap());
        assert!(folded.bytes() < whole.bytes() && folded.totals() == whole.totals());
        let places = (0..7).flat_map(|tier| (0..32 * 27 * 27).map(move |index| Place { tier, index }));
        for state in places.filter_map(|place| game.position(place)) {
            assert_eq!(folded.probe(&state), whole.probe(&state), "{state:?}");
        }
    }
}

#[test]
fn a_build_that_is_stopped_again_and_again_goes_on_from_its_checkpoints() {
    let game = MirroredMorris::new();
    let kernel = Plain::new(&game).sweeping();
    for content in CONTENTS {
        let builder = Builder::new(&game, &kernel).with_content(content).with_checkpoints(Duration::MAX, &SystemClock);
        let (mut files, mut resumed) = (InMemory::default(), 0);
        // The last tiers take more nodes than one run has, so only checkpoints get the build to its end.
        let is_built = (0..100).any(|_| {
            let mut watch = |status: &Status<'_>| {
                resumed += u32::from(status.solved.is_some() && status.resumption == Resumption::Checkpoint);
            };
            builder.build_watched(&mut files, &Budget::unlimited().nodes(4), &mut watch).is_ok()
        });
        assert!(is_built && resumed > 0 && files == built(&game, content), "{content:?}");
    }
}

#[test]
fn a_checkpoint_with_any_byte_changed_is_not_trusted() {
    let game = Heap { tiers: vec![Tier::new("all", 200).with_row_words(2)], ..Heap::new() };
    let kernel = Plain::new(&game).sweeping();
    let builder = Builder::new(&game, &kernel).with_checkpoints(Duration::ZERO, &SystemClock);
    let (mut stopped, expected) = (InMemory::default(), built(&game, Content::Outcomes));
    builder.build(&mut stopped, &Budget::unlimited().nodes(30)).unwrap_err();
    let (name, bytes) = stopped.files().find(|(name, _)| name.contains("checkpoint")).unwrap();
    for at in 0..=bytes.len() {
        let (mut files, mut bytes, mut found) = (stopped.clone(), bytes.to_vec(), Resumption::None);
        let is_changed = bytes.get_mut(at).map(|byte| *byte ^= 3).is_some();
        files.insert(name, bytes);
        builder.build_watched(&mut files, &Budget::unlimited(), &mut |status| found = status.resumption).unwrap();
        assert_eq!(found, if is_changed { Resumption::Damaged } else { Resumption::Checkpoint }, "byte {at}");
        assert!(files == expected, "byte {at}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_keeps_the_last_checkpoint() {
    let (game, folder) = (Morris::new(), tempfile::tempdir().unwrap());
    let kernel = Plain::new(&game).sweeping();
    let builder = Builder::new(&game, &kernel).with_checkpoints(Duration::ZERO, &SystemClock);
    builder.build(&mut Folder::new(folder.path()), &Budget::unlimited().nodes(2)).unwrap_err();
    for (name, interval) in [("6-men.checkpoint.outcomes", Duration::ZERO), ("6-men.outcomes", Duration::MAX)] {
        let builder = Builder::new(&game, &kernel).with_checkpoints(interval, &SystemClock);
        std::os::unix::fs::symlink("/dev/full", folder.path().join(format!("{name}.part"))).unwrap();
        let built = builder.build_watched(&mut Folder::new(folder.path()), &Budget::unlimited(), &mut |status| {
            assert_eq!(status.resumption, Resumption::Checkpoint);
        });
        assert!(built.unwrap_err().to_string().contains(&format!("{name}: No space left")));
    }
    builder.build(&mut Folder::new(folder.path()), &Budget::unlimited()).unwrap();
    assert_holds(folder.path(), &built(&game, Content::Outcomes));
}

#[test]
fn the_disk_of_a_file_that_a_kill_cut_short_is_reused() {
    let (game, folder) = (Morris::new(), tempfile::tempdir().unwrap());
    let kernel = Plain::new(&game).sweeping();
    let builder = Builder::new(&game, &kernel).with_checkpoints(Duration::ZERO, &SystemClock);
    let stop = || builder.build(&mut Folder::new(folder.path()), &Budget::unlimited().nodes(1)).unwrap_err();
    let disk = || builder.plan(&Folder::new(folder.path())).unwrap().disk;
    stop();
    for name in ["6-men.checkpoint.outcomes.part", "6-men.outcomes.part"] {
        let (part, before) = (folder.path().join(name), disk());
        std::fs::write(&part, [0_u8; 100]).unwrap();
        assert_eq!(disk(), before - 100, "{name}");
        stop();
        assert!(!part.exists(), "{name}");
    }
}

#[test]
fn long_distances_never_wrap() {
    let (game, folder) = (Heap::new(), tempfile::tempdir().unwrap());
    let mut files = Folder::new(folder.path());
    for kernel in [Plain::new(&game).sweeping(), Plain::new(&game)] {
        let builder = Builder::new(&game, &kernel).with_content(Content::Distances).with_memory(1 << 20);
        let mut found = InMemory::default();
        builder.build(&mut files, &Budget::unlimited()).unwrap();
        Builder::new(&game, &kernel).with_content(Content::Distances).build(&mut found, &Budget::unlimited()).unwrap();
        assert_holds(folder.path(), &found);
    }
    let mut table = Tablebase::open(Heap::new(), &files).unwrap();
    for heap in 1..=Heap::SIZE {
        let rounds = 2 * (heap / 3) as u32;
        let value = if heap % 3 == 0 { Value::loss_in(rounds) } else { Value::win_in(rounds + 1) };
        assert_eq!(table.value(&(heap, Player::FIRST)), Ok(Bounds::exactly(value)));
    }
    assert_eq!(table.totals().longest_win, Some(1_133));
    assert_eq!(table.value(&(Heap::SIZE + 1, Player::FIRST)), Err(TableError::Outside));
}

#[test]
fn the_graph_of_moves_and_the_sweeps_give_the_same_files() {
    // It has two tiers, stalemates, and captures that draw at once.
    let game = Numbered::whole(RookEnding::of_side(4));
    let kernel = Plain::new(&game);
    for (content, threads) in CONTENTS.into_iter().zip(1..) {
        let (mut files, threads) = (InMemory::default(), NonZeroUsize::new(threads).unwrap());
        let builder = Builder::new(&game, &kernel).with_content(content).with_threads(threads);
        assert!(builder.plan(&files).unwrap().memory > 1 << 20, "the plan has no room for a graph");
        builder.build(&mut files, &Budget::unlimited()).unwrap();
        assert!(files == built(&game, content), "{content:?}");
    }
}

#[test]
fn threads_and_memory_change_no_byte() {
    let game = Morris::new();
    let kernel = Plain::new(&game);
    for (content, threads, spare) in CONTENTS.into_iter().flat_map(|content| [(content, 3, 600), (content, 2, 9_000)]) {
        let folder = tempfile::tempdir().unwrap();
        let mut files = Folder::new(folder.path());
        let builder =
            Builder::new(&game, &kernel).with_content(content).with_threads(NonZeroUsize::new(threads).unwrap());
        let least = builder.plan(&files).unwrap().least_memory;
        let builder = builder.with_memory((least + spare) as usize);
        let plan = builder.plan(&files).unwrap();
        assert!(plan.memory <= least + spare && (plan.overflow > 0 || spare > 600));
        builder.build(&mut files, &Budget::unlimited()).unwrap();
        assert_holds(folder.path(), &built(&game, content));

        let mut untouched = InMemory::default();
        let refusal = builder.with_memory(least as usize - 1).build(&mut untouched, &Budget::unlimited());
        assert!(matches!(refusal, Err(TableError::TooLittleMemory { needed, .. }) if needed == least));
        assert_eq!(untouched.files().count(), 0);
    }
}

#[test]
fn a_build_that_cannot_write_a_file_resumes_from_its_finished_tiers() {
    let game = Morris::new();
    let kernel = Plain::new(&game);
    for (content, extension) in CONTENTS.into_iter().zip(["outcomes", "distances", "draws"]) {
        let (builder, folder) = (Builder::new(&game, &kernel).with_content(content), tempfile::tempdir().unwrap());
        let resumed_at = |expected| {
            builder.build_watched(&mut Folder::new(folder.path()), &Budget::unlimited(), &mut |status| {
                assert!((0.0..=1.0 + 1e-9).contains(&status.fraction));
                assert_eq!(status.resumed, expected);
            })
        };
        let obstacle = folder.path().join(format!("3-men.{extension}.part"));
        std::fs::create_dir(&obstacle).unwrap();
        assert!(matches!(resumed_at(0), Err(TableError::Storage { file, .. }) if file.contains("3-men")));
        assert!(matches!(Tablebase::open(&game, &Folder::new(folder.path())), Err(TableError::Missing(_))));

        std::fs::remove_dir(obstacle).unwrap();
        resumed_at(if content == Content::Draws { 10 } else { 3 }).unwrap();
        assert_holds(folder.path(), &built(&game, content));
        let no_work = Budget::unlimited().nodes(0);
        assert!(builder.build(&mut Folder::new(folder.path()), &no_work).is_ok(), "a finished table needs no work");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_leaves_no_part_of_a_file() {
    let (game, folder) = (Heap::new(), tempfile::tempdir().unwrap());
    std::os::unix::fs::symlink("/dev/full", folder.path().join("all.outcomes.part")).unwrap();
    let build = || Builder::new(&game, &Plain::new(&game)).build(&mut Folder::new(folder.path()), &Budget::unlimited());
    assert!(build().unwrap_err().to_string().contains("all.outcomes: No space left"));
    build().unwrap();
    assert_holds(folder.path(), &built(&game, Content::Outcomes));
}

#[test]
fn a_build_can_be_stopped_and_two_never_share_a_folder() {
    let (game, folder) = (Morris::new(), tempfile::tempdir().unwrap());
    let kernel = Plain::new(&game);
    let (builder, mut first) = (Builder::new(&game, &kernel), Folder::new(folder.path()));
    let flag = AtomicBool::new(false);
    let stopped = builder.build_watched(&mut first, &Budget::unlimited().stop_flag(&flag), &mut |status| {
        flag.store(status.finished == 3, Ordering::Relaxed);
    });
    assert_eq!(stopped, Err(Stop::Interrupted.into()));
    assert_eq!(builder.build(&mut first, &Budget::unlimited().nodes(1)), Err(Stop::Nodes.into()));
    assert!(
        builder
            .build(&mut Folder::new(folder.path()), &Budget::unlimited())
            .unwrap_err()
            .to_string()
            .contains("another build")
    );
    drop(first);
    builder.build(&mut Folder::new(folder.path()), &Budget::unlimited()).unwrap();
    assert_holds(folder.path(), &built(&game, Content::Outcomes));
}

#[test]
fn a_different_tablebase_is_neither_overwritten_nor_read() {
    let (game, heap) = (Morris::new(), Heap::new());
    let original = built(&game, Content::Outcomes);
    let mut files = original.clone();
    let smaller = Morris(game.0[..3].to_vec());
    for outcome in [
        Builder::new(&heap, &Plain::new(&heap)).build(&mut files, &Budget::unlimited()),
        Builder::new(&smaller, &Plain::new(&smaller)).build(&mut files, &Budget::unlimited()),
        Builder::new(&game, &Plain::new(&game))
            .with_content(Content::Distances)
            .build(&mut files, &Budget::unlimited()),
    ] {
        assert!(matches!(outcome, Err(TableError::DifferentTable { .. })), "{outcome:?}");
    }
    assert_eq!(files, original);
    assert!(matches!(Tablebase::open(Heap::new(), &files), Err(TableError::DifferentTable { .. })));
    let slices = files.files().map(|(_, bytes)| bytes).take(1);
    assert!(matches!(Tablebase::new(heap, slices), Err(TableError::DifferentTable { .. })));
}

#[test]
fn a_game_that_breaks_the_conditions_is_refused() {
    fn fault(game: &impl Dense) -> String {
        let [listed, swept] = [Plain::new(game), Plain::new(game).sweeping()].map(|kernel| {
            Builder::new(game, &kernel).build(&mut InMemory::default(), &Budget::unlimited()).unwrap_err().to_string()
        });
        assert_eq!(listed, swept);
        listed
    }
    assert!(fault(&Heap { last_loses: true, ..Heap::new() }).contains("loses at once"));
    assert!(fault(&Heap { tiers: vec![Tier::new("../up", 9)], ..Heap::new() }).contains("name"));
    // Taking one from 100 wins, so no search for losses gets as far as the other move.
    assert!(fault(&Heap { extra_turn_at: 100, ..Heap::new() }).contains("moves twice running"));
    assert!(fault(&Heap { max_payoff: 2, ..Heap::new() }).contains("scored"));
    assert!(fault(&Heap { tiers: Vec::new(), ..Heap::new() }).contains("no tiers"));
    let changed = |exits: &[usize]| {
        let mut game = Morris::new();
        game.0[2] = game.0[2].clone().with_exits(exits.to_vec());
        fault(&game)
    };
    assert!(changed(&[]).contains("neither the partner nor an exit"));
    assert!(changed(&[1, 4]).contains("to a later one"));
    assert!(changed(&[9]).contains("not in the list"));
}
