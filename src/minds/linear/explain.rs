//! Explains a choice by each sense's share of its lead over the next best action.

use std::collections::{BTreeMap, BTreeSet};

use super::Linear;
use super::features::Cause;
use crate::engine::{
    Basis, Choice, Depth, Mode, Reading, RuleId, RuleRow, RuleTable, Seat, Section, Shape, Standing, Table,
    TableRow, Why, figure, figures_apart,
};

/// The pane lists no more weights than this, the largest first.
const MOST_LISTED: usize = 2000;

/// What one cause adds to the scores of the action that leads and of its rival.
struct Share {
    cause: Cause,
    leader: f32,
    rival: f32,
}

impl Share {
    fn lead(&self) -> f32 {
        self.leader - self.rival
    }
}

/// The two actions that an explanation compares.
#[derive(Clone, Copy)]
struct Contest {
    leader: Choice,
    rival: Choice,
}

fn signed(number: f32) -> String {
    format!("{number:+.2}")
}

impl Linear {
    pub(super) fn explain(&self, seat: &mut Seat) {
        let Some(why) = &mut seat.why else { return };
        let role = &self.features.role;
        let readings = &seat.senses.readings;
        let chosen = seat.action.choice;
        why.scores =
            role.choices().zip(&self.model.chances).map(|(it, &chance)| (it, chance.into())).collect();
        why.scores_are = Some("softmax of the sums");
        let sum = |choice: Choice| self.model.scores[choice.index()];
        let others = role.choices().filter(|&it| it != chosen);
        let best_other =
            others.reduce(|best, it| if sum(it) > sum(best) { it } else { best }).unwrap_or(chosen);
        let (leader, rival) =
            if sum(best_other) > sum(chosen) { (best_other, chosen) } else { (chosen, best_other) };
        let contest = Contest { leader, rival };
        let shares = self.shares(contest);
        let table = self.share_table(&shares, contest, readings);
        why.stage_with("shares", self.sum_up(contest), Some(table.clone()));
        self.conclude(why, &shares, contest, readings, (chosen, seat.mode));
        why.stage("choice", why.summary.clone());
        if seat.depth == Depth::Mind {
            why.panes.push(Section { title: "Shares", shape: table });
            why.panes
                .push(Section { title: "Weights", shape: Shape::Rules(self.weight_table(Some(chosen))) });
        }
    }

    /// The share that most favours the leader comes first.
    fn shares(&self, contest: Contest) -> Vec<Share> {
        let mut sums: BTreeMap<Cause, [f32; 2]> = BTreeMap::new();
        for (side, choice) in [contest.leader, contest.rival].into_iter().enumerate() {
            for term in self.model.terms.of(choice) {
                sums.entry(term.cause).or_default()[side] += self.model.score(&[*term]);
            }
        }
        let mut shares: Vec<Share> =
            sums.into_iter().map(|(cause, [leader, rival])| Share { cause, leader, rival }).collect();
        shares.sort_by(|a, b| b.lead().total_cmp(&a.lead()));
        shares
    }

    /// The senses of the role that a cause stands for: the leader's, and the rival's if that is another.
    fn senses_of(&self, cause: Cause, contest: Contest) -> Vec<usize> {
        let of_way = |choice, position| {
            let (symmetry, way) = self.features.way(choice)?;
            symmetry.sources(way).nth(position)
        };
        let mut senses: Vec<usize> = match cause {
            Cause::Way(at) => {
                [contest.leader, contest.rival].iter().filter_map(|&it| of_way(it, at)).collect()
            }
            Cause::Sense(sense) => vec![sense],
            Cause::Habit => Vec::new(),
        };
        senses.dedup();
        senses
    }

    /// Such as "n.pellet is 1", for each sense of a cause.
    fn readings_of(&self, cause: Cause, contest: Contest, readings: &[Reading], verb: &str) -> Vec<String> {
        let senses = &self.features.role.senses;
        let said = |at: usize| format!("{}{verb}{}", senses[at].name, senses[at].show(readings[at]));
        self.senses_of(cause, contest).into_iter().map(said).collect()
    }

    fn share_table(&self, shares: &[Share], contest: Contest, readings: &[Reading]) -> Shape {
        let row = |(place, share): (usize, &Share)| TableRow {
            label: match share.cause {
                Cause::Habit => "habit".to_owned(),
                cause => self.readings_of(cause, contest, readings, " ").join(", "),
            },
            // Rounding keeps what is left of two equal terms from showing as -0.00.
            numbers: vec![(f64::from(share.lead()) * 1e5).round() / 1e5 + 0.0],
            marked: place == 0 && share.lead() > 0.0,
        };
        Shape::Table(Table {
            columns: vec!["share of lead"],
            rows: shares.iter().enumerate().map(row).collect(),
        })
    }

    fn sum_up(&self, contest: Contest) -> String {
        let [leader, rival] =
            [contest.leader, contest.rival].map(|it| &self.features.role.action(it).in_words);
        let score = |choice: Choice| f64::from(self.model.scores[choice.index()]);
        let [high, low] = figures_apart(score(contest.leader), score(contest.rival));
        format!(
            "Its sums are {high} for {leader} and {low} for {rival}. These shares add up to the difference."
        )
    }

    fn conclude(
        &self,
        why: &mut Why,
        shares: &[Share],
        contest: Contest,
        readings: &[Reading],
        (chosen, mode): (Choice, Mode),
    ) {
        let role = &self.features.role;
        let [name, leader, rival] =
            [chosen, contest.leader, contest.rival].map(|it| &role.action(it).in_words);
        let lead = self.model.scores[contest.leader.index()] - self.model.scores[contest.rival.index()];
        let chance = 100.0 * self.model.chances[chosen.index()];
        if mode == Mode::Explore || lead == 0.0 {
            why.basis = Basis::Chance;
        }
        let Some(main) = shares.first().filter(|_| lead > 0.0) else {
            why.summary = if contest.leader == contest.rival {
                format!("Chooses {name}, its only action.")
            } else {
                format!("Picks {name} by chance: its weights do not tell it from {rival}.")
            };
            why.chain.extend(["a tie".to_owned(), format!("{}, by chance", role.action(chosen).name)]);
            return;
        };
        let cause = match main.cause {
            Cause::Habit => "out of habit".to_owned(),
            cause => format!("because {}", self.readings_of(cause, contest, readings, " is ").join(" and ")),
        };
        let reason = format!("mostly {cause} ({} of a lead of {})", signed(main.lead()), figure(lead.into()));
        why.summary = match mode {
            _ if chosen != contest.leader => {
                format!(
                    "Tries {name} to explore, at a chance of {chance:.0}%. It favours {leader}, {reason}."
                )
            }
            Mode::Explore => format!("Draws {name}, at {chance:.0}%. It favours that over {rival} {reason}."),
            _ => format!("Chooses {name} over {rival}, {reason}."),
        };
        let helping = shares.iter().take_while(|share| share.lead() > 0.0);
        why.mattered =
            helping.flat_map(|share| self.senses_of(share.cause, contest).first().copied()).collect();
        why.mattered.dedup();
        why.chain.extend(self.readings_of(main.cause, contest, readings, " ").into_iter().take(1));
        why.link(format!("share {}", signed(main.lead())));
        why.link(format!("{} leads by {}", role.action(contest.leader).name, figure(lead.into())));
        if chosen != contest.leader {
            why.link(format!("{}, by chance", role.action(chosen).name));
        }
    }

    /// The weights that are not 0. Given the choice that was just made, it marks those that were in play.
    pub(super) fn weight_table(&self, chosen: Option<Choice>) -> RuleTable {
        let weights = &self.model.weights;
        let terms = &self.model.terms;
        let acting: BTreeSet<usize> =
            chosen.iter().flat_map(|&it| terms.of(it)).map(|it| it.weight).collect();
        let matched: BTreeSet<usize> =
            chosen.iter().flat_map(|_| terms.each().flatten()).map(|it| it.weight).collect();
        let mut listed: Vec<usize> = (0..weights.len()).filter(|&it| weights[it].score != 0.0).collect();
        listed.sort_by(|&a, &b| weights[b].score.abs().total_cmp(&weights[a].score.abs()));
        listed.truncate(if chosen.is_some() { MOST_LISTED } else { usize::MAX });
        let row = |weight: usize| {
            let (condition, choice) = self.features.describe(weight);
            RuleRow {
                action: choice.map_or("that way", |it| &self.features.role.action(it).name).to_owned(),
                numbers: vec![weights[weight].score.into(), weights[weight].payoff.into()],
                standing: match (acting.contains(&weight), matched.contains(&weight)) {
                    (true, _) => Standing::Acting,
                    (_, true) => Standing::Matched,
                    _ => Standing::Idle,
                },
                ..RuleRow::sentence(RuleId::Rule(weight as u64), condition)
            }
        };
        let rows = listed.into_iter().map(row).collect();
        RuleTable { heading: "if", weight: Some(0), rows, ..RuleTable::new(&["weight", "payoff"]) }
    }
}
