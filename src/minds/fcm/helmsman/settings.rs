//! Besides its parameters, each gain of the helm law and each weight of the map can be read and set by name.

use super::Helmsman;
use super::fit::Fit;
use super::strategy::{Feature, Strategy, TERMS};
use crate::engine::{Param, Params, Result, params, position};

const GAINS: std::ops::RangeInclusive<f32> = -1000.0..=1000.0;

impl Helmsman {
    fn gain_names(&self) -> impl Iterator<Item = String> {
        let names = |it: &Strategy| {
            Feature::ALL.map(|term| format!("gain.{}.{term}", it.affordance)).into_iter().take(TERMS)
        };
        self.state.strategies.iter().flat_map(names)
    }
}

impl Params for Helmsman {
    fn list(&self) -> Vec<Param> {
        let accepts = || "a number from -1000 to 1000".to_owned();
        let map = &self.wiring.map;
        let gains = self.gain_names().zip(self.state.strategies.iter().flat_map(|it| it.gains));
        let gains = gains
            .map(|(name, gain)| Param::new(name, gain.to_string(), accepts(), "A gain of the helm law."));
        let links = self.state.weights.iter().enumerate();
        let links = links.map(|(link, it)| {
            Param::new(
                format!("weight.{}", map.link_name(link)),
                it.to_string(),
                accepts(),
                "The weight of a link.",
            )
        });
        self.params.list().into_iter().chain(gains).chain(links).collect()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let index = position("parameter", name, self.list().iter().map(|it| &it.name))?;
        let gains = TERMS * self.state.strategies.len();
        match index.checked_sub(self.params.list().len()) {
            None => self.params.set(name, value)?,
            Some(gain) if gain < gains => {
                let strategy = &mut self.state.strategies[gain / TERMS];
                strategy.gains[gain % TERMS] = params::read(name, &GAINS, value)?;
                self.state.fits[gain / TERMS] = (Fit::default(), strategy.gains);
            }
            Some(link) => self.state.weights[link - gains] = params::read(name, &GAINS, value)?,
        }
        Ok(())
    }
}
