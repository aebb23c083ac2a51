//! Puts ACS2's stages into words, and sets what its rules expected beside what happened.

use super::super::wording::{self, Reason};
use super::learning::Tally;
use super::perception::{self, Pattern};
use super::rule::Rule;
use super::{Acs2, Move};
use crate::engine::{
    Depth, Merit, Mode, RuleId, RuleRow, RuleTable, Seat, Section, Shape, Standing, counted, figure,
};
use crate::minds::score_bars;

const EXPECTED: &str = "Expected";

/// A move that has just been learned from.
pub struct Judged<'a> {
    pub made: &'a Move,
    pub changes: Pattern,
    pub tally: Tally,
    /// Absent if the move ended the episode.
    pub onward: Option<f32>,
    pub target: f32,
}

pub fn nothing_to_judge(seat: &mut Seat) {
    let Some(why) = &mut seat.why else { return };
    let reason = if seat.mode == Mode::Frozen { "learning is off" } else { "no move of its own led here" };
    why.stage("anticipation", format!("No expectation is checked: {reason}."));
    why.stage("credit", format!("No rule is paid: {reason}."));
}

impl Acs2 {
    fn row(&self, rule: &Rule, standing: Standing) -> RuleRow {
        let role = self.role();
        RuleRow {
            id: RuleId::Rule(rule.id),
            condition: [&rule.condition, &rule.effect]
                .map(|pattern| perception::show(role, pattern))
                .join(" > "),
            action: role.action(rule.choice).name.clone(),
            numbers: vec![
                rule.score().unwrap_or(0.0).into(),
                rule.quality.into(),
                rule.payoff.into(),
                rule.experience.into(),
            ],
            standing,
            taught: false,
            pinned: rule.pinned,
            remark: format!("it expects that {}", perception::effect_in_words(role, &rule.effect)),
            tests: perception::tests(role, &rule.condition),
            choice: Some(rule.choice),
        }
    }

    pub(super) fn table<'a>(
        &self,
        rules: impl Iterator<Item = &'a Rule>,
        standing: impl Fn(&Rule) -> Standing,
    ) -> RuleTable {
        let rows = rules.map(|rule| self.row(rule, standing(rule))).collect();
        RuleTable {
            heading: "if > expects",
            columns: vec!["score", "quality", "payoff", "used"],
            weight: Some(0),
            rows,
            fields: perception::headings(self.role()),
            merit: Some(Merit::Column(1)),
            ..RuleTable::default()
        }
    }

    /// The rules that stood for a move, as they were before learning from it.
    pub(super) fn expectations(&self, made: &Move, after: &[u8]) -> RuleTable {
        let changes = Pattern::changes(&made.before, after);
        let happened = perception::show(self.role(), &changes);
        let row = |index: usize| {
            let rule = &self.rules[index];
            let (sign, verdict) = if rule.effect == changes { ("=", "rightly") } else { ("x", "wrongly") };
            RuleRow {
                condition: format!("{} {sign} {happened}", perception::show(self.role(), &rule.effect)),
                remark: format!(
                    "it {verdict} expected that {}",
                    perception::effect_in_words(self.role(), &rule.effect)
                ),
                ..self.row(rule, Standing::Idle)
            }
        };
        let rows = self.action_set(made).into_iter().map(row).collect();
        RuleTable {
            heading: "expected, happened",
            rows,
            fields: Vec::new(),
            ..self.table([].into_iter(), |_| Standing::Idle)
        }
    }

    pub(super) fn explain_senses(&self, seat: &mut Seat, now: &[u8]) {
        let Some(why) = &mut seat.why else { return };
        let letters = perception::show(self.role(), &Pattern((0..).zip(now.iter().copied()).collect()));
        why.stage("senses", format!("{} As input: {letters}.", wording::senses(self.role(), &seat.senses)));
    }

    pub(super) fn explain_learning(&self, seat: &mut Seat, judged: &Judged<'_>, expected: RuleTable) {
        let Some(why) = &mut seat.why else { return };
        let Judged { made, changes, tally: Tally { right, wrong, made: new, dropped }, onward, target } =
            judged;
        let (names, which) = if onward.is_some() {
            (["anticipation", "credit"], "last")
        } else {
            (["ending", "reward"], "final")
        };
        let summary = format!(
            "After its {which} move, {}, {}. Rules that expected just that: {right}; that did not: {wrong}. \
             Made: {new}. Dropped: {dropped}.",
            self.role().action(made.choice).in_words,
            perception::effect_in_words(self.role(), changes),
        );
        why.stage_with(names[0], summary, expected.clone().into_evidence());
        let [reward, target] = [made.reward, *target].map(|amount| figure(amount.into()));
        let sum = onward.map_or(String::new(), |onward| {
            format!(
                ": their reward {reward} + {} x the best score here, {}",
                self.params.discount,
                figure(onward.into())
            )
        });
        why.stage(names[1], format!("The payoffs of that move's rules move toward {target}{sum}."));
        if seat.depth == Depth::Mind {
            why.panes.retain(|pane| pane.title != EXPECTED);
            why.panes
                .insert(why.panes.len().min(1), Section { title: EXPECTED, shape: Shape::Rules(expected) });
        }
    }

    pub(super) fn explain_decision(&self, seat: &mut Seat, reason: Reason) {
        let Some(why) = &mut seat.why else { return };
        let role = self.role();
        let choice = seat.action.choice;
        let matched = || self.rules.iter().filter(|rule| rule.condition.fits(&self.perception));
        let acting = || matched().filter(|rule| rule.choice == choice);
        let summary = format!(
            "The input fits {} out of {}.",
            counted(matched().count() as u64, "rule"),
            self.rules.len()
        );
        why.stage_with("match set", summary, self.table(matched(), |_| Standing::Matched).into_evidence());
        self.scores.report(why);
        let pooling = "Each action scores the highest quality x payoff among its rules that expect a change.";
        why.stage_with("action scores", pooling, Some(score_bars(role, why)));
        let best = acting().filter_map(|rule| Some((rule, rule.score()?))).max_by(|a, b| a.1.total_cmp(&b.1));
        let claim = match best.filter(|(_, score)| Some(*score) == self.scores.of_choice(choice)) {
            Some((rule, _)) => {
                format!("its best rule, {:.0}% sure of what will change, scores", 100.0 * rule.quality)
            }
            None => "it scores".to_owned(),
        };
        wording::conclude(role, why, (choice, reason), &claim, self.advice);
        let action_set = self.table(acting(), |_| Standing::Acting);
        wording::link_up(role, why, &seat.senses, (choice, reason), &action_set);
        why.stage_with("choice", why.summary.clone(), action_set.into_evidence());
        if seat.depth == Depth::Mind {
            let standing = |rule: &Rule| match rule.condition.fits(&self.perception) {
                true if rule.choice == choice => Standing::Acting,
                true => Standing::Matched,
                false => Standing::Idle,
            };
            if why.panes.is_empty() {
                why.panes.push(Section {
                    title: EXPECTED,
                    shape: Shape::Empty("No move has been checked on this tick."),
                });
            }
            why.panes.insert(
                0,
                Section { title: "Rules", shape: Shape::Rules(self.table(self.rules.iter(), standing)) },
            );
            why.panes.extend(self.mentor.section(&self.encoding, self.advice));
            why.panes.push(Section { title: "Population", shape: Shape::Population("Rules") });
        }
    }
}
