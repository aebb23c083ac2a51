//! The bodies. The avatar and the pedestrians have the same senses, so a mind can pass between them.

use super::places::Place;
use crate::bodies::player::{Fellow, GO, JOIN, OUTING_CHANNEL, Outing};
use crate::bodies::{Seen, high_level};
use crate::engine::params::words;
use crate::engine::{ActionSpec, Compass, Role, Sense, SenseKind, Side, Slot};
use crate::questions::UsualMind;

/// The number of a walker's actions.
pub const GAITS: usize = 7;

words! {
    pub enum Thing {
        Light = "light",
        Vehicle = "vehicle",
        Pedestrian = "pedestrian",
        Crossing = "crossing",
        Sidewalk = "sidewalk",
    }
}

impl Thing {
    /// Its flags, each with what a sentence calls it.
    pub fn flags(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Light => &[("red", "red"), ("vehicle_red", "red for vehicles")],
            Self::Vehicle => &[("moving", "moving")],
            _ => &[],
        }
    }

    fn sense(self, side: Side, attribute: &str) -> Sense {
        let slot =
            Slot { thing: ["light", "vehicle", "pedestrian", "crossing", "sidewalk"][self as usize], side };
        let name = format!("{self}.{side}.{attribute}");
        let sense = match self.flags().iter().find(|(flag, _)| *flag == attribute) {
            Some((_, words)) => flag(name, &format!("the {slot} is"), words),
            None => Sense::number(name, 0.0, 1.0),
        };
        Sense { optional: true, slot: Some(slot), ..sense }
    }
}

fn flag(name: String, subject: &str, state: &str) -> Sense {
    let says = [format!("{subject} not {state}"), format!("{subject} {state}")];
    Sense { says: Some(says), ..Sense::new(name, SenseKind::Flag) }
}

fn walker(name: &str) -> Role {
    let on = [("sidewalk", "on the sidewalk"), ("crossing", "on a crossing"), ("street", "in the street")];
    let mut senses =
        Vec::from(on.map(|(surface, words)| high_level(flag(format!("on.{surface}"), "I am", words))));
    for thing in Thing::ALL {
        for side in Side::ALL {
            let attributes =
                ["closeness", "angle", "count"].into_iter().chain(thing.flags().iter().map(|it| it.0));
            senses.extend(attributes.map(|attribute| thing.sense(side, attribute)));
        }
    }
    let gaits = [("walk", Compass::North), ("stop", Compass::South), ("run", Compass::East)];
    let gaits = gaits.map(|(name, arrow)| ActionSpec::on_arrow(name, arrow));
    Role::new(name, senses, gaits.into_iter().chain(Compass::STRAIGHT.map(ActionSpec::toward)).collect())
        .locating()
}

fn vehicle() -> Role {
    let in_front = [
        (Thing::Light, "closeness"),
        (Thing::Light, "vehicle_red"),
        (Thing::Vehicle, "closeness"),
        (Thing::Vehicle, "moving"),
        (Thing::Pedestrian, "closeness"),
    ];
    let mut senses = Vec::from(in_front.map(|(thing, attribute)| thing.sense(Side::Front, attribute)));
    senses.extend([
        flag("junction.blocked".into(), "the junction is", "blocked"),
        Sense::number("speed", 0.0, 1.0),
    ]);
    let actions =
        vec![ActionSpec::on_arrow("go", Compass::North), ActionSpec::on_arrow("stop", Compass::South)];
    Role::new("vehicle", senses, actions)
}

pub fn roles() -> [Role; 3] {
    [walker("avatar"), vehicle(), walker("pedestrian")]
}

/// A walker, with an action for each place and then one to join another player.
pub fn player(places: &[Place]) -> Role {
    let names: Vec<&str> = places.iter().map(|place| place.name.as_str()).collect();
    let outing = |name: &str| ActionSpec { channel: OUTING_CHANNEL, ..ActionSpec::new(name) };
    let mut role = walker("player").seeing(&[Fellow::KIND]);
    role.senses.extend(Outing::senses(&names));
    role.actions.extend(names.iter().map(|name| outing(&format!("{GO}{name}"))));
    role.actions.push(outing(JOIN));
    role.extensions.insert(UsualMind("habits"));
    role
}
