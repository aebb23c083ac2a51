//! A sailing boat that is to hold a course through gusts and waves (Parenthoën, Buche and Tisseau, section
//! III). An episode ends if it is lost altogether, and it is then put back on course.

mod boat;
mod drawing;
mod looks;

use std::sync::Arc;

use boat::{Boat, Design, MOST_RUDDER, Weather};

use crate::engine::params::params;
use crate::engine::{
    ActionSpec, AgentId, Body, Compass, Control, Drawing, Editing, Error, Kind, Look, Metric, Metrics,
    Outcome, Param, Params, Payload, Point, Query, Reading, Result, Role, Scene, Seat, Sense, Senses,
    Storage, Stored, Stream, Tile, Total, Window, World, WorldSpec, capabilities,
};
use crate::questions::{Counter, Counters, Gravity};

pub const KIND: Kind = Kind::new("sailing", 1);

/// In degrees off course.
const LOST: f32 = 45.0;

params! {
    struct SailingParams {
        /// The cruiser is steady. The dinghy is quick, and turns hard into the wind when it heels.
        boat: Design = Design::Cruiser, Design::ALL;
        /// The mean wind speed, in metres per second.
        wind: f32 = 7.0, 0.0..=20.0;
        /// The size of the waves, as a multiple of the normal size.
        waves: f32 = 1.0, 0.0..=3.0;
    }
}

const METRICS: [Metric; 2] = [
    Metric::new("heading_error", "mean degrees off course over the last minute"),
    Metric::new("since_surprise", "ticks since a gust, a lull, a big wave or a change of boat").unplotted(),
];

#[derive(Clone)]
struct Sailing {
    params: SailingParams,
    roles: Arc<[Role; 1]>,
    boat: Boat,
    weather: Weather,
    /// In hundredths of a degree.
    errors: Window<600>,
}

const SENSES: [(&str, f32, f32); 7] = [
    ("compass", -LOST, LOST),
    ("trim", -75.0, 75.0),
    ("heel", -60.0, 60.0),
    ("roll", -90.0, 90.0),
    ("turn", -60.0, 60.0),
    ("speed", 0.0, 8.0),
    ("acceleration", -3.0, 3.0),
];

fn role() -> Role {
    let helm = |action: ActionSpec, rudder: f32| ActionSpec { controls: vec![rudder], ..action };
    let actions = vec![
        helm(ActionSpec::on_arrow("midships", Compass::South), 0.0),
        helm(ActionSpec::new("windward-20"), 20.0),
        helm(ActionSpec::on_arrow("windward-5", Compass::West), 5.0),
        helm(ActionSpec::on_arrow("leeward-5", Compass::North), -5.0),
        helm(ActionSpec::on_arrow("leeward-10", Compass::East), -10.0),
        helm(ActionSpec::new("leeward-20"), -20.0),
    ];
    let controls = vec![Control { name: "rudder".into(), low: -MOST_RUDDER, high: MOST_RUDDER }];
    Role {
        controls,
        ..Role::new(
            "helmsman",
            SENSES.map(|(name, low, high)| Sense::number(name, low, high)).into(),
            actions,
        )
    }
}

pub fn build(spec: WorldSpec<'_>, _stream: &mut Stream) -> Result<Box<dyn World>> {
    let params = spec.setup::<()>().and(spec.params::<SailingParams>())?;
    Ok(Box::new(Sailing {
        params,
        roles: Arc::new([role()]),
        boat: Boat::on_course(),
        weather: Weather::default(),
        errors: Window::default(),
    }))
}

pub fn restore(payload: Payload<'_>) -> Result<Box<dyn World>> {
    let (params, boat, weather, errors): (SailingParams, Boat, Weather, Vec<u32>) = payload.parse()?;
    Error::unless(boat.is_sound() && weather.is_sound(), "the boat or the weather is out of range")?;
    Ok(Box::new(Sailing { params, roles: Arc::new([role()]), boat, weather, errors: errors.into() }))
}

impl Sailing {
    fn counters(&self) -> Vec<Counter> {
        vec![
            Gravity::Notable.counter(self.weather.swell > 0.3, "A big wave comes."),
            Gravity::Notable.counter(self.weather.gust > 1.0, "A gust comes."),
            Gravity::Notable.counter(self.weather.gust < -1.0, "The wind drops."),
        ]
    }
}

impl World for Sailing {
    capabilities!(Drawing, Metrics, Editing, Params, Storage);

    fn roles(&self) -> &[Role] {
        self.roles.as_ref()
    }

    fn bodies(&self) -> Vec<Body> {
        vec![Body { name: "helmsman".into(), role: 0 }]
    }

    fn sense(&self, _agent: AgentId, senses: &mut Senses) {
        let Boat { compass, turn, heel, roll, speed, acceleration, .. } = self.boat;
        let readings = [compass, self.boat.trim(&self.weather), heel, roll, turn, speed, acceleration];
        senses.readings.extend(
            readings.into_iter().zip(SENSES).map(|(it, (_, low, high))| Reading::Number(it.clamp(low, high))),
        );
    }

    fn position(&self, _agent: AgentId) -> Point {
        drawing::CENTRE
    }

    fn step(&mut self, seats: &mut [Seat], stream: &mut Stream) -> Result<()> {
        let Some(seat) = seats.first_mut() else { return Ok(()) };
        let rudder =
            self.roles[0].controls_of(&seat.action).first().copied().filter(|it| it.abs() <= MOST_RUDDER);
        self.weather.advance(stream);
        self.boat.advance(
            self.params.boat,
            self.params.wind,
            self.params.waves,
            &self.weather,
            rudder.unwrap_or(0.0),
        );
        let error = self.boat.compass.abs();
        self.errors.push((100.0 * error) as u32);
        seat.outcome.reward = (1.0 - error / 10.0).max(0.0);
        if error > LOST {
            seat.outcome = Outcome::ending(0.0);
        }
        Ok(())
    }

    fn restart(&mut self, _ended: &[AgentId], _stream: &mut Stream) -> Result<()> {
        self.boat = Boat::on_course();
        Ok(())
    }

    fn pace(&self) -> u32 {
        10
    }

    fn notes(&self) -> Vec<String> {
        vec!["From above, with its angle to the course doubled, and from astern. The wind is from the left, and heel turns the boat that way. `:set world.boat=dinghy` changes boats.".into()]
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|Counters| Some(self.counters()));
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + 2400
    }
}

impl Drawing for Sailing {
    fn looks(&self) -> Vec<Look> {
        looks::all()
    }

    fn scene(&self, _focus: AgentId) -> Scene {
        self.draw()
    }

    fn tile(&self, tile: Tile) -> Look {
        self.look(tile)
    }
}

impl Metrics for Sailing {
    fn metrics(&self) -> &[Metric] {
        &METRICS
    }

    fn metric(&self, name: &str) -> Option<f64> {
        match name {
            "heading_error" => self.errors.mean().map(|hundredths| hundredths / 100.0),
            "since_surprise" => Some(self.weather.since_surprise.into()),
            _ => None,
        }
    }

    fn running_total(&self, name: &str) -> Option<Total> {
        (name == "heading_error").then(|| self.errors.total().scaled(0.01))
    }
}

impl Editing for Sailing {
    fn poking(&self) -> Option<&str> {
        Some("a gust")
    }

    fn poke(&mut self) {
        self.weather.begin_gust(4.0, 60);
    }
}

impl Params for Sailing {
    fn list(&self) -> Vec<Param> {
        self.params.list()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        self.params.set(name, value).map(|()| self.weather.since_surprise = 0)
    }
}

impl Storage for Sailing {
    fn store(&self) -> Result<Stored> {
        KIND.store(&(&self.params, self.boat, self.weather, self.errors.counts()))
    }
}
