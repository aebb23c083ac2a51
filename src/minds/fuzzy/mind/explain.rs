//! Puts an inference into words and tables, from the numbers that it has just left behind.

use super::super::selection::Standing;
use super::super::sets::sets;
use super::{Feed, Fuzzy, SCORE};
use crate::engine::{
    Bar, Contest, Depth, History, Section, Senses, Shape, Table, TableRow, Why, figure, listed,
};

/// A rule's premise in plain words. A fallback tests only what other rules have concluded.
fn reason(rule: &str, is_a_fallback: bool) -> String {
    let premise = rule.split(" then ").next().unwrap_or_default().trim_start_matches("if ").replace('_', " ");
    if premise.contains(" or ") || premise.contains('(') {
        return premise;
    }
    let clauses: Vec<&str> = premise.split(" and ").collect();
    let denied: Option<Vec<&str>> =
        clauses.iter().map(|clause| Some(clause.split_once(" is not ")?.1)).collect();
    match denied.filter(|_| is_a_fallback) {
        Some(options) => format!("its rules for {} are too weak", listed(&options)),
        None => listed(&clauses),
    }
}

impl Fuzzy {
    /// Every rule with its strength, the strongest first.
    fn rule_table(&self, deciding: Option<usize>) -> Table {
        let mut rows = Vec::new();
        for (index, inference) in self.inferences.iter().enumerate().rev() {
            let is_last = index + 1 == self.inferences.len();
            rows.extend(inference.base().rules().enumerate().map(|(number, rule)| {
                let fired = inference.strength(number);
                TableRow {
                    label: rule.text.clone(),
                    numbers: vec![if is_last { self.strengths[number] } else { fired }],
                    marked: is_last && deciding == Some(number),
                }
            }));
        }
        rows.sort_by(|a, b| b.marked.cmp(&a.marked).then(b.numbers[0].total_cmp(&a.numbers[0])));
        Table { columns: vec!["fires"], rows }
    }

    fn option_table(&self, winner: Option<usize>) -> Table {
        let rows = self.option_names().zip(&self.standings).enumerate();
        let rows = rows.map(|(index, (name, it))| it.row(name.into(), winner == Some(index)));
        Table { columns: Standing::COLUMNS.into(), rows: rows.collect() }
    }

    fn summary(&self, winner: Option<usize>, deciding: Option<usize>) -> String {
        let role = &self.wiring.role;
        let candidates = &self.wiring.candidates;
        let rule =
            self.inferences.last().zip(deciding).and_then(|(last, rule)| last.base().rules().nth(rule));
        let Some((winner, rule)) = winner.zip(rule) else {
            let cause = if self.standings.iter().any(|it| it.best > 0.0) {
                "no option scores above 0"
            } else {
                "no rule for an option fires"
            };
            return format!("Takes its default, {}: {cause}.", role.action(self.wiring.default).in_words);
        };
        let is_a_fallback = self
            .inferences
            .last()
            .is_some_and(|last| rule.variables().all(|it| it >= last.base().inputs.len()));
        let score = |option: usize| figure(self.standings[option].score);
        let level = (0..self.standings.len()).find(|&other| other != winner && score(other) == score(winner));
        let tie =
            level.map(|other| format!(" It is level with {}.", role.action(candidates[other].choice).name));
        format!(
            "Chooses to {}, because {}.{}",
            role.action(candidates[winner].choice).in_words,
            reason(&rule.text, is_a_fallback),
            tie.unwrap_or_default()
        )
    }

    /// From the inputs of the deciding rule to the winner's score.
    fn link_up(&self, why: &mut Why, senses: &Senses, winner: usize, deciding: usize) -> Option<()> {
        let role = &self.wiring.role;
        let last = self.inferences.last()?;
        let feeds = self.wiring.feeds.last()?;
        let tested: Vec<usize> = last.base().rules().nth(deciding)?.variables().collect();
        let sensed =
            |&input: &usize| if let Feed::Sense(sense) = feeds.get(input)? { Some(*sense) } else { None };
        why.link_senses(role, &senses.readings, tested.iter().filter_map(sensed));
        why.link(format!("its strongest rule fires {}", figure(self.strengths[deciding])));
        let name = &role.action(self.wiring.candidates[winner].choice).name;
        why.link(format!("{name} scores {}", figure(self.standings[winner].score)));
        Some(())
    }

    pub(super) fn explain(&self, why: &mut Why, depth: Depth, senses: &Senses) {
        let winner = Standing::winner(&self.standings);
        let candidates = &self.wiring.candidates;
        let strongest = |winner: usize| {
            candidates[winner]
                .rules
                .iter()
                .copied()
                .rev()
                .max_by(|a, b| self.strengths[*a].total_cmp(&self.strengths[*b]))
        };
        let deciding = winner.and_then(strongest);
        why.summary = self.summary(winner, deciding);
        if let Some((winner, deciding)) = winner.zip(deciding) {
            self.link_up(why, senses, winner, deciding);
        }
        why.scores = candidates
            .iter()
            .zip(&self.standings)
            .map(|(candidate, it)| (candidate.choice, it.score))
            .collect();
        why.inner.extend(self.estimates().map(|(name, value)| (name.to_owned(), figure(value))));
        let inputs = self.inferences.iter().flat_map(|inference| {
            inference.base().inputs.iter().enumerate().map(|input| (input, inference.values()))
        });
        let degrees = inputs.flat_map(|((index, input), values)| {
            input.terms.iter().map(move |term| Bar {
                name: format!("{} {}", input.name, term.name),
                value: term.membership(values[index], values),
            })
        });
        why.stage_with(
            "fuzzification",
            "The terms that hold of its inputs, by degree:",
            Some(Shape::Bars(degrees.filter(|bar| bar.value > 0.0).collect())),
        );
        let rules = self.rule_table(deciding);
        let options = self.option_table(winner);
        let fired = rules.rows.iter().filter(|row| row.numbers[0] > 0.0).count();
        why.stage_with(
            "rules",
            format!("Of {} rules, {fired} fire.", rules.rows.len()),
            Some(Shape::Table(rules.clone())),
        );
        let optimism = self.params.optimism;
        let criterion = format!(
            "Each option scores {optimism:.2} x its strongest rule + {:.2} x its weakest.",
            1.0 - optimism
        );
        why.stage_with("Hurwicz", criterion, Some(Shape::Table(options.clone())));
        why.stage("choice", why.summary.clone());
        if depth == Depth::Mind {
            let mut scores =
                History::of("score", Some(Contest::Chosen), self.option_names().map(String::from));
            scores.series.iter_mut().for_each(|series| series.probe.insert_str(0, SCORE));
            let shapes = [
                ("Weights", Shape::History(scores)),
                ("Options", Shape::Table(options)),
                ("Rules", Shape::Table(rules)),
                ("Sets", Shape::Sets(self.inferences.iter().flat_map(sets).collect())),
            ];
            why.panes.extend(shapes.map(|(title, shape)| Section { title, shape }));
        }
    }
}
