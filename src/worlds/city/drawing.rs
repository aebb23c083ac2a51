//! The city on the map: heights, lights, bodies, and the view of the agent in focus.

use super::ground::Surface;
use super::looks;
use super::scene::KERB;
use super::sight::{self, Eye};
use super::track::Track;
use super::traffic::LOOKS;
use super::{City, Who};
use crate::engine::{AgentId, Compass, Look, Mark, Scene, Sprite, Tile, World};

pub const LEGEND: &str = "Digits are ground above the sidewalk, in quarters of a metre. Walls and buildings \
    are fuller the higher they are. R and G are the walkers' lights, ! is the errand, and ∘ is what the \
    agent sees. ■ is a vehicle, p a pedestrian, c a citizen, with * while it does as asked, and □ an object.";

/// The heights, in metres, at which a wall or a building takes the next look.
const TALLER_FROM: [f32; 4] = [1.4, 4.0, 8.0, 14.0];

impl City {
    pub(super) fn look_of(&self, tile: Tile) -> Look {
        let Some(cell) = self.ground.cells.get(tile) else { return Look::VOID };
        let crossing =
            |way: Compass| self.ground.crossing(tile.toward(way)).filter(|it| it.across.is_along(way));
        match (cell.surface, ((cell.height - KERB) * 4.0).round() as u8) {
            (Surface::Street, _) => Look::VOID,
            (Surface::Crossing, _) => looks::CROSSING,
            (Surface::Wall | Surface::Building, _) => {
                looks::BUILT[TALLER_FROM.iter().filter(|&&metres| cell.height >= metres).count()]
            }
            (Surface::Lawn, _) => looks::LAWN,
            (Surface::Sidewalk, 0) => match Compass::STRAIGHT.into_iter().find_map(crossing) {
                Some(crossing) if self.is_red_for_walkers(crossing) => looks::RED_LIGHT,
                Some(_) => looks::GREEN_LIGHT,
                None => looks::SIDEWALK,
            },
            (_, quarters) => looks::RAISED[usize::from(quarters).min(looks::RAISED.len() - 1)],
        }
    }

    fn sprite(&self, agent: AgentId, focus: AgentId) -> Option<Sprite> {
        let arrow = |track: &Track| Some(['↑', '→', '↓', '←'][track.heading() as usize / 2]);
        let (look, badge) = match self.who(agent) {
            Who::Vehicle(index) => (looks::VEHICLE, arrow(&self.vehicles[index].track)),
            Who::Walker(0) => (looks::AVATAR, arrow(&self.walkers[0].track)),
            Who::Walker(index) => {
                (looks::PEDESTRIAN, arrow(&self.walkers[index].track).filter(|_| agent == focus))
            }
            Who::Citizen(index) => (looks::CITIZEN, self.troupe.citizens[index].badge()),
            Who::Director => (looks::CITIZEN, self.troupe.followed().filter(|_| agent == focus)?.1.badge()),
        };
        // Whoever waits at a light must not hide it.
        let badge = badge.or(match self.look_of(self.position(agent).tile()) {
            looks::RED_LIGHT => Some('R'),
            looks::GREEN_LIGHT => Some('G'),
            _ => None,
        });
        Some(Sprite { badge, ..Sprite::of(agent, self.position(agent), look) })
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
        let thing = |tile: Tile, look, badge| Sprite { at: tile.centre(), look, agent: None, badge };
        let initial = |name: &str| name.chars().next().filter(char::is_ascii);
        let objects =
            self.knowledge.objects.list.iter().map(|it| thing(it.tile(), looks::OBJECT, initial(&it.name)));
        let agents = self.walkers.len() + self.vehicles.len() + self.troupe.citizens.len() + 1;
        let bodies = (0..agents).filter_map(|agent| self.sprite(AgentId(agent), focus));
        Scene {
            width: self.ground.cells.width(),
            height: self.ground.cells.height(),
            sprites: objects.chain(errand.map(|it| thing(it, looks::ERRAND, None))).chain(bodies).collect(),
            marks: marked.into_iter().map(|tile| Mark { tile, look: looks::SEEN }).collect(),
            caption,
            ..Scene::default()
        }
    }
}
