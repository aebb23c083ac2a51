//! The pictures in the manual, which are the screen itself, cell by cell. `scripts/captures.sh` remakes them.

use std::fmt::Write;
use std::path::Path;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Position;
use ratatui::style::{Color, Modifier};

use super::super::theme::colour::channels;
use super::Desk;

const CELL: (u16, u16) = (9, 18);
const SECONDS_A_FRAME: f32 = 0.25;

fn rgb(colour: Color) -> String {
    format!("#{}", hex::encode(channels(colour).unwrap()))
}

/// The eighths of a cell's height that a block covers, from the top. Fonts leave gaps between blocks.
fn block(symbol: &str) -> Option<(u16, u16)> {
    let lower =
        "▁▂▃▄▅▆▇█".chars().position(|block| symbol.starts_with(block)).map(|eighths| (7 - eighths as u16, 8));
    lower.or((symbol == "▀").then_some((0, 4)))
}

fn rectangle(text: &mut String, run: &[(Position, &Cell)], (top, bottom): (u16, u16), colour: Color) {
    let Position { x, y } = run[0].0;
    let [top, bottom] = [top, bottom].map(|eighths| y * CELL.1 + eighths * CELL.1 / 8);
    write!(
        text,
        "<path d='M{} {top}h{}V{bottom}H{}z' fill='{}'/>",
        x * CELL.0,
        run.len() as u16 * CELL.0,
        x * CELL.0,
        rgb(colour)
    )
    .unwrap();
}

/// The cells that differ from those of an earlier frame, or all of them.
fn cells(frame: &Buffer, earlier: Option<&Buffer>) -> String {
    let mut text = String::new();
    let changed = frame.area.positions().filter(|&at| earlier.is_none_or(|earlier| earlier[at] != frame[at]));
    let cells: Vec<(Position, &Cell)> = changed.map(|at| (at, &frame[at])).collect();
    for stretch in cells.chunk_by(|a, b| a.0.y == b.0.y && a.0.x + 1 == b.0.x) {
        stretch
            .chunk_by(|a, b| a.1.bg == b.1.bg)
            .for_each(|run| rectangle(&mut text, run, (0, 8), run[0].1.bg));
        let look = |cell: &Cell| (cell.fg, cell.modifier, block(cell.symbol()));
        let marked: Vec<_> = stretch.iter().copied().filter(|(_, cell)| cell.symbol() != " ").collect();
        for run in marked
            .chunk_by(|a, b| look(a.1) == look(b.1) && (block(a.1.symbol()).is_none() || a.0.x + 1 == b.0.x))
        {
            let (at, first) = run[0];
            if let Some(eighths) = block(first.symbol()) {
                rectangle(&mut text, run, eighths, first.fg);
                continue;
            }
            let (places, glyphs): (Vec<String>, String) =
                run.iter().map(|(at, cell)| ((at.x * CELL.0).to_string(), cell.symbol())).unzip();
            let bold = if first.modifier.contains(Modifier::BOLD) { " font-weight='bold'" } else { "" };
            let dim = if first.modifier.contains(Modifier::DIM) { " opacity='.55'" } else { "" };
            let glyphs = glyphs.replace('&', "&amp;").replace('<', "&lt;");
            write!(
                text,
                "<text x='{}' y='{}' fill='{}'{bold}{dim}>{glyphs}</text>",
                places.join(" "),
                at.y * CELL.1 + 14,
                rgb(first.fg)
            )
            .unwrap();
        }
    }
    text + "\n"
}

/// Each frame after the first appears in its turn, over those before it.
fn svg(frames: &[Buffer]) -> String {
    let (width, height) = (frames[0].area.width * CELL.0, frames[0].area.height * CELL.1);
    let mut text = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' width='{width}' font-size='15' \
         font-family='DejaVu Sans Mono,Menlo,Consolas,monospace' shape-rendering='crispEdges'>\n{}",
        cells(&frames[0], None)
    );
    for (index, pair) in (1..).zip(frames.windows(2)) {
        write!(
            text,
            "<g visibility='hidden'><animate attributeName='visibility' values='hidden;visible' keyTimes='0;{:.3}' \
             calcMode='discrete' dur='{}s' repeatCount='indefinite'/>{}</g>",
            index as f32 / frames.len() as f32,
            frames.len() as f32 * SECONDS_A_FRAME,
            cells(&pair[1], Some(&pair[0]))
        )
        .unwrap();
    }
    text + "</svg>\n"
}

fn check(name: &str, frames: &[Buffer]) {
    let picture = svg(frames);
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("docs/pictures/{name}.svg"));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &picture).unwrap();
    }
    assert!(
        std::fs::read_to_string(&path).unwrap() == picture,
        "{} is out of date; run scripts/captures.sh",
        path.display()
    );
}

fn at(world: &str, agent: &str, tick: u64, size: (u16, u16)) -> Desk {
    let mut desk = Desk::open(world);
    desk.size = size;
    desk.app.theme = super::theme("dark");
    desk.command(&format!("agent {agent}")).command(&format!("goto {tick}"));
    desk
}

#[test]
fn the_pictures_are_of_the_product_as_it_is() {
    let moments = [
        ("pasture", "sheep-29", 20, (160, 48)),
        ("city", "citizen-1", 300, (120, 34)),
        ("juggler", "juggler", 612, (120, 34)),
    ];
    for (world, agent, tick, size) in moments {
        check(world, &[at(world, agent, tick, size).frame()]);
    }
}

#[test]
fn the_animation_is_of_the_product_as_it_is() {
    let mut desk = at("pacman", "ghost-1", 4, (130, 34));
    check("pacman", &(0..32).map(|_| desk.keys(".").frame()).collect::<Vec<_>>());
}
