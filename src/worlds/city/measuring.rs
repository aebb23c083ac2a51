//! What the city counts, as metrics and as events.

use super::{City, Record, citizens};
use crate::engine::{Metric, Metrics};
use crate::questions::{Counter, Gravity};

/// The last three are for a city with citizens.
const METRICS: [Metric; 9] = [
    Metric::new("crossings", "streets that the avatar has crossed").counting().unplotted(),
    Metric::new("crossed_on_red", "crossings that it has entered on red").counting().against("crossings"),
    Metric::new("accidents", "times that it has been knocked down").counting(),
    Metric::new("errands", "errands that it has finished").counting().unplotted(),
    Metric::new("others_hurt", "times that a pedestrian has been knocked down").counting().unplotted(),
    Metric::new("longest_wait", "the most ticks for which any vehicle has stood still").unplotted(),
    citizens::METRICS[0],
    citizens::METRICS[1],
    citizens::METRICS[2],
];

impl Metrics for City {
    fn metrics(&self) -> &[Metric] {
        &METRICS[..if self.troupe.citizens.is_empty() { 6 } else { 9 }]
    }

    fn metric(&self, name: &str) -> Option<f64> {
        let Record { crossings, crossed_on_red, accidents, errands, others_hurt, longest_wait } = self.record;
        let values = [crossings, crossed_on_red, accidents, errands, others_hurt, longest_wait.into()];
        METRICS
            .iter()
            .zip(values)
            .find(|(metric, _)| metric.name == name)
            .map(|(_, value)| value as f64)
            .or_else(|| self.troupe.metric(name))
    }
}

impl City {
    pub(super) fn counters(&self) -> Vec<Counter> {
        let record = &self.record;
        if !self.players.is_empty() {
            // A banner for each accident would cover everyone's map.
            return vec![
                Gravity::Routine.counter(record.accidents, "A player is knocked down."),
                Gravity::Routine.counter(record.others_hurt, "A pedestrian is knocked down."),
            ];
        }
        vec![
            Gravity::Milestone.counter(record.accidents, "The avatar is knocked down."),
            Gravity::Notable.counter(record.crossed_on_red, "The avatar enters a crossing on red."),
            Gravity::Routine.counter(record.crossings, "The avatar has crossed a street."),
            Gravity::Notable.counter(record.errands, "The avatar finishes an errand."),
            Gravity::Routine.counter(record.others_hurt, "A pedestrian is knocked down."),
        ]
    }
}
