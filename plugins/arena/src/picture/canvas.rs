//! A drawing and its caption as SVG text, for any game.

use std::fmt::{Arguments, Write};

use search_core::Player;

/// A place in a [`Picture`]: how far right of its top left corner, and how far down.
pub type Point = (f64, f64);

/// The most that a character of a sans-serif font takes on average, as a share of the font's size.
const CHARACTER_WIDTH: f64 = 0.6;
const CAPTION_SIZE: f64 = 14.0;
const LINE_HEIGHT: f64 = 20.0;
const PADDING: f64 = 10.0;
/// Where the text of a caption begins, right of its colour.
const INDENT: f64 = 32.0;

/// A drawing in SVG elements, on white. Text is sans-serif and centred. The [module](super) has an example.
#[derive(Clone, Debug)]
pub struct Picture {
    width: f64,
    height: f64,
    elements: String,
    colours: &'static [&'static str],
    /// Each a colour and what it means.
    legend: Vec<(&'static str, String)>,
    shows_values: bool,
}

/// What is written below every drawing.
pub(super) struct Caption {
    pub status: String,
    /// The side to move, or the winner.
    pub player: Option<Player>,
    pub last_move: Option<String>,
    pub values: Vec<String>,
}

impl Picture {
    /// The colour that marks the last move.
    pub const LAST_MOVE: &'static str = "#ff8c00";

    /// An empty drawing of this size.
    pub fn new(width: f64, height: f64) -> Self {
        Self { width, height, elements: String::new(), colours: &[], legend: Vec::new(), shows_values: false }
    }

    /// Gives the players their colours, by seat. The caption shows that of the side to move, or of the winner.
    #[must_use]
    pub fn with_colours(self, colours: &'static [&'static str]) -> Self {
        Self { colours, ..self }
    }

    /// Says that the drawing has the [candidates' values](super::Scene::values), so that the caption need not list them.
    #[must_use]
    pub fn with_values_drawn(self) -> Self {
        Self { shows_values: true, ..self }
    }

    /// Adds SVG elements as they are, over those before. Text that came from a user belongs in a [`label`](Self::label).
    pub fn add(&mut self, elements: Arguments<'_>) {
        _ = writeln!(self.elements, "{elements}");
    }

    /// Adds any text, centred on a point.
    pub fn label(&mut self, (x, y): Point, text: &str, size: f64, colour: &str) {
        let (baseline, text) = (y + 0.35 * size, escaped(text));
        self.add(format_args!(
            r#"<text x="{x:.1}" y="{baseline:.1}" font-size="{size:.1}" fill="{colour}">{text}</text>"#
        ));
    }

    /// The font size, at most `size`, at which `text` fits in `width`.
    pub fn fitting_size(text: &str, size: f64, width: f64) -> f64 {
        size.min(width / text_width(text, 1.0))
    }

    /// Adds a ring, such as marks a stone.
    pub fn ring(&mut self, (x, y): Point, radius: f64, colour: &str) {
        self.add(format_args!(
            r#"<ellipse cx="{x:.1}" cy="{y:.1}" rx="{radius}" ry="{radius}" fill="none" stroke="{colour}" stroke-width="4"/>"#
        ));
    }

    /// Adds an arrow through `points`. Its tip stops `gap` short of the last, to leave a piece there in sight.
    pub fn arrow(&mut self, points: &[Point], gap: f64, colour: &str) {
        let [ref shaft @ .., (from_x, from_y), (x, y)] = *points else { return };
        let length = (x - from_x).hypot(y - from_y).max(1.0);
        let (along_x, along_y) = ((x - from_x) / length, (y - from_y) / length);
        let at = |back: f64, aside: f64| {
            format!("{:.1},{:.1}", x - along_x * back - along_y * aside, y - along_y * back + along_x * aside)
        };
        let shaft: String = shaft.iter().map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
        let (neck, head) = (at(gap + 10.0, 0.0), [at(gap, 0.0), at(gap + 13.0, 8.0), at(gap + 13.0, -8.0)].join(" "));
        self.add(format_args!(
            "<path d=\"M{shaft}{from_x:.1},{from_y:.1} {neck}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"5\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\"/><path d=\"M{head}Z\" fill=\"{colour}\"/>"
        ));
    }

    /// Adds a line to the caption that says what a colour marks.
    pub fn explain(&mut self, colour: &'static str, meaning: impl Into<String>) {
        self.legend.push((colour, meaning.into()));
    }

    /// A terminal's diagram as a drawing.
    pub(super) fn of_text(diagram: &str) -> Self {
        let columns = diagram.lines().map(|line| line.chars().count()).max().unwrap_or(0);
        let mut picture =
            Self::new(2.0 * PADDING + 10.0 * columns as f64, PADDING + LINE_HEIGHT * diagram.lines().count() as f64);
        picture.add(format_args!(r#"<g font-family="monospace" font-size="16" text-anchor="start">"#));
        for (row, line) in (1..).zip(diagram.lines()) {
            // Browsers collapse a run of ordinary spaces.
            let (y, text) = (5.0 + LINE_HEIGHT * f64::from(row), escaped(line).replace(' ', "\u{a0}"));
            picture.add(format_args!(r#"<text x="{PADDING}" y="{y}">{text}</text>"#));
        }
        picture.add(format_args!("</g>"));
        picture
    }

    pub(super) fn with_caption(&self, Caption { status, player, last_move, values }: Caption) -> String {
        let title = escaped(&status);
        let mut lines = vec![(player.and_then(|player| self.colours.get(player.index()).copied()), status)];
        // The line is kept even when empty, so that the pictures of a game all have one size.
        let marks_moves = !self.colours.is_empty();
        lines.push(last_move.map_or((None, String::new()), |text| {
            (marks_moves.then_some(Self::LAST_MOVE), format!("Last move: {text}"))
        }));
        lines.extend(self.legend.iter().map(|(colour, meaning)| (Some(*colour), meaning.clone())));
        lines.extend((!values.is_empty()).then(|| (None, "Values are for the side to move".into())));
        lines.extend(values.into_iter().filter(|_| !self.shows_values).map(|value| (None, value)));

        let widest = lines.iter().map(|(_, text)| text_width(text, CAPTION_SIZE)).fold(150.0, f64::max);
        let width = self.width.max(INDENT + widest + PADDING).ceil();
        let height = (self.height + LINE_HEIGHT * lines.len() as f64 + 1.5 * PADDING).ceil();
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" \
             font-size=\"{CAPTION_SIZE}\">\n<title>{title}</title>\n<rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n\
             <g text-anchor=\"middle\" transform=\"translate({:.0})\">\n{}</g>\n",
            (width - self.width) / 2.0,
            self.elements,
        );
        for (row, (colour, text)) in (0..).zip(lines).filter(|(_, (_, text))| !text.is_empty()) {
            let top = (self.height + PADDING + LINE_HEIGHT * f64::from(row)).round();
            if let Some(colour) = colour {
                _ = write!(
                    svg,
                    r##"<rect x="{PADDING}" y="{top}" width="14" height="14" rx="7" fill="{colour}" stroke="#555"/>"##
                );
            }
            _ = writeln!(svg, r#"<text x="{INDENT}" y="{}" fill="black">{}</text>"#, top + 12.0, escaped(&text));
        }
        svg + "</svg>\n"
    }
}

fn text_width(text: &str, size: f64) -> f64 {
    CHARACTER_WIDTH * size * text.chars().count() as f64
}

/// `text` as the content of an element. XML has no way to write most control characters.
fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(['\t', '\n'], " ");
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}
