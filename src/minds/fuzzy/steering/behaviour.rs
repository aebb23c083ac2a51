//! One of a walker's behaviours: a rule base with the outputs `turn` and `weight`.

use crate::engine::{Error, Result, Role, Seat};
use crate::minds::fuzzy::{Inference, Text, selection};

/// What the guide tells the rules: the turn that it advises, and a flag for each kind of advice.
pub const ADVICE: [&str; 3] = ["way", "trapped", "planned"];

#[derive(Clone, Copy, Debug)]
enum Feed {
    Sense(usize),
    Advice(usize),
    /// The weight of an earlier behaviour.
    Weight(usize),
}

#[derive(Clone, Debug)]
pub struct Behaviour {
    pub name: String,
    pub inference: Inference,
    feeds: Vec<Feed>,
    /// Positions among the outputs. A turn that is a number, and not a set, has a `spread`.
    turn: usize,
    spread: Option<usize>,
    weighting: usize,
    // The decision in hand.
    pub weight: f64,
    set: Vec<f64>,
}

impl Behaviour {
    pub fn new(name: &str, text: &Text, earlier: &[Self], role: &Role) -> Result<Self> {
        let base = text.base()?;
        let names = || base.outputs.iter().map(|output| &output.variable.name);
        let output = |name: &str| {
            names()
                .position(|known| known == name)
                .ok_or_else(|| Error::new(format!("it needs an output `{name}`")))
        };
        let turn = output("turn")?;
        let weighting = output("weight")?;
        Error::unless(!base.outputs[weighting].places.is_empty(), "the output `weight` must be a fuzzy set")?;
        let spread = base.outputs[turn].places.is_empty().then(|| output("spread")).transpose()?;
        let feed = |name: &str| {
            let advice = ADVICE.iter().position(|&known| known == name).map(Feed::Advice);
            let weight = earlier.iter().position(|known| known.name == name).map(Feed::Weight);
            advice.or(weight).map_or_else(|| role.sense(name).map(Feed::Sense), Ok)
        };
        let feeds = base.inputs.iter().map(|input| feed(&input.name)).collect::<Result<_>>()?;
        let name = name.to_owned();
        let inference = Inference::new(base.into());
        Ok(Self { name, inference, feeds, turn, spread, weighting, weight: 0.0, set: Vec::new() })
    }

    pub fn run(&mut self, seat: &Seat, advice: [f64; 3], earlier: &[Self], inputs: &mut Vec<f64>) {
        inputs.clear();
        inputs.extend(self.feeds.iter().zip(&self.inference.base().inputs).map(
            |(feed, input)| match *feed {
                Feed::Sense(sense) => input.sensed(seat, sense),
                Feed::Advice(index) => advice[index],
                Feed::Weight(index) => earlier[index].weight,
            },
        ));
        self.inference.run(inputs);
        let output = &self.inference.base().outputs[self.weighting];
        self.inference.gather(self.weighting, &mut self.set);
        self.weight = selection::weight(&output.places, &self.set, output.variable.range);
        if self.spread.is_none() {
            self.inference.gather(self.turn, &mut self.set);
        }
    }

    fn output(&self, index: usize) -> f64 {
        self.inference.values()[self.inference.base().inputs.len() + index]
    }

    /// The turn that it would make by itself, in degrees, unless no rule speaks of one.
    pub fn wish(&self) -> Option<f64> {
        Some(self.output(self.turn)).filter(|turn| turn.is_finite() && self.inference.is_supported(self.turn))
    }

    /// Its wish, if that is a number that should be among the options as it is.
    pub fn exact_wish(&self) -> Option<f64> {
        self.spread.and(self.wish())
    }

    /// The degree of a turn in its set. A number stands for a triangle that falls to 0 at `spread` from it.
    pub fn preference(&self, turn: f64) -> f64 {
        if let Some(spread) = self.spread {
            let miss = |wish: f64| ((turn - wish + 180.0).rem_euclid(360.0) - 180.0).abs();
            return self
                .wish()
                .map_or(0.0, |wish| (1.0 - miss(wish) / self.output(spread).max(1.0)).max(0.0));
        }
        let (low, high) = self.inference.base().outputs[self.turn].variable.range;
        if !(low..=high).contains(&turn) {
            return 0.0;
        }
        // A turn on the border of two samples takes their mean, so that neither side is favoured.
        let place = (turn - low) / (high - low) * self.set.len() as f64;
        let sample = |place: f64| self.set[(place as usize).min(self.set.len() - 1)];
        f64::midpoint(sample(place - 1e-6), sample(place + 1e-6))
    }
}
