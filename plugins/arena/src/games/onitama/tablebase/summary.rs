//! A tablebase's totals, as they are printed and as a batch keeps them.

use std::io::Write;

use search_core::retrograde::{Content, Dense, Totals};
use search_core_onitama::{Endgames, Material};
use serde_json::json;

use arena::{Result, terminal};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in super::super) struct Summary {
    pub(super) cards: String,
    pub(super) material: Material,
    pub(super) content: String,
    /// Positions, wins, losses and draws.
    pub(super) counts: [u64; 4],
    pub(super) longest_win: Option<u32>,
}

pub(super) fn content_name(content: Content) -> &'static str {
    match content {
        Content::Distances => "distances",
        Content::Draws => "draws",
        _ => "outcomes",
    }
}

impl Summary {
    pub(in super::super) fn new(endgames: &Endgames, content: Content, totals: &Totals) -> Self {
        Self {
            cards: endgames.cards().map(|card| endgames.rules().deck().cards()[card.index()].name()).join(","),
            material: endgames.material(),
            content: content_name(content).into(),
            counts: [totals.positions, totals.wins, totals.losses, totals.draws],
            longest_win: totals.longest_win,
        }
    }

    pub(in super::super) fn subject(&self) -> String {
        format!("{} of {} up to {}", self.content, self.cards, self.material)
    }

    /// Positions, wins, losses, draws and the longest win, between tabs.
    pub(super) fn figures(&self) -> String {
        let [positions, wins, losses, draws] = self.counts;
        let longest = self.longest_win.map_or("-".into(), |plies| plies.to_string());
        format!("{positions}\t{wins}\t{losses}\t{draws}\t{longest}")
    }

    pub(crate) fn json(&self) -> serde_json::Value {
        let [positions, wins, losses, draws] = self.counts;
        json!({
            "cards": self.cards.split(',').collect::<Vec<_>>(),
            "material": self.material.to_string(),
            "content": self.content,
            "positions": positions,
            "wins": wins,
            "losses": losses,
            "draws": draws,
            "longest_win": self.longest_win,
        })
    }

    pub(in super::super) fn print(&self, json: bool, out: &mut dyn Write) -> Result {
        if terminal::is_active() && !json {
            let figures = self.figures();
            let cells = ["Positions", "Wins", "Losses", "Draws", "Longest win"].into_iter().zip(figures.split('\t'));
            return terminal::write_row(&Vec::from_iter(cells.map(|(heading, figure)| (heading, 14, figure))), out);
        }
        Ok(writeln!(out, "{}", if json { self.json().to_string() } else { self.figures() })?)
    }
}
