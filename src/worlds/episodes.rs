//! How the episodes have gone, in a grid or in an outside environment.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::engine::{Error, MAX_COUNT, Result, Total};

const KEPT: usize = 100;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Episode {
    pub steps: u32,
    /// What each agent has earned.
    pub returns: Vec<f64>,
    /// Whether any of the main agent's decisions explored, which keeps it out of the metrics.
    pub explored: bool,
    pub is_success: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub episode: Episode,
    /// The last exploit episodes, oldest first.
    recent: VecDeque<Episode>,
    pub successes: u64,
    #[serde(skip)]
    totals: Totals,
}

/// Of every exploit episode since the record was made or restored.
#[derive(Clone, Debug, Default)]
struct Totals {
    returns: Vec<Total>,
    success: Total,
    steps_to_goal: Total,
    steps: Total,
}

impl Totals {
    fn note(&mut self, episode: &Episode) {
        self.returns.resize(episode.returns.len(), Total::default());
        self.returns.iter_mut().zip(&episode.returns).for_each(|(total, &earned)| total.note(earned));
        self.success.note(episode.is_success.into());
        self.steps.note(episode.steps.into());
        if episode.is_success {
            self.steps_to_goal.note(episode.steps.into());
        }
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0, 0.0), |(count, sum), value| (count + 1, sum + value));
    (count > 0).then(|| sum / f64::from(count))
}

impl Record {
    pub fn begin_episode(&mut self, agents: usize) {
        let mut returns = std::mem::take(&mut self.episode.returns);
        returns.clear();
        returns.resize(agents, 0.0);
        self.episode = Episode { returns, ..Episode::default() };
    }

    pub fn end_episode(&mut self, is_success: bool) {
        self.episode.is_success = is_success;
        self.successes += u64::from(is_success);
        if !self.episode.explored {
            self.recent.drain(..(self.recent.len() + 1).saturating_sub(KEPT));
            self.recent.push_back(self.episode.clone());
            self.totals.note(&self.episode);
        }
    }

    pub fn total_return(&self, agent: usize) -> Total {
        self.totals.returns.get(agent).copied().unwrap_or_default()
    }

    /// The running total of one of the main agent's metrics.
    pub fn total(&self, metric: &str) -> Option<Total> {
        match metric {
            "return" => Some(self.total_return(0)),
            "success" => Some(self.totals.success),
            "steps_to_goal" => Some(self.totals.steps_to_goal),
            "steps" => Some(self.totals.steps),
            _ => None,
        }
    }

    pub fn mean_return(&self, agent: usize) -> Option<f64> {
        mean(self.recent.iter().map(|episode| episode.returns[agent]))
    }

    pub fn success(&self) -> Option<f64> {
        mean(self.recent.iter().map(|episode| episode.is_success.into()))
    }

    pub fn steps_to_goal(&self) -> Option<f64> {
        mean(self.recent.iter().filter(|episode| episode.is_success).map(|episode| episode.steps.into()))
    }

    pub fn mean_steps(&self) -> Option<f64> {
        mean(self.recent.iter().map(|episode| episode.steps.into()))
    }

    pub fn bytes(&self) -> usize {
        self.recent.len() * (size_of::<Episode>() + size_of_val(&*self.episode.returns))
    }

    /// A record can come from a file.
    pub fn check(&self, agents: usize) -> Result<()> {
        let fits = self.recent.iter().chain([&self.episode]).all(|episode| episode.returns.len() == agents);
        Error::unless(fits && self.successes <= MAX_COUNT, "the record of episodes does not fit the agents")
    }
}
