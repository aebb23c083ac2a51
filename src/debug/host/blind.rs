//! A blind test: short clips of a driver and of the mind, in shuffled order, for a judge to tell apart.
//!
//! Each clip of the driver has a twin in which the mind, as it now is and frozen, plays from the same start.

use std::time::{Duration, Instant};

use super::super::timeline::{Input, Tracked};
use super::super::{Blind, Notice, Reply};
use super::{Host, ViewerId};
use crate::engine::{AgentId, Error, Explain, Result};

const SECONDS: u32 = 6;
/// A clip stands still for this long before it plays.
const LEAD_IN: Duration = Duration::from_millis(500);
const FEWEST_PAIRS: usize = 2;
const MOST_PAIRS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    Driver,
    Mind,
}

pub struct BlindTest {
    /// Each with its first tick.
    clips: Vec<(u64, Player)>,
    guesses: Vec<Player>,
    length: u64,
    /// The clip on screen, as far as it has played, and when its next tick is due.
    pub playing: Tracked,
    due: Instant,
}

/// Wilson's (1927) 95% interval for a share.
fn interval(right: usize, all: usize) -> (f64, f64) {
    let share = right as f64 / all as f64;
    let spread = 1.96f64.powi(2) / all as f64;
    let middle = share + spread / 2.0;
    let half = (spread * (share * (1.0 - share) + spread / 4.0)).sqrt();
    (((middle - half) / (1.0 + spread)).max(0.0), (middle + half) / (1.0 + spread))
}

impl BlindTest {
    fn clip(&self) -> (u64, Player) {
        self.clips[self.guesses.len()]
    }

    pub fn due(&self) -> Option<Instant> {
        (self.playing.tick() < self.clip().0 + self.length && !self.playing.world().is_finished())
            .then_some(self.due)
    }

    pub fn progress(&self) -> Blind {
        let played = (self.playing.tick() - self.clip().0) as f64 / self.length as f64;
        Blind { clip: self.guesses.len() + 1, clips: self.clips.len(), played }
    }

    fn report(&self) -> Reply {
        let pairs = || self.clips.iter().map(|(_, player)| *player).zip(self.guesses.iter().copied());
        let all = self.guesses.len();
        let right = pairs().filter(|(player, guess)| player == guess).count();
        let (low, high) = interval(right, all);
        let score = format!(
            "You were right on {right} of {all} clips: {:.0}%, with a 95% interval of {:.0}% to {:.0}%.",
            100.0 * right as f64 / all as f64,
            100.0 * low,
            100.0 * high
        );
        let verdict = match (low > 0.5, high < 0.5) {
            (true, _) => "That is better than guessing: you can tell the mind from the driver.",
            (_, true) => "That is worse than guessing: you can tell them apart, but took each for the other.",
            _ => {
                "Guessing scores 50%, which is within the interval: these clips do not show that you can tell them apart."
            }
        };
        let passed = |who| {
            let count =
                |pass: bool| pairs().filter(|&it| it.0 == who && (!pass || it.1 == Player::Driver)).count();
            format!("{} of {}", count(true), count(false))
        };
        let letters = |players: &mut dyn Iterator<Item = Player>| -> String {
            players.map(|player| if player == Player::Mind { " m" } else { " p" }).collect()
        };
        let paragraphs = vec![
            score,
            verdict.into(),
            format!(
                "Taken for a person: {} clips of the mind, and {} of the driver.",
                passed(Player::Mind),
                passed(Player::Driver)
            ),
            format!("They were:{}", letters(&mut pairs().map(|it| it.0))),
            format!("You chose:{}", letters(&mut pairs().map(|it| it.1))),
        ];
        Reply::Text { title: "Blind test".into(), paragraphs }
    }
}

impl Host {
    /// The first ticks of the stretches, all of one length and none overlapping, that a driver played whole.
    fn driven_stretches(&self, focus: AgentId, length: u64) -> Vec<u64> {
        let timeline = &self.timeline;
        let moves = timeline
            .branch()
            .log
            .iter()
            .filter(|it| matches!(&it.input, Input::Move(it, _) if it.agent == focus));
        let ticks: Vec<u64> =
            moves.map(|entry| entry.tick).filter(|&tick| tick >= timeline.origin()).collect();
        ticks
            .chunk_by(|a, b| a + 1 == *b)
            .flat_map(|run| run.chunks_exact(length as usize))
            .map(|it| it[0])
            .collect()
    }

    pub(super) fn begin_blind_test(&mut self, id: ViewerId) -> Result<()> {
        let focus = self.viewer(id).focus;
        let length = u64::from(SECONDS) * u64::from(self.timeline.now().pace());
        let sim = self.timeline.now();
        let is_recorded =
            sim.world().is_recorded() || sim.groups().iter().any(|group| group.mind.is_recorded());
        Error::unless(!is_recorded, "a blind test plays on copies, and a recorded world or mind has none")?;
        let mut starts = self.driven_stretches(focus, length);
        if starts.len() < FEWEST_PAIRS {
            return Err(Error::new(format!(
                "a blind test needs {FEWEST_PAIRS} clips of {length} ticks that a driver played, and this history has {}; take over and play",
                starts.len()
            )));
        }
        fastrand::shuffle(&mut starts);
        let pairs = starts.into_iter().take(MOST_PAIRS);
        let mut clips: Vec<_> =
            pairs.flat_map(|start| [(start, Player::Driver), (start, Player::Mind)]).collect();
        fastrand::shuffle(&mut clips);
        self.end_takeover(id);
        self.job = super::Job::Idle;
        let playing = self.cue(focus, clips[0])?;
        self.viewer_mut(id).blind =
            Some(BlindTest { clips, guesses: Vec::new(), length, playing, due: Instant::now() });
        Ok(())
    }

    fn cue(&self, focus: AgentId, (start, player): (u64, Player)) -> Result<Tracked> {
        let mut sim = self.timeline.state_at(start)?;
        if player == Player::Mind {
            sim.transplant(focus, self.timeline.now());
            sim.freeze(true);
        }
        Ok(sim)
    }

    /// Plays the clip on screen from its start.
    pub(super) fn replay_clip(&mut self, id: ViewerId) -> Result<()> {
        let Some(test) = self.viewer_mut(id).blind.take() else { return Ok(()) };
        let playing = self.cue(self.viewer(id).focus, test.clip())?;
        self.viewer_mut(id).blind = Some(BlindTest { playing, due: Instant::now() + LEAD_IN, ..test });
        Ok(())
    }

    /// Returns whether a tick was due. The next is due at a fixed time, so that a slow mind does not show.
    pub(super) fn play_clip(&mut self, id: ViewerId) -> bool {
        let viewer = &mut self.viewers[id.0];
        let is_due = |test: &&mut BlindTest| test.due().is_some_and(|due| due <= Instant::now());
        let Some(test) = viewer.blind.as_mut().filter(is_due) else { return false };
        test.due = Instant::now() + Duration::from_secs(1) / test.playing.pace();
        let played = match test.clip().1 {
            Player::Driver => self.timeline.branch().advance(&mut test.playing),
            Player::Mind => test.playing.play(&[], Explain::Nobody),
        };
        if let Err(error) = played {
            viewer.blind = None;
            viewer.notice = Some(Notice::trouble(&error));
        }
        true
    }

    pub(super) fn guess(&mut self, id: ViewerId, player: Player) -> Result<()> {
        let test = self.viewer_mut(id).blind.as_mut();
        let test = test.ok_or_else(|| Error::new("no blind test is on; `:blind` starts one"))?;
        test.guesses.push(player);
        if test.guesses.len() == test.clips.len() {
            self.end_blind_test(id);
        }
        self.replay_clip(id)
    }

    pub(super) fn end_blind_test(&mut self, id: ViewerId) {
        let viewer = self.viewer_mut(id);
        viewer.reply = viewer.blind.take().filter(|test| !test.guesses.is_empty()).map(|test| test.report());
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_interval_is_the_one_that_newcombe_1998_works_out() {
        for (right, all, low, high) in
            [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)]
        {
            let found = super::interval(right, all);
            assert!((found.0 - low).abs() < 1e-4 && (found.1 - high).abs() < 1e-4, "{found:?}");
        }
    }
}
