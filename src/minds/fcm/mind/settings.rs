//! The parameters that a mind's maps give it: its strategy, traits, weights and clamps.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::super::file::{Rule, Squash};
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

const RULES: [(&str, Rule); 3] =
    [("kosko", Rule::Kosko), ("modified", Rule::Modified), ("rescaled", Rule::Rescaled)];
const SQUASHES: [(&str, Squash); 5] = [
    ("sigmoid", Squash::Sigmoid),
    ("tanh", Squash::Tanh),
    ("bivalent", Squash::Bivalent),
    ("trivalent", Squash::Trivalent),
    ("ternary", Squash::Ternary),
];

/// What has been set for every member, born or not. It is also the stored form.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fixed {
    pub strategy: Option<usize>,
    pub traits: BTreeMap<String, f32>,
    pub weights: BTreeMap<String, f32>,
}

impl Fixed {
    pub fn weight(&self, map: &Map, link: usize) -> Option<f32> {
        if self.weights.is_empty() { None } else { self.weights.get(&map.link_name(link)).copied() }
    }
}

pub fn weight_name(map: &Map, link: usize) -> String {
    format!("{WEIGHT}{}", map.link_name(link))
}

pub fn clamp_name(concept: &str) -> String {
    format!("{CLAMP}{concept}")
}

fn choice<T: PartialEq>(name: &'static str, all: &[(&str, T)], now: &T, about: &'static str) -> Param {
    let words: Vec<String> = all.iter().map(|(word, _)| (*word).to_owned()).collect();
    let value = all.iter().find(|(_, meaning)| meaning == now).map_or("", |(word, _)| word);
    Param { words: words.clone(), ..Param::new(name, value.to_owned(), words.join(" or "), about) }
}

fn chosen<T: Copy>(name: &str, all: &[(&str, T)], value: &str) -> Result<T> {
    let found = all.iter().find(|(word, _)| *word == value).map(|(_, meaning)| *meaning);
    found.ok_or_else(|| Error::unknown(name, value, all.iter().map(|(word, _)| word)))
}

/// The parameters of a map that runs by itself. A trait of the same name comes first.
fn dynamics(map: &Map) -> impl Iterator<Item = Param> {
    let file = &map.file;
    let params = [
        choice("rule", &RULES, &file.rule, "What a concept's input is made of."),
        choice("squash", &SQUASHES, &file.squash, "What turns a concept's input into its activation."),
        Param::new("steepness", file.steepness.to_string(), "a number above 0", "Of the sigmoid or tanh."),
    ];
    params.into_iter().filter(|param| !file.traits.contains_key(&*param.name))
}

impl Fcm {
    fn lone_map(&self) -> Option<&Map> {
        let [wired] = &self.design.maps[..] else { return None };
        self.design.plan.is_measured().then_some(&wired.map)
    }

    /// A weight, if every member has the same.
    fn common_weight(&self, which: usize, map: &Map, index: usize) -> Option<f32> {
        let mut weights = (0..self.born.len())
            .filter(|&member| self.born[member])
            .map(|member| self.banks[which].weights(map, member)[index]);
        let written = map.variation(index).times.is_none().then_some(map.links()[index].weight);
        let first = weights.next().or(self.fixed.weight(map, index)).or(written)?;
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
        list.extend(self.lone_map().into_iter().flat_map(dynamics));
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
            list.extend((0..map.links().len().min(MOST_LISTED)).map(|index| {
                let value = shown(self.common_weight(which, map, index), VARIED);
                Param::new(weight_name(map, index), value, "a number", "The weight of this link.")
            }));
        }
        list
    }

    /// Gives every member a new weight on each link that `new` has one for.
    fn reweigh(&mut self, new: impl Fn(&Map) -> Vec<(usize, f32)>) {
        for (bank, map) in self.banks.iter_mut().zip(self.design.maps.iter().map(|wired| &*wired.map)) {
            for (link, weight) in new(map) {
                (0..self.born.len())
                    .for_each(|member| bank.weights_mut(map, member)[link] = weight.clamp(-LARGEST, LARGEST));
            }
        }
    }

    pub(super) fn change_setting(&mut self, name: &str, value: &str) -> Result<()> {
        let design = self.design.clone();
        let number = || read(name, &(-LARGEST..=LARGEST), value);
        let maps = || design.maps.iter().map(|wired| &*wired.map);
        let link_named = |ends| maps().find_map(|map| Some(map.link_name(map.link_named(ends)?)));
        if let Some(ends) = name.strip_prefix(WEIGHT).and_then(link_named) {
            let weight = number()?;
            self.reweigh(|map| map.link_named(&ends).map(|link| (link, weight)).into_iter().collect());
            self.fixed.weights.insert(ends, weight);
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
            let is_scaled = |map: &Map, link: usize| map.variation(link).times.as_deref() == Some(name);
            self.fixed.traits.insert(name.to_owned(), times);
            self.fixed.weights.retain(|ends, _| {
                !maps().any(|map| map.link_named(ends).is_some_and(|it| is_scaled(map, it)))
            });
            self.reweigh(|map| {
                let links = map.links().iter().enumerate().filter(|(link, _)| is_scaled(map, *link));
                links.map(|(index, link)| (index, link.weight * times)).collect()
            });
        } else if name == "strategy" && design.strategies.len() > 1 {
            let known = design.strategies.iter().map(String::as_str).chain([IMAGINE]);
            let index = known
                .clone()
                .position(|known| known == value)
                .ok_or_else(|| Error::unknown("strategy", value, known))?;
            self.fixed.strategy = (index < design.strategies.len()).then_some(index);
        } else if let Some(map) = self.lone_map().filter(|map| dynamics(map).any(|param| param.name == name))
        {
            let mut file = map.file.clone();
            match name {
                "rule" => file.rule = chosen(name, &RULES, value)?,
                "squash" => file.squash = chosen(name, &SQUASHES, value)?,
                _ => file.steepness = number()?,
            }
            self.replace_map(0, Map::new(file)?)?;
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
