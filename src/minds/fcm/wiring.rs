//! Joins a map to a body by name: senses to forced activations, and activations to controls.

use super::dynamics::Lanes;
use super::map::Map;
use crate::engine::{Error, Point, Result};

/// What a map can be joined to.
pub struct Sockets<'a> {
    pub senses: Vec<&'a str>,
    pub controls: Vec<&'a str>,
}

#[derive(Clone, Debug)]
pub struct Wiring {
    /// For each concept, its sense.
    pub senses: Vec<Option<usize>>,
    /// Each is a concept and its control.
    drives: Vec<(usize, usize)>,
    /// Each is a concept and the two senses of its direction.
    steers: Vec<(usize, [usize; 2])>,
    /// The two controls of the heading, if any concept steers.
    pub heading: Option<[usize; 2]>,
    /// Every control that the map sets, in rising order.
    pub driven: Vec<usize>,
}

fn find(what: &str, names: &[&str], name: &str) -> Result<usize> {
    names.iter().position(|known| *known == name).ok_or_else(|| Error::unknown(what, name, names))
}

impl Wiring {
    /// Under a strategy, a sense called `STRATEGY.NAME` is taken in place of `NAME`.
    pub fn new(map: &Map, sockets: &Sockets<'_>, strategy: Option<&str>) -> Result<Self> {
        let sense = |name: &str| {
            let own = strategy
                .and_then(|strategy| find("sense", &sockets.senses, &format!("{strategy}.{name}")).ok());
            own.map_or_else(|| find("sense", &sockets.senses, name), Ok)
        };
        let control = |name: &str| find("control", &sockets.controls, name);
        let mut wiring = Self {
            senses: Vec::new(),
            drives: Vec::new(),
            steers: Vec::new(),
            heading: None,
            driven: Vec::new(),
        };
        for (index, concept) in map.file.concepts.iter().enumerate() {
            let mut join = || {
                wiring.senses.push(concept.sense.as_ref().map(|(name, _)| sense(name)).transpose()?);
                if let Some((name, _)) = &concept.drives {
                    wiring.drives.push((index, control(name)?));
                }
                if let Some((name, _)) = &concept.steers {
                    wiring.steers.push((index, [sense(&format!("{name}.x"))?, sense(&format!("{name}.y"))?]));
                    wiring.heading = Some([control("heading.x")?, control("heading.y")?]);
                }
                Ok(())
            };
            join().map_err(|error: Error| Error::new(format!("the concept `{}`: {error}", concept.name)))?;
        }
        wiring.driven = wiring
            .drives
            .iter()
            .map(|&(_, control)| control)
            .chain(wiring.heading.into_iter().flatten())
            .collect();
        wiring.driven.sort_unstable();
        wiring.driven.dedup();
        Ok(wiring)
    }

    #[inline]
    pub fn fuzzify<const L: usize>(
        &self,
        map: &Map,
        read: impl Fn(usize) -> Option<f32>,
        lanes: &mut Lanes<L>,
        lane: usize,
    ) {
        for ((forced, concept), sense) in lanes.forced.iter_mut().zip(&map.file.concepts).zip(&self.senses) {
            let sensed = concept
                .sense
                .as_ref()
                .zip(*sense)
                .map(|((_, curve), sense)| read(sense).map_or(concept.absent, |x| curve.at(x)));
            forced[lane] = concept.bias + sensed.unwrap_or(0.0);
        }
    }

    /// Each concept that steers, with what it adds to the heading.
    #[inline]
    pub fn pulls(
        &self,
        map: &Map,
        read: impl Fn(usize) -> Option<f32>,
        activation: impl Fn(usize) -> f32,
    ) -> impl Iterator<Item = (usize, Point)> {
        self.steers.iter().filter_map(move |&(concept, [x, y])| {
            let (_, curve) = map.file.concepts[concept].steers.as_ref()?;
            Some((concept, Point::new(read(x)?, read(y)?) * curve.at(activation(concept))))
        })
    }

    /// The first of the two senses that a concept steers by.
    pub fn direction_of(&self, concept: usize) -> Option<usize> {
        self.steers.iter().find(|(steering, _)| *steering == concept).map(|(_, [x, _])| *x)
    }

    /// Sets the controls that the map drives, and leaves the others alone.
    #[inline]
    pub fn defuzzify(
        &self,
        map: &Map,
        read: impl Fn(usize) -> Option<f32>,
        activation: impl Fn(usize) -> f32,
        controls: &mut [f32],
    ) {
        self.driven.iter().for_each(|&control| controls[control] = 0.0);
        for &(concept, control) in &self.drives {
            controls[control] += map.file.concepts[concept]
                .drives
                .as_ref()
                .map_or(0.0, |(_, curve)| curve.at(activation(concept)));
        }
        if let Some([x, y]) = self.heading {
            let pulls = self.pulls(map, read, activation);
            let heading =
                pulls.fold(Point::new(controls[x], controls[y]), |sum, (_, pull)| sum + pull).unit();
            controls[x] = heading.x;
            controls[y] = heading.y;
        }
    }
}
