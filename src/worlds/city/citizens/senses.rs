//! The roles of a citizen and of the director, and what each perceives.

use std::sync::Arc;

use super::super::City;
use super::{CAST, Citizen, PACE, Report};
use crate::bodies::Seen;
use crate::bodies::citizen::{Actor, Passage, Person, REPORTS, Status, WITHDRAW};
use crate::engine::{ActionSpec, Compass, Control, Reading, Role, Sense, Senses, Tile};
use crate::objects::PriorKnowledge;

pub const CITIZEN: usize = 3;
/// After `walk`, `stop` and the eight directions.
pub const FIRST_ERRAND: usize = 10;
pub const DIRECTIONS: [&str; 3] = ["wait", "follow-next", WITHDRAW];

/// In tiles: how far it is aware of people, of traffic where it is about to cross, and of objects' states.
const PEOPLE: i32 = 3;
const TRAFFIC: i32 = 6;
const STATES: u32 = 5;
/// In a crush it sees only the nearest people. Seeing all would cost memory by the square of the crowd.
const MOST_PEOPLE: usize = 32;

fn symbol(index: Option<usize>) -> Reading {
    index.map_or(Reading::Absent, |index| Reading::Symbol(index as u16))
}

pub fn roles(knowledge: &Arc<PriorKnowledge>) -> [Role; 2] {
    let objects = &knowledge.objects;
    let senses = (Status::senses(objects).into_iter())
        .chain(Compass::ALL.into_iter().flat_map(Passage::senses))
        .chain(objects.thing_senses())
        .chain(objects.state_senses().map(Sense::or_absent));
    let stop = ActionSpec { controls: vec![0.0; 2], ..ActionSpec::on_arrow("stop", Compass::South) };
    let toward = |way: Compass| ActionSpec {
        controls: vec![way.unit().x * PACE, way.unit().y * PACE],
        ..ActionSpec::toward(way)
    };
    let actions =
        ([ActionSpec::on_arrow("walk", Compass::North), stop].into_iter().chain(Compass::ALL.map(toward)))
            .chain(objects.actions().map(|action| ActionSpec { channel: 1, ..action }))
            .chain(REPORTS.map(|name| ActionSpec { channel: 2, ..ActionSpec::reflexive(name) }));
    let controls = ["step.x", "step.y"].map(|name| Control::new(name, -PACE, PACE)).into();
    let citizen = Role::new("citizen", senses.collect(), actions.collect());
    let citizen = citizen.with_controls(controls).seeing(&[Person::KIND]).locating();

    let cast = (1..=CAST).flat_map(|number| Actor::senses(&format!("citizen-{number}"), objects));
    let actions = DIRECTIONS.map(ActionSpec::new).into_iter().chain(objects.actions());
    [citizen, Role::new("director", cast.collect(), actions.collect())].map(|role| knowledge.given_to(role))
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

    pub(in super::super) fn sense_as_citizen(&self, index: usize, citizen: &Citizen, senses: &mut Senses) {
        let objects = &self.knowledge.objects;
        let ground = &*self.ground;
        let here = citizen.at.tile();
        let way = citizen.way();
        let number = |holds: bool| Reading::Number(holds.into());
        let request = citizen.request.filter(|_| matches!(citizen.report, Report::Asked | Report::Working));
        let [is_red, has_traffic] = self.kerb(citizen);
        let status = Status {
            caution: citizen.caution,
            phase: citizen.phase,
            request,
            is_asked: citizen.report == Report::Asked,
            is_red,
            has_traffic,
            way_x: way.x.clamp(-PACE, PACE),
            way_y: way.y.clamp(-PACE, PACE),
        };
        status.write(senses);
        let is_free = |way: Compass| {
            let is_road = |step| ground.at((citizen.at + step).tile()).surface.is_road();
            citizen.can_go(way.unit() * PACE, ground)
                && (ground.at(here).surface.is_road()
                    || ![-22.5, 22.5].into_iter().any(|it| is_road(way.unit().turned(it) * PACE)))
        };
        Compass::ALL.into_iter().for_each(|way| Passage { is_free: is_free(way) }.write(senses));
        senses.readings.extend((0..objects.things.len()).map(|thing| number(citizen.things.has(thing))));
        let is_near = |object: &usize| objects.list[*object].stand().steps_to(here) <= STATES;
        let seen =
            |object| symbol(Some(object).filter(is_near).map(|object| self.troupe.states[object].into()));
        senses.readings.extend(objects.stateful().map(seen));
        let sighting = |other: usize| {
            let (at, step) = self.motion(other);
            let offset = at - citizen.at;
            Person { x: offset.x, y: offset.y, step_x: step.x, step_y: step.y }.seen(other as u32)
        };
        if self.around(index, here, PEOPLE).nth(MOST_PEOPLE).is_none() {
            senses.sightings.extend(self.around(index, here, PEOPLE).map(sighting));
        } else {
            senses
                .sightings
                .extend(self.around_nearest_first(index, here, PEOPLE).take(MOST_PEOPLE).map(sighting));
        }
    }

    /// It hears of a citizen's errand only while that is done at its request.
    pub(in super::super) fn sense_as_director(&self, senses: &mut Senses) {
        for citizen in (0..CAST).map(|index| self.troupe.citizens.get(index)) {
            let errand = citizen.filter(|it| it.report == Report::Working).and_then(|it| it.errand);
            let request = citizen.and_then(|it| it.request);
            Actor { report: citizen.map(|it| it.report), request, errand }.write(senses);
        }
    }
}
