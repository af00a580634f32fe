//! Building a proof, which nothing trusts.
//!
//! A solver names the prover's moves. Where the defender is to move, each answer to one move is a semi-connection
//! between the edges, and also answers every move outside its carrier. H-search gives the first answers, and the rest
//! are proved one by one until no move is left.

mod derive;
mod facts;

use alloc::vec::Vec;

use search_core::bitboard::Bitboard;
use search_core::solve::{Aim, Solution, Solve};
use search_core::{Budget, Meter, Notation, OutOfMemory, Outcome, Progress, Stop, try_collect};

use self::derive::{Deriver, History, add_branch};
use self::facts::{Choice, Facts, common, keep_few};
use super::inference::{Point, Rule};
use super::{ConnectionProof, ProofError};
use crate::board::{Board, Stones};
use crate::hsearch::{Found, HSearch, Until};
use crate::inferior::InferiorAnalyser;
use crate::{Colour, Hex, HexError, Move, State};

/// A solver, whatever its bitboard.
type Oracle<'a> = dyn FnMut(&State, &Budget<'_>) -> Solution<Move> + 'a;

impl<B: Bitboard> Hex<B> {
    /// A proof of who wins `position`, which is text as for [`parse_position`](Notation::parse_position).
    /// [`ConnectionProof`] has an example.
    ///
    /// `solver` is asked for the winner's moves. If it has already solved the position, most are in its table. The proof
    /// is built in `memory` bytes beside the solver's, and `budget` covers both.
    ///
    /// # Errors
    /// If the position cannot be read, a swap is still to come, either limit is reached, or the solver is wrong.
    pub fn certify<S: Solve<Self> + ?Sized>(
        &self,
        solver: &mut S,
        position: &str,
        memory: usize,
        budget: &Budget<'_>,
    ) -> Result<ConnectionProof, ProofError> {
        let oracle = &mut |state: &State, budget: &Budget<'_>| solver.solve(&state.resized(), Aim::Outcome, budget);
        certify(self.resized(), oracle, position, memory, budget)
    }
}

/// Not generic, so that the builder is compiled once.
fn certify(
    rules: Result<Hex, HexError>,
    oracle: &mut Oracle<'_>,
    position: &str,
    memory: usize,
    budget: &Budget<'_>,
) -> Result<ConnectionProof, ProofError> {
    let rules = rules.or(Err(Stop::Unsupported))?;
    on_narrowest!(rules.size(), build(Adviser { rules, oracle, budget, meter: budget.start() }, position, memory))
}

fn build<B: Bitboard>(mut adviser: Adviser<'_>, position: &str, memory: usize) -> Result<ConnectionProof, ProofError> {
    let (rules, root) = (adviser.rules, adviser.rules.parse_position(position)?);
    if root.swap_pending {
        return Err(ProofError::Swap);
    }
    let winner = match root.winner() {
        Some(winner) => winner,
        None if adviser.winning_move(&root)?.is_some() => root.mover(),
        None => root.mover().opponent(),
    };
    let (mut builder, stones) = (Builder::<B>::new(adviser, winner, memory)?, root.resized().stones);
    let last = builder.prove(Node { stones, as_solved: stones }, root.mover())?;
    builder.facts.into_steps(last)?.finish(&rules, position, winner)
}

/// The solver, and the budget that it shares with the builder.
struct Adviser<'a> {
    rules: Hex,
    oracle: &'a mut Oracle<'a>,
    budget: &'a Budget<'a>,
    meter: Meter<'a>,
}

impl Adviser<'_> {
    /// None if the side to move loses.
    fn winning_move(&mut self, position: &State) -> Result<Option<Point>, Stop> {
        let (budget, spent) = (self.budget, self.meter.nodes());
        let relay = |progress: Progress| budget.report(spent + progress.nodes);
        let solution = (self.oracle)(position, &self.meter.rest().on_progress(&relay));
        self.meter.add(solution.nodes);
        match (solution.outcome(), solution.best) {
            (None, _) => Err(solution.stopped.unwrap_or(Stop::Depth)),
            (Some(Outcome::Win), Some(Move::Place(cell))) => {
                Ok(self.rules.size().checked_index(cell).ok().map(|cell| cell as Point))
            }
            _ => Ok(None),
        }
    }
}

/// A position that the prover wins.
#[derive(Clone, Copy)]
struct Node<B> {
    /// Filled in only as far as the rules of inference can justify.
    stones: Stones<B>,
    /// After the same moves, but filled in as the solver does, so that its table has the position.
    as_solved: Stones<B>,
}

struct Builder<'a, B> {
    adviser: Adviser<'a>,
    board: Board<B>,
    prover: Colour,
    facts: Facts<B>,
    search: HSearch<B, History<B>>,
    inferior: InferiorAnalyser<B>,
}

impl<'a, B: Bitboard> Builder<'a, B> {
    fn new(adviser: Adviser<'a>, prover: Colour, memory: usize) -> Result<Self, ProofError> {
        let (size, cells) = (adviser.rules.size(), adviser.rules.size().area());
        // H-search and its history have this much each.
        let share = HSearch::<B>::max_useful_bytes(cells).min(memory / 4);
        let fixed = 2 * share + InferiorAnalyser::<B>::bytes(cells);
        let history = History(try_collect(share / size_of::<Found<B>>(), [])?);
        Ok(Self {
            adviser,
            board: Board::new(size).ok_or(Stop::Unsupported)?,
            prover,
            facts: Facts::new(size, prover, memory.saturating_sub(fixed))?,
            search: HSearch::with_log(cells, share, history).ok_or(Stop::Memory)?,
            inferior: InferiorAnalyser::new(cells).ok_or(Stop::Memory)?,
        })
    }

    /// The prover's stones and edges.
    fn own(&self, node: &Node<B>) -> B {
        node.stones[self.prover.index()] | B::from_cells(self.facts.edges())
    }

    /// A fact between the edges that holds in `node`, or with one stone more if the prover is the `mover`. The recursion
    /// is at most as deep as there are empty cells.
    fn prove(&mut self, mut node: Node<B>, mover: Colour) -> Result<usize, ProofError> {
        self.adviser.meter.poll()?;
        self.adviser.meter.add(1);
        let mut captured = Vec::new();
        captured.try_reserve_exact(self.board.empty(&node.stones).count() as usize / 2).map_err(OutOfMemory::from)?;
        node.stones = self.inferior.fill_for(&self.board, node.stones, self.prover, |pair| captured.push(pair));

        let mut own = self.own(&node);
        let mut fact = match self.board.winner(&node.stones) {
            Some(_) => self.facts.add(Rule::Touch(self.facts.edges()), own)?,
            None if mover == self.prover => self.attack(node)?,
            None => self.defend(node)?,
        };
        for pair in captured.into_iter().rev() {
            own &= !pair;
            let needed = self.facts.get(fact).stones & pair;
            if let Some(cell) = needed.lowest() {
                let partner = pair ^ B::bit(cell);
                fact = match partner.lowest().filter(|_| needed == pair) {
                    Some(partner) => self.facts.add(Rule::Pair(fact, [cell, partner]), own)?,
                    None => self.facts.release(fact, cell, partner, own)?,
                };
            }
        }
        Ok(fact)
    }

    /// `node` after a move.
    fn after(&mut self, mut node: Node<B>, mover: Colour, cell: Point) -> Node<B> {
        let is_in_step = self.board.empty(&node.as_solved).has(cell);
        node.stones[mover.index()] |= B::bit(cell);
        node.as_solved[mover.index()] |= B::bit(cell);
        node.as_solved = self.inferior.fill(&self.board, if is_in_step { node.as_solved } else { node.stones }).stones;
        node
    }

    /// The prover's move.
    fn attack(&mut self, mut node: Node<B>) -> Result<usize, ProofError> {
        let known = self.known_wins(&node).min_by_key(|choice| choice.needs.count());
        if let Some(choice) = known {
            return Ok(choice.index);
        }
        self.run_search(&node, Until::Semi);
        let found = self.found_wins().min_by_key(|choice| choice.needs.count());
        if let Some(choice) = found {
            return self.derive(&node, choice.index);
        }
        for stones in [node.as_solved, node.stones] {
            let position = self.adviser.rules.position(stones.map(B::resize), self.prover);
            let advice = self.adviser.winning_move(&position)?;
            if let Some(cell) = advice.filter(|&cell| self.board.empty(&node.stones).has(cell)) {
                node.as_solved = stones;
                let next = self.after(node, self.prover, cell);
                return self.prove(next, self.prover.opponent());
            }
        }
        Err(ProofError::NotDerived)
    }

    /// Every move of the defender's. `self.inferior` has just filled `node`.
    fn defend(&mut self, node: Node<B>) -> Result<usize, ProofError> {
        let (defender, mut choices) = (self.prover.opponent(), Vec::new());
        self.known_wins(&node).try_for_each(|choice| push(&mut choices, choice))?;
        if !common(&choices).is_empty() {
            self.add_found_wins(&node, &mut choices)?;
        }
        let mut mustplay = common(&choices) & self.board.empty(&node.stones);
        // The solver has tried these, and their answers often serve for the weaker moves too.
        let strong = self.inferior.undominated(&self.board, &node.stones, defender, mustplay);
        while let Some(cell) = (mustplay & strong).lowest().or(mustplay.lowest()) {
            let next = self.after(node, defender, cell);
            let fact = self.prove(next, self.prover)?;
            push(&mut choices, self.choice(&node, fact))?;
            mustplay &= common(&choices) & !B::bit(cell);
        }
        keep_few(&mut choices, B::EMPTY);
        let own = self.own(&node);
        add_branch(&mut self.facts, &choices, own)
    }

    /// The fact `index`, which lacks at most one stone in `node`, as a choice there.
    fn choice(&self, node: &Node<B>, index: usize) -> Choice<B> {
        let (fact, own) = (self.facts.get(index), self.own(node));
        Choice { mv: (fact.stones & !own).lowest(), index, needs: (fact.stones | fact.carrier) & !own }
    }

    /// The facts from other positions that win `node` with at most one stone more.
    fn known_wins(&self, node: &Node<B>) -> impl Iterator<Item = Choice<B>> {
        let own = self.own(node);
        let usable = self.facts.recall(self.facts.edges(), !node.stones[self.prover.opponent().index()]);
        usable
            .filter(move |&(stones, ..)| !(stones & !own).has_several())
            .map(move |(.., fact)| self.choice(node, fact))
    }

    fn run_search(&mut self, node: &Node<B>, until: Until) {
        self.search.run(&self.board, &node.stones, self.prover, until, &self.adviser.meter.rest().nodes(u64::MAX));
    }

    /// The connections between the edges that the last H-search found, by their index in its history.
    fn found_wins(&self) -> impl Iterator<Item = Choice<B>> {
        let edges = self.facts.edges();
        let wins =
            self.search.log.0.iter().enumerate().filter(move |(_, found)| found.joins(edges.map(|edge| edge as u16)));
        wins.map(move |(index, found)| Choice { mv: found.key.map(Point::from), index, needs: found.carrier })
    }

    fn derive(&mut self, node: &Node<B>, index: usize) -> Result<usize, ProofError> {
        Deriver { own: self.own(node), search: &self.search, facts: &mut self.facts }.derive(index)
    }

    /// Adds to `choices` what H-search finds: a full connection, or the semi-connections that answer further moves.
    fn add_found_wins(&mut self, node: &Node<B>, choices: &mut Vec<Choice<B>>) -> Result<(), ProofError> {
        self.run_search(node, Until::Full);
        let mut found = Vec::new();
        self.found_wins().try_for_each(|win| push(&mut found, win))?;
        keep_few(&mut found, !common(choices));
        for win in found {
            let fact = self.derive(node, win.index)?;
            push(choices, self.choice(node, fact))?;
        }
        Ok(())
    }
}

fn push<T>(list: &mut Vec<T>, item: T) -> Result<(), OutOfMemory> {
    list.try_reserve(1)?;
    list.push(item);
    Ok(())
}
