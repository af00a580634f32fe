//! IDA* with a pattern database: sorting pancakes by flipping the top of the stack.

use search_core::path::{Cost, Graph, Indexed, PatternDatabase, Reversible};
use search_core::{Budget, IdaStar, Identity};

type Stack = [u8; 8];
const SORTED: Stack = [0, 1, 2, 3, 4, 5, 6, 7];

/// The puzzle in which only the `known` smallest pancakes can be told apart.
struct Pancakes {
    known: u8,
}

impl Pancakes {
    fn forget(&self, stack: Stack) -> Stack {
        stack.map(|pancake| pancake.min(self.known))
    }
}

impl Graph for Pancakes {
    type Node = Stack;
    type Move = usize;

    fn each_edge(&self, stack: &Stack, mut visit: impl FnMut(usize, Stack, Cost)) {
        for count in 2..=8 {
            let mut next = *stack;
            next[..count].reverse();
            visit(count, next, 1);
        }
    }
}

/// A flip undoes itself.
impl Reversible for Pancakes {
    fn each_edge_into(&self, stack: &Stack, visit: impl FnMut(usize, Stack, Cost)) {
        self.each_edge(stack, visit);
    }
}

/// An index has three bits for the place of each known pancake.
impl Indexed for Pancakes {
    fn node_count(&self) -> usize {
        1 << (3 * self.known)
    }

    fn index(&self, stack: &Stack) -> usize {
        let known = stack.iter().enumerate().filter(|&(_, &pancake)| pancake < self.known);
        known.map(|(place, pancake)| place << (3 * pancake)).sum()
    }

    fn node(&self, index: usize) -> Stack {
        let mut stack = [self.known; 8];
        (0..self.known).for_each(|pancake| stack[index >> (3 * pancake) & 7] = pancake);
        stack
    }
}

pub(crate) fn run() -> crate::Result {
    let (real, abstraction, budget) = (Pancakes { known: 8 }, Pancakes { known: 4 }, Budget::unlimited());
    let name = Identity::new("pancakes").with_parameters("count=8 known=4");
    let database = PatternDatabase::build(&abstraction, [abstraction.forget(SORTED)], &name, 1 << 20, &budget)?;
    let estimate = |stack: &Stack| database.get(abstraction.index(stack));
    let answer = IdaStar::new().search(&real, [1, 3, 5, 7, 0, 2, 4, 6], |&stack| stack == SORTED, &estimate, &budget);
    let path = answer.path().ok_or("no path")?;
    assert_eq!(path.cost(), 8);
    println!("IDA*: flip {:?}", path.moves());
    Ok(())
}
