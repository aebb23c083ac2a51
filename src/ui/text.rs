//! Text made safe for the terminal, and fitted to a number of columns.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::engine::printable;

/// Text made safe and cut to a width, with a sign if some is missing.
pub fn clip(text: &str, width: usize) -> String {
    let text = printable(text);
    if text.width() <= width {
        return text;
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < width
    };
    text.chars().take_while(fits).chain((width > 0).then_some('…')).collect()
}

pub fn pad(text: &str, width: usize) -> String {
    let text = clip(text, width);
    format!("{text}{}", " ".repeat(width - text.width()))
}

pub fn wrap(text: &str, width: u16) -> Vec<String> {
    let options = textwrap::Options::new(usize::from(width.max(1)))
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&printable(text), options).into_iter().map(String::from).collect()
}

/// Names in one list tend to differ at their ends, so a long one loses its middle.
pub fn shortened(label: &str, width: usize) -> String {
    let end = label.char_indices().rev().nth(3).map_or(label, |(at, _)| &label[at..]);
    if label.width() <= width || width < 8 {
        label.into()
    } else {
        clip(label, width - end.width().min(4)) + end
    }
}
