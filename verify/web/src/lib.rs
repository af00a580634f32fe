//! A web page in which a person plays against the searches of search-core. `games.rs` says which games.
//!
//! These are the functions that the page calls. Each answers with JSON, which the page reads through [`answer`].

pub mod board;
pub mod clock;
pub mod engine;
pub mod session;

mod games;

use std::cell::RefCell;
use std::time::Duration;

use search_core::Player;
use serde::Serialize;

use crate::session::Session;

/// One choice in the page's list of games.
pub struct Game {
    /// Its name there.
    pub title: &'static str,
    /// The rules, in a sentence or two.
    pub help: &'static str,
    /// Makes a [`GameSession`](session::GameSession) for it.
    pub open: fn() -> Opened,
}

/// A game that is ready to play, or why it is not.
pub type Opened = Result<Box<dyn Session>, Box<dyn std::error::Error>>;

thread_local! {
    static SESSION: RefCell<Option<Box<dyn Session>>> = const { RefCell::new(None) };
    static ANSWER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// The address of the last answer. Each other function returns its length.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> *const u8 {
    ANSWER.with_borrow(|answer| answer.as_ptr())
}

/// Answers with the title and the help of each game.
#[unsafe(no_mangle)]
pub extern "C" fn list_games() -> usize {
    respond(Ok(games::GAMES.iter().map(|game| [game.title, game.help]).collect::<Vec<_>>()))
}

/// Opens the game at `index` of that list, with the person in the first seat.
#[unsafe(no_mangle)]
pub extern "C" fn open(index: usize, seed: u32) -> usize {
    // WebAssembly never gives memory back, so the last engine's is freed for the next to use.
    SESSION.set(None);
    match games::GAMES.get(index).ok_or("there is no such game".into()).and_then(|game| (game.open)()) {
        Ok(session) => SESSION.set(Some(session)),
        Err(error) => return respond::<()>(Err(error.to_string())),
    }
    restart(0, seed)
}

/// Starts the open game again, with the person in `seat`.
#[unsafe(no_mangle)]
pub extern "C" fn restart(seat: u8, seed: u32) -> usize {
    change(|session| session.restart(Player::new(seat), seed.into()))
}

/// Makes the person's move, by its index among the legal ones.
#[unsafe(no_mangle)]
pub extern "C" fn play(index: usize) -> usize {
    change(|session| session.play(index))
}

/// Takes back the person's last move, and all that followed it.
#[unsafe(no_mangle)]
pub extern "C" fn undo() -> usize {
    change(|session| {
        session.undo();
        Ok(())
    })
}

/// Lets the engine think for one slice. It moves if it is sure, or if it `must_move`.
#[unsafe(no_mangle)]
pub extern "C" fn think(milliseconds: u32, must_move: bool) -> usize {
    change(|session| session.think(Duration::from_millis(milliseconds.into()), must_move))
}

/// Answers with the view of the game after `action`.
fn change(action: impl FnOnce(&mut dyn Session) -> Result<(), String>) -> usize {
    respond(SESSION.with_borrow_mut(|session| {
        let session = session.as_deref_mut().ok_or("no game is open")?;
        action(session).map(|()| session.view())
    }))
}

fn respond<T: Serialize>(result: Result<T, String>) -> usize {
    ANSWER.set(serde_json::to_vec(&result).expect("an answer has no map, so it is always JSON"));
    ANSWER.with_borrow(Vec::len)
}
