//! The lights. Traffic from north and south has its turn, then that from east and west, then all the
//! walkers, and after each there is time to clear the way.

use super::City;
use super::ground::Crossing;
use super::track::Track;
use crate::engine::Compass;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    UpAndDown,
    Between,
    Sideways,
    Clearing,
    Walking,
}

impl City {
    fn phase(&self, crossing: Crossing) -> Phase {
        let drive = self.params.drive_ticks;
        let walk = self.params.walk_ticks;
        let clear = self.params.clear_ticks;
        let phases = [
            (Phase::UpAndDown, drive),
            (Phase::Between, clear / 2),
            (Phase::Sideways, drive),
            (Phase::Clearing, clear),
            (Phase::Walking, walk),
            (Phase::Clearing, clear * 3 / 4),
        ];
        let cycle: u32 = phases.iter().map(|(_, ticks)| ticks).sum();
        let mut into = ((self.clock + u64::from(crossing.lead)) % u64::from(cycle)) as u32;
        let is_now = |(_, ticks): &(Phase, u32)| into.checked_sub(*ticks).map(|rest| into = rest).is_none();
        phases.into_iter().find(is_now).map_or(Phase::Clearing, |(phase, _)| phase)
    }

    pub(super) fn is_red_for_walkers(&self, crossing: Crossing) -> bool {
        self.phase(crossing) != Phase::Walking
    }

    /// The first crossing within so many steps of a walker's way, or of straight ahead if it has no way.
    pub(super) fn crossing_ahead(&self, track: &Track, steps: usize) -> Option<Crossing> {
        let straight = (1..)
            .map(|step| track.on().moved(track.heading(), step))
            .take(if track.steps.len() > 1 { 0 } else { steps });
        let way = track.ahead().map(|(tile, _)| tile).chain(straight);
        way.take(steps).find_map(|tile| self.ground.crossing(tile))
    }

    /// Whether a walker is on the sidewalk, with a red light just ahead.
    pub(super) fn is_held_by_a_light(&self, track: &Track) -> bool {
        const NEAR: usize = 4;
        !self.ground.at(track.on()).surface.is_road()
            && self.crossing_ahead(track, NEAR).is_some_and(|crossing| self.is_red_for_walkers(crossing))
    }

    /// For the street that the crossing lies on.
    pub(super) fn is_red_for_vehicles(&self, crossing: Crossing) -> bool {
        match (self.phase(crossing), crossing.inward) {
            (Phase::Clearing | Phase::Walking, _) | (Phase::Between, Some(_)) => true,
            (_, None) => false,
            (phase, Some(way)) => (phase == Phase::UpAndDown) != way.is_along(Compass::North),
        }
    }
}
