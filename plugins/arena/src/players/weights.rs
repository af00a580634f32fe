//! Files of weights, as `tune` writes them: a name and a value on each line.

use std::path::Path;

use search_core::ParseError;
use search_core::alphabeta::Weight;

use crate::{Bytes, Error, Result, files};

const LARGEST_FILE: Bytes = Bytes(1 << 20);

pub(super) fn parse_value(text: &str) -> Result<i32, String> {
    // A spreadsheet may show 200 as 200.0.
    let whole = |value: &f64| value.fract() == 0.0 && value.abs() <= f64::from(Weight::MAX);
    let value = text.replace('\u{2212}', "-").parse().ok().filter(whole);
    value.map(|value| value as i32).ok_or(format!("expected a whole number from -{0} to {0}", Weight::MAX))
}

/// Sets those of `weights` that the file names. Anything after `#` is a comment, and so are headings: lines before the
/// first weight that neither name one nor end in a number.
pub(super) fn read(path: &Path, weights: &mut [Weight]) -> Result {
    let mut seen = vec![false; weights.len()];
    for (index, line) in files::read_text(path, LARGEST_FILE)?.lines().enumerate() {
        let fault = |cause: String| Error::at(format_args!("{}, line {}", files::name(path), index + 1), cause);
        let is_gap = |c: char| c.is_whitespace() || "=:,;|\"'".contains(c);
        let content = line.split('#').next().unwrap_or_default();
        let fields: Vec<_> = content.split(is_gap).filter(|field| !field.is_empty()).collect();
        let Some(&name) = fields.first().filter(|_| content.contains(char::is_alphanumeric)) else { continue };
        let Some(place) = weights.iter().position(|weight| weight.name().eq_ignore_ascii_case(name)) else {
            if !seen.contains(&true) && !matches!(fields[..], [_, .., value] if parse_value(value).is_ok()) {
                continue;
            }
            let names: Vec<_> = weights.iter().map(Weight::name).collect();
            return Err(fault(format!(
                "there is no weight {}; expected {}",
                ParseError::quote(name),
                names.join(", ")
            )));
        };
        let [_, value] = fields[..] else { return Err(fault(format!("expected one whole number after {name}"))) };
        let value =
            parse_value(value).map_err(|cause| fault(format!("{name} is {}: {cause}", ParseError::quote(value))))?;
        if std::mem::replace(&mut seen[place], true) {
            return Err(fault(format!("{name} is set twice")));
        }
        weights[place] = weights[place].with_value(value);
    }
    if seen.contains(&true) {
        Ok(())
    } else {
        Err(Error::at(files::name(path), "it sets no weight; expected a name and a whole number on each line"))
    }
}
