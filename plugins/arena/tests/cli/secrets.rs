//! What a program is told of a game with chance and secrets.

use std::collections::HashMap;
use std::ops::ControlFlow;

use arena::options::SearchOptions;
use arena::{Agent, Engine, Error, Game, Players, Result, Settings, Turn};
use search_core::{ArrayVec, Budget, Identity, Notation, Player, Rules, Solve, chance};

/// In each of two rounds, chance deals the first player a card, which stays secret. That player then hides a coin, which
/// is shown once the second has guessed it. A state is the moves so far, and a view has 1 for each that it hides.
#[derive(Clone)]
struct Bluff {
    writes_positions: bool,
}

const TURNS: [Player; 3] = [Player::CHANCE, Player::FIRST, Player::SECOND];

impl Rules for Bluff {
    type State = Vec<u8>;
    type Move = u8;
    type List<T> = ArrayVec<T, 3>;

    fn start(&self) -> Vec<u8> {
        Vec::new()
    }

    fn turn(&self, moves: &Vec<u8>) -> Option<Player> {
        (moves.len() < 6).then(|| TURNS[moves.len() % 3])
    }

    fn each_move(&self, moves: &Vec<u8>, visit: impl FnMut(u8) -> ControlFlow<()>) -> ControlFlow<()> {
        self.turn(moves).map_or(0..0, |who| u8::from(who != Player::CHANCE)..3).try_for_each(visit)
    }

    fn play(&self, moves: &mut Vec<u8>, mv: u8) {
        moves.push(mv);
    }

    fn payoff(&self, _: &Vec<u8>, _: Player) -> i32 {
        0
    }

    fn has_chance(&self) -> bool {
        true
    }

    fn chance_weight(&self, _: &Vec<u8>, card: u8) -> u32 {
        card.into()
    }

    fn view(&self, moves: &Vec<u8>, who: Player) -> Vec<u8> {
        let is_hidden =
            |ply: usize| who == Player::SECOND && (ply.is_multiple_of(3) || (ply % 3 == 1 && ply + 1 == moves.len()));
        moves.iter().enumerate().map(|(ply, &mv)| if is_hidden(ply) { 1 } else { mv }).collect()
    }
}

impl Notation for Bluff {
    fn identity(&self) -> Identity {
        Identity::new("bluff")
    }

    fn move_text(&self, mv: u8) -> String {
        mv.to_string()
    }

    fn diagram(&self, moves: &Vec<u8>) -> String {
        format!("{moves:?}")
    }

    fn position_text(&self, moves: &Vec<u8>) -> Option<String> {
        self.writes_positions.then(|| moves.iter().map(|mv| format!("{mv},")).collect::<String>() + ",")
    }
}

impl Game for Bluff {
    type Rules = Self;
    type Options = ();

    fn name() -> String {
        "bluff".into()
    }

    fn about() -> String {
        Self::name()
    }

    fn new((): ()) -> Result<Self> {
        Ok(Self { writes_positions: false })
    }

    fn rules(&self) -> &Self {
        self
    }

    // No test here searches, and each search would take seconds to compile.
    fn add_players(_: &mut Players<Self>) {}

    fn solver(&self, _: usize) -> Result<Box<dyn Solve<Self>>> {
        Err(Error::input("this game has no solver"))
    }

    fn mcts(&self, _: &mut Settings) -> Result<Box<dyn Engine<Self>>> {
        Err(Error::input("this game has no MCTS"))
    }
}

/// Every line of play that ends with the second player's last turn.
fn lines(game: &Bluff, line: Vec<u8>) -> Vec<Vec<u8>> {
    let possible = game.moves(&line).into_iter().filter(|&mv| !chance::is_impossible(game, &line, mv));
    if line.len() == 5 { vec![line] } else { possible.flat_map(|mv| lines(game, game.after(&line, mv))).collect() }
}

/// The position that `commands` leave a program with.
fn board_after(game: &Bluff, commands: &str) -> Vec<u8> {
    commands.lines().fold(Vec::new(), |board, line| match line.split_once(' ') {
        Some(("position", text)) => game.parse_position(text).unwrap(),
        Some(("play", text)) => game.after(&board, game.parse_move(&board, text).unwrap()),
        _ => board,
    })
}

#[test]
fn games_that_look_the_same_to_a_seat_are_told_alike() {
    // `typed` plies come as the text of the start, as from `--position`.
    for (writes_positions, play, typed) in
        [(false, "=", 0), (false, "?", 0), (false, "=", 2), (true, "=", 0), (true, "?", 2)]
    {
        let (game, log) = (Bluff { writes_positions }, tempfile::NamedTempFile::new().unwrap());
        let script = format!("while read c a; do echo $c $a >>$0; [ $c = play ] && echo \"{play}\" || echo = 1; done");
        let spec = format!("program:command=sh -c '{script}' {}", log.path().display());
        let mut agent = Agent::new(&game, &spec.parse().unwrap(), &SearchOptions::default()).unwrap();
        let mut told_by_view = HashMap::new();
        for line in lines(&game, Vec::new()) {
            agent.new_game(0).unwrap();
            std::fs::write(&log, "").unwrap();
            let (start, mut told) = (line[..typed].to_vec(), String::new());
            let text = start.iter().map(|mv| format!("{mv} ")).collect::<String>();
            for plies in [2, 5] {
                let state = line[..plies].to_vec();
                let mut turn = Turn::new(&state, Budget::unlimited());
                (turn.start, turn.start_text, turn.moves) = (&start, Some(text.as_str()), &line[typed..plies]);
                assert_eq!(agent.choose(&turn).unwrap(), Some(1));
                told = std::fs::read_to_string(&log).unwrap();
                assert_eq!(game.view(&board_after(&game, &told), Player::SECOND), game.view(&state, Player::SECOND));
            }
            assert_eq!(*told_by_view.entry(game.view(&line, Player::SECOND)).or_insert(told.clone()), told, "{line:?}");
        }
        assert_eq!(told_by_view.len(), 4);
    }
}
