//! A world and a mind of your own, with the whole workbench on them.
//!
//!     cargo run --example meadow -- open meadow
//!     cargo run --example meadow -- sweep meadow --vary mind=habit,xcs --out results

use std::collections::BTreeMap;
use std::process::ExitCode;

use animat::*;
use serde::{Deserialize, Serialize};

const MEADOW: Kind = Kind::new("meadow", 1);
const HABIT: Kind = Kind::new("habit", 1);
const SIDE: i32 = 9;
const FLOWER: Look = Look::new("flower", "*", Palette::Goal);
const BEE: Look = Look::AGENT.named("bee");
const AIM: Metric = Metric::new("aim", "share of recent steps that went toward the flower");

/// A bee smells which way the flower lies. It earns 1 for a step toward it, and -1 for any other.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Meadow {
    #[serde(skip, default = "roles")]
    roles: Vec<Role>,
    bee: Tile,
    flower: Tile,
    aim: f64,
}

fn roles() -> Vec<Role> {
    let senses = [("across", ["west", "level", "east"]), ("down", ["north", "level", "south"])];
    let senses = senses.map(|(name, symbols)| Sense::among(name, symbols));
    vec![Role::new("bee", senses.into(), Compass::STRAIGHT.map(ActionSpec::toward).into())]
}

fn plant(_spec: WorldSpec, stream: &mut Stream) -> Result<Box<dyn World>, Error> {
    let mut meadow = Meadow { roles: roles(), ..Meadow::default() };
    meadow.restart(&[], stream)?;
    Ok(Box::new(meadow))
}

impl World for Meadow {
    capabilities!(Drawing, Metrics, Storage);

    fn roles(&self) -> &[Role] {
        &self.roles
    }

    fn bodies(&self) -> Vec<Body> {
        vec![Body::new("bee", 0)]
    }

    fn position(&self, _agent: AgentId) -> Point {
        self.bee.into()
    }

    fn sense(&self, _agent: AgentId, senses: &mut Senses) {
        let sides = [self.flower.x.cmp(&self.bee.x), self.flower.y.cmp(&self.bee.y)];
        senses.readings.extend(sides.map(|side| Reading::Symbol((side as i8 + 1) as u16)));
    }

    fn step(&mut self, seats: &mut [Seat], _stream: &mut Stream) -> Result<(), Error> {
        let next = self.bee.toward(Compass::STRAIGHT[seats[0].action.choice.index()]);
        let is_nearer = next.steps_to(self.flower) < self.bee.steps_to(self.flower);
        self.bee = Tile::new(next.x.clamp(0, SIDE - 1), next.y.clamp(0, SIDE - 1));
        seats[0].outcome = Outcome::earning(if is_nearer { 1.0 } else { -1.0 });
        seats[0].outcome.done = self.bee == self.flower;
        self.aim += 0.05 * (f64::from(is_nearer) - self.aim);
        Ok(())
    }

    fn restart(&mut self, _ended: &[AgentId], stream: &mut Stream) -> Result<(), Error> {
        while self.flower == self.bee {
            self.flower = Tile::new(stream.below(SIDE as usize) as i32, stream.below(SIDE as usize) as i32);
        }
        Ok(())
    }
}

impl Drawing for Meadow {
    fn looks(&self) -> Vec<Look> {
        vec![BEE, FLOWER, Look::FLOOR]
    }

    fn scene(&self, focus: AgentId) -> Scene {
        let mut scene = Scene::new(SIDE, SIDE);
        scene.sprites.push(Sprite::of(focus, self.bee.into(), BEE));
        scene
    }

    fn tile(&self, tile: Tile) -> Look {
        if tile == self.flower { FLOWER } else { Look::FLOOR }
    }
}

impl Metrics for Meadow {
    fn metrics(&self) -> &[Metric] {
        &[AIM]
    }

    fn metric(&self, name: &str) -> Option<f64> {
        (name == "aim").then_some(self.aim)
    }
}

impl Storage for Meadow {
    fn store(&self) -> Result<Stored, Error> {
        MEADOW.store(self)
    }
}

params! {
    struct Learning {
        /// How far a value moves toward each new reward.
        rate: f32 = 0.2, 0.0..=1.0;
    }
}

/// Does whatever has paid best in the same situation. It fits any body.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Habit {
    learning: Learning,
    /// For each situation, the recent reward of each action.
    values: BTreeMap<String, BTreeMap<Choice, f64>>,
    #[serde(skip)]
    actions: Vec<(Choice, String)>,
}

fn embody(habit: Habit, role: &Role) -> Result<Box<dyn Mind>, Error> {
    let actions = role.choices().map(|choice| (choice, role.action(choice).in_words.clone())).collect();
    Ok(Box::new(Habit { actions, ..habit }))
}

impl Mind for Habit {
    capabilities!(Params(learning), Storage);

    fn decide(&mut self, seat: &mut Seat) {
        let known = self.values.get(&format!("{:?}", seat.senses.readings));
        let value = |choice: &Choice| known.and_then(|values| values.get(choice)).copied().unwrap_or(0.0);
        let best = self.actions.iter().max_by(|a, b| value(&a.0).total_cmp(&value(&b.0)));
        let Some((choice, name)) = best else { return };
        seat.action.choose(*choice);
        if let Some(why) = &mut seat.why {
            why.summary = format!("Picks {name}, which has lately paid best here: {:.2}.", value(choice));
            why.scores = self.actions.iter().map(|(choice, _)| (*choice, value(choice))).collect();
            why.pane("Habits", Chart::bars(self.actions.iter().map(|(choice, name)| (name, value(choice)))));
        }
    }

    fn learn(&mut self, seat: &mut Seat) {
        if seat.mode != Mode::Frozen {
            let known = self.values.entry(format!("{:?}", seat.senses.readings)).or_default();
            let value = known.entry(seat.action.choice).or_default();
            *value += f64::from(self.learning.rate) * (f64::from(seat.outcome.reward) - *value);
        }
    }
}

impl Storage for Habit {
    fn store(&self) -> Result<Stored, Error> {
        HABIT.store(self)
    }
}

/// The built-in worlds and minds, and these two.
pub fn registry() -> Result<Registry, Error> {
    let mut registry = Registry::default();
    let meadow = WorldKind::new(MEADOW, plant);
    registry.add_world(meadow.restored_by(|saved| Ok(Box::new(saved.parse::<Meadow>()?))));
    let habit = MindKind::new(HABIT, |role| embody(Habit::default(), role));
    registry.add_mind(habit.restored_by(|role, saved| embody(saved.parse()?, role)));
    let mind = r#"(format: "animat-mind", version: 1, about: "Does what has paid best", kind: "habit")"#;
    let world = r#"(format: "animat-world", version: 1, about: "A bee and a flower",
        kind: "meadow", minds: {"bee": "habit"})"#;
    registry.add_file("habit", mind)?;
    registry.add_file("meadow", world)?;
    Ok(registry)
}

fn main() -> Result<ExitCode, Error> {
    Ok(registry()?.main(std::env::args_os()))
}
