//! The shepherding rule of Strömbom and others (2014), as a baseline. If every sheep is near the
//! flock's centre it drives the flock from behind, and otherwise it collects the furthest one.

use std::sync::Arc;

use crate::engine::params::{Values, params};
use crate::engine::{
    Compass, Error, Excerpt, Mind, Param, Params, Point, Result, Role, Seat, Sighting, Stored, figure,
};

pub const KIND: &str = "strombom";
pub const VERSION: u32 = 1;

params! {
    struct StrombomParams {
        /// The distance between sheep in a tight flock (r). With more, it leaves strays of a large flock behind.
        spacing: f32 = 0.5, 0.1..=100.0;
        /// It waits while a sheep is within this many spacings.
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

pub fn restore(role: &Role, payload: Excerpt<'_>) -> Result<Box<dyn Mind>> {
    with(role, StrombomParams::from_values(&payload.parse::<Values>()?)?)
}

fn with(role: &Role, params: StrombomParams) -> Result<Box<dyn Mind>> {
    let sees = |name| role.sees.iter().any(|kind| kind.name == name);
    let steers =
        role.controls.iter().map(|control| control.name.as_str()).eq(["speed", "heading.x", "heading.y"]);
    Error::unless(
        sees("sheep") && sees("gate") && steers,
        format_args!("it needs a body that sees sheep and a gate, and `{}` does not", role.name),
    )?;
    Ok(Box::new(Strombom { params, role: Arc::new(role.clone()) }))
}

fn attribute(seen: &Sighting, wanted: &str) -> f32 {
    seen.attributes().find(|(name, _)| *name == wanted).map_or(0.0, |(_, value)| value)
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
        let place = |seen: &Sighting| Point::new(attribute(seen, "x"), attribute(seen, "y"));
        let out = sightings.iter().filter(|seen| seen.kind == "sheep" && attribute(seen, "penned") == 0.0);
        let (sheep, gate): (Vec<Point>, _) =
            (out.map(place).collect(), place(sightings.iter().find(|seen| seen.kind == "gate")?));
        let (count, spacing) = (sheep.len() as f32, self.params.spacing);
        let centre = sheep.iter().fold(Point::default(), |sum, &at| sum + at) * (1.0 / count);
        let furthest =
            *sheep.iter().max_by(|a, b| (**a - centre).length().total_cmp(&(**b - centre).length()))?;
        let (spread, allowed) = ((furthest - centre).length(), spacing * libm::powf(count, 2.0 / 3.0));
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
    fn decide(&mut self, seat: &mut Seat) {
        let plan = self.plan(&seat.senses.sightings);
        let waits = |plan: &Plan| plan.nearest < self.params.waits_within * self.params.spacing;
        let way = plan.as_ref().filter(|plan| !waits(plan)).map_or(Point::default(), |plan| plan.aim);
        seat.action.steer(&self.role, &[way.length(), way.unit().x, way.unit().y]);
        let Some(why) = &mut seat.why else { return };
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

    fn params(&self) -> Vec<Param> {
        self.params.list()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        self.params.set(name, value)
    }

    fn store(&self) -> Result<Stored> {
        Stored::new(KIND, VERSION, &self.params.values())
    }
}
