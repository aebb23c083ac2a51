//! One open world under the debugger: its timeline, the job in hand, and who drives.

mod blind;
mod driving;
mod files;
mod hindsight;
mod jobs;
mod lessons;
mod requests;
mod snapshot;

use std::time::Instant;

use blind::BlindTest;
pub use blind::Player;
use driving::{Outsider, Takeover};
use jobs::Job;
pub use lessons::Pattern;
pub use requests::Request;

use super::autosave::Autosaver;
use super::demos::Demos;
use super::timeline::Timeline;
use super::{Notice, Reply, Speed};
use crate::engine::Error;
use crate::store::trace::header_line;
use crate::store::{Brief, Home};

pub struct Debugger {
    brief: Brief,
    timeline: Timeline,
    job: Job,
    speed: Speed,
    takeover: Option<Takeover>,
    outsider: Option<Outsider>,
    teaching: bool,
    /// The ticks that taught the rule that was last asked about.
    moments: Vec<u64>,
    blind: Option<BlindTest>,
    home: Home,
    demos: Demos,
    autosaver: Autosaver,
    /// Since when there has been something that no autosave holds.
    unsaved_since: Option<Instant>,
    is_untouched: bool,
    /// Why the demonstrations could not be written at the last try. It is told only once.
    write_failure: Option<Error>,
    /// What the person has not been told yet.
    pub notice: Option<Notice>,
    pub reply: Option<Reply>,
}

impl Debugger {
    fn new(brief: Brief, timeline: Timeline, home: &Home) -> Self {
        Self {
            job: Job::Idle,
            speed: Speed::TicksASecond(timeline.now().world().pace()),
            takeover: None,
            outsider: None,
            teaching: true,
            moments: Vec::new(),
            blind: None,
            home: home.clone(),
            demos: Demos::new(home.clone(), header_line(&brief.name, timeline.now())),
            autosaver: Autosaver::new(home, &brief.name),
            unsaved_since: None,
            is_untouched: true,
            write_failure: None,
            notice: None,
            reply: None,
            brief,
            timeline,
        }
    }

    fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice::plain(text));
    }

    fn touch(&mut self) {
        self.unsaved_since.get_or_insert_with(Instant::now);
        self.is_untouched = false;
    }

    /// When [`work`](Self::work) next has something to do.
    pub fn next_due(&self) -> Option<Instant> {
        self.job_due()
            .into_iter()
            .chain(self.files_due())
            .chain(self.blind.as_ref().and_then(BlindTest::due))
            .min()
    }

    /// Works until about `deadline` at the latest. Returns whether the view may have changed.
    pub fn work(&mut self, deadline: Instant) -> bool {
        let worked = self.job_due().is_some_and(|due| due <= Instant::now());
        if worked {
            self.touch();
            if let Err(error) = self.work_on_job(deadline) {
                (self.job, self.notice) = (Job::Idle, Some(Notice::trouble(&error)));
            }
        }
        if let Err(error) = self.tend_files() {
            self.notice = Some(Notice::trouble(&error));
        }
        self.play_clip() || worked
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.job, Job::Idle)
    }
}
