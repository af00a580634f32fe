//! The bundled games. They use only the public API, by `arena::` paths, which `.ci/public-api` checks.

#[cfg(feature = "connect")]
mod connect;
#[cfg(feature = "freckers")]
mod freckers;
#[cfg(feature = "grid")]
mod grid;
#[cfg(feature = "halite")]
mod halite;
#[cfg(feature = "hex")]
mod hex;
#[cfg(feature = "onitama")]
mod onitama;
#[cfg(any(feature = "freckers", feature = "halite"))]
mod python;
#[cfg(feature = "sliding")]
mod sliding;

use arena::Arena;

/// Adds each game whose feature is on.
pub(crate) fn register(arena: Arena) -> Arena {
    #[cfg(feature = "connect")]
    let arena = arena.game::<connect::ConnectN>();
    #[cfg(feature = "freckers")]
    let arena = arena.game::<freckers::FreckersGame>();
    #[cfg(feature = "grid")]
    let arena = arena.verbs("grid", grid::ABOUT, grid::add_verbs);
    #[cfg(feature = "halite")]
    let arena = arena.game::<halite::HaliteGame>();
    #[cfg(feature = "hex")]
    let arena = arena.game::<hex::HexGame>();
    #[cfg(feature = "onitama")]
    let arena = arena.game::<onitama::OnitamaGame>();
    #[cfg(feature = "sliding")]
    let arena = arena.verbs("sliding", sliding::ABOUT, sliding::add_verbs);
    arena
}

/// The same error at the same place, with a hint at the fix.
#[cfg(any(feature = "connect", feature = "hex"))]
fn with_hint(error: &search_core::ParseError, hint: impl std::fmt::Display) -> search_core::ParseError {
    let hinted = search_core::ParseError::new(format_args!("{}; {hint}", error.cause()));
    if error.place().is_empty() { hinted } else { hinted.at(error.place()) }
}
