//! One person at a host: whom they follow, whether they drive, and what they have not been told yet.

use super::super::{Notice, Reply};
use super::blind::BlindTest;
use super::driving::Takeover;
use crate::engine::AgentId;

pub struct Viewer {
    pub focus: AgentId,
    pub takeover: Option<Takeover>,
    /// Whether minds may learn from this viewer's moves.
    pub teaching: bool,
    /// The ticks that taught the rule that was last asked about.
    pub moments: Vec<u64>,
    pub blind: Option<BlindTest>,
    pub notice: Option<Notice>,
    pub reply: Option<Reply>,
}

impl Viewer {
    pub fn new(focus: AgentId) -> Self {
        Self {
            focus,
            takeover: None,
            teaching: true,
            moments: Vec::new(),
            blind: None,
            notice: None,
            reply: None,
        }
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice::plain(text));
    }
}
