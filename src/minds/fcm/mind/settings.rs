//! The parameters that a mind's maps give it: its strategy, traits, weights and clamps.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::super::file::Link;
use super::super::map::{LARGEST, Map};
use super::Fcm;
use crate::engine::params::read;
use crate::engine::{Error, Param, Params, Result};

pub const WEIGHT: &str = "weight.";
const CLAMP: &str = "clamp.";
const IMAGINE: &str = "imagine";
const VARIED: &str = "varied";
const OFF: &str = "off";
/// A longer list would help no one. The links past it can still be set.
const MOST_LISTED: usize = 2000;

/// What has been set for every member, born or not. It is also the stored form.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fixed {
    pub strategy: Option<usize>,
    pub traits: BTreeMap<String, f32>,
    pub weights: BTreeMap<String, f32>,
}

impl Fixed {
    pub fn weight(&self, link: &Link) -> Option<f32> {
        if self.weights.is_empty() { None } else { self.weights.get(&link.name()).copied() }
    }
}

pub fn weight_name(link: &Link) -> String {
    format!("{WEIGHT}{}", link.name())
}

pub fn clamp_name(concept: &str) -> String {
    format!("{CLAMP}{concept}")
}

impl Fcm {
    /// A weight, if every member has the same.
    fn common_weight(&self, which: usize, map: &Map, index: usize) -> Option<f32> {
        let mut weights = (0..self.born.len())
            .filter(|&member| self.born[member])
            .map(|member| self.banks[which].weights(map, member)[index]);
        let link = &map.file.links[index];
        let first =
            weights.next().or(self.fixed.weight(link)).or(link.times.is_none().then_some(link.weight))?;
        weights.all(|weight| weight == first).then_some(first)
    }

    pub(super) fn list_settings(&self) -> Vec<Param> {
        let design = &self.design;
        let mut list = self.params.list();
        if design.strategies.len() > 1 {
            let value =
                self.fixed.strategy.map_or(IMAGINE, |strategy| &design.strategies[strategy]).to_owned();
            let words: Vec<String> =
                [IMAGINE.to_owned()].into_iter().chain(design.strategies.clone()).collect();
            let about = "A strategy to keep to, unless it should choose by imagining.";
            list.push(Param {
                words: words.clone(),
                ..Param::new("strategy", value, words.join(" or "), about)
            });
        }
        let shown = |value: Option<f32>, none: &str| value.map_or(none.to_owned(), |value| value.to_string());
        for (which, map) in design.maps.iter().map(|wired| &*wired.map).enumerate() {
            list.extend(map.file.traits.iter().map(|(name, (low, high))| {
                let accepts = format!("a number; drawn from {low} to {high}");
                Param::new(
                    name.clone(),
                    shown(self.fixed.traits.get(name).copied(), VARIED),
                    accepts,
                    "A trait, which scales some links.",
                )
            }));
            list.extend(map.names().zip(&self.banks[which].clamps).map(|(name, clamp)| {
                let accepts = format!("a number from -1 to 1, or {OFF}");
                Param::new(
                    clamp_name(name),
                    shown(*clamp, OFF),
                    accepts,
                    "An activation to hold this concept at.",
                )
            }));
            list.extend(map.file.links.iter().enumerate().take(MOST_LISTED).map(|(index, link)| {
                let value = shown(self.common_weight(which, map, index), VARIED);
                Param::new(weight_name(link), value, "a number", "The weight of this link.")
            }));
        }
        list
    }

    /// Gives every member a new weight on each link that `new` has one for.
    fn reweigh(&mut self, new: impl Fn(&Link) -> Option<f32>) {
        for (bank, map) in self.banks.iter_mut().zip(self.design.maps.iter().map(|wired| &*wired.map)) {
            for (index, weight) in
                map.file.links.iter().enumerate().filter_map(|(index, link)| Some((index, new(link)?)))
            {
                (0..self.born.len()).for_each(|member| {
                    bank.weights_mut(map, member)[index] = weight.clamp(-LARGEST, LARGEST)
                });
            }
        }
    }

    pub(super) fn change_setting(&mut self, name: &str, value: &str) -> Result<()> {
        let design = self.design.clone();
        let number = || read(name, &(-LARGEST..=LARGEST), value);
        let maps = || design.maps.iter().map(|wired| &*wired.map);
        let links = || maps().flat_map(|map| &map.file.links);
        if let Some(ends) = name.strip_prefix(WEIGHT).filter(|ends| links().any(|link| link.name() == *ends))
        {
            let weight = number()?;
            self.fixed.weights.insert(ends.to_owned(), weight);
            self.reweigh(|link| (link.name() == ends).then_some(weight));
        } else if let Some(concept) =
            name.strip_prefix(CLAMP).filter(|concept| maps().any(|map| map.concept(concept).is_ok()))
        {
            let clamp = (value != OFF).then(|| read(name, &(-1.0..=1.0), value)).transpose()?;
            for (bank, map) in self.banks.iter_mut().zip(maps()) {
                map.concept(concept).into_iter().for_each(|index| bank.clamps[index] = clamp);
            }
        } else if maps().any(|map| map.file.traits.contains_key(name)) {
            // A trait that is never negative must not turn its links round.
            let is_signed = maps().filter_map(|map| map.file.traits.get(name)).any(|(low, _)| *low < 0.0);
            let times = read(name, &(if is_signed { -LARGEST } else { 0.0 }..=LARGEST), value)?;
            let is_scaled = |link: &Link| link.times.as_deref() == Some(name);
            self.fixed.traits.insert(name.to_owned(), times);
            self.fixed.weights.retain(|ends, _| !links().any(|link| is_scaled(link) && link.name() == *ends));
            self.reweigh(|link| is_scaled(link).then_some(link.weight * times));
        } else if name == "strategy" && design.strategies.len() > 1 {
            let known = design.strategies.iter().map(String::as_str).chain([IMAGINE]);
            let index = known
                .clone()
                .position(|known| known == value)
                .ok_or_else(|| Error::unknown("strategy", value, known))?;
            self.fixed.strategy = (index < design.strategies.len()).then_some(index);
        } else if self.params.list().iter().any(|param| param.name == name) {
            self.params.set(name, value)?;
        } else {
            return Err(Error::unknown(
                "parameter",
                name,
                self.list_settings().iter().map(|param| &param.name),
            ));
        }
        Ok(())
    }
}
