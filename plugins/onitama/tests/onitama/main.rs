//! Onitama's tests, as one program so that it is compiled once.

mod engine;
mod fixture;
mod kernels;
mod rules;
mod samples;
mod tablebases;

use search_core::words;
use search_core_onitama::{Deck, Onitama};

/// The rows of a file of known answers.
fn rows(file: &str) -> impl Iterator<Item = Vec<&str>> {
    file.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t').collect())
}

/// A game with cards named between commas.
fn game(cards: &str) -> Onitama {
    Onitama::new(&words(cards).collect::<Vec<_>>()).unwrap()
}

/// Cards so weak that even a lone master must often pass.
fn game_with_weak_cards() -> Onitama {
    let mut deck = Deck::default();
    for card in ["up:red:0,1", "leap:blue:0,2", "left:red:-1,0/-2,1", "back:blue:1,-1/1,0"] {
        deck.add(card.parse().unwrap()).unwrap();
    }
    Onitama::with_deck(deck, &["up", "leap", "left", "back", "tiger"]).unwrap()
}
