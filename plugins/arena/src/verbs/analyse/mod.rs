//! `analyse`: review a game, move by move.

mod page;
mod print;
mod review;

use std::io::Write;
use std::path::{Path, PathBuf};

use search_core::{Notation, Player, Rules};

use self::review::Review;
use super::status;
use crate::files::{self, IgnoreClosedPipe};
use crate::flags::{Format, SearchOptions};
use crate::picture::{self, Scene};
use crate::setup::Setup;
use crate::valuation::{Cursor, GameCursor};
use crate::{Error, Game, History, PlayerSpec, Players, Result, Verb, note};

/// The longest game that is reviewed. Each ply takes a search, and a picture in the page.
const MAX_PLIES: usize = 2000;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Analyse<G: Game> {
    #[arg(id = "PLAYER", default_value = "engine", help = Players::<G>::help("Who estimates what the solver cannot prove"))]
    player: PlayerSpec,
    #[command(flatten)]
    setup: Setup<G>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
#[group(skip)]
struct Flags {
    /// Also write a page that steps through the boards, with a chart of the value
    #[arg(long = "out", id = "--out", value_name = "PAGE.html")]
    out: Option<PathBuf>,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    format: Format,
}

/// What is known of a game before any search.
struct About {
    /// The game's name and parameters.
    title: String,
    /// As in a [`History`].
    players: Vec<String>,
    comments: Vec<(usize, String)>,
    /// How the game ended, or that it has not.
    result: String,
}

impl<G: Game> Verb for Analyse<G> {
    const NAME: &'static str = "analyse";
    const ABOUT: &'static str = "Review a game: each move's value, the best move and the mistakes, in a second a move unless given another limit";
    const EXAMPLE: &'static str = "--record game-0001.json --time 200ms --out review.html";

    fn run(self, out: &mut dyn Write) -> Result {
        self.setup.check_output("--out", self.flags.out.as_deref())?;
        let is_given = self.setup.position_text().is_some() || self.setup.has_record();
        let (game, end, history) = self.setup.open_for_review().map_err(by_ply)?;
        let (rules, History { start, moves, players, comments, result, .. }) = (game.rules(), history?);
        expect_moves(moves.len(), is_given)?;

        let mut cursor = GameCursor::new(&game, start.clone(), &self.player, &self.flags.search)?;
        let (mut state, mut played, mut pictures, mut hides) = (start.clone(), Vec::new(), Vec::new(), false);
        for ply in 0..=moves.len() {
            if self.flags.out.is_some() {
                pictures.push(picture::draw(&game, &Scene::after(&state, &start, &moves[..ply])));
            }
            let Some(&mv) = moves.get(ply) else { break };
            let index =
                cursor.index_of(mv).ok_or_else(|| Error::input(format_args!("ply {} is not legal", ply + 1)))?;
            hides |= rules.turn(&state).is_some_and(|who| who != Player::CHANCE && rules.view(&state, who) != state);
            played.push(index);
            cursor.push(index);
            rules.play(&mut state, mv);
        }
        if hides {
            note("warning: this game hides information, but what is proven assumes that everything is visible");
        }
        let identity = rules.identity();
        let title = format!("{} {}", identity.name, identity.parameters).trim_end().into();
        let ending = || if rules.turn(&end).is_some() { "The game is unfinished".into() } else { status(rules, &end) };
        let about = About { title, players, comments, result: result.unwrap_or_else(ending) };
        self.flags.report(&mut cursor, &played, &about, &pictures, out)
    }
}

impl Flags {
    /// `cursor` is at the end of the moves `played`.
    fn report(
        &self,
        cursor: &mut dyn Cursor,
        played: &[usize],
        about: &About,
        pictures: &[String],
        out: &mut dyn Write,
    ) -> Result {
        let review = Review::new(cursor, played, self.search.seed)?;
        match self.out.as_deref() {
            None => print::write(&review, about, self.format, out)?,
            Some(path) => {
                files::write_or_print(path, page::html(&review, about, pictures).as_bytes(), out)?;
                if path != Path::new("-") {
                    print::write(&review, about, self.format, &mut IgnoreClosedPipe(out))?;
                }
            }
        }
        if review.is_interrupted { Err(Error::Interrupted) } else { Ok(()) }
    }
}

fn expect_moves(plies: usize, is_given: bool) -> Result {
    let expected = "expected the moves from the start in --position, or a saved game in --record";
    match plies {
        0 if is_given => Err(Error::input(format_args!("that is a position with no moves to review; {expected}"))),
        0 => Err(Error::input(format_args!("there is no game to review; {expected}"))),
        1..=MAX_PLIES => Ok(()),
        _ => Err(Error::input(format_args!(
            "the game has {plies} plies, and at most {MAX_PLIES} are reviewed; --step keeps only its first part"
        ))),
    }
}

/// The readers of positions say `move 7` for what a review calls ply 7, and a person might take it for both sides' 7th.
fn by_ply(error: Error) -> Error {
    let Error::Input(message) = &error else { return error };
    let numbered = message.split_once(": move ").filter(|(_, rest)| rest.starts_with(|c: char| c.is_ascii_digit()));
    numbered.map(|(place, rest)| Error::at(place, format_args!("ply {rest}"))).unwrap_or(error)
}
