//! Checking a solver's answer against a plain model, through a certificate.

use std::path::Path;

use arena::{Bytes, Error, Result, build_stream_certificate, files};
use search_core::proof::{CheckError, Compression, Effort, StreamReader};
use search_core::solve::Solve;
use search_core::{Budget, Notation, Outcome, Player, Stop};

use crate::report::ensure;

/// What checking a certificate may take if `--memory` is less, as building one may.
const MIN_MEMORY: Bytes = Bytes(2 << 30);

/// What a certificate is made for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    /// To be checked and dropped, so that its size does not matter.
    Check,
    Save(Effort),
}

/// A certificate that has been checked.
pub(crate) struct Proof {
    bytes: Vec<u8>,
    positions: usize,
}

impl Proof {
    pub(crate) fn positions(&self) -> usize {
        self.positions
    }
}

/// What a solver has said of a position.
pub(crate) struct Answer<'a> {
    /// What messages call the position.
    pub(crate) place: &'a str,
    /// In the game's notation.
    pub(crate) position: &'a str,
    /// For the first player.
    pub(crate) outcome: Outcome,
}

impl Answer<'_> {
    /// A certificate from `solver` that proves this answer on `model`, checked as a saved one would be.
    pub(crate) fn certify<R: Notation>(
        &self,
        solver: &mut impl Solve<R>,
        model: &impl Notation,
        purpose: Purpose,
        memory: Bytes,
        budget: &Budget<'_>,
    ) -> Result<Proof> {
        let (place, root) = (self.place, solver.rules().parse_position(self.position)?);
        let (effort, compression) = match purpose {
            Purpose::Check => (Effort::Quick, Compression::None),
            Purpose::Save(effort) => (effort, Compression::Deflate),
        };
        let bytes = build_stream_certificate(solver, &root, self.position, effort, memory, budget)
            .map_err(|error| error.within(place))?
            .to_bytes(compression)
            .map_err(|error| Error::at(place, error))?;

        let (reader, memory) = (StreamReader::new(bytes.iter().copied()), memory.max(MIN_MEMORY));
        let checked =
            reader.map_err(CheckError::from).and_then(|it| it.check_as_named(model, memory.as_usize(), budget));
        let (_, proven) = checked.map_err(|error| match error {
            CheckError::Stopped(Stop::Memory) => {
                Error::at(place, format_args!("checking the certificate needs more than --memory {memory}"))
            }
            CheckError::Stopped(stop) => Error::at(place, stop),
            flaw => Error::False(format!("{place}: unsound: {flaw}")),
        })?;
        ensure(proven.outcome(Player::FIRST) == Some(self.outcome), || {
            format!("{place}: the certificate does not prove the solver's answer")
        })?;
        Ok(Proof { bytes, positions: proven.positions() })
    }
}

pub(crate) fn save(proof: &Proof, path: &Path) -> Result {
    files::write(path, &proof.bytes)
}

#[cfg(test)]
mod tests {
    use search_core::solve::{Aim, Solution};
    use search_core::{Bounds, Rules, Value};
    use search_core_connect::reference::PlainConnect;
    use search_core_connect::{Move, Size};

    use super::*;

    type State = <PlainConnect as Rules>::State;

    /// Plain negamax, since a real solver would take seconds to compile again for this test.
    struct Negamax(PlainConnect);

    impl Negamax {
        fn best(&self, state: &State) -> (Value, Option<Move>) {
            let value = |mv| ((-self.best(&self.0.after(state, mv)).0).delayed(1), Some(mv));
            let at_end = || (Value::new(self.0.payoff(state, self.0.side_to_move(state)), 0), None);
            self.0.moves(state).into_iter().map(value).max().unwrap_or_else(at_end)
        }
    }

    impl Solve<PlainConnect> for Negamax {
        fn rules(&self) -> &PlainConnect {
            &self.0
        }

        fn solve(&mut self, state: &State, _: Aim, _: &Budget<'_>) -> Solution<Move> {
            let (value, best) = self.best(state);
            Solution::new(self.0.side_to_move(state), Bounds::exactly(value), best)
        }
    }

    #[test]
    fn a_wrong_answer_or_another_model_is_false() {
        let board = |width| PlainConnect::new(Size::new(width, 2, 2).unwrap());
        let certify = |outcome, width| {
            let answer = Answer { place: "2x2", position: "-", outcome };
            answer.certify(&mut Negamax(board(2)), &board(width), Purpose::Check, Bytes(0), &Budget::unlimited())
        };
        assert!(certify(Outcome::Win, 2).is_ok());
        assert!(matches!(certify(Outcome::Loss, 2), Err(Error::False(_))));
        assert!(matches!(certify(Outcome::Win, 3), Err(Error::False(_))));
    }
}
