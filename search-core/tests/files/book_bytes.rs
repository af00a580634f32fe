//! Reading opening books: the fixture, and files that are damaged or forged.

use search_core::book::{Book, BookError};
use search_core::{Outcome, Player, Rules};

use crate::stairs::Stairs;

/// Three plies from step 271, with distances. It has wins, losses and draws, and is never made anew.
const FIXTURE: &[u8] = include_bytes!("fixtures/stairs.v1.book");
/// Where the rules version, the plies, the positions and the length of the answers stand.
const NUMBERS: usize = 41;

fn read(bytes: &[u8]) -> Result<Book<Stairs>, BookError> {
    Book::from_bytes(Stairs::new(), bytes, 1 << 20)
}

/// The fixture with `bytes` written at `offset`, under a valid checksum.
fn forged(offset: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = FIXTURE[..FIXTURE.len() - 4].to_vec();
    file[offset..][..bytes.len()].copy_from_slice(bytes);
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

#[test]
fn the_book_of_version_1_opens_and_is_written_back_with_the_same_answers() {
    let book = read(FIXTURE).unwrap();
    let answers = |book: &Book<Stairs>| Vec::from_iter(book.positions().map(|spot| book.get(spot).unwrap()));
    assert_eq!((book.plies(), book.len()), (3, 18));
    for (token, mover, expected) in [
        (271, 0, (Outcome::Draw, None, 1)),
        (263, 0, (Outcome::Win, Some(7), 4)),
        (259, 1, (Outcome::Loss, Some(6), 1)),
    ] {
        let answer = book.get(&(token, Player::new(mover))).unwrap();
        assert_eq!((answer.outcome().unwrap(), answer.plies(), answer.best.unwrap()), expected, "{token}");
    }
    assert_eq!(answers(&read(&book.to_bytes("271").unwrap()).unwrap()), answers(&book));
    assert!(matches!(book.to_bytes("270"), Err(BookError::Root(_))));
}

#[test]
fn every_changed_or_missing_byte_is_noticed() {
    for offset in 0..FIXTURE.len() {
        let mut file = FIXTURE.to_vec();
        file[offset] ^= 1 << (offset % 8);
        assert!(read(&file).is_err() && read(&FIXTURE[..offset]).is_err(), "{offset}");
    }
    assert_eq!(read(&[FIXTURE, b"\n"].concat()).err(), Some(BookError::Damaged));
}

#[test]
fn a_forged_book_is_refused_with_its_cause_or_has_legal_moves() {
    let error = |offset, number: u32| read(&forged(offset, &number.to_le_bytes())).unwrap_err();
    assert_eq!([error(0, 0), error(8, 2)], [BookError::NotABook, BookError::Version(2)]);
    assert!(error(NUMBERS, 7).to_string().starts_with("the book is for stairs steps=50 (rules version 7); expected"));
    assert_eq!([2, u32::MAX].map(|plies| error(NUMBERS + 4, plies)), [BookError::OtherRules, BookError::OtherRules]);
    assert_eq!([8, 12].map(|field| error(NUMBERS + field, u32::MAX)), [BookError::Damaged, BookError::Damaged]);
    assert!(matches!(read(&forged(NUMBERS - 1, b"x")), Err(BookError::Root(_))));
    assert_eq!(Book::from_bytes(Stairs::new(), FIXTURE, 200).err(), Some(BookError::Memory));

    for (offset, byte) in (12..FIXTURE.len() - 4).flat_map(|offset| (0..=255).map(move |byte| (offset, byte))) {
        let Ok(book) = read(&forged(offset, &[byte])) else { continue };
        for (spot, answer) in book.positions().filter_map(|spot| Some((spot, book.get(spot)?))) {
            assert!(Stairs::new().is_legal(spot, answer.best.unwrap()) && answer.payoff().unwrap().abs() <= 1);
        }
    }
}
