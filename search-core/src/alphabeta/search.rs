//! The recursive search: fail-soft principal variation search (PVS; Marsland and Campbell, 1982) in negamax form.
//!
//! Values are for the player to move, and change sign only when the mover changes, which allows extra turns. At a
//! chance node they are for the root's player.

use core::ops::ControlFlow;

use super::expectimax::CHANCE_MARK;
use super::ordering::{Candidate, Context, History, pick_next};
use super::pause::Locals;
use super::scale::Scale;
use super::score::{INFINITY, estimate, is_decided, is_loss, terminal_value};
use super::stack::{GameHistory, Stack};
use super::transposition::{LocklessTable, NO_MOVE, Word};
use super::{Evaluator, Options, Report};
use crate::chance::refuse;
use crate::hash::{GOLDEN, mix};
use crate::rules::nth_move;
use crate::{Budget, Cpu, List, Meter, OutOfMemory, Player, Probe, Rules, Stop};

const QUIESCENCE_PLIES: i32 = 8;
const KILLER_BONUSES: [i32; 2] = [96, 48];
/// Futility pruning applies at up to this remaining depth.
const MAX_FUTILITY_DEPTH: i32 = 5;
/// At less remaining depth, marking a move as busy costs more than two threads searching it.
const MIN_DEFERRAL_DEPTH: i32 = 4;
/// The rank of a move that is deferred because another thread is searching it.
const DEFERRED: i32 = i32::MIN;

/// What all threads share.
pub(super) struct Shared<R, E, T> {
    pub rules: R,
    pub evaluator: E,
    pub tablebase: T,
    pub tt: LocklessTable,
    pub options: Options,
    pub cpu: Cpu,
}

/// What each thread has to itself.
#[derive(Debug)]
pub(super) struct Workspace<M> {
    pub history: History,
    pub stack: Stack<M>,
}

impl<M: Copy> Workspace<M> {
    pub(super) fn new(memory: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { history: History::new(memory)?, stack: Stack::new() })
    }
}

/// Tells other threads that this one is searching a move, until it is dropped.
struct BusyMark<'a>(&'a Word);

impl<'a> BusyMark<'a> {
    #[inline(always)]
    fn new(word: &'a Word, id: u64) -> Self {
        word.set(id);
        Self(word)
    }
}

impl Drop for BusyMark<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.set(0);
    }
}

/// The search window: only values strictly between `alpha` and `beta` need be exact.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    /// The null window, which asks only whether the value is above `alpha`.
    #[inline(always)]
    pub(super) fn null(alpha: i32) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// Whether this is the window of a PV node, which needs an exact value and a principal variation.
    #[inline(always)]
    pub(super) fn is_pv(self) -> bool {
        self.alpha + 1 < self.beta
    }
}

/// Where in the tree a position is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub mover: Player,
    pub ply: usize,
    /// Plies left to the horizon; negative in quiescence.
    pub depth: i32,
}

/// What the static evaluation allows to be pruned at a node near the horizon, under [`Options::FUTILITY`].
#[derive(Clone, Copy, Debug)]
pub(super) enum Futility {
    /// Nothing.
    Off,
    /// The whole node (reverse futility pruning): the evaluation less a margin is this, and still reaches beta.
    Cutoff(i32),
    /// Perhaps its quiet moves: none is likely to score more than this.
    Ceiling(i32),
}

impl Futility {
    /// The value to assume for the `count`th move if it is quiet and can be skipped, by futility or late-move pruning.
    #[inline(always)]
    pub(super) fn pruned_value(self, count: usize, node: Node, window: Window) -> Option<i32> {
        let Self::Ceiling(ceiling) = self else { return None };
        (ceiling <= window.alpha || count > (3 + node.depth * node.depth) as usize).then_some(ceiling.min(window.alpha))
    }
}

/// One thread's search of one position. If it is `SLICED`, this is one slice of it.
pub(super) struct Search<'e, 'a, R: Rules, E, T, const SLICED: bool> {
    pub shared: &'e Shared<R, E, T>,
    pub workspace: &'e mut Workspace<R::Move>,
    pub meter: Meter<'a>,
    pub slice: Meter<'e>,
    /// Whether the error on its way to the root only ends the slice.
    pub is_pausing: bool,
    pub root: Player,
    pub options: Options,
    /// 1 or -1 if the tablebase gives the root that payoff but no distance, and otherwise 0.
    pub root_payoff: i32,
    pub swing: i32,
    /// Whether the value being computed depends on anything but finished games.
    pub used_estimate: bool,
    /// Whether it depends on a draw by repetition.
    pub used_repetition: bool,
    /// The chance nodes between the root and the current node.
    pub chance_above: u32,
    /// The index of the root's best move so far, kept here because the transposition table may lose it.
    root_best: u16,
    /// XORed into each key to keep apart the searches for the two players, whose evaluations need not be opposite.
    pub salt: u64,
    earlier: GameHistory<'e>,
    /// A hash table of the moves that threads are searching. Empty on one thread.
    busy: &'e [Word],
    probes: u64,
    hits: u64,
}

/// The fields of a [`Search`] that one slice leaves to the next.
#[derive(Debug)]
pub(super) struct Carried<'a> {
    meter: Meter<'a>,
    root_payoff: i32,
    used_estimate: bool,
    used_repetition: bool,
    root_best: u16,
    salt: u64,
    probes: u64,
    hits: u64,
}

impl<'e, 'a, R: Rules, E: Evaluator<R>, T: Probe<R>, const SLICED: bool> Search<'e, 'a, R, E, T, SLICED> {
    pub(super) fn new(
        shared: &'e Shared<R, E, T>,
        workspace: &'e mut Workspace<R::Move>,
        state: &R::State,
        budget: &Budget<'a>,
        earlier: &'e [u64],
        busy: &'e [Word],
    ) -> Self {
        let Shared { rules, evaluator, .. } = shared;
        let root = rules.side_to_move(state);
        Self {
            shared,
            workspace,
            meter: budget.start(),
            slice: Budget::unlimited().start(),
            is_pausing: false,
            root,
            options: shared.options,
            root_payoff: 0,
            swing: Scale::of(rules, evaluator).evaluation(evaluator.swing()).max(1),
            used_estimate: false,
            used_repetition: false,
            chance_above: 0,
            root_best: NO_MOVE,
            salt: mix(root.index() as u64),
            // Hashes do not tell whether chance has had a turn since.
            earlier: GameHistory::new(if rules.has_chance() { &[] } else { earlier }),
            busy,
            probes: 0,
            hits: 0,
        }
    }

    pub(super) fn into_carried(self) -> Carried<'a> {
        let Self { meter, root_payoff, used_estimate, used_repetition, root_best, salt, probes, hits, .. } = self;
        Carried { meter, root_payoff, used_estimate, used_repetition, root_best, salt, probes, hits }
    }

    pub(super) fn carry_on(&mut self, carried: Carried<'a>) {
        Carried {
            meter: self.meter,
            root_payoff: self.root_payoff,
            used_estimate: self.used_estimate,
            used_repetition: self.used_repetition,
            root_best: self.root_best,
            salt: self.salt,
            probes: self.probes,
            hits: self.hits,
        } = carried;
        // Any amount of time may have passed.
        self.meter.poll_at_next_tick();
    }

    pub(super) fn count_work(&self, report: &mut Report<R::Move>) {
        (report.nodes, report.probes, report.hits) = (self.meter.nodes(), self.probes, self.hits);
    }

    /// Searches the root. A value inside the window leaves its principal variation in the stack.
    pub(super) fn root(&mut self, state: &mut R::State, depth: u32, window: Window) -> Result<i32, Stop> {
        if !self.is_resuming() {
            (self.used_estimate, self.used_repetition) = (false, false);
        }
        self.tick()?;
        let mover = self.shared.rules.turn(state).filter(|&mover| self.is_chance(mover)).unwrap_or(self.root);
        self.interior(state, Node { mover, ply: 0, depth: depth as i32 }, window)
    }

    #[inline(always)]
    pub(super) fn evaluate(&self, state: &R::State, mover: Player) -> i32 {
        let evaluation = self.shared.evaluator.evaluate(&self.shared.rules, state, self.root);
        let value = self.shift_to_known_result(self.scale().evaluation(evaluation));
        if mover == self.root { value } else { -value }
    }

    #[inline(always)]
    pub(super) fn scale(&self) -> Scale {
        Scale::of(&self.shared.rules, &self.shared.evaluator)
    }

    #[inline(always)]
    pub(super) fn is_chance(&self, mover: Player) -> bool {
        self.shared.rules.has_chance() && mover == Player::CHANCE
    }

    /// Refuses a turn of chance in a game that says it has none, which would be searched as the opponent's.
    #[inline(always)]
    pub(super) fn check_declared(&self, mover: Player) -> Result<(), Stop> {
        if self.shared.rules.has_chance() { Ok(()) } else { refuse(mover) }
    }

    #[inline(always)]
    pub(super) fn has(&self, option: Options) -> bool {
        self.options.contains(option)
    }

    /// The value of `mv` to the mover at `node`, with `depth` plies left after it.
    #[inline(always)]
    pub(super) fn child(
        &mut self,
        state: &mut R::State,
        node: Node,
        mv: R::Move,
        depth: i32,
        window: Window,
    ) -> Result<i32, Stop> {
        self.tick()?;
        let rules = &self.shared.rules;
        let ply = node.ply + 1;
        rules.with_move(
            state,
            mv,
            #[inline(always)]
            |next| {
                let Some(mover) = rules.turn(next) else {
                    return self.scale().ending(rules.payoff(next, node.mover), ply);
                };
                let is_chance = self.is_chance(mover);
                if rules.can_repeat() && depth >= 0 && !is_chance && self.repeats(next, ply) {
                    (self.used_estimate, self.used_repetition) = (true, true);
                    return Ok(0);
                }
                if !self.shared.tablebase.is_empty()
                    && let Some(value) = self.probe_tablebase(next, mover, ply)?
                {
                    return Ok(if mover == node.mover { value } else { -value });
                }
                if depth <= 0 && (!self.has(Options::QUIESCENCE) || depth == -QUIESCENCE_PLIES || is_chance) {
                    self.used_estimate = true;
                    return Ok(self.evaluate(next, node.mover));
                }
                let (sign, window) = if node.mover == if is_chance { self.root } else { mover } {
                    (1, window)
                } else {
                    (-1, Window { alpha: -window.beta, beta: -window.alpha })
                };
                let node = Node { mover, ply, depth };
                if depth <= 0 {
                    return Ok(sign * self.quiescence(next, node, window)?);
                }
                self.check_declared(mover)?;
                if depth == 1 && !window.is_pv() && !is_chance {
                    return Ok(sign * self.frontier(next, node, window.alpha)?);
                }
                self.workspace.stack.frames[ply].previous_move = rules.move_number(mv).unwrap_or(0);
                Ok(sign * self.interior(next, node, window)?)
            },
        )
    }

    #[inline(always)]
    pub(super) fn repeats(&self, state: &R::State, ply: usize) -> bool {
        let hash = self.shared.rules.hash(state);
        let mut path = &self.workspace.stack.frames[..ply];
        if self.shared.rules.has_chance() {
            path = path.rsplit(|above| above.hash == CHANCE_MARK).next().unwrap_or_default();
        }
        self.has(Options::REPETITION) && (path.iter().any(|above| above.hash == hash) || self.earlier.contains(hash))
    }

    fn interior(&mut self, state: &mut R::State, node: Node, window: Window) -> Result<i32, Stop> {
        self.shared.cpu.run(
            #[inline(always)]
            move || self.probe_and_search(state, node, window),
        )
    }

    /// Returns a transposition or futility cutoff if there is one; otherwise tries the moves and stores the result.
    #[inline(always)]
    fn probe_and_search(&mut self, state: &mut R::State, node: Node, window: Window) -> Result<i32, Stop> {
        let Shared { rules, tt, .. } = self.shared;
        let hash = rules.hash(state);
        self.workspace.stack.frames[node.ply].hash = hash;
        let key = hash ^ self.salt;
        let is_chance = self.is_chance(node.mover);

        let (outer, tt_move, futility, cutoff) =
            if let Some(Locals::Probed { outer, tt_move, futility }) = self.saved_locals() {
                (outer, tt_move, futility, None)
            } else {
                // Mate-distance pruning: a quicker win than any from here is already known.
                let best_possible = terminal_value(rules.max_payoff().max(1), node.ply + 1);
                if best_possible <= window.alpha {
                    return Ok(best_possible);
                }

                let mut tt_move = if node.ply == 0 { self.root_best } else { NO_MOVE };
                self.probes += 1;
                if let Some(entry) = tt.get(key) {
                    self.hits += 1;
                    if let Some(value) = self.tt_cutoff(entry, node, window) {
                        self.used_estimate |= !entry.exhaustive;
                        return Ok(value);
                    }
                    if tt_move == NO_MOVE {
                        tt_move = entry.index;
                    }
                }

                let outer = (core::mem::take(&mut self.used_estimate), core::mem::take(&mut self.used_repetition));
                let futility = if is_chance { Futility::Off } else { self.futility(state, node, window) };
                if let Futility::Cutoff(value) = futility {
                    self.used_repetition = outer.1;
                    return Ok(value);
                }
                (outer, tt_move, futility, if is_chance { None } else { self.enhanced_cutoff(state, node, window) })
            };
        let searched = match cutoff {
            Some(found) => Ok(found),
            None if is_chance => self.try_outcomes(state, node, window).map(|value| (value, NO_MOVE)),
            None => self.try_moves(state, node, window, tt_move, futility),
        };
        let (value, index) =
            searched.map_err(|stop| self.save(stop, Locals::Probed { outer, tt_move, futility }, &[]))?;
        tt.insert(key, self.entry(value, index, node, window));
        self.used_estimate |= outer.0;
        self.used_repetition |= outer.1;
        Ok(value)
    }

    #[inline(always)]
    pub(super) fn futility(&mut self, state: &R::State, node: Node, window: Window) -> Futility {
        if !self.has(Options::FUTILITY) || node.depth > MAX_FUTILITY_DEPTH || window.is_pv() || is_decided(window.beta)
        {
            return Futility::Off;
        }
        self.used_estimate = true;
        let static_eval = self.evaluate(state, node.mover);
        let least = static_eval - self.swing * node.depth;
        if least >= window.beta {
            Futility::Cutoff(least)
        } else {
            Futility::Ceiling(estimate(static_eval + self.swing * (node.depth + 1)))
        }
    }

    /// The best value, and the index of the move to try first next time.
    #[inline(always)]
    fn try_moves(
        &mut self,
        state: &mut R::State,
        node: Node,
        mut window: Window,
        tt_move: u16,
        futility: Futility,
    ) -> Result<(i32, u16), Stop> {
        let Shared { rules, evaluator, .. } = self.shared;
        let is_pv = window.is_pv();
        let context = self.workspace.history.context(node.mover, self.workspace.stack.frames[node.ply].previous_move);
        let mut candidates = R::List::default();
        // The transposition table's move is tried before the others are generated, as it often causes a cutoff.
        let first = if tt_move == NO_MOVE { None } else { nth_move(rules, state, tt_move) };
        // Where every move gets the same depth, the order stops mattering once the first few have failed.
        let is_selective = self.has(Options::REDUCTIONS) || self.has(Options::FUTILITY);
        let ordered = if is_selective { usize::MAX } else { 2 * node.depth as usize };

        let (mut best, mut best_index) = (-INFINITY, tt_move);
        let mut tried = 0;
        let mut all_ranked = false;
        let mut paused_attempt = None;
        if let Some(Locals::Moves { listed, next, all_ranked: ranked, alpha, best: so_far, attempt }) =
            self.saved_locals()
        {
            self.restore_list(listed, &mut candidates);
            (tried, all_ranked, window.alpha, (best, best_index)) = (next, ranked, alpha, so_far);
            paused_attempt = Some(attempt);
        } else if let Some(mv) = first {
            candidates.push(Candidate { mv, index: tt_move, rank: i32::MAX });
        }
        loop {
            if tried == candidates.len() && !core::mem::replace(&mut all_ranked, true) {
                self.rank_moves(state, node, context, first, &mut candidates);
            }
            if tried == candidates.len() {
                break;
            }
            if tried + 1 < candidates.len() && (tried < ordered || !self.busy.is_empty()) {
                pick_next(&mut candidates, tried);
            }
            let Candidate { mv, index, rank } = candidates[tried];
            let mark = self.busy_slot(node, index).filter(|_| tried > 0);
            if rank != DEFERRED && mark.is_some_and(|(word, id)| word.get() == id) {
                candidates[tried].rank = DEFERRED;
                continue;
            }
            tried += 1;

            // No move is reduced or pruned until one is known not to lose, so that a reported loss is real.
            let is_late = is_selective && tried > 1 && !is_loss(best) && !evaluator.is_noisy(rules, state, mv);
            if is_late && let Some(ceiling) = futility.pruned_value(tried, node, window) {
                best = best.max(ceiling);
                continue;
            }
            let reduction = if is_late && rank != DEFERRED { self.reduction(node.depth, tried, is_pv) } else { 0 };

            let guard = mark.map(|(word, id)| BusyMark::new(word, id));
            // Chance widens a null window again, so below it one would save less than a second search costs.
            let scout = if tried == 1 || rules.has_chance() { window } else { Window::null(window.alpha) };
            let mut attempt = paused_attempt.take().unwrap_or((node.depth - 1 - reduction, scout));
            // A move that beats alpha is searched again at full depth, and then with the full window.
            let value = loop {
                if is_pv && !self.is_resuming() {
                    self.workspace.stack.frames[node.ply + 1].pv_len = 0;
                }
                let value = self.child(state, node, mv, attempt.0, attempt.1).map_err(|stop| {
                    let (listed, next, best) = (candidates.len(), tried - 1, (best, best_index));
                    self.save(
                        stop,
                        Locals::Moves { listed, next, all_ranked, alpha: window.alpha, best, attempt },
                        &candidates,
                    )
                })?;
                if value > window.alpha && attempt.0 < node.depth - 1 {
                    attempt.0 = node.depth - 1;
                } else if value > window.alpha && value < window.beta && attempt.1.beta < window.beta {
                    attempt.1 = window;
                } else {
                    break value;
                }
            };
            drop(guard);

            best = best.max(value);
            if value > window.alpha {
                best_index = index;
                if node.ply == 0 {
                    self.root_best = index;
                }
                if value >= window.beta {
                    self.update_ordering(state, node, context, &candidates[..tried]);
                    break;
                }
                window.alpha = value;
                self.workspace.stack.update_pv(node.ply, mv);
            }
        }
        Ok((best, best_index))
    }

    #[inline(always)]
    fn rank_moves(
        &self,
        state: &R::State,
        node: Node,
        context: Context,
        first: Option<R::Move>,
        candidates: &mut R::List<Candidate<R::Move>>,
    ) {
        let Shared { rules, evaluator, .. } = self.shared;
        let Workspace { history, stack } = &*self.workspace;
        let killers = stack.frames[node.ply].killers;
        let mut index = 0;
        let _ = rules.each_move(
            state,
            #[inline(always)]
            |mv| {
                if Some(mv) != first {
                    let rank = estimate(evaluator.priority(rules, state, mv))
                        + rules.move_number(mv).map_or(0, |number| history.score(context, number))
                        + KILLER_BONUSES[0] * i32::from(killers[0] == Some(mv))
                        + KILLER_BONUSES[1] * i32::from(killers[1] == Some(mv));
                    candidates.push(Candidate { mv, index, rank });
                }
                index = index.saturating_add(1);
                ControlFlow::Continue(())
            },
        );
    }

    /// The slot of `busy` for a move, and the value that marks it as being searched.
    #[inline(always)]
    fn busy_slot(&self, node: Node, index: u16) -> Option<(&'e Word, u64)> {
        if node.depth < MIN_DEFERRAL_DEPTH || self.busy.is_empty() {
            return None;
        }
        let id = self.workspace.stack.frames[node.ply].hash ^ GOLDEN.wrapping_mul(u64::from(index) + 1);
        Some((&self.busy[id as usize % self.busy.len()], id))
    }

    /// The late-move reduction. It grows with the logarithms of the depth and the move's number, and leaves one ply.
    #[inline(always)]
    fn reduction(&self, depth: i32, tried: usize, is_pv: bool) -> i32 {
        if !self.has(Options::REDUCTIONS) || depth < 3 {
            return 0;
        }
        let halves = |count: usize| (count as u64 * count as u64).ilog2() as i32;
        ((halves(depth as usize) * halves(tried) + 8) / 16 - i32::from(is_pv)).clamp(0, depth - 2)
    }

    /// Updates killers and history after a beta cutoff by the last of `tried`. The moves before it are penalised.
    #[inline(always)]
    fn update_ordering(&mut self, state: &R::State, node: Node, context: Context, tried: &[Candidate<R::Move>]) {
        let Shared { rules, evaluator, .. } = self.shared;
        let Workspace { history, stack } = &mut *self.workspace;
        let Some((cutoff, failures)) = tried.split_last() else { return };
        let killers = &mut stack.frames[node.ply].killers;
        if killers[0] != Some(cutoff.mv) && !evaluator.is_noisy(rules, state, cutoff.mv) {
            *killers = [Some(cutoff.mv), killers[0]];
        }
        let Some(number) = rules.move_number(cutoff.mv) else { return };
        let bonus = (32 * node.depth * node.depth).min(2048);
        history.update(context, number, bonus);
        for number in failures.iter().filter_map(|failure| rules.move_number(failure.mv)) {
            history.update(context, number, -bonus);
        }
    }
}
