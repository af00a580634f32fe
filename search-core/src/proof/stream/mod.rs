//! Version 2 of the certificate format: a stream of the claimant's moves, in the order in which a walk needs them.
//!
//! `walk.rs` is the checker, and with `hidden.rs` all that is trusted. The rest only tells it which legal move to try.

mod inflate;
mod play;
mod predict;
mod ranks;
mod read;
mod walk;
mod write;

pub use play::PlayableStrategy;
pub use read::StreamReader;
pub use write::{Compression, StreamCertificate, StreamStrategy};

const VERSION: u32 = 2;

bitflags::bitflags! {
    /// How a strategy is stored.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    struct Flags: u8 {
        const COMPRESSED = 1;
        const EXPLICIT = 2;
    }
}
