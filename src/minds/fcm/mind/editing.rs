//! Changes to the maps of a mind that is running. What it has learned, and how active it is, carry over by name.

use std::sync::Arc;

use super::super::bank::Bank;
use super::super::design::{Design, Wired};
use super::super::file::Scenario;
use super::super::map::{LARGEST, Map};
use super::{Fcm, metrics};
use crate::engine::params::read;
use crate::engine::{Error, Mind, Question, Result, counted};
use crate::questions::MapEdit;

/// The scenario in which an exported map keeps the clamps that were set.
const CLAMPS: &str = "workbench";

/// What are the maps of this member as they stand now, each with its name?
pub struct CurrentMaps(pub usize);

impl Question for CurrentMaps {
    type Answer = Result<Vec<(String, Map)>>;
}

impl Fcm {
    fn maps(&self) -> impl Iterator<Item = &Map> + Clone {
        self.design.maps.iter().map(|wired| &*wired.map)
    }

    /// The first map that has the concept, and its position there.
    fn find_concept(&self, name: &str) -> Result<(usize, usize)> {
        let found = self.maps().enumerate().find_map(|(which, map)| Some((which, map.position(name)?)));
        found.ok_or_else(|| Error::unknown("concept", name, self.maps().flat_map(Map::names)))
    }

    /// The first map that has both ends of `FROM>TO`, and their positions there.
    fn find_ends(&self, text: &str) -> Result<(usize, (usize, usize))> {
        if let Some(found) =
            self.maps().enumerate().find_map(|(which, map)| Some((which, map.ends_named(text)?)))
        {
            return Ok(found);
        }
        let (from, to) = text.split_once('>').ok_or_else(|| Error::new("a link is written FROM>TO"))?;
        self.find_concept(from.trim())?;
        self.find_concept(to.trim())?;
        Err(Error::new("those two concepts are in different maps"))
    }

    pub(super) fn replace_map(&mut self, which: usize, map: Map) -> Result<()> {
        let design = Design::new(&self.design.plan.with_map(which, map), &self.design.role)?;
        let (old, new) = (&self.design.maps[which].map, &design.maps[which].map);
        self.banks[which] = self.banks[which].moved(old, new, self.born.len());
        if old.free != new.free {
            let covariances =
                self.thinkers.values_mut().filter_map(|thinker| thinker.covariances.get_mut(which));
            covariances.for_each(Vec::clear);
        }
        self.fixed
            .weights
            .retain(|ends, _| design.maps.iter().any(|wired| wired.map.link_named(ends).is_some()));
        self.metrics = metrics(&design);
        self.design = Arc::new(design);
        Ok(())
    }

    fn add(&mut self, text: &str) -> Result<String> {
        if !text.contains('>') {
            let name = text.trim_matches('"');
            Error::unless(
                !name.contains('='),
                "a link is added as FROM>TO=WEIGHT, and a concept by its name alone",
            )?;
            if let Some(twin) =
                self.maps().flat_map(Map::names).find(|it| it.to_lowercase() == name.to_lowercase())
            {
                return Err(Error::new(format!("there is a concept `{twin}` already")));
            }
            self.replace_map(0, self.design.maps[0].map.with_concept(name)?)?;
            return Ok(format!("`{name}` is added. `:add {name}>EFFECT=WEIGHT` links it."));
        }
        let (ends, weight) =
            text.rsplit_once('=').ok_or_else(|| Error::new("a link is added as FROM>TO=WEIGHT"))?;
        let (which, (from, to)) =
            self.find_ends(ends).map_err(|error| error.followed_by(" (`:add NAME` adds a concept)"))?;
        let weight: f32 = read("the weight", &(-LARGEST..=LARGEST), weight.trim())?;
        let map = Arc::clone(&self.design.maps[which].map);
        let name = format!("{}>{}", map.name(from), map.name(to));
        if map.link(from, to).is_some() {
            self.change_setting(&format!("weight.{name}"), &weight.to_string())?;
            return Ok(format!("The link {name} was there already, and now has the weight {weight}."));
        }
        self.replace_map(which, map.with_link(from, to, weight)?)?;
        Ok(format!("The link {name} is added, with the weight {weight}."))
    }

    fn remove(&mut self, text: &str) -> Result<String> {
        let design = Arc::clone(&self.design);
        match self.find_concept(text.trim_matches('"')) {
            Ok((which, concept)) => {
                let map = &design.maps[which].map;
                self.replace_map(which, map.without_concept(concept)?)?;
                let links = map.links().len() - self.design.maps[which].map.links().len();
                Ok(format!("`{}` is removed, with {}.", map.name(concept), counted(links as u64, "link")))
            }
            Err(error) if !text.contains('>') => Err(error),
            Err(_) => {
                let (which, (from, to)) = self.find_ends(text)?;
                let map = &design.maps[which].map;
                let link =
                    map.link(from, to).ok_or_else(|| Error::new(format!("there is no link {text}")))?;
                self.replace_map(which, map.without_link(link)?)?;
                Ok(format!("The link {} is removed.", map.link_name(link)))
            }
        }
    }

    /// The mind after the edit, and a sentence about it.
    pub(super) fn edited(&self, edit: &MapEdit) -> Result<(Box<dyn Mind>, String)> {
        let mut mind = self.clone();
        let said = match edit {
            MapEdit::Add(text) => mind.add(text),
            MapEdit::Remove(text) => mind.remove(text),
        }?;
        Ok((Box::new(mind), said))
    }

    /// A link that a trait scales stays as its file has it, unless it was set, or can be learned.
    pub(super) fn current_maps(&self, member: usize) -> Result<Vec<(String, Map)>> {
        let current = |(wired, bank): (&Wired, &Bank)| {
            let map = &*wired.map;
            let weight_of = |link: usize| {
                let variation = map.variation(link);
                let is_own =
                    self.is_born(member) && (variation.times.is_none() || variation.bounds.is_some());
                if is_own { Some(bank.weights(map, member)[link]) } else { self.fixed.weight(map, link) }
            };
            let mut current = map.reweighed(weight_of)?;
            let clamps =
                map.names().zip(&bank.clamps).filter_map(|(name, clamp)| Some((name.to_owned(), (*clamp)?)));
            let scenario = Scenario { name: CLAMPS.into(), clamps: clamps.collect(), ..Scenario::default() };
            if !scenario.clamps.is_empty() {
                current.file.scenarios.retain(|old| old.name != CLAMPS);
                current.file.scenarios.push(scenario);
            }
            Ok((wired.name.clone(), current))
        };
        self.design.maps.iter().zip(&self.banks).map(current).collect()
    }
}
