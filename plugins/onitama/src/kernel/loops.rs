//! The hot loops. Only they are compiled for each instruction set and each size of block.

use search_core::Cpu;

use super::lanes::{Lanes, MAX_BLOCK_WORDS, VectorLoop, stride};
use super::moves::{Sets, Shuffles};
use super::{CHANGED, PADDING};
use crate::endgames::deals::{self, Words};
use crate::endgames::mirror::DealMirror;

/// For each attacker, where its group starts in a layout or an entry.
pub(super) type Starts = [usize; 5];

/// The most that a group's start can be, plus a group: so many words may be read from the start of any layout.
#[inline(always)]
fn span<const G: usize, const A: usize>(starts: &Starts) -> usize {
    starts[..A].iter().fold(0, |span, start| span.max(start + G))
}

/// The block whose groups are at `starts` in `words`, as the vector that is its `part`.
#[inline(always)]
fn read<L: Lanes, const G: usize, const A: usize>(lanes: L, words: &[u32], starts: &Starts, part: usize) -> L::Vector {
    lanes.collect::<G>(
        #[inline(always)]
        |group| &words[starts[(part * L::WIDTH / G + group).min(A - 1)]..],
    )
}

/// Writes the groups of a block to `words`, `defenders` apart. They overlap, so each overwrites the unused lanes of the
/// one before.
#[inline(always)]
fn write<const G: usize, const A: usize>(block: &[u32; MAX_BLOCK_WORDS], words: &mut [u32], defenders: usize) {
    for attacker in 0..A {
        words[attacker * defenders..attacker * defenders + G].copy_from_slice(&block[attacker * G..][..G]);
    }
}

/// Turns the block of a set of the defender into that of its mirror image, but for the order of the groups.
#[derive(Clone, Copy)]
pub(super) struct Mirror<'a> {
    pub(super) sets: &'a Sets,
    pub(super) shuffles: &'a Shuffles,
    pub(super) deals: &'a DealMirror,
}

impl Mirror<'_> {
    #[inline(always)]
    pub(super) fn image(self, set: usize) -> usize {
        self.sets.images[set].set.into()
    }

    /// A vector of the block of the set `image`, from the same vector of the block that it mirrors.
    #[inline(always)]
    fn apply<L: Lanes, const G: usize>(self, lanes: L, vector: L::Vector, image: usize) -> L::Vector {
        self.deals.apply(lanes.shuffle::<G>(vector, self.shuffles.get(self.sets.images[image].shuffle)))
    }
}

/// Spreads layouts out into blocks, by rank, as the deals that are not yet won.
pub(super) struct Expand<'a> {
    pub(super) words: &'a [u32],
    pub(super) layout_words: usize,
    pub(super) starts: Starts,
    /// The attacker that these layouts lack. Where it was the master, the defender has won.
    pub(super) captured: Option<usize>,
    pub(super) columns: &'a [u16],
    pub(super) ranks: &'a [u16],
    /// Set if the layouts are the mirror images of the blocks.
    pub(super) mirror: Option<Mirror<'a>>,
    pub(super) blocks: &'a mut [u32],
}

impl VectorLoop for Expand<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes, const G: usize, const A: usize>(self, lanes: L) {
        let Self { words, layout_words, starts, captured, columns, ranks, mirror, blocks } = self;
        let (span, stride) = (span::<G, A>(&starts), stride(L::WIDTH, G, A));
        let mut escapes = [0; MAX_BLOCK_WORDS];
        if let Some(captured) = captured {
            escapes[captured * G..][..G].fill(!0);
        }
        for &column in columns {
            let (from, mut set) = (usize::from(column) * layout_words, usize::from(ranks[usize::from(column)]));
            if let Some(mirror) = mirror {
                set = mirror.image(set);
            }
            let (layout, block) = (&words[from..from + span], &mut blocks[set * stride..(set + 1) * stride]);
            for part in 0..stride / L::WIDTH {
                let mut open = lanes.splat(!0).without(read::<L, G, A>(lanes, layout, &starts, part));
                if let Some(mirror) = mirror {
                    open = mirror.apply::<L, G>(lanes, open, set);
                }
                lanes.store(open.or(lanes.load(&escapes[part * L::WIDTH..])), &mut block[part * L::WIDTH..]);
            }
        }
    }
}

/// Finds the losses of some columns, and writes an entry for each that has a new one.
pub(super) struct Gather<'a> {
    pub(super) sets: &'a Sets,
    pub(super) shuffles: &'a Shuffles,
    pub(super) defenders: usize,
    pub(super) live: &'a [u32; MAX_BLOCK_WORDS],
    pub(super) blocks: &'a [u32],
    pub(super) columns: &'a [u16],
    pub(super) ranks: &'a [u16],
    pub(super) notes: &'a mut [u16],
    pub(super) out: &'a mut [u32],
}

impl VectorLoop for Gather<'_> {
    /// The words written, and the new losses.
    type Output = (usize, u64);

    #[inline(always)]
    fn run<L: Lanes, const G: usize, const A: usize>(self, lanes: L) -> (usize, u64) {
        let Self { sets, shuffles, defenders, live, blocks, columns, ranks, notes, out } = self;
        let (defenders, stride) = (defenders.min(G), stride(L::WIDTH, G, A));
        let (mut written, mut found) = (0, 0);
        for &column in columns {
            let set = usize::from(ranks[usize::from(column)]);
            let temple_wins = &sets.temple_wins[set * defenders..set * defenders + G];
            let mut escapes = [lanes.collect::<G>(|_| temple_wins); A];
            let escapes = &mut escapes[..stride / L::WIDTH];
            for successor in sets.successors.get(set) {
                let (start, shuffle) = (usize::from(successor.set) * stride, shuffles.get(successor.shuffle));
                let block = &blocks[start..start + stride];
                for (part, escapes) in escapes.iter_mut().enumerate() {
                    *escapes = escapes.or(lanes.shuffle::<G>(lanes.load(&block[part * L::WIDTH..]), shuffle));
                }
            }
            let (mut lost, passes) = ([0; MAX_BLOCK_WORDS], sets.passes[set]);
            for (part, &escapes) in escapes.iter().enumerate() {
                let mut saved = deals::before_defender(escapes);
                if passes != 0 {
                    let unmoved = lanes.load(&blocks[set * stride + part * L::WIDTH..]);
                    saved = saved.or(deals::before_defender(unmoved).masked(passes));
                }
                lanes.store(lanes.load(&live[part * L::WIDTH..]).without(saved), &mut lost[part * L::WIDTH..]);
            }

            // Losses only ever grow, so their number tells whether there is a new one.
            let mut losses = 0;
            for pair in 0..G * A / 2 {
                losses += (u64::from(lost[2 * pair + 1]) << 32 | u64::from(lost[2 * pair])).count_ones() as u16;
            }
            let new = losses - core::mem::replace(&mut notes[usize::from(column)], losses);
            let entry = &mut out[written..written + 1 + (A - 1) * defenders + G];
            entry[0] = set as u32;
            write::<G, A>(&lost, &mut entry[1..], defenders);
            written += (1 + A * defenders) * usize::from(new != 0);
            found += u64::from(new);
        }
        (written, found)
    }
}

/// Unmoves one quiet move of the attacker from the entries of a message, into the accumulators of their columns.
pub(super) struct Retract<'a> {
    pub(super) message: &'a [u32],
    /// The rank of the set at which to stop.
    pub(super) end: u32,
    pub(super) entry_words: usize,
    pub(super) starts: Starts,
    pub(super) deals: u32,
    pub(super) column_of: &'a [u16],
    pub(super) accumulators: &'a mut [u32],
    pub(super) touched: &'a mut [u8],
}

impl VectorLoop for Retract<'_> {
    /// The words read.
    type Output = usize;

    #[inline(always)]
    fn run<L: Lanes, const G: usize, const A: usize>(self, lanes: L) -> usize {
        let Self { message, end, entry_words, starts, deals, column_of, accumulators, touched } = self;
        let (span, stride) = (span::<G, A>(&starts), stride(L::WIDTH, G, A));
        let mut rest = message;
        while rest.len() > PADDING && rest[0] < end {
            // Messages are seldom in the cache, and the processor's own prefetching stops at each page.
            if let Some(ahead) = rest.get(512..512 + span) {
                (0..(G * A).div_ceil(24)).for_each(|line| Cpu::prefetch(&ahead[(16 * line).min(span - 1)]));
            }
            let entry = &rest[..span];
            let column = usize::from(column_of[entry[0] as usize]);
            let accumulator = &mut accumulators[column * stride..(column + 1) * stride];
            for part in 0..stride / L::WIDTH {
                let lost = read::<L, G, A>(lanes, entry, &starts, part).masked(deals);
                let accumulator = &mut accumulator[part * L::WIDTH..];
                lanes.store(lanes.load(accumulator).or(lost), accumulator);
            }
            touched[column] = 1;
            rest = &rest[entry_words..];
        }
        message.len() - rest.len()
    }
}

/// Moves some accumulators of a row's mirror image to those of the row.
pub(super) struct Reflect<'a> {
    pub(super) mirror: Mirror<'a>,
    /// For each attacker, where the group of its image starts in a block.
    pub(super) starts: Starts,
    /// The image's columns, and the rank of the set in each.
    pub(super) columns: &'a [u16],
    pub(super) ranks: &'a [u16],
    pub(super) images: &'a mut [u32],
    pub(super) column_of: &'a [u16],
    pub(super) accumulators: &'a mut [u32],
    pub(super) touched: &'a mut [u8],
}

impl VectorLoop for Reflect<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes, const G: usize, const A: usize>(self, lanes: L) {
        let Self { mirror, starts, columns, ranks, images, column_of, accumulators, touched } = self;
        let stride = stride(L::WIDTH, G, A);
        for from in columns.iter().map(|&column| usize::from(column)) {
            let set = mirror.image(ranks[from].into());
            let (image, column) = (&mut images[from * stride..(from + 1) * stride], usize::from(column_of[set]));
            let accumulator = &mut accumulators[column * stride..(column + 1) * stride];
            for part in 0..stride / L::WIDTH {
                let lost = mirror.apply::<L, G>(lanes, read::<L, G, A>(lanes, image, &starts, part), set);
                let accumulator = &mut accumulator[part * L::WIDTH..];
                lanes.store(lanes.load(accumulator).or(lost), accumulator);
            }
            image.fill(0);
            touched[column] = 1;
        }
    }
}

/// Turns the accumulators of some columns into wins, adds those to the row, and clears the accumulators.
pub(super) struct Merge<'a> {
    pub(super) defenders: usize,
    pub(super) live: &'a [u32; MAX_BLOCK_WORDS],
    pub(super) columns: &'a [u16],
    pub(super) accumulators: &'a mut [u32],
    pub(super) words: &'a mut [u32],
    pub(super) notes: &'a mut [u16],
}

impl VectorLoop for Merge<'_> {
    /// Whether any win was new.
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes, const G: usize, const A: usize>(self, lanes: L) -> bool {
        let Self { defenders, live, columns, accumulators, words, notes } = self;
        let (defenders, stride) = (defenders.min(G), stride(L::WIDTH, G, A));
        let starts = [0, 1, 2, 3, 4].map(|attacker| attacker * defenders);
        let mut any_change = false;
        for (place, &column) in columns.iter().enumerate() {
            let ahead = usize::from(columns[(place + 16).min(columns.len() - 1)]);
            Cpu::prefetch(&words[(ahead + 1) * A * defenders]);
            let (column, start) = (usize::from(column), usize::from(column) * A * defenders);
            let accumulator = &mut accumulators[column * stride..(column + 1) * stride];
            let layout = &mut words[start..start + (A - 1) * defenders + G];
            let (mut won, mut new) = ([0; MAX_BLOCK_WORDS], lanes.splat(0));
            for part in 0..stride / L::WIDTH {
                let (old, at) = (read::<L, G, A>(lanes, layout, &starts, part), part * L::WIDTH);
                let open = lanes.load(&live[at..]).without(old);
                let gained = open.without(open.without(deals::before_attacker(lanes.load(&accumulator[at..]))));
                lanes.store(old.or(gained), &mut won[at..]);
                lanes.store(lanes.splat(0), &mut accumulator[at..]);
                new = new.or(gained);
            }
            write::<G, A>(&won, layout, defenders);
            let changed = !lanes.is_zero(new);
            notes[column] |= CHANGED * u16::from(changed);
            any_change |= changed;
        }
        any_change
    }
}
