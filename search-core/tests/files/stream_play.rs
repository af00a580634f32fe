//! Playing a checked strategy of version 2, and games that hide something or list their moves in another order.

use std::ops::ControlFlow;

use search_core::proof::{
    CheckError, Claim, Compression, PlayableStrategy, StreamCertificate, StreamReader, StreamStrategy,
};
use search_core::{Budget, Identity, Notation, Player, Random, Rules, Stop};

use crate::stream_checker::{EXPLICIT, checked, first, forged, maze};
use crate::toys::{Kind, Maze, Room};

/// A maze with the blank name of a [`forged`] file.
struct Variant {
    maze: Maze,
    is_reversed: bool,
    /// The first player sees the one room as the other.
    disguise: Option<(usize, usize)>,
}

impl Variant {
    fn of(maze: Maze) -> Self {
        Self { maze, is_reversed: false, disguise: None }
    }

    fn playable(&self, bytes: Vec<u8>, memory: usize) -> Result<Vec<PlayableStrategy<Self>>, CheckError> {
        StreamReader::new(bytes)?.playable(self, memory, &Budget::unlimited())
    }

    /// The file of the strategy that `choose` gives, if it proves `claim`.
    fn record(&self, claim: Claim, mut choose: impl FnMut(&usize) -> u8) -> Option<Vec<u8>> {
        let choose = |room: &usize| Ok::<_, CheckError>(choose(room));
        let strategy = StreamStrategy::record(self, &0, claim, choose, 1 << 20, &Budget::unlimited()).ok()?;
        StreamCertificate::new(vec![strategy]).about(self.identity(), "").to_bytes(Compression::Deflate).ok()
    }

    /// Whether every line from `room` gets the claim. `line` has the rooms before it, and `done` those that passed.
    fn delivers(&self, strategy: &PlayableStrategy<Self>, room: usize, line: &[usize], done: &mut Vec<usize>) -> bool {
        let Claim { player, at_least, .. } = strategy.claim();
        let doors = match self.turn(&room) {
            None => return self.payoff(&room, player) >= at_least,
            Some(_) if line.contains(&room) => return at_least <= 0,
            Some(_) if done.contains(&room) => return true,
            Some(mover) if mover == player => vec![strategy.choose(self, &self.view(&room, player)).unwrap()],
            Some(_) => {
                assert_eq!(strategy.choose(self, &room), None);
                self.moves(&room)
            }
        };
        done.push(room);
        doors.into_iter().all(|door| self.delivers(strategy, self.after(&room, door), &[line, &[room]].concat(), done))
    }
}

impl Rules for Variant {
    type State = usize;
    type Move = u8;
    type List<T> = Vec<T>;

    fn start(&self) -> usize {
        0
    }

    fn turn(&self, room: &usize) -> Option<Player> {
        self.maze.turn(room)
    }

    fn each_move(&self, room: &usize, visit: impl FnMut(u8) -> ControlFlow<()>) -> ControlFlow<()> {
        let mut doors = self.maze.moves(room);
        if self.is_reversed {
            doors.reverse();
        }
        doors.into_iter().try_for_each(visit)
    }

    fn play(&self, room: &mut usize, door: u8) {
        self.maze.play(room, door);
    }

    fn payoff(&self, room: &usize, who: Player) -> i32 {
        self.maze.payoff(room, who)
    }

    fn move_number(&self, door: u8) -> Option<u32> {
        Some(100 * u32::from(door))
    }

    fn view(&self, &room: &usize, who: Player) -> usize {
        self.disguise.filter(|&(hidden, _)| hidden == room && who == Player::FIRST).map_or(room, |(_, shown)| shown)
    }
}

impl Notation for Variant {
    fn identity(&self) -> Identity {
        Identity::new("")
    }

    fn move_text(&self, door: u8) -> String {
        door.to_string()
    }

    fn diagram(&self, room: &usize) -> String {
        room.to_string()
    }
}

#[test]
fn a_strategy_gets_its_claim_against_every_reply_however_the_rules_list_them() {
    let (mut random, mut played) = (Random::new(1), 0);
    for maze in Maze::samples(20) {
        let values = maze.values();
        let (game, reversed) = (Variant::of(maze.clone()), Variant { is_reversed: true, ..Variant::of(maze.clone()) });
        for player in [Player::FIRST, Player::SECOND] {
            let claim = Claim::new(player, if player == maze.rooms[0].mover { values[0] } else { -values[0] }.payoff());
            // Any move that keeps the payoff, so that a win may dawdle.
            let choose = |room: &usize| {
                let keeps = |&door: &u8| maze.value_of_door(&values, *room, door).payoff() >= claim.at_least;
                *random.pick(&Vec::from_iter(maze.moves(room).into_iter().filter(keeps))).unwrap()
            };
            let Some(bytes) = game.record(claim, choose) else { continue };
            let strategies = reversed.playable(bytes, 1 << 20).unwrap();
            assert_eq!(strategies[0].claim(), claim);
            assert!(reversed.delivers(&strategies[0], 0, &[], &mut Vec::new()), "{claim:?} of {maze:?}");
            played += 1;
        }
    }
    assert!(played > 280, "{played}");
}

/// The second player goes to room 1 or 2, which look alike. In them the first player has these payoffs to choose from.
fn guessing(payoffs: [[i32; 2]; 2]) -> Variant {
    let choice = |mover, door| Room { mover, doors: vec![door, door + 1], payoff: 0 };
    let mut rooms = vec![choice(Player::SECOND, 1), choice(Player::FIRST, 3), choice(Player::FIRST, 5)];
    // Two doors lead to the room that is disguised.
    rooms[0].doors.push(2);
    rooms.extend(payoffs.concat().into_iter().map(|payoff| Room { mover: Player::FIRST, doors: Vec::new(), payoff }));
    Variant { disguise: Some((2, 1)), ..Variant::of(Maze { rooms, kind: Kind::default() }) }
}

#[test]
fn a_claim_holds_only_if_its_moves_are_explicit_and_agree_wherever_the_views_do() {
    let game = guessing([[1, 1], [-1, 1]]);
    for (flags, moves, holds) in [(EXPLICIT, &[100, 100][..], true), (EXPLICIT, &[0, 100], false), (0, &[], false)] {
        let bytes = forged(&[(first(1), flags, moves)]);
        let proven = checked(&game, &bytes).unwrap();
        assert_eq!([proven.claims().len(), proven.claims_if_visible().len()], [holds, !holds].map(usize::from));
        assert_eq!(game.playable(bytes, 1 << 20).unwrap().len(), usize::from(holds));
    }
    // The first door is as good in room 1, which is all that the player sees.
    let strategies = game.playable(game.record(first(1), |_| 1).unwrap(), 1 << 20).unwrap();
    assert!(game.delivers(&strategies[0], 0, &[], &mut Vec::new()));
}

#[test]
fn a_claim_holds_only_from_a_root_that_is_known_or_finished() {
    let game = guessing([[1, 1], [1, 1]]);
    let claims = |root, moves: &[u8]| {
        let reader = StreamReader::new(forged(&[(first(1), EXPLICIT, moves)])).unwrap();
        reader.check(&game, &root, 1 << 20, &Budget::unlimited()).unwrap().claims().len()
    };
    assert_eq!([claims(0, &[0, 0]), claims(1, &[0]), claims(2, &[0]), claims(3, &[])], [1, 0, 0, 1]);
}

#[test]
fn a_win_does_not_return_to_a_position_that_rests_on_it() {
    let game = Variant::of(maze(&[(1, &[1]), (1, &[2]), (0, &[0, 1, 3]), (1, &[4]), (0, &[])]));
    let strategies = game.playable(game.record(first(1), |_| 2).unwrap(), 1 << 20).unwrap();
    assert_eq!(strategies[0].choose(&game, &2), Some(2));
}

#[test]
fn the_highest_ending_is_played() {
    let game = Variant { disguise: None, ..guessing([[1, 2], [3, 2]]) };
    let strategies = game.playable(forged(&[(first(1), 0, &[])]), 1 << 20).unwrap();
    assert_eq!([1, 2].map(|room| strategies[0].choose(&game, &room)), [Some(1), Some(0)]);
}

#[test]
fn strategies_that_are_kept_share_the_memory() {
    for (game, flags, moves) in
        [(guessing([[1; 2]; 2]), EXPLICIT, &[0, 0][..]), (Variant::of(guessing([[1; 2]; 2]).maze), 0, &[])]
    {
        let bytes = forged(&[(first(1), flags, moves); 100]);
        assert!(StreamReader::new(bytes.clone()).unwrap().check(&game, &0, 2000, &Budget::unlimited()).is_ok());
        assert_eq!(game.playable(bytes.clone(), 1 << 16).unwrap().len(), 100);
        assert_eq!(game.playable(bytes, 2000).err(), Some(Stop::Memory.into()));
    }
}
