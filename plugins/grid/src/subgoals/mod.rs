//! Routes through a subgoal graph (Uras, Koenig and Hernández, 2013).
//!
//! Some shortest route between any two cells turns only at subgoals, and takes each leg at its octile length. So a
//! query joins its ends to the subgoals that they reach directly, searches that small graph, and fills in the legs.

mod graph;
mod heading;
mod scan;

use alloc::vec::Vec;

use search_core::path::{
    Answer, Cost, Graph, Indexed, Landmarks, Overlay, OverlayMove, OverlayNode, Path, PathFinder, Statistics,
};
use search_core::{Budget, Cpu, OutOfMemory, Stop, try_vec};

use self::graph::{Subgoal, SubgoalGraph, push, spend};
use self::scan::{Scanner, is_subgoal};
use crate::{Direction, Map, Point};

/// A search's record of a subgoal and its place in the open list, and the distances held while a landmark is placed.
const SEARCH_BYTES_PER_SUBGOAL: usize = 16 + 16 + 8;

impl Map {
    /// The cells that are diagonally off the corner of an obstacle. The time and the memory that
    /// [`Router::prepare`](crate::Router::prepare) takes for each landmark are in proportion to this.
    pub fn subgoal_count(&self) -> usize {
        let cells = (0..self.height()).flat_map(|y| (0..self.width()).map(move |x| Point::new(x, y)));
        cells.filter(|&point| is_subgoal(self.exits(point))).count()
    }
}

#[derive(Debug)]
pub(crate) struct SubgoalRouter {
    scanner: Scanner,
    graph: SubgoalGraph,
    /// For each subgoal, the lowest one that a route joins it to.
    components: Vec<Subgoal>,
    landmarks: Landmarks,
    finder: PathFinder,
    /// The subgoals that the start, and the goal, reach directly.
    links: [Vec<(Subgoal, Cost)>; 2],
}

impl SubgoalRouter {
    pub(crate) fn new(map: &Map, landmarks: usize, mut memory: usize, budget: &Budget<'_>) -> Result<Self, Stop> {
        spend(&mut memory, Scanner::bytes(map))?;
        let scanner = Scanner::new(map)?;
        let graph = SubgoalGraph::new(map, &scanner, &mut memory, budget)?;
        let count = graph.node_count();
        spend(&mut memory, count * (size_of::<Subgoal>() + SEARCH_BYTES_PER_SUBGOAL))?;
        let (components, largest) = components(&graph)?;
        let affordable = memory.checked_div(count * size_of::<Cost>()).unwrap_or(0);
        let landmarks = Landmarks::spread(&graph, largest, landmarks.min(affordable)).or(Err(Stop::Memory))?;
        Ok(Self { scanner, graph, components, landmarks, finder: PathFinder::dense(), links: [Vec::new(), Vec::new()] })
    }

    /// A shortest route between two open cells of the map.
    pub(crate) fn route(
        &mut self,
        map: &Map,
        start: Point,
        goal: Point,
        budget: &Budget<'_>,
    ) -> (Answer<Direction>, Statistics) {
        let mut statistics = Statistics::default();
        let answer = Cpu::detect().run(
            #[inline(always)]
            || self.search(map, start, goal, budget, &mut statistics),
        );
        (answer.unwrap_or(Answer::Stopped(Stop::Memory)), statistics)
    }

    #[inline(always)]
    fn search(
        &mut self,
        map: &Map,
        start: Point,
        goal: Point,
        budget: &Budget<'_>,
        statistics: &mut Statistics,
    ) -> Result<Answer<Direction>, OutOfMemory> {
        if is_open(map, start, goal) {
            statistics.lower_bound = start.octile(goal);
            return refine(start, [goal].into_iter(), start.octile(goal));
        }
        for (end, point) in [start, goal].into_iter().enumerate() {
            self.link(map, end, point)?;
        }
        let Self { graph, components, landmarks, finder, links: [entrances, exits], .. } = self;
        let nearest = entrances.iter().min_by_key(|(_, cost)| cost).map(|&(subgoal, _)| subgoal);
        let is_joined = |&from: &Subgoal| {
            exits.first().is_some_and(|&(to, _)| components[from as usize] == components[to as usize])
        };
        let Some(nearest) = nearest.filter(is_joined) else { return Ok(Answer::Unreachable) };

        let bound = landmarks.heuristic_via(&*graph, &nearest, exits);
        let answer = finder.a_star(
            &Overlay::new(&*graph, entrances, exits),
            OverlayNode::Start,
            |node| *node == OverlayNode::Goal,
            #[inline(always)]
            |node| match node {
                OverlayNode::Fixed(subgoal) => Some(bound(subgoal)?.max(graph.point(*subgoal).octile(goal))),
                OverlayNode::Start | OverlayNode::Goal => Some(0),
            },
            budget,
        );
        *statistics = finder.statistics();
        let turn = |mv: &OverlayMove<Subgoal>| match *mv {
            OverlayMove::Enter(place) => graph.point(entrances[place].0),
            OverlayMove::Fixed(subgoal) => graph.point(subgoal),
            OverlayMove::Exit(_) => goal,
        };
        match answer {
            Answer::Found(path) => refine(start, path.moves().iter().map(turn), path.cost()),
            Answer::Stopped(stop) => Ok(Answer::Stopped(stop)),
            _ => Ok(Answer::Unreachable),
        }
    }

    #[inline(always)]
    fn link(&mut self, map: &Map, end: usize, from: Point) -> Result<(), OutOfMemory> {
        let (links, mut result) = (&mut self.links[end], Ok(()));
        links.clear();
        let mut add = |point| {
            result = result.and(push(links, (self.graph.number(map, point), from.octile(point)), &mut { usize::MAX }))
        };
        if is_subgoal(map.exits(from)) {
            add(from)
        } else {
            self.scanner.each_reached(map, from, add)
        }
        result
    }

    /// The subgoals that the last search expanded.
    pub(crate) fn expanded(&self) -> impl Iterator<Item = Point> {
        self.finder.expanded_indices().filter_map(|index| match Overlay::new(&self.graph, &[], &[]).node(index) {
            OverlayNode::Fixed(subgoal) => Some(self.graph.point(subgoal)),
            OverlayNode::Start | OverlayNode::Goal => None,
        })
    }
}

/// Each subgoal's component, named by its lowest subgoal, and the name of the largest.
fn components(graph: &SubgoalGraph) -> Result<(Vec<Subgoal>, Subgoal), OutOfMemory> {
    let count = graph.node_count();
    let (mut names, mut found, mut largest) = (try_vec(Subgoal::MAX, count)?, try_vec(0, count)?, (0, 0));
    for name in 0..count as Subgoal {
        if names[name as usize] != Subgoal::MAX {
            continue;
        }
        (names[name as usize], found[0]) = (name, name);
        let (mut done, mut size) = (0, 1);
        while done < size {
            graph.each_edge(&{ found[done] }, |_, next, _| {
                if names[next as usize] == Subgoal::MAX {
                    (names[next as usize], found[size]) = (name, next);
                    size += 1;
                }
            });
            done += 1;
        }
        largest = largest.max((size, name));
    }
    Ok((names, largest.1))
}

/// Whether the route of the octile length that takes its diagonal steps first is open.
#[inline(always)]
fn is_open(map: &Map, from: Point, to: Point) -> bool {
    let mut at = from;
    for (direction, count) in from.runs_to(to) {
        for _ in 0..count {
            if map.exits(at) & 1 << direction as u8 == 0 {
                return false;
            }
            at = at.step(direction);
        }
    }
    true
}

/// The steps from `start` through each of `turns`.
#[inline(always)]
fn refine(start: Point, turns: impl Iterator<Item = Point>, cost: Cost) -> Result<Answer<Direction>, OutOfMemory> {
    // Runs are written as whole chunks, which is quicker than counting; the next run overwrites the excess.
    const CHUNK: usize = 128;
    let mut steps = try_vec(Direction::North, (cost / Direction::North.cost()) as usize + CHUNK)?;
    let (mut at, mut count) = (start, 0);
    for turn in turns {
        for (direction, run) in at.runs_to(turn) {
            for done in (0..usize::from(run).max(1)).step_by(CHUNK) {
                steps[count + done..][..CHUNK].fill(direction);
            }
            count += usize::from(run);
        }
        at = turn;
    }
    steps.truncate(count);
    Ok(Answer::Found(Path::new(steps, cost)))
}
