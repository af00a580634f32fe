//! The numbers that a game is played with.

use thiserror::Error;

use crate::Torus;

/// The keys of Kaggle's configuration, in snake case. Start from the default and change fields.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "kaggle", derive(serde::Serialize, serde::Deserialize), serde(default, rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Config {
    /// The side of the board, from 2 to [`Torus::MAX_SIDE`]: 21.
    #[cfg_attr(feature = "kaggle", serde(deserialize_with = "crate::kaggle::whole"))]
    pub size: u32,
    /// The number of states in a whole game, which is one more than its rounds: 400.
    #[cfg_attr(feature = "kaggle", serde(deserialize_with = "crate::kaggle::whole"))]
    pub episode_steps: u32,
    /// About how much halite a generated map holds: 24,000.
    #[cfg_attr(feature = "kaggle", serde(deserialize_with = "crate::kaggle::whole"))]
    pub starting_halite: u32,
    /// The price of a ship: 500.
    #[cfg_attr(feature = "kaggle", serde(deserialize_with = "crate::kaggle::whole"))]
    pub spawn_cost: u32,
    /// The price of a shipyard: 500.
    #[cfg_attr(feature = "kaggle", serde(deserialize_with = "crate::kaggle::whole"))]
    pub convert_cost: u32,
    /// The fraction of its cargo that a ship loses by moving: 0.
    pub move_cost: f64,
    /// The fraction of a cell that a ship mines in a round: 0.25.
    pub collect_rate: f64,
    /// How much a cell without a ship grows in a round: 0.02.
    pub regen_rate: f64,
    /// Where growth stops: 500.
    #[cfg_attr(feature = "kaggle", serde(deserialize_with = "crate::kaggle::whole"))]
    pub max_cell_halite: u32,
    /// The seed of the starting map; none counts as 0. Maps differ from Kaggle's for the same seed.
    #[cfg_attr(feature = "kaggle", serde(deserialize_with = "crate::kaggle::whole_or_null"))]
    #[cfg_attr(feature = "kaggle", serde(skip_serializing_if = "Option::is_none"))]
    pub random_seed: Option<u64>,
    /// Free seconds for each move: 3. The three time limits are for hosts; the rules keep no clock.
    pub act_timeout: f64,
    /// Seconds for an agent to start: 60.
    pub agent_timeout: f64,
    /// Seconds for the whole game: 9,600.
    pub run_timeout: f64,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            size: 21,
            episode_steps: 400,
            starting_halite: 24_000,
            spawn_cost: 500,
            convert_cost: 500,
            move_cost: 0.0,
            collect_rate: 0.25,
            regen_rate: 0.02,
            max_cell_halite: 500,
            random_seed: None,
            act_timeout: 3.0,
            agent_timeout: 60.0,
            run_timeout: 9600.0,
        }
    }
}

/// Why a game cannot be played with some numbers.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum ConfigError {
    /// A value is out of range.
    #[error("{key} is {value}, but must be from {least} to {most}")]
    #[non_exhaustive]
    Range {
        /// The key, as Kaggle spells it.
        key: &'static str,
        /// Its value.
        value: f64,
        /// The least allowed.
        least: u32,
        /// The most allowed.
        most: u32,
    },
    /// The number of players is not 1, 2 or 4.
    #[error("Halite has 1, 2 or 4 players, not {0}")]
    Players(usize),
}

impl Config {
    /// The most that [`episode_steps`](Self::episode_steps) may be.
    pub const MAX_STEPS: u32 = 100_000;

    /// The board, if every value is in range.
    pub(crate) fn validate(&self) -> Result<Torus, ConfigError> {
        let ranges = [
            ("size", f64::from(self.size), 2, Torus::MAX_SIDE),
            ("episodeSteps", f64::from(self.episode_steps), 1, Self::MAX_STEPS),
            ("moveCost", self.move_cost, 0, 1),
            ("collectRate", self.collect_rate, 0, 1),
            ("regenRate", self.regen_rate, 0, 1000),
            ("actTimeout", self.act_timeout, 0, u32::MAX),
            ("agentTimeout", self.agent_timeout, 0, u32::MAX),
            ("runTimeout", self.run_timeout, 0, u32::MAX),
        ];
        for (key, value, least, most) in ranges {
            if !(f64::from(least)..=f64::from(most)).contains(&value) {
                return Err(ConfigError::Range { key, value, least, most });
            }
        }
        Ok(Torus::new(self.size).unwrap_or_default())
    }
}
