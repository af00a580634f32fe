//! Iterative deepening (Slate and Atkin, 1977) with aspiration windows.

use core::task::Poll;

use super::request::Listener;
use super::scale::Scale;
use super::score::{INFINITY, is_decided};
use super::search::{Search, Shared, Window, Workspace};
use super::time::MoveTime;
use super::transposition::Word;
use super::{Evaluator, MAX_DEPTH, Options, Report, Request, Score, TimeControl};
use crate::rules::nth_move;
use crate::{Budget, Clock, Player, Probe, Rules, Stop};

/// The nodes spent on looking for the end of a game that the tablebase decides without a distance.
const NODES_WITHOUT_DISTANCE: u64 = 50_000;
/// Shallower scores vary too much for an aspiration window to pay.
const MIN_ASPIRATION_DEPTH: u32 = 4;

/// One thread's whole search, without a pause.
pub(super) fn deepen<R: Rules, E: Evaluator<R>, T: Probe<R>>(
    shared: &Shared<R, E, T>,
    workspace: &mut Workspace<R::Move>,
    Request { state, budget, earlier, clock, on_depth }: Request<'_, R>,
    busy: &[Word],
) -> Report<R::Move> {
    workspace.stack.clear();
    let mut search = Search::<_, _, _, false>::new(shared, workspace, state, &budget, earlier, busy);
    let mut deepening = Deepening::new(shared, state, &budget, clock);
    let _ = deepening.run(&mut search, &mut state.clone(), on_depth);
    deepening.report
}

/// What lasts from one depth to the next, and from one slice to the next.
pub(super) struct Deepening<'a, M> {
    /// That of the last finished depth.
    pub report: Report<M>,
    pub budget: Budget<'a>,
    pub clock: Option<(TimeControl, &'a dyn Clock)>,
    move_time: Option<MoveTime>,
    /// The last depth begun.
    depth: u32,
    /// The window of that depth, until it is finished.
    aspiration: Option<Aspiration>,
    /// Scores swing between odd and even depths, so each is compared with that of two plies before.
    values: [i32; 2],
}

impl<'a, M: Copy + Eq> Deepening<'a, M> {
    /// Starts with a report of the most promising move.
    pub(super) fn new<R: Rules<Move = M>, E: Evaluator<R>, T>(
        Shared { rules, evaluator, .. }: &Shared<R, E, T>,
        state: &R::State,
        budget: &Budget<'a>,
        clock: Option<(TimeControl, &'a dyn Clock)>,
    ) -> Self {
        let report = rules.turn(state).map_or_else(
            || Report::of_finished(rules, state),
            |mover| {
                let choices = if mover == Player::CHANCE { R::List::default() } else { rules.moves(state) };
                let promising = choices.iter().copied().rev().max_by_key(|&mv| evaluator.priority(rules, state, mv));
                let scale = Scale::of(rules, evaluator);
                let value = scale.evaluation(evaluator.evaluate(rules, state, rules.side_to_move(state)));
                Report::unsearched(promising, scale.score(value, false))
            },
        );
        Self { report, budget: *budget, clock, move_time: None, depth: 0, aspiration: None, values: [0; 2] }
    }

    pub(super) fn limit_depth(&mut self, plies: u32) {
        self.budget = self.budget.depth(self.budget.depth_limit().unwrap_or(plies).min(plies));
    }

    /// Searches until the end, or until a slice's.
    pub(super) fn run<R: Rules<Move = M>, E: Evaluator<R>, T: Probe<R>, const SLICED: bool>(
        &mut self,
        search: &mut Search<'_, 'a, R, E, T, SLICED>,
        state: &mut R::State,
        mut on_depth: Option<Listener<'_, M>>,
    ) -> Poll<()> {
        let mut tell = |report: &Report<M>| on_depth.iter_mut().for_each(|listener| listener(report));
        let is_answered = if self.depth == 0 { self.prepare(search, state, &mut tell) } else { Ok(false) };
        let ended = is_answered.and_then(|done| if done { Ok(()) } else { self.iterate(search, state, &mut tell) });
        search.count_work(&mut self.report);
        if SLICED && search.is_pausing {
            return Poll::Pending;
        }
        // A result from the tablebase is proven however the search ends.
        self.report.stopped = ended.err().filter(|&stop| search.root_payoff == 0 || stop == Stop::Tablebase);
        Poll::Ready(())
    }

    /// Checks the game, probes the root and divides the clock. Says whether there is nothing left to search.
    fn prepare<R: Rules<Move = M>, E: Evaluator<R>, T: Probe<R>, const SLICED: bool>(
        &mut self,
        search: &mut Search<'_, 'a, R, E, T, SLICED>,
        state: &R::State,
        tell: &mut impl FnMut(&Report<M>),
    ) -> Result<bool, Stop> {
        let Shared { rules, evaluator, tablebase, .. } = search.shared;
        let Some(mover) = rules.turn(state) else { return Ok(true) };
        search.check_declared(mover)?;
        if rules.players() != 2 || rules.has_chance() && !tablebase.is_empty() {
            return Err(Stop::Unsupported);
        }
        if !tablebase.is_empty() {
            let is_answered = search.answer_from_tablebase(state, &mut self.report)?;
            if self.report.depth > 0 {
                tell(&self.report);
            }
            if is_answered {
                return Ok(true);
            }
            if search.root_payoff != 0 {
                self.budget =
                    self.budget.nodes(self.budget.node_limit().unwrap_or(u64::MAX).min(NODES_WITHOUT_DISTANCE));
                search.meter = self.budget.start();
            }
        }
        if let Some((control, clock)) = self.clock {
            let move_time = MoveTime::new(&control, evaluator.moves_left(rules, state), evaluator.phase(rules, state));
            let limit = self.budget.time_limit().map_or(move_time.limit, |(limit, _)| limit.min(move_time.limit));
            search.meter = self.budget.time(limit, clock).start();
            self.move_time = Some(move_time);
        }
        Ok(false)
    }

    fn iterate<R: Rules<Move = M>, E: Evaluator<R>, T: Probe<R>, const SLICED: bool>(
        &mut self,
        search: &mut Search<'_, 'a, R, E, T, SLICED>,
        state: &mut R::State,
        tell: &mut impl FnMut(&Report<M>),
    ) -> Result<(), Stop> {
        let Shared { rules, tablebase, .. } = search.shared;
        let last = self.budget.depth_limit().unwrap_or(MAX_DEPTH).min(MAX_DEPTH);
        let step = if search.has(Options::DOUBLE_STEPS) { 2 } else { 1 };
        loop {
            let aspiration = match &mut self.aspiration {
                Some(unfinished) => unfinished,
                none => {
                    let mut deeper = self.depth + 1..=last;
                    self.depth = deeper.find(|depth| (last - depth).is_multiple_of(step)).ok_or(Stop::Depth)?;
                    let any_move = if rules.has_chance() { nth_move(rules, state, 0) } else { self.report.best };
                    search.workspace.stack.reserve(self.depth as usize, any_move.ok_or(Stop::Unsupported)?)?;
                    none.insert(Aspiration::new(self.depth, self.values[self.depth as usize % 2], search.swing))
                }
            };
            let (depth, report) = (self.depth, &mut self.report);
            let value = aspiration.search(|window| search.root(state, depth, window))?;
            let expected = core::mem::replace(&mut self.values[depth as usize % 2], value);
            self.aspiration = None;

            let line = search.workspace.stack.pv();
            let has_tablebase = !tablebase.is_empty();
            if has_tablebase
                && let Some(&best) = line.first()
                && !search.keeps_result(state, best)?
            {
                continue;
            }
            let move_changed = report.depth > 0 && report.best != line.first().copied();
            report.line.try_reserve(line.len().saturating_sub(report.line.len())).or(Err(Stop::Memory))?;
            report.line.clear();
            report.line.extend_from_slice(line);
            report.best = line.first().copied();
            report.score = match search.root_payoff {
                payoff if has_tablebase && payoff != 0 && !is_decided(value) => Score::Proven { payoff },
                _ => search.scale().score(value, !search.used_estimate),
            };
            report.depth = depth;
            search.count_work(report);
            tell(report);

            // A line into a tablebase may be far longer than any search, so the depth need not reach its end.
            let reach = if has_tablebase && is_decided(value) { u32::MAX } else { depth };
            if !search.used_estimate || is_final(report.score, reach, rules.max_payoff()) {
                return Ok(());
            }
            if let Some(move_time) = &mut self.move_time {
                if rules.count_moves(state) == 1 {
                    return Ok(());
                }
                move_time.observe(move_changed, depth > 2 && value < expected.saturating_sub(search.swing / 2));
                if !move_time.allows_another_depth(search.meter.elapsed().unwrap_or_default()) {
                    return Err(Stop::Time);
                }
            }
        }
    }
}

/// Whether the line ends within `reach` plies, in a result that nothing can surpass.
fn is_final(score: Score, reach: u32, max_payoff: i32) -> bool {
    match score {
        Score::Win { payoff, plies } | Score::Loss { payoff, plies } => payoff.abs() >= max_payoff && plies <= reach,
        Score::Proven { payoff } => payoff.abs() >= max_payoff && reach == u32::MAX,
        _ => false,
    }
}

/// The window of one depth. It starts round the value expected, and widens on the side where the search fails.
struct Aspiration {
    window: Window,
    margin: i32,
}

impl Aspiration {
    fn new(depth: u32, expected: i32, swing: i32) -> Self {
        let margin = swing / 8 + 1;
        let mut window = Window { alpha: -INFINITY, beta: INFINITY };
        if depth >= MIN_ASPIRATION_DEPTH && !is_decided(expected) {
            window = Window { alpha: expected - margin, beta: expected + margin };
        }
        Self { window, margin }
    }

    /// Calls `search` until its value is inside the window.
    fn search(&mut self, mut search: impl FnMut(Window) -> Result<i32, Stop>) -> Result<i32, Stop> {
        let Self { window, margin } = self;
        loop {
            let value = search(*window)?;
            *margin = margin.saturating_mul(2);
            let give_up = is_decided(value) || is_decided(*margin);
            if value <= window.alpha {
                window.alpha = if give_up { -INFINITY } else { value - *margin };
            } else if value >= window.beta {
                window.beta = if give_up { INFINITY } else { value + *margin };
            } else {
                return Ok(value);
            }
        }
    }
}
