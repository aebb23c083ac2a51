//! The site with its objects and their states, the team, and the tutor's help.

use super::help::Help;
use super::senses::AT_HAND;
use super::{Workplace, looks};
use crate::engine::{AgentId, Compass, Look, Palette, Point, Scene, Sprite, Tile};

impl Workplace {
    pub(super) fn look(&self, tile: Tile) -> Look {
        match self.site.map.get(tile) {
            Some(_) if self.is_fenced_off(tile) => looks::FENCED_OFF,
            Some(&look) if self.help() != Some(Help::Hide) => look,
            _ => Look::VOID,
        }
    }

    fn caption(&self) -> String {
        let objects = self.site.objects();
        let learner = &self.run.workers[0];
        let object = |step: usize| &objects.list[objects.affordances[step].object].name;
        let help = match (self.help(), self.hint()) {
            (Some(Help::Encourage), _) => Some("Well done. Carry on.".to_owned()),
            (Some(Help::Explain), Some(step)) => Some(self.explanation(step)),
            (Some(Help::Perform), Some(step)) => Some(format!("Watch me {}.", objects.in_words(step))),
            (Some(Help::Restrict), Some(step)) => Some(format!("Keep to the {}.", object(step))),
            (_, Some(step)) => Some(format!("Look at the {}.", object(step))),
            _ => None,
        };
        let refused = self.run.refused.map(|asked| format!("Refused: {}.", objects.in_words(asked)));
        let keys = (2..)
            .zip(self.site.at_hand(learner.at).take(AT_HAND))
            .map(|(key, it)| format!("{key} {}", objects.affordances[it].verb));
        let keys: Vec<String> = keys.collect();
        let status = match learner.task {
            Some((step, _)) => format!("The learner goes to {}.", objects.in_words(step)),
            None if keys.is_empty() => "The learner is between steps.".to_owned(),
            None => format!("The learner is between steps. If you drive: {}.", keys.join(", ")),
        };
        refused
            .into_iter()
            .chain(help.map(|help| format!("Tutor: \"{help}\"")))
            .chain([status])
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The step that the learner's body is carrying out.
    pub(super) fn account(&self, agent: AgentId) -> Option<String> {
        let (step, _) = self.run.workers[0].task.filter(|_| agent.0 == 0)?;
        Some(format!("The step under way is to {}.", self.site.objects().in_words(step)))
    }

    pub(super) fn draw(&self) -> Scene {
        let objects = self.site.objects();
        let hides = self.help() == Some(Help::Hide);
        let wanted = self.hint().map(|step| objects.affordances[step].object);
        let mut scene = Scene::new(self.site.map.width(), self.site.map.height());
        scene.caption = Some(self.caption());
        for (index, object) in
            objects.list.iter().enumerate().filter(|(index, _)| !hides || wanted == Some(*index))
        {
            let is_lit = wanted == Some(index) && self.help() == Some(Help::Highlight);
            let text = format!("{} {}", object.name, objects.state(index, self.run.states[index]))
                .trim_end()
                .to_owned();
            let (text, look) =
                if is_lit { (text.to_uppercase(), looks::HIGHLIGHTED) } else { (text, looks::OBJECT) };
            let beside = object.tile().toward(Compass::East);
            scene.rectangle(object.tile().into(), Point::new(1.0, 1.0), looks::BENCH);
            scene.write(
                Point::from(beside) + Point::new(0.0, 0.5),
                format!(" {text}"),
                if is_lit { Palette::Highlight } else { Palette::Paint },
            );
            scene.sprites.push(Sprite::new(object.tile().into(), look));
        }
        for (part, worker) in
            self.run.workers.iter().enumerate().rev().filter(|(part, _)| !hides || *part == 0)
        {
            let initial =
                self.site.procedure.parts[part].chars().next().filter(|it| part > 0 && it.is_ascii());
            let (agent, look) = if part == 0 { (0, looks::LEARNER) } else { (part + 1, looks::CREW) };
            if let Some((step, _)) = worker.task.filter(|_| part == 0) {
                scene.line(
                    [worker.at.centre(), objects.list[objects.affordances[step].object].tile().centre()],
                    looks::TASK,
                );
            }
            scene.sprites.push(Sprite {
                doing: Some(worker.task.map_or("waits", |_| "works")),
                badge: initial.map(|it| it.to_ascii_uppercase()),
                ..Sprite::of(AgentId(agent), worker.at.into(), look)
            });
        }
        scene
    }
}
