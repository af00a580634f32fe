//! The searches, as the page runs them: a slice at a time.

use search_core::alphabeta::{Evaluator, Score, SlicedSearch};
use search_core::mcts::{Guide, Proven};
use search_core::{AlphaBeta, Budget, Mcts, Rules, Stop};

/// A search that can be left and taken up again.
pub trait Engine<R: Rules> {
    /// Forgets the last game.
    fn new_game(&mut self, seed: u64);

    /// Turns to a new position. `earlier` are the hashes of those before it.
    fn begin(&mut self, state: &R::State, earlier: Vec<u64>);

    /// Thinks on about that position for one `slice`.
    ///
    /// # Errors
    /// If the search cannot play this game.
    fn think(&mut self, state: &R::State, slice: &Budget<'_>) -> Result<Thought<R::Move>, Stop>;
}

/// What an engine has found so far.
pub struct Thought<M> {
    /// The move that it would make now.
    pub best: M,
    /// Whether more time would not change that.
    pub is_final: bool,
    /// Its depth or value, in words.
    pub summary: String,
}

impl<M> Thought<M> {
    fn new(best: Option<M>, stopped: Option<Stop>, is_final: bool, summary: String) -> Result<Self, Stop> {
        let best = best.filter(|_| stopped != Some(Stop::Unsupported)).ok_or(Stop::Unsupported)?;
        Ok(Self { best, is_final, summary })
    }
}

/// Alpha-beta, which is expectimax in a game with chance. It needs two players.
pub struct SlicedAlphaBeta<R: Rules, E> {
    engine: AlphaBeta<R, E>,
    search: Option<SlicedSearch<'static, R>>,
}

impl<R: Rules, E> SlicedAlphaBeta<R, E> {
    /// Runs `engine` in slices.
    pub fn new(engine: AlphaBeta<R, E>) -> Self {
        Self { engine, search: None }
    }
}

impl<R: Rules, E: Evaluator<R>> Engine<R> for SlicedAlphaBeta<R, E> {
    fn new_game(&mut self, _seed: u64) {
        self.engine.clear();
    }

    fn begin(&mut self, state: &R::State, earlier: Vec<u64>) {
        self.search = Some(self.engine.begin(state, &Budget::unlimited()).after(earlier));
    }

    fn think(&mut self, _: &R::State, slice: &Budget<'_>) -> Result<Thought<R::Move>, Stop> {
        let search = self.search.as_mut().ok_or(Stop::Unsupported)?;
        let is_final = self.engine.resume(search, slice).is_ready();
        let report = search.report();
        let value = match report.score {
            Score::Estimate(value) => format!("rates its position {value:+}"),
            Score::Win { plies, .. } => format!("sees its win within {plies} plies"),
            Score::Loss { plies, .. } => format!("sees its loss within {plies} plies"),
            other => format!("sees: {other}"),
        };
        let summary = format!("Depth {}, {} positions. The engine {value}.", report.depth, report.nodes);
        Thought::new(report.best, report.stopped, is_final, summary)
    }
}

/// Monte Carlo tree search keeps its tree, so each slice is one more search of the same position.
impl<R: Rules, G: Guide<R>> Engine<R> for Mcts<R, G> {
    fn new_game(&mut self, seed: u64) {
        self.restart(seed);
    }

    fn begin(&mut self, _: &R::State, _: Vec<u64>) {
        // It would otherwise stop once one slice could not change its move.
        self.tuning_mut().stops_early = false;
    }

    fn think(&mut self, state: &R::State, slice: &Budget<'_>) -> Result<Thought<R::Move>, Stop> {
        let decision = self.search(state, slice);
        let summary = match decision.proven {
            Some(Proven::Winner(winner)) if self.rules().turn(state) == Some(winner) => {
                "The engine sees its win.".into()
            }
            Some(Proven::Winner(_)) => "The engine sees its loss.".into(),
            Some(_) => "The engine sees a draw.".into(),
            None => {
                let (percent, simulations) = (100.0 * decision.reward, decision.reused + decision.nodes);
                format!("The engine gives itself {percent:.0}% after {simulations} simulations.")
            }
        };
        Thought::new(decision.best, decision.stopped, decision.proven.is_some(), summary)
    }
}
