//! Positions as SVG pictures.
//!
//! A game [draws](crate::Game::picture) a [`Scene`] on a [`Picture`], and [`draw`] adds a caption with the side to move
//! and the last move.
//!
//! ```
//! use arena::picture::{Picture, Scene};
//! # use search_core::doctest::RaceToTen;
//!
//! // The body of `Game::picture`, for a game whose state is a total and a player.
//! fn picture(scene: &Scene<'_, RaceToTen>) -> Picture {
//!     let mut picture = Picture::new(200.0, 40.0).with_colours(&["red", "blue"]);
//!     picture.add(format_args!(r#"<rect width="{}" height="40" fill="tan"/>"#, 20 * scene.state.0));
//!     picture.label((100.0, 20.0), &format!("{} < 10", scene.state.0), 14.0, "black");
//!     picture
//! }
//!
//! let (start, state) = ((0, search_core::Player::FIRST), (2, search_core::Player::SECOND));
//! let scene = Scene::after(&state, &start, &[2]);
//! let svg = picture(&scene).to_svg(&RaceToTen, &scene);
//! assert!(svg.contains("2 &lt; 10") && svg.contains("player 2 to move") && svg.contains("Last move: 2"));
//! ```

mod canvas;

use search_core::{Notation, Player, Rules};

use self::canvas::Caption;
pub use self::canvas::{Picture, Point};
use crate::Game;
use crate::verbs::status;

/// What a picture shows: a position, how it came about, and what to mark in it.
#[non_exhaustive]
pub struct Scene<'a, R: Rules> {
    /// The position.
    pub state: &'a R::State,
    /// An earlier position from which `moves` lead to `state`.
    pub start: &'a R::State,
    /// The moves since `start`, which are none if they are not known.
    pub moves: &'a [R::Move],
    /// Candidate moves, best first, each with its value in a few characters.
    pub values: &'a [(R::Move, String)],
    /// The game's own [marks](Game::PICTURE_MARKS) that were asked for.
    pub marks: &'a [String],
}

impl<'a, R: Rules> Scene<'a, R> {
    /// A position with no history.
    pub fn new(state: &'a R::State) -> Self {
        Self::after(state, state, &[])
    }

    /// The position `state`, to which `moves` led from `start`.
    pub fn after(state: &'a R::State, start: &'a R::State, moves: &'a [R::Move]) -> Self {
        Self { state, start, moves, values: &[], marks: &[] }
    }

    /// The last move, and the position that it was played in.
    pub fn last_move(&self, rules: &R) -> Option<(R::Move, R::State)> {
        let (&last, earlier) = self.moves.split_last()?;
        let mut before = self.start.clone();
        earlier.iter().for_each(|&mv| rules.play(&mut before, mv));
        Some((last, before))
    }

    /// Whether the mark `name` was asked for.
    pub fn has_mark(&self, name: &str) -> bool {
        self.marks.iter().any(|mark| mark == name)
    }
}

/// A scene as an SVG document: the game's [picture](Game::picture), or its [own SVG](Game::svg) as it is, or else its
/// diagram.
///
/// A picture has no ids, styles or scripts, so a page may hold many.
pub fn draw<G: Game>(game: &G, scene: &Scene<'_, G::Rules>) -> String {
    let rules = game.rules();
    match game.picture(scene) {
        Some(picture) => picture.to_svg(rules, scene),
        None => {
            game.svg(scene.state).unwrap_or_else(|| Picture::of_text(&rules.diagram(scene.state)).to_svg(rules, scene))
        }
    }
}

impl Picture {
    /// The SVG document, with a caption for `scene` below the drawing.
    pub fn to_svg<R: Notation>(&self, rules: &R, scene: &Scene<'_, R>) -> String {
        let winner = || (0..rules.players()).map(Player::new).find(|&who| rules.payoff(scene.state, who) > 0);
        let mut values = Vec::new();
        for (mv, value) in scene.values {
            values.push(format!("{}: {value}", rules.move_text(*mv)));
        }
        self.with_caption(Caption {
            status: status(rules, scene.state),
            player: rules.turn(scene.state).or_else(winner),
            last_move: scene.moves.last().map(|&mv| rules.move_text(mv)),
            values,
        })
    }
}
