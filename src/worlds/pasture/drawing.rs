//! The field, with the grass as shade, the pen, and the animals.

use super::field::Ground;
use super::{FIRST_SHEEP, GRAZING_SPEED, Pasture, looks};
use crate::engine::{AgentId, Compass, Drawing, Framing, Look, Palette, Point, Scene, Sprite, Tile};

impl Pasture {
    fn sprite(&self, agent: usize, focus: AgentId) -> Sprite {
        let animal = &self.animals[agent];
        let is_running = animal.speed > 2.0 * GRAZING_SPEED;
        let sheep = if is_running { looks::RUNNING_SHEEP } else { looks::SHEEP };
        let look = [looks::DOG, looks::SHEPHERD].get(agent).copied().unwrap_or(sheep);
        let shows_heading = is_running && (agent < FIRST_SHEEP || agent == focus.0);
        let badge = shows_heading.then(|| Compass::of(animal.ahead).arrow());
        Sprite { badge, ..Sprite::of(AgentId(agent), animal.at, look) }
    }
}

impl Drawing for Pasture {
    fn looks(&self) -> Vec<Look> {
        looks::all()
    }

    fn scene(&self, focus: AgentId) -> Scene {
        let (width, height) = self.field.map_size();
        let mut scene = Scene::new(width, height).framed(Framing::Field, Palette::Floor);
        let half_pen = self.field.pen as f32 / 2.0;
        scene.title(self.field.gate() + Point::new(half_pen - 0.5, 1.5 - half_pen), "pen", Palette::Paint);
        scene.sprites.push(Sprite::new(self.field.guard_point(), looks::GUARD_POINT));
        scene.sprites.extend((0..self.animals.len()).rev().map(|agent| self.sprite(agent, focus)));
        scene.mood = Some(looks::FEAR);
        scene.caption = self.told_to_stay.then(|| "The dog has been told to stay.".to_owned());
        scene
    }

    fn tile(&self, tile: Tile) -> Look {
        match self.field.ground(tile) {
            Ground::Grass if self.grass.at(tile) > 0.7 => looks::GRASS,
            Ground::Grass if self.grass.at(tile) > 0.3 => looks::SHORT_GRASS,
            Ground::Grass => looks::BARE,
            Ground::Verge => Look::VOID,
            Ground::Pen => looks::PEN,
            Ground::Fence => looks::FENCE,
            Ground::Rock => looks::ROCK,
        }
    }
}
