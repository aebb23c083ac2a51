//! The weather, and how a boat answers it. Angles are in degrees, and positive toward the wind.

use serde::{Deserialize, Serialize};

use crate::engine::Stream;
use crate::engine::params::words;

/// In seconds.
pub const TICK: f32 = 0.1;
pub const MOST_RUDDER: f32 = 30.0;
/// The course lies this far off the wind, and the sails are trimmed for it.
const COURSE: f32 = 60.0;
/// The wind and the speed, in metres a second, at which a design's figures hold.
const BREEZE: f32 = 7.0;
const CRUISING: f32 = 3.0;
const WAVE_SECONDS: f32 = 3.5;

words! {
    pub enum Design {
        Cruiser = "cruiser",
        Dinghy = "dinghy",
    }
}

struct Handling {
    /// The rate of turn for each degree of rudder, and for each degree of heel: the weather helm.
    rudder: f32,
    weather_helm: f32,
    /// The seconds that it takes to answer in yaw, and in speed.
    yaw_lag: f32,
    speed_lag: f32,
    heel: f32,
    /// In radians a second.
    roll_frequency: f32,
    speed: f32,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Weather {
    /// What a gust or a lull adds to the wind, what it is going to, and the ticks that it has left.
    pub gust: f32,
    peak: f32,
    lasts: u32,
    pub shift: f32,
    /// In turns.
    pub phase: f32,
    /// What is left of a big wave, from 1 to 0.
    pub swell: f32,
    /// The ticks since a gust, a lull or a big wave came.
    pub since_surprise: u32,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Boat {
    /// Off the course.
    pub compass: f32,
    pub turn: f32,
    pub heel: f32,
    pub roll: f32,
    pub speed: f32,
    pub acceleration: f32,
    pub rudder: f32,
}

impl Design {
    fn handling(self) -> Handling {
        match self {
            Self::Cruiser => Handling {
                rudder: 0.6,
                weather_helm: 0.15,
                yaw_lag: 1.2,
                speed_lag: 6.0,
                heel: 15.0,
                roll_frequency: 1.6,
                speed: 3.2,
            },
            Self::Dinghy => Handling {
                rudder: 0.6,
                weather_helm: 0.42,
                yaw_lag: 0.6,
                speed_lag: 3.0,
                heel: 17.0,
                roll_frequency: 2.6,
                speed: 3.4,
            },
        }
    }
}

impl Weather {
    pub fn begin_gust(&mut self, peak: f32, lasts: u32) {
        self.peak = peak;
        self.lasts = lasts;
        self.since_surprise = 0;
    }

    /// Gusts and lulls come about every 25 seconds, and big waves every 40.
    pub fn advance(&mut self, stream: &mut Stream) {
        self.since_surprise = self.since_surprise.saturating_add(1);
        self.lasts = self.lasts.saturating_sub(1);
        if self.lasts == 0 {
            self.peak = 0.0;
            if stream.chance(0.005) {
                self.begin_gust(
                    [1.0, 1.0, -0.7][stream.below(3)] * (2.0 + 2.0 * stream.unit()),
                    40 + stream.below(40) as u32,
                );
            }
        }
        if stream.chance(0.0025) {
            self.swell = 1.0;
            self.since_surprise = 0;
        }
        self.swell = if self.swell > 1e-3 { 0.95 * self.swell } else { 0.0 };
        self.gust += 0.12 * (self.peak - self.gust);
        self.shift = (0.99 * self.shift + 0.5 * stream.bell()).clamp(-30.0, 30.0);
        self.phase = (self.phase + TICK / WAVE_SECONDS).fract();
    }

    pub fn is_sound(&self) -> bool {
        [self.gust, self.peak, self.shift, self.phase, self.swell].iter().all(|it| it.abs() <= 30.0)
    }
}

impl Boat {
    pub fn on_course() -> Self {
        Self { heel: 10.0, speed: CRUISING, ..Self::default() }
    }

    /// How much further off the wind it is than its sails are set for.
    pub fn trim(&self, weather: &Weather) -> f32 {
        weather.shift - self.compass
    }

    /// The sails lose their drive as it points up, and spill wind as it heels. Heel turns it toward the wind,
    /// and lifts the rudder out of the water.
    pub fn advance(&mut self, design: Design, wind: f32, waves: f32, weather: &Weather, rudder: f32) {
        let it = design.handling();
        let upright = libm::cosf(self.heel.to_radians());
        let wave = waves * libm::sinf(weather.phase * std::f32::consts::TAU) * (1.0 + 4.0 * weather.swell);
        let breeze = (wind + weather.gust).max(0.0) / BREEZE;
        let power = breeze * breeze * ((COURSE + self.trim(weather) - 25.0) / 35.0).clamp(0.0, 1.2);
        let heeling = it.heel * power * upright * upright + 1.5 * wave - self.heel;
        self.rudder = rudder;
        self.roll = (self.roll + TICK * it.roll_frequency * (it.roll_frequency * heeling - self.roll))
            .clamp(-90.0, 90.0);
        self.heel = (self.heel + TICK * self.roll).clamp(-60.0, 60.0);
        let drag = 0.001 * rudder.abs() * self.speed + 0.5 * waves * weather.swell;
        self.acceleration = ((it.speed * libm::powf(power * upright, 0.4) - self.speed) / it.speed_lag
            - drag)
            .clamp(-3.0, 3.0);
        self.speed = (self.speed + TICK * self.acceleration).clamp(0.3, 8.0);
        let steering = it.rudder * (self.speed / CRUISING) * (self.speed / CRUISING) * rudder * upright;
        self.turn = (self.turn
            + TICK * (steering + it.weather_helm * self.heel + 1.2 * wave - self.turn) / it.yaw_lag)
            .clamp(-60.0, 60.0);
        self.compass += TICK * self.turn;
    }

    pub fn is_sound(&self) -> bool {
        [self.compass, self.turn, self.heel, self.roll, self.speed, self.acceleration, self.rudder]
            .iter()
            .all(|it| it.abs() <= 90.0)
            && self.heel.abs() <= 60.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settled(design: Design, wind: f32, steer: impl Fn(&Boat) -> f32) -> Boat {
        let mut boat = Boat::on_course();
        (0..600).for_each(|_| boat.advance(design, wind, 0.0, &Weather::default(), steer(&boat)));
        boat
    }

    #[test]
    fn left_alone_a_boat_rounds_up_and_loses_its_way() {
        let boat = settled(Design::Dinghy, 7.0, |_| 0.0);
        assert!(boat.compass > 30.0 && boat.speed < 1.0, "{boat:?}");
    }

    #[test]
    fn more_wind_means_more_heel_and_speed_and_the_dinghy_needs_more_helm() {
        let steer = |boat: &Boat| (-4.0 * boat.compass - boat.turn).clamp(-30.0, 30.0);
        let [light, fresh, dinghy] = [(Design::Cruiser, 5.0), (Design::Cruiser, 9.0), (Design::Dinghy, 9.0)]
            .map(|(it, wind)| settled(it, wind, steer));
        assert!(fresh.heel > light.heel + 10.0 && fresh.speed > light.speed);
        assert!(dinghy.rudder < 2.0 * fresh.rudder && fresh.rudder < 0.0);
    }
}
