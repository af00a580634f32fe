//! Monte Carlo tree search as a player.

use search_core::hash::hash_of;
use search_core::mcts::{Guide, Mcts, Proven, Tuning, Unguided, search_parallel};
use search_core::retrograde::NoTablebase;
use search_core::{Notation, OutOfMemory, Outcome, Probe, Rules};
use serde_json::json;

use super::Settings;
use super::blocking::block_threat;
use crate::engine::{move_texts, result_info};
use crate::tablebase::{Checked, check_stop};
use crate::{Engine, Result, SearchInfo, Turn};

/// A guess at the rest of a game, for dividing a clock.
const MOVES_LEFT: u32 = 30;

/// [`Mcts`] as a player of `R`, searching on the type `Fast` of the same game. Each thread has a tree of its own (root
/// parallelisation) and an equal part of the memory. It takes the fields of [`Tuning`] as settings.
///
/// ```
/// use arena::{Engine, MctsEngine, Settings, Turn, options::SearchOptions};
/// use search_core::{Budget, Notation};
/// # use search_core_connect::ConnectFour;
///
/// let rules = ConnectFour::default();
/// let mut settings = Settings::new(&"mcts:exploration=1,memory=1MiB".parse()?, &SearchOptions::default())?;
/// let mut engine = MctsEngine::new(&rules, &mut settings)?;
/// let chosen = engine.choose(&Turn::new(&rules.parse_position("121212")?, Budget::unlimited().nodes(500)))?;
/// assert_eq!(rules.move_text(chosen.unwrap()), "1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct MctsEngine<R: Rules, Fast: Rules = R, G: Guide<Fast> = Unguided, T = NoTablebase> {
    searches: Vec<Mcts<Fast, G, T>>,
    convert: fn(&R::State) -> Fast::State,
}

pub(crate) const MCTS_ABOUT: &str = "Monte Carlo tree search; exploration=, prior_weight=, puct_weight=, rave_visits=, \
                                     fpu_reduction=, estimate_weight=, expand_after=, study_after=, stops_early=off, \
                                     and with chance playout_learning=, expectimax_after= and expectimax_backup=off";

impl<R: Rules + Clone> MctsEngine<R> {
    /// The player that `settings` ask for, which knows only the rules.
    ///
    /// # Errors
    /// If a setting is wrong, or the memory cannot be allocated.
    pub fn new(rules: &R, settings: &mut Settings) -> Result<Self> {
        Self::guided(|memory| Mcts::new(rules.clone(), memory), R::State::clone, settings)
    }
}

impl<R: Rules, Fast: Rules<Move = R::Move>, G: Guide<Fast>> MctsEngine<R, Fast, G> {
    /// The player that `settings` ask for. `make` gives a search of so many bytes, and `convert` its positions.
    ///
    /// # Errors
    /// If a setting is wrong, or the memory cannot be allocated.
    pub fn guided(
        make: impl Fn(usize) -> Result<Mcts<Fast, G>, OutOfMemory>,
        convert: fn(&R::State) -> Fast::State,
        settings: &mut Settings,
    ) -> Result<Self> {
        let (memory, mut threads) = (settings.memory(), settings.threads());
        if settings.limits.time.is_some() || settings.clock.is_some() {
            // Under a time limit only one tree per processor is searched, so more would only waste memory.
            threads = std::thread::available_parallelism().map_or(threads, |processors| processors.min(threads));
        }
        let mut searches = Vec::with_capacity(threads.get());
        for _ in 0..threads.get() {
            searches.push(make(memory / threads)?);
        }
        let tuning = tuned(*searches[0].tuning_mut(), settings)?;
        searches.iter_mut().for_each(|search| *search.tuning_mut() = tuning);
        Ok(Self { searches, convert })
    }

    /// The player that also [probes](Mcts::with_tablebase) `tablebase`, of which each thread gets a clone: an `Arc`,
    /// usually. Damage to it is then an error.
    ///
    /// # Errors
    /// If the tablebase is for other rules.
    pub fn with_tablebase<T: Probe<Fast> + Clone + Send>(
        self,
        tablebase: T,
    ) -> Result<MctsEngine<R, Fast, G, impl Probe<Fast> + Send + use<R, Fast, G, T>>> {
        let tablebase = Checked::new(tablebase, self.searches[0].rules())?;
        let searches = self.searches.into_iter().map(|search| search.with_tablebase(tablebase.clone()));
        Ok(MctsEngine { searches: searches.collect::<Result<_, _>>()?, convert: self.convert })
    }
}

fn tuned(mut tuning: Tuning, settings: &mut Settings) -> Result<Tuning> {
    let amount = |text: &str| {
        text.parse().ok().filter(|value| (0.0..=1e9).contains(value)).ok_or("expected a number from 0 to 1000000000")
    };
    let share = |text: &str| amount(text).ok().filter(|&value| value <= 1.0).ok_or("expected a number from 0 to 1");
    let visits = |text: &str| text.parse().or(Err("expected a number of visits"));
    tuning.exploration = settings.take("exploration", amount)?.unwrap_or(tuning.exploration);
    tuning.prior_weight = settings.take("prior_weight", amount)?.unwrap_or(tuning.prior_weight);
    tuning.puct_weight = settings.take("puct_weight", amount)?.unwrap_or(tuning.puct_weight);
    tuning.fpu_reduction = settings.take("fpu_reduction", share)?.unwrap_or(tuning.fpu_reduction);
    tuning.estimate_weight = settings.take("estimate_weight", share)?.unwrap_or(tuning.estimate_weight);
    tuning.rave_visits = settings.take("rave_visits", amount)?.unwrap_or(tuning.rave_visits);
    tuning.expand_after = settings.take("expand_after", visits)?.unwrap_or(tuning.expand_after);
    tuning.study_after = settings.take("study_after", visits)?.unwrap_or(tuning.study_after);
    tuning.stops_early = settings.switch("stops_early")?.unwrap_or(tuning.stops_early);
    tuning.expectimax_backup = settings.switch("expectimax_backup")?.unwrap_or(tuning.expectimax_backup);
    tuning.expectimax_after = settings.take("expectimax_after", visits)?.unwrap_or(tuning.expectimax_after);
    tuning.playout_learning = settings.take("playout_learning", share)?.unwrap_or(tuning.playout_learning);
    Ok(tuning)
}

fn send_report(
    listener: &dyn Fn(SearchInfo<'_>),
    outcome: Option<Outcome>,
    reward: f32,
    [nodes, reused]: [u64; 2],
    line: Vec<String>,
) {
    let mut info = result_info(outcome, None, None);
    info.extend([
        ("reward", json!((f64::from(reward) * 1000.0).round() / 1000.0)),
        ("nodes", json!(nodes)),
        ("reused", json!(reused)),
        ("line", line.into()),
    ]);
    listener(&info);
}

impl<R: Rules, Fast, G, T> Engine<R> for MctsEngine<R, Fast, G, T>
where
    Fast: Notation<Move = R::Move, State: Send + Sync> + Send,
    R::Move: Send,
    G: Guide<Fast> + Send,
    T: Probe<Fast> + Send,
{
    fn choose(&mut self, turn: &Turn<'_, R>) -> Result<Option<R::Move>> {
        let budget = turn.timed_budget(MOVES_LEFT);
        let state = (self.convert)(turn.state);
        let mut decision = search_parallel(&mut self.searches, &state, &budget);
        check_stop(self.searches[0].tablebase(), decision.stopped)?;
        let rules = self.searches[0].rules();
        if matches!(decision.proven, Some(Proven::Winner(winner)) if winner != rules.side_to_move(&state)) {
            decision.best = decision.best.map(|best| block_threat(rules, &state, best));
        }
        if let Some(listener) = turn.listener {
            let outcome = decision.proven.map(|proven| match proven {
                Proven::Winner(winner) if winner == rules.side_to_move(&state) => Outcome::Win,
                Proven::Winner(_) => Outcome::Loss,
                _ => Outcome::Draw,
            });
            let mut lines = self.searches.iter().map(Mcts::best_line);
            let line = lines.find(|line| line.first() == decision.best.as_ref());
            let line = line.unwrap_or_else(|| decision.best.into_iter().collect());
            send_report(
                listener,
                outcome,
                decision.reward,
                [decision.nodes, decision.reused],
                move_texts(rules, &line),
            );
        }
        Ok(decision.best)
    }

    fn new_game(&mut self, seed: u64) -> Result {
        (0_u64..).zip(&mut self.searches).for_each(|(thread, search)| search.restart(hash_of(&(seed, thread))));
        Ok(())
    }
}
