//! The reader of version 2, on damaged and on compressed bytes.

use miniz_oxide::deflate::compress_to_vec;
use search_core::proof::{
    CheckError, Compression, Flaw, FormatError, StreamCertificate, StreamReader, StreamStrategy, format_version,
};
use search_core::{Budget, Player, Random, Rules, Stop};

use crate::stairs::Stairs;
use crate::stream_checker::{COMPRESSED, checked, first, forged, verdict};
use crate::toys::{Heap, Kind, Maze, Room};

fn fault(bytes: &[u8]) -> String {
    checked(&Heap(9), bytes).unwrap_err().to_string()
}

/// A win from a heap of 9, in each of the two forms.
fn samples() -> [Vec<u8>; 2] {
    [forged(&[(first(1), 0, &[0, 2])]), forged(&[(first(1), COMPRESSED, &compress_to_vec(&[NINE], 9))])]
}

/// The ranks 0 and 2.
const NINE: u8 = 0b1001;

#[test]
fn every_truncation_and_every_flipped_bit_is_damage_and_not_a_flaw() {
    let is_damaged = |bytes: &[u8]| {
        let named = |reader: StreamReader<_>| reader.check_as_named(&Stairs::new(), 1 << 20, &Budget::unlimited());
        let reader = || StreamReader::new(bytes.iter().copied());
        matches!(checked(&Heap(9), bytes), Err(CheckError::Format(_)))
            && matches!(reader().map_err(CheckError::from).and_then(named), Err(CheckError::Format(_)))
            && reader().and_then(StreamReader::skip).is_err()
    };
    for bytes in samples() {
        assert!(checked(&Heap(9), &bytes).is_ok());
        assert_eq!(StreamReader::new(bytes.clone()).unwrap().skip(), Ok(()));
        for index in 0..bytes.len() {
            assert!(is_damaged(&bytes[..index]), "{index}");
            for bit in 0..8 {
                let mut altered = bytes.clone();
                altered[index] ^= 1 << bit;
                assert!(is_damaged(&altered), "{index} {bit}");
            }
        }
    }
}

#[test]
fn damage_is_named_with_its_place() {
    let [bytes, _] = samples();
    assert_eq!(fault(&bytes[..22]), "byte 22: a move is cut off by the end of the file");
    assert_eq!(fault(&[&bytes[..], &[0]].concat()), "byte 27: the file goes on after its checksum");
    assert_eq!(fault(&forged(&[(first(1), 4, &[])])), "byte 19: a strategy's byte of flags has an unknown one");
    assert_eq!(fault(&forged(&[(first(1), COMPRESSED, &[7])])), "byte 22: a strategy does not decompress");
    assert_eq!(fault(&forged(&[(first(1), COMPRESSED, &[1, 1])])), "byte 23: a strategy does not decompress");
    let cut = forged(&[(first(1), 0, &[0, 0x80]), (search_core::proof::Claim::new(Player::SECOND, 0), 0, &[])]);
    assert_eq!(fault(&cut), "byte 22: a move is cut off by the end of its strategy");
    assert_eq!(fault(b"SCPROOF\n\x02\x01\xFF"), "byte 10: the game's name is not UTF-8");
    assert_eq!(fault(b"SCPROOF\n\x02\x81\x80\x04"), "byte 9: the game's name is past the format's limit");
    assert_eq!(fault(b"SCPROOF\n\x01"), "byte 8: the format version is older than this reader");
    assert!(matches!(StreamReader::new(*b"SCPROOF\n\x03"), Err(FormatError::NewerFormat { version: 3, .. })));
    assert!(matches!(StreamReader::new(*b"hello, world"), Err(FormatError::NotACertificate)));
    assert_eq!([&bytes[..], b"SCPROOF\n\x80", b"SCPROOF\n"].map(format_version), [Some(2), None, None]);
}

#[test]
fn ranks_that_are_missing_illegal_or_left_over_are_refused() {
    let flaw = |stored: &[u8]| verdict(&Heap(9), first(1), COMPRESSED, stored).map_err(|(flaw, _)| flaw);
    let of_bits = |bits: &[u8]| flaw(&compress_to_vec(bits, 9));
    assert_eq!(of_bits(&[NINE]), Ok(2));
    assert_eq!(of_bits(&[]), Err(Flaw::OutOfMoves));
    assert_eq!(of_bits(&[0b1000]), Err(Flaw::NoSuchMove));
    assert_eq!(of_bits(&[NINE | 0x80]), Err(Flaw::MovesLeftOver));
    assert_eq!(of_bits(&[NINE, 0]), Err(Flaw::MovesLeftOver));
    assert_eq!(flaw(&[compress_to_vec(&[NINE], 9), vec![0]].concat()), Err(Flaw::MovesLeftOver));
}

#[test]
fn a_small_file_that_expands_past_the_memory_or_the_budget_only_stops_the_check() {
    let bytes = forged(&[(first(1), COMPRESSED, &compress_to_vec(&[0xFF; 1 << 20], 9))]);
    assert!(bytes.len() < 2000);
    let stop = |memory, nodes| {
        let (heap, reader) = (Heap(u32::MAX), StreamReader::new(bytes.iter().copied()).unwrap());
        reader.check(&heap, &heap.start(), memory, &Budget::unlimited().nodes(nodes)).unwrap_err()
    };
    assert_eq!(stop(1 << 20, u64::MAX), Stop::Memory.into());
    assert_eq!(stop(usize::MAX, 1000), Stop::Nodes.into());
    // Decompressing counts from the first position on.
    assert_eq!(stop(40_000, 3), Stop::Memory.into());
    assert_eq!(stop(50_000, 3), Stop::Nodes.into());
}

#[test]
fn moves_that_expand_past_the_window_of_deflate_come_back() {
    // The claimant must find the one door of four that leads on, 120,000 times. The others lose.
    const TURNS: usize = 120_000;
    let (mut random, mut rooms, mut right) = (Random::new(1), Vec::new(), Vec::new());
    for turn in 0..TURNS {
        right.push(random.below(4) as u8);
        let doors = (0..4).map(|door| if door == right[turn] { 2 * turn + 1 } else { 2 * TURNS + 1 }).collect();
        rooms.push(Room { mover: Player::FIRST, doors, payoff: 0 });
        rooms.push(Room { mover: Player::SECOND, doors: vec![2 * turn + 2], payoff: 0 });
    }
    rooms.extend([1, -1].map(|payoff| Room { mover: Player::FIRST, doors: Vec::new(), payoff }));
    let maze = Maze { rooms, kind: Kind::default() };
    let choose = |room: &usize| Ok::<_, CheckError>(right[room / 2]);
    let strategy = StreamStrategy::record(&maze, &0, first(1), choose, 1 << 26, &Budget::unlimited()).unwrap();
    let bytes = StreamCertificate::new(vec![strategy]).to_bytes(Compression::Deflate).unwrap();
    assert!((TURNS / 4..TURNS / 3).contains(&bytes.len()), "{}", bytes.len());
    assert_eq!(checked(&maze, &bytes).map(|proven| proven.positions()), Ok(TURNS));
}
