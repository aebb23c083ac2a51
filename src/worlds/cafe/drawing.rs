//! The patron, with what each limb is at, above the table and what is left on it.

use super::{Cafe, Stage, Taker};
use crate::engine::objects::Fact;
use crate::engine::{AgentId, Label, Meaning, Scene, Sprite, Tile};

pub const HEAD: Tile = Tile::new(1, 0);
const WIDTH: i32 = 18;

impl Cafe {
    fn in_words(&self, taker: Taker) -> (String, Meaning) {
        let objects = &self.table.objects;
        match taker {
            Taker::Gesture(gesture) => {
                let (spent, ticks) = (self.sitting.gestures[gesture].1, objects.affordances[gesture].ticks);
                let done = usize::from(spent.min(ticks)) * 4 / usize::from(ticks);
                (
                    format!("{}{} {}", "▓".repeat(done), "·".repeat(4 - done), objects.in_words(gesture)),
                    Meaning::Notable,
                )
            }
            Taker::While(Fact::Is { object, .. }) => {
                (format!("holds the {}", objects.list[object].name), Meaning::Sensed)
            }
            Taker::While(fact) => (objects.fact_in_words(fact), Meaning::Sensed),
        }
    }

    fn caption(&self) -> String {
        let failed = self.sitting.gestures.iter().position(|(stage, _)| *stage == Stage::Failed);
        failed.map_or(String::new(), |it| {
            format!("The patron cannot {} just now.", self.table.objects.in_words(it))
        })
    }

    pub(super) fn draw(&self) -> Scene {
        let (table, mut labels) = (&*self.table, Vec::new());
        let mut write = |x: i32, y: i32, text: String, meaning| {
            labels.push(Label { tile: Tile::new(x, y), text, meaning })
        };
        let mut row = 0;
        for (limb, (name, &count)) in table.setup.limbs.iter().enumerate() {
            let mut users = self.users(limb);
            for _ in 0..count {
                let (text, meaning) =
                    users.next().map_or(("free".into(), Meaning::Floor), |it| self.in_words(it));
                write(3, row, name.clone(), Meaning::Void);
                write(6, row, text, meaning);
                row += 1;
            }
        }
        (1..).zip([" /|\\", "/ | \\", " _|_"]).for_each(|(y, text)| write(0, y, text.into(), Meaning::Void));
        let top = row.max(4);
        write(0, top, "━".repeat(2 * WIDTH as usize), Meaning::Floor);
        let mut bottom = top;
        for (index, object) in table.objects.list.iter().enumerate() {
            let served = table.sating.iter().position(|&it| table.objects.affordances[it].object == index);
            let left = served.map_or(String::new(), |it| {
                format!(
                    ", {} {}",
                    table.setup.appetites[it].supply,
                    "•".repeat(self.sitting.cravings[it].servings.into())
                )
            });
            let (at, state) = (object.tile(), table.objects.state(index, self.sitting.states[index]));
            write(at.x, top + 1 + at.y, format!("{} {state}{left}", object.name), Meaning::Void);
            bottom = bottom.max(top + 1 + at.y);
        }
        let sprites = vec![Sprite::of(AgentId(0), HEAD.into(), Meaning::Agent)];
        Scene {
            width: WIDTH,
            height: bottom + 1,
            sprites,
            labels,
            caption: Some(self.caption()),
            ..Scene::default()
        }
    }
}
