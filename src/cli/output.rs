//! Results go to standard output and remarks to standard error, both safe for a terminal.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::engine::{Error, Result, printable};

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
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot print the result: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    // JSON leaves the control characters above 0x1f unescaped, and terminals obey some of them.
    let safe = |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    write(&(serde_json::to_string(value).map_err(Error::new)?.chars().map(safe).collect::<String>() + "\n"))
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
