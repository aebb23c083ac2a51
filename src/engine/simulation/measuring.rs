//! The metrics of a run: the world's, an agent's mind's, and those that compare the two.

use super::Simulation;
use super::likeness::DISTANCE;
use crate::engine::{AgentId, Curves, Metric, Sample};

impl Simulation {
    /// The world's metrics, then those of an agent's mind.
    pub fn metrics_of(&self, agent: AgentId) -> Vec<Metric> {
        let mind = self.mind(agent);
        let judge = self.world.as_judge().filter(|judge| judge.judge(mind).is_some());
        let likeness = self.agents[agent.0].likeness.as_ref().map(|_| DISTANCE);
        let mut metrics = self.world.metrics().to_vec();
        metrics.extend(judge.map(|judge| judge.criterion()));
        metrics.extend(mind.metrics());
        metrics.extend(likeness);
        metrics
    }

    pub fn metric_of(&self, agent: AgentId, name: &str) -> Option<f64> {
        let mind = self.mind(agent);
        if let Some(judge) = self.world.as_judge().filter(|judge| judge.criterion().name == name) {
            return judge.judge(mind);
        }
        if name == DISTANCE.name {
            return self.agents[agent.0].likeness.as_ref()?.distance();
        }
        self.world.metric(name).or_else(|| mind.metric(name))
    }

    /// The metrics as they stand. A value that is no finite number counts as none.
    pub fn sample_of(&self, agent: AgentId) -> Sample {
        let measured = |metric: Metric| {
            let value = self.metric_of(agent, metric.name).filter(|value| value.is_finite())?;
            Some((metric.name.to_owned(), value))
        };
        let metrics = self.metrics_of(agent).into_iter().filter_map(measured).collect();
        Sample { tick: self.tick, episode: self.episode(agent), metrics }
    }

    pub fn metrics(&self) -> Vec<Metric> {
        self.metrics_of(self.subject)
    }

    pub fn metric(&self, name: &str) -> Option<f64> {
        self.metric_of(self.subject, name)
    }

    pub fn sample(&self) -> Sample {
        self.sample_of(self.subject)
    }

    pub fn curves(&self) -> &Curves {
        &self.curves
    }
}
