//! Draws the last problem with its verdict, since that is the one the panes explain, and then the next.

use super::{Multiplexer, Problem, Size};
use crate::engine::{Label, Palette, Scene, Tile};

/// The data bits on one row.
const ROW: u32 = 8;
/// The tiles to the left of the bits, for the names of the rows.
const MARGIN: i32 = 4;

pub fn scene(world: &Multiplexer) -> Scene {
    let mut scene = Scene { width: MARGIN + ROW as i32 + 1, ..Scene::default() };
    if let Some((problem, said)) = world.last {
        let right = said == problem.answer(world.size);
        let (verdict, palette) = if right { ("right", Palette::Good) } else { ("wrong", Palette::Bad) };
        add_problem(
            &mut scene,
            (format!("Last: said {}, {verdict}", u8::from(said)), palette),
            problem,
            world.size,
        );
    }
    add_problem(&mut scene, ("Next".to_owned(), Palette::Highlight), world.problem, world.size);
    scene
}

fn add_problem(scene: &mut Scene, (title, palette): (String, Palette), problem: Problem, size: Size) {
    let top = scene.height;
    let address = problem.address(size);
    let mut write = |x: i32, y: u32, text: String, palette| {
        scene.labels.push(Label { tile: Tile::new(x, top + y as i32), text, palette });
    };
    let digit = |index: u32| u8::from(problem.bit(index));
    write(0, 0, title, palette);
    write(0, 1, "address".into(), Palette::Faint);
    let bits: String = (0..size.0).map(|index| format!("{} ", digit(index))).collect();
    write(MARGIN, 1, format!("{bits}= {address}"), Palette::Accent);
    for index in 0..size.data_bits() {
        let x = MARGIN + (index % ROW) as i32;
        let y = 2 + index / ROW;
        let bit = digit(size.0 + index);
        if index % ROW == 0 {
            write(0, y, format!("data {index}"), Palette::Faint);
        }
        if index == address {
            write(x, y, format!("{bit}<"), Palette::Highlight);
        } else {
            write(x, y, bit.to_string(), Palette::Plain);
        }
    }
    scene.height += 2 + size.data_bits().div_ceil(ROW) as i32;
}
