//! Reviewing a game, ranking moves, and saving a game that is being played.

#[cfg(feature = "connect")]
mod connect;
#[cfg(any(feature = "freckers", feature = "hex"))]
mod formats;
mod own_games;

use serde_json::Value;

fn objects(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// One field of each object, with spaces between them.
fn column(objects: &[Value], field: &str) -> String {
    let text = |object: &Value| object[field].as_str().map_or_else(|| object[field].to_string(), String::from);
    objects.iter().map(text).collect::<Vec<_>>().join(" ")
}
