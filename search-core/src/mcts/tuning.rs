//! The constants of the search.

/// The constants of the selection formula. Start from [`Tuning::default`] and change fields.
///
/// Selection takes the move with the highest score, for `n` visits of the move and `N` of its position. The reward
/// blends the move's own mean with its RAVE mean. Of equal moves it takes the first generated.
///
/// ```text
/// reward + (exploration * sqrt(ln N) + prior_weight * prior - fpu_reduction) / sqrt(n + 1)
///        + puct_weight * prior * sqrt(N) / (n + 1)
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuning {
    /// The UCT exploration constant. 0.5 by default.
    #[doc(alias("UCB1"))]
    pub exploration: f32,
    /// The weight of a progressive bias towards the guide's priors, which add up to 1. 1 by default.
    #[doc(alias("progressive bias"))]
    pub prior_weight: f32,
    /// The PUCT constant (Rosin, 2011; in the form of AlphaZero). Its bias fades more slowly, which suits priors that
    /// are better than the playouts. 0 by default.
    #[doc(alias("PUCT", "c_puct"))]
    pub puct_weight: f32,
    /// What an untried move's reward is lowered by (first-play urgency), which fades with its visits. It keeps the
    /// search off moves with small priors, and so needs good ones. From 0 to 1, and 0 by default.
    #[doc(alias("FPU"))]
    pub fpu_reduction: f32,
    /// The most visits that a move's RAVE mean can count for: 100 by default, and 0 to do without. It needs
    /// [move numbers](crate::Rules::move_number), and suits games in which a move is as good later as now.
    #[doc(alias("RAVE", "AMAF"))]
    pub rave_visits: f32,
    /// The share of a reward that comes from the last [estimate](super::Advice::estimate) on the way to the playout,
    /// if there is one. From 0 to 1, and 0.5 by default.
    pub estimate_weight: f32,
    /// The expansion threshold: the visits after which a position gets children. 2 by default; more saves memory.
    pub expand_after: u32,
    /// The visits after which a position is [studied](super::Guide::study). By default only the root is.
    pub study_after: u32,
    /// Whether to stop once the rest of the budget could not change the move. On by default.
    pub stops_early: bool,
    /// In a game with [chance](crate::chance) for one or two players, whether a position is worth its best move and a
    /// roll the weighted mean of its outcomes, in place of the mean of their simulations. Trying a bad move then does
    /// not lower its position. On by default.
    #[doc(alias("MaxUCT", "DP-UCT", "Bellman backup"))]
    pub expectimax_backup: bool,
    /// The visits for each of its moves after which a position is worth the best of them. 4 by default, since the best
    /// of many single playouts is nearly always a win. 0 suits playouts that evaluate.
    pub expectimax_after: u32,
    /// In a game with chance, how fast the default playout learns which moves to prefer: 0.02 by default, and 0 for
    /// uniform playouts. It knows a move by its [number](crate::Rules::move_number), or else by its place in the list.
    #[doc(alias("REINFORCE", "policy gradient", "playout policy adaptation"))]
    pub playout_learning: f32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            exploration: 0.5,
            prior_weight: 1.0,
            puct_weight: 0.0,
            fpu_reduction: 0.0,
            rave_visits: 100.0,
            estimate_weight: 0.5,
            expand_after: 2,
            study_after: u32::MAX,
            stops_early: true,
            expectimax_backup: true,
            expectimax_after: 4,
            playout_learning: 0.02,
        }
    }
}
