//! The options that `sweep` and `search` share: what to run, what to vary, and for how long.

use super::options::{StopArgs, WorldArgs, with_gymnasium};
use crate::catalog::Registry;
use crate::engine::{Error, Result};
use crate::lab::sweep::{Axis, Design, ENV_PREFIX};
use crate::outside;
use crate::store::Length;

#[derive(clap::Args)]
pub struct DesignArgs {
    #[command(flatten)]
    pub world: WorldArgs,
    /// Try each of these values. KEY is `mind`, `world`, `driver`, or any key of --set. A value may be a range:
    /// 0.1:0.5:0.1 by steps, 0.001:1:x10 by a factor, or 0.01:1:log5 for five values spaced by their logarithms
    #[arg(long, value_name = "KEY=A,B,...")]
    vary: Vec<String>,
    #[command(flatten)]
    stop: StopArgs,
    /// After each run, judge it on N frozen episodes, reported as test.METRIC
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    test: Option<u64>,
    /// The same on N frozen ticks, for a world with no episodes
    #[arg(long, value_name = "N", conflicts_with = "test", value_parser = clap::value_parser!(u64).range(1..))]
    test_ticks: Option<u64>,
}

impl DesignArgs {
    pub fn design(&self, registry: &Registry) -> Result<Design> {
        let vary = self.vary.iter().map(|text| Axis::parse(text)).collect::<Result<Vec<_>>>();
        let vary = vary.map_err(|error| error.in_flag("--vary"))?;
        let worlds =
            vary.iter().filter(|axis| axis.key == "world").flat_map(|axis| &axis.values).map(String::as_str);
        let timeout = self.world.env_timeout();
        let mut registry = with_gymnasium(&self.world.registry(registry), worlds.clone(), timeout);
        for (name, command) in worlds.clone().filter_map(|name| Some((name, name.strip_prefix(ENV_PREFIX)?)))
        {
            registry.add_environment(name, outside::command(command, timeout));
        }
        let world = match (&self.world.world, &self.world.env) {
            (None, None) => worlds
                .clone()
                .next()
                .ok_or_else(|| Error::new("give a WORLD, or vary `world`").in_flag("--vary"))?,
            _ => self.world.name()?,
        };
        Ok(Design {
            source: registry.find_world(world)?,
            options: self.world.options()?,
            vary,
            limits: self.stop.limits(),
            until: self.stop.until.clone(),
            test: self.test.map(Length::Episodes).or(self.test_ticks.map(Length::Ticks)),
            driver: self.world.driver().map(|driver| driver.command),
            driver_timeout: self.world.driver_timeout(),
        })
    }
}
