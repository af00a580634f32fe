//! `best`: choose one move.

use std::cell::RefCell;
use std::io::Write;
use std::num::NonZeroUsize;
use std::time::Duration;

use search_core::{Budget, Notation, Player, Rules};
use serde_json::{Map, Value, json};

use super::top::Top;
use crate::flags::{Format, SearchOptions};
use crate::setup::Setup;
use crate::valuation::{Wording, Worth, reported_bounds};
use crate::{
    Agent, Engine, Game, PlayerSpec, Players, ProgressMonitor, Result, SearchInfo, Turn, Verb, note, terminal,
};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Best<G: Game> {
    #[arg(id = "PLAYER", default_value = "engine", help = Players::<G>::help("Who chooses"))]
    player: PlayerSpec,
    #[command(flatten)]
    setup: Setup<G>,
    /// Rank the N best moves, each with its value. They share the limits
    #[arg(long = "top", id = "--top", value_name = "N", value_parser = parse_top)]
    top: Option<NonZeroUsize>,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    format: Format,
}

impl<G: Game> Verb for Best<G> {
    const NAME: &'static str = "best";
    const ABOUT: &'static str = "Choose a move, in one second unless given another limit";
    const EXAMPLE: &'static str = "--time 200ms";

    fn run(self, out: &mut dyn Write) -> Result {
        let (game, chosen) = self.setup.choose()?;
        let (start, start_text) = chosen.map_or_else(|| (game.start(), None), |chosen| (chosen.state, chosen.text));
        let (mut state, mut moves, start_text) = (start.clone(), Vec::new(), start_text.as_deref());
        if let Some(count) = self.top {
            if let Some((unit, _)) = game.units_to_order(&state).first() {
                note(format_args!("ranking the orders of {unit}"));
            }
            return Top { count, player: self.player, search: self.search, format: self.format }
                .run(&game, &state, out);
        }
        let mover = game.rules().turn(&state).map(|who| (who, Wording::of(game.rules())));
        let (rules, units) = (game.rules(), game.units_to_order(&state));
        let mut search = self.search.or_time(Duration::from_secs(1));
        search.limits.time = search.limits.time.map(|time| time / units.len().max(1) as u32);
        let mut agent = Agent::new(&game, &self.player, &search)?;
        let mut last = None;
        let mut choose = |budget: Budget<'_>, listener: &dyn Fn(SearchInfo<'_>)| {
            if last.is_some_and(|mv| rules.try_play(&mut state, mv).is_err()) {
                return Ok(None);
            }
            moves.extend(last);
            let turn = Turn { start: &start, start_text, moves: &moves, ..Turn::new(&state, budget) };
            last = agent.choose(&Turn { listener: Some(listener), ..turn })?;
            Ok(last.map(|mv| rules.move_text(mv)))
        };
        choose_and_print(&mut choose, units, mover, self.format, out)
    }
}

pub(super) fn parse_top(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.trim().parse().or(Err("expected a number of moves from 1"))
}

/// Searches, with a callback for its progress, and gives the text of the move. Another call plays that move, and
/// chooses the next.
type Choose<'a> = dyn FnMut(Budget<'_>, &dyn Fn(SearchInfo<'_>)) -> Result<Option<String>> + 'a;

/// See [`Game::units_to_order`].
type Unit = (String, Map<String, Value>);

fn choose_and_print(
    choose: &mut Choose<'_>,
    units: Vec<Unit>,
    mover: Option<(Player, Wording)>,
    format: Format,
    out: &mut dyn Write,
) -> Result {
    let (monitor, fields) = (ProgressMonitor::new("thinking"), RefCell::new(Map::new()));
    let chosen = choose(monitor.budget(), &|info| drop(fields.replace(report(info, &monitor))))?;
    let mut moves = Vec::from_iter(chosen.clone());
    while (1..units.len()).contains(&moves.len())
        && let Some(next) = choose(monitor.budget(), &|_| {})?
    {
        moves.push(next);
    }
    let (finished, mut fields) = (monitor.finish(), fields.take());
    let orders: Vec<_> = units.into_iter().zip(moves).collect();
    if terminal::is_active() && !format.json {
        return finished.and(print_table(chosen.as_deref(), &orders, &fields, mover, out));
    }
    if orders.is_empty() {
        return finished.and(print(chosen, fields, format, out));
    }
    let lines = orders.iter().map(|((unit, _), mv)| format!("{mv:8} {unit}")).collect::<Vec<_>>().join("\n");
    if format.json {
        let with_move = |((_, mut fields), mv): (Unit, String)| {
            fields.insert("move".into(), mv.into());
            Value::Object(fields)
        };
        fields.insert("orders".into(), orders.into_iter().map(with_move).collect());
    } else {
        note(lines);
    }
    finished.and(print(chosen, fields, format, out))
}

/// Shows `info` on standard error, and returns it as JSON fields.
fn report(info: SearchInfo<'_>, monitor: &ProgressMonitor) -> Map<String, Value> {
    monitor.suspend(|| note(info.iter().map(describe).collect::<Vec<_>>().join("  ")));
    info.iter().map(|(name, value)| (name.to_string(), value.clone())).collect()
}

fn print(chosen: Option<String>, mut fields: Map<String, Value>, format: Format, out: &mut dyn Write) -> Result {
    if !format.json {
        return Ok(writeln!(out, "{}", chosen.as_deref().unwrap_or("-"))?);
    }
    fields.insert("move".into(), json!(chosen));
    Ok(writeln!(out, "{}", Value::Object(fields))?)
}

/// The answer for a person: each unit's order, or the move and whose win the player has proved.
fn print_table(
    chosen: Option<&str>,
    orders: &[(Unit, String)],
    fields: &Map<String, Value>,
    mover: Option<(Player, Wording)>,
    out: &mut dyn Write,
) -> Result {
    let Some((mover, wording)) = mover else { return Ok(writeln!(out, "The game is over, so there is no move.")?) };
    if !orders.is_empty() {
        return orders
            .iter()
            .try_for_each(|((unit, _), mv)| terminal::write_row(&[("Order", 7, mv), ("Unit", 0, unit)], out));
    }
    let worth = Worth::proven(reported_bounds(fields));
    let result = match (worth.outcome(), fields.get("plies")) {
        (None, _) => "not proven; --top 1 gives an estimate".into(),
        (Some(_), Some(plies)) => format!("{} in {plies}", wording.named(worth, mover)),
        (Some(_), None) => wording.named(worth, mover),
    };
    let (name, chosen) = (wording.name(mover), chosen.unwrap_or("-"));
    terminal::write_row(
        &[("Player", name.len(), name), ("Best move", chosen.len(), chosen), ("Result", 0, &result)],
        out,
    )
}

fn describe((name, value): &(&str, Value)) -> String {
    fn plain(value: &Value) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
            other => other.to_string(),
        }
    }
    format!("{} {}", name.replace('_', " "), plain(value))
}
