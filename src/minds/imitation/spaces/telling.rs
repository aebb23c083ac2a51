//! The rules of version spaces, in words.

use super::{Rule, Spaces};
use crate::engine::{Role, Sense, Side, Test, figure};
use crate::minds::code;
use crate::minds::imitation::objects::{Kind, Layout, side_code};
use crate::minds::imitation::told::{Backing, Told};

/// Such as "closeness 0.5 to 0.75". An attribute that may be anything is left out.
fn range(sense: &Sense, low: u8, high: u8) -> Option<String> {
    let top = if code::is_number(sense) { code::HIGHEST } else { 2 };
    let [from, to] = [low, high].map(|it| figure(code::number(sense, it.clamp(1, top).into()).into()));
    let name = sense.name.rsplit('.').next().unwrap_or_default();
    (low > 1 || high < top)
        .then(|| if from == to { format!("{name} {from}") } else { format!("{name} {from} to {to}") })
}

/// Adds one object of a rule. It has tests on the senses only if it is on a known side.
fn tell_object(told: &mut Told, role: &Role, kind: &Kind, low: &[u8], high: &[u8]) {
    let is_allowed = |(side, _): &&(Side, Vec<usize>)| (low[0]..=high[0]).contains(&side_code(*side));
    let slots: Vec<_> = kind.slots.iter().filter(is_allowed).collect();
    let attributes = |senses: &[usize]| senses.iter().copied().zip(1..).collect::<Vec<_>>().into_iter();
    let ranges =
        attributes(&kind.slots[0].1).filter_map(|(sense, at)| range(&role.senses[sense], low[at], high[at]));
    let sides = slots.iter().map(|(side, _)| side.to_string()).collect::<Vec<_>>().join(" or ");
    told.conditions.push(format!(
        "I see a {} ({})",
        kind.name,
        [sides].into_iter().chain(ranges).collect::<Vec<_>>().join(", ")
    ));
    if let [(_, senses)] = slots[..] {
        let test =
            |(sense, at): (usize, usize)| (sense, code::test(&role.senses[sense], low[at].max(1), high[at]));
        told.tests.extend(attributes(senses).map(test));
    }
}

impl Spaces {
    /// The strongest first.
    pub fn told(&self, role: &Role, mut is_wanted: impl FnMut(u64) -> bool) -> Vec<Told> {
        let layout = Layout::of(role);
        let mut rules: Vec<_> =
            self.families.iter().flat_map(|it| it.rules().map(|rule| (&it.id, rule))).collect();
        rules.sort_by(|a, b| self.strength(b.1).total_cmp(&self.strength(a.1)));
        let tell = |(id, rule): (&Vec<u8>, &Rule)| {
            let own = layout.own.iter().enumerate();
            let own =
                own.map(|(at, &sense)| (sense, code::test(&role.senses[sense], rule.low[at], rule.high[at])));
            let tests: Vec<_> = own.filter(|(_, test)| *test != Test::Any).collect();
            let mut told = Told {
                id: rule.id,
                choice: rule.choice,
                conditions: tests.iter().map(|(sense, test)| test.plainly(&role.senses[*sense])).collect(),
                tests,
                examples: rule.observations,
                backing: Backing::Strength(self.strength(rule)),
            };
            let mut at = layout.own.len();
            for kind in
                layout.kinds.iter().zip(id).flat_map(|(kind, &count)| std::iter::repeat_n(kind, count.into()))
            {
                tell_object(&mut told, role, kind, &rule.low[at..], &rule.high[at..]);
                at += kind.width();
            }
            told
        };
        rules.into_iter().filter(|(_, rule)| is_wanted(rule.id)).map(tell).collect()
    }
}
