//! The reader of tablebases, on damaged files and on forged ones whose checksums are right.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use search_core::retrograde::{Content, InMemory, Manifest, Source, TableError, Tablebase, Tier};
use search_core::{Bounds, Identity, Player, Value};

use crate::fixtures::tables;
use crate::stairs::{Spot, Stairs};

fn at(token: u32) -> Spot {
    (token, Player::FIRST)
}

/// A fixture's file, such as `low.draws`.
fn fixture(name: &str) -> Vec<u8> {
    let file = |(_, files): &(_, InMemory)| files.files().find(|file| file.0 == name).map(|file| file.1.to_vec());
    tables().iter().find_map(file).unwrap()
}

#[track_caller]
fn assert_fails<T>(result: Result<T, TableError>, ending: &str) {
    let message = result.err().map_or("no error".into(), |error| error.to_string());
    assert!(message.ends_with(ending), "`{message}` does not end with `{ending}`");
}

// The writer below follows docs/formats.md, and shares no code with the library's.

fn text(text: &[u8]) -> Vec<u8> {
    [&(text.len() as u32).to_le_bytes(), text].concat()
}

fn subject(game: &Identity, content: u8) -> Vec<u8> {
    [text(game.name.as_bytes()), text(game.parameters.as_bytes()), game.version.to_le_bytes().into(), vec![content]]
        .concat()
}

fn frame(blocks: &[u8], index: &[u8]) -> Vec<u8> {
    let (length, checksum) = (index.len() as u64, crc32fast::hash(index));
    [b"SCTB\r\n\x1a\n\x01\0\0\0", blocks, index, &length.to_le_bytes(), &checksum.to_le_bytes()].concat()
}

/// An LZ4 block of literals alone, for fewer than 270 bytes.
fn literals(plain: &[u8]) -> Vec<u8> {
    let length = plain.len().checked_sub(15).map_or(vec![(plain.len() as u8) << 4], |more| vec![0xF0, more as u8]);
    [&length, plain].concat()
}

/// The file of a tier that has one row.
#[derive(Clone)]
struct Forged {
    game: Identity,
    content: u8,
    name: &'static [u8],
    /// Places, positions, wins and losses.
    counts: [u64; 4],
    top_level: u32,
    row_words: u32,
    stored: Vec<u8>,
    plain_bytes: u32,
}

impl Forged {
    /// The first 32 steps. All but 0, 1, 3 and 4 are open, so a binary digit is one word and its first bit is step 2.
    fn new(content: Content, plain: &[u8]) -> Self {
        let (stored, plain_bytes) = (if plain.is_empty() { Vec::new() } else { literals(plain) }, plain.len() as u32);
        let (game, content) = (Stairs::name(), content as u8);
        Self { game, content, name: b"low", counts: [32, 31, 3, 0], top_level: 0, row_words: 1, stored, plain_bytes }
    }

    fn with_row_words(self, row_words: u32) -> Self {
        Self { counts: [32 * u64::from(row_words), 31, 3, 0], row_words, ..self }
    }

    fn index(&self) -> Vec<u8> {
        let (stored_bytes, checksum) = (self.stored.len() as u32, crc32fast::hash(&self.stored));
        let mut index = [subject(&self.game, self.content), text(self.name)].concat();
        index.extend(self.counts.map(u64::to_le_bytes).concat());
        index.extend(
            [self.top_level, self.row_words, stored_bytes, self.plain_bytes, checksum].map(u32::to_le_bytes).concat(),
        );
        index
    }

    fn bytes(&self) -> Vec<u8> {
        frame(&self.stored, &self.index())
    }

    fn open(&self) -> Result<Tablebase<Stairs, Vec<u8>>, TableError> {
        open(self.row_words, self.bytes())
    }

    fn value(&self, token: u32) -> Result<Bounds, TableError> {
        self.open().unwrap().value(&at(token))
    }
}

fn open(row_words: u32, file: Vec<u8>) -> Result<Tablebase<Stairs, Vec<u8>>, TableError> {
    Tablebase::new(Stairs(vec![Tier::new("low", 32 * u64::from(row_words)).with_row_words(row_words as usize)]), [file])
}

/// The block in which every open step has this level.
fn all_at_level(level: u32) -> Vec<u8> {
    (0..=level.ilog2()).flat_map(|digit| [if level >> digit & 1 == 1 { 0xFF } else { 0 }; 4]).collect()
}

const NO_TIER: &str = "its index does not describe a tier";

#[test]
fn a_file_that_is_cut_or_altered_anywhere_is_refused() {
    for name in ["low.outcomes", "low.distances", "low.draws"] {
        let bytes = fixture(name);
        for place in 0..bytes.len() {
            assert!(matches!(Tablebase::new(Stairs::new(), [&bytes[..place]]), Err(TableError::Damaged { .. })));
            let mut altered = bytes.clone();
            altered[place] ^= 1 << (place % 8);
            if let Ok(mut table) = Tablebase::new(Stairs::new(), [altered]) {
                assert_fails(table.check(), "a block does not match its checksum");
                let every_row = [2, 70, 130, 195].map(|token| table.value(&at(token)));
                assert_fails(every_row.into_iter().collect::<Result<Vec<_>, _>>(), "does not match its checksum");
            }
        }
    }
}

#[test]
fn the_frame_names_its_version_and_bounds_its_index() {
    let bytes = fixture("low.draws");
    let of_version = |version: u8| Tablebase::new(Stairs::new(), [[&bytes[..8], &[version], &bytes[9..]].concat()]);
    assert_fails(of_version(0), "it does not start as a table's files do");
    assert_fails(of_version(2), "it holds rows folded by a symmetry, not unfolded rows");
    assert_fails(of_version(3), "has format version 3, and this program reads only up to version 2");

    // The game's longest tier has four rows.
    let with_index = |length| Tablebase::new(Stairs::new(), [frame(&[], &vec![0xFF; length])]);
    assert_fails(with_index((1 << 20) + 48), NO_TIER);
    assert_fails(with_index((1 << 20) + 49), "its index is longer than any of this game's");
}

#[test]
fn an_index_that_cannot_be_true_is_refused() {
    let sound = Forged::new(Content::Distances, &[0; 4]);
    let with = |change: fn(&mut Forged)| {
        let mut forged = sound.clone();
        change(&mut forged);
        open(1, forged.bytes())
    };
    assert_eq!(with(|file| file.counts = [32; 4]).unwrap().totals().wins, 32);
    assert_eq!(with(|file| file.top_level = (1 << 30) - 1).unwrap().totals().longest_win, Some((1 << 31) - 1));
    assert_eq!(with(|file| file.counts[2] = 0).unwrap().totals().longest_win, None);
    assert_fails(with(|file| file.top_level = 1 << 30), NO_TIER);
    assert_fails(with(|file| (file.content, file.top_level) = (0, 1)), NO_TIER);
    assert_fails(with(|file| file.counts[1] = 33), NO_TIER);
    assert_fails(with(|file| file.counts[2] = 32), NO_TIER);
    assert_fails(with(|file| file.content = 3), NO_TIER);
    assert_fails(with(|file| file.name = b"\xFF"), NO_TIER);
    assert_fails(with(|file| file.plain_bytes = 0), NO_TIER);
    assert_fails(with(|file| file.stored.clear()), NO_TIER);

    let (index, other_rows) = (sound.index(), "its rows are not those of the game");
    assert_fails(with(|file| file.counts[0] = 31), other_rows);
    assert_fails(with(|file| file.row_words = 2), other_rows);
    assert_fails(open(1, frame(&sound.stored, &[&index[..], &[0; 12]].concat())), other_rows);
    assert_fails(open(1, frame(&[&sound.stored[..], &[0]].concat(), &index)), NO_TIER);
    assert_fails(open(1, frame(&sound.stored, &index[..index.len() - 1])), NO_TIER);
}

#[test]
fn a_block_is_no_larger_than_its_row_can_need() {
    let sized = |stored, plain_bytes| {
        Forged { stored: vec![0; stored], plain_bytes, ..Forged::new(Content::Distances, &[]).with_row_words(5) }.open()
    };
    assert_fails(sized(618, 600).unwrap().value(&at(2)), "a block cannot be decompressed");
    assert_fails(sized(619, 600), NO_TIER);
    assert_fails(sized(618, 601), NO_TIER);
}

#[test]
fn a_block_holds_whole_digits_and_no_more_than_its_content_has() {
    let short = Forged { plain_bytes: 8, ..Forged::new(Content::Distances, &[0; 4]) };
    assert_fails(short.value(2), "a block cannot be decompressed");
    let wrong_length = "a block has the wrong length";
    assert_fails(Forged::new(Content::Distances, &[0; 6]).value(2), wrong_length);
    assert_fails(Forged::new(Content::Outcomes, &[0; 8]).value(2), wrong_length);
    // Of 256 steps, 232 are open: eight words a digit.
    let long = |content, bytes| Forged::new(content, &vec![0xFF; bytes]).with_row_words(8).value(2);
    assert_eq!(long(Content::Outcomes, 32), Ok(Bounds::with_payoff(1)));
    assert_fails(long(Content::Outcomes, 64), wrong_length);
    assert_fails(long(Content::Distances, 48), wrong_length);
    // The row's second word is all holes, which leaves room in its block for a 31st digit.
    let narrow = |digits: usize| {
        let file = Forged { row_words: 2, ..Forged::new(Content::Distances, &vec![0xFF; 4 * digits]) };
        Tablebase::new(Stairs(vec![Tier::new("low", 32).with_row_words(2)]), [file.bytes()])?.value(&at(2))
    };
    assert_eq!(narrow(30), Ok(Bounds::with_payoff(1)));
    assert_fails(narrow(31), wrong_length);
}

#[test]
fn a_distance_too_long_for_a_value_leaves_the_outcome() {
    let value = |level| Forged::new(Content::Distances, &all_at_level(level)).value(2);
    assert_eq!(value(16_383), Ok(Bounds::exactly(Value::win_in(Value::MAX_PLIES))));
    assert_eq!(value(16_384), Ok(Bounds::with_payoff(1)));
}

#[test]
fn of_equally_long_defences_the_first_is_chosen() {
    // Every open step but 20, the 17th, is won in three plies.
    let mut table = Forged::new(Content::Distances, &(!(1_u32 << 16)).to_le_bytes()).open().unwrap();
    let answer = table.probe(&at(20)).unwrap();
    assert_eq!((answer.bounds, answer.best), (Bounds::exactly(Value::loss_in(4)), Some(1)));
}

#[test]
fn draws_lie_within_their_row() {
    let draws =
        |row_words, plain: &[u8], token| Forged::new(Content::Draws, plain).with_row_words(row_words).value(token);
    let (draw, outside) = (Ok(Bounds::exactly(Value::DRAW)), "a draw lies outside its row");
    assert_eq!(draws(2, &[61, 1], 63), draw);
    assert_eq!(draws(2, &[61, 1], 62), Ok(Bounds::UNKNOWN));
    assert_fails(draws(2, &[61, 2], 1), outside);
    assert_fails(draws(2, &[0x81], 1), "a list of draws is cut short");
    assert_eq!(draws(1 << 22, &[0xFF, 0xFF, 0xFF, 0x3F], (1 << 27) - 1), draw);
    assert_eq!(draws(1 << 22, &[0x80, 0x01], 128), draw);
    assert_fails(draws(1 << 22, &[0x80, 0x80, 0x80, 0x80, 0], 1), outside);
}

#[test]
fn a_file_of_another_tablebase_is_named() {
    let sound = Forged::new(Content::Draws, &[]);
    let newer = Forged { game: Stairs::name().with_version(201), ..sound.clone() };
    assert_fails(newer.open(), "it holds stairs steps=50 (rules version 201), not stairs steps=50 (rules version 200)");
    assert_fails(Forged { name: b"top\n", ..sound.clone() }.open(), "it holds the tier top\\n, not low");
    let wordy = Forged { game: Identity::new("x".repeat(9000)), ..sound };
    assert!(wordy.open().unwrap_err().to_string().len() < 700);
    let mixed = Tablebase::new(Stairs::new(), [fixture("high.draws"), fixture("low.outcomes")]);
    assert_fails(mixed, "it holds outcomes, not draws");

    let [(_, mut files), ..] = tables();
    let lower = Stairs(Stairs::new().0[..1].to_vec());
    assert_fails(Tablebase::open(lower, &files), "it holds the tiers low high, not the tiers low");
    files.insert("low.outcomes", fixture("high.outcomes"));
    assert_fails(Tablebase::open(Stairs::new(), &files), "it holds the tier high, not low");
    files.insert("low.outcomes", fixture("low.draws"));
    assert_fails(Tablebase::open(Stairs::new(), &files), "it holds draws, not outcomes");
}

#[test]
fn a_manifest_has_its_names_and_nothing_else() {
    let index = |game: &Identity| [subject(game, 2), 2_u32.to_le_bytes().into(), text(b"low"), text(b"high")].concat();
    let holding = |manifest| {
        let mut files = InMemory::default();
        files.insert("manifest", manifest);
        files
    };
    let sound = index(&Stairs::name());
    for file in [frame(&[0], &sound), frame(&[], &[&sound[..], &[0]].concat()), frame(&[], &sound[..sound.len() - 1])] {
        assert_fails(Manifest::read(&holding(file)), "it is not a manifest");
    }
    let open = |files: InMemory| Tablebase::open(Stairs::new(), &files);
    assert_eq!(open(InMemory::default()).err(), Some(TableError::Missing("manifest".into())));
    assert_eq!(open(holding(frame(&[], &sound))).err(), Some(TableError::Missing("low.draws".into())));
    let other = holding(frame(&[], &index(&Identity::new("ladder"))));
    assert_fails(open(other), "it holds ladder (rules version 1), not stairs steps=50 (rules version 200)");
}

#[test]
fn a_tablebase_of_some_tiers_answers_for_those_alone() {
    let mut table = Tablebase::new(Stairs::new(), [fixture("high.distances")]).unwrap();
    assert_eq!(table.value(&at(202)), Ok(Bounds::exactly(Value::loss_in(2))));
    assert_eq!([table.value(&at(2)), table.value(&at(2002))], [const { Err(TableError::Outside) }; 2]);
    assert_eq!(table.game().0.len(), 2);
    assert!(matches!(Tablebase::new(Stairs::new(), [[0_u8; 0]; 0]), Err(TableError::Missing(_))));
}

/// A file that counts its reads, and has no memory for the one of a chosen number.
struct Counted<'a> {
    bytes: Vec<u8>,
    reads: &'a AtomicUsize,
    refused: usize,
}

impl Source for Counted<'_> {
    fn name(&self) -> String {
        "counted".into()
    }

    fn size(&self) -> u64 {
        self.bytes.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), TableError> {
        if self.reads.fetch_add(1, Relaxed) == self.refused {
            return Err(TableError::OutOfMemory(1));
        }
        self.bytes.read_at(offset, buffer)
    }
}

/// How many blocks are read to look up won steps in these rows of the low tier.
fn blocks_read(name: &str, cache: Option<usize>, refused_block: usize, rows: &[usize]) -> usize {
    // The head, the tail and the index.
    const OPENING: usize = 3;
    let reads = AtomicUsize::new(0);
    let file = Counted { bytes: fixture(name), reads: &reads, refused: OPENING + refused_block };
    let mut table = Tablebase::new(Stairs::new(), [file]).unwrap();
    if let Some(bytes) = cache {
        table = table.with_cache(bytes);
    }
    for &row in rows {
        table.value(&at([1, 101, 151, 199][row])).unwrap();
    }
    reads.load(Relaxed) - OPENING
}

#[test]
fn the_cache_keeps_the_newest_blocks_that_fit() {
    let read = |cache, rows: &[usize]| blocks_read("low.outcomes", cache, 99, rows);
    // Four words of lengths and its row, two of given bits, one of ranks and two of wins.
    const BLOCK: usize = 36;
    assert_eq!(read(None, &[0, 1, 2, 0, 1, 2]), 3);
    assert_eq!(read(Some(0), &[0, 0, 1, 1, 0]), 3);
    assert_eq!(read(Some(2 * BLOCK - 1), &[0, 1, 0]), 3);
    assert_eq!(read(Some(2 * BLOCK), &[0, 1, 0]), 2);
    assert_eq!(read(Some(2 * BLOCK), &[0, 1, 2, 1, 2, 0, 2]), 4);
    assert_eq!(read(Some(3 * BLOCK - 1), &[0, 1, 2, 0]), 4);
    assert_eq!(read(Some(3 * BLOCK), &[0, 1, 2, 0]), 3);
    assert_eq!(read(Some(3 * BLOCK), &[0, 1, 2, 3, 0, 1]), 6);
    assert_eq!(blocks_read("low.draws", None, 99, &[0, 2, 0, 2]), 2);
}

#[test]
fn the_cache_gives_way_when_the_allocator_refuses() {
    // The second block is read twice, and the first is then read again.
    assert_eq!(blocks_read("low.outcomes", None, 1, &[0, 1, 1, 0]), 4);
}

#[test]
fn a_value_that_no_move_confirms_is_damage() {
    // Step 2 is lost, since its one move is to step 1.
    for (content, plain) in
        [(Content::Draws, vec![2]), (Content::Outcomes, all_at_level(1)), (Content::Distances, all_at_level(1))]
    {
        let mut table = Forged::new(content, &plain).open().unwrap();
        assert_fails(table.probe(&at(2)), "a position has a value that none of its moves gives");
    }
}
