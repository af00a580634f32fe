//! A review as JSON, as lines for a script, or as a table for a terminal.

use std::io::Write;

use console::measure_text_width;
use search_core::Player;
use serde_json::{Value, json};

use super::About;
use super::review::{Mistake, Ply, Review};
use crate::flags::Format;
use crate::{Result, terminal};

pub(super) fn write(review: &Review, about: &About, format: Format, out: &mut dyn Write) -> Result {
    if terminal::is_active() && !format.json {
        return write_table(review, about, out);
    }
    for (number, ply) in (1..).zip(&review.plies) {
        if format.json {
            writeln!(out, "{}", object(review, number, ply, about.comment(number)))?;
            continue;
        }
        let [before, after] = [ply.before, ply.after].map(|worth| review.wording.plain(worth));
        let (player, best) = (review.wording.name(ply.mover), ply.best.as_deref().unwrap_or("-"));
        let mistake =
            ply.mistake.map_or("-", |mistake| if mistake == Mistake::Proven { "mistake" } else { "~mistake" });
        writeln!(out, "{number}\t{player}\t{}\t{best}\t{before}\t{after}\t{mistake}", ply.played)?;
    }
    Ok(())
}

fn object(review: &Review, number: usize, ply: &Ply, comment: Option<String>) -> Value {
    let mut object = json!({
        "ply": number,
        "player": review.wording.name(ply.mover),
        "played": ply.played,
        "best": ply.best,
        "values_for": review.wording.name(ply.seat),
        "mistake": ply.mistake.is_some(),
        "mistake_proven": ply.mistake == Some(Mistake::Proven),
        "comment": comment,
    });
    for (when, worth) in [("before", ply.before), ("after", ply.after)] {
        object[when] = worth.outcome_word().into();
        worth.details().into_iter().for_each(|(name, value)| object[format!("{when}_{name}")] = value);
    }
    object
}

fn write_table(review: &Review, about: &About, out: &mut dyn Write) -> Result {
    const HEADINGS: [&str; 6] = ["Ply", "Player", "Played", "Best", "Before", "After"];
    let wording = &review.wording;
    let row = |(number, ply): (usize, &Ply)| {
        let best = ply.best.clone().filter(|best| *best != ply.played).unwrap_or_default();
        let [before, after] = [ply.before, ply.after].map(|worth| wording.named(worth, ply.seat));
        [number.to_string(), wording.name(ply.mover).into(), ply.marked(), best, before, after]
    };
    let rows: Vec<[String; 6]> = (1..).zip(&review.plies).map(row).collect();
    let widths: [usize; 6] =
        std::array::from_fn(|column| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0));
    for row in &rows {
        let cells: [_; 6] = std::array::from_fn(|column| (HEADINGS[column], widths[column], &*row[column]));
        terminal::write_row(&cells, out)?;
    }
    writeln!(out, "\n{}.", terminal::printable(about.result.trim_end_matches('.')))?;
    for seat in 0..wording.seats.len() {
        writeln!(out, "{}", terminal::printable(&about.summary(review, Player::new(seat as u8))))?;
    }
    writeln!(out, "\n?? is a proven mistake, and ? a probable one. Best is empty where it was played.")?;
    if review.plies.iter().any(|ply| ply.before.outcome().is_none() || ply.after.outcome().is_none()) {
        writeln!(out, "{}", wording.key())?;
    }
    Ok(())
}

impl Ply {
    /// The move with the usual sign for a mistake.
    pub(super) fn marked(&self) -> String {
        let sign = self.mistake.map_or("", |mistake| if mistake == Mistake::Proven { " ??" } else { " ?" });
        format!("{}{sign}", self.played)
    }
}

impl About {
    /// All that is said after so many `plies`.
    pub(super) fn comment(&self, plies: usize) -> Option<String> {
        let texts: Vec<&str> = self.comments.iter().filter(|(ply, _)| *ply == plies).map(|(_, text)| &**text).collect();
        (!texts.is_empty()).then(|| texts.join("\n"))
    }

    /// A seat, its player, and where that went wrong.
    pub(super) fn summary(&self, review: &Review, seat: Player) -> String {
        let name = self.players.get(seat.index()).filter(|name| !name.is_empty());
        let who = review.wording.name(seat).to_owned() + &name.map_or(String::new(), |name| format!(" ({name})"));
        let own = review.mistakes().filter(|(_, ply)| ply.mover == seat);
        match &own.map(|(number, _)| number.to_string()).collect::<Vec<_>>()[..] {
            [] => format!("{who}: no mistake found."),
            [only] => format!("{who}: 1 mistake, at ply {only}."),
            plies => format!("{who}: {} mistakes, at plies {}.", plies.len(), plies.join(", ")),
        }
    }
}
