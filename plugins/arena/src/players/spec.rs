//! A player as it is typed.

use std::str::FromStr;
use std::time::Duration;

use search_core::ParseError;

use crate::parse_duration;

/// `NAME` or `NAME:KEY=VALUE,KEY=VALUE`. In a value, `\,` is a comma.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Spec {
    pub text: String,
    pub name: String,
    pub settings: Vec<(String, String)>,
}

impl Spec {
    pub(crate) fn named(name: &str) -> Self {
        Self { text: name.into(), name: name.into(), settings: Vec::new() }
    }
}

impl FromStr for Spec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, rest) = text.split_once(':').unwrap_or((text, ""));
        let mut settings: Vec<(String, String)> = Vec::new();
        // No argument can hold a NUL, so it can stand for the commas that do not split.
        for part in rest.replace("\\,", "\0").split(',').filter(|part| !part.trim().is_empty()) {
            let part = part.replace('\0', ",");
            let Some((key, value)) = part.split_once('=') else {
                return Err(format!("expected KEY=VALUE, such as time=100ms, not {}", ParseError::quote(&part)));
            };
            let key = key.trim().to_lowercase();
            if settings.iter().any(|(earlier, _)| *earlier == key) {
                return Err(format!("{} is set twice", ParseError::quote(&key)));
            }
            settings.push((key, value.trim().into()));
        }
        Ok(Self { text: text.trim().into(), name: name.trim().to_lowercase(), settings })
    }
}

/// The time for a whole game, and what each move adds: `60s` or `60s+1s`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GameClock {
    pub start: Duration,
    pub increment: Duration,
}

impl FromStr for GameClock {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (start, increment) = text.split_once('+').unwrap_or((text, "0"));
        match (parse_duration(start), parse_duration(increment)) {
            (Ok(start), Ok(increment)) => Ok(Self { start, increment }),
            _ => Err("expected the time for a game, with any increment after a plus, such as 60s or 10s+100ms".into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_may_hold_spaces_colons_equals_signs_and_escaped_commas() {
        let spec: Spec = r"GTP:command=C:\bin\x --a=1\,2, Time = 1s,".parse().unwrap();
        assert_eq!(spec.name, "gtp");
        assert_eq!(spec.settings, [("command".into(), r"C:\bin\x --a=1,2".into()), ("time".into(), "1s".into())]);
    }
}
