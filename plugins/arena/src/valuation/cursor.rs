//! A line of play and the searches that value its last position, behind a trait that names no game.

use search_core::mcts::{Mcts, Proven};
use search_core::solve::{Aim, Solution, Solve};
use search_core::{Bounds, Budget, Notation, Player, Rules};

use super::analyst::Candidate;
use super::{Wording, Worth};
use crate::book::BookChoice;
use crate::flags::{Limits, SearchOptions};
use crate::{Agent, Engine, Error, Game, MoveOf, PlayerSpec, Players, Result, SearchInfo, Settings, StateOf, Turn};

/// A stack of positions. A move is its index among the legal ones of the position on top.
pub(crate) trait Cursor {
    fn wording(&self) -> Wording;
    fn max_payoff(&self) -> i32;
    /// The limits on one position.
    fn limits(&self) -> Limits;

    fn turn(&self) -> Option<Player>;
    fn payoff(&self, who: Player) -> i32;
    /// The weight of each move: 1, unless it is chance's turn.
    fn weights(&self) -> Vec<u32>;
    fn move_text(&self, index: usize) -> String;
    fn push(&mut self, index: usize);
    fn push_start(&mut self);
    fn pop(&mut self);

    /// The solver's answer, if it takes the game.
    fn solve(&mut self, aim: Aim, budget: &Budget<'_>) -> Result<Option<Solution<usize>>>;
    /// The player's move. Its reports go to `listener`.
    fn search(&mut self, budget: Budget<'_>, listener: &dyn Fn(SearchInfo<'_>)) -> Result<Option<usize>>;
    /// For a game that has not two seats: the moves that Monte Carlo search tried, its choice first, each with its
    /// worth to the mover.
    fn simulate(&mut self, budget: &Budget<'_>) -> Vec<Candidate>;
}

pub(crate) struct GameCursor<'a, G: Game> {
    game: &'a G,
    limits: Limits,
    state: StateOf<G>,
    earlier: Vec<StateOf<G>>,
    solver: Option<Box<dyn Solve<G::Rules>>>,
    agent: Option<Agent<G::Rules>>,
    /// In place of the other two, where one seat's value does not give the others'.
    tree: Option<Mcts<G::Rules>>,
}

impl<'a, G: Game> GameCursor<'a, G> {
    /// A cursor at `state`, whose estimates come from the player `spec`.
    pub(crate) fn new(game: &'a G, state: StateOf<G>, spec: &PlayerSpec, options: &SearchOptions) -> Result<Self> {
        let rules = game.rules();
        let mut settings = Settings::new(spec, options)?;
        let limits = settings.limits.or_time(std::time::Duration::from_secs(1));
        let mut cursor = Self { game, limits, state, earlier: Vec::new(), solver: None, agent: None, tree: None };
        if rules.players() != 2 {
            expect_plain_mcts(spec, &settings, rules.players())?;
            let mut tree = Mcts::new(rules.clone(), settings.memory())?.with_seed(options.seed);
            tree.tuning_mut().stops_early = false;
            cursor.tree = Some(tree);
            return Ok(cursor);
        }
        let spec = estimator(spec, Players::<G>::of_game().estimator());
        // A player's own `mcts` may not have the setting.
        let thorough = to_the_end(&spec).and_then(|spec| Agent::new(game, &spec, options).ok());
        cursor.agent = Some(thorough.map_or_else(|| Agent::new(game, &spec, options), Ok)?);
        if !rules.has_chance() {
            let book = settings.take("book", str::parse)?.unwrap_or_else(|| BookChoice::own_if_any(game));
            let solver = cursor.solver.insert(book.before_solver(game, game.solver(settings.memory())?)?);
            solver.set_threads(settings.threads())?;
        }
        Ok(cursor)
    }

    pub(crate) fn index_of(&self, mv: MoveOf<G>) -> Option<usize> {
        self.game.rules().moves(&self.state).iter().position(|&legal| legal == mv)
    }

    fn move_at(&self, index: usize) -> MoveOf<G> {
        self.game.rules().moves(&self.state)[index]
    }
}

fn expect_plain_mcts(spec: &PlayerSpec, settings: &Settings, seats: u8) -> Result {
    let place = format!("player {}", search_core::ParseError::quote(&spec.text));
    if !matches!(&*spec.name, "engine" | "mcts") {
        return Err(Error::at(
            place,
            format_args!("only mcts gives values in a game of {seats}; leave the player out"),
        ));
    }
    settings.refuse_unread().map_err(|error| error.within(place))
}

/// `spec`, with `name` in place of `engine`.
fn estimator(spec: &PlayerSpec, name: &str) -> PlayerSpec {
    let mut spec = spec.clone();
    if spec.name == "engine" {
        spec.name = name.into();
    }
    spec
}

/// `spec` told not to stop once its move is clear, if it is `mcts`: a forced move would be valued by one simulation.
fn to_the_end(spec: &PlayerSpec) -> Option<PlayerSpec> {
    let settings = spec.text.split_once(':').map_or("", |(_, settings)| settings);
    format!("mcts:stops_early=off,{settings}").parse().ok().filter(|_| spec.name == "mcts")
}

fn simulated_worth(mover: Player, reward: f32, proven: Option<Proven>) -> Worth {
    match proven {
        Some(Proven::Winner(winner)) if winner == mover => Worth::proven(Bounds::with_payoffs(1..=i32::MAX)),
        Some(Proven::Draw) => Worth::proven(Bounds::with_payoff(0)),
        // Another's win does not give the mover's payoff.
        Some(_) => Worth::estimated(-1.0),
        None => Worth::estimated(2.0 * f64::from(reward) - 1.0),
    }
}

impl<G: Game> Cursor for GameCursor<'_, G> {
    fn wording(&self) -> Wording {
        Wording::of(self.game.rules())
    }

    fn max_payoff(&self) -> i32 {
        self.game.rules().max_payoff()
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn turn(&self) -> Option<Player> {
        self.game.rules().turn(&self.state)
    }

    fn payoff(&self, who: Player) -> i32 {
        self.game.rules().payoff(&self.state, who)
    }

    fn weights(&self) -> Vec<u32> {
        let (rules, is_chance, mut weights) = (self.game.rules(), self.turn() == Some(Player::CHANCE), Vec::new());
        for &mv in rules.moves(&self.state).iter() {
            weights.push(if is_chance { rules.chance_weight(&self.state, mv) } else { 1 });
        }
        weights
    }

    fn move_text(&self, index: usize) -> String {
        self.game.rules().move_text(self.move_at(index))
    }

    fn push(&mut self, index: usize) {
        let next = self.game.rules().after(&self.state, self.move_at(index));
        self.earlier.push(std::mem::replace(&mut self.state, next));
    }

    fn push_start(&mut self) {
        self.earlier.push(std::mem::replace(&mut self.state, self.game.rules().start()));
    }

    fn pop(&mut self) {
        if let Some(earlier) = self.earlier.pop() {
            self.state = earlier;
        }
    }

    fn solve(&mut self, aim: Aim, budget: &Budget<'_>) -> Result<Option<Solution<usize>>> {
        let Some(solver) = &mut self.solver else { return Ok(None) };
        let found = solver.solve(&self.state, aim, budget);
        self.game.check_solver()?;
        let mut solution = Solution::new(found.player, found.bounds, found.best.and_then(|mv| self.index_of(mv)));
        solution.stopped = found.stopped;
        Ok(Some(solution))
    }

    fn search(&mut self, budget: Budget<'_>, listener: &dyn Fn(SearchInfo<'_>)) -> Result<Option<usize>> {
        let Some(agent) = &mut self.agent else { return Ok(None) };
        let chosen = agent.choose(&Turn { listener: Some(listener), ..Turn::new(&self.state, budget) })?;
        Ok(chosen.and_then(|mv| self.index_of(mv)))
    }

    fn simulate(&mut self, budget: &Budget<'_>) -> Vec<Candidate> {
        let (rules, mut tried) = (self.game.rules(), Vec::new());
        let Some((tree, mover)) = self.tree.as_mut().zip(rules.turn(&self.state)) else { return tried };
        let (best, moves) = (tree.search(&self.state, budget).best, rules.moves(&self.state));
        for root in tree.root_moves() {
            let Some(index) = moves.iter().position(|&mv| mv == root.mv) else { continue };
            let is_tried = root.visits > 0 || root.proven.is_some();
            let worth = if is_tried { simulated_worth(mover, root.reward, root.proven) } else { Worth::UNKNOWN };
            let error = if root.proven.is_some() { 0.0 } else { (root.visits.max(1) as f64).sqrt().recip() };
            tried.insert(if best == Some(root.mv) { 0 } else { tried.len() }, Candidate { index, worth, error });
        }
        tried
    }
}
