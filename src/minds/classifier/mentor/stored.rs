//! The mentor model as a save holds it.

use serde::{Deserialize, Serialize};

use super::super::encoding::Encoding;
use super::{Author, BINS, Lesson, Mentor, Situation, Step};
use crate::engine::{Error, MAX_COUNT, Result};

#[derive(Default, Serialize, Deserialize)]
pub struct StoredMentor {
    next_id: u64,
    lessons: Vec<StoredLesson>,
    trail: Vec<StoredStep>,
    recently_followed: Vec<Option<u64>>,
}

/// The bits of the senses, and the bin of each number.
type StoredSituation = (String, Vec<i8>);

#[derive(Serialize, Deserialize)]
struct StoredLesson {
    id: u64,
    when: StoredSituation,
    then: Option<String>,
    leads_to: Option<StoredSituation>,
    value: f32,
    found: Option<f32>,
    shown: u32,
    pinned: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredStep {
    when: StoredSituation,
    then: String,
    reward: f32,
    author: Author,
}

impl Situation {
    fn store(&self, encoding: &Encoding) -> StoredSituation {
        (self.condition(encoding).ternary(encoding.sense_width), self.bins.clone())
    }

    fn restore((bits, bins): StoredSituation, encoding: &Encoding) -> Result<Self> {
        let register = "#".repeat((encoding.width - encoding.sense_width) as usize);
        let numbers = bins.iter().map(|&bin| f32::from(bin) / BINS as f32).collect();
        Ok(Self { bits: encoding.read_input(&(bits + &register), numbers)?.bits, bins })
    }
}

fn finite(number: f32) -> Result<f32> {
    if number.is_finite() { Ok(number) } else { Err(Error::expected("a lesson's value", "a number", number)) }
}

impl Mentor {
    pub fn store(&self, encoding: &Encoding) -> StoredMentor {
        let name = |choice| encoding.role.action(choice).name.clone();
        let lessons = self.lessons.iter().flat_map(|(situation, lessons)| {
            lessons.iter().map(move |lesson| StoredLesson {
                id: lesson.id,
                when: situation.store(encoding),
                then: lesson.choice.map(name),
                leads_to: lesson.leads_to.as_ref().map(|next| next.store(encoding)),
                value: lesson.value,
                found: lesson.found,
                shown: lesson.shown,
                pinned: lesson.pinned,
            })
        });
        let trail = self.trail.iter().map(|step| StoredStep {
            when: step.situation.store(encoding),
            then: name(step.choice),
            reward: step.reward,
            author: step.author,
        });
        StoredMentor {
            next_id: self.next_id,
            lessons: lessons.collect(),
            trail: trail.collect(),
            recently_followed: self.recent.clone().into(),
        }
    }

    pub fn restore(stored: StoredMentor, encoding: &Encoding) -> Result<Self> {
        let mut mentor = Self {
            next_id: stored.next_id.min(MAX_COUNT),
            recent: stored.recently_followed.into(),
            ..Self::default()
        };
        for StoredLesson { id, when, then, leads_to, value, found, shown, pinned } in stored.lessons {
            mentor.lessons.entry(Situation::restore(when, encoding)?).or_default().push(Lesson {
                id,
                choice: then.map(|name| encoding.role.choice(&name)).transpose()?,
                leads_to: leads_to.map(|next| Situation::restore(next, encoding)).transpose()?,
                value: finite(value)?,
                found: found.map(finite).transpose()?,
                shown,
                pinned,
            });
        }
        for StoredStep { when, then, reward, author } in stored.trail {
            let situation = Situation::restore(when, encoding)?;
            let choice = encoding.role.choice(&then)?;
            mentor.trail.push(Step { situation, choice, reward: finite(reward)?, author });
        }
        Ok(mentor)
    }
}
