//! Rows of inputs, as in fuzzylite's FLD files: a header of names, and then numbers.

use super::base::{RuleBase, plain_name};
use crate::engine::{Error, Excerpt, Result};

/// After a `#`, these are a cell that went wrong, and not the start of a remark.
const SPREADSHEET_ERRORS: [&str; 7] = ["N/A", "DIV/0!", "VALUE!", "REF!", "NAME?", "NUM!", "NULL!"];

/// Reads a value as people type it. `nan` is allowed: no term holds of it.
pub fn value(text: &str) -> Result<f64> {
    text.parse()
        .or_else(|_| text.replace(',', ".").replace('−', "-").parse())
        .map_err(|_| Error::new(format!("expected a number, found `{text}`")))
}

/// Every row's inputs, one row after another, each in the order of the rule base. Cells are set apart
/// by spaces, or by whichever of semicolons, tabs and commas the header has.
pub fn read(text: &str, base: &RuleBase) -> Result<Vec<f64>> {
    let whole = Excerpt::new(text);
    let mut lines = text
        .split(['\n', '\r'])
        .filter(|line| line.contains(|c: char| !c.is_whitespace() && !";,".contains(c)));
    let names = || base.inputs.iter().map(|input| input.name.to_lowercase());
    let is_header = |line: &&str| {
        let line = line.to_lowercase();
        let words = line.split(|c: char| c.is_whitespace() || ";,#\"".contains(c));
        let spelled = line.split([';', ',', '\t']).map(plain_name);
        let is_about_the_engine = line.starts_with("#@engine:");
        !is_about_the_engine
            && words.map(String::from).chain(spelled).any(|word| names().any(|name| name == word))
    };
    let is_remark = |line: &&str| {
        let rest = line.trim_start().strip_prefix('#');
        rest.is_some_and(|rest| !SPREADSHEET_ERRORS.iter().any(|error| rest.starts_with(error)))
    };
    // A remark serves as the header only if no plain line does.
    let plain = lines.clone().take(100).position(|line| !is_remark(&line) && is_header(&line));
    let header = plain
        .or_else(|| lines.clone().take(100).position(|line| is_header(&line)))
        .and_then(|index| lines.nth(index));
    let wanted = || base.inputs.iter().map(|input| input.name.as_str()).collect::<Vec<_>>().join(", ");
    let header =
        header.ok_or_else(|| Error::new(format!("expected a header that names the inputs: {}", wanted())))?;
    // Version 5 writes `#@InputVariable: gap; @OutputVariable: brake;` over rows that have only spaces.
    let is_labelled = header.starts_with("#@");
    let mark = [';', '\t', ','].into_iter().find(|&mark| header.contains(mark) && !is_labelled);
    let split = |line| cells(line, mark);
    let headings: Vec<&str> = match is_labelled {
        true => header.split(';').filter_map(|label| Some(label.split_once(':')?.1.trim())).collect(),
        false => split(header.trim_start_matches([' ', '#'])).collect(),
    };
    let column = |name: &str| {
        let with = |alike: fn(&str, &str) -> bool| {
            (0..headings.len()).filter(|&at| alike(headings[at], name)).collect::<Vec<_>>()
        };
        match Some(with(|a, b| a == b)).filter(|exact| !exact.is_empty()).unwrap_or_else(|| {
            with(|a, b| a.eq_ignore_ascii_case(b) || plain_name(a).eq_ignore_ascii_case(b))
        })[..]
        {
            [only] => Ok(only),
            [] => Err(whole
                .part(header)
                .locate(Error::new(format!("there is no column for the input `{name}`")))),
            _ => Err(whole.part(header).locate(Error::new(format!("there are two columns for `{name}`")))),
        }
    };
    let columns = base.inputs.iter().map(|input| column(&input.name)).collect::<Result<Vec<usize>>>()?;
    let mut values = Vec::new();
    let mut row = Vec::new();
    for line in lines.filter(|line| !is_remark(line)) {
        row.clear();
        row.extend(split(line));
        // With only spaces between cells, a missing one would shift the rest in silence.
        let is_whole = row.len() == headings.len()
            || mark.is_some() && row.iter().skip(headings.len()).all(|cell| cell.is_empty());
        if !is_whole || columns.iter().any(|&column| column >= row.len()) {
            let cause = format!("expected {} values, as in the header, found {}", headings.len(), row.len());
            return Err(whole.part(line).locate(Error::new(cause)));
        }
        for (cell, input) in columns.iter().map(|&column| row[column]).zip(&base.inputs) {
            let lacking = || {
                Error::new(format!("`{}` has no value in this row; write `nan` if there is none", input.name))
            };
            let value = if cell.is_empty() { Err(lacking()) } else { value(cell) };
            values.push(value.map_err(|error| whole.part(cell).locate(error))?);
        }
    }
    Ok(values)
}

fn cells(line: &str, mark: Option<char>) -> impl Iterator<Item = &str> {
    let cells = line.split(move |c: char| mark.map_or(c.is_whitespace(), |mark| c == mark));
    cells.filter(move |cell| mark.is_some() || !cell.is_empty()).map(|cell| cell.trim().trim_matches('"'))
}
