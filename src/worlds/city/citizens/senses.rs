//! The roles of a citizen and of the director, and what each perceives.

use std::sync::Arc;

use super::super::City;
use super::{CAST, Citizen, PACE, Phase, Report};
use crate::engine::objects::Lore;
use crate::engine::{
    ActionSpec, Compass, Control, Reading, Role, Sense, SenseKind, Senses, SightingKind, Tile,
};

pub const CITIZEN: usize = 3;
/// After `walk`, `stop` and the eight directions.
pub const FIRST_ERRAND: usize = 10;
pub const DIRECTIONS: [&str; 3] = ["wait", "follow-next", "withdraw"];

/// Where someone is from the citizen, and their last step.
const PERSON: SightingKind = SightingKind { name: "person", attributes: &["x", "y", "step.x", "step.y"] };
/// In tiles: how far it is aware of people, of traffic where it is about to cross, and of objects' states.
const PEOPLE: i32 = 3;
const TRAFFIC: i32 = 6;
const STATES: u32 = 5;
/// In a crush it sees only the nearest people. Seeing all would cost memory by the square of the crowd.
const MOST_PEOPLE: usize = 32;

fn flag(name: impl Into<String>) -> Sense {
    Sense::new(name, SenseKind::Flag)
}

fn optional(sense: Sense) -> Sense {
    Sense { optional: true, ..sense }
}

fn symbol(index: Option<usize>) -> Reading {
    index.map_or(Reading::Absent, |index| Reading::Symbol(index as u16))
}

pub fn roles(lore: &Arc<Lore>) -> [Role; 2] {
    let (objects, knows) = (&lore.objects, Some(Arc::clone(lore)));
    let affordance = |name: &str| optional(Sense::among(name, objects.affordances.iter().map(|it| &it.name)));
    let axes = |name: &str| ["x", "y"].map(|axis| Sense::number(format!("{name}.{axis}"), -PACE, PACE));
    let general =
        [Sense::number("caution", 0.0, 1.0), Sense::among("errand", Phase::ALL), affordance("request")];
    let senses = (general.into_iter().chain(["asked", "red", "traffic"].map(flag)).map(Sense::high_level))
        .chain(axes("way"))
        .chain(Compass::ALL.map(|way| flag(format!("free.{}", way.name()))))
        .chain(objects.thing_senses())
        .chain(objects.state_senses().map(optional));
    let stop = ActionSpec { controls: vec![0.0; 2], ..ActionSpec::on_arrow("stop", Compass::South) };
    let toward = |way: Compass| ActionSpec {
        controls: vec![way.unit().x * PACE, way.unit().y * PACE],
        ..ActionSpec::toward(way)
    };
    let actions =
        ([ActionSpec::on_arrow("walk", Compass::North), stop].into_iter().chain(Compass::ALL.map(toward)))
            .chain(objects.actions().map(|action| ActionSpec { channel: 1, ..action }))
            .chain(
                ["accept", "report-done", "report-failed"]
                    .map(|name| ActionSpec { channel: 2, ..ActionSpec::reflexive(name) }),
            );
    let controls = axes("step").map(|sense| Control { name: sense.name, low: -PACE, high: PACE }).into();
    let citizen = Role {
        controls,
        sees: &[PERSON],
        knows: knows.clone(),
        ..Role::new("citizen", senses.collect(), actions.collect())
    };

    let cast = (1..=CAST).flat_map(|number| {
        [
            optional(Sense::among(&format!("citizen-{number}.report"), Report::ALL)),
            affordance(&format!("citizen-{number}.request")),
            affordance(&format!("citizen-{number}.errand")),
        ]
    });
    let actions = DIRECTIONS.map(ActionSpec::new).into_iter().chain(objects.actions());
    [citizen.locating(), Role { knows, ..Role::new("director", cast.collect(), actions.collect()) }]
}

impl City {
    /// Whether the road tile that it is about to step onto has a red light, and, unless that is green, a vehicle moving nearby.
    fn kerb(&self, citizen: &Citizen) -> [bool; 2] {
        let is_road = |tile: Tile| self.ground.at(tile).surface.is_road();
        let next =
            citizen.route.front().copied().filter(|&next| is_road(next) && !is_road(citizen.at.tile()));
        let Some(next) = next else { return [false; 2] };
        let red = self.ground.crossing(next).is_some_and(|crossing| self.is_red_for_walkers(crossing));
        let across = Compass::of(next.centre() - citizen.at.tile().centre());
        let mut lanes = (-TRAFFIC..=TRAFFIC)
            .flat_map(|along| [0, 1].map(|lane| next.moved(across.left(), along).moved(across, lane)));
        let is_green = self.ground.crossing(next).is_some() && !red;
        [red, !is_green && lanes.any(|tile| self.vehicle_at(tile).is_some_and(|vehicle| vehicle.speed > 0))]
    }

    pub(in super::super) fn sense_as_citizen(&self, index: usize, senses: &mut Senses) {
        let (citizen, objects, ground) = (&self.troupe.citizens[index], &self.lore.objects, &*self.ground);
        let (here, way, number) =
            (citizen.at.tile(), citizen.way(), |holds: bool| Reading::Number(holds.into()));
        let request = citizen.request.filter(|_| matches!(citizen.report, Report::Asked | Report::Working));
        senses.readings.extend([
            Reading::Number(citizen.caution),
            Reading::Symbol(citizen.phase as u16),
            symbol(request),
        ]);
        senses
            .readings
            .extend([citizen.report == Report::Asked].into_iter().chain(self.kerb(citizen)).map(number));
        senses.readings.extend([way.x, way.y].map(|along| Reading::Number(along.clamp(-PACE, PACE))));
        let is_free = |way: Compass| {
            let is_road = |step| ground.at((citizen.at + step).tile()).surface.is_road();
            citizen.can_go(way.unit() * PACE, ground)
                && (ground.at(here).surface.is_road()
                    || ![-22.5, 22.5].into_iter().any(|it| is_road(way.unit().turned(it) * PACE)))
        };
        senses.readings.extend(Compass::ALL.map(is_free).map(number));
        senses.readings.extend((0..objects.things.len()).map(|thing| number(citizen.things.has(thing))));
        let is_near = |object: &usize| objects.list[*object].stand().steps_to(here) <= STATES;
        let seen =
            |object| symbol(Some(object).filter(is_near).map(|object| self.troupe.states[object].into()));
        senses.readings.extend(objects.stateful().map(seen));
        let sighting = |other: usize| {
            let (at, step) = self.motion(other);
            PERSON.seen(other as u32, [at.x - citizen.at.x, at.y - citizen.at.y, step.x, step.y])
        };
        if self.around(index, PEOPLE).nth(MOST_PEOPLE).is_none() {
            senses.sightings.extend(self.around(index, PEOPLE).map(sighting));
        } else {
            senses.sightings.extend(self.around_nearest_first(index, PEOPLE).take(MOST_PEOPLE).map(sighting));
        }
    }

    /// It hears of a citizen's errand only while that is done at its request.
    pub(in super::super) fn sense_as_director(&self, senses: &mut Senses) {
        for citizen in (0..CAST).map(|index| self.troupe.citizens.get(index)) {
            let errand = citizen.filter(|it| it.report == Report::Working).and_then(|it| it.errand);
            senses.readings.extend(
                [citizen.map(|it| it.report as usize), citizen.and_then(|it| it.request), errand].map(symbol),
            );
        }
    }
}
