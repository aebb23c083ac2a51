//! The city on the map: heights, lights, bodies, and the view of the agent in focus.

use super::ground::Surface;
use super::scene::KERB;
use super::sight::{self, Eye};
use super::track::Track;
use super::traffic::LOOKS;
use super::{City, Who};
use crate::engine::{AgentId, Compass, Mark, Meaning, Scene, Sprite, Tile};

pub const LEGEND: &str = "Digits are ground above the sidewalk, in quarters of a metre. Walls and buildings \
    are fuller the higher they are. R and G are the walkers' lights, ! is the errand, and ∘ is what the \
    agent sees.";

impl City {
    pub(super) fn meaning(&self, tile: Tile) -> Meaning {
        let Some(cell) = self.ground.cells.get(tile) else { return Meaning::Void };
        let crossing =
            |way: Compass| self.ground.crossing(tile.toward(way)).filter(|it| it.across.is_along(way));
        match (cell.surface, ((cell.height - KERB) * 4.0).round() as u8) {
            (Surface::Street, _) => Meaning::Void,
            (Surface::Crossing, _) => Meaning::Crossing,
            (Surface::Wall | Surface::Building, _) => Meaning::Solid(
                [1.4, 4.0, 8.0, 14.0].iter().filter(|&&metres| cell.height >= metres).count() as u8,
            ),
            (Surface::Lawn, _) => Meaning::Grass,
            (Surface::Sidewalk, 0) => match Compass::STRAIGHT.into_iter().find_map(crossing) {
                Some(crossing) if self.is_red_for_walkers(crossing) => Meaning::RedLight,
                Some(_) => Meaning::GreenLight,
                None => Meaning::Floor,
            },
            (_, quarters) => Meaning::Raised(quarters),
        }
    }

    pub(super) fn draw(&self, focus: AgentId) -> Scene {
        let arrow = |track: &Track| Some(['↑', '→', '↓', '←'][track.heading() as usize / 2]);
        let sprite = |agent: AgentId| {
            let track = self.track(agent);
            let meaning = match self.who(agent) {
                Who::Vehicle(_) => Meaning::Vehicle,
                Who::Walker(0) => Meaning::Agent,
                Who::Walker(_) => Meaning::Pedestrian,
            };
            let badge = arrow(track).filter(|_| meaning != Meaning::Pedestrian || agent == focus);
            Sprite { badge, ..Sprite::of(agent, track.position(), meaning) }
        };
        let (track, sensed) = (self.track(focus), |tile| Mark { tile, meaning: Meaning::Sensed });
        let marks = match self.who(focus) {
            Who::Vehicle(_) => track.ahead().take(LOOKS).map(|(tile, _)| sensed(tile)).collect(),
            Who::Walker(_) => {
                let eye = Eye::of(track, &self.ground);
                let seen =
                    self.cone.iter().filter(|line| eye.sees(line, sight::VEHICLE)).map(|line| eye.end(line));
                let seen = seen.filter(|&tile| {
                    !matches!(self.ground.at(tile).surface, Surface::Wall | Surface::Building)
                });
                seen.map(sensed).collect()
            }
        };
        let errand = match self.who(focus) {
            Who::Walker(index) => Some(self.walkers[index].goal.centre()),
            Who::Vehicle(_) => None,
        };
        let errand = errand.map(|at| Sprite { at, meaning: Meaning::Notable, agent: None, badge: None });
        let bodies = (0..self.walkers.len() + self.vehicles.len()).map(AgentId).map(sprite);
        let (width, height) = (self.ground.cells.width(), self.ground.cells.height());
        Scene {
            width,
            height,
            sprites: errand.into_iter().chain(bodies).collect(),
            marks,
            ..Scene::default()
        }
    }
}
