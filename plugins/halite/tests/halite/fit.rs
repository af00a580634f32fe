//! Fitting the models to replays.

use search_core_halite::bot::Bot;
use search_core_halite::fit::{constants, cross_validate_repayment, score_danger};
use search_core_halite::kaggle::Replay;
use search_core_halite::{Agent, Miner};

use crate::game;

/// A short game on a small board, of two bots and two miners.
fn recorded(seed: u64) -> Replay {
    let game = game(4, |config| (config.size, config.episode_steps) = (11, 90));
    let mut replay = Replay::new(game.clone(), game.map(seed));
    let mut agents: [&mut dyn Agent; 4] =
        [&mut Bot::default(), &mut Miner::default(), &mut Miner::default(), &mut Bot::default()];
    while !replay.last().is_over() {
        let state = replay.last();
        replay.play(state.players().zip(&mut agents).map(|(player, agent)| agent.act(&game, state, player)).collect());
    }
    replay
}

#[test]
fn other_games_give_other_constants_in_the_form_of_those_shipped() {
    let replays = [1, 2, 3].map(recorded);
    let (fitted, shipped) = (constants(&replays).unwrap(), include_str!("../../src/fitted.rs"));
    let form = |text: &str| text.replace(|letter: char| letter.is_ascii_digit() || letter == '-', "");
    assert_eq!(form(&fitted), form(shipped));
    assert!(fitted.lines().skip(1).ne(constants(&replays[..2]).unwrap().lines().skip(1)));

    let scores = cross_validate_repayment(&replays).unwrap();
    assert!(
        scores.len() == 3 && scores.iter().all(|score| 0 < score.model && score.model <= score.ships),
        "{scores:?}"
    );
    let danger = score_danger(&replays);
    assert!(0.0 < danger.caught && danger.loss < danger.constant_loss, "{danger:?}");
}

#[test]
fn games_in_which_nothing_happens_are_refused() {
    let game = game(2, |_| {});
    let mut idle = Replay::new(game.clone(), game.map(1));
    idle.play(Vec::new());
    for replays in [&[][..], &[idle]] {
        assert!(constants(replays).unwrap_err().to_string().contains("no mix of new ships"));
    }
}
