//! The settings of one player.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::Path;

use search_core::ParseError;
use search_core::alphabeta::Weight;

use super::{GameClock, PlayerSpec, weights};
use crate::flags::{Limits, SearchOptions};
use crate::{Bytes, Error, Result, parse_count, parse_duration, parse_threads};

/// What follows the colon in `alphabeta:time=100ms,threads=2`. A player takes the settings that it knows. Limits and
/// the clock reach it in each [`Turn`](crate::Turn).
///
/// [`Agent::new`](crate::Agent::new) refuses a setting that the player did not take. An engine that is built directly from
/// [`Settings::new`] ignores it.
///
/// ```
/// use arena::{Settings, options::SearchOptions};
///
/// let mut settings = Settings::new(&"greedy:noise=3,book=off,memory=1MiB".parse()?, &SearchOptions::default())?;
/// assert_eq!(settings.take("noise", str::parse::<u32>)?, Some(3));
/// assert_eq!(settings.switch("book")?, Some(false));
/// assert_eq!(settings.memory(), 1 << 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Settings {
    unread: Vec<(String, String)>,
    known: Vec<&'static str>,
    pub(crate) memory: usize,
    threads: NonZeroUsize,
    pub(crate) limits: Limits,
    pub(crate) clock: Option<GameClock>,
    /// The player's weights with the values that it was given, for `tune`.
    pub(crate) weights: Vec<Weight>,
    /// Whether the player is an outside program, which the game must not assist.
    pub(crate) is_outside: bool,
    /// Whether the player hides from its program what the seat may not see, and so is given the true game.
    pub(crate) applies_views: bool,
}

impl Settings {
    /// The settings in `spec`, with `options` for the limits, memory and threads that it leaves out.
    ///
    /// # Errors
    /// If one of those, or the clock, cannot be read.
    pub fn new(spec: &PlayerSpec, options: &SearchOptions) -> Result<Self> {
        let (limits, memory, threads) = (options.limits, options.memory.bytes(), options.threads);
        let (unread, known, weights) = (spec.settings.clone(), Vec::new(), Vec::new());
        let mut settings = Self {
            unread,
            known,
            memory,
            threads,
            limits,
            clock: None,
            weights,
            is_outside: false,
            applies_views: false,
        };
        let own = Limits {
            time: settings.take("time", parse_duration)?,
            nodes: settings.take("nodes", parse_count)?,
            depth: settings.take("depth", |text| text.parse().or(Err("expected a number of plies")))?,
        };
        settings.clock = settings.take("clock", str::parse)?;
        if own != Limits::default() || settings.clock.is_some() {
            settings.limits = own;
        }
        settings.memory = settings.take("memory", str::parse)?.map_or(memory, Bytes::as_usize);
        settings.threads = settings.take("threads", parse_threads)?.unwrap_or(threads);
        Ok(settings)
    }

    /// The bytes that the player may use.
    pub fn memory(&self) -> usize {
        self.memory
    }

    /// The threads that the player may use.
    pub fn threads(&self) -> NonZeroUsize {
        self.threads
    }

    /// The player's time control, if it was given `clock=`.
    pub fn clock(&self) -> Option<GameClock> {
        self.clock
    }

    /// The setting `key` as `parse` reads it, if it was given. `str::parse` serves for most types.
    ///
    /// # Errors
    /// If `parse` fails, with its message.
    pub fn take<T, E: Display>(
        &mut self,
        key: &'static str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>> {
        let Some(value) = self.take_text(key) else { return Ok(None) };
        parse(&value).map(Some).map_err(|cause| bad_value(key, &value, &cause))
    }

    fn take_text(&mut self, key: &'static str) -> Option<String> {
        if !self.known.contains(&key) {
            self.known.push(key);
        }
        let index = self.unread.iter().position(|(given, _)| given.eq_ignore_ascii_case(key))?;
        Some(self.unread.remove(index).1)
    }

    /// The setting `key` as `on` or `off`, if it was given.
    ///
    /// # Errors
    /// If it is neither.
    pub fn switch(&mut self, key: &'static str) -> Result<Option<bool>> {
        self.take(key, |text| match text.to_lowercase().as_str() {
            "on" | "true" | "yes" | "1" => Ok(true),
            "off" | "false" | "no" | "0" => Ok(false),
            _ => Err("expected on or off"),
        })
    }

    /// Takes the setting `key` only if it is the word `value`, and says whether it was. A preset such as
    /// `weights=classic` is taken so, before [`weights`](Self::weights) would read it as a file name.
    pub fn take_keyword(&mut self, key: &str, value: &str) -> bool {
        let place = self
            .unread
            .iter()
            .position(|given| given.0.eq_ignore_ascii_case(key) && given.1.eq_ignore_ascii_case(value));
        place.map(|place| self.unread.remove(place)).is_some()
    }

    /// `defaults`, changed by the file in `weights=FILE` and then by settings with the weights' own names. A player
    /// that gets its numbers from here can be tuned by `tune`.
    ///
    /// # Errors
    /// If the file cannot be read or names another weight, a value is no whole number within [`Weight::MAX`], or a
    /// weight has the name of a setting taken before it, such as `depth`.
    pub fn weights(&mut self, defaults: &[Weight]) -> Result<Vec<Weight>> {
        let mut chosen = defaults.to_vec();
        if let Some(path) = self.take("weights", str::parse::<String>)? {
            weights::read(Path::new(&path), &mut chosen)?;
        }
        for weight in &mut chosen {
            let has_same_name = |name: &str| name.eq_ignore_ascii_case(weight.name());
            if self.known.iter().copied().any(has_same_name)
                && !self.weights.iter().map(Weight::name).any(has_same_name)
            {
                return Err(Error::input(format_args!("its weight {} has the name of another setting", weight.name())));
            }
            if let Some(value) = self.take(weight.name(), weights::parse_value)? {
                *weight = weight.with_value(value);
            }
        }
        self.weights.clone_from(&chosen);
        Ok(chosen)
    }

    pub(crate) fn refuse_unread(&self) -> Result {
        let Some((key, _)) = self.unread.first() else { return Ok(()) };
        Err(Error::input(format_args!(
            "it has no setting {}; expected {}",
            ParseError::quote(key),
            self.known.join(", ")
        )))
    }
}

fn bad_value(key: &str, value: &str, cause: &dyn Display) -> Error {
    Error::at(format_args!("{key} is {}", ParseError::quote(value)), cause)
}
