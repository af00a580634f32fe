//! A* with the heuristics that suit a grid.

use search_core::path::{Answer, DistanceError, Indexed, Landmarks, PathFinder, Statistics};
use search_core::{Budget, Stop};

use crate::subgoals::SubgoalRouter;
use crate::{Direction, Map, Point, Terrain};

/// Finds shortest routes on one map by A* (Hart, Nilsson and Raphael, 1968), reusing its memory: 16 bytes a cell, and 8
/// more for each landmark. For many routes, [`prepare`](Self::prepare) it.
#[doc(alias = "A*", alias = "astar")]
#[derive(Debug)]
pub struct Router<'a> {
    map: &'a Map,
    finder: PathFinder,
    landmarks: Option<Landmarks>,
    subgoals: Option<SubgoalRouter>,
    statistics: Statistics,
}

impl<'a> Router<'a> {
    /// A router guided by the octile distance.
    pub fn new(map: &'a Map) -> Self {
        Self { map, finder: PathFinder::dense(), landmarks: None, subgoals: None, statistics: Statistics::default() }
    }

    /// Builds a subgoal graph (Uras, Koenig and Hernández, 2013) with `landmarks` of its own, and searches that from now
    /// on in place of the cells. Routes are as short as before, and are found tens to hundreds of times sooner.
    ///
    /// It takes at most `memory` bytes, and frees what searching the cells took. The budget counts subgoals, and does
    /// not stop the placing of landmarks, each of which takes one search of the subgoal graph.
    ///
    /// ```
    /// use search_core::Budget;
    /// use search_core_grid::{Map, Point, Router, length};
    ///
    /// let map: Map = "type octile\nheight 2\nwidth 4\nmap\n.@..\n....\n".parse()?;
    /// let (mut router, budget) = (Router::new(&map), Budget::unlimited());
    /// router.prepare(48, 1 << 20, &budget)?;
    /// let answer = router.route(Point::new(0, 0), Point::new(3, 0), &budget);
    /// assert!((length(answer.path().unwrap().cost()) - 4.414).abs() < 0.001);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the budget or the memory runs out. The router then searches the cells.
    #[doc(alias = "subgoal graph", alias = "preprocess")]
    pub fn prepare(&mut self, landmarks: usize, memory: usize, budget: &Budget<'_>) -> Result<(), Stop> {
        (self.subgoals, self.finder) = (None, PathFinder::dense());
        self.subgoals = Some(SubgoalRouter::new(self.map, landmarks, memory, budget)?);
        self.landmarks = None;
        Ok(())
    }

    /// Replaces the landmarks of the ALT heuristic (A*, landmarks and the triangle inequality; Goldberg and Harrelson,
    /// 2005) with `count` new ones, spread over the connected component of `around`.
    ///
    /// Each costs one search of that whole component. They make searches in it several times quicker where walls make
    /// the octile distance a poor bound, and show at once that other components cannot be reached. A
    /// [prepared](Self::prepare) router does not use them.
    ///
    /// ```
    /// use search_core::{Budget, path::Answer};
    /// use search_core_grid::{Map, Point, Router};
    ///
    /// let map: Map = "type octile\nheight 2\nwidth 4\nmap\n..@.\n..@.\n".parse()?;
    /// let mut router = Router::new(&map);
    /// router.place_landmarks(Point::new(0, 0), 2)?;
    /// assert_eq!(router.route(Point::new(0, 0), Point::new(3, 0), &Budget::unlimited()), Answer::Unreachable);
    /// assert_eq!(router.statistics().nodes, 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If memory runs out. The router then goes on without landmarks.
    #[doc(alias = "ALT", alias = "differential heuristic")]
    pub fn place_landmarks(&mut self, around: Point, count: usize) -> Result<(), DistanceError> {
        self.landmarks = None;
        if count > 0 && self.map.terrain(around) != Terrain::Blocked {
            self.landmarks = Some(Landmarks::spread(self.map, around, count)?);
        }
        Ok(())
    }

    /// A shortest route. There is none from or to a point that is blocked or off the map.
    pub fn route(&mut self, start: Point, goal: Point, budget: &Budget<'_>) -> Answer<Direction> {
        let terrain = self.map.terrain(start);
        if terrain == Terrain::Blocked || terrain != self.map.terrain(goal) {
            self.statistics = Statistics::default();
            return Answer::Unreachable;
        }
        if let Some(subgoals) = &mut self.subgoals {
            let answer;
            (answer, self.statistics) = subgoals.route(self.map, start, goal, budget);
            return answer;
        }
        let is_goal = |&point: &Point| point == goal;
        let answer = match &self.landmarks {
            None => self.finder.a_star(self.map, start, is_goal, |point| Some(point.octile(goal)), budget),
            Some(landmarks) => {
                let bound = landmarks.heuristic(self.map, &start, &goal);
                self.finder.a_star(
                    self.map,
                    start,
                    is_goal,
                    |point| Some(bound(point)?.max(point.octile(goal))),
                    budget,
                )
            }
        };
        self.statistics = self.finder.statistics();
        answer
    }

    /// The work done for the last route.
    pub const fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// The cells that were expanded for the last route; once the router is prepared, those are subgoals.
    pub fn expanded(&self) -> impl Iterator<Item = Point> {
        let has_searched = self.statistics.nodes > 0;
        let cells = (has_searched && self.subgoals.is_none())
            .then(|| self.finder.expanded_indices().map(|index| self.map.node(index)));
        let subgoals = self.subgoals.as_ref().filter(|_| has_searched).map(SubgoalRouter::expanded);
        cells.into_iter().flatten().chain(subgoals.into_iter().flatten())
    }
}
