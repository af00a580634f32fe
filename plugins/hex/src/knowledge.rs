//! The solvers' knowledge of Hex, and queries that show it to a user.

use alloc::vec::Vec;
use core::cmp::Reverse;

use search_core::bitboard::Bitboard;
use search_core::solve::{Knowledge, ProofNumberSolver, Whole};
use search_core::{Bounds, Budget, Line, OutOfMemory, Rules, Value};

use crate::analysis::{self, Analyser, Verdict};
use crate::board::{cells, one};
use crate::hsearch::Until;
use crate::{AnyBits, Cell, Colour, Hex, Move, State, patterns};

/// Knowledge for either of the core's solvers: virtual connections by H-search (Anshelevich, 2002), mustplay, inferior
/// cells (Björnsson, Hayward, Johanson and van Rijswijck, 2006), and move ordering by electrical resistance.
///
/// Everything that it finds is proven, but it does not find everything. It ignores a swap that is still to come,
/// except as [`Knowledge`], where it must be used with the rules that it was made for.
#[doc(alias = "H-search", alias = "resistance", alias = "fill-in")]
#[derive(Clone, Debug)]
pub struct HexKnowledge<B = AnyBits> {
    rules: Hex<B>,
    analyser: Option<Analyser<B>>,
}

/// What [`HexKnowledge`] works out for a solver.
#[derive(Clone, Debug)]
pub struct Notes {
    winner: Option<Colour>,
    /// Best first. Empty stands for every legal move: none is left, or the allocator refused the list.
    moves: Line<Move>,
}

/// The `count` `moves`, or none if the allocator refuses.
fn try_line(count: usize, moves: impl Iterator<Item = Move>) -> Line<Move> {
    let mut line = Line::new();
    if line.try_reserve_exact(count).is_ok() {
        line.extend(moves);
    }
    line
}

/// A way for a colour to join its edges against any defence.
#[doc(alias = "VC", alias = "semi-connection")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VirtualConnection {
    /// The key of a semi-connection, where the colour must play first. A full connection has none, and wins moving
    /// second.
    pub first_move: Option<Cell>,
    /// The empty cells that it needs. The opponent may have all the others.
    pub carrier: Vec<Cell>,
}

/// The empty cells that a search can leave out.
#[doc(alias = "dead cells", alias = "captured cells", alias = "dominated cells")]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InferiorCells {
    /// Cells whose colour cannot change the winner, once the captured cells are filled.
    pub dead: Vec<Cell>,
    /// By [`Colour::index`], the cells that are as good as that colour's already.
    pub captured: [Vec<Cell>; 2],
    /// Other cells that the side to move can leave out: if it has a winning move, it has one elsewhere.
    pub dominated: Vec<Cell>,
}

impl<B: Bitboard> Hex<B> {
    /// The strongest solver: proof-number search with [`HexKnowledge`], in `memory` bytes together.
    ///
    /// # Errors
    /// If the allocator refuses.
    #[doc(alias = "df-pn", alias = "dfpn")]
    pub fn solver(&self, memory: usize) -> Result<ProofNumberSolver<Self, HexKnowledge<B>>, OutOfMemory> {
        let share = Analyser::<B>::max_useful_bytes(self.size().area()).min(memory / 2);
        ProofNumberSolver::with_knowledge(*self, HexKnowledge::new(self, share), memory - share)
    }
}

impl<B: Bitboard> HexKnowledge<B> {
    /// Knowledge that works in at most `memory` bytes. It can use 0.7 MB on 7x7 in a `u64` and 61 MB on 19x19, and
    /// finds fewer connections in less. Below 0.13 MB and 5 MB it finds none, and of inferior cells only those captured
    /// by their neighbours.
    pub fn new(rules: &Hex<B>, memory: usize) -> Self {
        Self { rules: *rules, analyser: Analyser::new(rules.size().area(), memory) }
    }

    /// The strongest connection between the edges of `colour` that H-search finds.
    ///
    /// ```
    /// use search_core::Notation;
    /// use search_core_hex::{Colour, Hex, HexKnowledge, Size};
    ///
    /// // The centre of 3x3 has two ways to each of Black's edges.
    /// let hex = Hex::<u64>::fitting(Size::square(3)?)?;
    /// let connection = HexKnowledge::new(&hex, 1 << 20).virtual_connection(&hex.parse_position("b2")?, Colour::Black);
    /// assert_eq!(connection.map(|found| (found.first_move, found.carrier.len())), Some((None, 4)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn virtual_connection(&mut self, position: &State<B>, colour: Colour) -> Option<VirtualConnection> {
        let (first_move, carrier) = match position.winner() {
            Some(winner) => (winner == colour).then_some((None, B::EMPTY))?,
            None => {
                let connections = &mut self.analyser.as_mut()?.connections[colour.index()];
                connections.run(&self.rules.board, &position.stones, colour, Until::Full, &Budget::unlimited());
                let semi =
                    connections.winning_semi().map(|(key, carrier)| (Some(self.rules.size().cell(key)), carrier));
                connections.winning_carrier().map(|carrier| (None, carrier)).or(semi)?
            }
        };
        Some(VirtualConnection { first_move, carrier: self.rules.cells_of(carrier).collect() })
    }

    /// The cells where the side to move meets every winning threat that H-search finds. Any other move loses.
    ///
    /// ```
    /// use search_core::Notation;
    /// use search_core_hex::{Hex, HexKnowledge, Size};
    ///
    /// let hex = Hex::<u64>::fitting(Size::square(5)?)?;
    /// let position = hex.parse_position("black: c1 c2 c4 c5 white: b3 d3 turn: white")?;
    /// assert_eq!(HexKnowledge::new(&hex, 1 << 20).mustplay(&position), ["c3".parse()?]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn mustplay(&mut self, position: &State<B>) -> Vec<Cell> {
        let (board, other) = (&self.rules.board, position.mover().opponent());
        let mut cells = if position.winner().is_none() { board.empty(&position.stones) } else { B::EMPTY };
        if let Some(analyser) = self.analyser.as_mut().filter(|_| !cells.is_empty()) {
            let connections = &mut analyser.connections[other.index()];
            connections.run(board, &position.stones, other, Until::Full, &Budget::unlimited());
            cells &= connections.mustplay();
        }
        self.rules.cells_of(cells).collect()
    }

    /// The dead, captured and dominated cells.
    ///
    /// ```
    /// use search_core::Notation;
    /// use search_core_hex::{Colour, Hex, HexKnowledge, Size};
    ///
    /// // A stone on the second row captures the two cells between it and its edge.
    /// let hex = Hex::<u64>::fitting(Size::square(7)?)?;
    /// let inferior = HexKnowledge::new(&hex, 1 << 20).inferior_cells(&hex.parse_position("d2")?);
    /// assert_eq!(inferior.captured[Colour::Black.index()], ["d1".parse()?, "e1".parse()?]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn inferior_cells(&mut self, position: &State<B>) -> InferiorCells {
        let board = &self.rules.board;
        let (stones, dead, dominated) = match &mut self.analyser {
            None => (patterns::filled(board, position.stones), B::EMPTY, B::EMPTY),
            Some(Analyser { inferior, .. }) => {
                let filled = inferior.fill(board, position.stones);
                let open = if filled.winner.is_none() { board.empty(&filled.stones) } else { B::EMPTY };
                let kept = inferior.undominated(board, &filled.stones, position.mover(), open);
                (filled.stones, filled.dead, open ^ kept)
            }
        };
        let list = |set: B| self.rules.cells_of(set & board.empty(&position.stones)).collect();
        InferiorCells { dead: list(dead), captured: stones.map(|set| list(set & !dead)), dominated: list(dominated) }
    }
}

impl<B: Bitboard> Knowledge<Hex<B>> for HexKnowledge<B> {
    type Key = Whole<([B; 2], Colour, bool)>;
    type Notes = Notes;

    const KEEPS_DISTANCE: bool = false;
    const ORDERS_CANDIDATES: bool = true;
    const SLOW_STUDY: bool = true;

    #[inline]
    fn key(&self, _rules: &Hex<B>, position: &State<B>) -> Self::Key {
        Whole((position.stones, position.mover(), position.swap_pending))
    }

    /// # Panics
    /// If `rules` has another size than those that the knowledge was made for.
    fn study(&mut self, rules: &Hex<B>, position: &State<B>) -> Notes {
        self.study_within(rules, position, &Budget::unlimited())
    }

    fn study_within(&mut self, rules: &Hex<B>, position: &State<B>, budget: &Budget<'_>) -> Notes {
        assert_eq!(rules.size(), self.rules.size(), "the knowledge was made for another board");
        // Before the swap a stone may help the opponent, and all the pruning assumes that it cannot.
        if position.swap_pending || position.winner().is_some() {
            let moves = rules.moves(position);
            return Notes { winner: None, moves: try_line(moves.len(), moves.into_iter().rev()) };
        }
        let (board, mover) = (&rules.board, position.mover());
        let half = budget.time_limit().map_or(*budget, |(time, clock)| budget.time(time / 2, clock));
        let verdict = match &mut self.analyser {
            Some(analyser) => analyser.analyse(board, &position.stones, mover, false, &half),
            None => analysis::analyse_locally(board, &position.stones, mover),
        };
        let (winner, set) = match verdict {
            Verdict::WinsAt(cell) => (Some(mover), one(cell)),
            Verdict::Decided(winner, carrier) => {
                let empty = board.empty(&position.stones);
                (Some(winner), cells(carrier).chain(cells(empty)).next().map_or(B::EMPTY, one))
            }
            Verdict::Open(moves) => (None, moves),
        };
        let mut moves = try_line(set.count() as usize, rules.cells_of(set).map(Move::Place));
        if let Some(analyser) = &mut self.analyser {
            analyser.sum_currents(board);
            let cell_currents = &analyser.cell_currents;
            let number = |mv| rules.move_number(mv).unwrap_or(0) as usize;
            moves.sort_unstable_by_key(|&mv| (Reverse(cell_currents[number(mv)].to_bits()), number(mv)));
        }
        Notes { winner, moves }
    }

    fn simplify(&mut self, rules: &Hex<B>, position: &mut State<B>) {
        if !position.swap_pending {
            let stones = match &mut self.analyser {
                Some(analyser) => analyser.inferior.fill(&rules.board, position.stones).stones,
                None => patterns::filled(&rules.board, position.stones),
            };
            if stones != position.stones {
                *position = rules.position(stones, position.mover());
            }
        }
    }

    fn bounds(&self, _rules: &Hex<B>, position: &State<B>, notes: &Notes, _goal: Value) -> Bounds {
        let payoff = |winner| Bounds::with_payoff(if winner == position.mover() { 1 } else { -1 });
        notes.winner.map_or(Bounds::UNKNOWN, payoff)
    }

    fn candidates(&self, rules: &Hex<B>, position: &State<B>, notes: &Notes) -> <Hex<B> as Rules>::List<Move> {
        if notes.moves.is_empty() { rules.moves(position) } else { notes.moves.iter().copied().collect() }
    }

    /// The fewer replies a move leaves, the better.
    fn priority(&self, _rules: &Hex<B>, _mv: Move, _next: &State<B>, notes: &Notes) -> i32 {
        -(notes.moves.len() as i32)
    }
}
