//! Adding and removing concepts and links.

use super::links::Variation;
use super::map::Map;
use crate::engine::{Error, Result};

impl Map {
    pub fn with_concept(&self, name: &str) -> Result<Self> {
        let mut file = self.file.clone();
        file.add_concept(name);
        Self::new(file)
    }

    pub fn with_name(self, concept: usize, name: &str) -> Result<Self> {
        let mut file = self.file;
        let old = std::mem::replace(&mut file.concepts[concept].name, name.into());
        file.links.set_name(concept, name.into());
        for scenario in &mut file.scenarios {
            if let Some(value) = scenario.clamps.remove(&old) {
                scenario.clamps.insert(name.into(), value);
            }
        }
        Self::new(file)
    }

    /// Its links go with it, and its clamps in the scenarios.
    pub fn without_concept(&self, concept: usize) -> Result<Self> {
        Error::unless(self.len() > 1, "a map needs at least one concept")?;
        let mut file = self.file.clone();
        let removed = file.concepts.remove(concept);
        file.links.move_to(file.concepts.iter().map(|concept| concept.name.clone()).collect());
        for scenario in &mut file.scenarios {
            scenario.clamps.remove(&removed.name);
        }
        Self::new(file)
    }

    pub fn with_link(&self, from: usize, to: usize, weight: f32) -> Result<Self> {
        let mut file = self.file.clone();
        file.links.push(from, to, weight);
        Self::new(file)
    }

    pub fn without_link(&self, link: usize) -> Result<Self> {
        let mut file = self.file.clone();
        file.links.remove(link);
        Self::new(file)
    }

    /// Without the links that weigh nothing.
    pub fn without_idle_links(mut self) -> Result<Self> {
        self.file.links.remove_idle();
        Self::new(self.file)
    }

    /// A link that is given a weight loses its trait, and its bounds too if the weight is outside them.
    pub fn reweighed(&self, weight_of: impl Fn(usize) -> Option<f32>) -> Result<Self> {
        let mut file = self.file.clone();
        for (index, &link) in self.links().iter().enumerate() {
            let Some(weight) = weight_of(index) else { continue };
            let bounds = self.variation(index).bounds.filter(|&(low, high)| (low..=high).contains(&weight));
            file.links.list_mut()[index].weight = weight;
            file.links.vary(link, Variation { times: None, bounds });
        }
        Self::new(file)
    }
}
