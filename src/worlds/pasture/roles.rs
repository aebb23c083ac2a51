//! The three bodies. A direction is two senses, `NAME.x` and `NAME.y`, which make a unit vector.

use super::animal::DOG_SPEED;
use crate::bodies::pasture::{FieldSeen, Gate, Rock, Sheep, Shepherd};
use crate::bodies::{Imagination, Seen, locomotion};
use crate::engine::{Role, Sense, SenseKind};

const SHEEP_SPEED: f32 = 0.5;
const SHEPHERD_SPEED: f32 = 0.4;
/// Sheep and dogs judge no distance beyond this.
pub const FURTHEST: f32 = 30.0;
/// A sheep with no others in the cells round it takes them to be this far away.
pub const LONELY: f32 = 12.0;
/// The shepherd's actions that are orders.
pub const STAY: usize = 1;
pub const GO: usize = 2;

fn direction(name: &str) -> Vec<Sense> {
    ["x", "y"].map(|axis| Sense::number(format!("{name}.{axis}"), -1.0, 1.0)).into()
}

/// How far something is, and which way.
fn bearing(name: &str, furthest: f32) -> Vec<Sense> {
    [vec![Sense::number(format!("{name}_distance"), 0.0, furthest)], direction(name)].concat()
}

fn share(name: &str) -> Vec<Sense> {
    vec![Sense::number(name, 0.0, 1.0)]
}

/// What sentences call the senses. The strategy in front of a name makes no difference.
fn with_words(sense: Sense) -> Sense {
    let words = match sense.name.trim_start_matches("near.").trim_start_matches("far.") {
        "enemy_distance" | "dog_distance" => "the distance to the dog",
        "enemy.x" | "dog.x" => "the dog",
        "flock_distance" => "the distance to the flock",
        "flock.x" => "the flock",
        "energy" => "its energy",
        "space.x" => "open space",
        "grass.x" => "longer grass",
        "ahead.x" => "where it was already heading",
        "stray_distance" => "the distance to the stray sheep",
        "stray.x" => "the stray sheep",
        "alignment" => "its alignment behind the stray",
        "around.x" => "the far side of the stray",
        "nearest_distance" => "the distance to the nearest sheep",
        "nearest.x" => "the nearest sheep",
        "post_distance" => "the distance to the guard point",
        "post.x" => "the guard point",
        "fence_distance" => "the distance to the fence",
        "centre.x" => "the middle of the field",
        _ => return sense,
    };
    sense.called(words)
}

fn walker(name: &str, senses: &[Vec<Sense>], speed: f32, orders: &[&str]) -> Role {
    locomotion::role(name, senses.concat().into_iter().map(with_words).collect(), speed, orders)
}

pub fn dog() -> Role {
    let sight = |sight: &str| {
        let senses = [
            bearing(&format!("{sight}.stray"), FURTHEST),
            vec![Sense::number(format!("{sight}.alignment"), -1.0, 1.0)],
            direction(&format!("{sight}.around")),
        ];
        senses.concat().into_iter().map(|sense| Sense { optional: true, ..sense }).collect()
    };
    let flags = ["told_to_stay", "sheep_out"].map(|name| Sense::new(name, SenseKind::Flag)).into();
    let senses = [
        flags,
        sight("near"),
        sight("far"),
        bearing("nearest", FURTHEST),
        bearing("post", FURTHEST),
        vec![Sense::number("fence_distance", 0.0, FURTHEST)],
        direction("centre"),
        direction("ahead"),
    ];
    let mut role = Role {
        locates: true,
        sees: vec![Sheep::KIND, Shepherd::KIND, Rock::KIND, Gate::KIND, FieldSeen::KIND],
        ..walker("dog", &senses, DOG_SPEED, &[])
    };
    role.extensions.insert(Imagination { build: super::imagined::build, others: sheep });
    role
}

pub fn shepherd() -> Role {
    walker("shepherd", &[share("penned"), bearing("dog", FURTHEST)], SHEPHERD_SPEED, &["stay", "go"])
}

pub fn sheep() -> Role {
    let senses = [
        bearing("enemy", FURTHEST),
        share("energy"),
        bearing("flock", LONELY),
        share("crowding"),
        direction("space"),
        share("grass"),
        direction("grass"),
        direction("ahead"),
    ];
    walker("sheep", &senses, SHEEP_SPEED, &[])
}
