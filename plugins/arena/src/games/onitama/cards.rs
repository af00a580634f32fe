//! The options that choose the cards.

use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use search_core::{Random, Rules, words};
use search_core_onitama::{Card, CardId, Deck, Onitama};

use super::deck::read_deck;
use super::tablebase::Numbered;
use arena::options::Deal;
use arena::{Error, Result, note};

#[derive(Args)]
pub(super) struct Cards {
    /// Red's two cards, Blue's two and the spare, of the base game or Sensei's Path [default: ox,boar,horse,elephant,crab]
    #[arg(long, value_name = "A,B,C,D,E")]
    cards: Option<String>,
    /// Take the cards of this set, from 0 to 2347, in order of name
    #[arg(long, value_name = "NUMBER", conflicts_with = "cards")]
    pub(super) set: Option<Numbered>,
    /// Deal the five cards that were chosen, or else five of the base cards and your own: at random, or by a seed
    #[arg(long, value_name = "random|SEED")]
    deal: Option<Deal>,
    /// Define a card of your own, such as newt:red:-1,2/1,2/0,-1; a step is right,forward
    #[arg(long, value_name = "NAME:STAMP:STEPS")]
    card: Vec<Card>,
    /// Define the cards in this file, one a line: name, stamp and steps
    #[arg(long, value_name = "FILE")]
    deck: Option<PathBuf>,
    #[command(flatten)]
    seed: VerbSeed,
}

/// The verb's own `--seed`, if it has one and that was given.
struct VerbSeed(Option<u64>);

impl FromArgMatches for VerbSeed {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let seed = matches.try_get_one("seed").ok().flatten().copied();
        Ok(Self(seed.filter(|_| matches.value_source("seed") == Some(ValueSource::CommandLine))))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}

impl Args for VerbSeed {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}

/// The cards that the options chose, and how they are dealt.
pub(super) struct Dealer {
    /// The game as it is without `--deal`.
    pub(super) undealt: Onitama,
    pool: Vec<CardId>,
    /// `--deal`, and the seed of the one deal that a single game gets.
    deal: Option<(Deal, u64)>,
}

impl Dealer {
    pub(super) fn game(&self) -> Onitama {
        self.deal.map_or_else(|| self.undealt.clone(), |(_, seed)| self.dealt(seed))
    }

    /// The game for a round of a match, if each gets a deal of its own.
    pub(super) fn game_of_round(&self, seed: u64) -> Option<Onitama> {
        matches!(self.deal, Some((Deal::Random, _))).then(|| self.dealt(seed))
    }

    fn dealt(&self, seed: u64) -> Onitama {
        self.undealt.redealt(&self.pool, &mut Random::new(seed)).expect("a pool has five cards or more")
    }

    /// Says what `--deal` gave, which the results may not show.
    pub(super) fn announce(&self) {
        if let Some((_, seed)) = self.deal {
            let game = self.game();
            let names = game.start().cards().map(|card| game.deck().cards()[card.index()].name());
            note(format_args!("--deal {seed} is --cards {}", names.join(",")));
        }
    }
}

impl Cards {
    /// The base cards and the user's own.
    pub(super) fn deck(&self) -> Result<Deck> {
        let mut deck = self.deck.as_deref().map_or_else(|| Ok(Deck::default()), read_deck)?;
        for card in &self.card {
            deck.add(card.clone()).map_err(|error| Error::at("--card", error))?;
        }
        Ok(deck)
    }

    /// The option that named the cards.
    pub(super) fn option(&self) -> &'static str {
        if self.set.is_some() { "--set" } else { "--cards" }
    }

    /// The cards that were named, or else `defaults`, or else any of `deck`.
    pub(super) fn dealer(&self, deck: Deck, defaults: Option<[&str; 5]>) -> Result<Dealer> {
        let listed = self.cards.as_deref().map(|list| words(list).collect());
        let chosen: Option<Vec<&str>> = listed.or(self.set.map(|set| set.set.names()).or(defaults).map(Vec::from));
        let names = chosen.as_deref().unwrap_or(&["ox", "boar", "horse", "elephant", "crab"]);
        let game = Onitama::with_deck(deck, names).map_err(|error| Error::at("--cards", error))?;
        let pool = if chosen.is_some() { game.start().cards().into() } else { game.deck().ids() };
        let deal = self.deal.map(|deal| (deal, deal.seed(self.seed.0)));
        Ok(Dealer { undealt: game.with_senseis_path(), pool, deal })
    }

    pub(super) fn default_game(&self) -> Result<Onitama> {
        let dealer = self.dealer(self.deck()?, None)?;
        dealer.announce();
        Ok(dealer.game())
    }
}
