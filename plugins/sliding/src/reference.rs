//! The plain model: a list of tiles, and breadth-first search.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;
use core::ops::ControlFlow;

use search_core::{Player, Rules};

use crate::{Slide, Tiles};

/// The rules of [`Sliding`](crate::Sliding), on the list of each cell's tile.
#[derive(Clone, Debug)]
pub struct PlainSliding {
    width: usize,
    height: usize,
    start: Vec<u8>,
    goal: Vec<u8>,
}

impl PlainSliding {
    /// The puzzle of going from `start` to `goal`, which are on one board.
    pub fn new(start: &Tiles, goal: &Tiles) -> Self {
        let (width, height) = (goal.size().width().into(), goal.size().height().into());
        Self { width, height, start: start.as_slice().to_vec(), goal: goal.as_slice().to_vec() }
    }

    /// The tiles after the blank has moved, unless that takes it off the board.
    fn slid(&self, tiles: &[u8], slide: Slide) -> Option<Vec<u8>> {
        let blank = tiles.iter().position(|&tile| tile == 0)?;
        let (column, row) = (blank % self.width, blank / self.width);
        let (column, row) = match slide {
            Slide::Up => (column, row.checked_sub(1)?),
            Slide::Left => (column.checked_sub(1)?, row),
            Slide::Right => (column + 1, row),
            Slide::Down => (column, row + 1),
        };
        if column >= self.width || row >= self.height {
            return None;
        }
        let mut after = tiles.to_vec();
        after.swap(blank, row * self.width + column);
        Some(after)
    }

    /// The fewest moves from every arrangement that can reach the goal. Moves can be undone, so it searches from there.
    ///
    /// It holds them all, which is 181,440 on 3x3 and too many beyond 5x2.
    pub fn distances(&self) -> BTreeMap<Vec<u8>, u8> {
        let mut distances = BTreeMap::from([(self.goal.clone(), 0)]);
        let mut queue = VecDeque::from([(self.goal.clone(), 0)]);
        while let Some((tiles, moves)) = queue.pop_front() {
            for next in Slide::ALL.into_iter().filter_map(|slide| self.slid(&tiles, slide)) {
                if !distances.contains_key(&next) {
                    distances.insert(next.clone(), moves + 1);
                    queue.push_back((next, moves + 1));
                }
            }
        }
        distances
    }
}

impl Rules for PlainSliding {
    type State = Vec<u8>;
    type Move = Slide;
    type List<T> = Vec<T>;

    fn start(&self) -> Vec<u8> {
        self.start.clone()
    }

    fn turn(&self, tiles: &Vec<u8>) -> Option<Player> {
        (*tiles != self.goal).then_some(Player::FIRST)
    }

    fn each_move(&self, tiles: &Vec<u8>, visit: impl FnMut(Slide) -> ControlFlow<()>) -> ControlFlow<()> {
        Slide::ALL
            .into_iter()
            .filter(|&slide| *tiles != self.goal && self.slid(tiles, slide).is_some())
            .try_for_each(visit)
    }

    fn play(&self, tiles: &mut Vec<u8>, slide: Slide) {
        *tiles = self.slid(tiles, slide).expect("the move is legal");
    }

    fn payoff(&self, _: &Vec<u8>, _: Player) -> i32 {
        1
    }

    fn players(&self) -> u8 {
        1
    }

    fn can_repeat(&self) -> bool {
        true
    }

    fn move_number(&self, slide: Slide) -> Option<u32> {
        Slide::ALL.iter().position(|&listed| listed == slide).map(|index| index as u32)
    }

    fn heap_bytes(&self, tiles: &Vec<u8>) -> usize {
        tiles.capacity()
    }
}
