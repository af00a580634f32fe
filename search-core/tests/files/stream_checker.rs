//! The checker of version 2: a true strategy passes, and each kind of false one is refused for its own reason.

use search_core::proof::{
    Certified, CheckError, Claim, Compression, Flaw, StreamCertificate, StreamReader, StreamStrategy,
};
use search_core::{Budget, Outcome, Player, Random, Rules, Stop};

use crate::checker::Odd;
use crate::toys::{Heap, Kind, Maze, Room};

pub(crate) const COMPRESSED: u8 = 1;
pub(crate) const EXPLICIT: u8 = 2;

/// A well-formed file of these strategies, each a claim, its flags and its stored moves.
pub(crate) fn forged(strategies: &[(Claim, u8, &[u8])]) -> Vec<u8> {
    let mut bytes = [b"SCPROOF\n\x02\0\0\x01\0", &[strategies.len() as u8][..]].concat();
    for &(claim, flags, moves) in strategies {
        bytes.push(claim.player.index() as u8);
        bytes.extend(claim.at_least.to_le_bytes());
        bytes.push(flags);
        let mut length = moves.len();
        while length >= 0x80 {
            bytes.push(length as u8 | 0x80);
            length >>= 7;
        }
        bytes.push(length as u8);
        bytes.extend(moves);
    }
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub(crate) fn first(at_least: i32) -> Claim {
    Claim::new(Player::FIRST, at_least)
}

pub(crate) fn checked<R: Rules>(rules: &R, bytes: &[u8]) -> Result<Certified, CheckError> {
    StreamReader::new(bytes.iter().copied())?.check(rules, &rules.start(), 1 << 26, &Budget::unlimited())
}

/// The positions of a sound strategy, or the flaw of another and the line that leads to it.
pub(crate) fn verdict<R: Rules>(rules: &R, claim: Claim, flags: u8, moves: &[u8]) -> Result<usize, (Flaw, Vec<u32>)> {
    match checked(rules, &forged(&[(claim, flags, moves)])) {
        Ok(proven) => Ok(proven.positions()),
        Err(CheckError::Unsound { flaw, line, .. }) => Err((flaw, line)),
        Err(other) => panic!("{other}"),
    }
}

/// Each room is a seat and its doors. One with no doors is won by the first player.
pub(crate) fn maze(rooms: &[(u8, &[usize])]) -> Maze {
    let room = |&(seat, doors): &(u8, &[usize])| Room { mover: Player::new(seat), doors: doors.to_vec(), payoff: 1 };
    Maze { rooms: rooms.iter().map(room).collect(), kind: Kind { cycles: true, ..Kind::default() } }
}

#[test]
fn a_move_is_read_only_where_none_wins_at_once_or_reaches_a_proved_position() {
    // From 9 take 1, and from 7 take 3. Then 6 and 5 reach the proved 4, and 3, 2 and 1 win at once.
    let proven = checked(&Heap(9), &forged(&[(first(1), 0, &[0, 2])])).unwrap();
    assert_eq!((proven.outcome(Player::FIRST), proven.positions()), (Some(Outcome::Win), 2));
    assert_eq!(verdict(&Heap(3), first(1), 0, &[]), Ok(0));
    assert_eq!(verdict(&Heap(0), Claim::new(Player::SECOND, 1), 0, &[]), Ok(0));
}

#[test]
fn an_explicit_strategy_keeps_every_position_and_gives_every_move() {
    assert_eq!(verdict(&Heap(9), first(1), EXPLICIT, &[0, 2, 2, 1, 0, 1, 0]), Ok(9));
    assert_eq!(verdict(&Heap(3), first(1), EXPLICIT, &[]), Err((Flaw::OutOfMoves, vec![])));
}

#[test]
fn moves_that_are_missing_illegal_or_left_over_are_refused_with_their_place() {
    let message = |moves| checked(&Heap(9), &forged(&[(first(1), 0, moves)])).unwrap_err().to_string();
    assert_eq!(
        message(&[0]),
        "in the strategy of player 1, at position 1, after the moves numbered 0 0: its moves run out"
    );
    assert_eq!(message(&[3]), "in the strategy of player 1, at position 0: move 3 is not legal");
    assert_eq!(message(&[0, 2, 0]), "in the strategy of player 1, at position 2: it has moves left over");
    assert_eq!(verdict(&Heap(9), first(1), 0, &[0, 0x80, 1]), Err((Flaw::IllegalMove(128), vec![0, 0])));
}

#[test]
fn only_the_end_of_a_long_line_is_shown() {
    let message = checked(&Heap(1000), &forged(&[(first(1), 0, &[0; 35])])).unwrap_err().to_string();
    assert!(message.ends_with(&format!("after 6 moves and those numbered{}: its moves run out", " 0".repeat(64))));
}

#[test]
fn every_reply_is_followed() {
    // Taking 2 of 5 loses only to the last reply.
    assert_eq!(verdict(&Heap(5), first(1), 0, &[1]), Err((Flaw::PayoffTooLow(-1), vec![1, 2])));
    assert_eq!(verdict(&Odd::SharedNumber, first(1), 0, &[1]), Err((Flaw::PayoffTooLow(-1), vec![1, 1])));
    assert_eq!(verdict(&Odd::Stuck, first(1), 0, &[0]), Err((Flaw::Stuck, vec![0])));
}

#[test]
fn an_ending_must_meet_the_claim() {
    assert_eq!(verdict(&Heap(1), first(2), 0, &[0]), Err((Flaw::PayoffTooLow(1), vec![0])));
    assert_eq!(verdict(&Heap(0), first(0), 0, &[]), Err((Flaw::PayoffTooLow(-1), vec![])));
    assert_eq!(verdict(&Heap(0), first(-1), 0, &[]), Ok(0));
}

#[test]
fn a_cycle_proves_no_win_but_does_prove_no_loss() {
    for (rooms, moves, line) in [
        (&[(0, &[1][..]), (1, &[2, 0]), (0, &[])][..], &[0, 0][..], vec![0, 1, 0]),
        (&[(0, &[0])], &[0, 0], vec![0, 0]),
        (&[(1, &[1, 0]), (0, &[])], &[], vec![1]),
    ] {
        let flaw = Flaw::Cycle(line[line.len() - 1]);
        assert_eq!(verdict(&maze(rooms), first(1), 0, moves), Err((flaw, line)));
        assert_eq!(verdict(&maze(rooms), first(0), 0, &moves[..moves.len() / 2]), Ok(1));
    }
}

#[test]
fn an_empty_claim_an_unknown_player_or_one_false_strategy_is_refused() {
    assert_eq!(checked(&Heap(1), &forged(&[])), Err(CheckError::NoClaim));
    assert_eq!(verdict(&Heap(0), Claim::new(Player::new(2), -1), 0, &[]), Err((Flaw::NoSuchPlayer, vec![])));
    let (sound, unsound) = ((first(1), 0, &[0][..]), (Claim::new(Player::SECOND, 0), 0, &[][..]));
    assert_eq!(checked(&Heap(5), &forged(&[sound, sound])).map(|proven| proven.positions()), Ok(2));
    for strategies in [[sound, unsound], [unsound, sound]] {
        let error = checked(&Heap(5), &forged(&strategies)).unwrap_err();
        assert!(matches!(error, CheckError::Unsound { claim, .. } if claim == unsound.0), "{error}");
    }
}

#[test]
fn any_policy_proves_only_what_is_true_and_best_play_proves_all_of_it() {
    let (mut random, budget, mut lucky) = (Random::new(1), Budget::unlimited(), 0);
    for maze in Maze::samples(12) {
        let values = maze.values();
        let best = |room: &usize| {
            let doors = maze.moves(room).into_iter();
            Ok::<_, CheckError>(doors.max_by_key(|&door| maze.value_of_door(&values, *room, door)).unwrap())
        };
        for player in [Player::FIRST, Player::SECOND] {
            let truth = if player == maze.rooms[0].mover { values[0] } else { -values[0] }.payoff();
            let claim = Claim::new(player, truth);
            let strategy = StreamStrategy::record(&maze, &0, claim, best, 1 << 20, &budget).unwrap();
            let certificate = StreamCertificate::new(vec![strategy]);
            for compression in [Compression::None, Compression::Deflate] {
                let proven = checked(&maze, &certificate.to_bytes(compression).unwrap()).unwrap();
                assert_eq!((proven.claims(), proven.positions()), (&[claim][..], certificate.positions()));
            }
            for _ in 0..20 {
                let claim = Claim::new(player, truth + random.below(2) as i32);
                let any = |room: &usize| Ok::<_, CheckError>(*random.pick(&maze.moves(room)).unwrap());
                match StreamStrategy::record(&maze, &0, claim, any, 1 << 20, &budget) {
                    Ok(_) if claim.at_least == truth => lucky += 1,
                    other => assert!(matches!(other, Err(CheckError::Unsound { .. })), "{claim:?} of {maze:?}"),
                }
            }
        }
    }
    assert!(lucky > 100, "{lucky}");
}

#[test]
fn the_writer_refuses_an_illegal_move() {
    let recorded =
        StreamStrategy::record(&Heap(9), &Heap(9).start(), first(1), |_| Ok(5), 1 << 20, &Budget::unlimited());
    assert!(matches!(recorded, Err(CheckError::Unsound { flaw: Flaw::NoSuchMove, .. })));
}

#[test]
fn a_line_of_half_a_million_plies_needs_no_stack() {
    let moves = [vec![0], vec![2; 249_999]].concat();
    assert_eq!(verdict(&Heap(1_000_001), first(1), 0, &moves), Ok(250_000));
}

#[test]
fn checking_keeps_to_its_budget_and_memory() {
    fn stop<R: Rules>(rules: &R, flags: u8, moves: &[u8], memory: usize, nodes: u64) -> Option<CheckError> {
        let reader = StreamReader::new(forged(&[(first(1), flags, moves)])).unwrap();
        reader.check(rules, &rules.start(), memory, &Budget::unlimited().nodes(nodes)).err()
    }
    let least_memory = |stop: &dyn Fn(usize) -> _| (0..).find(|&memory| stop(memory) != Some(Stop::Memory.into()));
    assert_eq!(stop(&Heap(5), 0, &[0], 1 << 10, 5), None);
    assert_eq!(stop(&Heap(5), 0, &[0], 1 << 10, 4), Some(Stop::Nodes.into()));

    // The third node is on a line of two moves, one of them the claimant's, with two replies waiting.
    type State = (u32, Player);
    let vectors = 3 * size_of::<(State, usize, usize)>() + 2 * 4 + size_of::<(State, u32)>() + 2 * 8;
    let table = hashbrown::HashTable::<(State, u32)>::with_capacity(3).allocation_size();
    assert_eq!(least_memory(&|memory| stop(&Heap(5), EXPLICIT, &[0, 2], memory, 3)), Some(3 * vectors + table));

    // The one position is in the table and on the stack. An explicit walk also keeps the claimant's, with their moves.
    for (flags, moves, states) in [(0, &[0][..], 2), (EXPLICIT, &[0, 2, 1, 0], 11)] {
        let light = least_memory(&|memory| stop(&Heap(5), flags, moves, memory, 99)).unwrap();
        let heavy = least_memory(&|memory| stop(&Odd::Heavy, flags, moves, memory, 99)).unwrap();
        assert!(light > 0 && (heavy - light).div_ceil(100) == states, "{light} and {heavy}");
    }
}
