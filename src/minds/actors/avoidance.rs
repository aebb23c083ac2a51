//! Avoiding others by foreseeing collisions (Paris, Pettré and Donikian 2007): everyone is taken to keep
//! going as they are, and of the steps that it could take it picks the least costly.

use crate::bodies::Seen;
use crate::bodies::citizen::Person;
use crate::engine::{Compass, Point, Sighting, Stream};

/// What passing right through someone now costs, against 1 for standing still instead of walking.
const COLLISION: f32 = 12.0;
/// It would a little rather pass on the right, so that two who meet head on do not mirror each other.
const KEEPING_RIGHT: f32 = 0.05;
/// It would rather go round someone than stand and wait for them.
const HALTING: f32 = 0.5;
/// Each step costs up to this much more, by chance, so that two in the same plight do not act as one.
const WHIM: f32 = 0.2;

#[derive(Clone, Copy, Debug)]
pub struct Foresight {
    pub ticks: f32,
    /// How far from others it wants to stay, in tiles.
    pub room: f32,
}

/// The nearest that someone will come, and after how many ticks.
#[derive(Clone, Copy, Debug)]
pub struct Encounter {
    pub gap: f32,
    pub ticks: f32,
}

impl Foresight {
    /// Those who will come too near if it keeps to a step.
    pub fn encounters(self, step: Point, people: &[Sighting]) -> impl Iterator<Item = Encounter> {
        let encounter = move |person: Person| {
            let at = Point::new(person.x, person.y);
            let closing = Point::new(person.step_x, person.step_y) - step;
            let ticks = (-at.dot(closing) / closing.dot(closing).max(1e-9)).min(self.ticks).max(1.0);
            Encounter { gap: (at + closing * ticks).length(), ticks }
        };
        Person::among(people).map(encounter).filter(move |it| self.ticks > 0.0 && it.gap < self.room)
    }

    pub fn danger(self, step: Point, people: &[Sighting]) -> f32 {
        self.encounters(step, people).map(|it| COLLISION * (1.0 - it.gap / self.room) / it.ticks.sqrt()).sum()
    }

    /// The wanted step, unless it foresees a collision; then the cheapest, with its cost.
    pub fn choose(
        self,
        wanted: Point,
        pace: f32,
        free: [bool; 8],
        people: &[Sighting],
        stream: &mut Stream,
    ) -> (Point, f32) {
        let danger = self.danger(wanted, people);
        if danger == 0.0 {
            return (wanted, 0.0);
        }
        let swerves = [-45.0, -22.5, 22.5, 45.0].map(|degrees| wanted.turned(degrees));
        let others = Compass::ALL
            .into_iter()
            .flat_map(|way| [1.0, 0.5].map(|share| way.unit() * (pace * share)))
            .chain(swerves);
        let steps =
            others.filter(|&step| free[Compass::of(step) as usize]).chain([wanted * 0.5, Point::default()]);
        let cost = |step: Point| {
            let halting = HALTING * f32::from(step == Point::default() && step != wanted);
            let is_leftward = wanted.across().dot(step) < 0.0;
            (step - wanted).length() / pace
                + KEEPING_RIGHT * f32::from(is_leftward)
                + halting
                + self.danger(step, people)
        };
        steps
            .map(|step| (step, cost(step) + WHIM * stream.unit()))
            .fold((wanted, danger), |best, other| if other.1 < best.1 { other } else { best })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_swerves_for_someone_who_is_coming_and_not_for_someone_who_is_leaving() {
        let person = |step_x: f32| [Person { x: 2.0, y: 0.0, step_x, step_y: 0.0 }.seen(0)];
        let foresight = Foresight { ticks: 8.0, room: 0.7 };
        let wanted = Point::new(0.25, 0.0);
        let met: Vec<_> = foresight.encounters(wanted, &person(-0.25)).map(|it| (it.gap, it.ticks)).collect();
        assert_eq!(met, [(0.0, 4.0)]);
        let (step, _) = foresight.choose(wanted, 0.25, [true; 8], &person(-0.25), &mut Stream::new(0, 0));
        assert!(
            step.y != 0.0 && foresight.encounters(step, &person(-0.25)).all(|it| it.gap > 0.5),
            "{step:?}"
        );
        assert_eq!(
            foresight.choose(wanted, 0.25, [true; 8], &person(0.25), &mut Stream::new(0, 0)),
            (wanted, 0.0)
        );
    }
}
