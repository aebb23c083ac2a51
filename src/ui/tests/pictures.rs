//! The pictures in the manual, which are the screen itself, cell by cell. `scripts/captures.sh` remakes them.

use std::fmt::Write;
use std::path::Path;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};

use super::Desk;

const CELL: (u16, u16) = (9, 18);
const PAPER: &str = "#14161b";

fn ink(cell: &Cell) -> &'static str {
    let shades = match cell.fg {
        Color::Cyan => ["#56d4dd", "#337f85"],
        Color::Green => ["#7bd88f", "#4a8256"],
        Color::Red => ["#fc618d", "#973a55"],
        Color::Magenta => ["#d398f0", "#7f5b90"],
        _ => ["#e4e4e4", "#7c7f86"],
    };
    shades[usize::from(cell.modifier.contains(Modifier::DIM))]
}

fn svg(desk: &mut Desk) -> String {
    let mut buf = Buffer::empty(Rect::new(0, 0, desk.size.0, desk.size.1));
    desk.app.draw(&mut buf);
    let (width, height) = (desk.size.0 * CELL.0, desk.size.1 * CELL.1);
    let mut text = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' width='{width}' font-size='15' \
         font-family='DejaVu Sans Mono,Menlo,Consolas,monospace'>\n<rect width='{width}' height='{height}' fill='{PAPER}'/>\n"
    );
    for row in buf.area.rows() {
        let cells: Vec<(u16, &Cell)> = row.positions().map(|at| (at.x * CELL.0, &buf[at])).collect();
        for run in cells.chunk_by(|a, b| a.1.style() == b.1.style()) {
            let (x, first) = run[0];
            let y = row.y * CELL.1;
            let is_reversed = first.modifier.contains(Modifier::REVERSED);
            if is_reversed {
                write!(
                    text,
                    "<rect x='{x}' y='{y}' width='{}' height='{}' fill='{}'/>",
                    run.len() as u16 * CELL.0,
                    CELL.1,
                    ink(first)
                )
                .unwrap();
            }
            let (places, glyphs): (Vec<String>, String) = run
                .iter()
                .filter(|it| it.1.symbol() != " ")
                .map(|(x, cell)| (x.to_string(), cell.symbol()))
                .unzip();
            let fill = if is_reversed { PAPER } else { ink(first) };
            let glyphs = glyphs.replace('&', "&amp;").replace('<', "&lt;");
            if !glyphs.is_empty() {
                write!(text, "<text x='{}' y='{}' fill='{fill}'>{glyphs}</text>", places.join(" "), y + 14)
                    .unwrap();
            }
        }
        text.push('\n');
    }
    text + "</svg>\n"
}

#[test]
fn the_pictures_are_of_the_product_as_it_is() {
    for (world, agent, tick) in
        [("pasture", "dog", 150), ("city", "citizen-1", 300), ("juggler", "juggler", 612)]
    {
        let mut desk = Desk::open(world);
        desk.size = (120, 34);
        let picture = svg(desk.command(&format!("agent {agent}")).command(&format!("goto {tick}")));
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("docs/pictures/{world}.svg"));
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(&path, &picture).unwrap();
        }
        assert!(
            std::fs::read_to_string(&path).unwrap() == picture,
            "{} is out of date; run scripts/captures.sh",
            path.display()
        );
    }
}
