//! The model's parameters, and the chances that follow from them.
//!
//! On each tick the agent attends to one high-level stimulus, and takes a decision given that and the last
//! decision. From the same two it makes a reflexive choice, or none. If none, it attends to one low-level
//! stimulus, and makes an external choice given that and the decision.

use serde::{Deserialize, Serialize};

use super::super::spread::Spread;
use super::super::stimuli::{Bins, Origin, Stimuli};
use super::gas::SENSED;
use crate::bodies::Level;
use crate::engine::{Choice, Compass, Role, Stream};

/// What a role's senses and choices are to the model.
#[derive(Clone, Debug)]
pub struct Layout {
    pub decisions: usize,
    pub high: Stimuli,
    pub low: Stimuli,
    pub reflexive: Vec<Choice>,
    pub external: Vec<Choice>,
    /// For each choice, its column among the reflexes, and among the external choices if it is one.
    pub columns: Vec<(usize, Option<usize>)>,
}

impl Layout {
    /// Where a role marks no sense as high-level, each serves as both.
    pub fn new(role: &Role, decisions: u32, bins: u32) -> Self {
        let has_levels = role.senses.iter().any(|sense| Level::of(sense) == Level::High);
        let senses = |level| {
            let senses = 0..role.senses.len();
            senses.filter(move |&it| !has_levels || Level::of(&role.senses[it]) == level).map(Origin::Sense)
        };
        let waypoints = (0..SENSED).filter(|_| role.locates).map(Origin::Waypoint);
        let has_external = role.actions.iter().any(|action| !action.is_reflexive);
        let (reflexive, external): (Vec<_>, Vec<_>) =
            role.choices().partition(|&choice| has_external && role.action(choice).is_reflexive);
        let column = |list: &[Choice], choice| list.iter().position(|&it| it == choice);
        let columns = |it| (column(&reflexive, it).unwrap_or(reflexive.len()), column(&external, it));
        Self {
            decisions: decisions as usize,
            high: Stimuli::new(role, bins, senses(Level::High)),
            low: Stimuli::new(role, bins, senses(Level::Low).chain(waypoints)),
            columns: role.choices().map(columns).collect(),
            reflexive,
            external,
        }
    }

    /// The reflexive choices, and then "none".
    pub fn reflexes(&self) -> usize {
        self.reflexive.len() + 1
    }

    pub fn width(&self) -> usize {
        self.high.list.len() + self.low.list.len()
    }

    /// Adds the value of each stimulus.
    pub fn read(&self, bins: &Bins, codes: &[u8], bearings: &[Option<Compass>], values: &mut Vec<u8>) {
        [&self.high, &self.low].into_iter().for_each(|stimuli| stimuli.read(bins, codes, bearings, values));
    }

    /// The values of the high-level stimuli, and those of the low-level ones.
    #[inline]
    pub fn split<'a>(&self, values: &'a [u8]) -> (&'a [u8], &'a [u8]) {
        values.split_at(self.high.list.len())
    }
}

/// The parameters, or the counts from which the next ones are made.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tables {
    /// By high-level row: how much it draws attention (the chapter's theta).
    pub heed: Vec<f32>,
    /// By high-level row, and then by the decision before: the chance of each decision.
    pub next: Vec<Spread>,
    /// By high-level row, and then by reflex: its chance in each decision.
    pub reflex: Vec<Spread>,
    /// By low-level row: how much it draws attention in each decision (the chapter's lambda).
    pub salience: Vec<Spread>,
    /// By low-level row, and then by external choice: its chance in each decision, times the salience.
    pub pull: Vec<Spread>,
}

impl Tables {
    pub fn zeros(layout: &Layout) -> Self {
        let zeros = |count| vec![Spread::default(); count];
        Self {
            heed: vec![0.0; layout.high.rows],
            next: zeros(layout.high.rows * layout.decisions),
            reflex: zeros(layout.high.rows * layout.reflexes()),
            salience: zeros(layout.low.rows),
            pull: zeros(layout.low.rows * layout.external.len()),
        }
    }

    /// Decisions start out likely to last, each with a leaning of its own among the choices.
    pub fn random(layout: &Layout, stream: &mut Stream) -> Self {
        let mut tables = Self::zeros(layout);
        let decisions = layout.decisions;
        let mut noise = || Spread::of(decisions, |_| 0.5 + stream.unit());
        tables.heed.fill(1.0);
        for (row, next) in tables.next.iter_mut().enumerate() {
            *next = (noise() + Spread::only(row % decisions) * (0.5 * decisions as f32)).normalised();
        }
        for (table, width) in
            [(&mut tables.reflex, layout.reflexes()), (&mut tables.pull, layout.external.len())]
        {
            let leanings: Vec<Spread> = (0..width).map(|_| noise()).map(|it| it * it * it).collect();
            for row in table.chunks_mut(width) {
                row.iter_mut().zip(&leanings).for_each(|(cell, &leaning)| *cell = leaning * noise());
                normalise(row);
            }
        }
        tables.sum_salience(layout);
        tables
    }

    pub fn sum_salience(&mut self, layout: &Layout) {
        self.salience = self.pull.chunks(layout.external.len()).map(Spread::total).collect();
    }

    /// The same with each low-level salience raised to a power.
    pub fn focused(&self, layout: &Layout, power: f32) -> Self {
        let mut tables = self.clone();
        for (row, &salience) in tables.pull.chunks_mut(layout.external.len()).zip(&self.salience) {
            let raised = Spread::of(layout.decisions, |it| libm::powf(salience.0[it], power).max(1e-20));
            row.iter_mut().for_each(|pull| *pull = pull.over(salience) * raised);
        }
        tables.sum_salience(layout);
        tables
    }

    /// Moves each parameter a share of the way to another model's.
    pub fn merge(&mut self, other: &Self, share: f32) {
        let mix = |own: f32, theirs: f32| own + share * (theirs - own);
        self.heed.iter_mut().zip(&other.heed).for_each(|(own, &theirs)| *own = mix(*own, theirs));
        let own =
            [&mut self.next, &mut self.reflex, &mut self.salience, &mut self.pull].into_iter().flatten();
        let theirs = [&other.next, &other.reflex, &other.salience, &other.pull].into_iter().flatten();
        own.zip(theirs).for_each(|(own, &theirs)| *own = own.zip(theirs, mix));
    }

    pub fn fits(&self, layout: &Layout) -> bool {
        let sizes =
            |it: &Self| [it.heed.len(), it.next.len(), it.reflex.len(), it.salience.len(), it.pull.len()];
        sizes(self) == sizes(&Self::zeros(layout)) && self.heed.iter().all(|it| (0.0..f32::MAX).contains(it))
    }

    pub fn bytes(&self) -> usize {
        [&self.next, &self.reflex, &self.salience, &self.pull].map(|table| size_of_val(&**table)).iter().sum()
    }

    /// Each high-level row, with the chance that it is the one attended to.
    #[inline]
    pub fn attention<'a>(
        &'a self,
        layout: &'a Layout,
        high: &'a [u8],
    ) -> impl Iterator<Item = (usize, f32)> + Clone {
        let total: f32 = layout.high.rows(high).map(|row| self.heed[row]).sum();
        layout.high.rows(high).map(move |row| (row, self.heed[row] / total.max(f32::MIN_POSITIVE)))
    }

    /// The chance of each decision, given those of the one before and the row attended to.
    #[inline]
    pub fn after(&self, layout: &Layout, before: Spread, row: usize) -> Spread {
        let next = &self.next[row * layout.decisions..][..layout.decisions];
        next.iter().zip(before.0).fold(Spread::default(), |sum, (&next, share)| sum + next * share)
    }

    /// The chance of each reflex, given a high-level row and a decision.
    pub fn reflexes(
        &self,
        layout: &Layout,
        row: usize,
        decision: usize,
    ) -> impl Iterator<Item = f32> + Clone {
        self.reflex[row * layout.reflexes()..][..layout.reflexes()].iter().map(move |it| it.0[decision])
    }

    /// The chance of each external choice, given a low-level row and a decision.
    pub fn externals(
        &self,
        layout: &Layout,
        row: usize,
        decision: usize,
    ) -> impl Iterator<Item = f32> + Clone {
        let width = layout.external.len();
        let salience = self.salience[row].0[decision].max(f32::MIN_POSITIVE);
        self.pull[row * width..][..width].iter().map(move |it| it.0[decision] / salience)
    }

    /// The chance of each decision together with a reflex.
    #[inline]
    pub fn deciding(&self, layout: &Layout, before: Spread, high: &[u8], reflex: usize) -> Spread {
        self.attention(layout, high).fold(Spread::default(), |sum, (row, share)| {
            sum + self.after(layout, before, row) * self.reflex[row * layout.reflexes() + reflex] * share
        })
    }

    /// Over the low-level rows: the pull toward an external choice, and the salience. The one over the
    /// other is the chance of that choice in each decision.
    #[inline]
    pub fn pulling(&self, layout: &Layout, low: &[u8], external: usize) -> (Spread, Spread) {
        layout.low.rows(low).fold(Default::default(), |(pull, salience): (Spread, Spread), row| {
            (pull + self.pull[row * layout.external.len() + external], salience + self.salience[row])
        })
    }

    /// The chance of each decision together with a choice.
    pub fn joint(&self, layout: &Layout, before: Spread, values: &[u8], choice: Choice) -> Spread {
        let (high, low) = layout.split(values);
        let (reflex, external) = layout.columns[choice.index()];
        let deciding = self.deciding(layout, before, high, reflex);
        external
            .map(|it| self.pulling(layout, low, it))
            .map_or(deciding, |(pull, all)| deciding * pull.over(all))
    }
}

/// Makes the cells of a row add up to 1 for each decision.
pub fn normalise(row: &mut [Spread]) {
    let total = Spread::total(&*row);
    row.iter_mut().for_each(|cell| *cell = cell.over(total));
}
