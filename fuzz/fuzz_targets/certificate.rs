//! Forged certificates of both versions, about a game that the input also makes up, with cycles, extra turns and scores.
//!
//! Whatever is accepted must be true. The checksum is usually recomputed after the edits, so that they reach the
//! checker.

#![no_main]

use std::ops::ControlFlow;

use search_core::proof::{
    Certificate, Certified, CheckError, Claim, Compression, Edge, FormatError, Strategy, StreamCertificate,
    StreamReader, StreamStrategy,
};
use search_core::{Budget, Identity, Notation, Outcome, Player, Rules};
use search_core_fuzz::Input;
use search_core_fuzz::errors::is_clear;

const MOST_POSITIONS: usize = 24;
const MEMORY: usize = 1 << 20;

enum Node {
    /// The game is over, with this payoff for the first player.
    End(i32),
    /// A player chooses the next node.
    Choice(Player, Vec<usize>),
}

/// A game that starts at node 0.
struct GraphGame(Vec<Node>);

impl GraphGame {
    fn new(input: &mut Input<'_>) -> Self {
        let last = input.within(0..=7);
        let node = |_| match input.within(0..=2) {
            2 => Node::End(input.within(-2..=2)),
            seat => Node::Choice(Player::new(seat), (0..input.within(1..=3)).map(|_| input.within(0..=last)).collect()),
        };
        Self((0..=last).map(node).collect())
    }

    /// Whether the claim is true at `root`. Endless play is worth 0, which decides what is assumed to begin with.
    fn is_true(&self, Claim { player, at_least, .. }: Claim, root: usize) -> bool {
        let mut holds = vec![at_least <= 0; self.0.len()];
        for _ in 0..=self.0.len() {
            holds = Vec::from_iter(self.0.iter().enumerate().map(|(number, node)| match node {
                Node::End(_) => self.payoff(&number, player) >= at_least,
                Node::Choice(mover, next) if *mover == player => next.iter().any(|&next| holds[next]),
                Node::Choice(_, next) => next.iter().all(|&next| holds[next]),
            }));
        }
        holds[root]
    }

    /// A strategy of the right shape, whose claim and moves are the input's and so may well be false.
    fn forge(&self, input: &mut Input<'_>) -> Strategy {
        let claim = Claim::new(Player::new(input.within(0..=2)), input.within(-2..=2));
        let mut strategy = Strategy::new(claim);
        let mut listed = Vec::from_iter(self.turn(&0).map(|_| 0));
        while let Some(Node::Choice(mover, next)) = listed.get(strategy.positions()).map(|&node| &self.0[node]) {
            let mut numbers = Vec::from_iter(0..next.len());
            if *mover == claim.player {
                numbers = vec![input.one_of(&numbers)];
            }
            let edge = |number: usize| {
                let target = self.turn(&next[number]).map(|_| {
                    let earlier = listed.iter().rposition(|&node| node == next[number]);
                    earlier.filter(|_| listed.len() >= MOST_POSITIONS || !input.any::<bool>()).unwrap_or_else(|| {
                        listed.push(next[number]);
                        listed.len() - 1
                    })
                });
                Edge::new(number as u32, target.map(|target| target as u32))
            };
            strategy.push(&Vec::from_iter(numbers.into_iter().map(edge))).unwrap();
        }
        strategy
    }

    /// The same in version 2, unless the writer finds it false.
    fn record(&self, input: &mut Input<'_>) -> Option<StreamStrategy> {
        let claim = Claim::new(Player::new(input.within(0..=2)), input.within(-2..=2));
        let choose = |node: &usize| Ok::<_, CheckError>(input.one_of(&self.moves(node)));
        let strategy = StreamStrategy::record(self, &0, claim, choose, MEMORY, &Budget::unlimited());
        strategy.inspect_err(|error| is_clear(error)).ok()
    }

    fn assert_true(&self, proven: &Certified, root: usize) {
        assert!(!proven.claims().is_empty());
        assert!(proven.claims().iter().all(|&claim| self.is_true(claim, root)), "{proven:?} is false");
        let payoff = (-2..=2).rfind(|&payoff| self.is_true(Claim::new(Player::FIRST, payoff), root)).unwrap();
        assert!(proven.payoff(Player::FIRST).is_none_or(|proven| proven == payoff));
        assert!(proven.outcome(Player::FIRST).is_none_or(|proven| proven == Outcome::of(payoff)));
    }
}

impl Rules for GraphGame {
    type State = usize;
    type Move = usize;
    type List<T> = Vec<T>;

    fn start(&self) -> usize {
        0
    }

    fn turn(&self, &node: &usize) -> Option<Player> {
        if let Node::Choice(mover, _) = self.0[node] { Some(mover) } else { None }
    }

    fn each_move(&self, &node: &usize, visit: impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<()> {
        let Node::Choice(_, next) = &self.0[node] else { return ControlFlow::Continue(()) };
        (0..next.len()).try_for_each(visit)
    }

    fn play(&self, node: &mut usize, mv: usize) {
        let Node::Choice(_, next) = &self.0[*node] else { panic!("a move is played in a finished game") };
        *node = next[mv];
    }

    fn payoff(&self, &node: &usize, who: Player) -> i32 {
        let Node::End(payoff) = self.0[node] else { panic!("an unfinished game is asked for its payoff") };
        [payoff, -payoff][who.index()]
    }

    fn max_payoff(&self) -> i32 {
        2
    }

    fn can_repeat(&self) -> bool {
        true
    }
}

impl Notation for GraphGame {
    fn identity(&self) -> Identity {
        Identity::new("m")
    }

    fn move_text(&self, mv: usize) -> String {
        mv.to_string()
    }

    fn diagram(&self, node: &usize) -> String {
        node.to_string()
    }
}

fn check_graph(game: &GraphGame, file: &[u8]) -> Result<(usize, Certified), CheckError> {
    let certificate = Certificate::from_bytes(file)?;
    assert_eq!(certificate.to_bytes().unwrap(), file);
    certificate.check_as_named(game, MEMORY, &Budget::unlimited())
}

fn check_stream(game: &GraphGame, file: &[u8]) -> Result<(usize, Certified), CheckError> {
    StreamReader::new(file.iter().copied())?.check_as_named(game, MEMORY, &Budget::unlimited())
}

/// Whether either reader accepts the file.
fn check(game: &GraphGame, file: &[u8]) -> bool {
    let results = [check_graph(game, file), check_stream(game, file)];
    for result in &results {
        match result {
            Ok((root, proven)) => game.assert_true(proven, *root),
            Err(CheckError::Format(FormatError::Damaged { offset, .. })) => {
                assert!(*offset <= file.len(), "there is no byte {offset}");
            }
            Err(error) => is_clear(error),
        }
    }
    results.iter().any(Result::is_ok)
}

/// Gives a `file` of version 2 with no strategy one whose claim, flags and moves are the input's.
fn forge_stream(mut file: Vec<u8>, input: &mut Input<'_>) -> Vec<u8> {
    file.truncate(file.len() - 5);
    let (flags, length): (u8, u8) = (input.within(0..=3), input.within(0..=6));
    let is_compressed = flags % 2 == 1;
    // The header of DEFLATE's last block, with its bytes as they are. Edits make other kinds of block.
    let mut moves = if is_compressed { vec![1, length, 0, !length, !0] } else { Vec::new() };
    moves.extend((0..length).map(|_| input.within(0..=if is_compressed { u8::MAX } else { 3 })));
    file.extend([1, input.within(0..=1)]);
    file.extend(i32::to_le_bytes(input.within(-2..=2)));
    file.extend([flags, moves.len() as u8]);
    file.extend(moves);
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes);
    let game = GraphGame::new(&mut input);
    let count = input.within(1..=2);
    let mut file = if input.any::<bool>() {
        let strategies = (0..count).map(|_| game.forge(&mut input)).collect();
        let file = Certificate::new(strategies).about(game.identity(), "-").to_bytes().unwrap();
        check(&game, &file);
        file
    } else {
        let strategies = (0..count).filter_map(|_| game.record(&mut input)).collect();
        let certificate = StreamCertificate::new(strategies).about(game.identity(), "-");
        let mut file = certificate.to_bytes(Compression::None).unwrap();
        assert_eq!(check(&game, &file), !certificate.strategies.is_empty());
        if certificate.strategies.is_empty() {
            file = forge_stream(file, &mut input);
            check(&game, &file);
        }
        file
    };

    let keeps_checksum = input.within(0..=7) == 7;
    file.truncate(file.len() - if keeps_checksum { 0 } else { 4 });
    input.edit(&mut file);
    if !keeps_checksum {
        file.extend(crc32fast::hash(&file).to_le_bytes());
    }
    check(&game, &file);
});
