//! A table as a save holds it. The rows are in the save, so it opens without their file.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::data::{Column, Data, Split};
use super::reading::MOST_CLASSES;
use super::survey::MOST_CATEGORIES;
use super::{Progress, Table, TableParams};
use crate::engine::{Error, Kind, MAX_COUNT, Payload, Result, Storage, Stored, Stream, World, WorldSpec};

pub const KIND: Kind = Kind::new("table", 1);

#[derive(Serialize, Deserialize)]
struct StoredTable<Row> {
    params: TableParams,
    target: String,
    classes: Vec<String>,
    columns: Vec<Column>,
    /// The line, the class, and the cells with spaces between them.
    rows: Vec<(usize, u16, Row)>,
    /// The positions of the rows, with spaces between them.
    training: Row,
    held_out: Row,
    progress: Progress,
    recent: Row,
}

fn joined<T: ToString>(numbers: &[T]) -> String {
    numbers.iter().map(T::to_string).collect::<Vec<_>>().join(" ")
}

fn numbers<T: std::str::FromStr>(text: &str) -> Result<Vec<T>> {
    text.split_whitespace()
        .map(|word| word.parse().map_err(|_| Error::expected("a row", "numbers", word)))
        .collect()
}

pub fn build(_spec: WorldSpec<'_>, _stream: &mut Stream) -> Result<Box<dyn World>> {
    Err(Error::new("a table has no world file; open its CSV file with --target COLUMN"))
}

impl Storage for Table {
    fn store(&self) -> Result<Stored> {
        let data = &self.data;
        KIND.store(&StoredTable {
            params: self.params.clone(),
            target: data.target.clone(),
            classes: data.classes.clone(),
            columns: data.columns.clone(),
            rows: (0..data.rows())
                .map(|row| (data.lines[row], data.labels[row], joined(data.row(row))))
                .collect(),
            training: joined(&self.split.training),
            held_out: joined(&self.split.held_out),
            progress: self.progress.clone(),
            recent: joined(&self.recent.counts()),
        })
    }
}

fn admits(column: &Column, cell: f32) -> bool {
    let is_category =
        |categories: &Vec<String>| cell.fract() == 0.0 && (0.0..categories.len() as f32).contains(&cell);
    cell.is_nan() || column.categories.as_ref().map_or(cell.is_finite(), is_category)
}

pub fn restore(payload: Payload<'_>) -> Result<Box<dyn World>> {
    let StoredTable::<&str> { params, target, classes, columns, rows, training, held_out, progress, recent } =
        payload.parse()?;
    let has_few = |column: &Column| column.categories.as_ref().is_none_or(|it| it.len() <= MOST_CATEGORIES);
    let is_sound =
        (2..=MOST_CLASSES).contains(&classes.len()) && !columns.is_empty() && columns.iter().all(has_few);
    Error::unless(is_sound, "the table's classes or columns are out of range")?;
    let mut data = Data { target, classes, columns, ..Data::default() };
    for (line, label, text) in rows {
        let cells: Vec<f32> = numbers(text)?;
        let fits = usize::from(label) < data.classes.len()
            && cells.len() == data.columns.len()
            && data.columns.iter().zip(&cells).all(|(column, &cell)| admits(column, cell));
        Error::unless(fits, format_args!("the row from line {line} does not fit the table"))?;
        data.cells.extend(cells);
        data.labels.push(label);
        data.lines.push(line);
    }
    let split = Split { training: numbers(training)?, held_out: numbers(held_out)? };
    let classes = data.classes.len();
    let fits = split.training.iter().chain(&split.held_out).all(|&row| row < data.rows())
        && !split.training.is_empty()
        && progress.shown < split.training.len() + split.held_out.len()
        && progress.passes.max(progress.mistakes) <= MAX_COUNT
        && progress.last.is_none_or(|last| last.row < data.rows() && last.said.index() < classes)
        && progress.judging.has_size(classes)
        && progress.judged.has_size(classes);
    Error::unless(fits, "the state of the pass does not fit the table")?;
    let mut in_order = split.training.clone();
    in_order.sort_unstable();
    let role = Arc::new([data.role(&in_order)]);
    let recent = numbers(recent)?.into();
    Ok(Box::new(Table { params, data: Arc::new(data), role, split: Arc::new(split), progress, recent }))
}
