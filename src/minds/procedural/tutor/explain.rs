//! What the tutor made of the learner, and the flow through its three levels of rules.

use super::super::Slip;
use super::Tutor;
use super::pedagogy::{Flow, LEVELS};
use super::situation::{Event, Situation, vocabulary};
use crate::engine::{
    Choice, Depth, Prose, RuleId, RuleRow, Section, Shape, Standing, Table, TableRow, Why, figure,
};

impl Tutor {
    pub(super) fn diagnosis(&self, situation: &Situation) -> String {
        let words = |step: Option<usize>| {
            step.map_or("finish".to_owned(), |step| self.knowledge.manual.objects().in_words(step))
        };
        let requested = words(situation.requested);
        let correct = words(situation.correct);
        let Some((slip, cause, belief)) = situation.error else {
            return match situation.event {
                Event::Hesitation => format!("The learner hesitates to {correct}."),
                _ => format!("The learner is right to {requested}."),
            };
        };
        let fault = match slip {
            Slip::Repetition => "which is done already".to_owned(),
            Slip::WrongPart => "which is someone else's step".to_owned(),
            Slip::WrongBranch => "which is for other conditions".to_owned(),
            Slip::Omission => format!("but first has to {correct}"),
            Slip::Haste => "without waiting for the team".to_owned(),
            Slip::WrongObject => "which is the wrong object".to_owned(),
            Slip::Intrusion => "which is not in the procedure".to_owned(),
        };
        format!(
            "The learner tried to {requested}, {fault}: {slip}; the likely cause is {cause} ({:.0}%).",
            100.0 * belief
        )
    }

    /// Each set with its share of the flow, and where most of that comes from.
    fn levels(&self, flow: &Flow, levels: impl IntoIterator<Item = usize>) -> Shape {
        let pedagogy = &self.knowledge.pedagogy;
        let mut rows = Vec::new();
        for level in levels {
            let mut nodes: Vec<usize> = (0..flow.nodes.len())
                .filter(|&it| pedagogy.nodes[it].0 == level && flow.nodes[it] >= 0.005)
                .collect();
            nodes.sort_by(|&a, &b| flow.nodes[b].total_cmp(&flow.nodes[a]));
            rows.extend(nodes.iter().map(|&node| {
                let feeding = pedagogy
                    .rules
                    .iter()
                    .zip(&flow.rules)
                    .filter(|(rule, _)| rule.to == node)
                    .max_by(|a, b| a.1.total_cmp(b.1));
                let source =
                    feeding.map_or(String::new(), |(rule, _)| format!(" ← {}", pedagogy.nodes[rule.from].1));
                let label = format!("{}{}{source}", "  ".repeat(level), pedagogy.nodes[node].1);
                TableRow { label, numbers: vec![flow.nodes[node].into()], marked: node == nodes[0] }
            }));
        }
        Shape::Table(Table { columns: vec!["flow"], rows })
    }

    fn rule_pane(&self, flow: &Flow) -> Shape {
        let pedagogy = &self.knowledge.pedagogy;
        let share = |rule: usize| flow.rules.get(rule).copied().unwrap_or(0.0);
        let mut order: Vec<usize> = (0..pedagogy.rules.len()).collect();
        order.sort_by(|&a, &b| share(b).total_cmp(&share(a)));
        let row = |index: usize| {
            let rule = &pedagogy.rules[index];
            let text = format!(
                "{}: {} ({})",
                pedagogy.nodes[rule.from].1,
                rule.text,
                figure(self.state.strengths[index].into())
            );
            RuleRow {
                standing: if share(index) > 0.0 { Standing::Matched } else { Standing::Idle },
                ..RuleRow::sentence(RuleId::Rule(index as u64), text)
            }
        };
        Shape::Prose(Prose {
            rows: order.into_iter().map(row).collect(),
            notes: vec!["Each has its strength. M fits.".into()],
            slider: None,
        })
    }

    pub(super) fn explain(&self, why: &mut Why, depth: Depth) {
        let manual = &self.knowledge.manual;
        let pedagogy = &self.knowledge.pedagogy;
        let latest = self.state.situation.map(|it| it.0);
        let flow =
            latest.map(|it| pedagogy.flow(&self.state.strengths, &it.readings(), None)).unwrap_or_default();
        let diagnosis = latest.map_or(String::new(), |it| self.diagnosis(&it));
        if let Some((situation, help)) = latest.zip(self.suggested) {
            let verb = if self.params.alone { "Chooses" } else { "Waits for the instructor, and suggests" };
            let words = |help: Choice| &manual.role.action(help).in_words;
            why.summary = match self.drawn {
                Some(drawn) => format!(
                    "Chooses at random to {}, though it ranks {} first. {diagnosis}",
                    words(drawn),
                    words(help)
                ),
                None => format!("{verb} to {}. {diagnosis}", words(help)),
            };
            why.scores =
                pedagogy.ranking(&flow).into_iter().map(|(help, share)| (help, share.into())).collect();
            why.chain.extend(situation.error.map(|(slip, cause, _)| format!("{slip}, from {cause}")));
            let widest = |level: usize| {
                let nodes = (0..flow.nodes.len()).filter(|&node| pedagogy.nodes[node].0 == level);
                nodes.max_by(|&a, &b| flow.nodes[a].total_cmp(&flow.nodes[b]))
            };
            why.chain
                .extend((0..LEVELS.len()).filter_map(widest).map(|node| pedagogy.nodes[node].1.to_string()));
            why.stage("diagnosis", diagnosis);
            let facts: Vec<String> = vocabulary()
                .senses
                .iter()
                .zip(situation.readings())
                .map(|(sense, it)| format!("{} {}", sense.name, sense.show(it)))
                .collect();
            why.stage("situation", facts.join(", "));
            for (level, name) in LEVELS.into_iter().enumerate() {
                why.stage_with(
                    name,
                    format!("The share of the flow that reaches each {name}."),
                    Some(self.levels(&flow, [level])),
                );
            }
        } else {
            why.summary = format!(
                "Waits for the learner. {}",
                diagnosis.replacen("The learner", "Last, the learner", 1)
            )
            .trim_end()
            .to_owned();
            why.scores = vec![(Choice::default(), 1.0)];
            why.stage("observation", "The learner has asked for nothing new, and is not hesitating.");
        }
        if depth == Depth::Mind {
            let shape = if latest.is_some() {
                self.levels(&flow, 0..LEVELS.len())
            } else {
                Shape::Empty(
                    "When the learner acts, the flow from approach to attitude, technique and help shows here.",
                )
            };
            why.panes.extend([
                Section { title: "Flow", shape },
                Section { title: "Rules", shape: self.rule_pane(&flow) },
            ]);
            why.panes.extend(self.state.before.iter().map(|now| manual.pane(now)));
        }
    }
}
