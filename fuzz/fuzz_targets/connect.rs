//! Connect-N of every size and run, on the bitboard that a user would get and on the widest; and the reader of
//! opening books.

#![no_main]

use std::sync::LazyLock;

use search_core::book::Book;
use search_core::{Aim, Budget, Laws, Random, Rules, Solver};
use search_core_connect::reference::PlainConnect;
use search_core_connect::{AnyConnect, Connect, Fixed, Shape, Size, Task};
use search_core_fuzz::{Input, errors};

const SMALL: Connect<Fixed<3, 3, 3>> = Connect::new(Fixed);
const MEMORY: usize = 1 << 20;

static BOOK: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut book = Book::new(SMALL, &SMALL.start(), 4, MEMORY).unwrap();
    book.fill(&mut Solver::new(SMALL, MEMORY).unwrap(), Aim::Distance, &Budget::unlimited(), &mut |_| {}).unwrap();
    book.to_bytes("-").unwrap()
});

/// A damaged book is refused. One that is forged under a valid checksum is refused or has legal moves.
fn read_edited_book(input: &mut Input<'_>) {
    let (mut file, is_forged) = (BOOK.clone(), input.within(0..=3) > 0);
    if is_forged {
        file.truncate(file.len() - 4);
    }
    input.edit(&mut file);
    if is_forged {
        file.extend(crc32fast::hash(&file).to_le_bytes());
    }
    let read = Book::from_bytes(SMALL, &file, MEMORY).inspect_err(errors::is_clear);
    assert!(read.is_ok() == (file == *BOOK) || is_forged && read.is_ok());
    let Ok(book) = read else { return };
    for state in book.positions() {
        assert!(book.get(state).is_none_or(|answer| SMALL.is_legal(state, answer.best.unwrap())));
    }
}

struct Follow<'a>(&'a [u8]);

impl Task for Follow<'_> {
    type Output = ();

    fn run<S: Shape>(self, rules: Connect<S>) {
        let laws = || Laws::of(rules).zero_sum().model(PlainConnect::from(&rules));
        laws().check(&played_out(self.0, rules.size())).unwrap();
        // Writing and reading each board is slow, so it gets less of the line.
        laws().notation().check(&self.0[..self.0.len().min(12)]).unwrap();
    }
}

/// `line`, then moves to the end of the game. A fuzzer's own bytes seldom make a run of five or more, so here each
/// player mostly goes on as it began: in one column, or across the board.
fn played_out(line: &[u8], size: Size) -> Vec<u8> {
    let mut random = Random::new(crc32fast::hash(line).into());
    let (strides, persistence) = ([random.below(2) as u8, random.below(2) as u8], random.below(16));
    let mut line = line.to_vec();
    for ply in line.len()..size.area() as usize {
        let usual = ply.checked_sub(2).filter(|_| random.below(16) <= persistence);
        line.push(usual.map_or(random.bits() as u8, |last| line[last].wrapping_add(strides[ply % 2])));
    }
    line
}

fn size(input: &mut Input<'_>) -> Size {
    let (width, height, run) = match input.within(0..=3) {
        0 => input.one_of(&[(7, 6, 4), (6, 5, 4), (8, 7, 4)]),
        1 | 2 => (input.within(1..=11), input.within(1..=10), input.within(1..=7)),
        _ => {
            let width = input.within(1..=Size::MAX_WIDTH);
            let tallest = Size::MAX_HEIGHT.min(Size::MAX_BITS / width - 1);
            (width, input.within(1..=tallest), input.within(1..=Size::MAX_HEIGHT))
        }
    };
    Size::new(width, height, run).unwrap()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    read_edited_book(&mut Input::new(bytes));
    let mut input = Input::new(bytes);
    let (size, widest) = (size(&mut input), input.within(0..=3) == 3);
    let follow = Follow(input.rest(usize::MAX));
    if widest { follow.run(AnyConnect::of_size(size)) } else { size.with_fastest(follow) }
});
