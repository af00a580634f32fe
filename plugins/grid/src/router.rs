//! A* with the heuristics that suit a grid.

use search_core::Budget;
use search_core::path::{Answer, DistanceError, Landmarks, PathFinder, Statistics};

use crate::{Direction, Map, Point, Terrain};

/// Finds shortest routes on one map, reusing its memory: 16 bytes a cell, and 8 more for each landmark.
#[derive(Debug)]
pub struct Router<'a> {
    map: &'a Map,
    finder: PathFinder,
    landmarks: Option<Landmarks>,
    statistics: Statistics,
}

impl<'a> Router<'a> {
    /// A router guided by the octile distance.
    pub fn new(map: &'a Map) -> Self {
        Self { map, finder: PathFinder::dense(), landmarks: None, statistics: Statistics::default() }
    }

    /// Replaces the landmarks with `count` new ones, spread over the part of the map that `around` lies in.
    ///
    /// Each costs as much as one search of that whole part. They make searches in it several times quicker where walls
    /// mislead the octile distance, and show at once that other parts cannot be reached.
    ///
    /// # Errors
    /// If memory runs out. The router then goes on without landmarks.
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
}
