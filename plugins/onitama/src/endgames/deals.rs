//! The 30 deals of five cards, as the bits of a word.
//!
//! A set of cards is five bits. The *attacker* is the side whose wins a tablebase records, and the *defender* the
//! other. Deal `d` is bit `d + 2`; the two low bits are left free for the vector kernels.

/// The bits that are deals.
pub(crate) const ALL: u32 = !0b11;
pub(crate) const FIRST_BIT: u32 = 2;

/// Each hand of the attacker, with the three that the defender may then hold. Deals `d`, `d + 10` and `d + 20` are one
/// line, which makes the defender's exchange two rotations. The order is the best that simulated annealing found for
/// the attacker's exchange: deals that share the defender's hand are only five different distances apart.
const LINES: [(u8, [u8; 3]); 10] = [
    (0b10100, [0b01010, 0b01001, 0b00011]),
    (0b01100, [0b10001, 0b10010, 0b00011]),
    (0b01010, [0b10001, 0b00101, 0b10100]),
    (0b00110, [0b10001, 0b11000, 0b01001]),
    (0b00101, [0b01010, 0b11000, 0b10010]),
    (0b00011, [0b10100, 0b11000, 0b01100]),
    (0b10010, [0b01001, 0b00101, 0b01100]),
    (0b10001, [0b00110, 0b01010, 0b01100]),
    (0b01001, [0b00110, 0b10100, 0b10010]),
    (0b11000, [0b00110, 0b00011, 0b00101]),
];

pub(crate) const ATTACKER: usize = 0;
pub(crate) const DEFENDER: usize = 1;
pub(crate) const SPARE: usize = 2;

/// The attacker's hand, the defender's hand and the spare.
pub(crate) const fn cards(deal: usize) -> [u8; 3] {
    let (attacker, defenders) = LINES[deal % 10];
    [attacker, defenders[deal / 10], 0b11111 ^ attacker ^ defenders[deal / 10]]
}

/// The deal with these hands, if they are two disjoint pairs.
pub(crate) fn find(attacker: u8, defender: u8) -> Option<usize> {
    static DEALS: [[u8; 32]; 32] = {
        let (mut table, mut deal) = ([[u8::MAX; 32]; 32], 0);
        while deal < 30 {
            table[cards(deal)[ATTACKER] as usize][cards(deal)[DEFENDER] as usize] = deal as u8;
            deal += 1;
        }
        table
    };
    Some(usize::from(*DEALS.get(usize::from(attacker))?.get(usize::from(defender))?)).filter(|&deal| deal < 30)
}

/// The deals in which `holder` has at least one of `among`.
#[inline]
pub(crate) fn holding(holder: usize, among: u8) -> u32 {
    const TABLE: [[u32; 32]; 3] = {
        let mut table = [[0; 32]; 3];
        let mut entry = 0;
        while entry < 3 * 32 * 30 {
            let (holder, among, deal) = (entry % 3, entry / 3 % 32, entry / 96);
            if cards(deal)[holder] & among as u8 != 0 {
                table[holder][among] |= 1 << FIRST_BIT << deal;
            }
            entry += 1;
        }
        table
    };
    TABLE[holder][usize::from(among) % 32]
}

/// A word of deals, or a vector of such words.
pub(crate) trait Words: Copy {
    fn or(self, other: Self) -> Self;
    fn without(self, other: Self) -> Self;
    fn masked(self, mask: u32) -> Self;
    /// Shifts each word towards its high end.
    fn up(self, bits: u32) -> Self;
    fn down(self, bits: u32) -> Self;
}

impl Words for u32 {
    fn or(self, other: Self) -> Self {
        self | other
    }

    fn without(self, other: Self) -> Self {
        self & !other
    }

    fn masked(self, mask: u32) -> Self {
        self & mask
    }

    fn up(self, bits: u32) -> Self {
        self << bits
    }

    fn down(self, bits: u32) -> Self {
        self >> bits
    }
}

/// The deals from which the defender, by giving up a card, reaches one of `deals`. The two low bits of the result mean
/// nothing.
#[inline(always)]
pub(crate) fn before_defender<W: Words>(deals: W) -> W {
    let deals = deals.masked(ALL);
    deals.up(10).or(deals.down(20)).or(deals.up(20).or(deals.down(10)))
}

/// The deals from which the attacker, by giving up a card, reaches one of `deals`.
#[inline(always)]
pub(crate) fn before_attacker<W: Words>(deals: W) -> W {
    /// Each distance between two deals that share the defender's hand, and the lower deal of each such pair.
    const PAIRS: [(u32, u32); 5] = {
        let mut pairs = [(0, 0); 5];
        let mut entry = 0;
        while entry < 30 * 30 {
            let (low, high) = (entry % 30, entry / 30);
            if low < high && cards(low)[DEFENDER] == cards(high)[DEFENDER] {
                let (distance, mut slot) = ((high - low) as u32, 0);
                while pairs[slot].0 != 0 && pairs[slot].0 != distance {
                    slot += 1;
                }
                pairs[slot] = (distance, pairs[slot].1 | 1 << FIRST_BIT << low);
            }
            entry += 1;
        }
        pairs
    };
    let mut before = deals.masked(0);
    for (distance, lower) in PAIRS {
        before = before.or(deals.masked(lower).up(distance).or(deals.down(distance).masked(lower)));
    }
    before
}

/// Exchanges the two hands in every deal of a word, a byte at a time.
pub(crate) struct HandSwap([[u32; 256]; 4]);

impl HandSwap {
    pub(crate) fn new() -> alloc::boxed::Box<Self> {
        let mut swap = alloc::boxed::Box::new(Self([[0; 256]; 4]));
        for deal in 0..30 {
            let [attacker, defender, _] = cards(deal);
            let image = find(defender, attacker).map_or(0, |image| 1 << FIRST_BIT << image);
            let bit = deal + FIRST_BIT as usize;
            let with_bit = swap.0[bit / 8].iter_mut().enumerate().filter(|(byte, _)| byte >> (bit % 8) & 1 == 1);
            with_bit.for_each(|(_, word)| *word |= image);
        }
        swap
    }

    #[inline]
    pub(crate) fn apply(&self, deals: u32) -> u32 {
        self.0.iter().zip(deals.to_le_bytes()).fold(0, |word, (table, byte)| word | table[usize::from(byte)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exchange_leads_to_the_two_other_deals_that_keep_the_waiting_hand() {
        for deal in 0..30 {
            let bit = |deal: usize| 1 << FIRST_BIT << deal;
            let keeping = |holder: usize| -> u32 {
                (0..30).filter(|&other| other != deal && cards(other)[holder] == cards(deal)[holder]).map(bit).sum()
            };
            assert_eq!(before_defender(bit(deal)) & ALL, keeping(ATTACKER));
            assert_eq!(before_attacker(bit(deal)), keeping(DEFENDER));
            assert_eq!(cards(deal).map(u8::count_ones), [2, 2, 1]);
            assert_eq!(find(cards(deal)[ATTACKER], cards(deal)[DEFENDER]), Some(deal));
        }
    }
}
