//! The bundled games.

#[cfg(feature = "connect")]
mod connect;

use crate::Arena;

impl Arena {
    /// The `arena` command, with each bundled game whose feature is on.
    pub fn bundled() -> Self {
        let arena = Self::new("arena");
        #[cfg(feature = "connect")]
        let arena = arena.game::<connect::ConnectN>();
        arena
    }
}
