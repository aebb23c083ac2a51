//! The board, with each ghost's behaviour, and the way of the ghost in focus.

use super::board::Food;
use super::ghosts::Behaviour;
use super::{Pacman, looks};
use crate::engine::{AgentId, Drawing, Framing, Look, Palette, Scene, Sprite, Tile, World};

impl Pacman {
    fn ghost_sprite(&self, index: usize) -> Sprite {
        let ghost = &self.game.ghosts[index];
        let agent = AgentId(index + 1);
        let is_scared = ghost.scared > 0;
        let look = if is_scared { looks::SCARED_GHOST } else { looks::GHOSTS[index % looks::GHOSTS.len()] };
        let doing = match ghost.behaviour {
            _ if ghost.waits > 0 => "waits to start",
            Some(Behaviour::Hunt) if is_scared => "flees",
            Some(Behaviour::Hunt) => "hunts",
            Some(Behaviour::Defend) => "defends",
            Some(Behaviour::Deploy) => "deploys",
            Some(Behaviour::Roam) => "roams",
            None if is_scared => "is scared",
            None => "chases",
        };
        let badge = ghost.behaviour.map(Behaviour::badge);
        Sprite { badge, doing: Some(doing), ..Sprite::of(agent, self.position(agent), look) }
    }
}

impl Drawing for Pacman {
    fn looks(&self) -> Vec<Look> {
        looks::all()
    }

    fn scene(&self, focus: AgentId) -> Scene {
        let board = self.board();
        let game = &self.game;
        let mut scene =
            Scene::new(board.width as i32, board.height() as i32).framed(Framing::Tiles, Palette::Night);
        let route = focus.0.checked_sub(1).map(|ghost| self.route(ghost)).unwrap_or_default();
        scene.mark(route.into_iter().map(|tile| board.tile(tile)), looks::ROUTE);
        if game.ghosts.iter().any(|ghost| ghost.behaviour == Some(Behaviour::Defend)) {
            scene.mark(self.richest().map(|tile| board.tile(tile)), looks::DEFENDED);
        }
        scene.sprites.extend((0..game.ghosts.len()).map(|index| self.ghost_sprite(index)));
        let pacman = looks::PACMAN[game.heading % looks::PACMAN.len()];
        scene.sprites.push(Sprite::of(AgentId(0), self.position(AgentId(0)), pacman));
        let level = u64::from(game.level) + 1;
        scene.caption = Some(format!("level {level}  lives {}  best {}", game.lives, self.record.best_score));
        scene
    }

    fn tile(&self, tile: Tile) -> Look {
        match self.board().number(tile).map(|tile| (self.board().walls[tile], self.game.food[tile])) {
            Some((true, _)) => looks::WALL,
            Some((_, Food::Pellet)) => looks::PELLET,
            Some((_, Food::Pill)) => looks::PILL,
            _ => Look::VOID,
        }
    }
}
