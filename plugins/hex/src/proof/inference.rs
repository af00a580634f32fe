//! The rules of inference. With `check.rs`, this is all the code that a checked proof trusts.
//!
//! It has its own table of neighbours, and shares no geometry with the fast rules or the solver.

use alloc::vec::Vec;

use search_core::bitboard::Bitboard;
use search_core::{OutOfMemory, try_vec};

use crate::Size;

/// A cell's number, `columns * row + column`. The prover's two edges follow the cells.
pub(super) type Point = u32;

/// Owning `stones`, and moving second within the empty cells of `carrier`, the prover joins the two `ends`. The
/// defender owns every other cell, and may pass.
///
/// `stones` holds both ends and both edges, and no cell of `carrier`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fact<B> {
    /// The lower one first.
    pub(super) ends: [Point; 2],
    pub(super) stones: B,
    pub(super) carrier: B,
}

impl<B: Bitboard> Fact<B> {
    fn new([a, b]: [Point; 2], stones: B, carrier: B) -> Self {
        let stones = stones | B::bit(a) | B::bit(b);
        Self { ends: [a.min(b), a.max(b)], stones, carrier: carrier & !stones }
    }
}

/// How a fact follows from earlier ones, which are named by their index.
#[derive(Clone, Copy, Debug)]
pub(super) enum Rule<'a> {
    /// Stones alone join these points.
    Touch([Point; 2]),
    /// Two facts share an end and no cell of their carriers, so the prover answers in whichever the defender plays.
    Chain([usize; 2]),
    /// Each option is a move, and a fact that holds after it. No empty cell is needed by them all, so the defender's
    /// move leaves one whole.
    Branch(&'a [(Point, usize)]),
    /// A dead stone is not needed.
    Dead(usize, Point),
    /// Two stones, each dead given the other, may as well be empty: the prover is sure to get one of them.
    Pair(usize, [Point; 2]),
}

/// Why a step of a [`ConnectionProof`](crate::ConnectionProof) does not follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fallacy {
    /// A Touch whose stones leave a gap.
    #[error("its stones do not join its ends")]
    NotTouching,
    /// A Chain of facts that do not meet.
    #[error("the two facts share no end")]
    NoSharedEnd,
    /// A Chain of facts that need the same empty cell.
    #[error("the two carriers overlap")]
    Overlap,
    /// A Branch whose options are not all about the same two points.
    #[error("it needs one option or more, all with the same ends")]
    DifferentEnds,
    /// A Branch that one move of the defender's would break.
    #[error("one empty cell is needed by every option")]
    CommonCell,
    /// A cell that is said to be dead might matter.
    #[error("a cell that it takes for dead is not")]
    NotDead,
}

/// Which points touch, on a board where one colour is the prover.
#[derive(Debug)]
pub(super) struct Graph<B> {
    neighbours: Vec<B>,
    pub(super) edges: [Point; 2],
}

impl<B: Bitboard> Graph<B> {
    /// `B` must have a bit for each cell and two more. Black's edges are the top and the bottom.
    pub(super) fn new(size: Size, is_black: bool) -> Result<Self, OutOfMemory> {
        let (columns, rows) = (size.width() as Point, size.height() as Point);
        let edges = [columns * rows, columns * rows + 1];
        let mut neighbours = try_vec(B::EMPTY, size.area() + 2)?;
        for cell in 0..columns * rows {
            let (column, row) = (cell % columns, cell / columns);
            let (line, lines) = if is_black { (row, rows) } else { (column, columns) };
            let touching = [
                (column + 1 < columns).then(|| cell + 1),
                (row + 1 < rows).then(|| cell + columns),
                (row + 1 < rows && column > 0).then(|| cell + columns - 1),
                (line == 0).then_some(edges[0]),
                (line + 1 == lines).then_some(edges[1]),
            ];
            for other in touching.into_iter().flatten() {
                neighbours[cell as usize] |= B::bit(other);
                neighbours[other as usize] |= B::bit(cell);
            }
        }
        Ok(Self { neighbours, edges })
    }

    /// The fact that `rule` derives from `facts`. It has the `given` stones beside those that the rule needs, since a
    /// further stone never hurts its owner.
    pub(super) fn infer(&self, facts: &[Fact<B>], given: B, rule: Rule<'_>) -> Result<Fact<B>, Fallacy> {
        let given = given | B::from_cells(self.edges);
        let require = |holds: bool, fallacy| if holds { Ok(()) } else { Err(fallacy) };
        match rule {
            Rule::Touch([a, b]) => {
                require(self.reach(a, given).has(b), Fallacy::NotTouching)?;
                Ok(Fact::new([a, b], given, B::EMPTY))
            }
            Rule::Chain([first, second]) => {
                let (first, second) = (&facts[first], &facts[second]);
                let meet = |&[i, j]: &[usize; 2]| first.ends[i] == second.ends[j];
                let [i, j] = [[0, 0], [0, 1], [1, 0], [1, 1]].into_iter().find(meet).ok_or(Fallacy::NoSharedEnd)?;
                let stones = given | first.stones | second.stones;
                require(stones.covers(first.carrier & second.carrier), Fallacy::Overlap)?;
                Ok(Fact::new([first.ends[1 - i], second.ends[1 - j]], stones, first.carrier | second.carrier))
            }
            Rule::Branch(options) => {
                let ends = options.first().map(|&(_, fact)| facts[fact].ends).ok_or(Fallacy::DifferentEnds)?;
                let (mut stones, mut carrier, mut common) = (given, B::EMPTY, !B::EMPTY);
                for &(mv, fact) in options {
                    let (mv, fact) = (B::bit(mv), &facts[fact]);
                    require(fact.ends == ends, Fallacy::DifferentEnds)?;
                    stones |= fact.stones & !mv;
                    carrier |= fact.carrier | mv;
                    common &= fact.carrier | mv;
                }
                require(stones.covers(common), Fallacy::CommonCell)?;
                Ok(Fact::new(ends, stones, carrier))
            }
            Rule::Dead(fact, cell) => {
                let Fact { ends, stones, carrier } = facts[fact];
                require(self.is_dead(cell, &Fact::new(ends, stones | given, carrier)), Fallacy::NotDead)?;
                Ok(Fact::new(ends, (stones | given) & !B::bit(cell), carrier & !B::bit(cell)))
            }
            Rule::Pair(fact, [x, y]) => {
                let (Fact { ends, stones, carrier }, pair) = (facts[fact], B::from_cells([x, y]));
                let with_both = Fact::new(ends, stones | given | pair, carrier);
                require(x != y && self.is_dead(x, &with_both) && self.is_dead(y, &with_both), Fallacy::NotDead)?;
                Ok(Fact::new(ends, with_both.stones & !pair, carrier | pair))
            }
        }
    }

    /// Whether a chain between the ends can always go round `cell`, however the carrier is filled: the ends and carrier
    /// cells that stones join to it are also joined to each other without it.
    fn is_dead(&self, cell: Point, fact: &Fact<B>) -> bool {
        let stones = fact.stones & !B::bit(cell);
        let links = self.reach(cell, stones) & (fact.carrier | B::from_cells(fact.ends)) & !B::bit(cell);
        cell < self.edges[0]
            && !fact.ends.contains(&cell)
            && links.ones().all(|link| self.reach(link, stones).covers(links))
    }

    /// `start`, and the points that touch it or are joined to it by a chain of `stones`.
    fn reach(&self, start: Point, stones: B) -> B {
        let (mut reached, mut waiting) = (B::bit(start), B::bit(start));
        while let Some(point) = waiting.lowest() {
            let new = self.neighbours[point as usize] & !reached;
            reached |= new;
            waiting = waiting.without_lowest() | (new & stones);
        }
        reached
    }
}
