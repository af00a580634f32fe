//! A review as one self-contained page.

use search_core::Player;
use serde_json::{Value, json};

use super::About;
use super::review::{Mistake, Ply, Review, for_seat};
use crate::valuation::Worth;

/// `pictures` has the board at the start and after each move.
pub(super) fn html(review: &Review, about: &About, pictures: &[String]) -> String {
    let seats = (0..review.wording.seats.len()).map(|seat| Player::new(seat as u8));
    let plies = (1..).zip(&review.plies).map(|(number, ply)| describe(review, ply, about.comment(number)));
    let data = json!({
        "title": about.title,
        "result": about.result,
        "introduction": about.comment(0),
        "summaries": seats.map(|seat| about.summary(review, seat)).collect::<Value>(),
        "seats": review.wording.seats,
        "plies": plies.collect::<Value>(),
        "lines": lines(review),
        "pictures": pictures,
    });
    // Only `<` can end a script element, and in JSON it occurs only within strings. The script puts all of them into
    // the page as text, except the game's own pictures.
    let data = data.to_string().replace('<', "\\u003c");
    format!(include_str!("page.html"), style = include_str!("page.css"), data = data, script = include_str!("page.js"))
}

fn describe(review: &Review, ply: &Ply, comment: Option<String>) -> Value {
    let wording = &review.wording;
    let [before, after] = [ply.before, ply.after].map(|worth| wording.in_full(worth, ply.seat));
    json!({
        "player": wording.name(ply.mover),
        "played": ply.played,
        "marked": ply.marked(),
        "best": ply.best,
        "before": before,
        "after": after,
        "value": wording.named(ply.after, ply.seat),
        "verdict": review.verdict(ply),
        "mistake": ply.mistake.map(|mistake| if mistake == Mistake::Proven { "proven" } else { "estimated" }),
        "comment": comment,
    })
}

/// The chart's lines, whose points are a ply, a value, and whether that is proven. Two seats have one line, for the
/// first. Otherwise each seat has its own, with a point for each of its moves.
fn lines(review: &Review) -> Value {
    let point = |ply: usize, worth: Worth| Some(json!([ply, worth.rounded()?, worth.outcome().is_some()]));
    let numbered = || (1..).zip(&review.plies);
    if review.wording.seats.len() == 2 {
        let start = review.plies.first().and_then(|ply| point(0, for_seat(ply.before, ply.seat)));
        let rest = numbered().filter_map(|(number, ply)| point(number, for_seat(ply.after, ply.seat)));
        return json!([start.into_iter().chain(rest).collect::<Value>()]);
    }
    let line = |seat| {
        let own = numbered().filter(|(_, ply)| ply.mover.index() == seat);
        own.filter_map(|(number, ply)| point(number, ply.after)).collect::<Value>()
    };
    (0..review.wording.seats.len()).map(line).collect()
}
