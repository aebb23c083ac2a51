//! What a grid world tells a person: about itself, about likely mistakes, and about the last step.

use super::GridWorld;
use super::play::Event;
use super::rule::{Effect, Rule};
use super::senses::MOST_THING_SENSES;
use super::solver::MOST_STATES;
use super::things::Things;
use crate::engine::{capitalised, counted, figure, listed};

impl GridWorld {
    pub(super) fn describe_world(&self) -> Vec<String> {
        let map = &self.board().level().fixed;
        let levels = match self.game.levels.len() {
            1 => String::new(),
            count => format!(", in level {} of {count}", self.state.level + 1),
        };
        let mut notes =
            vec![format!("{} x {} tiles{levels}.", map.width(), map.height()), self.describe_solution()];
        notes.extend(self.describe_omissions());
        notes.extend(self.warnings().iter().map(|warning| capitalised(warning) + "."));
        notes.extend(self.game.rules.iter().map(|rule| format!("Rule: {}.", rule.text)));
        notes
    }

    /// What an author may have left out by mistake, or on purpose.
    fn describe_omissions(&self) -> impl Iterator<Item = String> {
        let game = &self.game;
        let is_placed = game.conducts[0]
            .at_start
            .iter()
            .any(|&rule| game.rules[rule].effects.iter().any(|it| matches!(it, Effect::Teleport(_))));
        let is_random = self.board().level().starts[0].is_empty() && !is_placed;
        let start =
            is_random.then(|| "The map has no `start`, so the agent begins on random floor.".to_owned());
        let words = game.rules.iter().flat_map(|rule| rule.text.split([' ', ':', ',', '.']));
        let named = words.fold(Things::NONE, |named, word| named | game.legend.find(word));
        let scenery: Vec<&str> =
            (game.legend.all() - named).iter().map(|thing| game.legend.name(thing)).collect();
        let scenery = (!scenery.is_empty())
            .then(|| format!("No rule names {}, so the agent can walk there.", listed(&scenery)));
        start.into_iter().chain(scenery)
    }

    fn describe_solution(&self) -> String {
        let Some(solution) = self.solution() else {
            return match self.game.cast.len() {
                1 => format!(
                    "No optimum is worked out: that takes few starts, and {MOST_STATES} states at most."
                ),
                _ => "No optimum is worked out, since it depends on the other agents' minds.".to_owned(),
            };
        };
        let states = counted(solution.states as u64, "state");
        let Some(best) = solution.best else {
            return format!("{states}, but too many steps to find the optimum.");
        };
        let success = best.steps_to_goal().map_or_else(String::new, |steps| {
            format!(", and succeeds in {:.0}% of episodes, in {} steps", 100.0 * best.success, figure(steps))
        });
        format!("{states}. The best play earns {}{success}.", figure(best.reward))
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let hidden = |(later, earlier): (&Rule, &Rule)| {
            format!("the rule `{}` never applies, since `{}` comes first", later.text, earlier.text)
        };
        let mut warnings: Vec<String> = self.game.hidden_rules().map(hidden).collect();
        if self.design.sensors.iter().any(|sensors| !sensors.is_complete) {
            warnings.push(format!(
                "there are more things than {MOST_THING_SENSES} senses can tell of, so some states look alike; \
                 `senses: [\"view\"]` may suit better"
            ));
        }
        warnings.extend(self.goal_warning());
        warnings
    }

    pub(super) fn goal_warning(&self) -> Option<String> {
        let has_goal = self.game.rules.iter().any(Rule::is_goal);
        let solution = has_goal.then(|| self.solution())??;
        let limit = self.params.step_limit;
        match (solution.fewest_steps, solution.hopeless_starts) {
            (None, _) => Some("the goal cannot be reached".to_owned()),
            (Some(steps), _) if steps > limit => Some(format!(
                "the goal cannot be reached in time: it takes {steps} steps, and `step_limit` is {limit}"
            )),
            (_, 0) => None,
            (_, count) => {
                Some(format!("the goal cannot be reached from {count} of the {} starts", solution.starts))
            }
        }
    }

    pub(super) fn explain_step(&self, agent: usize) -> Option<String> {
        let sentence = |&(_, event): &(usize, Event)| match event {
            Event::Slipped(way) => format!("It slipped {}.", way.in_words()),
            Event::Applied(rule) => format!("The world's rule: {}.", self.game.rules[rule].text),
            Event::Lacked => "It did not carry enough for that.".to_owned(),
            Event::Stopped => "The way was blocked.".to_owned(),
            Event::Met(other) => format!("It met {}.", self.game.agent_name(other)),
            Event::PushFailed => "There was no room to push.".to_owned(),
        };
        let own: Vec<String> =
            self.report.events.iter().filter(|(whose, _)| *whose == agent).map(sentence).collect();
        (!own.is_empty()).then(|| own.join(" "))
    }
}
