//! A mind that scores each action by a weighted sum over its senses, with the same weights for actions that are
//! alike. A mentor and reward both train those weights, so it can be shown first and improve by itself after.

mod coding;
mod explain;
mod features;
mod lessons;
mod model;
mod reward;
mod stored;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use features::{Features, Terms};
use lessons::{Example, Lessons};
use model::Model;
use reward::{BATCH, Experience, Move};
pub use stored::{KIND, restore};

use crate::engine::params::{SWITCH, params};
use crate::engine::{
    By, Choice, Error, Metric, Metrics, Mind, Mode, Param, Params, Probes, Query, Reading, Result, Role,
    RuleTable, Rules, Seat, Senses, Storage, Stored, Stream, Symmetry, capabilities,
};
use crate::questions::BestScore;

params! {
    struct LinearParams {
        /// Whether actions that are alike share their weights. It can be set only before it has learned.
        symmetry: bool = true, SWITCH;
        /// How far a mentor's move changes the weights. With 0 it learns nothing from a mentor.
        lesson_rate: f32 = 0.5, 0.0..=10.0;
        /// How far a reward changes the weights. With 0 it learns nothing from reward.
        reward_rate: f32 = 0.1, 0.0..=10.0;
        /// The critic's learning rate: the share of the error by which its expected payoff changes.
        critic_rate: f32 = 0.05, 0.0..=1.0;
        /// The factor by which a reward counts less for each step that it lies in the future (γ).
        discount: f32 = 0.95, 0.0..=1.0;
        /// How far a move is judged by the rewards that followed, rather than by the critic (λ).
        trace: f32 = 0.8, 0.0..=1.0;
        /// How strongly it keeps every action's chance up, so that it goes on exploring (an entropy bonus).
        variety: f32 = 0.05, 0.0..=1.0;
    }
}

const EXAMPLES: Metric = Metric::new("examples", "decisions that it has been shown").unplotted();

#[derive(Clone)]
struct Linear {
    params: LinearParams,
    features: Arc<Features>,
    model: Model,
    lessons: Lessons,
    experience: Experience,
    /// The chances of the last decision, for probes. They are no part of the state.
    decided_by: Vec<f32>,
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    Ok(Box::new(Linear::new(role, LinearParams::default())?))
}

impl Linear {
    fn new(role: &Role, params: LinearParams) -> Result<Self> {
        let features = Features::new(role, Symmetry::of(role).filter(|_| params.symmetry))?;
        Ok(Self {
            params,
            model: Model::new(&features),
            features: Arc::new(features),
            lessons: Lessons::default(),
            experience: Experience::default(),
            decided_by: Vec::new(),
        })
    }

    fn choose(&self, mode: Mode, stream: &mut Stream) -> Choice {
        let choices = self.features.role.choices();
        if mode == Mode::Explore {
            return stream.roulette(choices.zip(self.model.chances.iter().copied())).unwrap_or_default();
        }
        super::draw_best(&self.model.scores, stream)
    }

    /// The first choice with the top score, unless all score alike.
    fn favourite(&self, readings: &[Reading]) -> Option<(Choice, f32)> {
        let mut terms = Terms::default();
        self.features.fill(readings, &mut terms);
        let scores: Vec<f32> = terms.each().map(|terms| self.model.score(terms)).collect();
        let (index, &top) = scores.iter().enumerate().rev().max_by(|a, b| a.1.total_cmp(b.1))?;
        scores.iter().any(|&score| score < top).then_some((Choice::new(index), top))
    }
}

impl Mind for Linear {
    capabilities!(Metrics, Probes, Rules, Params, Storage);

    fn decide(&mut self, seat: &mut Seat) {
        self.model.consider(&self.features, &seat.senses.readings);
        self.decided_by.clone_from(&self.model.chances);
        let choice = self.choose(seat.mode, &mut seat.stream);
        seat.action.choose(choice);
        if seat.why.is_some() {
            self.explain(seat);
        }
    }

    fn learn(&mut self, seat: &mut Seat) {
        if seat.mode == Mode::Frozen {
            self.experience.pending.clear();
            return;
        }
        let readings = &seat.senses.readings;
        let choice = seat.action.choice;
        let shown = if seat.by == By::Mind { seat.answer.map(|answer| answer.choice) } else { Some(choice) };
        let importance = match (shown, seat.mode) {
            (Some(_), _) => 0.0,
            (None, Mode::Explore) => 1.0,
            (None, _) => self.model.chances.get(choice.index()).copied().unwrap_or(0.0),
        };
        if let Some(choice) = shown {
            self.take_example(Example { readings: readings[..].into(), choice }, &mut seat.stream);
        }
        let reward = super::finite_reward(seat, model::LARGEST);
        self.experience.pending.push(Move { readings: readings.clone(), choice, reward, importance });
        if seat.outcome.is_final() {
            self.judge(0.0);
        } else if let Some(last) = seat.last_senses() {
            let onward = self.value_of(&last.readings);
            self.judge(onward);
        } else if seat.outcome.done {
            self.judge_all_but_last();
        } else if self.experience.pending.len() > BATCH {
            let last = self.judge_all_but_last();
            self.experience.pending.extend(last);
        }
    }

    fn explores(&self, episode: u64) -> bool {
        episode.is_multiple_of(2)
    }

    fn interrupt(&mut self, _member: usize) {
        self.judge_all_but_last();
    }

    fn review(&mut self) {
        self.review_lessons();
    }

    fn prefers(&self, _member: usize, senses: &Senses) -> Option<Choice> {
        self.favourite(&senses.readings).map(|(choice, _)| choice)
    }

    fn bytes(&self) -> usize {
        let pending = self.experience.pending.len() * self.features.inputs.len() * size_of::<Reading>();
        size_of::<Self>() + self.model.bytes() + pending + self.lessons.kept.len() * size_of::<Example>()
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|BestScore(senses)| self.favourite(&senses.readings).map(|(_, score)| score.into()));
    }
}

impl Metrics for Linear {
    fn metrics(&self) -> &[Metric] {
        &[EXAMPLES]
    }

    fn metric(&self, name: &str) -> Option<f64> {
        (name == EXAMPLES.name).then_some(self.lessons.shown as f64)
    }
}

impl Probes for Linear {
    fn probes(&self) -> Vec<String> {
        super::score_probes(&self.features.role, &[])
    }

    fn probe(&self, _member: usize, name: &str) -> Option<f64> {
        let score = match name {
            "best" => self.decided_by.iter().copied().reduce(f32::max),
            _ => self.decided_by.get(self.features.role.choice(name).ok()?.index()).copied(),
        };
        score.map(f64::from)
    }
}

impl Rules for Linear {
    fn rules(&self) -> RuleTable {
        self.weight_table(None)
    }
}

impl Params for Linear {
    fn list(&self) -> Vec<Param> {
        self.params.list()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let mut params = self.params.clone();
        params.set(name, value)?;
        if params.symmetry == self.params.symmetry {
            self.params = params;
        } else if self.lessons.shown == 0 && self.experience.judged == 0 {
            *self = Self::new(&self.features.role, params)?;
        } else {
            return Err(Error::new("symmetry: the weights that it has learned would not fit"));
        }
        Ok(())
    }
}

impl Storage for Linear {
    fn store(&self) -> Result<Stored> {
        stored::store(self)
    }
}
