//! A `history` mind as a save holds it: its log. The plan is made again from that.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::log::{Log, Sequel, Step};
use super::views::{View, ViewId, Views};
use super::{History, HistoryParams, MOST_CAPACITY, MOST_REMEMBERED};
use crate::engine::{Choice, Error, Kind, Mind, Payload, Result, Role, Stored};

pub const KIND: Kind = Kind::new("history", 1);

#[derive(Serialize, Deserialize)]
struct StoredHistory {
    params: HistoryParams,
    trail: Vec<(View, Choice)>,
    /// How many of the steps the plan was made from.
    planned: usize,
    is_open: bool,
    views: Vec<View>,
    runs: Vec<Run>,
}

/// Steps with no break between them.
#[derive(Serialize, Deserialize)]
struct Run {
    views: Vec<ViewId>,
    choices: Vec<Choice>,
    /// Those that are not 0, each after the position of its step.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rewards: Vec<(usize, f32)>,
    /// The positions of the steps that a mentor chose.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    shown: Vec<usize>,
    /// Whether the last step brought its episode to its own end.
    ended: bool,
}

impl Run {
    fn of(steps: &[Step]) -> Self {
        Self {
            views: steps.iter().map(|step| step.view).collect(),
            choices: steps.iter().map(|step| step.choice).collect(),
            rewards: steps.iter().map(|step| step.reward).enumerate().filter(|it| it.1 != 0.0).collect(),
            shown: (0..steps.len()).filter(|&position| steps[position].is_shown).collect(),
            ended: steps.last().is_some_and(|step| step.sequel == Sequel::End),
        }
    }

    /// Nothing, if its lists do not fit each other.
    fn steps(&self) -> Option<Vec<Step>> {
        let step =
            |(&view, &choice)| Step { view, choice, reward: 0.0, sequel: Sequel::Next, is_shown: false };
        let mut steps: Vec<Step> = self.views.iter().zip(&self.choices).map(step).collect();
        steps.last_mut()?.sequel = if self.ended { Sequel::End } else { Sequel::Unknown };
        for &(position, reward) in &self.rewards {
            steps.get_mut(position).filter(|_| reward.is_finite())?.reward = reward;
        }
        for &position in &self.shown {
            steps.get_mut(position)?.is_shown = true;
        }
        (self.views.len() == self.choices.len()).then_some(steps)
    }
}

pub fn store(mind: &History) -> Result<Stored> {
    let log = &mind.log;
    let steps = [&log.planned[..], &log.recent].concat();
    KIND.store(&StoredHistory {
        params: mind.params.clone(),
        trail: mind.trail.iter().cloned().collect(),
        planned: log.planned.len(),
        is_open: log.is_open,
        views: (0..log.views.len() as u32).map(|id| log.views.get(ViewId(id)).to_vec()).collect(),
        runs: steps.split_inclusive(|step| step.sequel != Sequel::Next).map(Run::of).collect(),
    })
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    let stored: StoredHistory = payload.parse()?;
    let mut views = Views::default();
    for view in &stored.views {
        let is_sound = view.len() == role.senses.len() && views.find(view).is_none();
        Error::unless(is_sound, "a view is there twice, or does not fit this body")?;
        views.add(view);
    }
    let runs: Option<Vec<Vec<Step>>> = stored.runs.iter().map(Run::steps).collect();
    let mut steps = runs.ok_or_else(|| Error::new("the lists of a run do not fit each other"))?.concat();
    let is_choice = |choice: Choice| choice.index() < role.actions.len();
    let fits = steps.iter().all(|step| (step.view.0 as usize) < views.len() && is_choice(step.choice))
        && stored.trail.iter().all(|(view, choice)| view.len() == role.senses.len() && is_choice(*choice));
    Error::unless(fits, "a step has a view or a choice that is not there")?;
    let are_counts_sound = stored.trail.len() <= MOST_REMEMBERED as usize
        && (stored.planned..=2 * MOST_CAPACITY as usize).contains(&steps.len());
    Error::unless(are_counts_sound, "one of its counts is out of range")?;
    let recent = steps.split_off(stored.planned);
    let log = Log { views: Arc::new(views), planned: Arc::new(steps), recent, is_open: stored.is_open };
    let mut mind = History { log, trail: stored.trail.into(), ..History::new(role, stored.params) };
    mind.make_plan();
    Ok(Box::new(mind))
}
