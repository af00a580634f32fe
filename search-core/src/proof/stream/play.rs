//! Playing a checked strategy.

use super::walk::Walk;
use crate::hash::Map;
use crate::memory::make_room;
use crate::proof::Claim;
use crate::{OutOfMemory, Rules};

/// A checked strategy, held in memory so that it can be played. [`StreamReader::playable`](super::StreamReader::playable)
/// makes it.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::proof::{Claim, Compression, StreamReader};
/// use search_core::{Budget, Notation, Player, Rules};
///
/// # let (root, budget) = (RaceToTen.start(), Budget::unlimited());
/// # let certificate = search_core::certify(&mut search_core::Solver::new(RaceToTen, 1 << 16)?, &root, 1 << 16, &budget)?;
/// # let certificate = certificate.to_stream(&RaceToTen, &root, 1 << 16, &budget)?;
/// # let bytes = certificate.about(RaceToTen.identity(), "").to_bytes(Compression::None)?;
/// let strategies = StreamReader::new(bytes)?.playable(&RaceToTen, 1 << 16, &Budget::unlimited())?;
/// assert_eq!(strategies[0].claim(), Claim::new(Player::FIRST, 1));
/// assert_eq!(strategies[0].choose(&RaceToTen, &(3, Player::FIRST)), Some(3));
/// assert_eq!(strategies[0].choose(&RaceToTen, &(2, Player::FIRST)), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct PlayableStrategy<R: Rules> {
    claim: Claim,
    moves: Moves<R>,
}

enum Moves<R: Rules> {
    /// The positions to move to, each with its place in the order in which they were proved.
    ByRank(Map<R::State, u32>),
    /// The move for each view, where something is hidden.
    ByView(Map<R::State, R::Move>),
}

impl<R: Rules> PlayableStrategy<R> {
    /// The strategy of a walk whose claim holds, and the memory that is left beside it.
    pub(super) fn new(rules: &R, walk: Walk<'_, R>) -> Result<(Self, usize), OutOfMemory> {
        let (claim, left) = (walk.claim, walk.memory_left());
        if !walk.meets_hidden {
            return Ok((Self { claim, moves: Moves::ByRank(walk.kept) }, left));
        }
        let mut moves = Map::default();
        for (state, mv) in walk.choices {
            make_room(&mut moves, left)?;
            moves.insert(rules.view(&state, claim.player), mv);
        }
        let left = left.saturating_sub(moves.allocation_size());
        Ok((Self { claim, moves: Moves::ByView(moves) }, left))
    }

    /// What it gets.
    pub fn claim(&self) -> Claim {
        self.claim
    }

    /// The claimant's move in the position that it [sees](Rules::view) as `view`, or `None` if the strategy has none.
    ///
    /// There is one wherever its own moves lead, from the root or from any other position where there is one. It
    /// remembers nothing, so moves may be taken back. Where something is hidden, the claim holds only in play that
    /// has followed the strategy from the root.
    pub fn choose(&self, rules: &R, view: &R::State) -> Option<R::Move> {
        let Claim { player, at_least } = self.claim;
        if rules.turn(view) != Some(player) {
            return None;
        }
        let ranks = match &self.moves {
            Moves::ByView(moves) => return moves.get(view).copied(),
            Moves::ByRank(ranks) => ranks,
        };
        // An ending comes first, and then the position that was proved first, so that a win never goes round a cycle.
        let order = |mv| {
            let next = rules.after(view, mv);
            match rules.turn(&next) {
                None => {
                    Some(rules.payoff(&next, player)).filter(|&got| got >= at_least).map(|got| (0, -i64::from(got)))
                }
                Some(_) => ranks.get(&next).map(|&rank| (1, rank.into())),
            }
        };
        let moves = rules.moves(view).into_iter().filter_map(|mv| Some((order(mv)?, mv)));
        moves.min_by_key(|&(order, _)| order).map(|(_, mv)| mv)
    }
}
