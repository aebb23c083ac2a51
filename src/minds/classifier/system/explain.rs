//! Puts each stage of the cycle into words, from the numbers that the cycle has just used.

use super::super::condition::Condition;
use super::super::input::Bits;
use super::super::population::Population;
use super::super::rule::Origin;
use super::super::wording::{self, Reason};
use super::System;
use super::credit::Payments;
use super::evolution::Breeding;
use super::params::{Covering, Credit, Evolution};
use crate::engine::{
    Bar, Depth, Merit, Mode, RuleId, RuleRow, RuleTable, Seat, Section, Senses, Shape, Standing, Why,
    counted, figure,
};
use crate::minds::score_bars;

pub fn no_learning(why: &mut Why, watching: bool) {
    let reason =
        if watching { "under this scheme only the lessons learn from a driver" } else { "learning is off" };
    why.stage("credit", format!("No rule is paid: {reason}."));
    why.stage("GA", format!("No rule is bred: {reason}."));
}

impl System {
    pub(super) fn table(
        &self,
        slots: impl Iterator<Item = u32>,
        standing: impl Fn(u32) -> Standing,
    ) -> RuleTable {
        let columns = match self.params.credit {
            Credit::Accuracy => vec!["payoff", "error", "fitness", "copies", "used"],
            Credit::BucketBrigade => vec!["strength", "copies", "used"],
            Credit::QLearning => vec!["payoff", "copies", "used"],
        };
        let weight = Some(if self.params.credit == Credit::Accuracy { 2 } else { 0 });
        RuleTable {
            heading: "if",
            columns,
            weight,
            rows: slots.map(|slot| self.row(slot, standing(slot))).collect(),
            fields: self.encoding.headings(),
            merit: Some(if self.params.credit == Credit::Accuracy {
                Merit::Accuracy { payoff: 0, error: 1 }
            } else {
                Merit::Column(0)
            }),
            fates: Vec::new(),
        }
    }

    fn row(&self, slot: u32, standing: Standing) -> RuleRow {
        let rule = self.population.rule(slot);
        let condition = self.population.condition(slot);
        let mut numbers = vec![rule.prediction.into()];
        if self.params.credit == Credit::Accuracy {
            numbers.extend([rule.error, rule.fitness].map(f64::from));
        }
        numbers.extend([rule.copies, rule.experience].map(f64::from));
        let mut choice = self.scores.choice(rule.action);
        let mut action = self.encoding.role.action(choice).name.clone();
        let mut remark = String::new();
        if self.params.memory > 0 {
            let written = self.register_text(self.scores.write(rule.action));
            let held = &condition.ternary(self.encoding.width)[self.encoding.sense_width as usize..];
            action += &format!("|{written}");
            let needs =
                if held.contains(['0', '1']) { format!("needs memory {held}, and ") } else { String::new() };
            remark = format!("it {needs}writes {written}");
        }
        let mut tests = self.encoding.tests(condition);
        if let Some(ways) = &self.ways {
            tests = ways.tests_in_role(tests);
            choice = ways.facing;
            remark = "the same holds for each way".to_owned();
        }
        RuleRow {
            id: RuleId::Rule(rule.id),
            condition: self.encoding.show(condition),
            action,
            numbers,
            standing,
            taught: rule.origin == Origin::Taught,
            pinned: rule.pinned,
            remark,
            tests,
            choice: Some(choice),
        }
    }

    fn register_text(&self, value: u8) -> String {
        Condition { care: Bits::MAX, value: Bits::from(value), intervals: Vec::new() }
            .ternary(self.params.memory)
    }

    fn evidence(&self, slots: impl Iterator<Item = u32>, standing: Standing) -> Option<Shape> {
        self.table(slots, |_| standing).into_evidence()
    }

    fn made_since(&self, first_new: u64) -> impl Iterator<Item = u32> {
        self.population.slots().filter(move |&slot| self.population.rule(slot).id >= first_new)
    }

    pub(super) fn explain_matching(&self, why: &mut Why, senses: &Senses) {
        let bits = self.encoding.show(&Condition::exactly(&self.input));
        let of_way =
            |ways: &super::Ways| format!(", for the way {}", self.role().action(ways.facing).in_words);
        let way = self.ways.as_ref().map_or_else(String::new, of_way);
        why.stage("senses", format!("{} As input{way}: {bits}.", wording::senses(self.role(), senses)));
        if self.params.memory > 0 {
            why.inner.push(("memory".into(), self.register_text(self.register_in_input())));
        }
        let summary = format!(
            "The input fits {} out of {}.",
            counted(self.matched.len() as u64, "rule"),
            self.population.len()
        );
        why.stage_with("match set", summary, self.evidence(self.matched.iter().copied(), Standing::Matched));
    }

    pub(super) fn explain_decision(&self, seat: &mut Seat, reason: Reason, first_new: u64) {
        let Some(why) = &mut seat.why else { return };
        let role = self.role();
        let covering = match (self.covered, self.params.covering) {
            _ if seat.mode == Mode::Frozen => "No rule is made: learning is off.".to_owned(),
            (0, Covering::EveryAction) => "No rule is made: every action already has one here.".to_owned(),
            (0, Covering::WhenWeak) => "No rule is made: the match set is strong enough.".to_owned(),
            (made, Covering::EveryAction) => {
                format!("It makes {}, for actions that had none here.", counted(made.into(), "rule"))
            }
            (made, Covering::WhenWeak) => {
                format!("It makes {}: the match set was empty or weak.", counted(made.into(), "rule"))
            }
        };
        why.stage_with("covering", covering, self.evidence(self.made_since(first_new), Standing::Matched));

        self.action_scores().report(why);
        let pooling = match self.params.credit {
            Credit::Accuracy => "the mean payoff that its rules expect, with fitter rules counting for more",
            Credit::BucketBrigade => "the total strength of its rules",
            Credit::QLearning => "the payoff that its rule expects",
        };
        why.stage_with(
            "action scores",
            format!("Each action scores {pooling}."),
            Some(score_bars(role, why)),
        );

        let acting =
            || self.matched.iter().copied().filter(|&slot| self.population.rule(slot).action == self.action);
        let choice = seat.action.choice;
        let rules = counted(acting().count() as u64, "rule");
        let claim = match self.params.credit {
            Credit::BucketBrigade => format!("the strength of {rules} adds up to"),
            _ => format!("going by {rules}, it expects a payoff of"),
        };
        wording::conclude(role, why, (choice, reason), &claim, self.advice);
        let action_set = self.table(acting(), |_| Standing::Acting);
        why.scores_are =
            Some(if self.params.credit == Credit::BucketBrigade { "strength" } else { "expected payoff" });
        wording::link_up(role, why, &seat.senses, (choice, reason), &action_set);
        why.stage_with("choice", why.summary.clone(), action_set.into_evidence());

        if seat.depth == Depth::Mind {
            let standing = |slot| match self.matched.binary_search(&slot) {
                Ok(_) if self.population.rule(slot).action == self.action => Standing::Acting,
                Ok(_) => Standing::Matched,
                Err(_) => Standing::Idle,
            };
            let rules = self.table(self.population.slots(), standing);
            why.panes.push(Section { title: "Rules", shape: Shape::Rules(rules) });
            why.panes.extend(self.mentor.section(self.whole_encoding(), self.advice));
            why.panes.push(Section { title: "Population", shape: Shape::Population("Rules") });
        }
    }

    pub(super) fn explain_credit(&self, why: &mut Why, before: &Population, payments: Payments) {
        // A driver may have taken another action than the one whose rules were marked.
        why.mark_acting(|id| self.current.members.iter().any(|member| RuleId::Rule(member.id) == id));
        let amount = |paid: f32| figure(paid.into());
        let discount = self.params.discount;
        let mut sentences = Vec::new();
        if self.params.credit == Credit::BucketBrigade {
            let paid = self.params.learning_rate * 100.0;
            let tax = self.params.tax * 100.0;
            sentences.push(format!(
                "The acting rules pay {paid:.0}% of their strength, the other matching ones {tax:.0}%."
            ));
            sentences.extend(
                payments.previous.map(|paid| format!("The last step's rules share {} of it.", amount(paid))),
            );
            let reward = payments.current.filter(|&paid| paid != 0.0);
            sentences
                .extend(reward.map(|paid| format!("The acting rules share {} of the reward.", amount(paid))));
        } else {
            sentences.extend(payments.previous.map(|target| {
let reward = amount(self.previous.reward);
let onward = amount(self.onward());
let source = if self.own_best < Some(self.onward()) && self.advice.is_some() { "the worth of the lesson here" } else { "its rules' best here" };
                format!("The last step's rules move toward {}: their reward {reward} + {discount} x {source}, {onward}.", amount(target))
            }));
            sentences.push(match payments.current {
                Some(reward) => format!(
                    "The episode is over, so the acting rules move toward their reward, {}.",
                    amount(reward)
                ),
                None => "The acting rules are paid on the next step, if there is one.".to_owned(),
            });
        }
        let sets = [(&self.previous, payments.previous), (&self.current, payments.current)];
        let paid = sets.into_iter().filter(|(_, paid)| paid.is_some()).flat_map(|(set, _)| &set.members);
        let rows = paid.filter(|&&member| self.population.has(member)).map(|member| RuleRow {
            numbers: [before, &self.population].map(|rules| rules.rule(member.slot).prediction.into()).into(),
            ..self.row(member.slot, Standing::Idle)
        });
        let table = RuleTable {
            heading: "if",
            columns: vec!["before", "after"],
            rows: rows.collect(),
            fields: self.encoding.headings(),
            ..RuleTable::default()
        };
        why.stage_with("credit", sentences.join(" "), table.into_evidence());
    }

    pub(super) fn explain_evolution(&self, why: &mut Why, breeding: Option<Breeding>, first_new: u64) {
        let summary = match (breeding, self.params.evolution) {
            (_, Evolution::None) => "This mind breeds no rules.".to_owned(),
            (None, _) => "No rule is bred: that happens only while exploring.".to_owned(),
            (Some(Breeding { offspring: 0, specified: 0, .. }), Evolution::Niche) => {
                format!(
                    "No rule is bred: a set breeds when it is paid, once in {} explore steps.",
                    self.params.ga_interval
                )
            }
            (Some(Breeding { offspring: 0, .. }), Evolution::Panmictic) => {
                format!("No rule is bred: the chance on each step is {}.", self.params.ga_rate)
            }
            (Some(Breeding { offspring, subsumed, specified, deleted }), _) => format!(
                "Offspring bred: {offspring}, of which a more general parent absorbed {subsumed}. Erring rules \
                 copied with fewer wildcards: {specified}. Deleted to make room: {deleted}."
            ),
        };
        why.stage_with("GA", summary, self.evidence(self.made_since(first_new), Standing::Idle));
        if self.params.tracking > 0.0 {
            self.explain_tracking(why);
        }
    }

    fn explain_tracking(&self, why: &mut Why) {
        const MOST_BARS: usize = 12;
        let Some(guide) = self.tracker.guide(self.params.tracking) else {
            return why.stage("tracking", "No bit has yet shown that the payoff depends on it.");
        };
        let mut weights: Vec<(u32, f32)> = (0..).zip(guide.weights()).collect();
        weights.sort_by(|a, b| b.1.total_cmp(&a.1));
        let bar =
            |&(bit, weight): &(u32, f32)| Bar { name: self.encoding.name_of_bit(bit), value: weight.into() };
        let summary = "The payoff depends most on these bits. New rules test each this many times as often as they would:";
        why.stage_with(
            "tracking",
            summary,
            Some(Shape::Bars(weights.iter().take(MOST_BARS).map(bar).collect())),
        );
    }
}
