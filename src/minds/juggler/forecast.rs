//! The three forecasts, each from a ball's velocity alone.
//!
//! T1 gives the ticks and the way to where a ball that the juggler has just thrown comes down. T3 does the
//! same for one thrown by someone else. T2 gives the way that a ball goes in the next few ticks, and is run
//! over and over to refine where it will land.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::network::{Network, Triple};
use crate::engine::{Point, Stream};

/// In seconds. It is the juggler's own sense of time.
pub const TICK: f32 = 0.04;
/// T2's step, in ticks.
pub const STRIDE: u32 = 3;
const BATCH: usize = 10;
const MOST_EXAMPLES: usize = 500;
/// An example that is this many times further off than usual shows that things have changed.
const SURPRISE: f32 = 4.0;
const MOST_STRIDES: usize = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    T1,
    T2,
    T3,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Motion {
    pub at: Triple,
    pub velocity: Triple,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Landing {
    pub at: Point,
    pub seconds: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Learner {
    network: Network,
    /// Oldest first.
    examples: VecDeque<(Triple, Triple)>,
    /// The running mean of its errors on new examples, in metres or seconds.
    pub error: f32,
}

impl Task {
    /// What brings the inputs and the outputs to about the size that a network likes.
    fn scales(self) -> (Triple, f32) {
        match self {
            Self::T1 => ([0.0, 0.5, 4.4], 0.5),
            Self::T2 => ([0.0; 3], 2.0),
            Self::T3 => ([0.0, -2.2, 4.4], 0.5),
        }
    }

    fn input(self, velocity: Triple) -> Triple {
        std::array::from_fn(|axis| {
            (velocity[axis] - self.scales().0[axis]) * if self == Self::T2 { 0.25 } else { 0.5 }
        })
    }

    /// The exact answer in still air: the way across and the seconds to land, or T2's way.
    pub fn by_equations(self, [x, y, rise]: Triple, gravity: f32) -> Triple {
        let seconds = if self == Self::T2 { STRIDE as f32 * TICK } else { 2.0 * rise / gravity };
        [
            x * seconds,
            y * seconds,
            if self == Self::T2 { (rise - 0.5 * gravity * seconds) * seconds } else { seconds },
        ]
    }
}

impl Learner {
    pub fn new(stream: &mut Stream) -> Self {
        Self { network: Network::new(stream), examples: VecDeque::new(), error: 1.0 }
    }

    pub fn forecast(&self, task: Task, velocity: Triple) -> Triple {
        self.network.run(task.input(velocity)).map(|output| output / task.scales().1)
    }

    pub fn examples(&self) -> usize {
        self.examples.len()
    }

    /// A surprise makes it forget the older half of its examples.
    pub fn observe(&mut self, task: Task, velocity: Triple, outcome: Triple) {
        let misses = self.forecast(task, velocity).into_iter().zip(outcome).map(|(a, b)| (a - b) * (a - b));
        let error = misses.sum::<f32>().sqrt();
        let held = self.examples.len();
        self.examples.drain(
            ..if error > SURPRISE * self.error && held > 8 {
                held / 2
            } else {
                (held + 1).saturating_sub(MOST_EXAMPLES)
            },
        );
        self.examples.push_back((task.input(velocity), outcome.map(|it| it * task.scales().1)));
        self.error += 0.03 * (error - self.error);
    }

    pub fn train(&mut self, effort: u32, rate: f32, stream: &mut Stream) {
        for _ in (0..effort).step_by(BATCH).filter(|_| !self.examples.is_empty()) {
            self.network.train((0..BATCH).map(|_| self.examples[stream.below(self.examples.len())]), rate);
        }
    }

    pub fn is_sound(&self) -> bool {
        self.network.is_sound()
            && self.examples.iter().flat_map(|(a, b)| a.iter().chain(b)).all(|it| it.abs() < 1e6)
    }
}

/// Runs T2 on until the ball is down, taking each stride's change of velocity to be even. `visit` sees the path.
pub fn refine(
    mut ball: Motion,
    stride: impl Fn(Triple) -> Triple,
    mut visit: impl FnMut(Triple),
) -> Option<Landing> {
    let seconds = STRIDE as f32 * TICK;
    for strides in 0..MOST_STRIDES {
        let way = stride(ball.velocity);
        if ball.at[2] + way[2] <= 0.0 {
            let share = (ball.at[2] / -way[2].min(-1e-6)).max(0.0);
            return Some(Landing {
                at: Point::new(ball.at[0] + way[0] * share, ball.at[1] + way[1] * share),
                seconds: (strides as f32 + share) * seconds,
            });
        }
        ball.velocity = std::array::from_fn(|axis| 2.0 * way[axis] / seconds - ball.velocity[axis]);
        ball.at = std::array::from_fn(|axis| ball.at[axis] + way[axis]);
        visit(ball.at);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refining_by_exact_strides_finds_the_landing() {
        let ball = Motion { at: [0.0, 0.0, 1.25], velocity: [1.0, 2.0, 0.0] };
        let Landing { at, seconds } = refine(ball, |it| Task::T2.by_equations(it, 10.0), drop).unwrap();
        assert!(
            (seconds - 0.5).abs() < 0.005 && (at - Point::new(0.5, 1.0)).length() < 0.01,
            "{at:?} {seconds}"
        );
    }
}
