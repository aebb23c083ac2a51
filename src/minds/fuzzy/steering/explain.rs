//! Puts a walker's decision into words and tables, from the numbers that it has just left behind.

use super::behaviour::Behaviour;
use super::{Selection, Steering};
use crate::engine::{Bar, Choice, Depth, FuzzySet, Section, Shape, Table, TableRow, Why};
use crate::minds::fuzzy::selection::Standing;
use crate::minds::fuzzy::sets::sets;
use crate::minds::walker::Pose;
use crate::minds::walker::guide::Advice;

fn in_words(turn: f64) -> String {
    match turn.round() {
        0.0 => "straight on".into(),
        turn => format!("{} degrees {}", turn.abs(), if turn < 0.0 { "left" } else { "right" }),
    }
}

impl Steering {
    pub(super) fn summary(&self, step: &str, turn: Option<f64>, advice: Advice) -> String {
        let Some(turn) = turn.filter(|_| advice != Advice::WalledOff) else {
            return match advice {
                Advice::WalledOff => format!("{step}: by all that it has seen, the goal is walled off."),
                _ => format!("{step}, straight on by default: no turn scores above 0."),
            };
        };
        let is_fused = self.params.selection == Selection::Fusion;
        let support = |it: &Behaviour| it.weight * if is_fused { 1.0 } else { it.preference(turn) };
        let supports: Vec<String> =
            self.behaviours.iter().map(|it| format!("{} {:.2}", it.name, support(it))).collect();
        let how = if is_fused { "the mean of wishes that weigh" } else { "with support from" };
        format!("{step}, {}, {how} {}.", in_words(turn), supports.join(", "))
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
        let wish = |it: &Behaviour| {
            Some((pose.at + pose.facing.turned(it.wish()? as f32) * 2.5, it.name.chars().next()?))
        };
        why.letters.extend(self.behaviours.iter().filter_map(wish));
        let curves = self.behaviours.iter().flat_map(|it| {
            sets(&it.inference).map(|set| FuzzySet { name: format!("{}: {}", it.name, set.name), ..set })
        });
        let followed = self.behaviours.iter().map(|it| (it.name.clone(), Vec::new()));
        let shapes = [
            ("Options", options),
            ("Rules", rules),
            ("Sets", Shape::Sets(curves.collect())),
            ("Weights", Shape::History(followed.collect())),
        ];
        why.panes.extend(shapes.map(|(title, shape)| Section { title, shape }));
    }
}
