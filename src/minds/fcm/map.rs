//! A map whose names and numbers have been checked, with its links sorted by the concept that they feed.

use std::collections::BTreeMap;
use std::ops::Range;

use super::file::{Curve, MapFile, Squash, check_size};
use super::links::{Link, Variation};
use crate::engine::{Error, Excerpt, Result};

const MOST_ITERATIONS: u32 = 1000;
/// The largest size of any number in a map. No sum of such products overflows.
pub const LARGEST: f32 = 1e6;
/// Learning keeps a table of this size squared for each agent.
const MOST_FREE: usize = 64;
/// The search for the longest path gives up after this many steps.
const SEARCH_STEPS: u32 = 200_000;

#[derive(Clone, Debug)]
pub struct Map {
    pub file: MapFile,
    /// The position of each concept.
    index: BTreeMap<String, usize>,
    /// For each concept, the links that feed it.
    pub causes: Vec<Range<usize>>,
    /// The links that learning may change, with their bounds.
    pub free: Vec<(usize, (f32, f32))>,
    pub iterations: u32,
}

pub fn is_sound(number: f32) -> bool {
    number.abs() <= LARGEST
}

fn check_curve(concept: &str, Curve(points): &Curve) -> Result<()> {
    let sound = !points.is_empty()
        && points.is_sorted_by(|a, b| a.0 < b.0)
        && points.iter().all(|p| is_sound(p.0) && is_sound(p.1));
    Error::unless(
        sound,
        format_args!("`{concept}`: a curve needs points (x, y) within {LARGEST}, with x rising"),
    )
}

/// What is wrong with a weight, if a trait scales it from `least` to `most` times.
fn fault_of(weight: f32, bounds: Option<(f32, f32)>, (least, most): (f32, f32)) -> Option<&'static str> {
    let weights = [least, most].map(|times| weight * times);
    match bounds {
        _ if !weights.into_iter().all(is_sound) => Some("its weight must be a number within a million"),
        Some((low, high)) if !(is_sound(low) && is_sound(high) && low < high) => Some("its bounds must rise"),
        Some((low, high)) if low <= 0.0 && high >= 0.0 => {
            Some("its bounds must not reach 0, so that it keeps its sign")
        }
        Some((low, high)) if !weights.iter().all(|w| (low..=high).contains(w)) => {
            Some("its weight is outside its bounds")
        }
        _ => None,
    }
}

impl Map {
    /// Reads one of our own map files.
    pub fn read(text: &str) -> Result<Self> {
        Self::placed(Excerpt::new(text).parse()?, text)
    }

    pub fn new(file: MapFile) -> Result<Self> {
        Self::placed(file, "")
    }

    /// A name that is not known is placed where the text first quotes it.
    fn placed(mut file: MapFile, text: &str) -> Result<Self> {
        let locate = |name: &str, error| match text.find(&format!("\"{name}\"")) {
            Some(at) => Excerpt::new(text).part(&text[at..]).locate(error),
            None => error,
        };
        let index = file.check_concepts()?;
        let find = |name: &String| {
            index
                .get(name)
                .copied()
                .ok_or_else(|| locate(name, Error::unknown("concept", name, index.keys())))
        };
        file.links.names().iter().try_for_each(|name| find(name).map(drop))?;
        for (name, value) in file.scenarios.iter().flat_map(|scenario| &scenario.clamps) {
            find(name).and_then(|_| {
                Error::unless(is_sound(*value), format_args!("`{name}` is clamped to {value}"))
            })?;
        }
        file.links.move_to(file.concepts.iter().map(|concept| concept.name.clone()).collect());
        file.links.unfold_columns()?;
        let first = |concept: usize| file.links.list().partition_point(|link| link.to() < concept);
        let causes = (0..file.concepts.len()).map(|concept| first(concept)..first(concept + 1)).collect();
        let mut map = Self { index, causes, free: Vec::new(), iterations: 0, file };
        let mut free = Vec::new();
        for (position, link) in map.links().iter().enumerate() {
            let Variation { times, bounds } = map.variation(position);
            let range = |name: &String| {
                let unknown = || locate(name, Error::unknown("trait", name, map.file.traits.keys()));
                map.file.traits.get(name).copied().ok_or_else(unknown)
            };
            if let Some(fault) = fault_of(link.weight, *bounds, times.as_ref().map_or(Ok((1.0, 1.0)), range)?)
            {
                return Err(Error::new(format!("the link {}: {fault}", map.link_name(position))));
            } else if map.links().get(position + 1).is_some_and(|next| next.ends() == link.ends()) {
                return Err(Error::new(format!("the link {} is given twice", map.link_name(position))));
            }
            free.extend(bounds.map(|bounds| (position, bounds)));
        }
        Error::unless(free.len() <= MOST_FREE, format_args!("at most {MOST_FREE} links may have bounds"))?;
        map.free = free;
        map.iterations = map.file.iterations.unwrap_or_else(|| map.spread());
        Ok(map)
    }

    pub fn len(&self) -> usize {
        self.causes.len()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.file.concepts.iter().map(|concept| concept.name.as_str())
    }

    pub fn name(&self, concept: usize) -> &str {
        &self.file.concepts[concept].name
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.index.get(name).copied()
    }

    pub fn concept(&self, name: &str) -> Result<usize> {
        self.position(name).ok_or_else(|| Error::unknown("concept", name, self.names()))
    }

    /// Sorted by their effects, and then by their causes.
    #[inline]
    pub fn links(&self) -> &[Link] {
        self.file.links.list()
    }

    pub fn variation(&self, link: usize) -> &Variation {
        self.file.links.variation(self.links()[link])
    }

    /// `FROM>TO`
    pub fn link_name(&self, link: usize) -> String {
        let (from, to) = self.links()[link].ends();
        format!("{}>{}", self.name(from), self.name(to))
    }

    pub fn link(&self, from: usize, to: usize) -> Option<usize> {
        self.links().binary_search_by_key(&(to, from), |link| (link.to(), link.from())).ok()
    }

    /// The concepts that `FROM>TO` could mean. A name may hold a `>` of its own.
    fn readings<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (usize, usize)> + 'a {
        let end = |name: &str| self.position(name).or_else(|| self.position(name.trim().trim_matches('"')));
        text.match_indices('>').filter_map(move |(at, _)| end(&text[..at]).zip(end(&text[at + 1..])))
    }

    pub fn ends_named(&self, text: &str) -> Option<(usize, usize)> {
        self.readings(text).next()
    }

    pub fn link_named(&self, text: &str) -> Option<usize> {
        self.readings(text).find_map(|(from, to)| self.link(from, to))
    }

    /// The least activation. The most is 1.
    pub fn floor(&self) -> f32 {
        if matches!(self.file.squash, Squash::Sigmoid | Squash::Bivalent) { 0.0 } else { -1.0 }
    }

    /// The weights of an agent whose every trait is this share of the way through its range.
    pub fn weights_at(&self, share: f32) -> Vec<f32> {
        (0..self.links().len()).map(|link| self.weight_at(link, share)).collect()
    }

    pub fn weight_at(&self, link: usize, share: f32) -> f32 {
        let range = self.variation(link).times.as_ref().and_then(|name| self.file.traits.get(name));
        self.links()[link].weight * range.map_or(1.0, |(low, high)| low + share * (high - low))
    }

    /// The iterations that carry a sense to every concept and round every cycle (Buche's N).
    fn spread(&self) -> u32 {
        let mut longest_path = 1;
        let mut longest_cycle = 0;
        let mut steps = 0;
        for last in 0..self.len() {
            // Each entry is a concept on the path, and the causes of it that are still to be tried.
            let mut path = vec![(last, self.causes[last].clone())];
            while let Some((_, untried)) = path.last_mut() {
                steps += 1;
                match untried.next().map(|link| self.links()[link].from()) {
                    _ if steps > SEARCH_STEPS => return (2 * self.len() as u32).min(MOST_ITERATIONS),
                    None => drop(path.pop()),
                    Some(cause) if cause == last => longest_cycle = longest_cycle.max(path.len()),
                    Some(cause) if path.iter().any(|(on, _)| *on == cause) => {}
                    Some(cause) => path.push((cause, self.causes[cause].clone())),
                }
                longest_path = longest_path.max(path.len());
            }
        }
        ((longest_path + longest_cycle) as u32).min(MOST_ITERATIONS)
    }
}

impl MapFile {
    /// Checks all but the links, and returns the position of each concept.
    fn check_concepts(&self) -> Result<BTreeMap<String, usize>> {
        check_size(self.concepts.len())?;
        Error::unless(!self.concepts.is_empty(), "the map has no concepts")?;
        Error::unless(
            self.steepness > 0.0 && is_sound(self.steepness),
            "the steepness must be above 0, and within a million",
        )?;
        Error::unless(
            is_sound(self.centre) && is_sound(self.start),
            "the centre and the start must be within a million",
        )?;
        let iterations = self.iterations.is_none_or(|count| (1..=MOST_ITERATIONS).contains(&count));
        Error::unless(iterations, format_args!("the iterations must be from 1 to {MOST_ITERATIONS}"))?;
        for (name, &(low, high)) in &self.traits {
            Error::unless(
                is_sound(low) && is_sound(high) && low <= high,
                format_args!("the range of `{name}` must rise"),
            )?;
        }
        for scenario in &self.scenarios {
            let is_fit =
                scenario.steepness.is_none_or(|it| it > 0.0 && is_sound(it)) && is_sound(scenario.threshold);
            Error::unless(
                is_fit,
                format_args!("a setting of the scenario `{}` is out of range", scenario.name),
            )?;
        }
        let mut index = BTreeMap::new();
        for (position, concept) in self.concepts.iter().enumerate() {
            let name = &concept.name;
            Error::unless(!name.trim().is_empty(), format_args!("concept {} has no name", position + 1))?;
            Error::unless(
                index.insert(name.clone(), position).is_none(),
                format_args!("two concepts are called `{name}`"),
            )?;
            Error::unless(
                is_sound(concept.bias) && is_sound(concept.absent),
                format_args!("`{name}`: a number is out of range"),
            )?;
            [&concept.sense, &concept.drives, &concept.steers]
                .into_iter()
                .flatten()
                .try_for_each(|(_, curve)| check_curve(name, curve))?;
        }
        Ok(index)
    }
}
