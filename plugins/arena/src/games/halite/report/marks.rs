//! The file of `--marks`: cells and routes of the user's own, to draw at chosen steps.

use std::path::Path;

use search_core::ParseError;
use search_core_halite::Torus;
use search_core_halite::kaggle::Replay;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::games::halite::record::index_of;
use crate::games::halite::show::parse_cell;
use arena::{Bytes, Error, Result, files};

const MAX_SIZE: Bytes = Bytes(16 << 20);

const FORM: &str = r#"JSON with cells as indices, not x,y: [{"step": 12, "cells": [110], "routes": [[110, 111]]}]"#;

/// What to draw at one step. Cells are Kaggle's indices, once [`read`] has checked them.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a mark")]
pub(super) struct Mark {
    step: u32,
    #[serde(default)]
    cells: Vec<Value>,
    #[serde(default)]
    routes: Vec<Vec<Value>>,
}

pub(super) fn read(path: &Path, replay: &Replay) -> Result<Vec<Mark>> {
    let (name, torus) = (files::name(path), replay.game().torus());
    if !path.exists() && name.split_whitespace().all(|word| parse_cell(torus, word).is_some()) {
        let expected = format_args!("a file of {FORM}. --highlight takes x,y");
        return Err(Error::at("--marks", ParseError::unexpected(&name, expected)));
    }
    let marks: Vec<Mark> = serde_json::from_str(&files::read_text(path, MAX_SIZE)?)
        .map_err(|error| Error::at(&name, format_args!("{error}; --marks takes {FORM}")))?;
    for (number, Mark { step, cells, routes }) in (1..).zip(&marks) {
        let checked = cells.iter().chain(routes.iter().flatten()).try_for_each(|cell| check_cell(torus, cell));
        checked.and(index_of(replay, *step)).map_err(|error| error.within(format_args!("{name}, mark {number}")))?;
    }
    Ok(marks)
}

fn check_cell(torus: Torus, cell: &Value) -> Result {
    let (size, last) = (torus.size(), torus.area() - 1);
    let text = match cell {
        Value::Number(number) => match number.as_f64().filter(|index| *index >= 0.0 && index.fract() == 0.0) {
            Some(index) if index <= last as f64 => return Ok(()),
            Some(index) => {
                return Err(Error::input(format_args!("cell {index} is off the board; expected from 0 to {last}")));
            }
            None => number.to_string(),
        },
        Value::String(text) => text.clone(),
        Value::Array(pair) if pair.len() == 2 => format!("{},{}", pair[0], pair[1]),
        Value::Object(point) if point.contains_key("x") => format!("{},{}", cell["x"], cell["y"]),
        other => other.to_string(),
    };
    let found = ParseError::quote(&text);
    Err(Error::input(match parse_cell(torus, &text).filter(|_| text.contains(',')) {
        Some(point) => format!(
            "{found} is a cell as x,y; expected its index, y * {size} + x from the top left, which is {}",
            torus.index(point)
        ),
        None => format!("found {found}; expected an index from 0 to {last}, not x,y, and without quotes"),
    }))
}
