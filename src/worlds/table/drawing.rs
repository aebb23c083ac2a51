//! The last row's verdict, and the confusion matrix of the held-out rows.

use super::{Confusion, Table};
use crate::engine::{AgentId, Drawing, Framing, Look, Palette, Point, Scene};

const RIGHT: Look = Look::area("right", "::", Palette::Grass);
const WRONG: Look = Look::area("wrong", "××", Palette::Stone);

/// The classes that the matrix has room for.
const MOST_SHOWN: usize = 8;
/// The tiles for the names of the rows, and for the whole width.
const MARGIN: f32 = 10.0;
const WIDTH: f32 = 38.0;
const WIDEST_CELL: f32 = 9.0;
const FIRST_ROW: f32 = 5.0;

fn write(scene: &mut Scene, row: f32, text: impl Into<String>, palette: Palette) {
    scene.write(Point::new(0.5, row + 0.5), text, palette);
}

fn cut(name: &str, tiles: f32) -> String {
    name.chars().take(tiles as usize - 1).collect()
}

impl Table {
    fn draw_verdict(&self, scene: &mut Scene) {
        let Some(verdict) = self.progress.last else {
            return write(scene, 0.0, "It has yet to answer", Palette::Paint);
        };
        let part = if verdict.is_held_out { "held out" } else { "training" };
        let class = &self.data.classes[self.data.class(verdict.row).index()];
        write(
            scene,
            0.0,
            format!("Line {} ({part}) is {class}", self.data.lines[verdict.row]),
            Palette::Paint,
        );
        let (judgement, palette) =
            if self.is_right(verdict) { ("right", Palette::Goal) } else { ("wrong", Palette::Threat) };
        write(
            scene,
            1.0,
            format!("It said {}: {judgement}", self.data.classes[verdict.said.index()]),
            palette,
        );
    }

    /// Returns the row below it.
    fn draw_matrix(&self, scene: &mut Scene, confusion: &Confusion) -> f32 {
        let classes = &self.data.classes[..self.data.classes.len().min(MOST_SHOWN)];
        let pitch = ((WIDTH - MARGIN) / classes.len() as f32).floor().min(WIDEST_CELL);
        let size = Point::new(pitch, 1.0);
        let corner = |class: usize, row: f32| Point::new(MARGIN + pitch * class as f32, row);
        write(scene, FIRST_ROW - 1.0, "taken for", Palette::Faint);
        for (class, name) in classes.iter().enumerate() {
            let row = FIRST_ROW + class as f32;
            scene.title(corner(class, FIRST_ROW - 1.0) + size * 0.5, cut(name, pitch), Palette::Faint);
            write(scene, row, cut(name, MARGIN), Palette::Paint);
            for (said, &count) in confusion.0[class].iter().take(classes.len()).enumerate() {
                if count > 0 {
                    scene.rectangle(corner(said, row), size, if said == class { RIGHT } else { WRONG });
                }
                let palette = if count > 0 { Palette::Paint } else { Palette::Faint };
                scene.title(corner(said, row) + size * 0.5, count.to_string(), palette);
            }
        }
        FIRST_ROW + classes.len() as f32
    }
}

impl Drawing for Table {
    fn looks(&self) -> Vec<Look> {
        vec![RIGHT, WRONG]
    }

    fn scene(&self, _focus: AgentId) -> Scene {
        let progress = &self.progress;
        let mut scene = Scene::new(WIDTH as i32, 0).framed(Framing::Chart, Palette::Floor);
        self.draw_verdict(&mut scene);
        let is_judging = progress.judging.total() > 0.0;
        let confusion = if is_judging { &progress.judging } else { &progress.judged };
        let heading = match confusion.accuracy() {
            Some(share) if is_judging => format!("Held-out rows so far: {:.0}% right", 100.0 * share),
            Some(share) => format!("Held-out rows, pass {}: {:.0}% right", progress.passes, 100.0 * share),
            None => "No held-out row has been shown yet".to_owned(),
        };
        write(&mut scene, FIRST_ROW - 2.0, heading, Palette::Highlight);
        scene.height = self.draw_matrix(&mut scene, confusion) as i32;
        let training = self.split.training.len();
        let next = match progress.shown.checked_sub(training) {
            Some(judged) => format!("held-out {} of {}", judged + 1, self.split.held_out.len()),
            None => format!("row {} of {training}", progress.shown + 1),
        };
        let hidden = self.data.classes.len().saturating_sub(MOST_SHOWN);
        let more = if hidden > 0 { format!(" {hidden} more classes are not shown.") } else { String::new() };
        scene.caption = Some(format!("Next: {next}, pass {}.{more}", progress.passes + 1));
        scene
    }
}
