//! From a CSV file to [`Data`]. One pass finds out what each column holds, and a second reads the cells.

use hashbrown::HashMap;

use super::cell::{Decimal, is_missing};
use super::data::{Column, Data};
use super::sheet::{Row, Sheet, at_line};
use super::survey::{Holds, MOST_CATEGORIES, Survey};
use crate::engine::{Error, Result, counted};

pub const MOST_CLASSES: usize = 100;

/// What a person says about a table's columns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Columns {
    pub target: String,
    pub ignored: Vec<String>,
    /// Those whose numbers are only names.
    pub categories: Vec<String>,
}

/// How the second pass reads a column.
enum Reader {
    Numbers(Decimal),
    Categories(HashMap<String, usize>),
}

/// A sheet whose columns have been surveyed.
struct Surveyed<'a> {
    sheet: Sheet<'a>,
    surveys: Vec<Survey>,
    target: Option<usize>,
    warnings: Vec<Error>,
}

impl<'a> Surveyed<'a> {
    /// A row with no class counts for nothing. `most` is the most categories to keep of a column.
    fn new(sheet: Sheet<'a>, target: Option<usize>, wanted: &[usize], most: usize) -> Result<Self> {
        let mut surveys = vec![Survey::default(); sheet.names.len()];
        let mut swallowed = None;
        let mut unlabelled = Vec::new();
        sheet.for_each_row(|row| {
            swallowed = swallowed.or_else(|| sheet.has_swallowed_rows(row).then_some(row.line));
            if target.is_some_and(|target| is_missing(row.cell(target))) {
                unlabelled.push(row.line);
                return Ok(());
            }
            if let Some(class) =
                target.map(|target| row.cell(target)).filter(|class| class.contains(['\n', '\r']))
            {
                return Err(row.locate(Error::expected(
                    "a class",
                    "one line (is a quote left open?)",
                    class,
                )));
            }
            for &column in wanted.iter().chain(&target) {
                surveys[column].note(row.cell(column), row.line, most);
            }
            Ok(())
        })?;
        let left_out = |&line: &usize| {
            let rows = counted(unlabelled.len() as u64, "row");
            at_line(line, Error::new(format!("this row has no class; {rows} like it will be left out")))
        };
        let stray = |line| {
            at_line(line, Error::new("a cell here holds what look like whole rows; is a quote left open?"))
        };
        let warnings = unlabelled.first().map(left_out).into_iter().chain(swallowed.map(stray)).collect();
        Ok(Self { sheet, surveys, target, warnings })
    }

    fn warn(&mut self, warning: String) {
        self.warnings.push(Error::new(warning));
    }

    fn name(&self, column: usize) -> String {
        let name = &self.sheet.names[column];
        if name.is_empty() { format!("column {}", column + 1) } else { name.clone() }
    }

    /// What decides between the two readings of `1,234` or `1.234`: the other cells, and else what is expected.
    fn notation(&self, expected: Option<Decimal>) -> Decimal {
        let is_needed = |decimal| self.surveys.iter().any(|survey| survey.needs() == Some(decimal));
        let is_european = self.sheet.delimiter == b';'
            && self.surveys.iter().any(|survey| survey.has_commas && survey.is_numeric());
        let needed = [Decimal::Comma, Decimal::Point].into_iter().find(|&decimal| is_needed(decimal));
        needed.or(expected).unwrap_or(if is_european { Decimal::Comma } else { Decimal::Point })
    }

    fn reader(&self, column: usize, holds: Holds, usual: Decimal, advice: &str) -> Result<(Column, Reader)> {
        let name = self.name(column);
        let survey = &self.surveys[column];
        if holds == Holds::Categories {
            let categories = survey.categories();
            let positions = categories.iter().cloned().zip(0..).collect();
            return Ok((Column { name, categories: Some(categories) }, Reader::Categories(positions)));
        }
        let (decimal, misfits) = survey.notation(usual);
        match &misfits.first {
            Some((line, cell)) => {
                let wrong = Error::expected(format!("`{name}`"), "a number", cell);
                Err(at_line(*line, Error::new(format!("{wrong}{advice}"))))
            }
            None => Ok((Column { name, categories: None }, Reader::Numbers(decimal))),
        }
    }

    fn read(
        self,
        wanted: &[(usize, Holds)],
        expected: Option<Decimal>,
        advice: &str,
    ) -> Result<(Data, Vec<Error>)> {
        let mut data = Data { decimal: self.notation(expected), ..Data::default() };
        let mut readers = Vec::new();
        for &(index, holds) in wanted {
            let (column, reader) = self.reader(index, holds, data.decimal, advice)?;
            data.columns.push(column);
            readers.push((index, reader));
        }
        if let Some(target) = self.target {
            data.target = self.name(target);
            data.classes = self.surveys[target].categories();
            Error::unless(
                data.classes.len() <= MOST_CLASSES,
                format_args!(
                    "`{}` has over {MOST_CLASSES} values; a target must hold classes, not measurements",
                    data.target
                ),
            )?;
        }
        let value = |row: &Row<'_>, (column, reader): &(usize, Reader)| match reader {
            Reader::Numbers(decimal) => decimal.read(row.cell(*column)),
            Reader::Categories(positions) => {
                positions.get(row.cell(*column)).map(|&position| position as f32)
            }
        };
        self.sheet.for_each_row(|row| {
            let class = |target| data.classes.iter().position(|class| class == row.cell(target));
            match self.target.map(class) {
                Some(None) => return Ok(()),
                label => data.labels.extend(label.flatten().map(|label| label as u16)),
            }
            data.cells.extend(readers.iter().map(|reader| value(row, reader).unwrap_or(f32::NAN)));
            data.lines.push(row.line);
            Ok(())
        })?;
        Ok((data, self.warnings))
    }
}

impl Data {
    /// Reads a table to learn from. Also returns warnings about what it has left out or guessed.
    pub fn read(text: &str, columns: &Columns) -> Result<(Self, Vec<Error>)> {
        let sheet = Sheet::open(text, &[&columns.target])?;
        let target = sheet.column(&columns.target)?;
        let positions =
            |names: &[String]| names.iter().map(|name| sheet.column(name)).collect::<Result<Vec<_>>>();
        let ignored = positions(&columns.ignored)?;
        let categories = positions(&columns.categories)?;
        let others: Vec<usize> =
            (0..sheet.names.len()).filter(|it| *it != target && !ignored.contains(it)).collect();
        for name in others.iter().map(|&column| &sheet.names[column]).filter(|name| !name.is_empty()) {
            sheet.column(name)?;
        }
        let mut table = Surveyed::new(sheet, Some(target), &others, MOST_CATEGORIES)?;
        let mut wanted = Vec::new();
        for column in others.into_iter().chain([target]) {
            let survey = &table.surveys[column];
            let name = table.name(column);
            let is_numeric = survey.is_numeric() && !categories.contains(&column) && column != target;
            let holds = if is_numeric { Holds::Numbers } else { Holds::Categories };
            let is_padding = survey.present == 0 && table.sheet.names[column].is_empty();
            let mut warnings = if is_numeric {
                survey.warnings_as_numbers(&name)
            } else {
                survey.warnings_as_categories(&name)
            };
            if column == target && survey.holds_measurements() && survey.distinct.len() <= MOST_CLASSES {
                warnings.push(format!(
                    "each of the {} numbers in `{name}` is taken for a class",
                    survey.distinct.len()
                ));
            }
            match survey.flaw(&table.sheet.names[column], holds).filter(|_| column != target) {
                Some(_) if is_padding || table.surveys[target].present == 0 => {}
                Some(flaw) => table.warn(format!("`{name}` is left out, since {flaw}")),
                None => {
                    wanted.extend((column != target).then_some((column, holds)));
                    warnings.into_iter().for_each(|warning| table.warn(warning));
                }
            }
        }
        let (data, warnings) =
            table.read(&wanted, None, "; mend it, or name the column in --categories or --ignore")?;
        Error::unless(data.rows() > 0, format_args!("no row has a value of `{}`", data.target))?;
        Error::unless(
            data.classes.len() > 1,
            format_args!("every row has the same value of `{}`", data.target),
        )?;
        let reasons: String = warnings.iter().take(3).map(|warning| format!("; {warning}")).collect();
        Error::unless(!data.columns.is_empty(), format_args!("no column is left to learn from{reasons}"))?;
        Ok((data, warnings))
    }

    /// Reads the columns that a model needs, by name, and the target if one is given. `decimal` is the
    /// notation of its training rows.
    pub fn read_for(
        text: &str,
        needed: &[(&str, Holds)],
        target: Option<&str>,
        decimal: Decimal,
    ) -> Result<(Self, Vec<Error>)> {
        let sheet = Self::sheet_for(text, needed, target)?;
        let target = target.map(|name| sheet.column(name)).transpose()?;
        let position = |name: &str| {
            let unnamed = (0..sheet.names.len())
                .find(|at| sheet.names[*at].is_empty() && name == format!("column {}", at + 1));
            unnamed.map_or_else(|| sheet.column(name), Ok)
        };
        let wanted =
            needed.iter().map(|&(name, holds)| Ok((position(name)?, holds))).collect::<Result<Vec<_>>>()?;
        let columns: Vec<usize> = wanted.iter().map(|(column, _)| *column).collect();
        let most = usize::from(u16::MAX);
        let table = Surveyed::new(sheet, target, &columns, most)?;
        let is_too_varied = |&(column, holds): &(usize, Holds)| {
            holds == Holds::Categories && table.surveys[column].distinct.len() > most
        };
        Error::unless(
            !wanted.iter().any(is_too_varied),
            format_args!("the limit is {most} categories in a column"),
        )?;
        let (mut data, warnings) = table.read(&wanted, Some(decimal), "")?;
        data.columns
            .iter_mut()
            .zip(needed)
            .for_each(|(column, (name, _))| (*name).clone_into(&mut column.name));
        Ok((data, warnings))
    }

    /// The sheet that [`read_for`](Self::read_for) reads.
    pub fn sheet_for<'a>(text: &'a str, needed: &[(&str, Holds)], target: Option<&str>) -> Result<Sheet<'a>> {
        Sheet::open(text, &needed.iter().map(|(name, _)| *name).chain(target).collect::<Vec<_>>())
    }
}
