//! Finding runs of stones with shifts.

use search_core::bitboard::Bitboard;

use crate::Size;

/// Calls `along` with the bits between neighbours in each direction but the vertical.
#[inline(always)]
fn across<T>(size: Size, along: impl Fn(u32) -> T) -> [T; 3] {
    [along(size.stride() - 1), along(size.stride()), along(size.stride() + 1)]
}

/// A long run on a small board can shift by more than the whole bitboard.
#[inline(always)]
fn down<B: Bitboard>(set: B, by: u32) -> B {
    if by < B::BITS { set >> by } else { B::EMPTY }
}

#[inline(always)]
fn up<B: Bitboard>(set: B, by: u32) -> B {
    if by < B::BITS { set << by } else { B::EMPTY }
}

/// The lowest cell of each run of `length` in `set` with `step` bits between neighbours.
#[inline(always)]
fn run_starts<B: Bitboard>(set: B, step: u32, length: u32) -> B {
    // The usual lengths are spelled out, so that a size chosen at run time needs no loop.
    let pairs = set & (set >> step);
    match length {
        0 => !B::EMPTY,
        1 => set,
        2 => pairs,
        3 => pairs & (pairs >> step),
        4 => pairs & down(pairs, 2 * step),
        _ => (2..length).fold(pairs, |runs, _| runs & (runs >> step)),
    }
}

/// Whether `set` holds a winning run.
#[inline(always)]
pub(crate) fn has_line<B: Bitboard>(size: Size, set: B) -> bool {
    let [falling, level, rising] = across(
        size,
        #[inline(always)]
        |step| run_starts(set, step, size.run()),
    );
    !(falling | level | rising | run_starts(set, 1, size.run())).is_empty()
}

/// The bits that would complete a winning run of `stones`, which must obey gravity. They may be taken or off the board.
#[inline(always)]
pub(crate) fn completions<B: Bitboard>(size: Size, stones: B) -> B {
    match size.run() - 1 {
        2 => completions_of(size, stones, 2),
        3 => completions_of(size, stones, 3),
        others => completions_of(size, stones, others),
    }
}

#[inline(always)]
fn completions_of<B: Bitboard>(size: Size, stones: B, others: u32) -> B {
    let [falling, level, rising] = across(
        size,
        #[inline(always)]
        |step| {
            // Horner's rule over the ways to share the other stones between the two sides of the gap.
            let (mut ahead, mut complete) = (!B::EMPTY, !B::EMPTY);
            for count in 1..others + 1 {
                ahead &= down(stones, count * step);
                complete = ahead | (complete & up(stones, (others + 1 - count) * step));
            }
            complete
        },
    );
    falling | level | rising | run_starts(stones, 1, others) << others
}

/// The number of places for a winning run in `room`, vertical ones aside.
#[inline(always)]
pub(crate) fn open_lines<B: Bitboard>(size: Size, room: B) -> u32 {
    let starts = across(
        size,
        #[inline(always)]
        |step| run_starts(room, step, size.run()).count(),
    );
    starts.iter().sum()
}

/// The number of [`open_lines`] that already have two of `stones` in their first four cells.
#[inline(always)]
pub(crate) fn half_made_lines<B: Bitboard>(size: Size, room: B, stones: B) -> u32 {
    let starts = across(
        size,
        #[inline(always)]
        |step| {
            let (either, both) = (stones | stones >> step, stones & stones >> step);
            let two = both | down(both, 2 * step) | (either & down(either, 2 * step));
            (run_starts(room, step, size.run()) & two).count()
        },
    );
    starts.iter().sum()
}
