//! Puts a walker's decision into words and tables, from the numbers that it has just left behind.

use super::super::rule::Rule;
use super::behaviour::Behaviour;
use super::{Selection, Steering};
use crate::engine::{
    Bar, Choice, Contest, Depth, FuzzySet, History, Section, Senses, Shape, Table, TableRow, Tile, Why, share,
};
use crate::minds::fuzzy::selection::Standing;
use crate::minds::fuzzy::sets::sets;
use crate::minds::walker::guide::Advice;
use crate::minds::walker::{Pose, looks};

fn in_words(turn: f64) -> String {
    match turn.round() {
        0.0 => "straight on".into(),
        turn => format!("{} degrees {}", turn.abs(), if turn < 0.0 { "left" } else { "right" }),
    }
}

impl Steering {
    /// The behaviour that supports a turn most, and by how much.
    fn best_support(&self, turn: f64) -> Option<(&Behaviour, f64)> {
        let is_fused = self.params.selection == Selection::Fusion;
        let supports = self
            .behaviours
            .iter()
            .map(|it| (it, it.weight * if is_fused { 1.0 } else { it.preference(turn) }));
        supports.rev().max_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub(super) fn summary(&self, step: &str, turn: Option<f64>, advice: Advice) -> String {
        let Some(turn) = turn.filter(|_| advice != Advice::WalledOff) else {
            return match advice {
                Advice::WalledOff => format!("{step}: by all that it has seen, the goal is walled off."),
                _ => format!("{step}, straight on by default: no turn scores above 0."),
            };
        };
        let is_fused = self.params.selection == Selection::Fusion;
        let name = self.best_support(turn).map_or("", |(it, _)| &it.name);
        let cause = if is_fused {
            format!("That is the mean of its behaviours' wishes, and \"{name}\" weighs most.")
        } else {
            format!("That turn has the best support from its behaviours, most of all from \"{name}\".")
        };
        let aim = match advice {
            Advice::Escape(_) => "to get out of a trap",
            Advice::Route(_) => "along its planned way to the goal",
            Advice::None | Advice::WalledOff => "on its way to the goal",
        };
        let turning = if turn.round() == 0.0 { "going" } else { "turning" };
        format!("{step}, {turning} {}, {aim}. {cause}", in_words(turn))
    }

    pub(super) fn link_up(&self, why: &mut Why, senses: &Senses, turn: f64) {
        let role = &self.legs.role;
        let Some((strongest, support)) = self.best_support(turn) else { return };
        let base = strongest.inference.base();
        let fired = strongest.inference.fired().iter().max_by(|a, b| a.1.total_cmp(&b.1));
        let variables =
            fired.and_then(|&(rule, _)| base.rules().nth(rule)).into_iter().flat_map(Rule::variables);
        let tested = variables.filter_map(|variable| role.sense(&base.inputs.get(variable)?.name).ok());
        why.link_senses(role, &senses.readings, tested);
        why.link(format!("{} supports it by {}", strongest.name, share(support as f32)));
        why.link(in_words(turn));
    }

    /// The score of the turn that leads towards each tile around the walker.
    fn values(&self, pose: Pose) -> Vec<(Tile, f64)> {
        const RANGE: i32 = 3;
        let value = |tile: Tile| {
            let bearing = f64::from(pose.facing.angle_to(tile.centre() - pose.at));
            let options = self.turns.iter().zip(&self.standings);
            let (_, nearest) =
                options.min_by(|a, b| (a.0 - bearing).abs().total_cmp(&(b.0 - bearing).abs()))?;
            Some((tile, nearest.score))
        };
        pose.surroundings(RANGE).filter(|&tile| !self.memory.belief.is_wall(tile)).filter_map(value).collect()
    }

    fn rule_table(&self) -> Table {
        let mut rows = Vec::new();
        for it in &self.behaviours {
            rows.extend(it.inference.base().rules().enumerate().map(|(number, rule)| TableRow {
                label: format!("{}: {}", it.name, rule.text),
                numbers: vec![it.inference.strength(number)],
                marked: false,
            }));
        }
        rows.sort_by(|a, b| b.numbers[0].total_cmp(&a.numbers[0]));
        Table { columns: vec!["fires"], rows }
    }

    fn option_table(&self) -> Table {
        if self.params.selection == Selection::Fusion {
            let row = |it: &Behaviour| {
                Some(TableRow { label: it.name.clone(), numbers: vec![it.wish()?, it.weight], marked: false })
            };
            return Table {
                columns: vec!["wish", "weight"],
                rows: self.behaviours.iter().filter_map(row).collect(),
            };
        }
        let winner = Standing::winner(&self.standings);
        let options = self.turns.iter().zip(&self.standings);
        let mut rows: Vec<TableRow> = options
            .enumerate()
            .map(|(index, (&turn, it))| it.row(in_words(turn), winner == Some(index)))
            .collect();
        rows.sort_by(|a, b| b.numbers[2].total_cmp(&a.numbers[2]));
        Table { columns: Standing::COLUMNS.into(), rows }
    }

    /// Each named move, with the best score among the turns that come nearest to it. The winner is first.
    fn scores(&self, pose: Pose) -> Vec<(Choice, f64)> {
        let mut options: Vec<_> = self.turns.iter().zip(&self.standings).collect();
        options.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
        let mut scores: Vec<(Choice, f64)> = Vec::new();
        for (&turn, standing) in options {
            let choice = self.legs.choice(&self.memory.belief, pose, turn as f32);
            if scores.iter().all(|&(known, _)| known != choice) {
                scores.push((choice, standing.score));
            }
        }
        scores
    }

    pub(super) fn explain(&self, why: &mut Why, depth: Depth, pose: Pose, advice: Advice) {
        if self.params.selection == Selection::Hurwicz && advice != Advice::WalledOff {
            why.scores = self.scores(pose);
        }
        let advised = |way| in_words(pose.facing.angle_to(way).into());
        let guidance = match advice {
            Advice::None if !self.params.guidance => "Its guide is turned off.".to_owned(),
            Advice::None => "It is not trapped, so its guide has no advice.".to_owned(),
            Advice::Escape(way) => {
                format!("It has stopped gaining on the goal. The way out is {}.", advised(way))
            }
            Advice::Route(way) => format!("The shortest way on its believed map leads {}.", advised(way)),
            Advice::WalledOff => "Its believed map has no way to the goal.".to_owned(),
        };
        why.stage("guide", guidance);
        let rules = Shape::Table(self.rule_table());
        let options = Shape::Table(self.option_table());
        why.stage_with("rules", "The rules of every behaviour, by strength:", Some(rules.clone()));
        let weights = self.behaviours.iter().map(|it| Bar { name: it.name.clone(), value: it.weight });
        why.stage_with("weights", "The weight of each behaviour:", Some(Shape::Bars(weights.collect())));
        let optimism = self.params.optimism;
        let criterion = match self.params.selection {
            Selection::Hurwicz => {
                format!(
                    "Each turn scores {optimism:.2} x its best support + {:.2} x its worst.",
                    1.0 - optimism
                )
            }
            Selection::Fusion => "The turn is the weighted mean of the wishes.".into(),
        };
        why.stage_with("selection", criterion, Some(options.clone()));
        why.stage("choice", why.summary.clone());
        if depth != Depth::Mind {
            return;
        }
        if self.params.selection == Selection::Hurwicz {
            why.values = self.values(pose);
        }
        if matches!(advice, Advice::Route(_)) {
            why.overlay.line([pose.at].into_iter().chain(self.memory.guide.route()), looks::PLAN);
        }
        let curves = self.behaviours.iter().flat_map(|it| {
            sets(&it.inference).map(|set| FuzzySet { name: format!("{}: {}", it.name, set.name), ..set })
        });
        let names = self.behaviours.iter().map(|it| it.name.clone());
        let shapes = [
            ("Weights", Shape::History(History::of("weight", Some(Contest::Highest), names))),
            ("Options", options),
            ("Rules", rules),
            ("Sets", Shape::Sets(curves.collect())),
        ];
        why.panes.extend(shapes.map(|(title, shape)| Section { title, shape }));
    }
}
