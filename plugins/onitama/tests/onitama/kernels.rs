//! Each kernel's steps on sampled layouts of tiers too large to build, against the plain rules.
//!
//! The wins that the steps read are random, but are the same for the kernel and for the rules.

use std::collections::HashMap;

use search_core::bitboard::Bitboard;
use search_core::hash::mix;
use search_core::retrograde::{Dense, Kernel, Losses, Place, Row, TableError, Wins};
use search_core::{Notation, Random, Rules};
use search_core_onitama::reference::{Board, PlainOnitama};
use search_core_onitama::{Endgames, Instructions, LaneKernel, Material, RED, State};

use crate::game;

/// Seven in eight of the bits that are not given are won, so that some positions have no escape.
fn noise(row: Row, word: usize) -> u32 {
    let bits = mix((row.tier as u64) << 48 | (row.number as u64) << 24 | word as u64);
    bits as u32 | (bits >> 32) as u32 | mix(bits) as u32
}

/// The row that is stored for `row`.
fn stored(endgames: &Endgames, row: Row) -> Row {
    Row { number: endgames.kept_row(row), ..row }
}

struct RandomWins<'a> {
    endgames: &'a Endgames,
    words: Vec<u32>,
}

impl Wins for RandomWins<'_> {
    fn of(&mut self, row: Row) -> Result<&[u32], TableError> {
        assert_eq!(stored(self.endgames, row), row);
        self.words = given(self.endgames, row);
        self.words.iter_mut().enumerate().for_each(|(place, word)| *word |= noise(row, place));
        Ok(&self.words)
    }

    fn is_folded(&self) -> bool {
        self.endgames.folds()
    }
}

struct Messages {
    of: HashMap<Row, Vec<u32>>,
    is_folded: bool,
}

impl Losses for Messages {
    fn of(&self, row: Row) -> &[u32] {
        self.of.get(&row).map_or(&[], Vec::as_slice)
    }

    fn is_folded(&self) -> bool {
        self.is_folded
    }
}

fn given(endgames: &Endgames, row: Row) -> Vec<u32> {
    let mut words = vec![0; endgames.tiers()[row.tier].row_words()];
    endgames.given(row, &mut words);
    words
}

/// The row of a position, and its word and bit there.
fn locate(endgames: &Endgames, state: &State) -> (Row, usize, u64) {
    let Place { tier, index } = endgames.kept_place(state).unwrap();
    let (word, row_words) = (index / 32, endgames.tiers()[tier].row_words() as u64);
    (Row { tier, number: (word / row_words) as usize }, (word % row_words) as usize, index % 32)
}

/// The row that answers for a position's loss: that of the same board with the other side to move.
fn finder(endgames: &Endgames, state: &State) -> Row {
    let text = endgames.rules().position_text(state).unwrap();
    let text = if state.mover() == RED { text.replace(" r ", " b ") } else { text.replace(" b ", " r ") };
    locate(endgames, &endgames.rules().parse_position(&text).unwrap()).0
}

/// The definitions that the plain kernel works by.
struct Oracle<'a> {
    endgames: &'a Endgames,
    model: PlainOnitama,
}

impl Oracle<'_> {
    fn successors(&self, state: &State) -> Vec<State> {
        let position = Board::from(state);
        self.model.moves(&position).into_iter().map(|mv| State::from(&self.model.after(&position, mv))).collect()
    }

    fn wins_at_once(&self, state: &State) -> bool {
        self.successors(state).iter().any(|next| next.winner().is_some())
    }

    fn is_lost(&self, state: &State) -> bool {
        let is_won = |next: &State| {
            let (row, word, bit) = locate(self.endgames, next);
            noise(row, word) >> bit & 1 == 1 || self.wins_at_once(next)
        };
        !self.wins_at_once(state) && self.successors(state).iter().all(is_won)
    }

    fn is_won(&self, state: &State) -> bool {
        self.wins_at_once(state) || self.successors(state).iter().any(|next| self.is_lost(next))
    }
}

/// Compares the kernels with the rules on the layout of `state` and on a few others of its row.
fn compare(oracle: &Oracle<'_>, kernels: &[LaneKernel<'_>], state: &State, random: &mut Random) -> [usize; 2] {
    let endgames = oracle.endgames;
    let (row, word, _) = locate(endgames, state);
    let row_words = endgames.tiers()[row.tier].row_words();
    let size = (state.pieces(RED).count_ones() * state.pieces(RED.opponent()).count_ones()) as usize;
    let words = [word, random.below(row_words as u32) as usize].into_iter().map(|word| word / size * size);
    let bits = words.flat_map(|start| 32 * start..32 * row_words.min(start + size));
    let place = |bit: usize| Place { tier: row.tier, index: (32 * row.number * row_words + bit) as u64 };
    let states: Vec<(usize, State)> = bits.filter_map(|bit| Some((bit, endgames.position(place(bit))?))).collect();
    let at_once: Vec<bool> = states.iter().map(|(_, state)| oracle.wins_at_once(state)).collect();
    let lost: Vec<bool> = states.iter().map(|(_, state)| oracle.is_lost(state)).collect();
    let won: Vec<bool> = states.iter().map(|(_, state)| oracle.is_won(state)).collect();
    let read = |words: &[u32]| states.iter().map(|(bit, _)| words[bit / 32] >> (bit % 32) & 1 == 1).collect::<Vec<_>>();
    assert_eq!(read(&given(endgames, row)), at_once);

    let involved = states.iter().flat_map(|(_, state)| oracle.successors(state).into_iter().chain([*state]));
    let unfinished = involved.filter(|state| state.winner().is_none());
    let of = unfinished.map(|state| (finder(endgames, &state), Vec::new())).collect();
    let mut messages = Messages { of, is_folded: endgames.folds() };
    for kernel in kernels {
        let (mut scratch, mut wins) = (Default::default(), RandomWins { endgames, words: Vec::new() });
        let notes = |row: Row| vec![0; kernel.needs(row.tier).notes()];
        for (&finder, message) in &mut messages.of {
            message.clear();
            kernel.find_losses(&mut scratch, finder, true, &mut wins, &mut notes(finder), message).unwrap();
        }
        let mut words = vec![0; row_words];
        kernel.mark_losses(&mut scratch, row, &messages, &mut words);
        assert_eq!(read(&words), lost, "losses by {kernel:?}");
        let mut words = given(endgames, row);
        kernel.find_wins(&mut scratch, row, &messages, &mut words, &mut notes(row));
        assert_eq!(read(&words), won, "wins by {kernel:?}");
    }
    let later_wins = won.iter().zip(&at_once).filter(|&(&won, &at_once)| won && !at_once);
    [lost.iter().filter(|&&lost| lost).count(), later_wins.count()]
}

#[test]
fn every_kernel_agrees_with_the_plain_rules_on_layouts_of_up_to_ten_men() {
    compare_on_every_tier("horse,tiger,eel,crab,boar", false);
}

#[test]
fn every_kernel_agrees_with_the_plain_rules_on_folded_layouts_of_up_to_ten_men() {
    compare_on_every_tier("horse,tiger,ox,crab,boar", true);
}

/// Whether a move or two can reach a row that is its own mirror image. Random wins there would not be symmetric.
fn is_near_its_image(state: &State) -> bool {
    let is_near = |pieces: u32, moves: u32| {
        let image: u32 = pieces.ones().map(|square| 1 << (square + 4 - 2 * (square % 5))).sum();
        (pieces & !image).count_ones() <= moves
    };
    is_near(state.pieces(RED), 2) || is_near(state.pieces(RED.opponent()), 1)
}

fn compare_on_every_tier(cards: &str, folds: bool) {
    let rules = game(cards);
    let endgames = Endgames::new(&rules, Material::men(10).unwrap());
    assert_eq!(endgames.folds(), folds);
    let kernel = |instructions| LaneKernel::new(&endgames).unwrap().with_instructions(instructions).unwrap();
    let kernels: Vec<_> = Instructions::available().map(kernel).collect();
    let (oracle, mut random) = (Oracle { endgames: &endgames, model: PlainOnitama::from(&rules) }, Random::new(3));

    // Five against five and against four, in which Red must pass with some deals; then a layout of every tier.
    let passes = ["r...b/r..B./R...b/r..b./r...b", "r..../r..B./R...b/r..b./r...b"];
    let passes = passes.map(|board| {
        rules.parse_position(&format!("{board} r horse,tiger {},crab boar", if folds { "ox" } else { "eel" })).unwrap()
    });
    let starts = (0..25).scan(0, |start, tier| {
        *start += endgames.positions(tier);
        Some((*start - endgames.positions(tier), tier))
    });
    let mut sample = |(start, tier): (u64, usize)| {
        let mut states = (0..2_000).map(|_| endgames.nth(start + random.bits() % endgames.positions(tier)).unwrap());
        // In a folded tablebase, the rows whose files are balanced have most moves to rows that are not kept.
        let is_balanced = |pieces: u32| pieces.ones().map(|square| square % 5).sum::<u32>() == 2 * pieces.count_ones();
        states.find(|state| !folds || is_balanced(state.pieces(RED)) && !is_near_its_image(state))
    };
    let sampled: Vec<State> = starts.filter_map(&mut sample).collect();
    assert_eq!(sampled.len(), if folds { 12 } else { 25 });
    for state in passes.iter().chain(&sampled) {
        let [losses, wins] = compare(&oracle, &kernels, state, &mut random);
        let is_large = state.pieces(RED).count_ones() + state.pieces(RED.opponent()).count_ones() >= 9;
        assert!(!is_large || (losses > 0 && wins > 0), "{:?} tests too little", rules.position_text(state));
    }
}

/// The comparisons run on whatever is available, so they would pass if a detection failed.
#[cfg(target_arch = "x86_64")]
#[test]
fn the_fastest_instructions_that_the_processor_has_are_found_and_chosen() {
    let expected = [
        (Instructions::Portable, true),
        (Instructions::Avx2, is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1")),
        (Instructions::Avx512, is_x86_feature_detected!("avx512f")),
    ];
    let expected: Vec<_> = expected.into_iter().filter_map(|(instructions, has)| has.then_some(instructions)).collect();
    assert_eq!(Instructions::available().collect::<Vec<_>>(), expected);
    let endgames = Endgames::new(&game("horse,tiger,ox,crab,boar"), Material::men(2).unwrap());
    let chosen = format!("{:?}", LaneKernel::new(&endgames).unwrap());
    assert!(chosen.contains(&format!("{:?}", expected.last().unwrap())), "{chosen}");
}

#[test]
fn parts_of_a_row_have_the_given_bits_and_ranks_of_the_whole() {
    let (endgames, mut random) =
        (Endgames::new(&game("horse,tiger,ox,crab,boar"), Material::men(10).unwrap()), Random::new(4));
    for (tier, shape) in endgames.tiers().iter().enumerate() {
        let row = Row { tier, number: random.below(shape.rows() as u32) as usize };
        let size: usize = shape.name().split('v').map(|pieces| pieces.parse::<usize>().unwrap()).product();
        let whole = given(&endgames, row);
        let parts: Vec<u16> = (0..((whole.len() - 8) / size) as u16).filter(|_| random.below(3) == 0).collect();
        let (mut words, mut ranks) = (vec![0; whole.len()], vec![0; parts.len()]);
        endgames.given_parts(row, &parts, &mut words, &mut ranks);
        let before: Vec<u32> =
            whole.iter().scan(0, |open, word| Some(std::mem::replace(open, *open + word.count_zeros()))).collect();
        for (start, rank) in parts.iter().map(|&part| usize::from(part) * size).zip(ranks) {
            assert_eq!((&words[start..][..size], rank), (&whole[start..][..size], before[start]), "{row:?}");
        }
    }
}
