//! A table on disk, and the solver and the player that consult it.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use search_core::retrograde::{Dense, DiskFile, Folder, Manifest, TableError, Tablebase};
use search_core::solve::{Aim, Knowledge, Solution, Solve, Solver, Whole};
use search_core::{Bounds, Budget, Notation, Outcome, Rules, Value};
use search_core_onitama::{CardId, Endgames, Move, Onitama, State};

use super::cards::Cards;
use crate::engine::result_facts;
use crate::{Engine, Error, Facts, Result, Turn};

type Reader = Tablebase<Endgames, DiskFile>;

/// A table that several searches share.
pub(super) struct Table {
    pub(super) endgames: Endgames,
    reader: Mutex<Reader>,
    /// The first failure inside a solver, which has no way to report one.
    fault: OnceLock<String>,
}

impl Table {
    /// Opens a table, and the game that it is for: the one that `cards` choose, if they do.
    pub(super) fn open(path: &Path, cards: &Cards) -> Result<(Self, Onitama)> {
        let folder = Folder::new(path);
        let endgames = Endgames::of_table(&Manifest::read(&folder)?, cards.deck()?);
        let endgames = endgames.map_err(|error| Error::at(path.display(), error))?;
        let reader = Mutex::new(Tablebase::open(endgames.clone(), &folder)?);
        let table = Self { endgames, reader, fault: OnceLock::new() };
        let deck = table.endgames.rules().deck().clone();
        let rules = cards.game(deck, table.names(table.endgames.cards()))?;
        table.expect_cards(&rules.start()).map_err(|error| Error::at("--cards", error))?;
        Ok((table, rules))
    }

    pub(super) fn read<T>(&self, read: impl FnOnce(&mut Reader) -> T) -> T {
        read(&mut self.reader.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn names(&self, cards: [CardId; 5]) -> [&str; 5] {
        cards.map(|card| self.endgames.rules().deck().cards()[card.index()].name())
    }

    pub(super) fn expect_cards(&self, state: &State) -> Result {
        if self.endgames.has_cards_of(state) {
            return Ok(());
        }
        let mut found = self.names(state.cards());
        found.sort_unstable();
        let (found, held) = (found.join(","), self.names(self.endgames.cards()).join(","));
        Err(Error::input(format_args!("the table is for the cards {held}, not {found}")))
    }

    /// The table's answer, or `None` if the position has too many pieces for it.
    pub(super) fn probe(&self, state: &State) -> Result<Option<Solution<Move>>> {
        self.expect_cards(state)?;
        match self.read(|reader| reader.probe(state)) {
            Err(TableError::Outside) => Ok(None),
            answer => Ok(Some(answer?)),
        }
    }

    fn value(&self, state: &State) -> Result<Bounds> {
        if self.endgames.place(state).is_none() && state.winner().is_none() {
            return Ok(Bounds::UNKNOWN);
        }
        Ok(self.read(|reader| reader.value(state))?)
    }

    /// What a move is worth to the player who makes it.
    fn value_of_move(&self, state: &State, mv: Move) -> Result<Bounds> {
        let Bounds { lower, upper } = -self.value(&self.endgames.rules().after(state, mv))?;
        Ok(Bounds { lower: lower.delayed(1), upper: upper.delayed(1) })
    }

    fn unless_failed<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.fault.get_or_init(|| error.to_string())).ok()
    }

    pub(super) fn check_fault(&self) -> Result {
        self.fault.get().map_or(Ok(()), |fault| Err(Error::input(fault)))
    }
}

/// The table's values, as bounds on the positions that a search reaches.
struct Endings(Arc<Table>);

impl Knowledge<Onitama> for Endings {
    type Key = Whole<State>;
    type Notes = ();

    fn key(&self, _: &Onitama, state: &State) -> Whole<State> {
        Whole(*state)
    }

    fn study(&mut self, _: &Onitama, _: &State) {}

    fn bounds(&self, _: &Onitama, state: &State, (): &(), _goal: Value) -> Bounds {
        self.0.unless_failed(self.0.value(state)).unwrap_or(Bounds::UNKNOWN)
    }
}

/// Answers from the table where it can, and elsewhere searches down to it.
pub(super) struct TableSolver {
    table: Arc<Table>,
    search: Solver<Onitama, Endings>,
}

impl TableSolver {
    pub(super) fn new(rules: &Onitama, table: &Arc<Table>, memory: usize) -> Result<Self> {
        Ok(Self {
            table: table.clone(),
            search: Solver::with_knowledge(rules.clone(), Endings(table.clone()), memory)?,
        })
    }
}

impl Solve<Onitama> for TableSolver {
    fn rules(&self) -> &Onitama {
        self.search.rules()
    }

    fn solve(&mut self, state: &State, aim: Aim, budget: &Budget<'_>) -> Solution<Move> {
        match self.table.unless_failed(self.table.probe(state)) {
            // A table without distances leaves them out rather than search for a hundred plies.
            Some(Some(answer)) if answer.outcome().is_some() => answer,
            Some(_) => self.search.solve(state, aim, budget),
            None => self.search.solve(state, aim, &budget.nodes(0)),
        }
    }

    fn clear(&mut self) {
        Solve::clear(&mut self.search);
    }
}

/// A player that never gives away what the table has proven.
pub(super) struct TableEngine {
    pub(super) table: Arc<Table>,
    pub(super) search: Box<dyn Engine<Onitama>>,
}

impl TableEngine {
    /// The move whose proven value is highest, and that value.
    fn surest(&self, state: &State) -> Result<Option<(Move, Bounds)>> {
        let moves = self.table.endgames.rules().moves(state).into_iter();
        let valued = moves.map(|mv| Ok((mv, self.table.value_of_move(state, mv)?))).collect::<Result<Vec<_>>>()?;
        Ok(valued.into_iter().max_by_key(|(_, value)| value.lower))
    }
}

impl Engine<Onitama> for TableEngine {
    fn choose(&mut self, turn: &Turn<'_, Onitama>) -> Result<Option<Move>> {
        let answer = self.table.probe(turn.state)?;
        let known = answer.map_or(Vec::new(), |answer| result_facts(answer.outcome(), answer.payoff(), answer.plies()));
        let tell = |facts: Facts<'_>| {
            let further = facts.iter().filter(|(name, _)| known.iter().all(|(known, _)| known != name));
            let all: Vec<_> = known.iter().chain(further).cloned().collect();
            turn.listener.inspect(|listener| listener(&all));
        };
        if !known.is_empty() {
            tell(&[]);
        }
        if let Some(answer) = answer.filter(|answer| answer.plies().is_some()) {
            return Ok(answer.best);
        }
        // Without a distance to follow, the search makes the progress and the table has a veto.
        let told = Turn { listener: turn.listener.and(Some(&tell)), ..*turn };
        let Some(searched) = self.search.choose(&told)? else { return Ok(None) };
        let Some((surest, proven)) = self.surest(turn.state)? else { return Ok(Some(searched)) };
        let value = self.table.value_of_move(turn.state, searched)?;
        let drawn = answer.is_some_and(|answer| answer.outcome() == Some(Outcome::Draw));
        let is_unproven = (proven.outcome() == Some(Outcome::Win) || drawn) && value.lower < proven.lower;
        if !is_unproven && value.upper >= proven.lower {
            return Ok(Some(searched));
        }
        // The search's last report was about the move that is not played.
        let mut facts = result_facts(proven.outcome().filter(|&outcome| outcome == Outcome::Win), None, None);
        facts.push(("line", [self.table.endgames.rules().move_text(surest)].into()));
        tell(&facts);
        Ok(Some(surest))
    }

    fn new_game(&mut self, seed: u64) -> Result {
        self.search.new_game(seed)
    }
}
