//! What the rules do with each thing. Storage, default senses and default looks all follow from it.

use super::rule::{Effect, Rule, Trigger};
use super::things::{Thing, Things};

#[derive(Clone, Debug, Default)]
pub struct Properties {
    /// Those that a rule blocks or pushes. Nothing is pushed or teleported onto them.
    pub obstacles: Things,
    pub pushable: Things,
    pub portable: Things,
    /// Those that can leave their tile.
    pub removable: Things,
    /// Those that can turn up where the map does not have them.
    pub mobile: Things,
    /// What can turn into what.
    changes: Vec<(Things, Thing)>,
}

impl Properties {
    /// `is_for_players` picks the rules that make obstacles.
    pub fn of(rules: &[Rule], is_for_players: impl Fn(&Rule) -> bool) -> Self {
        let mut found = Self::default();
        for rule in rules {
            let things = rule.things();
            let is_obstacle = rule.does(Effect::Block) || rule.does(Effect::Push);
            if is_obstacle && matches!(rule.trigger, Trigger::On(_)) && is_for_players(rule) {
                found.obstacles |= things;
            }
            for effect in &rule.effects {
                match *effect {
                    Effect::Push => found.pushable |= things,
                    Effect::Take => found.portable |= things,
                    Effect::Remove => found.removable |= things,
                    Effect::RemoveEvery(selection) => found.removable |= selection.things,
                    Effect::Become(new) => found.changes.push((things, new)),
                    Effect::ChangeEvery(selection, new) => found.changes.push((selection.things, new)),
                    Effect::Drop(dropped) => found.mobile |= dropped,
                    Effect::Put(_, thing, _) | Effect::Fill(_, thing) => found.mobile |= thing.into(),
                    _ => {}
                }
            }
        }
        found.removable = found.changes.iter().fold(found.removable, |all, (old, _)| all | *old);
        found.removable |= found.pushable | found.portable;
        found.mobile = found.forms(found.mobile | found.pushable);
        found
    }

    /// These things, and all that they can turn into.
    pub fn forms(&self, mut things: Things) -> Things {
        let is_next =
            |things: Things, (old, new): &(Things, Thing)| things.overlaps(*old) && !things.has(*new);
        while let Some((_, new)) = self.changes.iter().find(|change| is_next(things, change)) {
            things |= (*new).into();
        }
        things
    }
}
