//! What a pupil has been shown: demonstrations, each a run of decisions with no gap in it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::clause::Pick;
use super::stall::Waits;
use crate::engine::params::words;
use crate::engine::{Choice, Error, MAX_COUNT, Result, Role};

/// Decisions are kept in pages that checkpoints share.
const PAGE: usize = 128;
/// After the senses, a decision has two bytes for its choice and one that marks a correction.
const TAIL: usize = 3;
/// A takeover corrects if it departs from the pupil's way within this many ticks.
pub const PROMPTLY: u32 = 10;

words! {
    #[derive(Serialize, Deserialize)]
    pub enum Mentor {
        A = "a",
        B = "b",
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Example<'a> {
    pub codes: &'a [u8],
    pub choice: Choice,
    /// Whether the mentor took over in order to do this instead.
    pub corrects: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
struct Page(#[serde(with = "hex")] Vec<u8>);

/// What was sensed on the last few decisions, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LeadUp(#[serde(with = "hex")] Vec<u8>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Demonstration {
    pub number: u64,
    pub mentor: Mentor,
    /// The tick of its first decision, if it was given live.
    pub began: Option<u64>,
    /// The ticks by which the mentor's moves follow what was sensed.
    pub lag: usize,
    #[serde(default = "Waits::unknown")]
    pub waits: Waits,
    /// What was sensed just before its correction.
    #[serde(default, skip_serializing_if = "LeadUp::is_empty")]
    pub lead_up: LeadUp,
    /// The rule that a person picked for its correction.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pick: Option<Pick>,
    pages: Vec<Arc<Page>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lesson {
    senses: usize,
    /// Oldest first.
    pub demonstrations: Vec<Demonstration>,
    /// How many there have ever been.
    begun: u64,
    decisions: usize,
}

impl LeadUp {
    const DECISIONS: usize = 4;

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn push(&mut self, codes: &[u8]) {
        self.0.extend_from_slice(codes);
        self.0.drain(..self.0.len().saturating_sub(Self::DECISIONS * codes.len()));
    }

    pub fn decisions(&self, senses: usize) -> impl Iterator<Item = &[u8]> {
        self.0.chunks_exact(senses.max(1))
    }
}

impl Demonstration {
    pub fn examples(&self, senses: usize) -> impl Iterator<Item = Example<'_>> {
        self.pages.iter().flat_map(move |page| page.0.chunks_exact(senses + TAIL)).map(move |row| Example {
            codes: &row[..senses],
            choice: Choice::new(u16::from_le_bytes([row[senses], row[senses + 1]]).into()),
            corrects: row[senses + 2] != 0,
        })
    }

    /// The first move of its correction, if it is one.
    pub fn correction(&self, senses: usize) -> Option<Example<'_>> {
        self.examples(senses).take(PROMPTLY as usize + 1).find(|example| example.corrects)
    }

    pub fn len(&self, senses: usize) -> usize {
        self.pages.iter().map(|page| page.0.len() / (senses + TAIL)).sum()
    }
}

impl Lesson {
    pub fn new(role: &Role) -> Self {
        Self { senses: role.senses.len(), demonstrations: Vec::new(), begun: 0, decisions: 0 }
    }

    pub fn decisions(&self) -> usize {
        self.decisions
    }

    pub fn by(&self, mentor: Mentor) -> impl Iterator<Item = &Demonstration> {
        self.demonstrations.iter().filter(move |shown| shown.mentor == mentor)
    }

    pub fn examples(&self, mentor: Mentor) -> impl Iterator<Item = Example<'_>> {
        self.by(mentor).flat_map(|shown| shown.examples(self.senses))
    }

    pub fn waits(&self) -> impl Iterator<Item = Waits> + Clone {
        self.demonstrations.iter().map(|shown| shown.waits)
    }

    pub fn begin(&mut self, mentor: Mentor, began: Option<u64>) {
        self.begun += 1;
        self.demonstrations.push(Demonstration {
            number: self.begun,
            mentor,
            began,
            lag: 0,
            waits: Waits::default(),
            lead_up: LeadUp::default(),
            pick: None,
            pages: Vec::new(),
        });
    }

    /// Adds to the last demonstration. Past `most` decisions, the oldest page goes.
    pub fn add(&mut self, example: Example<'_>, most: usize) {
        let (width, Some(last)) = (self.senses + TAIL, self.demonstrations.last_mut()) else { return };
        if last.pages.last().is_none_or(|page| page.0.len() >= PAGE * width) {
            last.pages.push(Arc::default());
        }
        let [low, high] = (example.choice.index() as u16).to_le_bytes();
        let row = example.codes.iter().copied().chain([low, high, example.corrects.into()]);
        let Some(page) = last.pages.last_mut() else { return };
        Arc::make_mut(page).0.extend(row);
        self.decisions += 1;
        while self.decisions > most.max(PAGE) {
            let oldest = &mut self.demonstrations[0];
            let lost = oldest.pages.remove(0).0.len() / width;
            self.decisions -= lost;
            oldest.began = oldest.began.map(|tick| tick + lost as u64);
            if oldest.pages.is_empty() {
                self.demonstrations.remove(0);
            }
        }
    }

    pub fn remove(&mut self, number: u64) -> Result<Mentor> {
        let index = self.demonstrations.iter().position(|shown| shown.number == number);
        let dropped = self
            .demonstrations
            .remove(index.ok_or_else(|| Error::new("that demonstration is gone already"))?);
        self.decisions -= dropped.len(self.senses);
        Ok(dropped.mentor)
    }

    /// What a clone takes. Of the pages, only the last is ever copied.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.demonstrations) + self.decisions / PAGE * size_of::<usize>() + PAGE * self.senses
    }

    pub fn check(&self, role: &Role) -> Result<()> {
        let senses = role.senses.len();
        let is_sound = |shown: &Demonstration| {
            !shown.pages.is_empty()
                && shown.began.unwrap_or(0) <= MAX_COUNT
                && shown.pick.as_ref().is_none_or(|pick| pick.fits(role))
                && shown.pages.iter().all(|page| page.0.len().is_multiple_of(senses + TAIL))
                && shown.examples(senses).all(|example| example.choice.index() < role.actions.len())
        };
        let decisions: usize = self.demonstrations.iter().map(|shown| shown.len(senses)).sum();
        let adds_up = (self.senses, self.decisions) == (senses, decisions) && self.begun <= MAX_COUNT;
        Error::unless(
            adds_up && self.demonstrations.iter().all(is_sound),
            "the demonstrations do not fit this body",
        )
    }
}
