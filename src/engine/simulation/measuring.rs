//! The metrics of a run: the world's, an agent's mind's, and those that compare the two.

use std::sync::Arc;

use super::Simulation;
use super::likeness::DISTANCE;
use crate::engine::{AgentId, Curves, Metric, Metrics, Sample, Totals};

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
        Sample { tick: self.tick, episode: self.episode(agent), metrics, totals: Totals::new() }
    }

    /// The totals that the world and the subject's mind hold themselves.
    fn own_totals(&self) -> Totals {
        let owners = [self.mind(self.subject).as_metrics(), self.world.as_metrics()];
        let totals = |owner: &dyn Metrics| -> Totals {
            let total = |metric: &Metric| {
                let total = owner.running_total(metric.name)?;
                (total.sum.is_finite() && total.count.is_finite()).then(|| (metric.name.to_owned(), total))
            };
            owner.metrics().iter().filter_map(total).collect()
        };
        owners.into_iter().flatten().flat_map(totals).collect()
    }

    /// The running totals since the run began, through any save and any change of mind.
    pub fn totals(&self) -> Totals {
        let mut totals = self.own_totals();
        for (name, total) in &mut totals {
            *total = total.plus(self.carried.get(name).copied().unwrap_or_default());
        }
        totals
    }

    /// Makes the running totals go on from these, whatever the world and the mind now hold.
    pub(super) fn carry_totals(&mut self, so_far: &Totals) {
        let carried = self.own_totals().into_iter().map(|(name, own)| {
            let carried = so_far.get(&name).copied().unwrap_or_default().since(own);
            (name, carried)
        });
        self.carried = Arc::new(carried.collect());
    }

    pub fn metrics(&self) -> Vec<Metric> {
        self.metrics_of(self.subject)
    }

    pub fn metric(&self, name: &str) -> Option<f64> {
        self.metric_of(self.subject, name)
    }

    pub fn sample(&self) -> Sample {
        Sample { totals: self.totals(), ..self.sample_of(self.subject) }
    }

    pub fn curves(&self) -> &Curves {
        &self.curves
    }
}
