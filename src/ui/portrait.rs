//! A world by itself, with no terminal: as plain text, or as pixels.

use font8x8::{BASIC_FONTS, BLOCK_FONTS, BOX_FONTS, GREEK_FONTS, LATIN_FONTS, UnicodeFonts};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Rect, Size};
use unicode_width::UnicodeWidthStr;

use super::panes::world::draw_alone;
use super::text::wrap;
use super::theme::{Scheme, Theme, colour};
use crate::engine::{Framing, Rendering, Result, Scene, Simulation};

const CELLS: Size = Size::new(80, 30);
const CELL_WIDTH: usize = 8;
const CELL_HEIGHT: usize = 16;
const LEGEND_ROWS: u16 = 4;

/// A picture of a world.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// In pixels. It is the same on every tick.
    pub width: usize,
    /// In pixels. It is the same on every tick.
    pub height: usize,
    /// Red, green and blue for each pixel, row by row.
    pub rgb: Vec<u8>,
}

/// A world with no map is shown by its subject's senses.
fn scene(sim: &Simulation) -> Scene {
    let scene = sim.world().scene(sim.subject());
    if scene.width > 0 { scene } else { Scene { rendering: Some(Rendering::Senses), ..scene } }
}

/// The map with its caption and its legend. A large map shows the part round the subject.
pub fn text(sim: &Simulation) -> String {
    let scene = scene(sim);
    let mut size = CELLS;
    if scene.framing == Framing::Tiles && scene.rendering.is_none() {
        size.width = size.width.min(2 * scene.width as u16);
        size.height = size.height.min(scene.height as u16);
    }
    let area = Rect::new(0, 0, size.width, size.height);
    let mut buf = Buffer::empty(area);
    let legend = draw_alone(&mut buf, area, sim, &scene, &Theme::COLOURLESS);
    Theme::COLOURLESS.finish(&mut buf);
    let mut lines: Vec<String> = buf.content.chunks(size.width.max(1).into()).map(row).collect();
    lines.drain(..lines.iter().take_while(|line| line.is_empty()).count());
    lines.truncate(lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1));
    lines.extend(
        scene.caption.iter().filter(|it| !it.is_empty()).flat_map(|caption| wrap(caption, CELLS.width)),
    );
    lines.extend(
        legend.lines(CELLS.width, LEGEND_ROWS).iter().map(|line| line.to_string().trim_end().to_owned()),
    );
    lines.join("\n") + "\n"
}

fn row(cells: &[Cell]) -> String {
    let mut text = String::new();
    let mut column = 0;
    while let Some(cell) = cells.get(column) {
        text += cell.symbol();
        column += cell.symbol().width().max(1);
    }
    text.trim_end().to_owned()
}

/// The map as the workbench draws it in the dark theme.
pub fn image(sim: &Simulation) -> Result<Image> {
    let theme = Theme { unicode: true, scheme: Scheme::find("dark")? };
    let area = Rect::new(0, 0, CELLS.width, CELLS.height);
    let mut buf = Buffer::empty(area);
    draw_alone(&mut buf, area, sim, &scene(sim), &theme);
    theme.finish(&mut buf);
    let width = usize::from(CELLS.width) * CELL_WIDTH;
    let mut rgb = Vec::with_capacity(3 * width * usize::from(CELLS.height) * CELL_HEIGHT);
    for cells in buf.content.chunks(CELLS.width.into()) {
        let inked = |cell: &Cell| {
            let colours = [cell.bg, cell.fg].map(|it| colour::channels(it).unwrap_or_default());
            (bitmap(cell.symbol().chars().next().unwrap_or(' ')), colours)
        };
        let cells: Vec<_> = cells.iter().map(inked).collect();
        for y in 0..CELL_HEIGHT {
            for (bitmap, colours) in &cells {
                rgb.extend((0..CELL_WIDTH).flat_map(|x| colours[usize::from(bitmap[y / 2] >> x & 1)]));
            }
        }
    }
    Ok(Image { width, height: usize::from(CELLS.height) * CELL_HEIGHT, rgb })
}

/// Eight rows, each with a bit for each column. A glyph that the font lacks is a disc.
fn bitmap(glyph: char) -> [u8; 8] {
    let shape = |is_inside: &dyn Fn(i32, i32) -> bool| {
        // The middles of the pixels are at odd numbers from -7 to 7.
        let row = |y: usize| (0..8).map(|x| u8::from(is_inside(2 * x - 7, 2 * y as i32 - 7)) << x).sum();
        std::array::from_fn(row)
    };
    let pointing = |dx: i32, dy: i32| shape(&|x, y| 2 * (x * dy - y * dx).abs() <= 9 - (x * dx + y * dy));
    let known = || BASIC_FONTS.get(glyph).or_else(|| BLOCK_FONTS.get(glyph)).or_else(|| BOX_FONTS.get(glyph));
    match glyph {
        '↑' | '▲' | '△' | '▴' => pointing(0, -1),
        '→' | '▶' | '►' | '▷' | '▸' => pointing(1, 0),
        '↓' | '▼' | '▽' | '▾' => pointing(0, 1),
        '←' | '◀' | '◄' | '◁' | '◂' => pointing(-1, 0),
        '\u{2800}'..='\u{28ff}' => shape(&|x, y| {
            let dot = [[0, 1, 2, 6], [3, 4, 5, 7]][usize::from(x > 0)][(y + 7) as usize / 4];
            u32::from(glyph) >> dot & 1 == 1 && (3..=5).contains(&x.abs()) && (y + 7) % 4 == 0
        }),
        _ => known()
            .or_else(|| LATIN_FONTS.get(glyph))
            .or_else(|| GREEK_FONTS.get(glyph))
            .unwrap_or_else(|| shape(&|x, y| x * x + 3 * y * y <= 76)),
    }
}
