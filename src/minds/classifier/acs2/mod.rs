//! ACS2 (Butz and Stolzmann 2002), without its genetic algorithm. Each rule says what will change if
//! its action is taken, and rules are specialised wherever that turns out wrong.
//!
//! A move can be judged only on the next senses, so most learning happens at the start of `decide`.

mod explain;
mod learning;
mod perception;
mod rule;
mod rule_set;
mod stored;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use perception::{Pattern, Perception};
use rule_set::RuleSet;
pub use stored::{KIND, restore};

use super::RULES;
use super::encoding::Encoding;
use super::input::Input;
use super::mentor::{Advice, Imitation, Mentor};
use super::scores::{Pooling, Scores};
use super::wording::Reason;
use crate::engine::params::params;
use crate::engine::{
    By, Choice, Error, MAX_RULES, Metric, Metrics, Mind, Mode, Probes, Query, Result, Role, RuleEdit, RuleId,
    RuleTable, Rules, Seat, Senses, Standing, Storage, Stored, capabilities,
};
use crate::questions::BestScore;

const RELIABLE: Metric = Metric::new("reliable_rules", "rules whose expectations can be trusted");

params! {
    struct Acs2Params {
        /// The maximum number of rules. Above it, the rules of the lowest quality are deleted.
        population: u32 = 5000, 1..=MAX_RULES;
        /// How demonstrations are used.
        imitation: Imitation = Imitation::Follow, Imitation::ALL;
        /// The share of moves that explore, in an explore episode (ε).
        explore_rate: f32 = 1.0, 0.0..=1.0;
        /// How far each update moves a rule's quality and payoff (β).
        learning_rate: f32 = 0.05, 0.001..=1.0;
        /// The factor by which a reward counts less for each step that it lies in the future (γ).
        discount: f32 = 0.95, 0.0..=1.0;
        /// A rule is dropped when its quality falls below this (θi).
        inadequate: f32 = 0.1, 0.0..=0.5;
        /// A rule is reliable when its quality is above this (θr).
        reliable: f32 = 0.9, 0.0..=1.0;
        /// The experience that a reliable rule needs to subsume more specific ones (θexp).
        subsumption_age: u32 = 20, 0..=1_000_000;
    }
}

/// A move whose outcome is yet to be sensed.
#[derive(Clone, Debug)]
struct Move {
    before: Perception,
    choice: Choice,
    reward: f32,
}

#[derive(Clone)]
struct Acs2 {
    params: Acs2Params,
    /// The mentor model tells situations apart by it.
    encoding: Arc<Encoding>,
    rules: RuleSet,
    next_id: u64,
    mentor: Mentor,
    pending: Option<Move>,

    // The decision in hand.
    perception: Perception,
    input: Input,
    scores: Scores,
    advice: Option<Advice>,
    /// How many rules were wrong about the move that was last judged.
    surprised: u32,
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    Ok(Box::new(Acs2::new(role, Acs2Params::default())))
}

impl Acs2 {
    fn new(role: &Role, params: Acs2Params) -> Self {
        Self {
            params,
            encoding: Arc::new(Encoding::new(role)),
            rules: RuleSet::new(role),
            next_id: 0,
            mentor: Mentor::default(),
            pending: None,
            perception: Perception::new(),
            input: Input::default(),
            scores: Scores::new(role.actions.len(), 0),
            advice: None,
            surprised: 0,
        }
    }

    fn role(&self) -> &Role {
        &self.encoding.role
    }

    /// Each action scores what its best rule does.
    fn score(&self, perception: &[u8]) -> Scores {
        let mut best: Vec<Option<f32>> = vec![None; self.role().actions.len()];
        for rule in self.rules.candidates(perception).map(|slot| &self.rules[slot]) {
            let best = &mut best[rule.choice.index()];
            if rule.score() > *best && rule.condition.fits(perception) {
                *best = rule.score();
            }
        }
        let mut scores = self.scores.clone();
        scores.tally(
            Pooling::WeightedMean,
            (0..).zip(best).filter_map(|(action, best)| Some((action, best?, 1.0))),
        );
        scores
    }

    /// Learns from a move, now that what came of it is known.
    fn judge(&mut self, made: &Move, after: &[u8], seat: &mut Seat) {
        let expected = seat.why.is_some().then(|| self.expectations(made, after));
        let (set, mut tally) = self.anticipate(made, after, &mut seat.stream);
        let onward = perception::goes_on(after).then(|| self.score(after).top().unwrap_or(0.0));
        let target = made.reward + self.params.discount * onward.unwrap_or(0.0);
        self.reinforce(&set, target);
        tally.dropped = self.prune(&set);
        self.surprised = tally.wrong;
        if let Some(table) = expected {
            let judged = explain::Judged {
                made,
                changes: Pattern::changes(&made.before, after),
                tally,
                onward,
                target,
            };
            self.explain_learning(seat, &judged, table);
        }
    }

    fn advise(&self, mode: Mode, input: &Input, scores: &mut Scores) -> Option<Advice> {
        self.mentor.advise(self.params.imitation, mode, (input, &self.encoding), scores)
    }

    fn review_lessons(&mut self, ended: bool) {
        self.mentor.review(self.params.imitation, self.params.discount, ended, |_, _, _| {});
    }

    fn select(&self, seat: &mut Seat) -> (Choice, Reason) {
        let any = |seat: &mut Seat| Choice::new(seat.stream.below(self.role().actions.len()));
        if let Some(choice) = self.advice.and_then(Advice::imposed) {
            (choice, Reason::Lesson)
        } else if seat.mode == Mode::Explore && seat.stream.chance(self.params.explore_rate) {
            (any(seat), Reason::Random)
        } else {
            let best = self.scores.best(&mut seat.stream);
            best.map_or_else(
                || (any(seat), Reason::Clueless),
                |action| (self.scores.choice(action), Reason::Best),
            )
        }
    }
}

impl Acs2 {
    /// The scores on some senses when not exploring, and the lesson that fits them.
    fn appraise(&self, senses: &Senses) -> (Scores, Option<Advice>) {
        let mut now = Perception::new();
        let mut input = Input::default();
        perception::perceive(self.role(), &senses.readings, &mut now);
        self.encoding.encode(&senses.readings, &mut input);
        let mut scores = self.score(&now);
        let advice = self.advise(Mode::Exploit, &input, &mut scores);
        (scores, advice)
    }
}

impl Mind for Acs2 {
    capabilities!(Metrics, Probes, Rules, Params(params), Storage);

    fn decide(&mut self, seat: &mut Seat) {
        let mut now = std::mem::take(&mut self.perception);
        perception::perceive(self.role(), &seat.senses.readings, &mut now);
        self.encoding.encode(&seat.senses.readings, &mut self.input);
        self.explain_senses(seat, &now);
        self.surprised = 0;
        match self.pending.take().filter(|_| seat.mode != Mode::Frozen) {
            Some(made) => self.judge(&made, &now, seat),
            None => explain::nothing_to_judge(seat),
        }
        let mut scores = self.score(&now);
        self.advice = self.advise(seat.mode, &self.input, &mut scores);
        self.perception = now;
        self.scores = scores;
        let (choice, reason) = self.select(seat);
        seat.action.choose(choice);
        self.explain_decision(seat, reason);
    }

    fn learn(&mut self, seat: &mut Seat) {
        let learns =
            seat.mode != Mode::Frozen && (seat.by == By::Mind || self.params.imitation.learns_when_driven());
        if let Some(why) = &mut seat.why {
            let acts = |id| {
                self.rules
                    .unordered()
                    .any(|(_, r)| RuleId::Rule(r.id) == id && r.choice == seat.action.choice)
            };
            why.mark_acting(acts);
        }
        if learns {
            let made = Move {
                before: self.perception.clone(),
                choice: seat.action.choice,
                reward: seat.outcome.reward,
            };
            if seat.outcome.is_final() {
                self.judge(&made, &perception::ended(&made.before, seat.outcome), seat);
            }
            self.pending = Some(made).filter(|_| !seat.outcome.done);
        }
        if self.mentor.observe(self.params.imitation, (&self.input, &self.encoding), self.advice, seat) {
            self.review_lessons(seat.outcome.is_final());
        }
    }

    fn explores(&self, episode: u64) -> bool {
        episode.is_multiple_of(2)
    }

    fn interrupt(&mut self, _member: usize) {
        self.pending = None;
        self.mentor.forget_recent();
        self.review_lessons(false);
    }

    fn prefers(&self, _member: usize, senses: &Senses) -> Option<Choice> {
        let (scores, advice) = self.appraise(senses);
        advice.and_then(Advice::imposed).or_else(|| scores.favourite())
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|BestScore(senses)| self.appraise(senses).0.top().map(f64::from));
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.mentor.bytes() + self.rules.bytes()
    }
}

impl Metrics for Acs2 {
    fn metrics(&self) -> &[Metric] {
        &[RULES, RELIABLE]
    }

    fn metric(&self, name: &str) -> Option<f64> {
        let reliable =
            || self.rules.unordered().filter(|(_, rule)| rule.quality > self.params.reliable).count();
        (name == RULES.name)
            .then_some(self.rules.len())
            .or_else(|| (name == RELIABLE.name).then(reliable))
            .map(|n| n as f64)
    }
}

impl Probes for Acs2 {
    fn probes(&self) -> Vec<String> {
        crate::minds::score_probes(self.role(), &["lesson", "surprised"])
    }

    fn probe(&self, _member: usize, name: &str) -> Option<f64> {
        match name {
            "lesson" => Some(self.advice.and_then(Advice::imposed).is_some().into()),
            "surprised" => Some(self.surprised.into()),
            _ => self.scores.probe(self.role(), name),
        }
    }
}

impl Rules for Acs2 {
    fn rules(&self) -> RuleTable {
        self.table(self.rules.iter(), |_| Standing::Idle)
    }

    fn edit_rule(&mut self, rule: RuleId, edit: RuleEdit) -> Result<()> {
        let id = match rule {
            RuleId::Lesson(id) => return self.mentor.edit(id, edit),
            RuleId::Rule(id) => id,
            RuleId::Demonstration(_) => return Err(Error::new("this mind keeps no demonstrations")),
        };
        let found = self.rules.unordered().find(|(_, rule)| rule.id == id);
        let (slot, _) = found.ok_or_else(|| Error::new("that rule no longer exists"))?;
        match edit {
            RuleEdit::Delete => self.rules.remove(slot),
            RuleEdit::TogglePin => self.rules.change(slot, |rule| rule.pinned ^= true),
        }
        Ok(())
    }
}

impl Storage for Acs2 {
    fn store(&self) -> Result<Stored> {
        stored::store(self)
    }
}
