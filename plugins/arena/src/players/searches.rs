//! The core's searches as players.

use std::num::NonZeroUsize;

use search_core::alphabeta::{AlphaBeta, Evaluator, Options, Report, Request, Score, minimax};
use search_core::retrograde::NoTablebase;
use search_core::{Notation, Outcome, Probe, Random, Rules, Stop, SystemClock};
use serde_json::json;

use super::Settings;
use super::blocking::block_threat;
use crate::engine::{move_texts, result_info};
use crate::tablebase::check_stop;
use crate::{Engine, Error, Result, SearchInfo, Turn};

pub(crate) struct RandomEngine<R> {
    rules: R,
    random: Random,
}

impl<R> RandomEngine<R> {
    pub(crate) fn new(rules: R) -> Self {
        Self { rules, random: Random::new(0) }
    }
}

impl<R: Rules> Engine<R> for RandomEngine<R> {
    fn choose(&mut self, turn: &Turn<'_, R>) -> Result<Option<R::Move>> {
        Ok(self.random.pick(&self.rules.moves(turn.state)).copied())
    }

    fn new_game(&mut self, seed: u64) -> Result {
        self.random = Random::new(seed);
        Ok(())
    }
}

/// `evaluator` with the weights that the settings ask for, for a game that the searches can play.
fn configure<R: Rules, E: Evaluator<R>>(rules: &R, mut evaluator: E, settings: &mut Settings) -> Result<E> {
    if rules.players() != 2 {
        return Err(Error::input(Stop::Unsupported));
    }
    if !evaluator.weights().is_empty() {
        for (index, weight) in settings.weights(evaluator.weights())?.into_iter().enumerate() {
            evaluator.set_weight(index, weight.value());
        }
    }
    Ok(evaluator)
}

/// In a game with chance, the evaluation that stands for a payoff of 1.
fn payoff_unit<R: Rules>(rules: &R, evaluator: &impl Evaluator<R>) -> Option<f64> {
    rules.has_chance().then(|| evaluator.win_value().max(1).into())
}

/// `extra` is alpha-beta's hit rate in the transposition table, and its principal variation.
fn send_report(
    listener: &dyn Fn(SearchInfo<'_>),
    depth: u32,
    (score, payoff_unit): (Score, Option<f64>),
    nodes: u64,
    extra: Option<(f64, Vec<String>)>,
) {
    let mut info = vec![("depth", json!(depth))];
    info.extend(match score {
        Score::Estimate(estimate) => vec![("estimate", json!(estimate))],
        Score::Win { payoff, plies } => result_info(Some(Outcome::Win), Some(payoff), Some(plies)),
        Score::Loss { payoff, plies } => result_info(Some(Outcome::Loss), Some(payoff), Some(plies)),
        Score::Draw => result_info(Some(Outcome::Draw), Some(0), None),
        Score::Proven { payoff } => {
            result_info(Some(if payoff > 0 { Outcome::Win } else { Outcome::Loss }), Some(payoff), None)
        }
        _ => Vec::new(),
    });
    if let (Score::Estimate(estimate), Some(unit)) = (score, payoff_unit) {
        info.push(("expected", json!(f64::from(estimate) / unit)));
    }
    info.push(("nodes", json!(nodes)));
    if let Some((hit_rate, line)) = extra {
        info.extend([("hit_rate", json!((hit_rate * 1000.0).round() / 1000.0)), ("line", line.into())]);
    }
    listener(&info);
}

/// The search's move, or if it has found a loss, one that blocks a threat.
fn move_to_play<R: Rules>(rules: &R, state: &R::State, report: &Report<R::Move>) -> Option<R::Move> {
    let is_lost = matches!(report.score, Score::Loss { .. } | Score::Proven { payoff: ..0 });
    report.best.map(|best| if is_lost { block_threat(rules, state, best) } else { best })
}

/// Plain [`minimax`] as a player. It takes the evaluator's [weights](Settings::weights) as settings.
pub struct MinimaxEngine<R, E> {
    rules: R,
    evaluator: E,
}

impl<R: Rules, E: Evaluator<R>> MinimaxEngine<R, E> {
    /// The player that `settings` ask for.
    ///
    /// # Errors
    /// If a setting is wrong, or the game is not for two.
    pub fn new(rules: R, evaluator: E, settings: &mut Settings) -> Result<Self> {
        Ok(Self { evaluator: configure(&rules, evaluator, settings)?, rules })
    }
}

impl<R: Rules, E: Evaluator<R>> Engine<R> for MinimaxEngine<R, E> {
    fn choose(&mut self, turn: &Turn<'_, R>) -> Result<Option<R::Move>> {
        let budget = turn.timed_budget(self.evaluator.moves_left(&self.rules, turn.state));
        let report = minimax(&self.rules, &self.evaluator, turn.state, &budget);
        crate::luck::check_supported(report.stopped)?;
        if let Some(listener) = turn.listener {
            send_report(
                listener,
                report.depth,
                (report.score, payoff_unit(&self.rules, &self.evaluator)),
                report.nodes,
                None,
            );
        }
        Ok(move_to_play(&self.rules, turn.state, &report))
    }
}

/// [`AlphaBeta`] as a player. It takes the evaluator's [weights](Settings::weights) as settings, and each of its
/// [`Options`] in lower case, such as `futility=off`. `sound=on` turns all the unsound ones off.
///
/// ```
/// use arena::{AlphaBetaEngine, Engine, Settings, Turn, options::SearchOptions};
/// use search_core::alphabeta::Indifferent;
/// use search_core::{Budget, Notation};
/// # use search_core_connect::ConnectFour;
///
/// let rules = ConnectFour::default();
/// let mut settings = Settings::new(&"alphabeta:sound=on,memory=1MiB".parse()?, &SearchOptions::default())?;
/// let mut engine = AlphaBetaEngine::new(rules, Indifferent, &mut settings)?;
/// let chosen = engine.choose(&Turn::new(&rules.parse_position("12121")?, Budget::unlimited().depth(4)))?;
/// assert_eq!(rules.move_text(chosen.unwrap()), "1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct AlphaBetaEngine<R: Rules, E, T = NoTablebase> {
    search: AlphaBeta<R, E, T>,
    /// For writing moves while the search holds its own copy.
    rules: R,
    threads: NonZeroUsize,
    is_fresh: bool,
}

const SWITCHES: [(&str, Options); 6] = [
    ("reductions", Options::REDUCTIONS),
    ("futility", Options::FUTILITY),
    ("quiescence", Options::QUIESCENCE),
    ("repetition", Options::REPETITION),
    ("deeper_cutoffs", Options::DEEPER_CUTOFFS),
    ("double_steps", Options::DOUBLE_STEPS),
];

pub(crate) const ALPHABETA_ABOUT: &str =
    "the playing engine; weights=FILE, sound=on, and reductions, futility, quiescence or repetition=off";

fn search_options(settings: &mut Settings) -> Result<Options> {
    let mut options = if settings.switch("sound")? == Some(true) { Options::SOUND } else { Options::default() };
    for (key, option) in SWITCHES {
        if let Some(on) = settings.switch(key)? {
            options.set(option, on);
        }
    }
    Ok(options)
}

impl<R: Rules + Clone, E: Evaluator<R>> AlphaBetaEngine<R, E> {
    /// The player that `settings` ask for.
    ///
    /// # Errors
    /// If a setting is wrong, the game is not for two, or the memory cannot be allocated.
    pub fn new(rules: R, evaluator: E, settings: &mut Settings) -> Result<Self> {
        let options = search_options(settings)?;
        let evaluator = configure(&rules, evaluator, settings)?;
        let search = AlphaBeta::with_evaluator(rules.clone(), evaluator, settings.memory())?.with_options(options);
        Ok(Self { search, rules, threads: settings.threads(), is_fresh: true })
    }

    /// The player that also [probes](AlphaBeta::with_tablebase) `tablebase`. Damage to it is then an error.
    ///
    /// # Errors
    /// If the tablebase is for other rules.
    pub fn with_tablebase<T: Probe<R>>(self, tablebase: T) -> Result<AlphaBetaEngine<R, E, T>> {
        let Self { search, rules, threads, is_fresh } = self;
        Ok(AlphaBetaEngine { search: search.with_tablebase(tablebase)?, rules, threads, is_fresh })
    }
}

impl<R, E, T> Engine<R> for AlphaBetaEngine<R, E, T>
where
    R: Notation<State: Sync, Move: Send> + Sync,
    E: Evaluator<R> + Sync,
    T: Probe<R> + Sync,
{
    fn choose(&mut self, turn: &Turn<'_, R>) -> Result<Option<R::Move>> {
        let rules = &self.rules;
        let (earlier, unit) = (turn.earlier_hashes(rules), payoff_unit(rules, self.search.evaluator()));
        let mut listener = |report: &Report<R::Move>| {
            if let Some(listener) = turn.listener {
                let extra = (report.hit_rate(), move_texts(rules, &report.line));
                send_report(listener, report.depth, (report.score, unit), report.nodes, Some(extra));
            }
        };
        let mut request = Request::new(turn.state, &turn.budget).after(&earlier).on_depth(&mut listener);
        if let Some(control) = turn.clock {
            request = request.on_clock(control, &SystemClock);
        }
        self.is_fresh = false;
        let report = self.search.run_parallel(request, self.threads);
        check_stop(self.search.tablebase(), report.stopped)?;
        let chosen = move_to_play(rules, turn.state, &report);
        if let Some(listener) = turn.listener.filter(|_| chosen != report.best) {
            let extra = (report.hit_rate(), move_texts(rules, chosen.as_slice()));
            send_report(listener, report.depth, (report.score, unit), report.nodes, Some(extra));
        }
        Ok(chosen)
    }

    fn new_game(&mut self, _seed: u64) -> Result {
        if !std::mem::replace(&mut self.is_fresh, true) {
            self.search.clear();
        }
        Ok(())
    }
}
