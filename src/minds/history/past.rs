//! What lies behind each step of the log.
//!
//! A move that has never changed a view, such as walking into a rock, is *idle* there. Idle moves are left out of
//! the past, since they would push out of it what is worth remembering.

use hashbrown::HashSet;

use super::log::{Link, Sequel, Step};

/// The idle moves, each with its view. It is only looked up in, so its order decides nothing.
pub type Idle = HashSet<Link>;

pub struct Past<'a> {
    pub steps: &'a [Step],
    pub idle: Idle,
    /// For each step, the last one before it that was not idle, unless the episode has had none.
    previous: Vec<Option<u32>>,
}

impl<'a> Past<'a> {
    pub fn of(steps: &'a [Step]) -> Self {
        let sequels = || steps.windows(2).filter(|pair| pair[0].sequel == Sequel::Next);
        let mut idle: Idle = sequels().filter(|it| it[0].view == it[1].view).map(|it| it[0].link()).collect();
        let changing = sequels().filter(|it| it[0].view != it[1].view).map(|it| &it[0]);
        for step in changing.chain(steps.iter().filter(|step| step.sequel == Sequel::End)) {
            idle.remove(&step.link());
        }
        let mut previous = Vec::with_capacity(steps.len());
        let mut last = None;
        for (time, step) in (0..).zip(steps) {
            previous.push(last);
            match step.sequel {
                Sequel::Next if idle.contains(&step.link()) => {}
                Sequel::Next => last = Some(time),
                Sequel::End | Sequel::Unknown => last = None,
            }
        }
        Self { steps, idle, previous }
    }

    /// The link that lies `back` links behind the step at `time`.
    #[inline]
    pub fn link(&self, time: usize, back: usize) -> Link {
        let earlier = (0..back).try_fold(time, |time, _| Some(self.previous[time]? as usize));
        earlier.map_or(Link::Start, |time| self.steps[time].link())
    }
}
