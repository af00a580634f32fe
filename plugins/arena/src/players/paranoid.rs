//! A two-player search as a player of a game with more seats.

use search_core::{Paranoid, Player, Rules};

use super::Settings;
use crate::{Engine, Error, Result, SearchInfo, Turn};

/// One engine for each seat, which takes all the others for its opponent.
pub(crate) struct ParanoidEngine<R, E> {
    rules: R,
    seats: Vec<E>,
}

impl<R: Rules + Clone, E> ParanoidEngine<R, E> {
    /// `build` makes each engine, with its share of the memory.
    pub(crate) fn new(
        rules: &R,
        settings: &mut Settings,
        build: impl Fn(Paranoid<R>, &mut Settings) -> Result<E>,
    ) -> Result<Self> {
        settings.memory /= usize::from(rules.players());
        let (unread, mut seats) = (settings.clone(), Vec::new());
        for seat in (0..rules.players()).map(Player::new) {
            *settings = unread.clone();
            seats.push(build(Paranoid::new(rules.clone(), seat).map_err(Error::input)?, settings)?);
        }
        Ok(Self { rules: rules.clone(), seats })
    }
}

impl<R: Rules, E: Engine<Paranoid<R>>> Engine<R> for ParanoidEngine<R, E> {
    fn choose(&mut self, turn: &Turn<'_, R>) -> Result<Option<R::Move>> {
        let relay = |info: SearchInfo<'_>| turn.listener.into_iter().for_each(|listener| listener(&as_guarantee(info)));
        let mut own = Turn::new(turn.state, turn.budget);
        (own.start, own.moves, own.clock) = (turn.start, turn.moves, turn.clock);
        own.listener = Some(&relay);
        self.seats[self.rules.side_to_move(turn.state).index()].choose(&own)
    }

    fn new_game(&mut self, seed: u64) -> Result {
        self.seats.iter_mut().try_for_each(|engine| engine.new_game(seed))
    }
}

/// A win against all the others is a win. Anything less is only the least that the seat can get, since they need not
/// combine.
fn as_guarantee(info: SearchInfo<'_>) -> Vec<(&'static str, serde_json::Value)> {
    let mut info = info.to_vec();
    if !info.iter().any(|(name, value)| *name == "outcome" && value == "win") {
        info.retain(|(name, _)| !["outcome", "plies"].contains(name));
        info.iter_mut().filter(|(name, _)| *name == "payoff").for_each(|(name, _)| *name = "at_least");
    }
    info
}
