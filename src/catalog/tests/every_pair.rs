//! Every mind in every world that it fits: a save continues the run exactly, and the run is the pinned one.
//!
//! The snapshots hold a state hash for each pair. A change that is meant to alter no run must leave them alone.

use std::collections::BTreeSet;

use super::*;
use crate::engine::testing::in_parts;

/// These are for other roles than a focus agent's, so they come with their worlds.
const SUPPORTING: [&str; 13] = [
    "patrol",
    "chaser",
    "fcm",
    "fcm-sheep",
    "fcm-mixed-sheep",
    "fuzzy",
    "fuzzy-easy",
    "fuzzy-hard",
    "citizen",
    "story",
    "tutor",
    "gentle-instructor",
    "strict-instructor",
];

fn pair(world: &str, mind: &str) -> Option<Run> {
    match load(world, &Options { minds: vec![mind.into()], ..Options::default() }) {
        Ok(run) => Some(run),
        Err(_) if (world, mind) == ("pacman", "crisp-ghosts") => Some(with_mind(world, "ghost=crisp-ghosts")),
        Err(error) => {
            assert!(error.to_string().contains("cannot be the mind of"), "{error}");
            None
        }
    }
}

/// Returns the hash of the final state.
fn run_with_and_without_a_save(mut whole: Run, label: &str) -> String {
    run_on(&mut whole, 277);
    let mut resumed = from_text(&Save::write(&whole.brief, &whole.sim).unwrap()).unwrap();
    // Explaining must not disturb a run either.
    whole.sim.step_with(&[], Explain::Everybody).unwrap();
    assert!(!whole.sim.take_why(whole.sim.subject()).unwrap().summary.is_empty());
    resumed.sim.step().unwrap();
    [&mut whole, &mut resumed].into_iter().for_each(|run| run_on(run, 200));
    let hash = whole.sim.state_hash().unwrap();
    assert_eq!(resumed.sim.state_hash().unwrap(), hash, "{label}");
    hash
}

fn check_worlds(worlds: Vec<&str>) {
    for world in worlds {
        let line = |mind: &str| {
            let hash = run_with_and_without_a_save(pair(world, mind)?, &format!("{mind} in {world}"));
            Some(format!("{hash} {mind}\n"))
        };
        let hashes: String = Shelf::Minds.names().into_iter().filter_map(line).collect();
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(world, hashes);
        });
    }
}

in_parts!(Shelf::Worlds.names(), check_worlds, [part_1, part_2, part_3, part_4, part_5, part_6]);

#[test]
fn every_mind_fits_some_world() {
    let fits = |mind: &&str| Shelf::Worlds.names().into_iter().any(|world| pair(world, mind).is_some());
    let fitted: BTreeSet<&str> = Shelf::Minds.names().into_iter().filter(fits).chain(SUPPORTING).collect();
    assert_eq!(fitted, Shelf::Minds.names().into_iter().collect());
}
