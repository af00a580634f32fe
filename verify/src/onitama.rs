//! `verify onitama`: a tablebase with distances (DTM), confirmed entry by entry.
//!
//! If every entry is what one step of the rules makes of the entries that follow it, the tablebase is right: wins and
//! losses by induction on their distance, and draws because no line from one is forced into either.

use std::num::NonZeroUsize;
use std::thread;

use arena::options::Deal;
use arena::{Error, Result};
use clap::builder::RangedU64ValueParser;
use search_core::retrograde::{Builder, Content, InMemory, Tablebase};
use search_core::threads::for_each_job;
use search_core::{Budget, Notation, Outcome, Random, Rules, Value, words};
use search_core_onitama::reference::{Board, PlainOnitama};
use search_core_onitama::{CardSet, Endgames, LaneKernel, Material, Onitama, State};

use crate::report::{How, Report, ensure};

/// The positions that a thread takes at a time.
const CHUNK: usize = 1 << 12;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The five cards [default: boar,crab,elephant,horse,ox]
    #[arg(long, value_name = "A,B,C,D,E")]
    cards: Option<String>,
    /// Take the cards of this set, from 0 to 2347
    #[arg(long, value_name = "NUMBER", value_parser = CardSet::parse_number, conflicts_with = "cards")]
    set: Option<(usize, CardSet)>,
    /// Take five of the base cards: at random, or by a seed
    #[arg(long, value_name = "random|SEED", conflicts_with_all = ["cards", "set"])]
    deal: Option<Deal>,
    /// The most pieces: 2 or 4
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u32).range(2..=4))]
    men: u32,
    /// Threads to build and check on [default: one a core]
    #[arg(long, value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    threads: Option<usize>,
}

impl Options {
    /// The names of the five cards, between commas.
    fn cards(&self) -> String {
        let base = Onitama::default();
        let dealt = self.deal.and_then(|deal| base.redealt(&base.deck().ids(), &mut Random::new(deal.seed(None))));
        let dealt =
            dealt.map(|game| game.start().cards().map(|card| base.deck().cards()[card.index()].name()).join(","));
        let chosen = self.cards.clone().or(self.set.map(|(_, set)| set.to_string())).or(dealt);
        chosen.unwrap_or_else(|| "boar,crab,elephant,horse,ox".into())
    }

    pub(crate) fn prove(self, report: &mut Report<'_>) -> Result {
        let threads = self
            .threads
            .and_then(NonZeroUsize::new)
            .or_else(|| thread::available_parallelism().ok())
            .unwrap_or(NonZeroUsize::MIN);
        let cards = self.cards();
        let game = Onitama::new(&words(&cards).collect::<Vec<_>>()).map_err(|error| Error::at("--cards", error))?;
        let endgames = Endgames::new(&game, Material::men(self.men).map_err(|error| Error::at("--men", error))?);
        let mut files = InMemory::default();
        let builder = Builder::new(&endgames, &LaneKernel::new(&endgames)?)
            .with_content(Content::Distances)
            .with_threads(threads)
            .build(&mut files, &Budget::unlimited());
        let totals = builder.map_err(Error::input)?;

        let values = read_values(&endgames, &files, threads)?;
        confirm(&PlainOnitama::from(&game), &endgames, &values, threads)?;
        report.statement(
            format!("all {} distances of {cards} up to {} men are right", values.len(), self.men),
            How::Exhaustive,
            "each entry follows from one step of a plain model of the rules",
        )?;

        let count = |outcome| values.iter().filter(|value| value.outcome() == outcome).count() as u64;
        let counts @ [wins, losses, draws] = [Outcome::Win, Outcome::Loss, Outcome::Draw].map(count);
        let longest = values.iter().filter(|value| value.payoff() > 0).filter_map(|value| value.plies()).max();
        ensure((counts, longest) == ([totals.wins, totals.losses, totals.draws], totals.longest_win), || {
            format!("the build reported {totals:?}, but its entries count {counts:?}")
        })?;
        let longest = longest.unwrap_or(0);
        report.statement(
            format!("there are {wins} wins, {losses} losses and {draws} draws; the longest win takes {longest} plies"),
            How::Exhaustive,
            "the entries were counted, and agree with the totals of the build",
        )
    }
}

/// The value of every position, in the order of the index.
fn read_values(endgames: &Endgames, files: &InMemory, threads: NonZeroUsize) -> Result<Vec<Value>> {
    let open = |_| Tablebase::open(endgames.clone(), files).map_err(Error::input);
    let mut readers = (0..threads.get()).map(open).collect::<Result<Vec<_>>>()?;
    let mut values = vec![Value::DRAW; endgames.count() as usize];
    let chunks = (0..).step_by(CHUNK).zip(values.chunks_mut(CHUNK));
    for_each_job(&mut readers, chunks, |tablebase, (first, chunk)| {
        (first..).zip(chunk).try_for_each(|(index, value)| {
            let bounds = tablebase.value(&position(endgames, index)?).map_err(Error::input)?;
            *value = bounds.value().ok_or_else(|| Error::False("an entry has no distance".into()))?;
            Ok::<_, Error>(())
        })
    })?;
    Ok(values)
}

/// Compares each of `values`, which are in the order of the index, with one step of the model.
fn confirm(model: &PlainOnitama, endgames: &Endgames, values: &[Value], threads: NonZeroUsize) -> Result {
    let check = |index: u64| {
        let state = &position(endgames, index)?;
        // A position outside the tablebase gets a value that no entry can agree with.
        let entry = |next: &State| endgames.index(next).map_or(Value::MIN, |index| values[index as usize]);
        let (found, expected) = (entry(state), model.step_value(&Board::from(state), entry));
        ensure(endgames.index(state) == Some(index) && found == expected, || {
            let text = model.position_text(&state.into()).unwrap_or_default();
            format!("{text}: the table has {found:?}, but one step of the rules gives {expected:?}")
        })
    };
    let chunks = (0..endgames.count()).step_by(CHUNK).map(|first| first..endgames.count().min(first + CHUNK as u64));
    for_each_job(&mut vec![(); threads.get()], chunks, |(), mut indices| indices.try_for_each(check))
}

fn position(endgames: &Endgames, index: u64) -> Result<State> {
    endgames.nth(index).ok_or_else(|| Error::False(format!("no position has the index {index}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_true_tablebase_passes_and_one_wrong_entry_fails() {
        let model = PlainOnitama::from(&Onitama::default());
        let endgames = Endgames::new(&Onitama::default(), Material::men(2).unwrap());
        let mut files = InMemory::default();
        Builder::new(&endgames, &LaneKernel::new(&endgames).unwrap())
            .with_content(Content::Distances)
            .build(&mut files, &Budget::unlimited())
            .unwrap();
        let threads = NonZeroUsize::new(3).unwrap();
        let mut values = read_values(&endgames, &files, threads).unwrap();
        assert!(confirm(&model, &endgames, &values, threads).is_ok());
        values[9_000] = values[9_000].delayed(2);
        assert!(matches!(confirm(&model, &endgames, &values, threads), Err(Error::False(_))));
    }
}
