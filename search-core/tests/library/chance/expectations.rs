//! `Expectations` against brute force.

use search_core::{Budget, Expectations, Laws, Player, Random, Rules, Stop};

use super::casino::{Casino, Room};

/// What the brute force may lose to rounding.
const ROUNDING: f64 = 1e-12;
const MEMORY: usize = 1 << 20;

fn solved(casino: &Casino) -> Expectations<Casino> {
    Expectations::new(casino.clone(), &casino.start(), MEMORY, &Budget::unlimited()).unwrap()
}

fn assert_bounds_hold(exact: &Expectations<Casino>, truth: &[f64]) {
    for (state, value) in exact.iter() {
        let value = if exact.rules().side_to_move(state) == Player::FIRST { value } else { -value };
        let allowed = value.lower - ROUNDING..=value.upper + ROUNDING;
        assert!(allowed.contains(&truth[state.0]), "{value:?} in {state:?} of {:?}", exact.rules());
    }
}

#[test]
fn the_bounds_close_on_the_value_and_the_best_moves_get_it() {
    let mut fractions = 0;
    for casino in (0..1500).map(|seed| Casino::random(seed, 3 + seed as u32 % 6)) {
        let (exact, truth) = (solved(&casino), casino.values());
        assert_bounds_hold(&exact, &truth);
        assert!(exact.error() < ROUNDING && exact.stopped().is_none(), "{} in {casino:?}", exact.error());
        fractions += usize::from((truth[0] - truth[0].round()).abs() > 0.01);

        for who in (0..casino.players).map(Player::new) {
            let door = |room| exact.best_move(&(room, false)).filter(|_| casino.rooms[room].mover == Some(who));
            let strategy: Vec<_> = (0..casino.rooms.len()).map(|room| door(room).unwrap_or(0)).collect();
            let got = casino.against_best_reply(who, &strategy);
            assert!(exact.iter().all(|(&(room, _), _)| (got[room] - truth[room]).abs() < 1e-9), "{who} in {casino:?}");
        }
    }
    assert!(fractions > 100, "only {fractions} games depend on luck");
}

#[test]
fn the_bounds_hold_wherever_the_budget_runs_out() {
    let mut wide = 0;
    for casino in (0..60).map(|seed| Casino::random(seed, 6)) {
        let (truth, whole) = (casino.values(), solved(&casino).nodes());
        for nodes in 0..whole.min(200) {
            match Expectations::new(casino.clone(), &casino.start(), MEMORY, &Budget::unlimited().nodes(nodes)) {
                Ok(partial) => {
                    assert_eq!((partial.stopped(), partial.nodes()), (Some(Stop::Nodes), nodes));
                    assert_bounds_hold(&partial, &truth);
                    wide += usize::from(partial.error() > 0.01);
                }
                Err(stop) => assert_eq!(stop, Stop::Nodes),
            }
        }
    }
    assert!(wide > 100);
}

#[test]
fn rounding_goes_outwards_even_with_the_largest_weights_and_payoffs() {
    for (payoff, wins, losses) in [(1, 2, 1), (7, 1, 6), (i32::MAX, u32::MAX - 5, 4)] {
        let coin = Room::of(Player::CHANCE, &[(1, wins), (2, losses), (0, 1)]);
        let value = solved(&Casino::new(vec![coin, Room::ending(payoff), Room::ending(-payoff)])).value(&(0, false));
        let [lower, upper] = [value.unwrap().lower, value.unwrap().upper].map(|bound| (bound * 2_f64.powi(52)) as i128);
        let (wins, losses) = (i128::from(wins), i128::from(losses));
        let truth = (i128::from(payoff) * (wins - losses)) << 52;
        assert!(lower * (wins + losses) <= truth && truth <= upper * (wins + losses));
        assert!(value.unwrap().error() < f64::from(payoff) * 1e-14);
    }
}

#[test]
fn large_games_converge_and_a_symmetry_that_exchanges_the_players_changes_no_value() {
    let mut saved = 0;
    for seed in 0..100 {
        let (mut casino, mut random) = (Casino { players: 2, ..Casino::random(seed, 60) }, Random::new(seed));
        casino.rooms.iter_mut().flat_map(|room| &mut room.doors).for_each(|door| door.swaps = random.below(3) == 0);
        let symmetric = Casino { is_symmetric: true, ..casino.clone() };
        assert_eq!(Laws::of(symmetric.clone()).zero_sum().check(&[0, 1, 2, 3, 4, 5, 6, 7]), Ok(()));
        let (plain, folded) = (solved(&casino), solved(&symmetric));
        assert!(plain.error().max(folded.error()) < 1e-9, "seed {seed}");
        for (state, value) in plain.iter() {
            assert!((folded.value(state).unwrap().payoff() - value.payoff()).abs() < 1e-9);
            let best = folded.best_move(state).map(|door| plain.value_of_move(state, door).unwrap());
            assert_eq!(best.is_some(), casino.turn(state) != Some(Player::CHANCE));
            assert!(best.is_none_or(|best| (best.payoff() - value.payoff()).abs() < 1e-9));
        }
        saved += plain.positions() - folded.positions();
    }
    assert!(saved > 500);
}

#[test]
fn it_keeps_to_its_memory_its_depth_and_its_games() {
    let line = (1..=50).map(|next| Room::of(Player::CHANCE, &[(next, 1), (0, 0)]));
    let casino = Casino::new(line.chain([Room::ending(1)]).collect());
    let stop = |casino: &Casino, memory, budget| Expectations::new(casino.clone(), &(0, false), memory, &budget).err();
    assert_eq!(stop(&casino, 500, Budget::unlimited()), Some(Stop::Memory));
    assert_eq!(stop(&casino, MEMORY, Budget::unlimited().depth(49)), Some(Stop::Depth));
    assert_eq!(stop(&casino, MEMORY, Budget::unlimited().depth(50)), None);
    assert_eq!(stop(&Casino { players: 3, ..casino.clone() }, MEMORY, Budget::unlimited()), Some(Stop::Unsupported));

    let later = Expectations::new(casino, &(10, false), MEMORY, &Budget::unlimited()).unwrap();
    assert_eq!((later.positions(), later.value(&(9, false)), later.value_of_move(&(10, false), 1)), (40, None, None));
    assert_eq!(later.value(&(10, false)).map(|value| (value.lower, value.upper)), Some((1.0, 1.0)));
}
