//! A selection in a list that may be longer than its pane.

use std::ops::Range;

/// A key that moves within a pane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nav {
    Up,
    Down,
    Left,
    Right,
    PageUp,
    PageDown,
    Top,
    Bottom,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ListState {
    pub selected: usize,
    offset: usize,
    /// As they were when it was last drawn.
    length: usize,
    page: usize,
}

impl ListState {
    /// For text that is to be scrolled to its last line.
    pub const AT_THE_END: Self = Self { selected: 0, offset: usize::MAX, length: 0, page: 0 };

    fn moved(&self, from: usize, nav: Nav) -> usize {
        let page = self.page.max(2) - 1;
        match nav {
            Nav::Up => from.saturating_sub(1),
            Nav::Down => from.saturating_add(1),
            Nav::PageUp => from.saturating_sub(page),
            Nav::PageDown => from.saturating_add(page),
            Nav::Top => 0,
            Nav::Bottom => usize::MAX,
            Nav::Left | Nav::Right => from,
        }
    }

    pub fn set_length(&mut self, length: usize) {
        self.length = length;
        self.selected = self.selected.min(length.saturating_sub(1));
    }

    pub fn select(&mut self, nav: Nav) {
        self.selected = self.moved(self.selected, nav).min(self.length.saturating_sub(1));
    }

    /// Moves the window itself, for text that has no selection.
    pub fn scroll(&mut self, nav: Nav) {
        self.offset = self.moved(self.offset, nav).min(self.length.saturating_sub(self.page));
    }

    /// The items that fit in `rows`, with the selected one among them.
    pub fn window(&mut self, length: usize, rows: u16) -> Range<usize> {
        self.set_length(length);
        self.offset = self.offset.max((self.selected + 1).saturating_sub(rows.into())).min(self.selected);
        self.scrolled_window(length, rows)
    }

    pub fn scrolled_window(&mut self, length: usize, rows: u16) -> Range<usize> {
        self.length = length;
        self.page = rows.into();
        self.offset = self.offset.min(length.saturating_sub(self.page));
        self.offset..length.min(self.offset + self.page)
    }
}
