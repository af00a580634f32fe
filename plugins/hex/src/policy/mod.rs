//! A quick, learned sense of where to play, for playouts and priors.

mod features;
mod playout;
#[cfg(test)]
mod training;

pub(crate) use playout::Sketch;
