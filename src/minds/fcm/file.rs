//! A map as its file gives it. Saves embed the same form.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::links::{Links, MOST_CONCEPTS};
use crate::engine::{Error, Result};

/// What a concept's causes are, with `a` the activations and `W` the weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rule {
    /// `aW`
    #[default]
    Kosko,
    /// `a + aW`
    Modified,
    /// `u + uW`, with `u = 2a - 1`
    Rescaled,
}

/// What turns a concept's input into its activation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Squash {
    /// From 0 to 1.
    #[default]
    #[serde(alias = "Continuous")]
    Sigmoid,
    /// From -1 to 1.
    Tanh,
    /// 1 above the centre, else 0.
    #[serde(alias = "Binary")]
    Bivalent,
    /// The side of the centre: -1, 0 or 1.
    Trivalent,
    /// Buche's: as trivalent, but 0 within ln 3 / steepness of the centre.
    Ternary,
}

/// How a forced activation meets the sum of a concept's causes (g).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Combine {
    #[default]
    Sum,
    Min,
    Max,
}

/// Straight lines between points, and level beyond the ends. There is at least one point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Curve(pub Vec<(f32, f32)>);

impl Curve {
    #[inline]
    pub fn at(&self, x: f32) -> f32 {
        let mut before = self.0[0];
        for &after in &self.0 {
            if x < after.0 {
                let share = if after.0 > before.0 { (x - before.0) / (after.0 - before.0) } else { 0.0 };
                return before.1 + share * (after.1 - before.1);
            }
            before = after;
        }
        before.1
    }

    /// The least and the most of one coordinate, kept apart.
    fn span(&self, along: fn(&(f32, f32)) -> f32) -> (f32, f32) {
        let (low, high) =
            self.0.iter().map(along).fold((f32::MAX, f32::MIN), |(low, high), v| (low.min(v), high.max(v)));
        (low, if high > low { high } else { low + 1.0 })
    }

    pub fn domain(&self) -> (f32, f32) {
        self.span(|point| point.0)
    }

    pub fn range(&self) -> (f32, f32) {
        self.span(|point| point.1)
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Concept {
    pub name: String,
    /// Fuzzification: a sense, and the forced activation for each of its values.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sense: Option<(String, Curve)>,
    /// What that sense forces while it is absent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub absent: f32,
    /// Always added to the forced activation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bias: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub combine: Combine,
    /// Defuzzification: a control, and what each activation adds to it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub drives: Option<(String, Curve)>,
    /// A sensed direction, and the weight that each activation gives it in the heading.
    #[serde(default, skip_serializing_if = "is_default")]
    pub steers: Option<(String, Curve)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub card: Option<Card>,
}

/// The box of a concept in Mental Modeler. It changes no result, and is kept for the way back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Card {
    pub x: f32,
    pub y: f32,
    #[serde(skip_serializing_if = "is_default")]
    pub group: u8,
    #[serde(skip_serializing_if = "is_default")]
    pub units: String,
    #[serde(skip_serializing_if = "is_default")]
    pub notes: String,
}

impl Concept {
    pub fn is_motor(&self) -> bool {
        self.drives.is_some() || self.steers.is_some()
    }
}

/// When the clamps of a scenario take hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Onset {
    /// In the starting state, as in FCMapper.
    #[default]
    Start,
    /// In the state after it, as in Mental Modeler.
    FirstStep,
}

/// It may have settings of its own, which then hold for its baseline too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub name: String,
    pub clamps: BTreeMap<String, f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub onset: Onset,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rule: Option<Rule>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub squash: Option<Squash>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub steepness: Option<f32>,
    /// Links that are no stronger than this are left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub threshold: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct MapFile {
    pub format: String,
    pub version: u32,
    pub about: String,
    pub rule: Rule,
    pub squash: Squash,
    /// ρ
    pub steepness: f32,
    /// a0
    pub centre: f32,
    /// For each tick (N). By default, the longest path and the longest cycle together.
    #[serde(skip_serializing_if = "is_default")]
    pub iterations: Option<u32>,
    /// Whether activations last from one tick to the next, rather than begin again at `start`.
    pub carry: bool,
    pub start: f32,
    /// Each agent draws a value from each range.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub traits: BTreeMap<String, (f32, f32)>,
    pub concepts: Vec<Concept>,
    pub links: Links,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scenarios: Vec<Scenario>,
}

impl Default for MapFile {
    fn default() -> Self {
        Self {
            format: "animat-map".into(),
            version: 1,
            about: String::new(),
            rule: Rule::Kosko,
            squash: Squash::Sigmoid,
            steepness: 5.0,
            centre: 0.5,
            iterations: None,
            carry: false,
            start: 0.0,
            traits: BTreeMap::new(),
            concepts: Vec::new(),
            links: Links::default(),
            scenarios: Vec::new(),
        }
    }
}

pub fn check_size(concepts: usize) -> Result<()> {
    Error::unless(
        concepts <= MOST_CONCEPTS,
        format_args!("the map has {concepts} concepts; the limit is {MOST_CONCEPTS}"),
    )
}

impl MapFile {
    /// An empty map, with the settings that other tools share.
    pub fn with_shared_settings() -> Self {
        Self {
            about: "An imported cognitive map".into(),
            steepness: 1.0,
            centre: 0.0,
            iterations: Some(1),
            carry: true,
            start: 1.0,
            ..Self::default()
        }
    }

    /// A map from another tool, with no links yet.
    pub fn imported(names: impl Iterator<Item = String>) -> Result<Self> {
        Self::with_shared_settings()
            .with_concepts(names.map(|name| Concept { name, ..Concept::default() }).collect())
    }

    /// A map with the same settings, these concepts, and nothing else.
    pub fn with_concepts(&self, concepts: Vec<Concept>) -> Result<Self> {
        check_size(concepts.len())?;
        Ok(Self {
            about: self.about.clone(),
            rule: self.rule,
            squash: self.squash,
            steepness: self.steepness,
            centre: self.centre,
            iterations: self.iterations,
            carry: self.carry,
            start: self.start,
            links: Links::among(concepts.iter().map(|concept| concept.name.clone()).collect()),
            concepts,
            ..Self::default()
        })
    }

    pub fn add_concept(&mut self, name: &str) {
        self.concepts.push(Concept { name: name.into(), ..Concept::default() });
        self.links.add_name(name.into());
    }

    /// A weight of 0 is no link.
    pub fn link(&mut self, from: usize, to: usize, weight: f32) {
        if weight != 0.0 {
            self.links.push(from, to, weight);
        }
    }

    pub fn text(&self) -> Result<String> {
        let layout = ron::ser::PrettyConfig::new().depth_limit(2).new_line("\n");
        ron::ser::to_string_pretty(self, layout).map_err(Error::new)
    }
}
