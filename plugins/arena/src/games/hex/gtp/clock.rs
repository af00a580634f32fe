//! GTP's time controls: main time, then periods of Canadian overtime.

use std::time::Duration;

use search_core::alphabeta::{Phase, TimeControl};

/// What a move loses in pipes and in the program that keeps the time.
const OVERHEAD: Duration = Duration::from_millis(10);

/// One colour's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Clock {
    pub(super) left: Duration,
    /// The moves to make in `left`; 0 during main time.
    pub(super) stones: u32,
    /// Each period of overtime, and the moves to make in it.
    pub(super) overtime: Option<(Duration, u32)>,
}

impl Clock {
    /// The clock at the start of a game; none for the settings that mean no limit.
    pub(super) fn new(main: Duration, period: Duration, stones: u32) -> Option<Self> {
        let overtime = (!period.is_zero()).then_some((period, stones));
        (period.is_zero() || stones > 0).then_some(Self { left: main, stones: 0, overtime })
    }

    /// The time for the next move, with about `moves_left` to come.
    pub(super) fn share(&self, moves_left: u32) -> Duration {
        let in_period = |(period, stones): (Duration, u32)| (period / stones).mul_f32(0.95).saturating_sub(OVERHEAD);
        if self.stones > 0 {
            return in_period((self.left, self.stones));
        }
        let main = TimeControl::new(self.left).with_overhead(OVERHEAD).share(moves_left, Phase::Middle);
        main + self.overtime.map_or(Duration::ZERO, in_period)
    }

    /// Keeps the time for a controller that does not send `time_left`.
    pub(super) fn spend(&mut self, mut time: Duration) {
        if let Some(overtime) = self.overtime.filter(|_| self.stones == 0 && time >= self.left) {
            time -= self.left;
            (self.left, self.stones) = overtime;
        }
        self.left = self.left.saturating_sub(time);
        match self.overtime {
            Some(overtime) if self.stones == 1 => (self.left, self.stones) = overtime,
            _ => self.stones = self.stones.saturating_sub(1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(seconds: u64) -> Duration {
        Duration::from_secs(seconds)
    }

    #[test]
    fn main_time_runs_into_periods_that_renew() {
        let mut clock = Clock::new(seconds(10), seconds(30), 3).unwrap();
        let after = [8, 5, 7, 1].map(|spent| {
            clock.spend(seconds(spent));
            (clock.left.as_secs(), clock.stones)
        });
        assert_eq!(after, [(2, 0), (27, 2), (20, 1), (30, 3)]);
        assert_eq!(Clock::new(seconds(10), seconds(1), 0), None);
    }

    #[test]
    fn spending_each_share_never_overruns() {
        for (main, period, stones) in [(60, 0, 0), (0, 5, 1), (10, 30, 5)] {
            let mut clock = Clock::new(seconds(main), seconds(period), stones).unwrap();
            for played in 0..100 {
                let share = clock.share(20_u32.saturating_sub(played).max(4));
                let in_reserve = if clock.stones == 0 { seconds(period) } else { Duration::ZERO };
                assert!(share <= clock.left + in_reserve && (played > 10 || share > seconds(1)), "{clock:?}");
                clock.spend(share);
            }
        }
    }
}
