//! The mind as a save holds it, with the pupil of walking in its own stored form.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::super::imitation;
use super::balance::Debts;
use super::taste::{Goal, Taste};
use super::{Body, Current, HabitParams, Habits};
use crate::engine::{Error, Kind, Mind, Payload, Result, Role, Stored};

pub const KIND: Kind = Kind::new("habits", 1);

#[derive(Serialize, Deserialize)]
struct StoredHabits<'a> {
    params: HabitParams,
    taste: Cow<'a, Taste>,
    debts: Debts,
    current: Option<Current>,
    tried: BTreeMap<usize, u32>,
    walker_version: u32,
    #[serde(borrow)]
    walker: &'a RawValue,
}

pub fn store(habits: &Habits) -> Result<Stored> {
    let walker = habits.walker.store()?;
    KIND.store(&StoredHabits {
        params: habits.params.clone(),
        taste: Cow::Borrowed(&habits.taste),
        debts: habits.debts.clone(),
        current: habits.current,
        tried: habits.tried.clone(),
        walker_version: walker.kind.version,
        walker: RawValue::from_ron(&walker.payload).map_err(Error::new)?,
    })
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    let StoredHabits { params, taste, debts, current, tried, walker_version, walker } = payload.parse()?;
    let body = Body::of(role)?;
    let is_known = |goal: Goal| !matches!(goal, Goal::Place(place) if place >= body.places.len());
    let outings = taste.0.iter().map(|it| (it.goal, it.after)).chain(current.map(|it| (it.goal, it.after)));
    let mut goals = outings.flat_map(|(goal, after)| after.into_iter().flatten().chain([goal]));
    Error::unless(goals.all(is_known), "the outings name a place that this body lacks")?;
    Error::unless(debts.are_sound(), "a debt of visits is out of range")?;
    let is_readable = (1..=imitation::KIND.version).contains(&walker_version);
    Error::unless(
        is_readable,
        format_args!("this animat cannot read version {walker_version} of its pupil"),
    )?;
    let text = payload.text.part(walker.trim().get_ron());
    let walker = imitation::restore(&body.on_foot, Payload { text, version: walker_version })?;
    Ok(Box::new(Habits {
        params,
        taste: Arc::new(taste.into_owned()),
        debts,
        current,
        tried,
        ..Habits::new(body, walker)
    }))
}
