//! The construction, settings and entry points of [`AlphaBeta`].

use alloc::vec::Vec;
use core::fmt;

use super::deepening::deepen;
use super::search::{Shared, Workspace};
use super::transposition::LocklessTable;
use super::{Evaluator, Indifferent, Options, Report, Request};
use crate::retrograde::{NoTablebase, TableError};
use crate::{Budget, Cpu, OutOfMemory, Probe, Rules};

/// Alpha-beta search for a two-player, zero-sum game, and [expectimax](super#chance) if the game has chance. Its
/// transposition and history tables last from one search to the next.
///
/// It refuses more players with [`Stop::Unsupported`](crate::Stop::Unsupported); [`Paranoid`](crate::Paranoid)
/// makes two sides of them.
///
/// It recurses once for each ply. Beyond its `memory` it allocates, between depths, about 24 bytes a ply and
/// depth² moves; if that fails, it answers from the last depth with [`Stop::Memory`](crate::Stop::Memory).
#[doc(alias("negamax", "PVS", "NegaScout", "principal variation search", "iterative deepening", "aspiration"))]
#[doc(alias("expectimax", "expectiminimax", "Star1"))]
pub struct AlphaBeta<R: Rules, E = Indifferent, T = NoTablebase> {
    pub(super) shared: Shared<R, E, T>,
    pub(super) workspace: Workspace<R::Move>,
    pub(super) helpers: Vec<Workspace<R::Move>>,
}

impl<R: Rules, E, T> fmt::Debug for AlphaBeta<R, E, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AlphaBeta").field("options", &self.shared.options).finish_non_exhaustive()
    }
}

impl<R: Rules> AlphaBeta<R> {
    /// An engine that knows only the rules, and so sees only the results within its depth. It has the default
    /// [`Options`], and `memory` bytes for its transposition and history tables. Any size works.
    ///
    /// # Errors
    /// If the allocator refuses.
    pub fn new(rules: R, memory: usize) -> Result<Self, OutOfMemory> {
        Self::with_evaluator(rules, Indifferent, memory)
    }
}

impl<R: Rules, E: Evaluator<R>> AlphaBeta<R, E> {
    /// The same, with `evaluator` to score the leaves. [`Evaluator`] has an example.
    ///
    /// # Errors
    /// If the allocator refuses.
    pub fn with_evaluator(rules: R, evaluator: E, memory: usize) -> Result<Self, OutOfMemory> {
        let workspace = Workspace::new(memory)?;
        let tt = LocklessTable::new(memory.saturating_sub(workspace.history.bytes()))?;
        let (options, cpu) = (Options::default(), Cpu::detect());
        let shared = Shared { rules, evaluator, tablebase: NoTablebase, tt, options, cpu };
        Ok(Self { shared, workspace, helpers: Vec::new() })
    }

    /// Ends each line where it reaches `tablebase`, and the search once it has a forced win or loss, which may not be
    /// the quickest. [`Probe`] has an example.
    ///
    /// A root that is in the tablebase is answered at once. If that has no distances (WDL), up to 50,000 nodes then go
    /// to finding the end of the game among the moves that keep the result. Give it the game's
    /// [history](Request::after).
    ///
    /// # Errors
    /// If the tablebase is for [other rules](Probe::check_game).
    pub fn with_tablebase<T: Probe<R>>(mut self, tablebase: T) -> Result<AlphaBeta<R, E, T>, TableError> {
        tablebase.check_game(self.rules())?;
        // An old estimate must not stand in for what can now be looked up.
        self.shared.tt.clear();
        let Self { shared: Shared { rules, evaluator, tt, options, cpu, .. }, workspace, helpers } = self;
        Ok(AlphaBeta { shared: Shared { rules, evaluator, tablebase, tt, options, cpu }, workspace, helpers })
    }
}

impl<R: Rules, E: Evaluator<R>, T: Probe<R>> AlphaBeta<R, E, T> {
    /// The tablebase, whose [`fault`](Probe::fault) explains a [`Stop::Tablebase`](crate::Stop::Tablebase).
    pub fn tablebase(&self) -> &T {
        &self.shared.tablebase
    }

    /// Uses `options`. Results that an engine has stored under other options stay until it is [cleared](Self::clear).
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::alphabeta::{Indifferent, Options, minimax};
    /// use search_core::{AlphaBeta, Budget, Rules};
    ///
    /// let (start, budget) = (RaceToTen.start(), Budget::unlimited().depth(5));
    /// let pruned = AlphaBeta::new(RaceToTen, 1 << 16)?.with_options(Options::empty()).search(&start, &budget);
    /// let plain = minimax(&RaceToTen, &Indifferent, &start, &budget);
    /// assert!(pruned.score == plain.score && pruned.nodes < plain.nodes);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_options(mut self, options: Options) -> Self {
        self.shared.options = options;
        self
    }

    /// Uses the instructions of `cpu` instead of the best ones here.
    #[must_use]
    pub fn on_cpu(mut self, cpu: Cpu) -> Self {
        self.shared.cpu = cpu;
        self
    }

    /// The game that it plays.
    pub fn rules(&self) -> &R {
        &self.shared.rules
    }

    /// Its evaluator.
    pub fn evaluator(&self) -> &E {
        &self.shared.evaluator
    }

    /// Forgets everything, as for a new game: the next search is that of a new engine.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{AlphaBeta, Budget, Rules};
    ///
    /// let mut engine = AlphaBeta::new(RaceToTen, 1 << 16)?;
    /// let first = engine.search(&RaceToTen.start(), &Budget::unlimited());
    /// engine.clear();
    /// assert_eq!(engine.search(&RaceToTen.start(), &Budget::unlimited()), first);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn clear(&mut self) {
        self.shared.tt.clear();
        self.workspace.history.clear();
        self.helpers.clear();
    }

    /// Deepens until the budget ends or the result is certain. Even a budget of nothing gives a legal move.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{AlphaBeta, Budget, Rules, Stop};
    ///
    /// let mut engine = AlphaBeta::new(RaceToTen, 1 << 16)?;
    /// let shallow = engine.search(&RaceToTen.start(), &Budget::unlimited().depth(2));
    /// assert_eq!((shallow.depth, shallow.stopped), (2, Some(Stop::Depth)));
    ///
    /// let full = engine.search(&RaceToTen.start(), &Budget::unlimited());
    /// assert_eq!((full.score.to_string().as_str(), full.line.len(), full.stopped), ("win in 5", 5, None));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search(&mut self, state: &R::State, budget: &Budget<'_>) -> Report<R::Move> {
        self.run(Request::new(state, budget))
    }

    /// [`search`](Self::search) with a game clock, the game's history, or a report after each depth. [`Request`] has
    /// examples.
    pub fn run(&mut self, request: Request<'_, R>) -> Report<R::Move> {
        self.shared.tt.next_generation();
        deepen(&self.shared, &mut self.workspace, request, &[])
    }
}
