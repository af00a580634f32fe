//! A value that is proven, estimated or unknown, and how it is written.

use std::cmp::Ordering;
use std::ops::Neg;

use search_core::{Bounds, Notation, Outcome, Player};
use serde_json::{Value, json};

use crate::terminal;

/// Keeps an estimate apart from a proof, in two decimals.
const SUREST_ESTIMATE: f64 = 0.99;

/// What a position is worth to one player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Worth {
    pub bounds: Bounds,
    /// From -1 for a sure loss to 1 for a sure win.
    pub estimate: Option<f64>,
}

impl Worth {
    pub(crate) const UNKNOWN: Self = Self { bounds: Bounds::UNKNOWN, estimate: None };

    pub(crate) fn proven(bounds: Bounds) -> Self {
        Self { bounds, estimate: None }
    }

    pub(crate) fn estimated(estimate: f64) -> Self {
        Self { estimate: Some(estimate), ..Self::UNKNOWN }
    }

    pub(crate) fn outcome(self) -> Option<Outcome> {
        self.bounds.outcome()
    }

    /// The outcome as -1, 0 or 1 if it is proven, and else any estimate, as far as the bounds allow it.
    pub(crate) fn value(self) -> Option<f64> {
        let sign = |bound: search_core::Value| f64::from(bound.payoff().signum());
        let (lowest, highest) = (sign(self.bounds.lower), sign(self.bounds.upper));
        let allowed = |estimate: f64| estimate.clamp(-SUREST_ESTIMATE, SUREST_ESTIMATE).max(lowest).min(highest);
        if lowest == highest { Some(lowest) } else { self.estimate.map(allowed) }
    }

    /// Adds `bounds` to what is proven, unless they contradict it, as a player's false report might.
    pub(crate) fn narrow(&mut self, bounds: Bounds) {
        let both = self.bounds.and(bounds);
        if both.lower <= both.upper {
            self.bounds = both;
        }
    }

    /// The same, seen from one ply earlier.
    pub(crate) fn delayed(self) -> Self {
        let Bounds { lower, upper } = self.bounds;
        Self { bounds: Bounds { lower: lower.delayed(1), upper: upper.delayed(1) }, ..self }
    }

    /// The same as an estimate only.
    pub(crate) fn unproven(self) -> Self {
        Self { estimate: self.value(), ..Self::UNKNOWN }
    }

    /// Orders by value, and equal values by what is proven of the margin and the distance.
    pub(crate) fn compare(self, other: Self) -> Ordering {
        let by_value = self.value().unwrap_or(0.0).partial_cmp(&other.value().unwrap_or(0.0));
        let bounds = |worth: Self| (worth.bounds.lower.payoff(), worth.bounds.upper, worth.bounds.lower);
        let proven = |worth: Self| match worth.outcome() {
            // A win that is known to be quick comes before one that only may be.
            Some(Outcome::Win) => (worth.bounds.lower.payoff(), worth.bounds.lower, worth.bounds.upper),
            _ => bounds(worth),
        };
        by_value.unwrap_or(Ordering::Equal).then(proven(self).cmp(&proven(other)))
    }

    /// The plies to the end, if they are proven and there are any.
    pub(crate) fn plies(self) -> Option<u32> {
        self.bounds.value()?.plies().filter(|&plies| plies > 0)
    }

    pub(crate) fn outcome_word(self) -> String {
        self.outcome().map_or("unknown".into(), |outcome| outcome.to_string())
    }

    /// The [`value`](Self::value) in three decimals.
    pub(crate) fn rounded(self) -> Option<f64> {
        // Adding zero turns -0 into 0.
        self.value().map(|value| (value * 1000.0).round() / 1000.0 + 0.0)
    }

    /// The JSON fields that go with the outcome.
    pub(crate) fn details(self) -> [(&'static str, Value); 3] {
        [("value", json!(self.rounded())), ("payoff", json!(self.bounds.payoff())), ("plies", json!(self.plies()))]
    }
}

/// The worth to the other of two players.
impl Neg for Worth {
    type Output = Self;

    fn neg(self) -> Self {
        Self { bounds: -self.bounds, estimate: self.estimate.map(f64::neg) }
    }
}

/// What is needed of a game to write its values.
pub(crate) struct Wording {
    /// The game's name for each seat.
    pub seats: Vec<String>,
    is_scored: bool,
    can_solve: bool,
}

impl Wording {
    pub(crate) fn of<R: Notation>(rules: &R) -> Self {
        let mut seats = Vec::new();
        for seat in 0..rules.players() {
            seats.push(rules.player_name(Player::new(seat)));
        }
        let can_solve = rules.players() == 2 && !rules.has_chance();
        Self { seats, is_scored: rules.max_payoff() > 1, can_solve }
    }

    /// Explains the estimates of [`named`](Self::named).
    pub(crate) fn key(&self) -> String {
        let why = if self.can_solve {
            "The solver did not finish there; a larger --time or --nodes may prove more."
        } else {
            "The solver takes only games of two without chance."
        };
        format!("~ is an estimate for the player who moves, from -1 (lost) to +1 (won).\n{why}")
    }

    pub(crate) fn name(&self, who: Player) -> &str {
        self.seats.get(who.index()).map_or("chance", String::as_str)
    }

    /// `win in 5`, `loss by 6`, `draw`, `~+0.35` for an estimate, or `unknown`.
    pub(crate) fn plain(&self, worth: Worth) -> String {
        let margin = worth.bounds.payoff().filter(|&payoff| self.is_scored && payoff != 0);
        let margin = margin.map_or(String::new(), |payoff| format!(" by {}", payoff.abs()));
        with_distance(worth, worth.outcome_word() + &margin)
    }

    /// [`plain`](Self::plain) with the winner's name, where `worth` is to `who`: `Red wins in 5`.
    pub(crate) fn named(&self, worth: Worth, who: Player) -> String {
        let result = match (self.seats.len(), worth.outcome()) {
            (2, _) => terminal::whose_win([self.name(who), self.name(who.opponent())], worth.bounds, self.is_scored),
            (_, Some(Outcome::Win)) => format!("{} wins", self.name(who)),
            (_, Some(Outcome::Loss)) => format!("{} loses", self.name(who)),
            _ => worth.outcome_word(),
        };
        with_distance(worth, result)
    }

    /// [`named`](Self::named), for a reader who has no key to the signs.
    pub(crate) fn in_full(&self, worth: Worth, who: Player) -> String {
        match (worth.outcome(), worth.value()) {
            (None, Some(value)) => format!("estimated {} for {}", two_decimals(value), self.name(who)),
            (None, None) => "value unknown".into(),
            _ if worth.plies() == Some(1) => self.named(worth, who) + " ply, proven",
            _ if worth.plies().is_some() => self.named(worth, who) + " plies, proven",
            _ => self.named(worth, who) + ", proven",
        }
    }
}

fn with_distance(worth: Worth, result: String) -> String {
    match (worth.outcome(), worth.value(), worth.plies()) {
        (None, Some(value), _) => format!("~{}", two_decimals(value)),
        (.., Some(plies)) => format!("{result} in {plies}"),
        _ => result,
    }
}

fn two_decimals(value: f64) -> String {
    format!("{:+.2}", (value * 100.0).round() / 100.0 + 0.0)
}
