//! Small drawing pieces that several panes share. Each is safe in an area of any size.

pub mod bars;
pub mod diagram;
pub mod list;
pub mod meter;
pub mod picture;
pub mod plot;
pub mod sticky;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

pub use super::text::{clip, pad, shortened, wrap};

/// Draws a line on a row of the area, if the area has that row.
pub fn put<'a>(buf: &mut Buffer, area: Rect, row: u16, line: impl Into<Line<'a>>) {
    if row < area.height {
        line.into().render(Rect { y: area.y + row, height: 1, ..area }, buf);
    }
}

/// The first `rows` rows of an area, and the rest.
pub fn cut_top(area: Rect, rows: u16) -> (Rect, Rect) {
    let rows = rows.min(area.height);
    (Rect { height: rows, ..area }, Rect { y: area.y + rows, height: area.height - rows, ..area })
}

/// All but the last `rows` rows of an area, and those.
pub fn cut_bottom(area: Rect, rows: u16) -> (Rect, Rect) {
    cut_top(area, area.height.saturating_sub(rows))
}

/// The first `columns` columns of an area, and the rest.
pub fn cut_left(area: Rect, columns: u16) -> (Rect, Rect) {
    let columns = columns.min(area.width);
    (Rect { width: columns, ..area }, Rect { x: area.x + columns, width: area.width - columns, ..area })
}

/// Draws wrapped text from the top of an area, and returns the rest of the area.
pub fn paragraph(buf: &mut Buffer, area: Rect, text: &str, style: Style) -> Rect {
    let mut lines = wrap(text, area.width);
    let (used, rest) = cut_top(area, lines.len().min(u16::MAX.into()) as u16);
    if let Some(last) = usize::from(used.height).checked_sub(1).filter(|last| last + 1 < lines.len()) {
        lines[last] = clip(&lines[last..].join(" "), area.width.into());
    }
    (0..used.height).zip(lines).for_each(|(row, line)| put(buf, used, row, Span::styled(line, style)));
    rest
}

/// Lays out items in lines, with a gap between them, and never splits one.
pub fn flow<'a>(
    items: impl IntoIterator<Item = Vec<Span<'a>>>,
    gap: &'static str,
    width: u16,
) -> Vec<Line<'a>> {
    let mut lines: Vec<Line<'a>> = Vec::new();
    for item in items {
        let needed = gap.len() + item.iter().map(Span::width).sum::<usize>();
        match lines.last_mut().filter(|line| line.width() + needed <= width.into()) {
            Some(line) => line.extend([Span::raw(gap)].into_iter().chain(item)),
            None => lines.push(item.into()),
        }
    }
    lines
}

/// Draws lines from the top of an area, and returns the rest of the area.
pub fn put_all<'a>(buf: &mut Buffer, area: Rect, lines: impl IntoIterator<Item = Line<'a>>) -> Rect {
    let mut used = 0;
    for (row, line) in (0..area.height).zip(lines) {
        put(buf, area, row, line);
        used += 1;
    }
    cut_top(area, used).1
}

/// The rows that some lines take.
pub fn rows_of<T>(lines: &[T]) -> u16 {
    lines.len().min(1000) as u16
}
