//! `play`: a game in the terminal.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use search_core::{Notation, Player, Rules};

use super::status;
use crate::files::Lines;
use crate::options::{Limits, Memory, Setup};
use crate::{Engine, Error, Game, MoveOf, Result, StateOf, Verb, Watch};

const HELP: &str = "Type a move, or `moves` to list them, `hint`, `undo`, or `:q` to quit.";
/// Where positions can recur, two engines might never finish.
const PLY_CAP: usize = 1000;

#[derive(clap::Args)]
pub(super) struct Play<G: Game> {
    #[command(flatten)]
    setup: Setup<G>,
    /// Who sits in each seat, in turn order [default: a human, then engines]
    #[arg(value_name = "PLAYER", value_parser = ["human", "engine"])]
    seats: Vec<String>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    memory: Memory,
}

impl<G: Game> Verb for Play<G> {
    const NAME: &'static str = "play";
    const ABOUT: &'static str = "Play in the terminal, with a human or the engine in any seat";
    const EXAMPLE: &'static str = "engine human --time 500ms";

    fn run(self, out: &mut dyn Write) -> Result {
        let (game, state) = self.setup.open()?;
        let players = usize::from(game.rules().players());
        if self.seats.len() > players {
            return Err(Error::input(format_args!(
                "{} players were named, but the game seats {players}",
                self.seats.len()
            )));
        }
        // Seats left unnamed go to engines, unless that would leave nobody to type.
        let mut is_human: Vec<bool> = self.seats.iter().map(|seat| seat == "human").collect();
        while is_human.len() < players {
            is_human.push(!is_human.contains(&true));
        }
        let mut table = Table {
            engine: game.engine(self.memory.bytes())?,
            limits: self.limits.or_time(Duration::from_secs(1)),
            input: Lines::open(Path::new("-"))?,
            game: &game,
            is_human,
            state,
            history: Vec::new(),
            out,
        };
        table.play()
    }
}

struct Table<'a, G: Game> {
    game: &'a G,
    engine: Box<dyn Engine<G::Rules>>,
    limits: Limits,
    is_human: Vec<bool>,
    state: StateOf<G>,
    /// Each move made, with the position before it.
    history: Vec<(StateOf<G>, MoveOf<G>)>,
    input: Lines,
    out: &'a mut dyn Write,
}

enum Action<M> {
    Move(M),
    Undone,
    Quit,
}

impl<G: Game> Table<'_, G> {
    fn play(&mut self) -> Result {
        let rules = self.game.rules();
        let has_human = self.is_human.contains(&true);
        if has_human {
            writeln!(self.out, "{HELP}")?;
        }
        let ending = loop {
            let Some(mover) = rules.turn(&self.state) else {
                writeln!(self.out, "\n{}\n{}.", rules.diagram(&self.state), status(rules, &self.state))?;
                break Ok(());
            };
            if !has_human && rules.can_repeat() && self.history.len() == PLY_CAP {
                writeln!(self.out, "\n{}\nStopped undecided after {PLY_CAP} plies.", rules.diagram(&self.state))?;
                break Ok(());
            }
            let action = if self.is_human[mover.index()] { self.ask(mover) } else { self.announce(mover) };
            match action {
                Ok(Action::Move(mv)) => {
                    let next = rules.after(&self.state, mv);
                    self.history.push((std::mem::replace(&mut self.state, next), mv));
                }
                Ok(Action::Undone) => {}
                Ok(Action::Quit) => break Ok(()),
                Err(error) => break Err(error),
            }
        };
        // However the game stops, what was played is not lost.
        let moves: Vec<_> = self.history.iter().map(|&(_, mv)| rules.move_text(mv)).collect();
        writeln!(self.out, "Moves: {}", if moves.is_empty() { "-".into() } else { moves.join(", ") })?;
        if let Some(text) = rules.position_text(&self.state) {
            writeln!(self.out, "Position: {text}")?;
        }
        ending
    }

    fn think(&mut self, mover: Player) -> Result<MoveOf<G>> {
        let watch = Watch::new("thinking");
        let chosen =
            self.engine.choose(&self.game.rules().view(&self.state, mover), &self.limits.apply(watch.budget()));
        watch.finish()?;
        chosen.ok_or_else(|| Error::input("the game is not over, but it has no legal move"))
    }

    fn announce(&mut self, mover: Player) -> Result<Action<MoveOf<G>>> {
        let (rules, mv) = (self.game.rules(), self.think(mover)?);
        writeln!(self.out, "{} plays {}.", rules.player_name(mover), rules.move_text(mv))?;
        Ok(Action::Move(mv))
    }

    fn ask(&mut self, mover: Player) -> Result<Action<MoveOf<G>>> {
        let rules = self.game.rules();
        writeln!(self.out, "\n{}", rules.diagram(&rules.view(&self.state, mover)))?;
        loop {
            write!(self.out, "{}> ", status(rules, &self.state))?;
            self.out.flush()?;
            let Some(line) = self.input.next_line()? else {
                writeln!(self.out)?;
                return Ok(Action::Quit);
            };
            let fault = match rules.parse_move(&self.state, line.trim()) {
                Ok(mv) => return Ok(Action::Move(mv)),
                Err(fault) => fault,
            };
            let reply = match line.trim().trim_start_matches(':').to_lowercase().as_str() {
                "q" | "quit" | "exit" => return Ok(Action::Quit),
                "u" | "undo" if self.undo() => return Ok(Action::Undone),
                "u" | "undo" => "There is no move of yours to undo.".into(),
                "h" | "hint" => format!("Hint: {}", rules.move_text(self.think(mover)?)),
                "moves" => rules.moves(&self.state).iter().map(|&mv| rules.move_text(mv)).collect::<Vec<_>>().join(" "),
                "" | "?" | "help" => HELP.into(),
                _ => format!("{fault}. Try again."),
            };
            writeln!(self.out, "{reply}")?;
        }
    }

    /// Goes back to before the last move that a human made, if there was one.
    fn undo(&mut self) -> bool {
        let by_human = |state| self.is_human[self.game.rules().side_to_move(state).index()];
        let Some(last) = self.history.iter().rposition(|(state, _)| by_human(state)) else { return false };
        self.state = self.history[last].0.clone();
        self.history.truncate(last);
        true
    }
}
