//! The draws of one decision, and the inference of the decision behind a move that a driver made.

use super::super::spread::Spread;
use super::attention::{self, Held};
use super::{Chameleon, Model, Sensed};
use crate::engine::{Choice, Seat, Stream};
use crate::minds::code;

impl Chameleon {
    pub(super) fn sense(&mut self, seat: &Seat) {
        let sensed = &mut self.state.sensed;
        let is_full = sensed.len() > self.params.slowest.max(self.params.quickest) as usize + 1;
        let mut newest = is_full.then(|| sensed.pop_back()).flatten().unwrap_or_default();
        code::fill(&mut newest.codes, &self.role, &seat.senses.readings);
        sensed.push_front(Sensed { place: seat.senses.place, ..newest });
    }

    pub(super) fn draw(&mut self, model: &Model, stream: &mut Stream) {
        let layout = &self.layouts.whole;
        let tables = &model.focused;
        let it = &mut self.thinking;
        let state = &self.state;
        it.age = model.findings.reaction().min(state.sensed.len() - 1);
        let Sensed { codes, place } = &state.sensed[it.age];
        it.values.clear();
        layout.read(&model.bins, codes, &state.gas.bearings(*place), &mut it.values);
        let (high, low) = layout.split(&it.values);

        it.before = state.belief.unwrap_or(Spread::even(layout.decisions));
        it.previous = it.before.draw(layout.decisions, stream);
        let attention =
            tables.attention(layout, high).enumerate().map(|(at, (row, share))| ((at, row), share));
        let row;
        (it.high, row) = stream.roulette(attention).unwrap_or_default();
        it.decision = tables.next[row * layout.decisions + it.previous].draw(layout.decisions, stream);
        let reflex = stream.roulette(tables.reflexes(layout, row, it.decision).enumerate());
        (it.low, it.choice) = match reflex.and_then(|reflex| layout.reflexive.get(reflex)) {
            Some(&choice) => (None, choice),
            None => {
                let rows = layout.low.rows(low).enumerate();
                let (at, row) = stream
                    .roulette(rows.map(|at| (at, tables.salience[at.1].0[it.decision])))
                    .unwrap_or_default();
                let chances = layout.external.iter().copied().zip(tables.externals(layout, row, it.decision));
                (Some(at), stream.roulette(chances).unwrap_or_default())
            }
        };
    }

    /// On a quiet tick, may keep to what it held in spite of the draws.
    pub(super) fn keep_attention(&mut self, model: &Model, stream: &mut Stream) {
        let layout = &self.layouts.whole;
        let it = &mut self.thinking;
        let state = &mut self.state;
        let is_quiet = |earlier: &Sensed| {
            let mut before = Vec::new();
            layout.read(&model.bins, &earlier.codes, &[], &mut before);
            attention::is_quiet(&self.role, layout, &before, &it.values)
        };
        let may_last = self.params.lasting && state.sensed.get(it.age + 1).is_some_and(is_quiet);
        it.holding = state.held.filter(|_| may_last).zip(model.borne_out.map(attention::yielding));
        let kept =
            it.holding.filter(|&(held, yielding)| held.choice == it.choice || !stream.chance(yielding));
        it.done = kept.map_or(it.choice, |(held, _)| held.choice);
        let stimulus = if it.done == it.choice { it.low } else { kept.map(|(held, _)| held.stimulus) };
        let before = state.held.filter(|held| held.choice == it.done).map_or(0, |held| held.ticks);
        state.held =
            stimulus.map(|stimulus| Held { stimulus, choice: it.done, ticks: before.saturating_add(1) });
    }

    /// The chance of each choice, over all that it might have attended to and decided.
    pub(super) fn chances(&self, model: &Model) -> Vec<f32> {
        let it = &self.thinking;
        let layout = &self.layouts.whole;
        let chance = |choice| {
            let drawn = model.focused.joint(layout, it.before, &it.values, choice).sum();
            match it.holding {
                Some((held, yielding)) if held.choice == choice => 1.0 - (1.0 - drawn) * yielding,
                Some((_, yielding)) => drawn * yielding,
                None => drawn,
            }
        };
        self.role.choices().map(chance).collect()
    }

    /// Infers the decision behind a driver's move.
    pub(super) fn follow(&mut self, choice: Choice) {
        let Some(model) = &self.state.model else { return };
        let it = &self.thinking;
        let chances = self.chances(model);
        let belief = model.focused.joint(&self.layouts.whole, it.before, &it.values, choice).normalised();
        self.state.story.shown(belief, &chances, choice);
        self.state.belief = Some(belief);
    }
}
