//! `play`: a game in the terminal.

mod board;
mod saving;

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use search_core::{Player, Rules};

use self::board::{Board, GameBoard};
use self::saving::Saving;
use crate::files::{IgnoreClosedPipe, Lines};
use crate::flags::SearchOptions;
use crate::luck::PLY_CAP_WITH_CHANCE;
use crate::setup::Setup;
use crate::{Error, Game, History, PlayerSpec, Players, ProgressMonitor, Result, Verb, note, terminal};

const HELP: &str = "Type a move, or `moves` to list them, `hint`, `undo`, or `:q` to quit.";
/// A terminal is told of these too.
const MORE_HELP: &str = "`save` or `save FILE` keeps the game so far, and `resign` gives it up.";
/// Where positions can recur, two engines might never finish.
const PLY_CAP: usize = 1000;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Play<G: Game> {
    #[command(flatten)]
    setup: Setup<G>,
    #[arg(id = "PLAYER", help = Players::<G>::help("Who sits in each seat [default: human, then engine]: human, or a player"))]
    seats: Vec<PlayerSpec>,
    #[command(flatten)]
    search: SearchOptions,
    /// Keep the game in this file however it ends, for `analyse` or --record
    #[arg(long = "save", id = "--save", value_name = "FILE")]
    save: Option<PathBuf>,
}

impl<G: Game> Verb for Play<G> {
    const NAME: &'static str = "play";
    const ABOUT: &'static str = "Play in the terminal, with a human or the engine in any seat";
    const EXAMPLE: &'static str = "engine human --time 500ms";

    fn run(self, out: &mut dyn Write) -> Result {
        let saving = Saving::new(self.save, self.setup.inputs())?;
        let (game, state, earlier) = self.setup.open_with_history()?;
        let earlier = earlier.unwrap_or_else(|_| History::new(state.clone()));
        let mut search = self.search;
        // A person would otherwise meet the same dice in every game.
        if game.rules().has_chance() && search.seed == 0 && terminal::is_active() {
            search.seed = RandomState::new().hash_one(()) % 1_000_000 + 1;
            note(format_args!("--seed {} gives the same luck again", search.seed));
        }
        Session::new(&mut GameBoard::new(game, state, earlier), &self.seats, search, saving, out)?.play()
    }
}

fn help() -> String {
    if terminal::is_active() { format!("{HELP}\n{MORE_HELP}") } else { HELP.into() }
}

struct Session<'a> {
    board: &'a mut dyn Board,
    /// The agent in each seat. `None` is a human.
    seats: Vec<Option<usize>>,
    /// The agent that gives hints, once one has been asked for.
    hint_agent: Option<usize>,
    options: SearchOptions,
    /// Whether a human made each move so far.
    by_human: Vec<bool>,
    saving: Saving,
    input: Lines,
    out: &'a mut dyn Write,
}

enum Action {
    Moved,
    Undone,
    Resigned,
    Quit,
}

impl<'a> Session<'a> {
    fn new(
        board: &'a mut dyn Board,
        specs: &[PlayerSpec],
        options: SearchOptions,
        mut saving: Saving,
        out: &'a mut dyn Write,
    ) -> Result<Self> {
        let (named, players) = (specs.len(), usize::from(board.seats()));
        if named > players {
            return Err(Error::input(format_args!("{named} players were named, but the game seats {players}")));
        }
        let (options, mut seats) = (options.or_time(Duration::from_secs(1)), Vec::new());
        for seat in 0..players {
            // Seats left unnamed go to engines, unless that would leave nobody to type.
            let unnamed = PlayerSpec::named(if seats.contains(&None) { "engine" } else { "human" });
            let spec = specs.get(seat).unwrap_or(&unnamed);
            saving.players.push(spec.to_string());
            let options = SearchOptions { seed: options.seed.wrapping_add(seat as u64), ..options };
            seats.push((spec.name != "human").then(|| board.add_agent(spec, &options)).transpose()?);
        }
        let input = Lines::open(Path::new("-"))?;
        Ok(Self { board, seats, hint_agent: None, options, by_human: Vec::new(), saving, input, out })
    }

    fn play(&mut self) -> Result {
        let has_human = self.seats.contains(&None);
        if has_human {
            writeln!(self.out, "{}", help())?;
        }
        let ending = self.play_moves(has_human);
        // However the game stops, what was played is not lost.
        let saved = self.saving.keep(self.board, ending.as_ref().ok().copied().flatten());
        let (moves, mut out) = (self.board.moves_played(), IgnoreClosedPipe(&mut *self.out));
        writeln!(out, "Moves: {}", if moves.is_empty() { "-".into() } else { moves.join(", ") })?;
        if let Some(text) = self.board.position_text() {
            writeln!(out, "Position: {text}")?;
        }
        saved.and(ending.map(drop))
    }

    /// Plays until the game stops, and gives the seat that resigned, if one did.
    fn play_moves(&mut self, has_human: bool) -> Result<Option<Player>> {
        let cap = if self.board.has_chance() { PLY_CAP_WITH_CHANCE } else { PLY_CAP };
        loop {
            let Some(mover) = self.board.turn() else {
                writeln!(self.out, "\n{}\n{}.", self.board.diagram(None), self.board.status())?;
                return Ok(None);
            };
            if !has_human && self.board.can_repeat() && self.by_human.len() == cap {
                writeln!(self.out, "\n{}\nStopped undecided after {cap} plies.", self.board.diagram(None))?;
                return Ok(None);
            }
            if mover == Player::CHANCE {
                self.chance_turn()?;
                continue;
            }
            let agent = self.seats[mover.index()];
            let action = match agent {
                Some(agent) => self.engine_turn(agent, mover),
                None => self.human_turn(mover),
            };
            match action? {
                Action::Moved => self.by_human.push(agent.is_none()),
                Action::Undone => {}
                Action::Resigned => return self.announce_resignation(mover).map(|()| Some(mover)),
                Action::Quit => return Ok(None),
            }
        }
    }

    fn announce_resignation(&mut self, loser: Player) -> Result {
        writeln!(self.out, "{} resigns.", self.board.player_name(loser))?;
        if terminal::is_active() && self.board.seats() == 2 {
            writeln!(self.out, "{} wins.", self.board.player_name(loser.opponent()))?;
        }
        Ok(())
    }

    fn search(&mut self, agent: usize) -> Result<Option<String>> {
        let monitor = ProgressMonitor::new("thinking");
        let chosen = self.board.choose(agent, monitor.budget());
        monitor.finish().and(chosen)
    }

    fn hint(&mut self) -> Result<String> {
        let agent = match self.hint_agent {
            Some(agent) => agent,
            None => *self.hint_agent.insert(self.board.add_agent(&PlayerSpec::named("engine"), &self.options)?),
        };
        let hint = format!("Hint: {}", self.search(agent)?.as_deref().unwrap_or("resign"));
        let monitor = ProgressMonitor::new("valuing");
        let value = self.board.value_chosen(&self.options, monitor.budget());
        match monitor.finish().and(value)? {
            Some(value) if terminal::is_active() => return Ok(format!("{hint} ({value})")),
            // A script that reads the hint finds the move alone.
            Some(value) => note(format_args!("{hint} ({value})")),
            None => {}
        }
        Ok(hint)
    }

    fn chance_turn(&mut self) -> Result {
        let humans =
            (0..u8::MAX).map(Player::new).zip(&self.seats).filter(|(_, agent)| agent.is_none()).map(|(who, _)| who);
        let outcome = self.board.roll(self.options.seed, &Vec::from_iter(humans))?;
        self.by_human.push(false);
        Ok(writeln!(self.out, "Chance plays {}.", outcome.as_deref().unwrap_or("unseen"))?)
    }

    fn engine_turn(&mut self, agent: usize, mover: Player) -> Result<Action> {
        let name = self.board.player_name(mover);
        let Some(text) = self.search(agent)? else { return Ok(Action::Resigned) };
        if !self.board.play_chosen() {
            return Err(Error::input(format_args!("{name} chose {text}, which is not legal")));
        }
        writeln!(self.out, "{name} plays {text}.")?;
        Ok(Action::Moved)
    }

    fn human_turn(&mut self, mover: Player) -> Result<Action> {
        // Ctrl-C at the prompt ends the program at once.
        self.saving.keep(self.board, None)?;
        writeln!(self.out, "\n{}", self.board.diagram(Some(mover)))?;
        loop {
            write!(self.out, "{}> ", self.board.status())?;
            self.out.flush()?;
            let Some(line) = self.input.next_line()? else {
                writeln!(self.out)?;
                return Ok(Action::Quit);
            };
            let Err(error) = self.board.play(line.trim()) else { return Ok(Action::Moved) };
            let command = line.trim().trim_start_matches(':');
            let (word, file) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
            let reply = match command.to_lowercase().as_str() {
                _ if word.eq_ignore_ascii_case("save") => match self.saving.save(self.board, file) {
                    Ok(path) => format!("Saved to {}.", path.display()),
                    Err(error) => format!("Not saved: {error}."),
                },
                "resign" => return Ok(Action::Resigned),
                "q" | "quit" | "exit" => return Ok(Action::Quit),
                "u" | "undo" if self.undo() => return Ok(Action::Undone),
                "u" | "undo" => "There is no move of yours to undo.".into(),
                "h" | "hint" => self.hint()?,
                "moves" => self.board.legal_moves().join(" "),
                "" | "?" | "help" => help(),
                _ => format!("{error}. Try again."),
            };
            writeln!(self.out, "{reply}")?;
        }
    }

    /// Goes back to before the last move that a human made, if there was one.
    fn undo(&mut self) -> bool {
        let Some(last) = self.by_human.iter().rposition(|&by_human| by_human) else { return false };
        self.by_human.truncate(last);
        self.board.rewind(last);
        true
    }
}
