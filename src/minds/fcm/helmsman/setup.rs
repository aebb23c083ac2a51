//! Builds a helmsman for a role, from a mind file or from a save.

use std::sync::Arc;

use serde::Deserialize;

use super::super::Map;
use super::super::file::MapFile;
use super::fit::Fit;
use super::strategy::{Feature, Features, Strategy};
use super::{HelmParams, Helmsman, Selection, State, Wiring};
use crate::engine::{Error, Excerpt, Mind, Payload, Result, Role, Window, position};
use crate::minds::senses;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Setup {
    map: String,
    strategies: Vec<Strategy>,
}

#[derive(Clone)]
pub struct Plan {
    map: Arc<Map>,
    strategies: Vec<Strategy>,
}

impl Plan {
    pub fn read(setup: Excerpt<'_>, load: &dyn Fn(&str) -> Result<Map>) -> Result<Self> {
        let Setup { map, strategies } = setup.parse()?;
        Ok(Self { map: Arc::new(load(&map).map_err(|error| setup.locate_subject(error))?), strategies })
    }

    pub fn build(&self, role: &Role) -> Result<Box<dyn Mind>> {
        Ok(Box::new(self.helmsman(role)?))
    }

    fn helmsman(&self, role: &Role) -> Result<Helmsman> {
        let names = Feature::ALL.map(|feature| feature.to_string());
        let map = Arc::clone(&self.map);
        let senses = senses(role, names.each_ref())?;
        let [rudder] = &role.controls[..] else {
            return Err(Error::new("it needs a rudder, as its one control"));
        };
        let is_sound =
            (1..=32).contains(&self.strategies.len()) && self.strategies.iter().all(Strategy::is_sound);
        Error::unless(
            is_sound,
            "it takes 1 to 32 strategies, each with a posture, and numbers within 1000 of 0",
        )?;
        let input = |sense: &Option<(String, _)>| {
            sense.as_ref().map(|(name, _)| position("sense", name, &names)).transpose()
        };
        let inputs = map.file.concepts.iter().map(|concept| input(&concept.sense)).collect::<Result<_>>()?;
        let affordances =
            self.strategies.iter().map(|it| map.concept(&it.affordance)).collect::<Result<_>>()?;
        let fits = self.strategies.iter().map(|it| (Fit::default(), it.gains)).collect();
        let state = State {
            weights: map.weights_at(0.5),
            selection: Selection { weights: map.weights_at(0.5), ..Selection::default() },
            strategies: self.strategies.clone(),
            fits,
            ..State::default()
        };
        let wiring = Arc::new(Wiring {
            role: role.clone(),
            map,
            senses,
            inputs,
            affordances,
            most_rudder: rudder.high,
        });
        Ok(Helmsman {
            params: HelmParams::default(),
            wiring,
            state,
            failures: Window::default(),
            features: Features::default(),
            failed: None,
        })
    }
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    let (params, map, state, failures): (HelmParams, MapFile, State, Vec<u32>) = payload.parse()?;
    let fresh =
        Plan { map: Arc::new(Map::new(map)?), strategies: state.strategies.clone() }.helmsman(role)?;
    let fits = (state.weights.len(), state.fits.len()) == (fresh.state.weights.len(), state.strategies.len())
        && state.selection.weights.len() == state.weights.len()
        && state.strategies.get(state.current).is_some_and(|it| state.progress.posture < it.postures.len());
    Error::unless(fits, "what it has learned does not fit its map")?;
    Ok(Box::new(Helmsman { params, state, failures: failures.into(), ..fresh }))
}
