//! Exchanging left and right. If that maps five cards onto themselves, their tablebase can be folded.

use arrayvec::ArrayVec;
use search_core::bitboard::Bitboard;

use super::deals::{self, FIRST_BIT, Words};
use crate::{CardId, Onitama, RED};

const FILE_A: u32 = 0b00001_00001_00001_00001_00001;

pub(crate) fn mirrored(squares: u32) -> u32 {
    (0..5).fold(0, |image, file| image | (squares >> file & FILE_A) << (4 - file))
}

pub(crate) fn mirrored_square(square: u32) -> u32 {
    square + 4 - 2 * (square % 5)
}

pub(crate) fn file_sum(squares: u32) -> u32 {
    squares.ones().map(|square| square % 5).sum()
}

/// Of the attacker's squares and their image, those whose row a folded tablebase keeps: the ones further left, so that
/// most moves from a kept row lead to another.
pub(crate) fn kept(attackers: u32) -> u32 {
    match file_sum(attackers).cmp(&(2 * attackers.count_ones())) {
        core::cmp::Ordering::Less => attackers,
        core::cmp::Ordering::Equal => attackers.min(mirrored(attackers)),
        core::cmp::Ordering::Greater => mirrored(attackers),
    }
}

/// What the mirror does to the deals of five cards.
#[derive(Clone, Debug)]
pub(crate) struct DealMirror {
    images: [u8; 30],
    /// The deals that are their own image.
    fixed: u32,
    /// Each distance between a deal and its image, and the lower deal of each such pair. There are at most 15 pairs.
    pairs: ArrayVec<(u32, u32), 15>,
}

impl DealMirror {
    /// `None` unless the image of each card is among the five.
    pub(crate) fn new(rules: &Onitama, cards: [CardId; 5]) -> Option<Self> {
        let reach = |card: usize, from| rules.reach(cards[card], RED, from);
        let mirrors =
            |one, other| (0..25).all(|from| mirrored(reach(one, from)) == reach(other, mirrored_square(from)));
        let mut card_images = [0_u8; 5];
        for card in 0..5 {
            if card_images[card] == 0 {
                let image = (card..5).find(|&other| card_images[other] == 0 && mirrors(card, other))?;
                (card_images[card], card_images[image]) = (1 << image, 1 << card);
            }
        }
        let hand_image = |hand: u8| u32::from(hand).ones().map(|card| card_images[card as usize]).sum();
        let mut mirror = Self { images: [0; 30], fixed: 0, pairs: ArrayVec::new() };
        for deal in 0..30 {
            let [attacker, defender, _] = deals::cards(deal).map(hand_image);
            let (image, bit) = (deals::find(attacker, defender)?, 1 << FIRST_BIT << deal);
            mirror.images[deal] = image as u8;
            match image.checked_sub(deal).map(|distance| distance as u32) {
                None => {}
                Some(0) => mirror.fixed |= bit,
                Some(distance) => match mirror.pairs.iter_mut().find(|pair| pair.0 == distance) {
                    Some((_, lower)) => *lower |= bit,
                    None => mirror.pairs.push((distance, bit)),
                },
            }
        }
        Some(mirror)
    }

    pub(crate) fn image(&self, deal: usize) -> usize {
        self.images[deal].into()
    }

    /// The images of the deals in each word.
    #[inline(always)]
    pub(crate) fn apply<W: Words>(&self, deals: W) -> W {
        let mut images = deals.masked(self.fixed);
        for &(distance, lower) in &self.pairs {
            images = images.or(deals.masked(lower).up(distance).or(deals.down(distance).masked(lower)));
        }
        images
    }
}
