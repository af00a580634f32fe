//! A game's history as one seat may be told it.
//!
//! The true moves may hold secrets, and so may the choice between sending them and not. So each move of another seat is
//! replaced by the first legal move that gives this seat the same [view](Rules::view). What is told then depends only on
//! the seat's own moves and views. Where nothing is hidden, it is what was played.

use search_core::{Notation, Player, Rules, chance, words};

use super::START;
use crate::{Error, Result, Turn};

/// The most positions to try, in looking for moves that fit what a game has revealed.
const MAX_TRIES: usize = 1_000_000;

/// A game's [`position_for_programs`](crate::Game::position_for_programs).
pub(super) type WritePosition<R> = fn(&R, &<R as Rules>::State) -> Option<String>;

pub(super) struct VisibleHistory<R: Rules> {
    seat: Player,
    /// The true game: its first position, its moves and its last position.
    truth: Line<R>,
    /// How many of the true moves come before the turn's `start`.
    typed_plies: usize,
    /// What the seat is told: the text of a position, and a line from there.
    pub text: String,
    pub told: Line<R>,
}

pub(super) struct Line<R: Rules> {
    start: R::State,
    pub moves: Vec<R::Move>,
    end: R::State,
}

impl<R: Rules> Line<R> {
    fn at(state: R::State) -> Self {
        Self { start: state.clone(), moves: Vec::new(), end: state }
    }

    fn play(&mut self, rules: &R, mv: R::Move) {
        rules.play(&mut self.end, mv);
        self.moves.push(mv);
    }
}

/// What a seat knows of one ply.
struct Ply<R: Rules> {
    own_move: Option<R::Move>,
    view_after: R::State,
}

impl<R: Notation> VisibleHistory<R> {
    /// The history of `turn` for `seat`. It goes on from `earlier` where that is of the same game.
    pub(super) fn of(
        rules: &R,
        write: WritePosition<R>,
        turn: &Turn<'_, R>,
        seat: Player,
        earlier: Option<Self>,
    ) -> Result<Self> {
        let mut history = match earlier.filter(|earlier| earlier.seat == seat && earlier.leads_to(rules, turn)) {
            Some(earlier) => earlier,
            None => {
                let typed = turn.start_text.and_then(|text| moves_to(rules, text, turn.start));
                let start = if typed.is_some() { rules.start() } else { turn.start.clone() };
                let (text, told) = describe_start(rules, write, &start, turn.start_text, seat)?;
                let typed = typed.unwrap_or_default();
                let (truth, told) = (Line::at(start), Line::at(told));
                let mut history = Self { seat, truth, typed_plies: typed.len(), text, told };
                history.follow(rules, write, &[&typed, turn.moves].concat())?;
                return Ok(history);
            }
        };
        history.follow(rules, write, &turn.moves[history.truth.moves.len() - history.typed_plies..])?;
        Ok(history)
    }

    /// Looks only at the new moves, since a game may have tens of thousands.
    fn leads_to(&self, rules: &R, turn: &Turn<'_, R>) -> bool {
        let mut state = self.truth.end.clone();
        let new_moves = turn.moves.get(self.truth.moves.len() - self.typed_plies..);
        new_moves.is_some_and(|moves| moves.iter().all(|&mv| rules.try_play(&mut state, mv).is_ok()))
            && state == *turn.state
    }

    fn follow(&mut self, rules: &R, write: WritePosition<R>, moves: &[R::Move]) -> Result {
        let mut fits = true;
        for &mv in moves {
            let ply = observe(rules, self.seat, &mut self.truth, mv);
            let found = fits.then(|| self.fitting(rules, &self.told.end, &ply).next()).flatten();
            fits = found.is_some();
            found.into_iter().for_each(|(mv, _)| self.told.play(rules, mv));
        }
        // Something has been revealed, which a move that was told before contradicts.
        if !fits {
            let view = rules.view(&self.truth.end, self.seat);
            match write(rules, &view) {
                Some(text) => (self.text, self.told) = (text, Line::at(view)),
                None => self.told = self.search(rules).ok_or_else(needs_position_text)?,
            }
        }
        Ok(())
    }

    /// The moves from `state` that fit `ply`, each with the position after it. The seat's own comes first.
    fn fitting<'a>(
        &self,
        rules: &'a R,
        state: &R::State,
        ply: &'a Ply<R>,
    ) -> impl Iterator<Item = (R::Move, R::State)> + use<'a, R> {
        let (seat, state, mut moves) = (self.seat, state.clone(), rules.moves(state).to_vec());
        moves.retain(|&mv| !chance::is_impossible(rules, &state, mv));
        moves.sort_by_key(|&mv| Some(mv) != ply.own_move);
        let after = moves.into_iter().map(move |mv| (mv, rules.after(&state, mv)));
        after.filter(move |(_, next)| rules.view(next, seat) == ply.view_after)
    }

    /// The first line that fits every ply, by depth-first search.
    fn search(&self, rules: &R) -> Option<Line<R>> {
        let mut replay = Line::at(self.truth.start.clone());
        let plies: Vec<_> = self.truth.moves.iter().map(|&mv| observe(rules, self.seat, &mut replay, mv)).collect();
        let start = self.told.start.clone();
        let (mut choices, mut moves) = (vec![self.fitting(rules, &start, plies.first()?)], Vec::new());
        for _ in 0..MAX_TRIES {
            let Some((mv, end)) = choices.last_mut()?.next() else {
                choices.pop();
                moves.pop();
                continue;
            };
            moves.push(mv);
            match plies.get(moves.len()) {
                Some(ply) => choices.push(self.fitting(rules, &end, ply)),
                None => return Some(Line { start, moves, end }),
            }
        }
        None
    }
}

/// Plays `mv` in the true game.
fn observe<R: Rules>(rules: &R, seat: Player, truth: &mut Line<R>, mv: R::Move) -> Ply<R> {
    let own_move = (rules.turn(&truth.end) == Some(seat)).then_some(mv);
    truth.play(rules, mv);
    Ply { own_move, view_after: rules.view(&truth.end, seat) }
}

/// The moves that `text` lists, if they lead from the rules' start to `end`.
fn moves_to<R: Notation>(rules: &R, text: &str, end: &R::State) -> Option<Vec<R::Move>> {
    let mut line = Line::at(rules.start());
    for word in words(text) {
        line.play(rules, crate::luck::parse_possible_move(rules, &line.end, word).ok()?);
    }
    (line.end == *end).then_some(line.moves)
}

/// Text for a position that looks to `seat` as `start` does, and that position.
fn describe_start<R: Notation>(
    rules: &R,
    write: WritePosition<R>,
    start: &R::State,
    typed: Option<&str>,
    seat: Player,
) -> Result<(String, R::State)> {
    let view = rules.view(start, seat);
    if let Some(text) = write(rules, &view) {
        return Ok((text, view));
    }
    if view == rules.view(&rules.start(), seat) {
        return Ok((START.into(), rules.start()));
    }
    let typed = typed.filter(|_| view == *start && rules.is_known_to(start, seat) != Some(false));
    typed.map(|text| (text.into(), view)).ok_or_else(needs_position_text)
}

fn needs_position_text() -> Error {
    Error::input("a program cannot be told this position by its moves; the game needs `Notation::position_text`")
}
