//! The shepherding rule of Strömbom and others (2014), as a baseline. If every sheep is near the
//! flock's centre it drives the flock from behind, and otherwise it collects the furthest one.

use std::sync::Arc;

use crate::bodies::locomotion::CONTROLS;
use crate::bodies::pasture::{Gate, Sheep};
use crate::bodies::{Seen, require_controls};
use crate::engine::params::params;
use crate::engine::{
    Compass, Kind, Mind, Payload, Point, Result, Role, Seat, Sighting, Storage, Stored, capabilities, figure,
};

pub const KIND: Kind = Kind::new("strombom", 1);

params! {
    struct StrombomParams {
        /// The distance between sheep in a tight flock (r). A larger value leaves strays of a big flock
        /// behind.
        spacing: f32 = 0.5, 0.1..=100.0;
        /// It waits while a sheep is nearer than this many times `spacing`.
        waits_within: f32 = 3.0, 0.0..=100.0;
    }
}

#[derive(Clone)]
struct Strombom {
    params: StrombomParams,
    role: Arc<Role>,
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    with(role, StrombomParams::default())
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    with(role, payload.parse()?)
}

fn with(role: &Role, params: StrombomParams) -> Result<Box<dyn Mind>> {
    Sheep::require(role)?;
    Gate::require(role)?;
    require_controls(role, &CONTROLS)?;
    Ok(Box::new(Strombom { params, role: Arc::new(role.clone()) }))
}

/// Where to stand, relative to the dog.
struct Plan {
    aim: Point,
    /// How far the furthest sheep is from the centre, and how far it may be.
    spread: f32,
    allowed: f32,
    nearest: f32,
}

impl Strombom {
    fn plan(&self, sightings: &[Sighting]) -> Option<Plan> {
        let out = Sheep::among(sightings).filter(|sheep| !sheep.is_penned);
        let sheep: Vec<Point> = out.map(|sheep| Point::new(sheep.x, sheep.y)).collect();
        let gate = Gate::among(sightings).next().map(|gate| Point::new(gate.x, gate.y))?;
        let count = sheep.len() as f32;
        let spacing = self.params.spacing;
        let centre = sheep.iter().fold(Point::default(), |sum, &at| sum + at) * (1.0 / count);
        let furthest =
            *sheep.iter().max_by(|a, b| (**a - centre).length().total_cmp(&(**b - centre).length()))?;
        let spread = (furthest - centre).length();
        let allowed = spacing * libm::powf(count, 2.0 / 3.0);
        let aim = if spread <= allowed {
            centre + (centre - gate).unit() * (spacing * count.sqrt())
        } else {
            furthest + (furthest - centre).unit() * spacing
        };
        Some(Plan {
            aim,
            spread,
            allowed,
            nearest: sheep.iter().map(|at| at.length()).fold(f32::MAX, f32::min),
        })
    }
}

impl Mind for Strombom {
    capabilities!(Params(params), Storage);

    fn decide(&mut self, seat: &mut Seat) {
        let plan = self.plan(&seat.senses.sightings);
        let waits = |plan: &Plan| plan.nearest < self.params.waits_within * self.params.spacing;
        let way = plan.as_ref().filter(|plan| !waits(plan)).map_or(Point::default(), |plan| plan.aim);
        seat.action.steer(&self.role, &[way.length(), way.unit().x, way.unit().y]);
        let Some(why) = &mut seat.why else { return };
        if let Some(plan) = plan.as_ref().filter(|plan| !waits(plan)) {
            why.link(format!("spread {}", figure(plan.spread.into())));
            why.link(if plan.spread <= plan.allowed { "drive" } else { "collect" });
            why.link(Compass::of(way).in_words());
        }
        why.summary = match plan {
            None => "Stops: it sees no sheep outside the pen.".to_owned(),
            Some(plan) if waits(&plan) => {
                format!("Waits: a sheep is only {} tiles away.", figure(plan.nearest.into()))
            }
            Some(Plan { spread, allowed, .. }) => format!(
                "Runs {} to {}: the furthest sheep is {} tiles from the centre, and {} is allowed.",
                Compass::of(way).in_words(),
                if spread <= allowed { "drive the flock" } else { "collect a stray" },
                figure(spread.into()),
                figure(allowed.into()),
            ),
        };
        why.score_by_nearness(&self.role, &seat.action.controls);
        why.stage("choice", why.summary.clone());
    }
}

impl Storage for Strombom {
    fn store(&self) -> Result<Stored> {
        KIND.store(&self.params)
    }
}
