//! Chance: drawing outcomes, the laws, perft, Monte Carlo search, and the searches that must refuse it.

mod casino;
mod expectations;
mod refusals;

use search_core::chance::{self, BadOdds};
use search_core::mcts::{Proven, search_parallel};
use search_core::perft::{distinct_by_ply, divide};
use search_core::{Budget, Expectations, Laws, Mcts, Player, Random, Rules, Stop, perft};

use self::casino::{Casino, Room};

/// The first player takes a draw, or a roll with these weights for a win, a loss and a draw.
fn bet(weights: &[u32]) -> Casino {
    let roll: Vec<_> = (2..).zip(weights.iter().copied()).collect();
    let rooms = [Room::of(Player::FIRST, &[(4, 1), (1, 1)]), Room::of(Player::CHANCE, &roll)];
    Casino::new(rooms.into_iter().chain([1, -1, 0].map(Room::ending)).collect())
}

const ROLL: casino::State = (1, false);

fn mcts(casino: &Casino) -> Mcts<Casino> {
    Mcts::new(casino.clone(), 1 << 18).unwrap()
}

#[test]
fn outcomes_are_drawn_by_their_weights() {
    for weights in [[1, 0, 3], [1 << 30, 0, (3 << 30) - 1]] {
        let (casino, mut random, mut counts) = (bet(&weights), Random::new(1), [0; 3]);
        (0..40_000).for_each(|_| counts[chance::sample(&casino, &ROLL, &mut random).unwrap()] += 1);
        assert!(counts[1] == 0 && (9_700..10_300).contains(&counts[0]), "{counts:?}");
    }
}

#[test]
fn bad_odds_break_the_laws_and_are_refused() {
    let cases: [(&[u32], _); 3] =
        [(&[], BadOdds::NoOutcome), (&[0, 0], BadOdds::AllZero), (&[u32::MAX, 1], BadOdds::Overflow)];
    for (weights, fault) in cases {
        let (casino, budget) = (bet(weights), Budget::unlimited().nodes(1000));
        assert_eq!(chance::sample(&casino, &ROLL, &mut Random::new(0)), Err(fault));
        let violation = Laws::of(casino.clone()).check(&[1, 0]).unwrap_err();
        assert_eq!((violation.moves, violation.description), (vec![1], fault.to_string()));
        for root in [casino.start(), ROLL] {
            let decision = mcts(&casino).search(&root, &budget);
            assert_eq!((decision.stopped, decision.proven), (Some(Stop::Unsupported), None));
            assert_eq!(Expectations::new(casino.clone(), &root, 1 << 16, &budget).err(), Some(Stop::Unsupported));
        }
    }
}

#[test]
fn the_laws_catch_undeclared_chance_and_a_model_with_other_odds() {
    let broken = |laws: Laws<'_, Casino>| laws.try_random_lines(16, 4).err().map(|violation| violation.description);
    let undeclared = Casino { declares_chance: false, ..bet(&[1, 1]) };
    assert_eq!(broken(Laws::of(undeclared)).unwrap(), "it is the turn of chance, but `has_chance` is false");
    assert_eq!(broken(Laws::of(bet(&[1, 2, 0])).zero_sum().model(bet(&[2, 4]))), None);
    let other_odds = broken(Laws::of(bet(&[1, 2])).model(bet(&[2, 3])));
    assert_eq!(other_odds.unwrap(), "0 happens 1 times in 3, but 2 in 5 in the model");
}

#[test]
fn perft_counts_each_outcome_that_can_happen_once() {
    let casino = bet(&[5, 0, 2]);
    assert_eq!([1, 2, 3].map(|depth| perft(&casino, &casino.start(), depth)), [2, 2, 0]);
    assert_eq!(divide(&casino, &ROLL, 1), [(0, 1), (2, 1)]);
    assert!(distinct_by_ply(&casino, &casino.start(), 1 << 16).eq([1, 2, 2].map(Ok)));
    assert!(casino.try_play(&mut ROLL.clone(), 1).is_err());
}

#[test]
fn monte_carlo_search_weighs_the_odds_and_proves_only_what_is_certain() {
    let budget = Budget::unlimited().nodes(3000);
    let decide = |weights: &[u32]| mcts(&bet(weights)).search(&(0, false), &budget);
    assert_eq!([decide(&[3, 2]).best, decide(&[2, 3]).best], [Some(1), Some(0)]);
    assert_eq!((decide(&[u32::MAX - 1, 1]).best, decide(&[u32::MAX - 1, 1]).proven), (Some(1), None));
    assert_eq!(decide(&[1, 0, 0]).proven, Some(Proven::Winner(Player::FIRST)));

    let mut proofs = 0;
    for casino in (0..400).map(|seed| Casino::random(seed, 8)) {
        let decision = mcts(&casino).search(&casino.start(), &Budget::unlimited().nodes(300));
        let can_force = |who, payoff| casino.can_force(who, payoff, casino.rooms.len());
        match decision.proven {
            Some(Proven::Winner(winner)) => assert!(can_force(winner, casino.max_payoff()), "{casino:?}"),
            Some(_) => assert!(can_force(Player::FIRST, 0) && can_force(Player::SECOND, 0), "{casino:?}"),
            None => continue,
        }
        proofs += 1;
    }
    assert!(proofs > 80, "only {proofs} proofs were checked");
}

#[test]
fn the_expectimax_backup_finds_the_exact_values_of_a_tree_that_it_holds_whole() {
    let mut compared = 0;
    for mut casino in (0..200).map(|seed| Casino::random(seed, 6)).filter(|casino| casino.max_payoff() == 1) {
        for (number, room) in casino.rooms.iter_mut().enumerate() {
            room.doors.iter_mut().for_each(|door| door.to = door.to.max(number + 2));
        }
        let (mut search, start) = (mcts(&casino), casino.start());
        let tuning = search.tuning_mut();
        (tuning.expectimax_backup, tuning.exploration, tuning.stops_early) = (true, 10.0, false);
        let decision = search.search(&start, &Budget::unlimited().nodes(2000));
        let sign = if casino.side_to_move(&start) == Player::FIRST { 1.0 } else { -1.0 };
        let truth = 0.5 + sign * casino.values()[0] / 2.0;
        assert!((f64::from(decision.reward) - truth).abs() < 1e-4, "{decision:?} for {truth} in {casino:?}");
        compared += usize::from(decision.proven.is_none());
    }
    assert!(compared > 20, "only {compared} values were not proven");
}

#[test]
fn monte_carlo_search_values_a_roll_and_keeps_its_tree_across_one() {
    let (casino, budget) = (bet(&[3, 1]), Budget::unlimited().nodes(500));
    let mut searches = [mcts(&casino), mcts(&casino).with_seed(1)];
    searches[0].search(&casino.start(), &budget);
    assert_eq!(searches[0].best_line()[..], [1]);
    for decision in [searches[0].search(&ROLL, &budget), search_parallel(&mut searches, &ROLL, &budget)] {
        assert_eq!((decision.best, decision.proven, decision.reward, decision.nodes), (None, None, 0.75, 500));
        assert!(decision.reused > 0);
    }
    let cramped = Mcts::new(casino, 0).unwrap().search(&ROLL, &budget);
    assert_eq!((cramped.best, cramped.stopped), (None, Some(Stop::Memory)));
}
