//! Playing from a tablebase of Onitama: what a probe costs, and how many won games a table of outcomes finishes.
//!
//! `PROBES_MEN` sets the size (default 4), `PROBES_CARDS` the cards, and `PROBES_NODES` the budgets for a move, between
//! commas. `PROBES_TABLES` names a folder that keeps the tablebases from run to run.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use benches::{setting, timed};
use search_core::retrograde::{Builder, Content, Dense, DiskFile, Finisher, Folder, Tablebase};
use search_core::{Budget, Probe, Random, Rules, words};
use search_core_onitama::{Endgames, LaneKernel, Material, Onitama, State};

type Table = Tablebase<Endgames, DiskFile>;

const GAMES: usize = 200;
/// Where `match` calls a game drawn.
const MAX_PLIES: u32 = 400;

fn table(endgames: &Endgames, content: Content) -> Table {
    let root = setting("PROBES_TABLES").unwrap_or_else(|| PathBuf::from(env!("CARGO_TARGET_TMPDIR")));
    let cards = endgames.cards().map(|card| endgames.rules().deck().cards()[card.index()].name()).join("-");
    let mut folder = Folder::new(root.join(format!("{cards}-{}-{content:?}", endgames.material())));
    let kernel = LaneKernel::new(endgames).expect("its tables fit in memory");
    let threads = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let builder = Builder::new(endgames, &kernel).with_content(content).with_threads(threads);
    builder.build(&mut folder, &Budget::unlimited()).expect("the tablebase can be built");
    Tablebase::open(endgames.clone(), &folder).expect("it was just built").with_cache(1 << 30)
}

fn random_position(endgames: &Endgames, random: &mut Random) -> State {
    endgames.nth(random.bits() % endgames.count()).expect("the index is below the count")
}

/// Times the probes of a search three plies deep from each of some positions, once their blocks are cached.
fn probe_cost(outcomes: &Table) {
    fn visit(rules: &Onitama, state: State, depth: u32, all: &mut Vec<State>) {
        all.extend(rules.turn(&state).map(|_| state));
        if depth > 0 {
            rules.moves(&state).into_iter().for_each(|mv| visit(rules, rules.after(&state, mv), depth - 1, all));
        }
    }
    let (endgames, mut random, mut all) = (outcomes.game(), Random::new(1), Vec::new());
    while all.len() < 200_000 {
        visit(endgames.rules(), random_position(endgames, &mut random), 3, &mut all);
    }
    let probe = |state: &State| Probe::<Onitama>::bounds(outcomes, state).expect("the tablebase is sound");
    let (won, unwon): (Vec<State>, Vec<State>) = all.iter().partition(|state| probe(state).lower.payoff() > 0);
    for (name, states) in [("every position", &all), ("won", &won), ("lost or drawn", &unwon)] {
        let run = || timed(|| states.iter().for_each(|state| _ = black_box(probe(state)))).0;
        let best = (0..9).map(|_| run()).min().expect("there is a run");
        println!("  a probe, {name:14} {:5} ns, over {}", best.as_nanos() / states.len() as u128, states.len());
    }
}

fn plies_to_win(distances: &mut Table, state: &State) -> Option<u32> {
    let value = distances.value(state).expect("the tablebase is sound").value()?;
    value.plies().filter(|_| value.payoff() > 0)
}

/// Won positions whose lengths are spread evenly from the longest of the tablebase down to three plies.
fn won_positions(distances: &mut Table) -> Vec<(u32, State)> {
    let (endgames, longest) = (distances.game().clone(), distances.totals().longest_win.expect("it has distances"));
    let mut by_length = vec![Vec::new(); longest as usize + 1];
    // The longest wins are too rare to be drawn at random, so they come from the line of the very longest.
    let (mut line, mut next) = (Vec::new(), distances.longest_win().expect("the tablebase is sound"));
    while let Some(state) = next {
        line.push(state);
        next =
            distances.probe(&state).expect("the tablebase is sound").best.map(|mv| endgames.rules().after(&state, mv));
    }
    for state in line.into_iter().chain(endgames.sample(1_000_000, 2)) {
        if let Some(plies) = plies_to_win(distances, &state).filter(|&plies| plies > 1)
            && by_length[plies as usize].len() < GAMES
            && !by_length[plies as usize].contains(&state)
        {
            by_length[plies as usize].push(state);
        }
    }
    let round = |round: usize| {
        by_length.iter().enumerate().rev().filter_map(move |(plies, kept)| Some((plies as u32, *kept.get(round)?)))
    };
    (0..GAMES).flat_map(round).take(GAMES).collect()
}

/// The plies that the winner takes against the slowest loss, unless the game is cut off.
fn play(outcomes: &Table, distances: &mut Table, mut state: State, nodes: u64) -> Option<u32> {
    let (rules, mut finisher) = (outcomes.game().rules(), Finisher::new(64 << 20));
    let winner = state.mover();
    for ply in 1..=MAX_PLIES {
        let mv = if state.mover() == winner {
            let proven = finisher.prove(rules, outcomes, &state, &Budget::unlimited().nodes(nodes));
            proven.transpose().or_else(|| finisher.keep_win(rules, outcomes, &state, None).transpose())?.ok()
        } else {
            distances.probe(&state).ok()?.best
        };
        rules.play(&mut state, mv?);
        if let Some(found) = state.winner() {
            assert_eq!(found, winner);
            return Some(ply);
        }
    }
    None
}

fn main() {
    let men = setting("PROBES_MEN").unwrap_or(4);
    let cards = setting("PROBES_CARDS").unwrap_or_else(|| String::from("boar,crab,elephant,horse,ox"));
    let rules = Onitama::new(&words(&cards).collect::<Vec<_>>()).expect("PROBES_CARDS names five cards");
    let endgames = Endgames::new(&rules, Material::men(men).expect("PROBES_MEN is 2, 4 or 6"));
    println!("{cards}, {men} men");
    let outcomes = table(&endgames, Content::Outcomes);
    probe_cost(&outcomes);

    let budgets = setting("PROBES_NODES").unwrap_or_else(|| String::from("0,1000"));
    if budgets.is_empty() {
        return;
    }
    let mut distances = table(&endgames, Content::Distances);
    let starts = won_positions(&mut distances);
    let (longest, fastest) = (starts[0].0, starts.iter().map(|&(plies, _)| plies).sum::<u32>());
    println!("  {} wins in up to {longest} plies, {:.1} in the mean", starts.len(), f64::from(fastest) / GAMES as f64);
    for nodes in words(&budgets).map(|nodes| nodes.parse().expect("PROBES_NODES is a list of numbers")) {
        let games = || starts.iter().filter_map(|&(_, state)| play(&outcomes, &mut distances, state, nodes)).collect();
        let (time, lengths): (_, Vec<u32>) = timed(games);
        let (plies, most) = (lengths.iter().sum::<u32>(), lengths.iter().max().unwrap_or(&0));
        println!(
            "  {nodes:7} nodes a move: {} finished, in {:.1} plies in the mean and {most} at most; {:.1} s",
            lengths.len(),
            f64::from(plies) / lengths.len() as f64,
            time.as_secs_f64()
        );
    }
}
