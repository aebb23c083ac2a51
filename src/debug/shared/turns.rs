//! When each screen shows a tick. Drawn all at once, a class's screens would keep the answer to a key waiting for a core.

use std::time::Duration;

/// About what one screen takes to draw and to send.
const TURN: Duration = Duration::from_millis(3);

/// How long after a tick each of some screens shows it. The last has a quarter of the `period` left.
pub fn delays(screens: usize, period: Duration) -> impl Iterator<Item = Duration> {
    let screens = u32::try_from(screens).unwrap_or(u32::MAX);
    let turn = TURN.min(period * 3 / 4 / screens.max(1));
    (0..screens).map(move |rank| turn * rank)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn millis(screens: usize, period: u64) -> Vec<u128> {
        delays(screens, Duration::from_millis(period)).map(|delay| delay.as_millis()).collect()
    }

    #[test]
    fn screens_take_turns_that_all_come_before_the_next_tick() {
        assert_eq!(millis(1, 200), [0]);
        assert_eq!(millis(3, 200), [0, 3, 6]);
        assert_eq!(millis(3, 4), [0, 1, 2]);
        assert_eq!(millis(3, 0), [0, 0, 0]);
    }
}
