//! Breaks a goal into errands, from what each affordance needs and gives.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use crate::engine::Tile;
use crate::objects::{Objects, Things};

/// A walk is reckoned at so many ticks for each tile as the crow flies in straight lines.
const TICKS_A_TILE: u32 = 4;
const MOST_TRIED: usize = 5000;

/// The goal, the affordances that give something that it needs, those that give what they need, and so on.
fn bearing_on(objects: &Objects, goal: usize) -> Vec<usize> {
    let mut found = vec![goal];
    let mut next = 0;
    while let Some(&needy) = found.get(next) {
        for (errand, affordance) in objects.affordances.iter().enumerate() {
            let helps = affordance.gives.iter().any(|fact| objects.affordances[needy].needs.contains(fact));
            found.extend((helps && !found.contains(&errand)).then_some(errand));
        }
        next += 1;
    }
    found
}

/// The affordances, ending with the goal, that it reckons to take the least time, by Dijkstra's search.
pub fn plan(objects: &Objects, goal: usize, from: Tile, states: &[u8], things: Things) -> Option<Vec<usize>> {
    let mut open = BinaryHeap::from([Reverse((0u32, Vec::new(), from, states.to_vec(), things))]);
    let mut tried = BTreeSet::new();
    let useful = bearing_on(objects, goal);
    while let Some(Reverse((ticks, errands, at, states, things))) = open.pop() {
        if errands.last() == Some(&goal) {
            return Some(errands);
        } else if tried.len() == MOST_TRIED || !tried.insert((at, states.clone(), things)) {
            continue;
        }
        for (errand, affordance) in useful
            .iter()
            .map(|&it| (it, &objects.affordances[it]))
            .filter(|it| it.1.unmet(&states, things).is_none())
        {
            let stand = objects.list[affordance.object].stand();
            let mut next = states.clone();
            let mut held = things;
            affordance.give(&mut next, &mut held);
            if errand == goal || (&next, held) != (&states, things) {
                let ticks = ticks
                    .saturating_add(at.steps_to(stand).saturating_mul(TICKS_A_TILE))
                    .saturating_add(affordance.ticks.into());
                open.push(Reverse((ticks, [&errands[..], &[errand]].concat(), stand, next, held)));
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Excerpt;

    #[test]
    fn to_ride_it_gets_money_and_then_the_nearest_ticket_that_is_to_be_had() {
        let text = r#"[
            (name: "bank", at: (0, 0), affords: [(name: "draw", gives: ["has money"], ticks: 5)]),
            (name: "machine", at: (5, 0), states: ["working", "broken"],
                affords: [(name: "buy", needs: ["has money", "machine is working"], gives: ["has ticket"], ticks: 5)]),
            (name: "shop", at: (40, 0), states: ["open", "shut"],
                affords: [(name: "buy", needs: ["has money", "shop is open"], gives: ["has ticket"], ticks: 5)]),
            (name: "train", at: (9, 0), affords: [(name: "ride", needs: ["has ticket"], ticks: 5)])]"#;
        let objects = Objects::new(Excerpt::new(text).parse().unwrap()).unwrap();
        let plan = |states: [u8; 4], things| plan(&objects, 3, Tile::default(), &states, Things(things));
        assert_eq!(plan([0; 4], 0), Some(vec![0, 1, 3]));
        assert_eq!(plan([0, 1, 0, 0], 1), Some(vec![2, 3]));
        assert_eq!(plan([0, 1, 1, 0], 1), None);
        assert_eq!(bearing_on(&objects, 1), [1, 0]);
    }
}
