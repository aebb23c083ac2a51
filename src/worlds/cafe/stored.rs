//! A cafe as a world file sets it up, and as a save holds it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Appetite, Cafe, CafeParams, Record, Sitting, Stage, Table, Taker};
use crate::bodies::high_level;
use crate::engine::{
    ActionSpec, Error, Kind, Payload, Result, Role, Sense, Stored, Stream, World, WorldSpec, check_names,
    position,
};
use crate::objects::{Object, Objects};

pub const KIND: Kind = Kind::new("cafe", 1);

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    objects: Vec<Object>,
    /// How many the patron has of each.
    pub limbs: BTreeMap<String, u8>,
    /// The limbs that an affordance takes while it lasts, or a fact while it holds.
    takes: BTreeMap<String, Vec<String>>,
    pub appetites: Vec<Appetite>,
}

impl Table {
    fn new(setup: Setup) -> Result<Self> {
        let objects = Objects::new(setup.objects.clone())?;
        let mut takers = Vec::new();
        check_names("a limb", setup.limbs.keys(), 16)?;
        let appetites = setup.appetites.iter().flat_map(|it| [&it.urge, &it.supply]);
        check_names("an urge or a supply", objects.list.iter().map(|it| &it.name).chain(appetites), 128)?;
        for (name, limbs) in &setup.takes {
            let taker = if name.contains(' ') {
                Taker::While(objects.fact(name)?)
            } else {
                Taker::Gesture(objects.affordance(name)?)
            };
            for limb in limbs {
                takers.push((taker, position("limb", limb, setup.limbs.keys())?));
            }
        }
        let sating =
            setup.appetites.iter().map(|it| objects.affordance(&it.sated_by)).collect::<Result<_>>()?;
        let appetite = |it: &Appetite| {
            [Sense::number(&it.urge, 0.0, 1.0), Sense::number(&it.supply, 0.0, it.most.max(1).into())]
                .map(high_level)
        };
        let stages = objects.affordances.iter().map(|it| Sense::among(&it.name, Stage::ALL));
        let senses = setup
            .appetites
            .iter()
            .flat_map(appetite)
            .chain(objects.state_senses())
            .chain(stages)
            .chain(objects.thing_senses());
        // Any gestures can be made at once, as far as the limbs go.
        let gestures = (1..).zip(objects.actions()).map(|(channel, action)| ActionSpec { channel, ..action });
        let role = Role::new(
            "patron",
            senses.collect(),
            [ActionSpec::new("wait")].into_iter().chain(gestures).collect(),
        );
        Ok(Self { setup, objects, roles: [role], takers, sating })
    }
}

pub fn build(spec: WorldSpec<'_>, stream: &mut Stream) -> Result<Box<dyn World>> {
    let table = Table::new(spec.setup()?).map_err(|error| spec.setup.locate_subject(error))?;
    let params = spec.params::<CafeParams>()?;
    let sitting = table.lay(stream);
    Ok(Box::new(Cafe { params, table: Arc::new(table), sitting, record: Record::default() }))
}

pub fn store(cafe: &Cafe) -> Result<Stored> {
    KIND.store(&(&cafe.params, &cafe.table.setup, &cafe.sitting, cafe.record))
}

pub fn restore(payload: Payload<'_>) -> Result<Box<dyn World>> {
    let (params, setup, sitting, record): (CafeParams, Setup, Sitting, Record) = payload.parse()?;
    let table = Table::new(setup)?;
    let fits = table.objects.admits(&sitting.states)
        && (sitting.gestures.len(), sitting.cravings.len())
            == (table.objects.affordances.len(), table.sating.len())
        && sitting.cravings.iter().flat_map(|it| [it.level, it.growth]).all(|it| (0.0..=1.0).contains(&it));
    Error::unless(fits, "the sitting does not fit the table")?;
    Ok(Box::new(Cafe { params, table: Arc::new(table), sitting, record }))
}
