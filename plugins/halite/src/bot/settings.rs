//! What can be switched in the bot, and the numbers that it is tuned by.

use alloc::string::String;

use bitflags::bitflags;
use search_core::ParseError;

bitflags! {
    /// The parts of the [`Bot`](super::Bot), which can be switched to see what each is worth. All are on by default but
    /// [`ROUTE`](Self::ROUTE) and [`GIVE_UP`](Self::GIVE_UP), which gain nothing in self-play.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Skills: u32 {
        /// Empty ships close in on loaded rivals.
        const HARASS = 1;
        /// Empty ships hold a line round the farm.
        const PATROL = 1 << 1;
        /// A ship is kept as near each shipyard as any attacker.
        const GUARD = 1 << 2;
        /// Cells among the shipyards are left to grow.
        const FARM = 1 << 3;
        /// More shipyards are built as the fleet grows.
        const EXPAND = 1 << 4;
        /// Loaded ships keep out of encirclements, and not only out of the next collision.
        const EVADE = 1 << 5;
        /// Ships follow routes from the finite-horizon planner and time-dependent A*. Otherwise they move greedily
        /// towards their targets, and follow A* only to a post of the patrol or past a rival's shipyard.
        const ROUTE = 1 << 6;
        /// Building stops when the repayment oracle says so, not 50 rounds from the end.
        const PAYBACK = 1 << 7;
        /// Blocked mining cells and endless chases are given up. A blocked site for a shipyard always is.
        const GIVE_UP = 1 << 8;
        /// Ships go home before the end when that pays. Otherwise only full holds do.
        const RETURN = 1 << 9;
        /// Empty ships shadow loaded rivals along the edges of the farm that are most at risk.
        const HERD = 1 << 10;
    }
}

/// One of the bot's tuned numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Number {
    /// Its name, which is not that of a skill.
    pub name: &'static str,
    /// Its value.
    pub value: f32,
    /// What it means, in a sentence.
    pub meaning: &'static str,
}

macro_rules! settings {
    ($($(#[doc = $meaning:literal])+ $name:ident = $default:literal,)+) => {
        /// The [`Bot`](super::Bot)'s skills and tuned numbers.
        ///
        /// The numbers are reached by name, so that a later version can add more, and tune them anew.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Settings {
            pub(super) skills: Skills,
            $($(#[doc = $meaning])+ pub(super) $name: f32,)+
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { skills: Skills::all() - Skills::ROUTE - Skills::GIVE_UP, $($name: $default,)+ }
            }
        }

        impl Settings {
            /// The tuned numbers.
            pub fn numbers(&self) -> impl Iterator<Item = Number> + use<> {
                [$(Number {
                    name: stringify!($name),
                    value: self.$name,
                    meaning: concat!($($meaning),+).trim_ascii_start(),
                },)+]
                .into_iter()
            }

            fn number(&mut self, name: &str) -> Option<&mut f32> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)+
                    _ => None,
                }
            }
        }
    };
}

settings! {
    /// The halite that a ship is worth early in the game.
    ship_value = 810.0,
    /// The halite that a shipyard is worth early in the game.
    yard_value = 1500.0,
    /// The rounds before the end from which ships and shipyards lose their worth.
    fade = 97.0,
    /// The step by which rivals are expected to hunt.
    hunting_step = 67.0,

    /// How much of the way home counts in a mining trip.
    way_home = 0.5,
    /// The rounds added to every mining trip.
    overhead = 1.13,
    /// How much better the cell under a ship seems.
    loyalty = 1.5,
    /// The same, in the opening.
    early_loyalty = 1.28,
    /// How much a target loses for each move to it.
    impatience = 0.016,
    /// How much better a cell seems for being nearer to rivals than to home.
    contest = 0.062,
    /// How much a mine on the way must beat the target's rate, with the `route` skill.
    snack = 1.4,
    /// The interest that cargo would earn each round while ships are being built.
    interest = 0.02,
    /// The same, once building has stopped.
    late_interest = 0.007,
    /// The pull of a shipyard on cargo one move away.
    homing = 0.064,
    /// The pull of home on any loaded ship, in halite each round.
    homesickness = 3.3,
    /// How much danger hastens a return.
    flight = 0.18,

    /// The weight of encirclement in choosing where to mine.
    caution = 2.0,
    /// That weight at the start, as a share of it.
    early_caution = 0.3,
    /// The chance of being caught that each move from home adds, beyond the third.
    remoteness = 0.006,
    /// The weight of encirclement in choosing a move.
    move_caution = 1.14,
    /// The weight of looking a round further, at the exits that hunters may cover.
    foresight = 1.0,
    /// The least chance allowed that a lighter ship comes to a cell in its reach.
    least_attack = 0.2,
    /// The least chance allowed that an equally light one does.
    least_tie = 0.02,
    /// The weight of the chance of meeting an equally light ship.
    tie_caution = 1.0,
    /// The cost of loading an empty ship that has other work.
    loading = 20.0,
    /// The rounds that a route is charged for each cell from which only one move leads on.
    one_way = 0.15,

    /// The farm's cells for each ship.
    farm_size = 1.8,
    /// How far from a shipyard its shelter reaches.
    shelter = 8.0,
    /// The least shelter for a cell of the farm.
    least_shelter = 0.42,
    /// The step at which farming begins.
    farm_step = 36.0,
    /// The halite at which the farm is mined then.
    first_ripe = 113.0,
    /// How fast the halite at which the farm is mined rises each round.
    ripening = 3.1,
    /// The most halite at which the farm is mined, as a share of the cap.
    ripe = 0.94,
    /// The share of recent rounds in which a cell must have been controlled to ripen fully.
    grip = 0.72,
    /// The rounds before the end at which the farm is mined bare.
    harvest_end = 20.0,
    /// The rounds over which the last harvest sets in.
    harvest_span = 22.0,
    /// The weight of the growth lost by sailing over the farm.
    trampling = 1.0,
    /// The worth of a round at the best post of the line.
    patrol_worth = 9.5,
    /// How much a post loses for each move to it.
    post_distance = 0.21,
    /// The worth of a round of guarding the edge of a rich farm against a rival beside it.
    herd_worth = 12.0,
    /// The distance from an edge within which a loaded rival is shadowed.
    herd_range = 5.0,

    /// The worth of closing in on prey.
    harass_worth = 0.39,
    /// The chance of a catch allowed for prey that is not yet encircled.
    hope = 0.036,
    /// The worth of a move that tightens a trap.
    trapping = 0.6,
    /// The share of a ship's worth that is gained by sinking a rival.
    spite = 0.29,
    /// How much more that is for the rivals nearest in rank.
    rivalry = 1.0,
    /// How much more prey is worth near the farm.
    trespass = 1.8,
    /// The rounds after which a chase is given up, with the `give_up` skill.
    chase = 17.0,

    /// The fleet at which the second shipyard is built.
    second_yard = 8.0,
    /// The further ships for each further shipyard.
    ships_per_yard = 5.5,
    /// The rounds before the end at which no more shipyards are built.
    last_yard = 104.0,
    /// The least distance between shipyards.
    spacing = 4.0,
    /// The halite that makes a fertile cell count double for a site.
    site_halite = 173.0,
    /// The distance within which an attacker calls for a guard.
    guard_range = 4.0,
    /// What a ship is worth, as a multiple of the halite that it adds.
    presence = 0.85,
}

impl Settings {
    /// The skills in use.
    pub const fn skills(&self) -> Skills {
        self.skills
    }

    /// Switches some skills on.
    #[must_use]
    pub fn with(mut self, skills: Skills) -> Self {
        self.skills |= skills;
        self
    }

    /// Switches some skills off.
    #[must_use]
    pub fn without(mut self, skills: Skills) -> Self {
        self.skills -= skills;
        self
    }

    /// Sets one of the [`numbers`](Self::numbers).
    ///
    /// ```
    /// use search_core_halite::bot::{Settings, Skills};
    ///
    /// let mut settings = Settings::default().without(Skills::HARASS);
    /// settings.set("caution", 2.5)?;
    /// assert!(settings.numbers().any(|number| (number.name, number.value) == ("caution", 2.5)));
    /// assert!(settings.set("courage", 1.0).is_err());
    /// # Ok::<(), search_core::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is none of that name, or `value` is not from 0 to a million.
    pub fn set(&mut self, name: &str, value: f32) -> Result<(), ParseError> {
        let Some(number) = self.number(name) else {
            let names: String = self.numbers().flat_map(|number| [" ", number.name]).collect();
            return Err(ParseError::new(format_args!(
                "the bot has no {}; expected one of{names}",
                ParseError::quote(name)
            )));
        };
        if !(0.0..=1e6).contains(&value) {
            return Err(ParseError::new(format_args!("{value} is out of range; expected from 0 to 1000000")).at(name));
        }
        *number = value;
        Ok(())
    }

    pub(super) const fn has(&self, skill: Skills) -> bool {
        self.skills.contains(skill)
    }
}
