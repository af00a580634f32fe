//! Files of instances: one a line, or a column of them under a header.

use std::path::Path;

use search_core::{ParseError, words};
use search_core_sliding::{Size, Tiles};

use arena::files::columns::{Header, cell, is_blank, is_comment, is_padding};
use arena::files::{self, Lines};
use arena::{Error, Result, note};

const COLUMN_NAMES: [&str; 6] = ["tiles", "position", "board", "puzzle", "start", "state"];
/// All are read before any is solved, so that a bad line is found at once.
const MAX_INSTANCES: usize = 1_000_000;

/// Each instance, with the number of its line.
pub(super) fn read(path: &Path, size: Option<Size>) -> Result<Vec<(usize, Tiles)>> {
    let (mut lines, mut instances, mut columns) = (Lines::open(path)?, Vec::new(), None::<(Header, usize)>);
    while let Some(line) = lines.next_line()? {
        let is_row = columns.as_ref().is_some_and(|(header, column)| header.is_data_row(&line, *column));
        if (is_blank(&line) || is_comment(&line)) && !is_row {
            continue;
        }
        let (number, place) = (lines.line_number(), lines.place());
        let tiles = if let Some((header, column)) = &columns {
            let cells = header.read_row(&line, &mut lines)?;
            header.check_row(&cells).and_then(|()| Ok(Tiles::parse(cell(&cells, *column), size)?))
        } else if instances.is_empty() && is_heading(&line) {
            let header = Header::new(&line);
            let column = header.find("the tiles", &COLUMN_NAMES).map_err(|error| error.within(&place))?;
            let is_divided = header.width() > 1 && !header.is_space_separated();
            if is_divided && !header.matching(|name| matches!(name, "goal" | "target")).is_empty() {
                note(format_args!("warning: {place}: a column of goals is not read; --goal sets one for all"));
            }
            columns = column.filter(|_| is_divided).map(|column| (header, column));
            continue;
        } else {
            undivided(&line, size)
        };
        if instances.len() == MAX_INSTANCES {
            return Err(Error::at(place, format_args!("a file may have at most {MAX_INSTANCES} instances")));
        }
        instances.push((number, tiles.map_err(|error| error.within(place))?));
    }
    if instances.is_empty() {
        return Err(Error::at(files::name(path), "it has no instance; expected a line of tiles, such as `1 0 2 3`"));
    }
    Ok(instances)
}

/// Whether a line is a title or a header: it has words, and too few numbers to be an instance with a mistake.
fn is_heading(line: &str) -> bool {
    let numbers = line.split(is_padding).filter(|word| word.parse::<i64>().is_ok()).count();
    line.contains(char::is_alphabetic) && numbers < 3
}

/// A line that no header divides. Its tiles may be followed by other columns, such as the optimal length.
fn undivided(line: &str, size: Option<Size>) -> Result<Tiles> {
    let line = line.trim_matches(is_padding);
    let whole = Tiles::parse(&line.replace('"', " "), size);
    // Four numbers that four more follow are a row of a larger board, and not a 2x2 instance.
    let is_row = |text: &str| words(text).count() == 4 && !text.contains(char::is_alphabetic);
    let first_cell = |separator: char| {
        let mut parts = line.split(separator);
        let (first, second) = (parts.next()?, parts.next()?);
        (size.is_some() || !is_row(first) || !is_row(second)).then(|| first.trim())
    };
    let quoted = line.split_once('"').map(|(first, _)| first);
    let mut cells = [quoted, first_cell('\t'), first_cell(';'), first_cell(',')].into_iter().flatten();
    match (cells.find_map(|first| Tiles::parse(first, size).ok()), whole) {
        (Some(first), Ok(whole)) if first != whole => Err(Error::input(format_args!(
            "it may be one instance, or {} and other columns; give --size, or separate all the tiles alike",
            ParseError::quote(&first.to_string())
        ))),
        (Some(first), _) => Ok(first),
        (None, whole) => Ok(whole?),
    }
}
