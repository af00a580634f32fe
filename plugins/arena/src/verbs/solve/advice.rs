//! What `solve` tells a person at a terminal when it has no full answer.

use search_core::Stop;

use crate::flags::Limits;

/// Why a search under `limits` gave no full answer, and what to try.
pub(super) fn advice(stop: Stop, limits: Limits, is_decided: bool) -> String {
    let more = "add --threads or --memory";
    let (cause, remedy) = match (stop, limits) {
        (Stop::Time, Limits { time: Some(time), .. }) => {
            (format!("the time ran out after {time:?}"), format!("raise --time, or {more}"))
        }
        (Stop::Nodes, Limits { nodes: Some(nodes), .. }) => {
            (format!("the limit of {nodes} nodes was reached"), "raise --nodes, or add --memory".into())
        }
        (Stop::Depth, Limits { depth: Some(depth), .. }) => {
            (format!("the game is not decided within {depth} plies"), "raise --depth, or leave it out".into())
        }
        (Stop::Depth, _) => ("play can go on for longer than the solver looks".into(), "a later position".into()),
        (Stop::Memory, _) => (stop.to_string(), "raise --memory".into()),
        _ => (stop.to_string(), "let it run for longer".into()),
    };
    if is_decided {
        format!("The outcome is proven, but not its details: {cause}.\nTo try: {remedy}.")
    } else {
        format!("Unknown, because {cause}.\nTo try: {remedy}; `best --top 3` gives estimates.")
    }
}
