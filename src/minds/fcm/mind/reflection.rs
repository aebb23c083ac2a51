//! Explains what a member that watches others believes of them, and the futures that it imagined.

use super::super::file::Concept;
use super::super::observer::{Forecaster, Observer};
use super::explain::bars;
use super::settings::weight_name;
use super::{Fcm, Race, Thinker};
use crate::engine::{Belief, Beliefs, SightingId, Why, figure};

impl Fcm {
    pub(super) fn beliefs(&self, observer: &Observer) -> Option<Beliefs> {
        let belief = match self.params.attend {
            0 => observer.most_surprising(),
            id => observer.belief(SightingId(id)),
        }?;
        let wired = &self.design.prototypes[belief.prototype];
        let row = |&(index, _): &(usize, _)| Belief {
            name: wired.map.link_name(index),
            probe: weight_name(&wired.map, index),
            believed: belief.weights[index].into(),
            truth: None,
        };
        let (activations, residuals) = wired.split_state(&belief.state);
        // A concept with no causes is the same for everyone.
        let is_hidden = |&(index, concept): &(usize, &Concept)| {
            concept.sense.is_none() && !concept.is_motor() && !wired.map.causes[index].is_empty()
        };
        let hidden = wired.map.file.concepts.iter().enumerate().filter(is_hidden);
        let feelings = hidden.filter_map(|(index, concept)| {
            let believed = f64::from(*activations.get(index)?);
            Some(Belief { name: concept.name.clone(), probe: concept.name.clone(), believed, truth: None })
        });
        let mut caption = format!(
            "is taken for `{}`. The surprise at it is {}.",
            wired.name,
            figure(belief.surprise.into())
        );
        let attributes = self.design.watches.map_or(&[][..], |kind| kind.attributes);
        for (&control, residual) in wired.driven().iter().zip(residuals) {
            let correction = self.params.persistence * residual;
            caption += &format!(" Its next {} is corrected by {correction:+.3}.", attributes[control]);
        }
        let rows = feelings.chain(wired.map.free.iter().map(row)).collect();
        Some(Beliefs { caption, subject: belief.id, rows })
    }

    pub(super) fn explain_reflection(&self, why: &mut Why, thinker: &Thinker, strategy: usize) {
        let observer = &thinker.observer;
        let kind = self.design.watches.map_or("", |kind| kind.name);
        let kinds = self.design.prototypes.iter().enumerate();
        let kinds = kinds.map(|(index, wired)| (wired.name.clone(), observer.taken_for(index) as f32));
        let known = observer.known();
        let surprised = observer.surprised;
        let summary = format!(
            "It checks its forecasts for {known} {kind}, and learns about the {surprised} that surprise it. It takes them for:"
        );
        why.stage_with("observation", summary, bars(kinds));
        let forecasters = [
            ("its beliefs", Forecaster::Beliefs),
            ("with no learning", Forecaster::AveragePrototype),
            ("as last tick", Forecaster::LastTick),
        ];
        if observer.error(Forecaster::Beliefs).is_some() {
            let error = |(name, by): (&str, Forecaster)| Some((name.to_owned(), observer.error(by)? as f32));
            let errors = bars(forecasters.into_iter().filter_map(error));
            why.stage_with("forecast", "The mean error of its recent forecasts, beside two others:", errors);
        }
        let Some(name) = self.design.strategies.get(strategy) else { return };
        why.inner.push(("strategy".into(), name.clone()));
        why.futures.clone_from(&thinker.futures);
        if thinker.futures.is_empty() {
            return why.stage("imagination", format!("It imagines nothing, and keeps to `{name}`."));
        }
        let played = match thinker.raced {
            Some(Race { ticks, is_won: true }) => format!("Imagined until one finished, in {ticks} ticks"),
            Some(Race { ticks, is_won: false }) => {
                format!("Imagined for {ticks} ticks, in which none finished")
            }
            None => format!("Imagined for {} ticks", self.params.horizon),
        };
        let rests = thinker.rests;
        let summary = format!("It follows `{name}` for {rests} more ticks. {played}, its strategies earned:");
        why.stage_with(
            "imagination",
            summary,
            bars(thinker.futures.iter().map(|future| (future.name.clone(), future.score))),
        );
    }
}
