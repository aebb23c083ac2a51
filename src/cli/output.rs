//! Results go to standard output and remarks to standard error, both safe for a terminal.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::engine::{Error, Result, printable};

/// The columns that prose and tables are made to fit.
pub const WIDTH: usize = 80;

/// Prints text of several lines. A reader that has gone away, as `head` does, is no error.
pub fn print(text: &str) -> Result<()> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
        return write(text)
            .and_then(|()| write(if text.is_empty() || text.ends_with('\n') { "" } else { "\n" }));
    }
    let safe = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t") + "\n";
    write(&text.lines().map(safe).collect::<String>())
}

fn write(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    unless_the_reader_left(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

fn unless_the_reader_left(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot print the result: {error}")))
        }
        _ => Ok(()),
    }
}

/// JSON leaves the control characters above 0x1f unescaped, and terminals obey some of them.
struct TerminalSafe;

impl serde_json::ser::Formatter for TerminalSafe {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, text: &str) -> io::Result<()> {
        text.chars().try_for_each(|letter| match letter.is_control() {
            true => write!(out, "\\u{:04x}", u32::from(letter)),
            false => write!(out, "{letter}"),
        })
    }
}

/// It is written as it is made, since it may be large.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let written = value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, TerminalSafe));
    unless_the_reader_left(
        written.map_err(io::Error::from).and_then(|()| writeln!(out)).and_then(|()| out.flush()),
    )
}

/// Prose, broken into lines that fit a narrow terminal. Later lines get `indent`.
pub fn paragraph(text: &str, indent: &str) -> String {
    let options = textwrap::Options::new(WIDTH).subsequent_indent(indent).break_words(false);
    textwrap::fill(&printable(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation)) + "\n"
}

pub fn say(label: &str, remark: &impl Display) {
    writeln!(io::stderr(), "{label}: {}", printable(&remark.to_string())).ok();
}

/// Lines up the cells of each row, indented by two spaces.
pub fn table(rows: &[Vec<String>]) -> String {
    let rows: Vec<Vec<String>> =
        rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("  {cell}{}", " ".repeat(width - cell.width())));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
