//! What the command line needs to know about a game.

mod paranoid;
mod players;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use search_core::alphabeta::Indifferent;
use search_core::perft::perft;
use search_core::proof::CertifyError;
use search_core::solve::{Solve, Solver};
use search_core::{Bounds, Budget, Notation, ParseError, Rules};

pub(crate) use self::paranoid::ParanoidGame;
pub use self::players::Players;
use crate::picture::{Picture, Scene};
use crate::record::{self, SavedGame};
use crate::{CertificateKind, Engine, History, MctsEngine, Record, Result, Settings, Verbs, files};

/// The positions of a [`Game`].
pub type StateOf<G> = <<G as Game>::Rules as Rules>::State;
/// The moves of a [`Game`].
pub type MoveOf<G> = <<G as Game>::Rules as Rules>::Move;

/// A game as the command line hosts it: options that choose its rules, and the best searches for them.
///
/// The verbs are compiled once, for one `Rules` type. A game with faster types for some parameters returns searches
/// that convert to them, as [`SolverAdapter`](crate::SolverAdapter) does.
///
/// ```
/// use arena::{Agent, Engine, Game, PlayerSpec, Result, Turn, clap, options::SearchOptions};
/// use search_core::{Budget, Notation};
/// use search_core_connect::ConnectFour;
///
/// struct Four(ConnectFour);
///
/// #[derive(clap::Args)]
/// struct Options {
///     /// Number the columns from 0
///     #[arg(long)]
///     from_zero: bool,
/// }
///
/// impl Game for Four {
///     type Rules = ConnectFour;
///     type Options = Options;
///
///     fn name() -> String {
///         "four".into()
///     }
///
///     fn about() -> String {
///         "Connect Four".into()
///     }
///
///     fn new(options: Options) -> Result<Self> {
///         Ok(Self(ConnectFour::default().with_columns_from_zero(options.from_zero)))
///     }
///
///     fn rules(&self) -> &ConnectFour {
///         &self.0
///     }
/// }
///
/// // `Arena::new("four").game::<Four>().run()` is now its command line, and it has the standard players.
/// let game = Four::new(Options { from_zero: true })?;
/// let mut agent = Agent::new(&game, &PlayerSpec::named("alphabeta"), &SearchOptions::default())?;
/// let state = game.rules().parse_position("010101")?;
/// let chosen = agent.choose(&Turn::new(&state, Budget::unlimited().depth(2)))?;
/// assert_eq!(game.rules().move_text(chosen.unwrap()), "0");
/// # Ok::<(), arena::Error>(())
/// ```
pub trait Game: Sized + Sync + 'static {
    /// The rules, for any of the options.
    type Rules: Notation<State: Send + Sync, Move: Send + Sync> + Clone + Send + Sync + 'static;
    /// The game's command-line options, or `()` for none. Each needs a default, and their long names are those of its
    /// [`Identity::parameters`](search_core::Identity::parameters), so that a saved file can give them.
    ///
    /// They stand beside the options of each verb, and may not share a name with one, such as `--seed` or `--depth`.
    /// The exceptions, such as `--top`, `--book` and `--plies`, give way: `best` then has `--best-top`, as its help shows.
    type Options: clap::Args;

    /// The kinds of certificate of its own that `check` reads, beside the general ones.
    const CERTIFICATE_KINDS: &'static [CertificateKind] = &[];

    /// What `show --mark` can add to the game's [picture](Self::picture): each a name, and a few words for help.
    const PICTURE_MARKS: &'static [(&'static str, &'static str)] = &[];

    /// Whether a game of more than two players gets the [`Paranoid`](search_core::Paranoid) searches: `alphabeta`,
    /// `minimax` and `solve --paranoid`. A game that is always for two compiles sooner without them.
    const HAS_PARANOID: bool = true;

    /// The word on the command line.
    fn name() -> String;

    /// The game in a line, for help.
    fn about() -> String;

    /// The game that `options` ask for.
    ///
    /// # Errors
    /// If there is none.
    fn new(options: Self::Options) -> Result<Self>;

    /// Its rules.
    fn rules(&self) -> &Self::Rules;

    /// Gives the game its verbs: by default the [standard](Verbs::standard) ones.
    fn add_verbs(verbs: &mut Verbs) {
        verbs.standard::<Self>();
    }

    /// The position when `--position` is not given, which an option such as `--record` may choose.
    fn start(&self) -> StateOf<Self> {
        self.rules().start()
    }

    /// Counts move sequences.
    fn perft(&self, state: &StateOf<Self>, depth: u32) -> u64 {
        perft(self.rules(), state, depth)
    }

    /// An exact solver that uses `memory` bytes, on one thread. `--threads` [raises the number](Solve::set_threads), which a
    /// [`Solver`] allows if it comes from [`with_threads`](Solver::with_threads).
    ///
    /// # Errors
    /// If the memory cannot be allocated.
    fn solver(&self, memory: usize) -> Result<Box<dyn Solve<Self::Rules>>> {
        Ok(Box::new(Solver::new(self.rules().clone(), memory)?.with_threads(NonZeroUsize::MIN)?))
    }

    /// For `solve --certificate`: the bytes of a certificate of one of the game's [own kinds](Self::CERTIFICATE_KINDS),
    /// built in `memory` bytes, or none where a strategy should be written. `solver` has just solved `position`. The
    /// verb checks the certificate before it saves it.
    fn own_certificate(
        &self,
        _solver: &mut dyn Solve<Self::Rules>,
        _position: &str,
        _memory: usize,
        _budget: &Budget<'_>,
    ) -> Option<Result<Vec<u8>, CertifyError>> {
        None
    }

    /// The player `mcts`. A game with a [`Guide`](search_core::mcts::Guide) returns [`MctsEngine::guided`].
    ///
    /// # Errors
    /// If a setting is wrong, or the memory cannot be allocated.
    fn mcts(&self, settings: &mut Settings) -> Result<Box<dyn Engine<Self::Rules>>> {
        Ok(Box::new(MctsEngine::new(self.rules(), settings)?))
    }

    /// Called after each solve, before its answer is printed, for a solver that reads files as it goes.
    ///
    /// # Errors
    /// If one of them could not be read.
    fn check_solver(&self) -> Result {
        Ok(())
    }

    /// Gives any player but `random`, `proof` and outside programs what the game's options supply, such as an endgame tablebase.
    fn assist(&self, player: Box<dyn Engine<Self::Rules>>) -> Box<dyn Engine<Self::Rules>> {
        player
    }

    /// The game's own opening book for these options: a file that the `book` verb made, usually by `include_bytes!`.
    /// The [preferred](Players::prefer) player and `analyse` use it, and `solve` does when asked.
    fn book(&self) -> Option<&'static [u8]> {
        None
    }

    /// Gives the game its players: by default `minimax` and `alphabeta`, with no evaluator.
    fn add_players(players: &mut Players<Self>) {
        players.evaluating::<Indifferent>();
    }

    /// Where a round of a match begins, for a game whose start is dealt or generated.
    fn seeded_start(&self, _seed: u64) -> StateOf<Self> {
        self.start()
    }

    /// How many random moves then make the rounds of a match differ: by default 4, or none where chance does that.
    fn random_plies(&self) -> u32 {
        if self.rules().has_chance() { 0 } else { 4 }
    }

    /// What each seat has at the `end` of a game, where payoffs only rank the seats, and a word for it such as `banked`.
    /// `match` shows each player's mean.
    fn amounts(&self, _end: &StateOf<Self>) -> Option<(&'static str, Vec<f64>)> {
        None
    }

    /// For a game in which a turn is one move for each of several units: those that the side to move has yet to order,
    /// in the order of their moves. Each is a description, and fields for JSON. `best` chooses a move for them all.
    fn units_to_order(&self, _state: &StateOf<Self>) -> Vec<(String, serde_json::Map<String, serde_json::Value>)> {
        Vec::new()
    }

    /// A game of a match as a file: its extension and its contents. By default it is JSON with the moves as text,
    /// which [`--record`](crate::options::Setup) reads back.
    ///
    /// # Errors
    /// If the game's format cannot hold it.
    fn write_record(&self, record: &Record<Self::Rules>) -> Result<(&'static str, Vec<u8>)> {
        Ok(("json", record::to_json(&self.rules_for_files(), &start_for(self), record)?))
    }

    /// Writes a game of a match to `stem` with an extension added, and returns that path. By default the file is that of
    /// [`write_record`](Self::write_record). A game whose files are too large to hold uses [`files::write_with`].
    ///
    /// # Errors
    /// If it cannot be written.
    fn save_record(&self, record: &Record<Self::Rules>, stem: &Path) -> Result<PathBuf> {
        let (extension, contents) = self.write_record(record)?;
        let path = stem.with_extension(extension);
        files::write(&path, contents).map(|()| path)
    }

    /// Reads a saved game, so that a match can resume from it. `record` comes as the match would begin that game; this
    /// sets its `players`, `start`, `moves` and `ending` to the file's, and the match checks them. By default it reads
    /// the default JSON.
    ///
    /// # Errors
    /// If the file is no game by these rules.
    fn read_record(&self, path: &Path, record: &mut Record<Self::Rules>) -> Result {
        SavedGame::read(path)?.fill(&self.rules_for_files(), &start_for(self), record)
    }

    /// For a game with a `--record` option of its own: the game in that file, as far as [`start`](Self::start). By
    /// default there is none, and [`read_record`](Self::read_record) reads the file again.
    fn history(&self) -> Option<Result<History<Self::Rules>>> {
        None
    }

    /// Reads a `--record` that is not JSON, if it is in a format of the game's own, such as a referee's log. By default
    /// none is, and the `text` is taken for a list of moves. What follows the first `step` moves need not be read.
    fn parse_record(&self, _text: &str, _step: Option<usize>) -> Option<Result<History<Self::Rules>>> {
        None
    }

    /// Called before `match --save` plays games that begin like `opening`. It warns, with [`note`](crate::note), if they
    /// could not be read back. By default it saves a game of random moves in a temporary folder, and reads that.
    ///
    /// # Errors
    /// If they could not be saved.
    fn check_saving(&self, opening: &Record<Self::Rules>, max_plies: usize) -> Result {
        let save = |record: &Record<Self::Rules>, stem: &Path| self.save_record(record, stem);
        record::try_saving(self.rules(), &save, &|path, record| self.read_record(path, record), opening, max_plies)
    }

    /// A position's score as the game's own literature gives it, for `solve --scores`, if what is `proven` settles it.
    /// By default, the payoff.
    fn score(&self, _state: &StateOf<Self>, proven: Bounds) -> Option<i32> {
        proven.payoff()
    }

    /// Splits a line of a positions file into the position and the score that it claims, if the game has such files.
    fn split_score<'a>(&self, line: &'a str) -> (&'a str, Option<i32>) {
        (line, None)
    }

    /// Refuses a line of a positions file that can be read in two ways, naming both. It is called where no header
    /// names the columns, before [`split_score`](Self::split_score), and is given the line as it stands.
    ///
    /// # Errors
    /// If the line is such a one.
    fn refuse_ambiguous(&self, _line: &str) -> Result {
        Ok(())
    }

    /// Reads a position that the user gave. A game may add to an error which of its options would help.
    ///
    /// # Errors
    /// As for [`Notation::parse_position`].
    fn read_position(&self, text: &str) -> Result<StateOf<Self>, ParseError> {
        self.rules().parse_position(text)
    }

    /// The rules that write and read saved games and certificates. A game with an option that changes only its
    /// notation leaves that out here, so that a file means the same with and without it.
    fn rules_for_files(&self) -> Self::Rules {
        self.rules().clone()
    }

    /// A narrower [diagram](Notation::diagram), for a terminal on which the usual one does not fit.
    fn compact_diagram(&self, _state: &StateOf<Self>) -> Option<String> {
        None
    }

    /// What the signs of the usual [diagram](Notation::diagram) mean, for a terminal. A compact one includes its own.
    fn legend(&self) -> Option<String> {
        None
    }

    /// A position as an [outside program](crate::protocol) is sent it: one line that
    /// [`read_position`](Self::read_position) reads back. `view` is what the program's seat may see. By default it is
    /// [`Notation::position_text`], and without that a program is sent the moves from the start.
    fn position_for_programs(rules: &Self::Rules, view: &StateOf<Self>) -> Option<String> {
        rules.position_text(view).filter(|text| !text.contains(['\r', '\n']))
    }

    /// Adds the game's own fields to the object that `show --json` prints.
    fn describe(&self, _state: &StateOf<Self>, _fields: &mut serde_json::Map<String, serde_json::Value>) {}

    /// Draws a position with its last move, if the game can. The [`picture`](crate::picture) module has an example.
    fn picture(&self, _scene: &Scene<'_, Self::Rules>) -> Option<Picture> {
        None
    }

    /// The position as a whole SVG document, for a game that has no [`picture`](Self::picture).
    fn svg(&self, _state: &StateOf<Self>) -> Option<String> {
        None
    }
}

/// The first position of a saved game that gives only its seed, or not even that.
pub(crate) fn start_for<G: Game>(game: &G) -> impl Fn(Option<u64>) -> StateOf<G> {
    move |seed| seed.map_or_else(|| game.start(), |seed| game.seeded_start(seed))
}

/// A game that is no more than its rules.
pub(crate) struct PlainGame<R>(R);

impl<R> Game for PlainGame<R>
where
    R: Notation<State: Send + Sync, Move: Send + Sync> + Clone + Default + Send + Sync + 'static,
{
    type Rules = R;
    type Options = ();

    fn name() -> String {
        R::default().identity().name
    }

    fn about() -> String {
        format!("The game of {}", Self::name())
    }

    fn new((): ()) -> Result<Self> {
        Ok(Self(R::default()))
    }

    fn rules(&self) -> &R {
        &self.0
    }

    fn add_verbs(verbs: &mut Verbs) {
        verbs.standard_without_tune::<Self>();
    }
}
