//! The pedagogical model: sets of rules on three levels, each of which favours sets on the next, and the last
//! kinds of help. What reaches a set is passed on by each of its rules that fits, times that rule's strength.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::super::super::written::conditions;
use super::situation::vocabulary;

use crate::engine::{Choice, Error, Reading, Result, Role, Test, position};

pub const LEVELS: [&str; 4] = ["approach", "attitude", "technique", "help"];
const MOST_RULES: usize = 10_000;
pub const STRENGTHS: std::ops::RangeInclusive<f32> = 1e-3..=1e3;

type Sets = BTreeMap<String, Vec<String>>;

/// As a mind file gives it. A rule is `if CONDITIONS then NAME`, or `always NAME`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Teaching {
    Pedagogy {
        approaches: Sets,
        attitudes: Sets,
        techniques: Sets,
    },
    /// A scripted instructor: the first rule that fits names the help.
    Taste(Vec<String>),
}

pub struct Rule {
    pub text: String,
    tests: Vec<(usize, Test)>,
    /// Its own set, and the set or help that it favours.
    pub from: usize,
    pub to: usize,
}

pub struct Pedagogy {
    /// The sets, and then the kinds of help, each with its level.
    pub nodes: Vec<(usize, String)>,
    /// By level.
    pub rules: Vec<Rule>,
    /// The first kind of help among the nodes. They go with the tutor's choices from the second on.
    first_help: usize,
    takes_first_fit: bool,
}

/// What passes through each rule and node, as shares of all that reaches some help.
#[derive(Clone, Debug, Default)]
pub struct Flow {
    pub rules: Vec<f32>,
    pub nodes: Vec<f32>,
}

impl Pedagogy {
    pub fn new(teaching: &Teaching, role: &Role) -> Result<Self> {
        let taste;
        let levels = match teaching {
            Teaching::Pedagogy { approaches, attitudes, techniques } => {
                vec![(0, approaches), (1, attitudes), (2, techniques)]
            }
            Teaching::Taste(rules) => {
                taste = Sets::from([("taste".to_owned(), rules.clone())]);
                vec![(2, &taste)]
            }
        };
        let vocabulary = vocabulary();
        let sets = || {
            levels
                .iter()
                .flat_map(|&(level, sets)| sets.iter().map(move |(name, rules)| (level, name, rules)))
        };
        let helps = role.actions.iter().skip(1).map(|action| (3, action.name.clone()));
        let nodes: Vec<_> = sets().map(|it| (it.0, it.1.clone())).chain(helps).collect();
        let mut rules = Vec::new();
        for (from, (level, _, texts)) in sets().enumerate() {
            let first = nodes.partition_point(|node| node.0 <= level);
            let targets = nodes[first..].iter().take_while(|node| node.0 == level + 1).map(|node| &node.1);
            for text in texts {
                let (tests, target) = match (
                    text.strip_prefix("always "),
                    text.strip_prefix("if ").and_then(|it| it.rsplit_once(" then ")),
                ) {
                    (Some(target), _) => (Vec::new(), target),
                    (_, Some((when, target))) => (conditions(when, &vocabulary)?, target),
                    _ => {
                        return Err(Error::expected(
                            "a rule",
                            "if CONDITIONS then NAME, or always NAME",
                            text,
                        ));
                    }
                };
                let to = first + position(LEVELS[level + 1], target.trim(), targets.clone())?;
                rules.push(Rule { text: text.clone(), tests, from, to });
            }
        }
        Error::unless(
            rules.len().max(nodes.len()) <= MOST_RULES,
            format_args!("the limit is {MOST_RULES} rules"),
        )?;
        Ok(Self {
            first_help: sets().count(),
            nodes,
            rules,
            takes_first_fit: matches!(teaching, Teaching::Taste(_)),
        })
    }

    /// The flow to any help, or only that which ends at one.
    pub fn flow(&self, strengths: &[f32], situation: &[Reading], toward: Option<Choice>) -> Flow {
        let fits = |rule: &Rule| rule.tests.iter().all(|(sense, test)| test.passes(situation[*sense]));
        let mut open: Vec<usize> = (0..self.rules.len()).filter(|&rule| fits(&self.rules[rule])).collect();
        open.truncate(if self.takes_first_fit { 1 } else { MOST_RULES });
        let top = self.nodes.first().map_or(0, |node| node.0);
        let mut reaching: Vec<f32> = self.nodes.iter().map(|node| f32::from(node.0 == top)).collect();
        let is_end =
            |node: usize| node >= self.first_help && toward.is_none_or(|help| self.help(node) == help);
        let mut leading: Vec<f32> = (0..self.nodes.len()).map(|node| is_end(node).into()).collect();
        open.iter()
            .for_each(|&it| reaching[self.rules[it].to] += reaching[self.rules[it].from] * strengths[it]);
        open.iter()
            .rev()
            .for_each(|&it| leading[self.rules[it].from] += leading[self.rules[it].to] * strengths[it]);
        let through = |node: usize| reaching[node] * leading[node];
        let total = (self.first_help..self.nodes.len()).map(through).sum::<f32>().max(f32::MIN_POSITIVE);
        let mut rules = vec![0.0; self.rules.len()];
        open.iter().for_each(|&it| {
            rules[it] = reaching[self.rules[it].from] * strengths[it] * leading[self.rules[it].to] / total
        });
        Flow { rules, nodes: (0..self.nodes.len()).map(|node| through(node) / total).collect() }
    }

    fn help(&self, node: usize) -> Choice {
        Choice::new(node - self.first_help + 1)
    }

    /// The kinds of help with their shares, best first.
    pub fn ranking(&self, flow: &Flow) -> Vec<(Choice, f32)> {
        let mut ranking: Vec<_> =
            (self.first_help..self.nodes.len()).map(|node| (self.help(node), flow.nodes[node])).collect();
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranking
    }

    /// The bucket brigade. Each rule that fits pays a bid, by what it passed on. The instructor's choice pays
    /// the techniques' rules that favoured it, and each set hands what its rules were paid back to the rules
    /// that favoured the set. Bids and payments are both shares of a rule's own strength.
    pub fn reward(&self, strengths: &mut [f32], situation: &[Reading], chosen: Choice, rate: f32) {
        let bids = self.flow(strengths, situation, None).rules;
        let paid = self.flow(strengths, situation, Some(chosen)).rules;
        for ((strength, bid), paid) in strengths.iter_mut().zip(bids).zip(paid) {
            *strength = (*strength * (1.0 + rate * (paid - bid))).clamp(*STRENGTHS.start(), *STRENGTHS.end());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{ActionSpec, Excerpt};

    #[test]
    fn flow_and_reward_worked_by_hand() {
        let text = r#"Pedagogy(approaches: {"a": ["always b", "always c"]}, attitudes: {"b": ["always d"], "c": ["always d", "always e"]},
            techniques: {"d": ["always hide"], "e": ["always explain", "if far then hide"]})"#;
        let role = Role::new("tutor", Vec::new(), ["wait", "hide", "explain"].map(ActionSpec::new).into());
        let pedagogy = Pedagogy::new(&Excerpt::new(text).parse().unwrap(), &role).unwrap();
        let mut strengths = [2.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0];
        let situation = [Reading::Number(0.0); 9];
        // The paths are a-b-d-hide, which weighs 2, a-c-d-hide and a-c-e-explain.
        let flow = pedagogy.flow(&strengths, &situation, None);
        assert_eq!(pedagogy.ranking(&flow), [(Choice::new(1), 0.75), (Choice::new(2), 0.25)]);
        pedagogy.reward(&mut strengths, &situation, Choice::new(2), 1.0);
        assert_eq!(strengths, [1.0, 1.5, 0.5, 0.75, 1.75, 0.25, 1.75, 1.0]);
    }
}
