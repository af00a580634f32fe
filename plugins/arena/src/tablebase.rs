//! Solvers and players that answer from a tablebase where it has the position.

use std::num::NonZeroUsize;

use search_core::retrograde::{Finisher, TableError, bounds_after, probe_root};
use search_core::solve::{Aim, MoveHint, Solution, Solve};
use search_core::{Bounds, Budget, Notation, OutOfMemory, Outcome, Probe, Rules, Stop};

use crate::engine::result_info;
use crate::{Engine, Error, Result, SearchInfo, Turn};

/// The error behind a search's `stop`, if it refused the game, or met a damaged or unreadable `tablebase`.
pub(crate) fn check_stop<R: Rules>(tablebase: &impl Probe<R>, stop: Option<Stop>) -> Result {
    crate::luck::check_supported(stop)?;
    stop.filter(|&stop| stop == Stop::Tablebase).map_or(Ok(()), |stop| Err(probe_error(tablebase, stop)))
}

fn probe_error<R: Rules>(tablebase: &impl Probe<R>, stop: Stop) -> Error {
    tablebase.fault().map_or_else(|| Error::input(stop), Error::from)
}

/// The tablebase's answer for a position, with a distance only if the tablebase has distances.
fn answer<R: Rules>(rules: &R, tablebase: &impl Probe<R>, state: &R::State) -> Result<Option<Solution<R::Move>>, Stop> {
    let Some(Solution { player, best, .. }) = probe_root(rules, tablebase, state)? else { return Ok(None) };
    Ok(Some(Solution::new(player, tablebase.bounds(state)?, best)))
}

/// A solver that answers from a tablebase for a position that is in it, even without the distance, which a search
/// might take a hundred plies to find. Give the inner solver the tablebase too, so that it can search down to it.
///
/// ```
/// use std::sync::Arc;
///
/// use arena::TablebaseSolver;
/// use search_core::{Probe, Solve, Solver};
/// # use search_core_connect::ConnectFour;
///
/// fn solver(tablebase: Arc<impl Probe<ConnectFour> + 'static>) -> arena::Result<impl Solve<ConnectFour>> {
///     let search = Solver::new(ConnectFour::default(), 1 << 20)?.with_tablebase(tablebase.clone())?;
///     TablebaseSolver::new(Box::new(search), tablebase)
/// }
/// ```
pub struct TablebaseSolver<R: Rules, T> {
    tablebase: T,
    search: Box<dyn Solve<R>>,
}

impl<R: Rules, T: Probe<R>> TablebaseSolver<R, T> {
    /// Puts `tablebase` in front of `search`.
    ///
    /// # Errors
    /// If the tablebase is for other rules.
    pub fn new(search: Box<dyn Solve<R>>, tablebase: T) -> Result<Self> {
        tablebase.check_game(search.rules())?;
        Ok(Self { tablebase, search })
    }
}

impl<R: Rules, T: Probe<R>> Solve<R> for TablebaseSolver<R, T> {
    fn rules(&self) -> &R {
        self.search.rules()
    }

    fn solve(&mut self, state: &R::State, aim: Aim, budget: &Budget<'_>) -> Solution<R::Move> {
        let rules = self.search.rules();
        match rules.turn(state).map_or(Ok(None), |_| answer(rules, &self.tablebase, state)) {
            Ok(Some(answer)) => answer,
            Ok(None) => self.search.solve(state, aim, budget),
            Err(stop) => {
                let first = rules.moves(state).first().copied();
                let mut failed = Solution::new(rules.side_to_move(state), Bounds::UNKNOWN, first);
                failed.stopped = Some(stop);
                failed
            }
        }
    }

    fn hint_moves(&mut self, state: &R::State, at_least: i32, visit: &mut dyn FnMut(MoveHint<R::Move>)) {
        self.search.hint_moves(state, at_least, visit);
    }

    fn shares_key(&self, one: &R::State, other: &R::State) -> bool {
        self.search.shares_key(one, other)
    }

    fn key_hash(&self, state: &R::State) -> u64 {
        self.search.key_hash(state)
    }

    fn clear(&mut self) {
        self.search.clear();
    }

    fn set_threads(&mut self, threads: NonZeroUsize) -> Result<bool, OutOfMemory> {
        self.search.set_threads(threads)
    }
}

/// Makes any player keep what a tablebase has proven, for [`Game::assist`](crate::Game::assist).
///
/// Where the tablebase has a distance, it chooses the move. Elsewhere the player does, and the tablebase overrules a move that
/// gives the result away. A win without a distance is played out by a [`Finisher`], which gets half of each move's
/// budget and up to 64 MiB.
pub struct TablebaseEngine<R: Rules, T> {
    rules: R,
    tablebase: T,
    search: Box<dyn Engine<R>>,
    finisher: Finisher<R>,
    is_checked: bool,
}

const FINISHER_BYTES: usize = 64 << 20;
/// The finisher's nodes for a move that has no limit on nodes or time.
const FINISHER_NODES: u64 = 100_000;
/// The moves over which a game clock is spread while a win is played out.
const MOVES_LEFT: u32 = 40;

/// Half of the nodes and the time of `budget`.
fn half<'a>(budget: Budget<'a>) -> Budget<'a> {
    let budget = budget.node_limit().map_or(budget, |nodes| budget.nodes(nodes.div_ceil(2)));
    budget.time_limit().map_or(budget, |(time, clock)| budget.time(time / 2, clock))
}

impl<R: Rules, T: Probe<R>> TablebaseEngine<R, T> {
    /// Puts `tablebase` in front of `search`. A tablebase for other rules is refused when the first game begins.
    pub fn new(rules: R, search: Box<dyn Engine<R>>, tablebase: T) -> Self {
        Self { rules, tablebase, search, finisher: Finisher::new(FINISHER_BYTES), is_checked: false }
    }

    fn value_of_move(&self, state: &R::State, mv: R::Move) -> Result<Bounds> {
        bounds_after(&self.rules, &self.tablebase, state, mv).map_err(|stop| probe_error(&self.tablebase, stop))
    }

    /// The first move whose proven value is highest, and that value.
    fn best_proven(&self, state: &R::State) -> Result<Option<(R::Move, Bounds)>> {
        let valued = self.rules.moves(state).into_iter().map(|mv| Ok((mv, self.value_of_move(state, mv)?)));
        Ok(valued.collect::<Result<Vec<_>>>()?.into_iter().rev().max_by_key(|(_, value)| value.lower))
    }
}

impl<R: Notation, T: Probe<R>> TablebaseEngine<R, T> {
    /// The move in a position that is won at an unknown distance. The player searches only if no strategy is found.
    fn finish(&mut self, turn: &Turn<'_, R>) -> Result<Option<R::Move>> {
        let Self { rules, tablebase, search, finisher, .. } = self;
        let share = half(turn.timed_budget(MOVES_LEFT));
        let is_limited = share.node_limit().is_some() || share.time_limit().is_some();
        let own = if is_limited { share } else { share.nodes(FINISHER_NODES) };
        let mut searched = None;
        let mut chosen = finisher.prove(rules, tablebase, turn.state, &own);
        if chosen == Ok(None) {
            searched = search.choose(&Turn { budget: share, ..*turn })?;
            tablebase.fault().map_or(Ok(()), Err)?;
            chosen = finisher.keep_win(rules, tablebase, turn.state, searched);
        }
        let chosen = chosen.map_err(|stop| probe_error(tablebase, stop))?;
        // Any last report of the search was about a move that is not played.
        if let Some((listener, mv)) = turn.listener.zip(chosen.filter(|_| chosen != searched)) {
            listener(&[("line", [rules.move_text(mv)].into())]);
        }
        Ok(chosen)
    }
}

impl<R: Notation, T: Probe<R>> Engine<R> for TablebaseEngine<R, T> {
    fn choose(&mut self, turn: &Turn<'_, R>) -> Result<Option<R::Move>> {
        let answer = answer(&self.rules, &self.tablebase, turn.state);
        let answer = answer.map_err(|stop| probe_error(&self.tablebase, stop))?;
        let known = answer.map_or(Vec::new(), |answer| result_info(answer.outcome(), answer.payoff(), answer.plies()));
        let report = |info: SearchInfo<'_>| {
            let others = info.iter().filter(|(name, _)| known.iter().all(|(known, _)| known != name));
            let all: Vec<_> = known.iter().chain(others).cloned().collect();
            turn.listener.inspect(|listener| listener(&all));
        };
        if !known.is_empty() {
            report(&[]);
        }
        if let Some(answer) = answer.filter(|answer| answer.plies().is_some()) {
            return Ok(answer.best);
        }
        let turn = Turn { listener: turn.listener.and(Some(&report)), ..*turn };
        if answer.is_some_and(|answer| answer.outcome() == Some(Outcome::Win)) {
            return self.finish(&turn);
        }
        let searched = self.search.choose(&turn)?;
        self.tablebase.fault().map_or(Ok(()), Err)?;
        let Some((searched, (best_proven, proven))) = searched.zip(self.best_proven(turn.state)?) else {
            return Ok(searched);
        };
        let value = self.value_of_move(turn.state, searched)?;
        let drawn = answer.is_some_and(|answer| answer.outcome() == Some(Outcome::Draw));
        let is_unproven = (proven.outcome() == Some(Outcome::Win) || drawn) && value.lower < proven.lower;
        if !is_unproven && value.upper >= proven.lower {
            return Ok(Some(searched));
        }
        // The search's last report was about the move that is not played.
        let mut info = result_info(proven.outcome().filter(|&outcome| outcome == Outcome::Win), None, None);
        info.push(("line", [self.rules.move_text(best_proven)].into()));
        report(&info);
        Ok(Some(best_proven))
    }

    fn new_game(&mut self, seed: u64) -> Result {
        if !self.is_checked {
            self.tablebase.check_game(&self.rules)?;
            self.is_checked = true;
        }
        self.finisher.clear();
        self.search.new_game(seed)
    }
}

/// A tablebase that has been compared with the rules once, for a player that hands it to a search on each of many threads.
#[derive(Clone)]
pub(crate) struct Checked<T>(T);

impl<T> Checked<T> {
    pub(crate) fn new<R: Rules>(tablebase: T, rules: &R) -> Result<Self, TableError>
    where
        T: Probe<R>,
    {
        tablebase.check_game(rules).map(|()| Self(tablebase))
    }
}

impl<R: Rules, T: Probe<R>> Probe<R> for Checked<T> {
    #[inline(always)]
    fn bounds(&self, state: &R::State) -> Result<Bounds, Stop> {
        self.0.bounds(state)
    }

    fn check_game(&self, _: &R) -> Result<(), TableError> {
        Ok(())
    }

    fn fault(&self) -> Option<TableError> {
        self.0.fault()
    }

    fn tier(&self, state: &R::State) -> Option<usize> {
        self.0.tier(state)
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
