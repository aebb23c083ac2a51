//! A world with nothing in it, for trying a mind by itself. Its one agent senses what a person sets.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::engine::{
    ActionSpec, AgentId, Body, Control, Error, Kind, Param, Params, Payload, Point, Reading, Result, Role,
    Seat, Sense, Senses, Setting, Storage, Stored, Stream, World, WorldSpec, capabilities, params,
};

pub const KIND: Kind = Kind::new("sandbox", 1);
pub const ROLE: &str = "subject";

/// It is also the stored form.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    /// Each is a name, the lowest value, the highest, and the present one.
    pub senses: Vec<(String, f32, f32, f32)>,
    /// Each is a name, the lowest value and the highest.
    pub controls: Vec<(String, f32, f32)>,
}

#[derive(Clone)]
struct Sandbox {
    setup: Setup,
    role: Arc<[Role; 1]>,
}

pub fn new(setup: Setup) -> Result<Box<dyn World>> {
    let sound = |low: f32, high: f32| low < high && (high - low).is_finite();
    let senses_fit =
        setup.senses.iter().all(|&(_, low, high, now)| sound(low, high) && (low..=high).contains(&now));
    let controls_fit = setup.controls.iter().all(|&(_, low, high)| sound(low, high));
    Error::unless(senses_fit && controls_fit, "each range must rise, and hold its value")?;
    let senses = setup.senses.iter().map(|(name, low, high, _)| Sense::number(name, *low, *high));
    let controls = setup.controls.iter().cloned().map(|(name, low, high)| Control { name, low, high });
    let step = ActionSpec {
        controls: setup.controls.iter().map(|(_, low, _)| *low).collect(),
        ..ActionSpec::new("step")
    };
    let role = Role { controls: controls.collect(), ..Role::new(ROLE, senses.collect(), vec![step]) };
    Ok(Box::new(Sandbox { setup, role: Arc::new([role]) }))
}

pub fn build(spec: WorldSpec<'_>, _stream: &mut Stream) -> Result<Box<dyn World>> {
    let mut world = new(spec.setup()?).map_err(|error| spec.setup.locate(error))?;
    Setting::apply_all(spec.settings, |name, value| world.set(name, value)).map(|()| world)
}

pub fn restore(payload: Payload<'_>) -> Result<Box<dyn World>> {
    new(payload.parse()?)
}

impl World for Sandbox {
    capabilities!(Params, Storage);

    fn roles(&self) -> &[Role] {
        self.role.as_ref()
    }

    fn bodies(&self) -> Vec<Body> {
        vec![Body { name: "subject".into(), role: 0 }]
    }

    fn sense(&self, _agent: AgentId, senses: &mut Senses) {
        senses.readings.extend(self.setup.senses.iter().map(|&(.., now)| Reading::Number(now)));
    }

    fn position(&self, _agent: AgentId) -> Point {
        Point::default()
    }

    fn step(&mut self, _seats: &mut [Seat], _stream: &mut Stream) -> Result<()> {
        Ok(())
    }

    fn pace(&self) -> u32 {
        2
    }

    fn notes(&self) -> Vec<String> {
        vec!["The mind runs by itself, with no world. Any senses are set as world.NAME.".to_owned()]
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + 64 * (self.setup.senses.len() + self.setup.controls.len())
    }
}

impl Params for Sandbox {
    fn list(&self) -> Vec<Param> {
        let param = |(name, low, high, now): &(String, f32, f32, f32)| {
            Param::new(
                name.clone(),
                now.to_string(),
                format!("a number from {low} to {high}"),
                "What this sense reads.",
            )
        };
        self.setup.senses.iter().map(param).collect()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let (_, low, high, now) = &mut self.setup.senses[self.role[0].sense(name)?];
        params::read(name, &(*low..=*high), value).map(|value| *now = value)
    }
}

impl Storage for Sandbox {
    fn store(&self) -> Result<Stored> {
        KIND.store(&self.setup)
    }
}
