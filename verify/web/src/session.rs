//! One game between a person and the engine, which takes every other seat.

use std::time::Duration;

use search_core::{Budget, Notation, Player, Random, Rules, chance};
use serde::Serialize;

use crate::board::Board;
use crate::clock::BrowserClock;
use crate::engine::Engine;

/// A [`GameSession`] of any game. An error is a message for the page.
pub trait Session {
    /// Starts again, with the person in `seat`.
    fn restart(&mut self, seat: Player, seed: u64) -> Result<(), String>;
    /// Makes the person's move, by its index among the legal ones.
    fn play(&mut self, index: usize) -> Result<(), String>;
    /// Takes back the person's last move, and all that followed it.
    fn undo(&mut self);
    /// Lets the engine think for a `slice` of time. It moves if it is sure, or if it `must_move`.
    fn think(&mut self, slice: Duration, must_move: bool) -> Result<(), String>;
    /// What the page shows.
    fn view(&self) -> View;
}

/// What the page shows.
#[derive(Serialize)]
pub struct View {
    status: Status,
    /// The number of moves made.
    ply: usize,
    /// The names of the seats.
    seats: Vec<String>,
    /// None if the game has only its diagram.
    board: Option<Board<usize>>,
    diagram: String,
    /// The person's legal moves.
    moves: Vec<String>,
    played: Vec<String>,
    /// What the engine last made of the position.
    thought: String,
    can_undo: bool,
}

/// For the person.
#[derive(Serialize)]
enum Status {
    ToMove,
    Waiting,
    Won,
    Lost,
    Drawn,
}

type Draw<R> = fn(&R, &<R as Rules>::State) -> Board<<R as Rules>::Move>;

/// A game with its engine, and the moves so far.
pub struct GameSession<R: Rules, E> {
    rules: R,
    engine: E,
    draw: Option<Draw<R>>,
    person: Player,
    state: R::State,
    /// Each earlier position, and the move made in it.
    history: Vec<(R::State, R::Move)>,
    dice: Random,
    /// Whether the engine has begun on this position.
    is_thinking: bool,
    thought: String,
}

impl<R: Notation, E: Engine<R>> GameSession<R, E> {
    /// A game that is shown as its diagram, with a button for each move.
    pub fn new(rules: R, engine: E) -> Self {
        let (state, history, dice, thought) = (rules.start(), Vec::new(), Random::new(0), String::new());
        Self { rules, engine, draw: None, person: Player::FIRST, state, history, dice, is_thinking: false, thought }
    }

    /// Shows the game as a board to click on.
    pub fn with_board(self, draw: Draw<R>) -> Self {
        Self { draw: Some(draw), ..self }
    }

    fn advance(&mut self, mv: R::Move) {
        self.history.push((self.state.clone(), mv));
        self.rules.play(&mut self.state, mv);
        self.is_thinking = false;
        if self.rules.turn(&self.state).is_none() {
            self.thought.clear();
        }
    }

    fn is_persons_turn(&self, state: &R::State) -> bool {
        self.rules.turn(state) == Some(self.person)
    }

    fn status(&self) -> Status {
        match self.rules.turn(&self.state) {
            Some(mover) if mover == self.person => Status::ToMove,
            Some(_) => Status::Waiting,
            None => match self.rules.payoff(&self.state, self.person) {
                1.. => Status::Won,
                0 => Status::Drawn,
                _ => Status::Lost,
            },
        }
    }
}

impl<R: Notation, E: Engine<R>> Session for GameSession<R, E> {
    fn restart(&mut self, seat: Player, seed: u64) -> Result<(), String> {
        if seat.index() >= self.rules.players().into() {
            return Err(format!("the game has no {seat}"));
        }
        (self.person, self.state, self.dice, self.is_thinking) = (seat, self.rules.start(), Random::new(seed), false);
        self.history.clear();
        self.thought.clear();
        self.engine.new_game(self.dice.bits());
        Ok(())
    }

    fn play(&mut self, index: usize) -> Result<(), String> {
        let mv = self.rules.moves(&self.state).get(index).copied().filter(|_| self.is_persons_turn(&self.state));
        mv.map(|mv| self.advance(mv)).ok_or_else(|| "that move is not yours to make".into())
    }

    fn undo(&mut self) {
        if let Some(ply) = self.history.iter().rposition(|(state, _)| self.is_persons_turn(state)) {
            (self.state, self.is_thinking) = (self.history[ply].0.clone(), false);
            self.history.truncate(ply);
            self.thought.clear();
        }
    }

    fn think(&mut self, slice: Duration, must_move: bool) -> Result<(), String> {
        match self.rules.turn(&self.state) {
            Some(Player::CHANCE) => {
                let outcome = chance::sample(&self.rules, &self.state, &mut self.dice);
                self.advance(outcome.map_err(|error| error.to_string())?);
            }
            Some(mover) if mover != self.person => {
                let seen = self.rules.view(&self.state, mover);
                if !std::mem::replace(&mut self.is_thinking, true) {
                    let earlier = self.history.iter().map(|(state, _)| self.rules.hash(state)).collect();
                    self.engine.begin(&seen, earlier);
                }
                let thought = self.engine.think(&seen, &Budget::unlimited().time(slice, &BrowserClock));
                let thought = thought.map_err(|stop| stop.to_string())?;
                self.thought = thought.summary;
                if must_move || thought.is_final || self.rules.count_moves(&self.state) == 1 {
                    self.advance(thought.best);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn view(&self) -> View {
        let (rules, seen) = (&self.rules, self.rules.view(&self.state, self.person));
        let moves = if self.is_persons_turn(&self.state) { rules.moves(&self.state).to_vec() } else { Vec::new() };
        // The others' moves may be the very thing that the view hides.
        let shown = if seen == self.state { &self.history[..] } else { &[] };
        View {
            status: self.status(),
            ply: self.history.len(),
            seats: (0..rules.players()).map(|seat| rules.player_name(Player::new(seat))).collect(),
            board: self.draw.map(|draw| draw(rules, &seen).with_indices(&moves)),
            diagram: rules.diagram(&seen),
            moves: moves.iter().map(|&mv| rules.move_text(mv)).collect(),
            played: shown.iter().map(|&(_, mv)| rules.move_text(mv)).collect(),
            thought: self.thought.clone(),
            can_undo: self.history.iter().any(|(state, _)| self.is_persons_turn(state)),
        }
    }
}
