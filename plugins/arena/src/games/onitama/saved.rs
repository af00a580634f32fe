//! Opening a tablebase on disk, with the cards that it is for.

use std::path::Path;

use search_core::retrograde::{Dense, DiskFile, Folder, Manifest, Tablebase, Tier};
use search_core::{ParseError, Rules};
use search_core_onitama::{CardId, Endgames, Onitama, State};

use super::cards::{Cards, Dealer};
use arena::{Error, Result};

pub(super) type SavedTablebase = Tablebase<Endgames, DiskFile>;

/// A search probes a row for each placing of one side's pieces that it meets, and with 10 men a row is megabytes.
const CACHED_ROWS: usize = 256;
const LEAST_CACHE_BYTES: usize = 16 << 20;

/// Opens a tablebase, and the game that it is for, dealt as `cards` say.
pub(super) fn open(path: &Path, cards: &Cards) -> Result<(SavedTablebase, Dealer)> {
    let folder = Folder::new(path);
    let endgames = Endgames::of_table(&Manifest::read(&folder)?, cards.deck()?);
    let tablebase = Tablebase::open(endgames.map_err(|error| Error::at(path.display(), error))?, &folder)?;
    let longest_row = tablebase.game().tiers().iter().map(Tier::row_words).max().unwrap_or(0);
    let tablebase = tablebase.with_cache((CACHED_ROWS * longest_row * size_of::<u64>()).max(LEAST_CACHE_BYTES));
    let endgames = tablebase.game();
    let dealer = cards.dealer(endgames.rules().deck().clone(), Some(names(endgames.rules(), endgames.cards())))?;
    let rules = &dealer.undealt;
    expect_cards(endgames, rules, &rules.start()).map_err(|error| Error::at(cards.option(), error))?;
    Ok((tablebase, dealer))
}

fn names(rules: &Onitama, cards: [CardId; 5]) -> [&str; 5] {
    cards.map(|card| rules.deck().cards()[card.index()].name())
}

/// Refuses a position of `rules` with other cards than those of `endgames`.
pub(super) fn expect_cards(endgames: &Endgames, rules: &Onitama, state: &State) -> Result<(), ParseError> {
    if endgames.has_cards_of(state) {
        return Ok(());
    }
    let mut found = names(rules, state.cards());
    found.sort_unstable();
    let (found, held) = (found.join(","), names(rules, endgames.cards()).join(","));
    Err(ParseError::new(format_args!("the table is for the cards {held}, not {found}")))
}
