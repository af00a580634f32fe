//! Adding up the games of a match.

use std::time::Duration;

use serde_json::{Value, json};

use super::rating::{Samples, elo};
use crate::Ending;

/// One player's totals.
#[derive(Clone, Default)]
pub(crate) struct Standing {
    pub name: String,
    games: u64,
    /// Games in which it alone came first, and in which it shared first place.
    wins: u64,
    draws: u64,
    forfeits: u64,
    points: f64,
    places: f64,
    payoffs: i64,
    /// The name and the sum of its [amounts](crate::Game::amounts).
    pub amount: Option<(&'static str, f64)>,
    /// The moves that it chose and their time, if any game was timed.
    move_times: Option<(u64, Duration)>,
    /// The points and games of the round under way.
    round: (f64, f64),
    pub rounds: Samples,
}

/// The share of the other seats that `seat` beat, with a tie as half.
pub(crate) fn points(payoffs: &[i32], seat: usize) -> f64 {
    if payoffs.len() == 1 { 0.5 } else { 1.0 - (place(payoffs, seat) - 1.0) / (payoffs.len() - 1) as f64 }
}

/// From 1, with tied seats sharing their places.
fn place(payoffs: &[i32], seat: usize) -> f64 {
    0.5 + payoffs.iter().map(|other| f64::from(other.cmp(&payoffs[seat]) as i8 + 1) / 2.0).sum::<f64>()
}

impl Standing {
    pub(crate) fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Counts a game in which this player had `seat`, and chose so many moves in so much time.
    pub(crate) fn add(&mut self, seat: usize, payoffs: &[i32], ending: Ending, move_times: Option<(u64, Duration)>) {
        let as_good = payoffs.iter().filter(|&&other| other >= payoffs[seat]).count();
        let is_top = payoffs.iter().all(|&other| other <= payoffs[seat]);
        self.games += 1;
        self.wins += u64::from(as_good == 1);
        self.draws += u64::from(is_top && as_good > 1);
        let has_lost_early = ending.loser().is_some_and(|who| who.index() == seat);
        self.forfeits += u64::from(has_lost_early && !matches!(ending, Ending::Resigned(_)));
        self.points += points(payoffs, seat);
        self.places += place(payoffs, seat);
        self.payoffs += i64::from(payoffs[seat]);
        if let Some((moves, time)) = move_times {
            let total = self.move_times.get_or_insert_default();
            *total = (total.0 + moves, total.1 + time);
        }
        self.round = (self.round.0 + points(payoffs, seat), self.round.1 + 1.0);
    }

    pub(crate) fn end_round(&mut self, is_sample: bool) {
        let (points, games) = std::mem::take(&mut self.round);
        if is_sample {
            self.rounds.add(points / games);
        }
    }

    fn mean(&self, total: f64) -> f64 {
        total / self.games.max(1) as f64
    }

    /// The score, and the ends of its 95% interval.
    fn score(&self) -> [f64; 3] {
        let (score, (low, high)) = (self.mean(self.points), self.rounds.interval());
        [score, low.min(score), high.max(score)]
    }

    pub(crate) fn mean_amount(&self) -> Option<(&'static str, f64)> {
        self.amount.map(|(name, total)| (name, self.mean(total)))
    }

    fn losses(&self) -> u64 {
        self.games - self.wins - self.draws
    }

    fn milliseconds_per_move(&self) -> Option<f64> {
        self.move_times.map(|(moves, time)| time.as_secs_f64() * 1000.0 / moves.max(1) as f64)
    }

    /// An infinite Elo is `null`.
    pub(crate) fn to_json(&self) -> Value {
        let [score, low, high] = self.score();
        let mut fields = json!({
            "player": self.name, "wins": self.wins, "draws": self.draws, "losses": self.losses(),
            "forfeits": self.forfeits, "score": score, "score_interval": [low, high],
            "elo": elo(score), "elo_interval": [elo(low), elo(high)],
            "mean_place": self.mean(self.places), "mean_payoff": self.mean(self.payoffs as f64),
            "milliseconds_a_move": self.milliseconds_per_move(),
        });
        if let Some((name, mean)) = self.mean_amount() {
            fields[format!("mean_{name}")] = json!(mean);
        }
        fields
    }

    /// Headings and cells. Places and payoffs are shown where wins and losses do not say it all.
    fn cells(&self, with_places: bool) -> Vec<(&'static str, String)> {
        let [score, low, high] = self.score();
        let mut cells = vec![
            ("player", self.name.clone()),
            ("won", self.wins.to_string()),
            ("drawn", self.draws.to_string()),
            ("lost", self.losses().to_string()),
            ("score (95%)", format!("{:.1}% ({:.1} to {:.1})", 100.0 * score, 100.0 * low, 100.0 * high)),
            ("Elo (95%)", format!("{:+.0} ({:+.0} to {:+.0})", elo(score), elo(low), elo(high))),
        ];
        if with_places {
            cells.push(("place", format!("{:.2}", self.mean(self.places))));
            cells.push(("payoff", format!("{:.1}", self.mean(self.payoffs as f64))));
        }
        cells.push(("forfeits", self.forfeits.to_string()));
        cells.push(("ms/move", self.milliseconds_per_move().map_or("-".into(), |time| format!("{time:.2}"))));
        cells
    }
}

/// A line with each player's mean [amount](crate::Game::amounts), if the game has one.
pub(crate) fn amounts(standings: &[Standing]) -> Option<String> {
    let (name, _) = standings.first()?.amount?;
    let means = standings.iter().filter_map(|player| Some(format!("{} {:.0}", player.name, player.mean_amount()?.1)));
    Some(format!("{name}, mean per game: {}", means.collect::<Vec<_>>().join(", ")))
}

/// A line of headings and a line for each player, in aligned columns.
pub(crate) fn table(standings: &[Standing], with_places: bool) -> String {
    let rows: Vec<_> = standings.iter().map(|standing| standing.cells(with_places)).collect();
    let mut lines = vec![String::new(); rows.len() + 1];
    for (column, (heading, _)) in rows.first().into_iter().flatten().enumerate() {
        let cells: Vec<&str> = [*heading].into_iter().chain(rows.iter().map(|row| row[column].1.as_str())).collect();
        let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(cells) {
            *line += &if column == 0 { format!("{cell:width$}") } else { format!("  {cell:>width$}") };
        }
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tied_seats_share_their_places_and_points() {
        let payoffs = [900, -3, 40, 40];
        assert_eq!([0, 1, 2, 3].map(|seat| place(&payoffs, seat)), [1.0, 4.0, 2.5, 2.5]);
        assert_eq!([0, 1, 2, 3].map(|seat| points(&payoffs, seat)), [1.0, 0.0, 0.5, 0.5]);
    }
}
