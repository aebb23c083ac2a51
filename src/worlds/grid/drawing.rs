//! A grid world's map.

use super::rule::Rule;
use super::senses::Viewer;
use super::{GridWorld, looks};
use crate::engine::{AgentId, Drawing, Look, Point, Scene, Senses, Sprite, Tile, figure, listed};

impl GridWorld {
    fn caption(&self, agent: usize) -> String {
        let legend = &self.game.legend;
        let episode = &self.record.episode;
        let carried =
            legend.things.iter().zip(&self.state.actors[agent].carried).filter(|(_, count)| **count > 0);
        let carried: Vec<String> = carried
            .map(|(name, count)| if *count == 1 { (*name).to_owned() } else { format!("{count} {name}") })
            .collect();
        let mut parts =
            vec![format!("step {}", episode.steps), format!("earned {}", figure(episode.returns[agent]))];
        parts.extend((!carried.is_empty()).then(|| format!("has {}", listed(&carried))));
        parts.extend(
            legend.counters.iter().zip(&self.state.counters).map(|((name, _), it)| format!("{name} {it}")),
        );
        parts.join(" · ")
    }
}

impl Drawing for GridWorld {
    fn looks(&self) -> Vec<Look> {
        let mut all = self.design.looks.on_the_map();
        all.extend((!self.game.fences.is_empty()).then_some(looks::FENCE));
        all.extend(self.design.sensors.iter().any(|sensors| sensors.look_around()).then_some(looks::SENSED));
        all
    }

    fn scene(&self, focus: AgentId) -> Scene {
        let map = &self.board().level().fixed;
        let mut scene = Scene::new(map.width(), map.height());
        scene.mark(
            self.design.sensors[self.game.cast[focus.0]].tiles_in_sight(self.viewer(focus.0)),
            looks::SENSED,
        );
        scene
            .fences
            .extend(self.game.fences.iter().filter(|tiles| tiles.iter().all(|&tile| map.contains(tile))));
        for (agent, actor) in self.state.actors.iter().enumerate().filter(|(_, actor)| actor.is_present) {
            let look = self.design.looks.all[self.design.looks.of_role(self.game.cast[agent])];
            let badge = self.game.conduct(agent).faces.then(|| actor.facing.arrow());
            scene.sprites.push(Sprite { badge, ..Sprite::of(AgentId(agent), Point::from(actor.at), look) });
        }
        scene.caption = Some(self.caption(focus.0));
        scene
    }

    fn tile(&self, tile: Tile) -> Look {
        let looks = &self.design.looks;
        self.board().things(tile).map_or(Look::VOID, |things| looks.all[looks.of_things(&self.game, things)])
    }

    fn describe(&self, tile: Tile) -> Option<String> {
        let things = self.board().things(tile)?;
        let names: Vec<&str> = things.iter().map(|thing| self.game.legend.name(thing)).collect();
        (names.len() > 1 || things.overlaps(self.game.legend.regions))
            .then(|| format!("holds {}", listed(&names)))
    }

    fn sense_at(&self, agent: AgentId, at: Tile, senses: &mut Senses) -> bool {
        let ends_here = |rule: &Rule| rule.always_ends() && self.board().holds(at, rule.things());
        let can_stand = self.board().is_open(at) && !self.game.rules.iter().any(ends_here);
        if can_stand {
            let viewer = Viewer { at, ..self.viewer(agent.0) };
            self.design.sensors[self.game.cast[agent.0]].read(viewer, &mut senses.readings);
        }
        can_stand
    }
}
