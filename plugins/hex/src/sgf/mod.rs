//! SGF, the file format of HexGui, Benzene, PlayHex and Little Golem.

mod read;
mod scan;
mod write;

pub use write::Dialect;
