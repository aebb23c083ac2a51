//! Abdul Karim's (2009) learner: the specific boundary of a version space for each list of objects, a new
//! space for each contradiction, and a strength for each rule from what it covers.

mod replay;
mod telling;

use std::sync::Arc;

pub use replay::{Brigade, Rates};
use serde::{Deserialize, Serialize};

use super::objects::{Layout, Observation};
use crate::engine::{Choice, Error, MAX_COUNT, Result, Role};

/// The strength of all the mentor's rules together.
const FORCE: f32 = 1000.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Rule {
    id: u64,
    #[serde(with = "hex")]
    low: Vec<u8>,
    #[serde(with = "hex")]
    high: Vec<u8>,
    choice: Choice,
    /// The observations that it covers, and the ticks that they lasted.
    observations: u32,
    ticks: u32,
    /// What the bucket brigade has added to its strength.
    earned: f32,
}

/// The rules for one list of objects.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Family {
    id: Vec<u8>,
    /// Within a space, there is at most one rule for each choice, and no two overlap.
    spaces: Vec<Vec<Rule>>,
    /// Those that covering made up, which belong to no space.
    guesses: Vec<Rule>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Spaces {
    /// Those with the most objects first.
    families: Vec<Arc<Family>>,
    made: u64,
    observations: u32,
    ticks: u32,
    /// The last observation, its choice, and the rule that took it.
    last: Option<(Observation, Choice, u64)>,
}

fn objects(id: &[u8]) -> usize {
    id.iter().map(|&count| usize::from(count)).sum()
}

impl Rule {
    fn contains(&self, low: &[u8], high: &[u8]) -> bool {
        self.low.iter().zip(low).all(|(own, other)| own <= other)
            && self.high.iter().zip(high).all(|(own, other)| own >= other)
    }

    /// Whether it would overlap `other`, once it had grown to take in these values.
    fn would_meet(&self, values: &[u8], other: &Self) -> bool {
        (0..values.len()).all(|at| {
            self.low[at].min(values[at]) <= other.high[at] && self.high[at].max(values[at]) >= other.low[at]
        })
    }
}

impl Family {
    fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.spaces.iter().flatten().chain(&self.guesses)
    }

    fn rules_mut(&mut self) -> impl Iterator<Item = &mut Rule> {
        self.spaces.iter_mut().flatten().chain(&mut self.guesses)
    }

    fn retain(&mut self, mut keep: impl FnMut(&Rule) -> bool) {
        self.spaces.iter_mut().chain([&mut self.guesses]).for_each(|rules| rules.retain(&mut keep));
        self.spaces.retain(|space| !space.is_empty());
    }

    /// The first space that can take an example with no contradiction.
    fn space_for(&self, values: &[u8], choice: Choice) -> Option<usize> {
        self.spaces.iter().position(|space| {
            let own = space.iter().find(|rule| rule.choice == choice);
            let mut others = space.iter().filter(|rule| rule.choice != choice);
            !others.any(|other| {
                own.map_or_else(|| other.contains(values, values), |own| own.would_meet(values, other))
            })
        })
    }

    /// Fusion: a rule takes over those for the same choice that it has come to contain.
    fn fuse(&mut self, mut general: Rule) {
        self.retain(|rule| {
            let is_within = rule.id != general.id
                && rule.choice == general.choice
                && general.contains(&rule.low, &rule.high);
            if is_within {
                general.observations = general.observations.saturating_add(rule.observations);
                general.ticks = general.ticks.saturating_add(rule.ticks);
                general.earned += rule.earned;
            }
            !is_within
        });
        self.rules_mut().filter(|rule| rule.id == general.id).for_each(|rule| *rule = general.clone());
    }
}

impl Spaces {
    pub fn len(&self) -> usize {
        self.families.iter().map(|it| it.guesses.len() + it.spaces.iter().map(Vec::len).sum::<usize>()).sum()
    }

    fn family(&mut self, id: &[u8]) -> &mut Family {
        let key = |id| (std::cmp::Reverse(objects(id)), id);
        let index = self.families.binary_search_by(|family| key(&family.id).cmp(&key(id)));
        let index = index.unwrap_or_else(|index| {
            self.families
                .insert(index, Arc::new(Family { id: id.to_vec(), spaces: Vec::new(), guesses: Vec::new() }));
            index
        });
        Arc::make_mut(&mut self.families[index])
    }

    fn fresh(&mut self, seen: &Observation, choice: Choice) -> Rule {
        self.made += 1;
        let (low, high) = (seen.values.clone(), seen.values.clone());
        Rule { id: self.made, low, high, choice, observations: 0, ticks: 0, earned: 0.0 }
    }

    /// The mean of its shares of the observations and of their time, and what it has earned since.
    fn strength(&self, rule: &Rule) -> f32 {
        let share = |part: u32, whole: u32| part as f32 / whole.max(1) as f32;
        FORCE * (share(rule.observations, self.observations) + share(rule.ticks, self.ticks)) / 2.0
            + rule.earned
    }

    /// The next observation will not follow from the last.
    pub fn pause(&mut self) {
        self.last = None;
    }

    /// Takes in one decision of the mentor's. A list of objects gets no more than `most` spaces.
    pub fn record(&mut self, layout: &Layout, seen: &Observation, choice: Choice, most: usize) {
        self.ticks = self.ticks.saturating_add(1);
        if let Some((last, chosen, id)) = &self.last
            && (&last.id, *chosen) == (&seen.id, choice)
            && layout.are_alike(last, seen)
        {
            let id = *id;
            let rules = self.family(&seen.id).rules_mut();
            return rules
                .filter(|rule| rule.id == id)
                .for_each(|rule| rule.ticks = rule.ticks.saturating_add(1));
        }
        self.observations = self.observations.saturating_add(1);
        let fresh = self.fresh(seen, choice);
        let family = self.family(&seen.id);
        let index = family.space_for(&seen.values, choice).unwrap_or(family.spaces.len());
        if index == family.spaces.len() && index >= most {
            return self.pause();
        }
        family.spaces.resize(family.spaces.len().max(index + 1), Vec::new());
        let space = &mut family.spaces[index];
        let index = space.iter().position(|rule| rule.choice == choice).unwrap_or(space.len());
        space.extend((index == space.len()).then_some(fresh));
        let rule = &mut space[index];
        rule.observations = rule.observations.saturating_add(1);
        rule.ticks = rule.ticks.saturating_add(1);
        let id = rule.id;
        if !rule.contains(&seen.values, &seen.values) {
            for (at, &value) in seen.values.iter().enumerate() {
                rule.low[at] = rule.low[at].min(value);
                rule.high[at] = rule.high[at].max(value);
            }
            let grown = rule.clone();
            family.fuse(grown);
        }
        self.last = Some((seen.clone(), choice, id));
    }

    pub fn delete(&mut self, id: u64) {
        let holders = self.families.iter_mut().filter(|family| family.rules().any(|rule| rule.id == id));
        holders.for_each(|family| Arc::make_mut(family).retain(|rule| rule.id != id));
    }

    pub fn check(&self, role: &Role) -> Result<()> {
        let layout = Layout::of(role);
        let is_sound = |family: &Arc<Family>| {
            let width = layout.width(&family.id);
            width.is_some()
                && family.rules().all(|rule| {
                    [rule.low.len(), rule.high.len()].map(Some) == [width; 2]
                        && rule.choice.index() < role.actions.len()
                        && rule.earned.abs() < 1e20
                })
        };
        let last_fits =
            self.last.as_ref().is_none_or(|(last, ..)| layout.width(&last.id) == Some(last.values.len()));
        let fits = last_fits && self.made <= MAX_COUNT && self.families.iter().all(is_sound);
        Error::unless(fits, "the version spaces do not fit this body")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{ActionSpec, Reading, Sense};
    use crate::minds::code;

    /// A choice, and the least and the most distance.
    type Span = (usize, f32, f32);

    /// Shows a mentor's choices at some distances, and returns each space's rules.
    fn learned(shown: &[(f32, usize)]) -> (Spaces, Vec<Vec<Span>>) {
        let sense = Sense::number("distance", 0.0, 1.0);
        let role = Role::new("walker", vec![sense.clone()], ["walk", "stop"].map(ActionSpec::new).into());
        let layout = Layout::of(&role);
        let mut spaces = Spaces::default();
        let mut seen = Observation::default();
        for &(distance, choice) in shown {
            layout.observe(&[code::of(&sense, Reading::Number(distance))], &mut seen);
            spaces.record(&layout, &seen, Choice::new(choice), 100);
        }
        let edge = |codes: &[u8]| code::number(&sense, codes[0].into());
        let rule = |rule: &Rule| (rule.choice.index(), edge(&rule.low), edge(&rule.high));
        let rules = spaces.families[0].spaces.iter().map(|space| space.iter().map(rule).collect()).collect();
        (spaces, rules)
    }

    #[test]
    fn the_worked_example_of_the_paper() {
        let (_, rules) = learned(&[(0.3, 0), (0.5, 0), (0.4, 0), (0.1, 1), (0.2, 1), (0.4, 1), (0.6, 1)]);
        assert_eq!(rules, [vec![(0, 0.3, 0.5), (1, 0.1, 0.2)], vec![(1, 0.4, 0.6)]]);
    }

    #[test]
    fn repeats_are_filtered_and_their_time_counts_toward_strength() {
        let (spaces, _) = learned(&[(0.1, 1), (0.1, 1), (0.11, 1), (0.5, 0)]);
        // Each has one observation of two, and they have three ticks and one of four.
        assert_eq!(
            spaces.families[0].rules().map(|rule| spaces.strength(rule)).collect::<Vec<_>>(),
            [625.0, 375.0]
        );
    }

    #[test]
    fn a_rule_takes_over_one_that_it_comes_to_contain() {
        let (spaces, rules) = learned(&[(0.3, 0), (0.5, 0), (0.4, 1), (0.8, 0), (0.9, 0)]);
        assert_eq!(rules, [vec![(0, 0.3, 0.9)], vec![(1, 0.4, 0.4)]]);
        let mut family = Family::clone(&spaces.families[0]);
        let general = family.spaces[0][0].clone();
        family.spaces[1].push(Rule { id: 99, low: vec![200], high: vec![210], ..general.clone() });
        family.fuse(general);
        assert_eq!(family.rules().map(|rule| rule.observations).collect::<Vec<_>>(), [8, 1]);
    }
}
