//! A player as it is typed.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use search_core::ParseError;
use search_core::alphabeta::{TimeControl, Weight};

use crate::parse_duration;

/// A player on the command line: `NAME` or `NAME:KEY=VALUE,KEY=VALUE`. In a value, `\,` is a comma.
///
/// ```
/// use arena::PlayerSpec;
/// use search_core::alphabeta::Weight;
///
/// let spec: PlayerSpec = "alphabeta:depth=6,weights=tuned.txt".parse()?;
/// assert_eq!(spec.setting("depth"), Some("6"));
/// assert_eq!(spec.with_weights(&[Weight::new("tempo", 30, 5)]).to_string(), "alphabeta:depth=6,tempo=30");
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerSpec {
    pub(crate) text: String,
    pub(crate) name: String,
    pub(super) settings: Vec<(String, String)>,
}

impl PlayerSpec {
    /// The player `name` with no settings.
    pub fn named(name: &str) -> Self {
        Self { text: name.into(), name: name.to_lowercase(), settings: Vec::new() }
    }

    /// The value of the setting `key`, if it has one.
    pub fn setting(&self, key: &str) -> Option<&str> {
        self.settings.iter().find(|(given, _)| given.eq_ignore_ascii_case(key)).map(|(_, value)| value.as_str())
    }

    /// The same player with `weights` as settings, in place of any `weights=FILE`.
    #[must_use]
    pub fn with_weights(&self, weights: &[Weight]) -> Self {
        let is_replaced =
            |key: &str| key == "weights" || weights.iter().any(|new| new.name().eq_ignore_ascii_case(key));
        let mut settings: Vec<_> = self.settings.iter().filter(|(key, _)| !is_replaced(key)).cloned().collect();
        settings.extend(weights.iter().map(|weight| (weight.name().into(), weight.value().to_string())));
        let parts: Vec<_> =
            settings.iter().map(|(key, value)| format!("{key}={}", value.replace(',', "\\,"))).collect();
        Self { text: format!("{}:{}", self.name, parts.join(",")), name: self.name.clone(), settings }
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl FromStr for PlayerSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, rest) = text.split_once(':').unwrap_or((text, ""));
        let mut settings: Vec<(String, String)> = Vec::new();
        // No argument can hold a NUL, so it can stand for the commas that do not split.
        for part in rest.replace("\\,", "\0").split(',').filter(|part| !part.trim().is_empty()) {
            let part = part.replace('\0', ",");
            let Some((key, value)) = part.split_once('=') else {
                let hint = if settings.is_empty() { "" } else { r"; a comma within a value is written \," };
                return Err(format!("expected KEY=VALUE, such as time=100ms, not {}{hint}", ParseError::quote(&part)));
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

/// A Fischer time control: `60s`, or `60s+1s` with an increment.
///
/// ```
/// let clock: arena::GameClock = "3m+2s".parse()?;
/// assert_eq!((clock.base.as_secs(), clock.increment.as_secs()), (180, 2));
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameClock {
    /// The time at the start of the game.
    pub base: Duration,
    /// What each move adds.
    pub increment: Duration,
}

/// The clock as it stands before the first move.
impl From<GameClock> for TimeControl {
    fn from(clock: GameClock) -> Self {
        Self::new(clock.base).with_increment(clock.increment)
    }
}

impl FromStr for GameClock {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        match (parse_duration(base), parse_duration(increment)) {
            (Ok(base), Ok(increment)) => Ok(Self { base, increment }),
            _ => Err("expected the time for a game, with any increment after a plus, such as 60s or 10s+100ms".into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_may_hold_spaces_colons_equals_signs_and_escaped_commas() {
        let spec: PlayerSpec = r"GTP:command=C:\bin\x --a=1\,2, Time = 1s,".parse().unwrap();
        assert_eq!(spec.name, "gtp");
        assert_eq!(spec.settings, [("command".into(), r"C:\bin\x --a=1,2".into()), ("time".into(), "1s".into())]);
    }
}
