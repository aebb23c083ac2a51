//! A potential field (Khatib 1986): the goal pulls, and each wall that it has seen nearby pushes.

use serde::{Deserialize, Serialize};

use super::Legs;
use super::belief::Belief;
use crate::engine::params::params;
use crate::engine::{
    Depth, Kind, Mind, Payload, Point, Result, Role, Seat, Storage, Stored, Tile, capabilities, figure,
};

pub const KIND: Kind = Kind::new("potential-field", 1);

/// A wall pushes from within this many tiles of its centre.
const INFLUENCE: f32 = 4.0;
/// The heat map of the field reaches this many tiles from the walker.
const SHOWN_RANGE: i32 = 6;

params! {
    struct FieldParams {
        /// The strength of a wall's repulsion, relative to the goal's attraction.
        repulsion: f32 = 2.0, 0.0..=100.0;
    }
}

#[derive(Clone)]
struct Field {
    params: FieldParams,
    legs: Legs,
    belief: Belief,
}

#[derive(Serialize, Deserialize)]
struct StoredField {
    params: FieldParams,
    belief: Belief,
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    Ok(Box::new(Field { params: FieldParams::default(), legs: Legs::new(role)?, belief: Belief::default() }))
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    let StoredField { params, belief } = payload.parse()?;
    Ok(Box::new(Field { params, legs: Legs::new(role)?, belief }))
}

impl Field {
    /// The pull and the pushes in `decide` are the slope of this.
    fn potential(&self, at: Point, goal: Point) -> f32 {
        let of_wall = |wall: Tile| {
            let nearness = 1.0 / (at - wall.centre()).length().clamp(0.1, INFLUENCE) - 1.0 / INFLUENCE;
            0.5 * self.params.repulsion * nearness * nearness
        };
        (goal - at).length() + self.belief.walls_near(at.tile(), INFLUENCE as i32).map(of_wall).sum::<f32>()
    }
}

impl Mind for Field {
    capabilities!(Params(params), Storage);

    fn decide(&mut self, seat: &mut Seat) {
        let pose = self.legs.pose(seat);
        self.belief.absorb(&seat.senses.tiles);
        let walls =
            self.belief.walls_near(pose.at.tile(), INFLUENCE as i32).map(|wall| pose.at - wall.centre());
        let push = walls.fold(Point::default(), |push, away| {
            let range = away.length().clamp(0.1, INFLUENCE);
            push + away.unit() * (self.params.repulsion * (1.0 / range - 1.0 / INFLUENCE) / (range * range))
        });
        let turn = pose.facing.angle_to((pose.goal - pose.at).unit() + push);
        if let Some((step, why)) = self.legs.stride(seat, &self.belief, pose, turn).zip(seat.why.as_mut()) {
            why.summary = format!(
                "{step}: the goal pulls with 1, and walls push with {}.",
                figure(push.length().into())
            );
            why.stage("choice", why.summary.clone());
            why.link(format!("pull 1, push {}", figure(push.length().into())));
            why.link(format!("turn {turn:+.0}"));
            if seat.depth == Depth::Mind {
                let free = pose.surroundings(SHOWN_RANGE).filter(|&tile| !self.belief.is_wall(tile));
                why.values =
                    free.map(|tile| (tile, (-self.potential(tile.centre(), pose.goal)).into())).collect();
            }
        }
    }

    fn learn(&mut self, seat: &mut Seat) {
        if seat.outcome.done {
            self.interrupt(seat.member);
        }
    }

    fn interrupt(&mut self, _member: usize) {
        self.belief = Belief::default();
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.belief.bytes()
    }
}

impl Storage for Field {
    fn store(&self) -> Result<Stored> {
        KIND.store(&StoredField { params: self.params.clone(), belief: self.belief.clone() })
    }
}
