//! The laws as a property test.

use core::cell::RefCell;

use proptest::prelude::{TestCaseError, any};
use proptest::test_runner::{Config, RngAlgorithm, TestError, TestRng, TestRunner};

use super::{Laws, Violation};
use crate::Rules;

impl<'a, R: Rules + 'a> Laws<'a, R> {
    /// Checks the laws on 64 seeded random lines of up to 400 moves.
    ///
    /// # Panics
    /// If a law is broken, with the shortest move list found that breaks it.
    #[track_caller]
    pub fn assert_hold(self) {
        if let Err(violation) = self.try_random_lines(64, 400) {
            panic!("{violation}");
        }
    }

    /// Checks the laws on `lines` seeded random lines of up to `plies` moves.
    ///
    /// # Errors
    /// If a law is broken, with the shortest move list found that breaks it.
    pub fn try_random_lines(self, lines: u32, plies: usize) -> Result<(), Violation<R::Move>> {
        let config = Config { cases: lines, failure_persistence: None, max_shrink_iters: 20_000, ..Config::default() };
        let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
        let laws = RefCell::new(self);
        let shortest = RefCell::new(None::<Violation<R::Move>>);
        let result = runner.run(&proptest::collection::vec(any::<u8>(), 0..=plies), |choices| {
            let Err(violation) = laws.borrow_mut().check(&choices) else { return Ok(()) };
            let mut shortest = shortest.borrow_mut();
            if shortest.as_ref().is_none_or(|old| violation.moves.len() <= old.moves.len()) {
                *shortest = Some(violation);
            }
            Err(TestCaseError::fail("a law is broken"))
        });
        match (shortest.into_inner(), result) {
            (Some(violation), _) => Err(violation),
            (None, Ok(())) => Ok(()),
            // The game's own code panicked. Running the shrunk line again shows where.
            (None, Err(TestError::Fail(_, choices))) => laws.into_inner().check(&choices),
            (None, Err(TestError::Abort(reason))) => unreachable!("no line is ever rejected: {reason}"),
        }
    }
}
