//! The entry points of the search, tree reuse, and when to stop.

use alloc::vec::Vec;
use core::fmt;

use super::guide::time_for_study;
use super::simulation::Step;
use super::tree::{ROOT, Stage, Tree, UNKNOWN_PLIES};
use super::{Advice, Decision, Guide, MoveStatistics, Proven, Reached, Trace, Tuning, Unguided};
use crate::retrograde::{NoTablebase, TableError};
use crate::rules::nth_move;
use crate::{Budget, Cpu, Line, Meter, OutOfMemory, Player, Probe, Random, Rules, Stop};

/// The deepest that the tree grows, whatever the budget.
const MAX_DEPTH: u32 = 1000;
/// How many plies below the old root a new one is looked for, beyond one for each player.
const EXTRA_REUSE_PLIES: u32 = 2;
/// The simulations between checks of whether the move can still change.
const EARLY_STOP_PERIOD: u64 = 256;
/// A depth limits only the tree, and would never end a search, so alone it comes with this many simulations.
const SIMULATIONS_WITH_DEPTH: u64 = 100_000;
/// The simulations spent on looking for the end of a game that the tablebase decides without a distance.
const SIMULATIONS_WITHOUT_DISTANCE: u64 = 2_000;

/// `budget`, with a limit on nodes if it has a depth alone.
pub(super) fn with_default_nodes<'a>(budget: &Budget<'a>) -> Budget<'a> {
    match (budget.depth_limit(), budget.node_limit(), budget.time_limit()) {
        (Some(_), None, None) => budget.nodes(SIMULATIONS_WITH_DEPTH),
        _ => *budget,
    }
}

/// Monte Carlo tree search in a pool of fixed size. It does not recurse on the tree.
///
/// A node takes about 50 bytes, and there is one for each move of a position that has children. Outside the pool it
/// allocates only for the longest line and the widest position, and 3 KiB a player in a game with chance.
#[doc(alias("UCT", "Monte Carlo tree search"))]
pub struct Mcts<R: Rules, G: Guide<R> = Unguided, T = NoTablebase> {
    pub(super) rules: R,
    pub(super) guide: G,
    pub(super) tablebase: T,
    /// The result that the tablebase gives the root, if it gives no distance.
    pub(super) root_result: Option<Proven>,
    pub(super) tuning: Tuning,
    pub(super) tree: Tree<R::Move>,
    pub(super) cpu: Cpu,
    pub(super) random: Random,
    pub(super) advice: Advice<R::Move>,
    pub(super) trace: Trace,
    pub(super) path: Vec<Step>,
    /// Whether an expansion has failed for lack of room in the pool.
    pub(super) is_full: bool,
    root: Option<R::State>,
    seed: u64,
}

impl<R: Rules, G: Guide<R>, T> fmt::Debug for Mcts<R, G, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mcts").field("tuning", &self.tuning).field("seed", &self.seed).finish_non_exhaustive()
    }
}

impl<R: Rules> Mcts<R> {
    /// A search that knows only the rules, with a pool of `memory` bytes.
    ///
    /// # Errors
    /// If the allocator refuses.
    pub fn new(rules: R, memory: usize) -> Result<Self, OutOfMemory> {
        Self::with_guide(rules, Unguided, memory)
    }
}

impl<R: Rules, G: Guide<R>> Mcts<R, G> {
    /// A search that also has `guide`, with a pool of `memory` bytes. Any size works.
    ///
    /// # Errors
    /// If the allocator refuses.
    pub fn with_guide(rules: R, guide: G, memory: usize) -> Result<Self, OutOfMemory> {
        Ok(Self {
            tuning: guide.tuning(&rules),
            tree: Tree::new(memory)?,
            cpu: Cpu::detect(),
            random: Random::new(0),
            advice: Advice::new(),
            trace: Trace::new(&rules)?,
            path: Vec::new(),
            is_full: false,
            root: None,
            seed: 0,
            rules,
            guide,
            tablebase: NoTablebase,
            root_result: None,
        })
    }

    /// Takes the value of each leaf that is in `tablebase`, in place of a playout. [`Probe`] has an example.
    ///
    /// A root that is in the tablebase is answered at once. If that has no distances (WDL), up to 2,000 simulations
    /// then go to finding the end of the game among the moves that keep the result.
    ///
    /// # Errors
    /// If the tablebase is for [other rules](Probe::check_game).
    pub fn with_tablebase<T: Probe<R>>(mut self, tablebase: T) -> Result<Mcts<R, G, T>, TableError> {
        tablebase.check_game(&self.rules)?;
        self.clear();
        let Self {
            rules, guide, root_result, tuning, tree, cpu, random, advice, trace, path, is_full, root, seed, ..
        } = self;
        Ok(Mcts {
            rules,
            guide,
            tablebase,
            root_result,
            tuning,
            tree,
            cpu,
            random,
            advice,
            trace,
            path,
            is_full,
            root,
            seed,
        })
    }
}

impl<R: Rules, G: Guide<R>, T: Probe<R>> Mcts<R, G, T> {
    /// Draws its random numbers from `seed` in place of 0.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Budget, Mcts, Rules};
    ///
    /// let (start, budget) = (RaceToTen.start(), Budget::unlimited().nodes(30));
    /// let decide = |seed| Mcts::new(RaceToTen, 1 << 16).map(|search| search.with_seed(seed).search(&start, &budget));
    /// assert_eq!(decide(7)?, decide(7)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.restart(seed);
        self
    }

    /// The game that it plays.
    pub fn rules(&self) -> &R {
        &self.rules
    }

    /// The tablebase, whose [`fault`](Probe::fault) explains a [`Stop::Tablebase`].
    pub fn tablebase(&self) -> &T {
        &self.tablebase
    }

    /// The constants in use, to read or change. They start as the guide's.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Budget, Mcts, Rules};
    ///
    /// let mut search = Mcts::new(RaceToTen, 1 << 16)?;
    /// search.tuning_mut().exploration = 1.4;
    /// search.tuning_mut().stops_early = false;
    /// assert_eq!(search.search(&RaceToTen.start(), &Budget::unlimited().nodes(20)).nodes, 20);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn tuning_mut(&mut self) -> &mut Tuning {
        &mut self.tuning
    }

    /// Forgets all that it has learnt and starts the random numbers again, so that it answers as a new search would.
    pub fn clear(&mut self) {
        self.restart(self.seed);
    }

    /// The same as [`clear`](Self::clear), with another seed from now on.
    pub fn restart(&mut self, seed: u64) {
        self.tree.clear();
        if self.rules.has_chance() {
            self.trace.policy.forget();
        }
        (self.root, self.seed, self.random) = (None, seed, Random::new(seed));
    }

    /// Chooses a move. The budget's nodes are simulations and its depth is the tree's. A depth with no limit on nodes
    /// or time comes with 100,000 simulations. With no limit at all only a proof ends the search, and a game with
    /// scored endings or chance may have none.
    ///
    /// If `state` is the last root or lies a few plies below it, what the tree knows of it is kept.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Budget, Mcts, Rules};
    ///
    /// let mut search = Mcts::new(RaceToTen, 1 << 16)?;
    /// let start = RaceToTen.start();
    /// assert_eq!(search.search(&start, &Budget::unlimited().nodes(30)).reused, 0);
    /// assert!(search.search(&RaceToTen.after(&start, 2), &Budget::unlimited().nodes(30)).reused > 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search(&mut self, state: &R::State, budget: &Budget<'_>) -> Decision<R::Move> {
        let mut meter = with_default_nodes(budget).start();
        self.move_root(state);
        let reused = self.tree.nodes[ROOT].visits.into();
        let mover = self.rules.side_to_move(state);
        let mut decision = Decision { best: None, proven: None, reward: 0.5, nodes: 0, reused, stopped: None };
        let turn = self.rules.turn(state);
        if turn.is_none() {
            self.tree.clear();
            self.trace.ended(&self.rules, state);
            return Decision { proven: self.result(state, None), reward: self.trace.reward_of(mover), ..decision };
        }
        if turn == Some(Player::CHANCE) {
            if !self.rules.has_chance() {
                return Decision { stopped: Some(Stop::Unsupported), ..decision };
            }
            let ended =
                self.prepare_chance_root(state).and_then(|()| self.run(state, Player::CHANCE, budget, &mut meter));
            let proven = self.tree.nodes[ROOT].proven;
            let reward =
                proven.map_or(MoveStatistics::average(self.root_moves(), mover), |proven| proven.reward(mover));
            return Decision { proven, reward, nodes: meter.nodes(), stopped: ended.err(), ..decision };
        }
        decision.stopped = self.decide(state, mover, budget, &mut meter, &mut decision.proven).err();
        let best = MoveStatistics::best(self.root_moves(), mover, self.rules.players());
        let proven = decision.proven.or(self.tree.nodes[ROOT].proven);
        let lacks_moves = self.tree.nodes[ROOT].stage == Stage::Partial;
        Decision {
            best: best.map(|best| best.mv).or_else(|| nth_move(&self.rules, state, 0)),
            proven,
            stopped: decision.stopped.or((lacks_moves && proven.is_none()).then_some(Stop::Memory)),
            reward: proven.map(|proven| proven.reward(mover)).or(best.map(|best| best.expected(mover))).unwrap_or(0.5),
            nodes: meter.nodes(),
            ..decision
        }
    }

    /// The moves that the last search considered, in the order of the generator or the guide.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Budget, Mcts, Rules};
    ///
    /// let mut search = Mcts::new(RaceToTen, 1 << 16)?;
    /// let decision = search.search(&RaceToTen.start(), &Budget::unlimited().nodes(30));
    /// assert!(search.root_moves().map(|root| root.mv).eq([1, 2, 3]));
    /// assert_eq!(search.root_moves().map(|root| root.visits).sum::<u64>(), decision.nodes);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn root_moves(&self) -> impl Iterator<Item = MoveStatistics<R::Move>> {
        self.tree.statistics(ROOT)
    }

    /// The principal variation: the play that the last search expects, as far as its tree and the allocator allow, or
    /// to the first turn of chance.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Budget, Mcts, Rules};
    ///
    /// let mut search = Mcts::new(RaceToTen, 1 << 16)?;
    /// search.search(&RaceToTen.start(), &Budget::unlimited().nodes(5_000));
    /// assert_eq!(search.best_line().iter().sum::<u8>(), 10);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias("PV", "principal variation"))]
    pub fn best_line(&self) -> Line<R::Move> {
        let mut line = Line::new();
        let Some(mut state) = self.root.clone() else { return line };
        let mut node = ROOT;
        while let Some(mover) = self.rules.turn(&state).filter(|&mover| mover != Player::CHANCE) {
            let children = self.tree.children(node);
            let choices = self.tree.statistics(node);
            let Some(best) = MoveStatistics::best(choices, mover, self.rules.players()) else { break };
            let place = children.iter().position(|child| child.mv == Some(best.mv)).unwrap_or(0);
            node = self.tree.nodes[node].children().start + place;
            if line.try_reserve(1).is_err() {
                break;
            }
            line.push(best.mv);
            self.rules.play(&mut state, best.mv);
        }
        line
    }

    /// The nodes now in the pool.
    pub fn nodes_held(&self) -> usize {
        self.tree.nodes.len()
    }

    /// Grows the tree, and sets `proven` to what is known of the root beforehand.
    fn decide(
        &mut self,
        state: &R::State,
        mover: Player,
        budget: &Budget<'_>,
        meter: &mut Meter<'_>,
        proven: &mut Option<Proven>,
    ) -> Result<(), Stop> {
        let is_in_tablebase = !self.tablebase.is_empty() && self.root_from_tablebase(state, mover)?;
        if !is_in_tablebase {
            *proven = self.prepare_root(state, mover, meter)?.map(Proven::Winner);
            return self.run(state, mover, budget, meter);
        }
        *proven = self.root_result;
        if self.root_result.is_none() {
            return Ok(());
        }
        let mut brief =
            meter.rest().nodes(budget.node_limit().unwrap_or(u64::MAX).min(SIMULATIONS_WITHOUT_DISTANCE)).start();
        let ended = self.run(state, mover, budget, &mut brief);
        meter.add(brief.nodes());
        // The result is proven however this search ends.
        ended.or_else(|stop| if stop == Stop::Tablebase { Err(stop) } else { Ok(()) })
    }

    fn move_root(&mut self, state: &R::State) {
        // A roll may come before each move.
        let plies = (u32::from(self.rules.players()) + EXTRA_REUSE_PLIES) << u32::from(self.rules.has_chance());
        let old = self.root.replace(state.clone());
        match old.and_then(|old| (0..=plies.min(8)).find_map(|plies| self.find(ROOT, &old, state, plies))) {
            Some(ROOT) => {}
            Some(node) => self.tree.compact(node, 0),
            None => self.tree.clear(),
        }
    }

    /// The most visited node for `wanted`, at most `plies` below `node`.
    fn find(&self, node: usize, state: &R::State, wanted: &R::State, plies: u32) -> Option<usize> {
        if state == wanted {
            return Some(node);
        }
        let deeper = plies.checked_sub(1)?;
        let visited = self.tree.nodes[node].children().filter(|&child| self.tree.nodes[child].visits > 0);
        visited
            .filter_map(|child| self.find(child, &self.rules.after(state, self.tree.nodes[child].mv?), wanted, deeper))
            .max_by_key(|&found| self.tree.nodes[found].visits)
    }

    /// Gives the root its children, and returns the winner if the guide names one.
    fn prepare_root(
        &mut self,
        state: &R::State,
        mover: Player,
        meter: &Meter<'_>,
    ) -> Result<Option<Player>, OutOfMemory> {
        let root = &mut self.tree.nodes[ROOT];
        (root.proven, root.stage) = (None, Stage::Studied);
        let reached = Reached { state, last: root.mv, is_root: true, budget: time_for_study(meter) };
        self.advice.clear();
        self.guide.study(&self.rules, &reached, &mut self.advice);
        if self.advice.is_empty() {
            self.guide.static_look(&self.rules, &reached, &mut self.advice);
        }
        self.tree.nodes[ROOT].estimate = self.advice.estimate;
        let winner = self.advice.winner;
        let won = Some(Proven::Winner(mover));
        let names_wins = winner == Some(mover) && !self.advice.moves.is_empty();
        if names_wins {
            self.tree.clear();
            self.advice.moves.iter_mut().for_each(|(child, _)| (child.proven, child.plies) = (won, UNKNOWN_PLIES));
        } else if !self.advice.restricts && self.tree.children(ROOT).iter().any(|child| child.proven == won) {
            // The study might prune this move for an equally good one that has no proof yet.
            self.prove(ROOT, mover);
            return Ok(winner);
        } else if self.advice.moves.is_empty() {
            self.advice.consider_all(&self.rules, state);
        }
        self.advice.finish(&self.rules)?;
        if !self.tree.set_children(ROOT, &mut self.advice.moves) {
            self.tree.clear();
            let (moves, room) = (&mut self.advice.moves, self.tree.room());
            while moves.len() > room {
                let lowest_prior =
                    (0..moves.len()).rev().min_by_key(|&index| moves[index].1.prior.to_bits()).unwrap_or(0);
                moves.remove(lowest_prior);
                self.tree.nodes[ROOT].stage = Stage::Partial;
            }
            self.tree.set_children(ROOT, moves);
        }
        if self.advice.restricts && self.tree.nodes[ROOT].stage != Stage::Partial {
            self.tree.nodes[ROOT].stage = Stage::Restricted;
        }
        self.prove(ROOT, mover);
        Ok(winner)
    }

    fn run(&mut self, state: &R::State, mover: Player, budget: &Budget<'_>, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let depth = budget.depth_limit().unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) as usize;
        let (mut pruned_to, stops_early) = (0, self.tuning.stops_early && mover != Player::CHANCE);
        let is_exhausted = |tree: &Tree<_>| {
            tree.nodes[ROOT].stage == Stage::Restricted
                && tree.children(ROOT).iter().all(|child| child.proven.is_some())
        };
        while self.tree.nodes[ROOT].proven.is_none() && !is_exhausted(&self.tree) {
            if stops_early && meter.nodes() % EARLY_STOP_PERIOD == 1 && self.can_stop_early(mover, meter) {
                break;
            }
            meter.tick()?;
            if self.simulate(state, depth, meter)? {
                // A study may take as long as a thousand simulations, which the meter does not expect.
                meter.poll()?;
            }
            if core::mem::take(&mut self.is_full) && self.tree.nodes.len() != pruned_to {
                self.tree.prune();
                pruned_to = self.tree.nodes.len();
            }
        }
        Ok(())
    }

    /// Whether only one move is left, or no other could catch up with the most visited one in the rest of the budget.
    fn can_stop_early(&self, mover: Player, meter: &Meter<'_>) -> bool {
        let lost = Some(Proven::Winner(mover.opponent())).filter(|_| self.rules.players() == 2);
        let (mut most, mut second) = (None, None);
        for child in self.tree.children(ROOT).iter().filter(|child| lost.is_none() || child.proven != lost) {
            second = second.max(most.min(Some(child.visits)));
            most = most.max(Some(child.visits));
        }
        let (Some(most), Some(second)) = (most, second) else { return true };
        let rest = meter.rest();
        let in_time = rest
            .time_limit()
            .zip(meter.elapsed())
            .filter(|&((left, _), spent)| spent > left / 4)
            .map(|((left, _), spent)| (meter.nodes() as f32 * left.as_secs_f32() / spent.as_secs_f32()) as u64);
        [rest.node_limit(), in_time].into_iter().flatten().any(|to_come| to_come < u64::from(most - second))
    }
}
