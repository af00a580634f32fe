//! `probe`: values from a tablebase, with no search.

use std::io::Write;
use std::path::PathBuf;

use search_core::retrograde::{Content, Dense};
use search_core::{Notation, Rules};
use search_core_onitama::{BLUE, Onitama, RED, State};
use serde_json::json;

use super::cards::Cards;
use super::entries::Entries;
use super::saved::{self, SavedTablebase};
use super::tablebase::Summary;
use arena::files::{IgnoreClosedPipe, Lines};
use arena::options::Format;
use arena::{Bytes, Error, Result, Verb, note, terminal};

#[derive(clap::Args)]
pub(super) struct Probe {
    /// The folder that `tablebase --out` wrote
    #[arg(long = "table", value_name = "DIR")]
    tablebase: PathBuf,
    /// The position [default: none; print the tablebase's totals]
    #[arg(long, short, value_name = "TEXT")]
    position: Option<String>,
    /// Look up each line of this file, or of standard input for -
    #[arg(long, short, conflicts_with = "position")]
    file: Option<PathBuf>,
    /// First read the whole tablebase and compare it with its checksums
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    entries: Entries,
    /// Look up the start in each of the 30 deals of the five cards; with --position, that board and side to move
    #[arg(long, conflicts_with_all = ["file", "deal"])]
    deals: bool,
    #[command(flatten)]
    cards: Cards,
    #[command(flatten)]
    format: Format,
}

impl Verb for Probe {
    const NAME: &'static str = "probe";
    const ABOUT: &'static str = "Look up a position in an endgame tablebase";
    const EXAMPLE: &'static str = "--table tables -p '...../...../..R.b/r..../.B... r horse,ox crab,elephant boar'";

    fn run(self, out: &mut dyn Write) -> Result {
        let (mut tablebase, dealer) = saved::open(&self.tablebase, &self.cards)?;
        let rules = &dealer.game();
        let parse = |text| parse_covered(&tablebase, rules, text).map_err(|error| Error::at("--position", error));
        let position = self.position.as_deref().map(parse).transpose()?;
        if self.deals && position.is_none() {
            expect_covered(&tablebase, &rules.start()).map_err(|error| error.within("--deals needs 10 men"))?;
        }
        let mut checked = None;
        if self.check {
            self.entries.expect_suited(&tablebase)?;
            tablebase.check()?;
            checked = self.entries.check(&tablebase)?;
        }
        if self.deals {
            return self.answer_deals(&mut tablebase, rules, position, out);
        }
        if let Some((text, state)) = self.position.as_ref().zip(position) {
            return self.answer(&mut tablebase, text.trim(), &state, out);
        }
        let Some(path) = &self.file else {
            let summary = Summary::new(tablebase.game(), tablebase.content(), &tablebase.totals());
            note(format_args!("{}, in {}", summary.subject(), Bytes(tablebase.bytes())));
            let Some(checked) = checked.filter(|_| self.format.json) else {
                return summary.print(self.format.json, out);
            };
            let mut object = summary.json();
            object["checked"] = checked;
            return Ok(writeln!(out, "{object}")?);
        };
        // A closed pipe must not hide a bad line. A file is therefore read to its end, which a stream may not have.
        let out = if path.is_file() { &mut IgnoreClosedPipe(out) } else { out };
        let (mut lines, mut bad) = (Lines::open(path)?, 0);
        while let Some(text) = lines.next_position_for(rules)? {
            match text.and_then(|text| Ok((parse_covered(&tablebase, rules, &text)?, text))) {
                Ok((state, text)) => match self.answer(&mut tablebase, &text, &state, out) {
                    Err(Error::ClosedPipe) if bad > 0 => break,
                    answered => answered?,
                },
                Err(error) => {
                    bad += 1;
                    note(format_args!("error: {}: {error}", lines.place()));
                }
            }
        }
        if bad == 0 { Ok(()) } else { Err(Error::input(format_args!("lines that could not be looked up: {bad}"))) }
    }
}

/// Reads a position that the tablebase holds.
fn parse_covered(tablebase: &SavedTablebase, rules: &Onitama, text: &str) -> Result<State> {
    let state = rules.parse_position(text)?;
    saved::expect_cards(tablebase.game(), rules, &state)?;
    expect_covered(tablebase, &state).map(|()| state)
}

fn expect_covered(tablebase: &SavedTablebase, state: &State) -> Result {
    if state.winner().is_none() && tablebase.game().place(state).is_none() {
        let [red, blue] = [RED, BLUE].map(|who| state.pieces(who).count_ones());
        let most = tablebase.game().material();
        return Err(Error::input(format_args!(
            "the position is {red}v{blue}, outside the table, which goes up to {most}"
        )));
    }
    Ok(())
}

impl Probe {
    /// A line for each deal: the answer for `position` with those cards, or else for their start, and then that position.
    fn answer_deals(
        &self,
        tablebase: &mut SavedTablebase,
        rules: &Onitama,
        position: Option<State>,
        out: &mut dyn Write,
    ) -> Result {
        for game in tablebase.game().deals() {
            let state = position.map_or(game.start(), |position| position.with_cards_of(&game.start()));
            self.answer(tablebase, &rules.position_text(&state).unwrap_or_default(), &state, out)?;
        }
        Ok(())
    }

    fn answer(&self, tablebase: &mut SavedTablebase, text: &str, state: &State, out: &mut dyn Write) -> Result {
        let (answer, content) = (tablebase.probe(state)?, tablebase.content());
        let is_stored = content != Content::Draws || answer.payoff() == Some(0);
        let outcome = answer.outcome().filter(|_| is_stored).map_or("decisive".into(), |outcome| outcome.to_string());
        let plies = answer.plies().filter(|_| is_stored);
        let best = answer.best.map(|mv| tablebase.game().rules().move_text(mv));
        if self.format.json {
            writeln!(out, "{}", json!({ "position": text, "outcome": outcome, "plies": plies, "move": best }))?;
        } else if terminal::is_active() {
            let named = terminal::result_text(tablebase.game().rules(), answer.player, answer.bounds);
            let result = if outcome == "decisive" { &outcome } else { &named };
            let (plies, best) = (plies.map_or("-".into(), |plies| plies.to_string()), best.unwrap_or("-".into()));
            let cells =
                [("Result", 9, &**result), ("Plies", 0, &plies), ("Best move", 14, &best), ("Position", 0, text)];
            terminal::write_row(&cells[..3 + usize::from(self.deals || self.file.is_some())], out)?;
        } else {
            let plies = plies.map_or("-".into(), |plies| plies.to_string());
            let position = if self.deals { format!("\t{text}") } else { String::new() };
            writeln!(out, "{outcome}\t{plies}\t{}{position}", best.as_deref().unwrap_or("-"))?;
        }
        Ok(out.flush()?)
    }
}
