//! The guided tour: a few moments in a few worlds, each with some words under the panes.

use super::panes::Pane;

type Moment = (&'static str, &'static str, u64);

const FLEEING: Option<Moment> = Some(("pasture", "sheep-29", 20));
const HUNTING: Option<Moment> = Some(("pacman", "ghost-1", 10));

pub struct Stop {
    /// A world, an agent and a tick to go to, unless it stays where it is.
    pub moment: Option<Moment>,
    pub pane: Pane,
    pub words: &'static str,
}

pub const STOPS: [Stop; 8] = [
    Stop {
        moment: FLEEING,
        pane: Pane::World,
        words: "The marked sheep is running from the dog, D. The pane at the top right says why, in the numbers that really decided. Press , a few times to go back to before it ran, and . to go on.",
    },
    Stop {
        moment: FLEEING,
        pane: Pane::Mind("Map"),
        words: "This is its cognitive map: senses feed feelings, and feelings feed what it does. The arrows walk the links, and z fills the screen with the pane.",
    },
    Stop {
        moment: FLEEING,
        pane: Pane::World,
        words: "You can question any decision. Type :whatif fear=0 for 20 and Enter, to see what it would do with no fear, and both futures. Esc closes the answer.",
    },
    Stop {
        moment: Some(("pasture", "dog", 0)),
        pane: Pane::World,
        words: "To find such a moment yourself, set a breakpoint. Type :break sheep: why.flee > 0.8 and Enter. Then > runs until a sheep flees, and shows that sheep.",
    },
    Stop {
        moment: HUNTING,
        pane: Pane::World,
        words: "The marked ghost has just turned from roaming (?) to hunting (!), and its way to Pacman is drawn. The top right pane names the rule that turned it. Press , to see the tick before.",
    },
    Stop {
        moment: HUNTING,
        pane: Pane::Stages,
        words: "Each press of i goes a stage further into that decision, from the fuzzy sets of its senses to the behaviour that won. z fills the screen with the pane, and Space lets the game run.",
    },
    Stop {
        moment: Some(("city", "avatar", 0)),
        pane: Pane::Mind("Lesson"),
        words: "Now teach. Press t, and cross three streets: Up walks, and d waits at a red light. Press t again and Space, and the avatar goes on as you would, by the rules in the Lesson pane. :about explains the map.",
    },
    Stop {
        moment: None,
        pane: Pane::World,
        words: "That is the workbench: watch, go back, ask why, take over. It works so in every world. w lists them, ? lists every key, / searches them, and q leaves.",
    },
];
