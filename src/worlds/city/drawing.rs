//! The city on the map: heights, lights, bodies, and the view of the agent in focus.

use super::ground::Surface;
use super::scene::KERB;
use super::sight::{self, Eye};
use super::track::Track;
use super::traffic::LOOKS;
use super::{City, Who};
use crate::engine::{AgentId, Compass, Mark, Meaning, Scene, Sprite, Tile, World};

pub const LEGEND: &str = "Digits are ground above the sidewalk, in quarters of a metre. Walls and buildings \
    are fuller the higher they are. R and G are the walkers' lights, ! is the errand, and ∘ is what the \
    agent sees. ■ is a vehicle, p a pedestrian, c a citizen, with * while it does as asked, and □ an object.";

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

    fn sprite(&self, agent: AgentId, focus: AgentId) -> Option<Sprite> {
        let arrow = |track: &Track| Some(['↑', '→', '↓', '←'][track.heading() as usize / 2]);
        let (meaning, badge) = match self.who(agent) {
            Who::Vehicle(index) => (Meaning::Vehicle, arrow(&self.vehicles[index].track)),
            Who::Walker(0) => (Meaning::Agent, arrow(&self.walkers[0].track)),
            Who::Walker(index) => {
                (Meaning::Pedestrian, arrow(&self.walkers[index].track).filter(|_| agent == focus))
            }
            Who::Citizen(index) => (Meaning::Citizen, self.troupe.citizens[index].badge()),
            Who::Director => (Meaning::Citizen, self.troupe.followed().filter(|_| agent == focus)?.1.badge()),
        };
        // Whoever waits at a light must not hide it.
        let badge = badge.or(match self.meaning(self.position(agent).tile()) {
            Meaning::RedLight => Some('R'),
            Meaning::GreenLight => Some('G'),
            _ => None,
        });
        Some(Sprite { badge, ..Sprite::of(agent, self.position(agent), meaning) })
    }

    fn in_view(&self, track: &Track) -> Vec<Tile> {
        let eye = Eye::of(track, &self.ground);
        let seen = self.cone.iter().filter(|line| eye.sees(line, sight::VEHICLE)).map(|line| eye.end(line));
        seen.filter(|&tile| !matches!(self.ground.at(tile).surface, Surface::Wall | Surface::Building))
            .collect()
    }

    pub(super) fn draw(&self, focus: AgentId) -> Scene {
        let of_citizen = |index: usize| {
            (self.troupe.citizens[index].route.iter().copied().collect(), None, Some(self.news_of(index)))
        };
        let (marked, errand, caption): (Vec<Tile>, _, _) = match self.who(focus) {
            Who::Vehicle(index) => {
                (self.vehicles[index].track.ahead().take(LOOKS).map(|it| it.0).collect(), None, None)
            }
            Who::Walker(index) => {
                (self.in_view(&self.walkers[index].track), Some(self.walkers[index].goal), None)
            }
            Who::Citizen(index) => of_citizen(index),
            Who::Director => self.troupe.followed().map(|(index, _)| of_citizen(index)).unwrap_or_default(),
        };
        let thing = |tile: Tile, meaning, badge| Sprite { at: tile.centre(), meaning, agent: None, badge };
        let initial = |name: &str| name.chars().next().filter(char::is_ascii);
        let objects =
            self.lore.objects.list.iter().map(|it| thing(it.tile(), Meaning::Fixture, initial(&it.name)));
        let agents = self.walkers.len() + self.vehicles.len() + self.troupe.citizens.len() + 1;
        let bodies = (0..agents).filter_map(|agent| self.sprite(AgentId(agent), focus));
        Scene {
            width: self.ground.cells.width(),
            height: self.ground.cells.height(),
            sprites: objects
                .chain(errand.map(|it| thing(it, Meaning::Notable, None)))
                .chain(bodies)
                .collect(),
            marks: marked.into_iter().map(|tile| Mark { tile, meaning: Meaning::Sensed }).collect(),
            caption,
            ..Scene::default()
        }
    }
}
