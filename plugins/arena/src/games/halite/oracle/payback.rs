//! Whether a ship built now repays its price.

use search_core_halite::oracle::payback;
use search_core_halite::{State, Status};
use serde_json::json;

use super::{Answer, Question, count_rounds, rounded};
use crate::games::halite::HaliteGame;
use crate::games::halite::overlay::Overlay;
use crate::games::halite::record::letter;
use arena::Result;

#[derive(clap::Args)]
pub(super) struct Payback;

impl Question for Payback {
    fn answer(&self, game: &HaliteGame, state: &State) -> Result<Answer> {
        let (price, rounds) = (game.rules.config().spawn_cost, game.rules.rounds_left(state));
        let mut overlay = Overlay::default();
        overlay.caption.push(format!("A ship built now costs {price}, with {} left. Estimates:", count_rounds(rounds)));
        let mut table = vec!["player  repays  chance  earnings     gain  can build".into()];
        let mut players = Vec::new();
        for (player, fleet) in state.players().zip(state.fleets()) {
            if fleet.status() != Status::Active || game.seat().is_some_and(|seat| seat != player) {
                continue;
            }
            let forecast = payback(&game.rules, state, player);
            let (name, repays, earnings, gain) = (letter(player), forecast.repays(), forecast.earnings, forecast.gain);
            let obstacle = match fleet.yards() {
                [] => Some("no: it has no shipyard"),
                _ => (fleet.bank() < forecast.cost).then_some("no: its bank is too small"),
            };
            overlay.highlights.extend(fleet.yards().iter().filter(|_| repays).map(|yard| yard.at));
            let (word, verdict) = if repays { ("yes", "repays") } else { ("no", "does not repay") };
            let percent = 100.0 * forecast.chance;
            overlay
                .caption
                .push(format!("For {name} it probably {verdict}: the chance that it does is {percent:.0}%."));
            table.push(format!(
                "{name:6}  {word:6}  {percent:5.0}%  {earnings:8.0}  {gain:7.0}  {}",
                obstacle.unwrap_or("yes")
            ));
            players.push(json!({
                "player": name, "repays": repays, "earnings": rounded(earnings, 1), "gain": rounded(gain, 1),
                "chance": rounded(forecast.chance, 4), "can_build": obstacle.is_none(),
            }));
        }
        if !overlay.highlights.is_empty() {
            overlay.caption.push("The shipyards at which it repays are highlighted.".into());
        }
        table.push("Earnings are the median of what such a ship banks. Gain is what it adds to".into());
        table.push("its fleet's income if nobody builds another.".into());
        Ok(Answer { overlay, table, json: json!({ "cost": price, "rounds_left": rounds, "players": players }) })
    }
}
