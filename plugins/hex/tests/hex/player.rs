//! The player: its proofs against plain search, and the play that users expect of it.

use std::time::Duration;

use crate::common::{endings, game, small, winner};
use search_core::bitboard::Wide;
use search_core::mcts::{Mcts, Proven};
use search_core::solve::{Aim, Solve};
use search_core::{Budget, Clock, Notation, Outcome, Random, Rules};
use search_core_hex::{Cell, Colour, Hex, Move, Size, State};

/// With and without the memory for virtual connections.
const MEMORIES: [usize; 2] = [32 << 20, 20_000];

fn nodes(nodes: u64) -> Budget<'static> {
    Budget::unlimited().nodes(nodes)
}

fn best(hex: &Hex, position: &State, memory: usize, simulations: u64) -> Move {
    hex.player(memory).unwrap().search(position, &nodes(simulations)).best.unwrap()
}

#[test]
fn what_it_proves_is_true_and_its_move_keeps_a_win() {
    let mut proofs = 0;
    for (index, (hex, position)) in endings(6, 300).into_iter().enumerate() {
        let mut player = hex.player([2 << 20, 8000][index % 2]).unwrap();
        player.tuning_mut().study_after = 20;
        player.tuning_mut().stops_early = false;
        let decision = player.search(&position, &nodes(3000));
        let Some(proven) = decision.proven else { continue };
        let truth = winner(&hex, &position);
        assert_eq!(proven, Proven::Winner(truth.player()), "{}", hex.diagram(&position));
        assert_eq!(winner(&hex, &hex.after(&position, decision.best.unwrap())), truth, "{}", hex.diagram(&position));
        proofs += 1;
    }
    assert!(proofs > 270, "{proofs}");
}

#[test]
fn it_finishes_a_connection_without_delay() {
    let (hex, mut position) = game(11, "black: f2 e4 d6 c8 b10 white: k1 k2 k3 k4 turn: black");
    let mut player = hex.player(MEMORIES[0]).unwrap();
    // Two edge links and four bridges, against an opponent who plays far away.
    for idle in 5..11 {
        position = hex.after(&position, player.search(&position, &nodes(3000)).best.unwrap());
        if position.winner().is_none() {
            position = hex.after(&position, hex.parse_move(&position, &format!("k{idle}")).unwrap());
        }
    }
    assert_eq!(position.winner(), Some(Colour::Black), "{}", hex.diagram(&position));
}

#[test]
fn it_takes_a_win_and_blocks_a_loss_with_no_budget_at_all() {
    for memory in MEMORIES {
        for turn in ["black", "white"] {
            let (hex, position) = game(5, &format!("black: c1 c2 c4 c5 white: b3 d3 turn: {turn}"));
            assert_eq!(best(&hex, &position, memory, 0).to_string(), "c3");
        }
        // Even a lost game is played on where it matters.
        let (hex, position) = game(5, "black: c1 c2 c3 c4 turn: white");
        assert!(["b5", "c5"].contains(&best(&hex, &position, memory, 0).to_string().as_str()));
    }
}

#[test]
fn it_saves_a_bridge_that_its_win_needs() {
    let (hex, position) = game(7, "black: e2 d4 c6 white: d3 b4 f4 turn: black");
    for memory in MEMORIES {
        assert_eq!(best(&hex, &position, memory, 3000).to_string(), "e3");
    }
}

#[test]
fn it_opens_near_the_centre() {
    for side in [7, 11, 14, 19] {
        let (hex, position) = game(side, "-");
        for simulations in [0, 1000] {
            let Move::Place(cell) = best(&hex, &position, 64 << 20, simulations) else { panic!("a swap") };
            let central = side / 4..side - side / 4;
            assert!(central.contains(&cell.row()) && central.contains(&cell.column()), "{cell} on {side}");
        }
    }
}

#[test]
fn a_first_play_reduction_keeps_it_to_fewer_moves() {
    let (hex, position) = game(7, "a2");
    let [without, with] = [0.0, 0.5].map(|reduction| {
        let mut player = hex.player(MEMORIES[0]).unwrap();
        player.tuning_mut().fpu_reduction = reduction;
        player.search(&position, &nodes(200));
        player.root_moves().filter(|choice| choice.visits > 0).count()
    });
    assert!(with < without, "{with} {without}");
}

#[test]
fn it_swaps_a_strong_opening_and_not_a_weak_one() {
    let hex = Hex::new(Size::square(7).unwrap()).with_swap(true).unwrap();
    let reply = |opening| best(&hex, &hex.parse_position(opening).unwrap(), MEMORIES[0], 4000);
    assert_eq!(reply("d4"), Move::Swap);
    assert_ne!(reply("a1"), Move::Swap);
    assert_ne!(reply("-").to_string(), "d4");
}

#[test]
fn it_never_swaps_a_corner_and_proves_nothing_false_by_that() {
    for (side, memory) in [2, 3, 4, 7, 11].into_iter().flat_map(|side| MEMORIES.map(|memory| (side, memory))) {
        let hex = Hex::new(Size::square(side).unwrap()).with_swap(true).unwrap();
        let mut player = hex.player(memory).unwrap();
        for (column, row) in [(0, 0), (0, side - 1), (side - 1, 0), (side - 1, side - 1)] {
            // A kept tree may hold the swap.
            player.search(&hex.start(), &nodes(if side < 5 { 1000 } else { 0 }));
            let decision = player.search(&hex.after(&hex.start(), Move::Place(Cell::new(column, row))), &nodes(300));
            assert!(matches!(decision.best, Some(Move::Place(_))), "{column} {row} on {side}");
            // Whoever may swap has a win.
            assert_ne!(decision.proven, Some(Proven::Winner(Colour::Black.player())));
        }
    }
}

#[test]
fn on_a_small_board_it_swaps_just_the_openings_that_win() {
    let (plain, mut swaps) = (small(4, 4), 0);
    let hex = plain.with_swap(true).unwrap();
    for cell in hex.size().each_cell().filter(|cell| cell.row() % 3 != 0 || cell.column() % 3 != 0) {
        let decision =
            hex.player(MEMORIES[0]).unwrap().search(&hex.after(&hex.start(), Move::Place(cell)), &nodes(20_000));
        let opened = plain.after(&plain.start(), Move::Place(cell));
        let outcome = plain.solver(1 << 20).unwrap().solve(&opened, Aim::Outcome, &Budget::unlimited()).outcome();
        assert_eq!(decision.best == Some(Move::Swap), outcome == Some(Outcome::Loss), "{cell}");
        assert_eq!(decision.proven, Some(Proven::Winner(Colour::White.player())));
        swaps += usize::from(decision.best == Some(Move::Swap));
    }
    assert_eq!(swaps, 2);
}

#[test]
fn against_a_clock_it_solves_the_root() {
    struct Stopped;
    impl Clock for Stopped {
        fn now(&self) -> Duration {
            Duration::ZERO
        }
    }
    let hex = small(6, 6);
    let position = hex.parse_position("a1").unwrap();
    let decide = |budget: Budget<'_>| hex.player(MEMORIES[0]).unwrap().search(&position, &budget);
    assert_eq!(decide(nodes(1)).proven, None);
    let decision = decide(nodes(1).time(Duration::from_secs(1), &Stopped));
    assert_eq!(decision.proven, Some(Proven::Winner(Colour::White.player())));
    let next = hex.after(&position, decision.best.unwrap());
    let solution = hex.solver(1 << 20).unwrap().solve(&next, Aim::Outcome, &Budget::unlimited());
    assert_eq!(solution.outcome(), Some(Outcome::Loss));
}

#[test]
fn it_plays_legally_on_any_shape_with_any_memory() {
    let mut random = Random::new(1);
    for (columns, rows) in [(1, 1), (1, 19), (19, 1), (2, 2), (3, 7), (19, 19)] {
        let hex = Hex::new(Size::new(columns, rows).unwrap()).with_swap(columns == rows).unwrap();
        // The most is enough for the network, which is too slow for a whole game of 19x19 in a test.
        for memory in [0, 3000, if columns * rows < 100 { 8 << 20 } else { 300_000 }] {
            let (mut position, mut player) = (hex.start(), hex.player(memory).unwrap());
            while let Some(mv) = player.search(&position, &nodes(random.below(40).into())).best {
                hex.try_play(&mut position, mv).unwrap();
            }
            assert!(position.winner().is_some());
        }
    }
}

#[test]
fn a_bitboard_wider_than_any_board_plays_the_same() {
    let (size, budget) = (Size::square(11).unwrap(), nodes(50));
    let (usual, wide) = (Hex::new(size), Hex::<Wide<9>>::fitting(size).unwrap());
    let expected = usual.player(20_000).unwrap().search(&usual.start(), &budget);
    assert_eq!(wide.player(20_000).unwrap().search(&wide.start(), &budget), expected);
}

#[test]
fn the_guide_beats_unguided_search_with_four_times_the_simulations() {
    let hex = small(7, 7);
    let mut wins = 0;
    for (round, opening) in ["a2", "a2", "a4", "a4", "c2", "c2", "f2", "f2", "b3", "b3"].into_iter().enumerate() {
        let (mut guided, mut plain) = (hex.player(4 << 20).unwrap(), Mcts::new(hex, 4 << 20).unwrap());
        let (mut position, colour) = (hex.parse_position(opening).unwrap(), Colour::BOTH[round % 2]);
        while position.winner().is_none() {
            let decision = match position.mover() == colour {
                true => guided.search(&position, &nodes(500)),
                false => plain.search(&position, &nodes(2000)),
            };
            hex.play(&mut position, decision.best.unwrap());
        }
        wins += usize::from(position.winner() == Some(colour));
    }
    assert!(wins >= 8, "{wins}");
}
