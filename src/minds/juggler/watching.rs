//! Follows each ball from its throw to its landing, which gives the forecasts and the examples to learn from.

use serde::{Deserialize, Serialize};

use super::forecast::{Landing, Motion, STRIDE, TICK, Task, refine};
use super::network::Triple;
use super::{Juggler, Predictor};
use crate::bodies::Seen;
use crate::bodies::juggler::BallSeen;
use crate::engine::{Point, Seat, SightingId, Stream};

/// A ball that is first seen nearer than this, at the level of the hands, was thrown from its own side.
const OWN_SIDE: f32 = 0.8;
/// It attends to a ball, and refines its forecast, once that is this many seconds from landing.
const ATTENTION: f32 = 0.45;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Track {
    id: SightingId,
    pub is_shown: bool,
    /// How it was thrown, if that was seen.
    thrown: Option<(Task, Motion)>,
    ticks: u32,
    /// At the start of this stride, and now.
    stride: Motion,
    pub now: Motion,
    /// The first guess at its landing, and the latest.
    pub guess: Option<(Task, Point)>,
    pub landing: Option<Landing>,
    pub is_refined: bool,
}

fn motion(ball: BallSeen) -> Motion {
    Motion { at: [ball.x, ball.y, ball.z], velocity: [ball.speed_x, ball.speed_y, ball.speed_z] }
}

impl Juggler {
    pub(super) fn forecast(&self, task: Task, velocity: Triple) -> Triple {
        match self.params.predictor {
            Predictor::Networks => self.state.learners[task as usize].forecast(task, velocity),
            Predictor::Equations => task.by_equations(velocity, self.params.gravity),
        }
    }

    fn first_sight(&self, id: SightingId, ball: BallSeen) -> Track {
        let now = motion(ball);
        let is_shown = ball.is_shown;
        let task = (now.at[2] == 0.0).then(|| if now.at[1].abs() < OWN_SIDE { Task::T1 } else { Task::T3 });
        let forecast = task.filter(|_| !is_shown).map(|task| self.forecast(task, now.velocity));
        let landing =
            forecast.map(|[x, y, seconds]| Landing { at: Point::new(now.at[0] + x, now.at[1] + y), seconds });
        let guess = task.zip(landing.map(|it| it.at));
        Track {
            id,
            is_shown,
            thrown: task.map(|it| (it, now)),
            ticks: 0,
            stride: now,
            now,
            guess,
            landing,
            is_refined: false,
        }
    }

    /// Where a ball that was thrown will have landed by the next tick, it does not wait to see: the ball may
    /// be caught by then. It carries its last two velocities on for that part of a tick.
    fn follow(&mut self, track: &mut Track, now: Motion) {
        let change: Triple =
            std::array::from_fn(|axis| (now.velocity[axis] - track.now.velocity[axis]) / TICK);
        track.ticks = track.ticks.saturating_add(1);
        track.now = now;
        if track.ticks.is_multiple_of(STRIDE) {
            let from = std::mem::replace(&mut track.stride, now);
            // The coach's throws would give far more strides than it needs, so it takes a pair in four.
            if !track.is_shown || track.id.0 % 8 < 2 {
                self.seen.push((
                    Task::T2,
                    from.velocity,
                    std::array::from_fn(|axis| now.at[axis] - from.at[axis]),
                ));
            }
        }
        let after = |axis: usize, seconds: f32| {
            now.at[axis] + (now.velocity[axis] + 0.5 * change[axis] * seconds) * seconds
        };
        if let Some((task, thrown)) = track.thrown.take_if(|_| now.velocity[2] < 0.0 && after(2, TICK) <= 0.0)
        {
            let left = TICK * (now.at[2] / (now.at[2] - after(2, TICK))).clamp(0.0, 1.0);
            let outcome = [
                after(0, left) - thrown.at[0],
                after(1, left) - thrown.at[1],
                track.ticks as f32 * TICK + left,
            ];
            self.seen.push((task, thrown.velocity, outcome));
        }
        track.landing = track.landing.map(|it| Landing { seconds: it.seconds - TICK, ..it });
        let is_near = track.landing.is_none_or(|it| it.seconds < ATTENTION) || now.velocity[2] < 0.0;
        if !track.is_shown && is_near {
            track.landing = refine(now, |it| self.forecast(Task::T2, it), drop).or(track.landing);
            track.is_refined = true;
        }
    }

    /// Sightings and tracks are both in the order in which the balls were thrown.
    pub(super) fn watch(&mut self, seat: &Seat) {
        self.seen.clear();
        let mut old = std::mem::take(&mut self.state.tracks).into_iter().peekable();
        for sighting in &seat.senses.sightings {
            let Some(ball) = BallSeen::of(sighting) else { continue };
            while old.next_if(|track| track.id < sighting.id).is_some() {}
            let mut known = old.next_if(|track| track.id == sighting.id);
            known.iter_mut().for_each(|track| self.follow(track, motion(ball)));
            let track = known.unwrap_or_else(|| self.first_sight(sighting.id, ball));
            self.state.tracks.push(track);
        }
    }

    pub(super) fn study(&mut self, stream: &mut Stream) {
        for &(task, velocity, outcome) in
            self.seen.iter().filter(|it| it.1.iter().chain(&it.2).all(|it| it.abs() < 1e3))
        {
            let mut distort =
                |it: Triple| it.map(|it| it * (1.0 + self.params.distortion * (2.0 * stream.unit() - 1.0)));
            let (velocity, outcome) =
                if task == Task::T1 { (distort(velocity), distort(outcome)) } else { (velocity, outcome) };
            self.state.learners[task as usize].observe(task, velocity, outcome);
        }
        let is_coached = self.state.tracks.iter().any(|track| track.is_shown);
        let (effort, rate) = if is_coached {
            (8 * self.params.effort, 2.0 * self.params.learning_rate)
        } else {
            (self.params.effort, self.params.learning_rate)
        };
        self.state.learners.iter_mut().for_each(|learner| learner.train(effort, rate, stream));
    }
}
