//! The game in progress for `play`, behind a trait that names no game.

use std::path::PathBuf;
use std::time::Instant;

use search_core::chance::possible_moves;
use search_core::{Budget, Notation, ParseError, Player, Rules};

use crate::engine::move_texts;
use crate::flags::SearchOptions;
use crate::luck::Luck;
use crate::valuation::{Analyst, GameCursor};
use crate::verbs::status;
use crate::{Agent, Ending, Engine, Game, History, MoveOf, PlayerSpec, Result, StateOf, Turn, files, terminal};

/// A position, the moves that led to it, and the agents that play it. Moves are text.
pub(super) trait Board {
    fn seats(&self) -> u8;
    fn can_repeat(&self) -> bool;
    fn has_chance(&self) -> bool;
    fn player_name(&self, who: Player) -> String;
    fn turn(&self) -> Option<Player>;
    fn status(&self) -> String;
    /// The position as `viewer` may see it, or all of it.
    fn diagram(&self, viewer: Option<Player>) -> String;
    fn position_text(&self) -> Option<String>;
    fn legal_moves(&self) -> Vec<String>;
    fn moves_played(&self) -> Vec<String>;

    fn play(&mut self, text: &str) -> Result<(), ParseError>;
    /// Plays chance's move by the luck of `seed`. It returns the outcome, unless that is hidden from one of `viewers`.
    fn roll(&mut self, seed: u64, viewers: &[Player]) -> Result<Option<String>>;
    /// Takes back every move after the first `plies`.
    fn rewind(&mut self, plies: usize);

    /// Builds an agent, and returns its index.
    fn add_agent(&mut self, spec: &PlayerSpec, options: &SearchOptions) -> Result<usize>;
    /// An agent's move, which is not yet played. `None` is a resignation.
    fn choose(&mut self, agent: usize, budget: Budget<'_>) -> Result<Option<String>>;
    /// Plays the move last chosen if it is legal, and says whether it was.
    fn play_chosen(&mut self) -> bool;
    /// In words, what the move last chosen is worth to the mover, from what that player may see.
    fn value_chosen(&self, options: &SearchOptions, budget: Budget<'_>) -> Result<Option<String>>;

    /// Writes the game from its first move to the file that `name` chooses, given the format's extension.
    fn save(&self, players: &[String], ending: Ending, name: &dyn Fn(&str) -> PathBuf) -> Result<PathBuf>;
}

pub(super) struct GameBoard<G: Game> {
    game: G,
    /// What was played before `start`.
    earlier: History<G::Rules>,
    start: StateOf<G>,
    start_text: Option<String>,
    moves: Vec<MoveOf<G>>,
    state: StateOf<G>,
    agents: Vec<Agent<G::Rules>>,
    chosen: Option<MoveOf<G>>,
}

impl<G: Game> GameBoard<G> {
    pub(super) fn new(game: G, start: StateOf<G>, earlier: History<G::Rules>) -> Self {
        let typed = || earlier.start_text.clone().filter(|_| earlier.moves.is_empty());
        let start_text = earlier.list(game.rules()).or_else(typed);
        Self {
            game,
            earlier,
            state: start.clone(),
            start,
            start_text,
            moves: Vec::new(),
            agents: Vec::new(),
            chosen: None,
        }
    }

    fn push(&mut self, mv: MoveOf<G>) {
        self.game.rules().play(&mut self.state, mv);
        self.moves.push(mv);
    }
}

impl<G: Game> Board for GameBoard<G> {
    fn seats(&self) -> u8 {
        self.game.rules().players()
    }

    fn can_repeat(&self) -> bool {
        self.game.rules().can_repeat()
    }

    fn has_chance(&self) -> bool {
        self.game.rules().has_chance()
    }

    fn player_name(&self, who: Player) -> String {
        self.game.rules().player_name(who)
    }

    fn turn(&self) -> Option<Player> {
        self.game.rules().turn(&self.state)
    }

    fn status(&self) -> String {
        status(self.game.rules(), &self.state)
    }

    fn diagram(&self, viewer: Option<Player>) -> String {
        let rules = self.game.rules();
        terminal::diagram(&self.game, viewer.map(|who| rules.view(&self.state, who)).as_ref().unwrap_or(&self.state))
    }

    fn position_text(&self) -> Option<String> {
        self.game.rules().position_text(&self.state)
    }

    fn legal_moves(&self) -> Vec<String> {
        move_texts(self.game.rules(), &self.game.rules().moves(&self.state))
    }

    fn moves_played(&self) -> Vec<String> {
        move_texts(self.game.rules(), &self.moves)
    }

    fn play(&mut self, text: &str) -> Result<(), ParseError> {
        self.game.rules().parse_move(&self.state, text).map(|mv| self.push(mv))
    }

    fn roll(&mut self, seed: u64, viewers: &[Player]) -> Result<Option<String>> {
        let (rules, moves) = (self.game.rules(), [&self.earlier.moves[..], &self.moves].concat());
        let outcome = Luck::after(rules, seed, &self.earlier.start, &moves).roll(rules, &self.state)?;
        let next = rules.after(&self.state, outcome);
        // It is no secret from a player whose view would be different after any other outcome.
        let is_seen_by = |&who: &Player| {
            let view = rules.view(&next, who);
            let mut others =
                possible_moves(rules, &self.state).into_iter().map(|other| rules.after(&self.state, other));
            others.all(|other| other == next || rules.view(&other, who) != view)
        };
        let text = viewers.iter().all(is_seen_by).then(|| rules.move_text(outcome));
        self.push(outcome);
        Ok(text)
    }

    fn rewind(&mut self, plies: usize) {
        self.moves.truncate(plies);
        self.state = self.start.clone();
        for &mv in &self.moves {
            self.game.rules().play(&mut self.state, mv);
        }
    }

    fn add_agent(&mut self, spec: &PlayerSpec, options: &SearchOptions) -> Result<usize> {
        self.agents.push(Agent::new(&self.game, spec, options)?);
        Ok(self.agents.len() - 1)
    }

    fn choose(&mut self, agent: usize, budget: Budget<'_>) -> Result<Option<String>> {
        let (agent, started) = (&mut self.agents[agent], Instant::now());
        let turn = Turn { start_text: self.start_text.as_deref(), ..Turn::new(&self.state, budget) };
        self.chosen = agent.choose(&Turn { start: &self.start, moves: &self.moves, ..turn })?;
        agent.charge_clock(started.elapsed());
        Ok(self.chosen.map(|mv| self.game.rules().move_text(mv)))
    }

    fn play_chosen(&mut self) -> bool {
        let legal = self.chosen.take().filter(|&mv| self.game.rules().is_legal(&self.state, mv));
        legal.map(|mv| self.push(mv)).is_some()
    }

    fn value_chosen(&self, options: &SearchOptions, budget: Budget<'_>) -> Result<Option<String>> {
        let Some((mover, mv)) = self.turn().zip(self.chosen) else { return Ok(None) };
        let view = self.game.rules().view(&self.state, mover);
        let is_hidden = view != self.state;
        let mut cursor = GameCursor::new(&self.game, view, &PlayerSpec::named("engine"), options)?;
        let Some(index) = cursor.index_of(mv) else { return Ok(None) };
        let mut analyst = Analyst::new(&mut cursor, budget, options.seed);
        let worth = analyst.assess_move(mover, index)?;
        Ok(Some(analyst.wording.in_full(if is_hidden { worth.unproven() } else { worth }, mover)))
    }

    fn save(&self, players: &[String], ending: Ending, name: &dyn Fn(&str) -> PathBuf) -> Result<PathBuf> {
        let mut history = self.earlier.clone();
        history.moves.extend(&self.moves);
        history.players = players.to_vec();
        let record = history.into_record(self.game.rules(), self.state.clone(), ending);
        let (extension, contents) = self.game.write_record(&record)?;
        let path = name(extension);
        files::write(&path, contents).map(|()| path)
    }
}
