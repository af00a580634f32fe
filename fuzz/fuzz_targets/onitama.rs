//! Onitama with published cards and custom ones, from the start and from any position.

#![no_main]

use search_core::{Notation, Rules};
use search_core_fuzz::{Input, agrees_with_model};
use search_core_onitama::reference::{Board, PlainOnitama};
use search_core_onitama::{BLUE, Card, Deck, Onitama, RED};

fn custom_card(input: &mut Input<'_>, name: &str) -> Card {
    let mut steps = Vec::from_iter((-2..=2).flat_map(|dx| (-2..=2).map(move |dy| (dx, dy))));
    steps.retain(|&step| step != (0, 0));
    let steps = Vec::from_iter((0..input.within(1..=Card::MAX_STEPS)).map(|_| input.draw(&mut steps)));
    Card::new(name, input.one_of(&[RED, BLUE]), &steps).unwrap()
}

fn board(input: &mut Input<'_>) -> String {
    let (mut squares, mut free) = (['.'; 25], Vec::from_iter(0..25));
    let captured: u8 = input.any();
    for (number, piece) in "rrrrbbbbRB".chars().enumerate() {
        if u32::from(captured) >> number & 1 == 0 {
            squares[input.draw(&mut free)] = piece;
        }
    }
    Vec::from_iter(squares.chunks(5).map(String::from_iter)).join("/")
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes);
    let mut deck = Deck::default();
    let published = Onitama::default().with_senseis_path();
    let mut unused = Vec::from_iter(published.deck().cards().iter().map(|card| card.name().to_owned()));
    let names = ["v", "w", "x", "y", "z"].map(|name| {
        if input.any() {
            deck.add(custom_card(&mut input, name)).unwrap();
            return name.to_owned();
        }
        input.draw(&mut unused)
    });
    let rules = Onitama::with_deck(deck, &names.each_ref().map(String::as_str)).unwrap();
    let mut start = rules.start();
    if input.any() {
        let text = format!("{} {} {}", board(&mut input), input.one_of(&['r', 'b']), names.join(","));
        // A board on which both sides have won is refused.
        start = rules.parse_position(&text).unwrap_or(start);
    }
    let mut laws = agrees_with_model(rules.clone(), PlainOnitama::from(&rules), start, |state| Board::from(state));
    laws.check(input.rest(24)).unwrap();
});
