//! The patron, with what each limb is at, above the table and what is left on it.

use super::looks;
use super::{Cafe, Stage, Taker};
use crate::engine::{AgentId, Label, Palette, Scene, Sprite, Tile};
use crate::objects::Fact;

pub const HEAD: Tile = Tile::new(1, 0);
const WIDTH: i32 = 18;

impl Cafe {
    fn in_words(&self, taker: Taker) -> (String, Palette) {
        let objects = &self.table.objects;
        match taker {
            Taker::Gesture(gesture) => {
                let spent = self.sitting.gestures[gesture].1;
                let ticks = objects.affordances[gesture].ticks;
                let done = usize::from(spent.min(ticks)) * 4 / usize::from(ticks);
                (
                    format!("{}{} {}", "▓".repeat(done), "·".repeat(4 - done), objects.in_words(gesture)),
                    Palette::Highlight,
                )
            }
            Taker::While(Fact::Is { object, .. }) => {
                (format!("holds the {}", objects.list[object].name), Palette::Accent)
            }
            Taker::While(fact) => (objects.fact_in_words(fact), Palette::Accent),
        }
    }

    fn caption(&self) -> String {
        let failed = self.sitting.gestures.iter().position(|(stage, _)| *stage == Stage::Failed);
        failed.map_or(String::new(), |it| {
            format!("The patron cannot {} just now.", self.table.objects.in_words(it))
        })
    }

    pub(super) fn draw(&self) -> Scene {
        let table = &*self.table;
        let mut labels = Vec::new();
        let mut write = |x: i32, y: i32, text: String, palette| {
            labels.push(Label { tile: Tile::new(x, y), text, palette })
        };
        let mut row = 0;
        for (limb, (name, &count)) in table.setup.limbs.iter().enumerate() {
            let mut users = self.users(limb);
            for _ in 0..count {
                let (text, palette) =
                    users.next().map_or(("free".into(), Palette::Faint), |it| self.in_words(it));
                write(3, row, name.clone(), Palette::Plain);
                write(6, row, text, palette);
                row += 1;
            }
        }
        (1..).zip([" /|\\", "/ | \\", " _|_"]).for_each(|(y, text)| write(0, y, text.into(), Palette::Plain));
        let top = row.max(4);
        write(0, top, "━".repeat(2 * WIDTH as usize), Palette::Faint);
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
            let at = object.tile();
            let state = table.objects.state(index, self.sitting.states[index]);
            write(at.x, top + 1 + at.y, format!("{} {state}{left}", object.name), Palette::Plain);
            bottom = bottom.max(top + 1 + at.y);
        }
        let sprites = vec![Sprite::of(AgentId(0), HEAD.into(), looks::PATRON)];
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
