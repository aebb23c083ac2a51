//! The order in which a newcomer meets the built-in worlds and minds: five of each, and then the rest by topic.

use super::shelf::Entry;
use super::{Registry, Shelf};

/// Worlds or minds that belong together.
#[derive(Debug, PartialEq, Eq)]
pub struct Family {
    pub name: &'static str,
    pub about: &'static str,
    /// What its members' names start with.
    stems: &'static [&'static str],
}

const FIRST_WORLDS: [&str; 5] = ["maze4", "pasture", "pacman", "city", "vault"];
const FIRST_MINDS: [&str; 5] = ["q-learning", "xcs", "sparse-rules", "fcm", "fuzzy"];

static WORLDS: [Family; 5] = [
    Family {
        name: "mazes",
        about: "Mazes and Boolean functions, for minds that learn rules",
        stems: &["maze", "random-maze", "woods", "mux"],
    },
    Family {
        name: "grids",
        about: "Taxi, Sokoban and others that are only a map and rules",
        stems: &["cliff-walk", "door-key", "four-rooms", "frozen-lake", "sokoban", "taxi", "vault"],
    },
    Family { name: "chases", about: "Sheep and dogs, Pacman and ghosts", stems: &["pasture", "pacman"] },
    Family {
        name: "movement",
        about: "Steering among obstacles, juggling and sailing",
        stems: &["arena", "beacons", "juggler", "sailing"],
    },
    Family {
        name: "people",
        about: "Cities, a cafe, teams with a tutor, and a timetable",
        stems: &["city", "cafe", "bakery", "flight-deck", "timetable"],
    },
];

static MINDS: [Family; 5] = [
    Family {
        name: "reward",
        about: "Learners from reward",
        stems: &["q-learning", "xcs", "zcs", "acs2", "linear", "history"],
    },
    Family {
        name: "imitation",
        about: "Learners from what you show them",
        stems: &["sparse-rules", "version-space", "decision-tree", "chameleon", "le-hy", "habits"],
    },
    Family {
        name: "fuzzy",
        about: "Fuzzy cognitive maps and fuzzy rules",
        stems: &["fcm", "fuzzy", "helmsman"],
    },
    Family {
        name: "actors",
        about: "Written rules, planners, a juggler and a tutor",
        stems: &[
            "rules",
            "patrol",
            "chaser",
            "state-machines",
            "citizen",
            "story",
            "crew",
            "tutor",
            "juggler",
        ],
    },
    Family {
        name: "baselines",
        about: "Baselines, and scripted mentors and learners",
        stems: &[
            "random",
            "idle",
            "autopilot",
            "crisp-ghosts",
            "strombom",
            "potential-field",
            "roadmap",
            "safe-walker",
            "risky-walker",
            "scripted-helm",
            "novice",
            "gentle-instructor",
            "strict-instructor",
        ],
    },
];

/// A shelf's files, sorted for a newcomer.
pub struct Guide {
    /// Those that the program added to the registry, and then the five to start with.
    pub first: Vec<Entry>,
    /// Every built-in file, the first five included.
    pub families: Vec<(&'static Family, Vec<Entry>)>,
}

impl Guide {
    pub fn to_worlds(registry: &Registry) -> Self {
        Self::new(registry.entries(Shelf::Worlds), &FIRST_WORLDS, &WORLDS)
    }

    pub fn to_minds(registry: &Registry) -> Self {
        Self::new(registry.entries(Shelf::Minds), &FIRST_MINDS, &MINDS)
    }

    fn new(entries: Vec<Entry>, first: &[&str], families: &'static [Family]) -> Self {
        let (built_in, added): (Vec<Entry>, Vec<Entry>) = entries.into_iter().partition(|it| it.is_built_in);
        let first = first.iter().filter_map(|&name| built_in.iter().find(|it| it.name == name)).cloned();
        let members = |family: &Family| {
            let belongs = |entry: &&Entry| family.stems.iter().any(|stem| entry.name.starts_with(stem));
            built_in.iter().filter(belongs).cloned().collect()
        };
        Self {
            first: added.into_iter().chain(first).collect(),
            families: families.iter().map(|family| (family, members(family))).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_world_and_mind_is_in_exactly_one_family() {
        let registry = Registry::default();
        let guides =
            [(Shelf::Worlds, Guide::to_worlds(&registry)), (Shelf::Minds, Guide::to_minds(&registry))];
        for (shelf, guide) in guides {
            let members = guide.families.iter().flat_map(|(_, members)| members);
            let mut listed: Vec<&str> = members.map(|it| it.name.as_str()).collect();
            let mut all = registry.names(shelf);
            listed.sort_unstable();
            all.sort_unstable();
            assert_eq!(listed, all);
            assert_eq!(guide.first.len(), 5);
        }
    }
}
