//! The moves of every set of squares, worked out once for a build.
//!
//! Neither side's moves depend on the other's pieces, since those can always be captured. A set is known by its
//! [`rank`], which fits 16 bits.

use alloc::vec;
use alloc::vec::Vec;

use search_core::bitboard::Bitboard;

use crate::Endgames;
use crate::endgames::combinations::{BOARD, below, choose, rank, unrank};
use crate::endgames::deals::{self, DEFENDER, SPARE};
use crate::endgames::mirror::{kept, mirrored, mirrored_square};
use crate::state::{TEMPLES, turned};

/// One side's steps on an empty board.
pub(super) struct MoveTable {
    /// By the square left and the square reached: the cards that make the step.
    cards: Vec<[u8; 25]>,
    /// By the square left: the squares that some card reaches.
    reach: [u32; 25],
}

/// A move of one piece of a set.
#[derive(Clone, Copy)]
pub(super) struct SetMove {
    pub(super) to: u32,
    pub(super) cards: u8,
    /// The set after it.
    pub(super) next: u32,
    /// The piece's index in the set before and after.
    pub(super) places: (usize, usize),
}

impl SetMove {
    /// The index in the set afterwards of the piece that was at `place`.
    #[inline(always)]
    pub(super) fn follow(self, place: usize) -> usize {
        let (before, after) = self.places;
        let among_the_rest = place - usize::from(place > before);
        if place == before { after } else { among_the_rest + usize::from(among_the_rest >= after) }
    }
}

impl MoveTable {
    pub(super) fn of_attacker(game: &Endgames) -> Self {
        let cards: Vec<[u8; 25]> = (0..25).map(|from| game.cards_by_target(from)).collect();
        let reach = core::array::from_fn(|from| (0..25).map(|to| u32::from(cards[from][to] != 0) << to).sum());
        Self { cards, reach }
    }

    pub(super) fn turned(&self) -> Self {
        let cards = self.cards.iter().rev().map(|by_target| core::array::from_fn(|to| by_target[24 - to])).collect();
        Self { cards, reach: core::array::from_fn(|from| turned(self.reach[24 - from])) }
    }

    pub(super) fn moves(&self, set: u32) -> impl Iterator<Item = SetMove> {
        set.ones().enumerate().flat_map(move |(place, from)| {
            (self.reach[from as usize] & !set).ones().map(move |to| {
                let next = set ^ 1 << from ^ 1 << to;
                SetMove { to, cards: self.cards[from as usize][to as usize], next, places: (place, below(next, to)) }
            })
        })
    }

    /// The deals in which `holder`, with the pieces `set`, must pass.
    pub(super) fn passes(&self, holder: usize, set: u32) -> u32 {
        deals::ALL & !deals::holding(holder, self.moves(set).fold(0, |cards, mv| cards | mv.cards))
    }
}

/// What a move does to a block of lanes: a permutation of the masters and a mask of the deals.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub(super) struct Shuffle {
    /// For each lane, the lane of the same master after the move.
    pub(super) order: [u32; 8],
    /// `deals | order`: a shuffle of four lanes reads only the two low bits, so one load serves for both.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub(super) fused: [u32; 4],
    /// The deals that the move can lead to: those whose spare card makes it.
    pub(super) deals: u32,
}

/// Every shuffle of a move, by its cards and the two indices of its piece, and then every order of five lanes.
pub(super) struct Shuffles(alloc::boxed::Box<[Shuffle; Shuffles::COUNT]>);

impl Shuffles {
    /// 32 sets of cards times 25 pairs of indices.
    const MOVES: usize = 800;
    /// With the 120 orders, and rounded up so that indexing needs no check.
    const COUNT: usize = 1024;

    pub(super) fn new() -> Self {
        let shuffle = |number: usize| {
            let mv = SetMove { to: 0, cards: (number % 32) as u8, next: 0, places: (number / 32 / 5, number / 32 % 5) };
            let (order, deals) = match number.checked_sub(Self::MOVES) {
                None => (core::array::from_fn(|lane| mv.follow(lane) as u32), deals::holding(SPARE, mv.cards)),
                Some(code) => (Self::order(code), deals::ALL),
            };
            Shuffle { order, fused: core::array::from_fn(|lane| deals | order[lane] & 0b11), deals }
        };
        let shuffles: Vec<Shuffle> = (0..Self::COUNT).map(shuffle).collect();
        Self(shuffles.try_into().unwrap_or_else(|_| unreachable!("the vector has the array's length")))
    }

    /// The order with this Lehmer code: each digit, in bases 5 down to 1, picks one of the lanes that are left.
    fn order(mut code: usize) -> [u32; 8] {
        let mut order = [0, 1, 2, 3, 4, 5, 6, 7];
        for lane in 0..5 {
            order[lane..=lane + code % (5 - lane)].rotate_right(1);
            code /= 5 - lane;
        }
        order
    }

    /// The shuffle that takes the lanes of `set` from those of its mirror image.
    fn number_of_mirror(set: u32) -> u16 {
        let (mut left, mut code, mut unit) = (mirrored(set), 0, 1);
        for (lane, image) in set.ones().map(mirrored_square).enumerate() {
            code += unit * below(left, image);
            (left, unit) = (left ^ 1 << image, unit * (5 - lane));
        }
        (Self::MOVES + code) as u16
    }

    fn number(mv: SetMove) -> u16 {
        (32 * (5 * mv.places.0 + mv.places.1)) as u16 + u16::from(mv.cards)
    }

    #[inline(always)]
    pub(super) fn get(&self, number: u16) -> &Shuffle {
        &self.0[usize::from(number) % Self::COUNT]
    }
}

/// A move of the defender, or the mirror: the set that it leads to, and the [`Shuffle`] that takes lanes back from there.
#[derive(Clone, Copy)]
pub(super) struct Successor {
    pub(super) set: u16,
    pub(super) shuffle: u16,
}

/// A list for each set.
pub(super) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Lists<T> {
    fn new<L: IntoIterator<Item = T>>(lists: impl Iterator<Item = L>) -> Self {
        let (mut starts, mut items) = (vec![0], Vec::new());
        for list in lists {
            items.extend(list);
            starts.push(items.len() as u32);
        }
        items.shrink_to_fit();
        Self { starts, items }
    }

    #[inline(always)]
    pub(super) fn get(&self, list: usize) -> &[T] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.items[..])
    }
}

/// All the sets of one size, as the defender's pieces.
pub(super) struct Sets {
    /// By rank.
    pub(super) squares: Vec<u32>,
    pub(super) successors: Lists<Successor>,
    /// The sets that can move to each, by a pass too.
    pub(super) predecessors: Lists<u16>,
    /// For each set and each choice of master, the deals that it reaches by winning at the temple; every deal if it is
    /// there already. Either way it is not lost. Eight words of padding follow.
    pub(super) temple_wins: Vec<u32>,
    /// For each set, the deals in which it must pass.
    pub(super) passes: Vec<u32>,
    /// For each square, the sets that hold it, in order.
    pub(super) containing: Lists<u16>,
    /// For each set, its mirror image. Empty unless the game folds, like `kept`.
    pub(super) images: Vec<Successor>,
    /// For each set as the attacker's pieces, the row that a folded tablebase keeps.
    pub(super) kept: Vec<u16>,
}

impl Sets {
    pub(super) fn new(size: usize, attacker: &MoveTable, folds: bool) -> Self {
        let move_table = attacker.turned();
        let squares: Vec<u32> = (0..choose(25, size)).map(|rank| unrank(rank, size, 0)).collect();
        let successor = |mv: SetMove| Successor { set: rank(mv.next) as u16, shuffle: Shuffles::number(mv) };
        let passes: Vec<u32> = squares.iter().map(|&set| move_table.passes(DEFENDER, set)).collect();
        // Walking a step of the defender backwards is the same step made by the attacker.
        let predecessors = squares.iter().zip(&passes).map(|(&set, &passes)| {
            attacker.moves(set).map(|mv| mv.next).chain((passes != 0).then_some(set)).map(|set| rank(set) as u16)
        });
        let temple_win = |set: u32, from: u32| match set >> TEMPLES[1] & 1 {
            _ if from == TEMPLES[1] => deals::ALL,
            0 => deals::holding(SPARE, move_table.cards[from as usize][TEMPLES[1] as usize]),
            _ => 0,
        };
        let temple_wins = squares.iter().flat_map(|&set| set.ones().map(move |from| temple_win(set, from)));
        let containing = |square: u32| squares.iter().zip(0..=u16::MAX).filter(move |&(set, _)| set >> square & 1 == 1);
        let folded = &squares[..if folds { squares.len() } else { 0 }];
        let image =
            |&set: &u32| Successor { set: rank(mirrored(set)) as u16, shuffle: Shuffles::number_of_mirror(set) };
        Self {
            images: folded.iter().map(image).collect(),
            kept: folded.iter().map(|&set| rank(kept(set)) as u16).collect(),
            successors: Lists::new(squares.iter().map(|&set| move_table.moves(set).map(successor))),
            predecessors: Lists::new(predecessors),
            temple_wins: temple_wins.chain([0; 8]).collect(),
            containing: Lists::new((0..25).map(|square| containing(square).map(|(_, rank)| rank))),
            passes,
            squares,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let words = self.squares.len() + self.temple_wins.len() + self.passes.len() + 2 * self.images.len();
        4 * words + self.successors.bytes() + self.predecessors.bytes() + self.containing.bytes()
    }
}

/// The rank of the set in each column of a row.
#[derive(Default)]
pub(super) struct Columns {
    ranks: Vec<u16>,
    smaller: Vec<u16>,
}

impl Columns {
    /// Lists the sets of `size` squares that avoid `taken`. Those with one highest square are a prefix of the sets one
    /// smaller, each plus a constant, so this is all vector additions.
    pub(super) fn list(&mut self, taken: u32, size: usize) -> &[u16] {
        self.ranks.clear();
        self.ranks.push(0);
        for k in 1..=size {
            core::mem::swap(&mut self.ranks, &mut self.smaller);
            self.ranks.clear();
            for (place, highest) in (0..).zip((BOARD & !taken).ones()) {
                let offset = choose(highest, k) as u16;
                self.ranks.extend(self.smaller[..choose(place, k - 1)].iter().map(|rank| rank + offset));
            }
        }
        &self.ranks
    }

    /// The latest list.
    pub(super) fn last(&self) -> &[u16] {
        &self.ranks
    }
}
