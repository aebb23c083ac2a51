//! From a CSV file to [`Data`]. One pass finds out what each column holds, and a second reads the cells.

use hashbrown::{HashMap, HashSet};

use super::cell::{Decimal, is_missing, is_missing_number};
use super::data::{Column, Data};
use super::sheet::{Row, Sheet, at_line};
use crate::engine::{Error, Result, counted};

pub const MOST_CATEGORIES: usize = 250;
pub const MOST_CLASSES: usize = 100;
/// A column with this share of numbers is meant to be all numbers.
const MOSTLY: f64 = 0.8;
/// With fewer rows, a column that never repeats itself may do so by chance.
const ENOUGH_ROWS: usize = 20;
const NAMES_OF_IDS: [&str; 8] = ["", "#", "id", "index", "no", "no.", "row", "unnamed: 0"];

/// What a person says about a table's columns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Columns {
    pub target: String,
    pub ignored: Vec<String>,
    /// Those whose numbers are only names.
    pub categories: Vec<String>,
}

/// Whether a column that a model needs holds numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Numbers,
    Categories,
}

/// The cells of a column that are no numbers in one notation.
#[derive(Clone, Default)]
struct Misfits {
    count: usize,
    /// With its line.
    first: Option<(usize, String)>,
}

/// What the first pass has seen of a column.
#[derive(Clone, Default)]
struct Survey {
    present: usize,
    /// The same, less what is missing only among numbers.
    measured: usize,
    /// It stops growing once it is past the limit.
    distinct: HashSet<String>,
    has_repeats: bool,
    has_commas: bool,
    /// For a decimal point, and for a decimal comma.
    misfits: [Misfits; 2],
}

/// How the second pass reads a column.
enum Reader {
    Numbers(Decimal),
    Categories(HashMap<String, usize>),
}

impl Survey {
    fn note(&mut self, cell: &str, line: usize, most: usize) {
        if is_missing(cell) {
            return;
        }
        self.present += 1;
        if self.distinct.contains(cell) {
            self.has_repeats = true;
        } else if self.distinct.len() <= most {
            self.distinct.insert(cell.to_owned());
        }
        if is_missing_number(cell) {
            return;
        }
        self.measured += 1;
        self.has_commas |= cell.contains(',');
        let is_plain = cell.parse::<f32>().is_ok_and(f32::is_finite);
        for (misfits, decimal) in self.misfits.iter_mut().zip([Decimal::Point, Decimal::Comma]) {
            // Once commas are ruled out, plain numbers need not be tried with them.
            let is_settled = is_plain && (decimal == Decimal::Point || misfits.count > 0);
            if is_settled && decimal == Decimal::Comma && cell.contains('.')
                || !is_settled && decimal.read(cell).is_none()
            {
                misfits.count += 1;
                misfits.first.get_or_insert_with(|| (line, cell.to_owned()));
            }
        }
    }

    fn needs_commas(&self) -> bool {
        self.misfits[0].count > 0 && self.misfits[1].count == 0
    }

    /// The notation that fits best. `1,234` fits both, and `usual` then decides.
    fn notation(&self, usual: Decimal) -> (Decimal, &Misfits) {
        let [point, comma] = &self.misfits;
        let is_comma = comma.count < point.count || comma.count == point.count && usual == Decimal::Comma;
        if is_comma { (Decimal::Comma, comma) } else { (Decimal::Point, point) }
    }

    fn is_numeric(&self) -> bool {
        let numbers = self.measured - self.notation(Decimal::Point).1.count;
        numbers > 0 && numbers as f64 >= MOSTLY * self.measured as f64
    }

    /// Numbers in their order, and then words in theirs, so that the order of the rows does not matter.
    fn categories(&self) -> Vec<String> {
        let mut categories: Vec<String> = self.distinct.iter().cloned().collect();
        let number = |text: &str| text.parse::<f64>().unwrap_or(f64::INFINITY);
        categories.sort_by(|a, b| number(a).total_cmp(&number(b)).then_with(|| a.cmp(b)));
        categories
    }

    /// Why the column is of no use, if it is not.
    fn flaw(&self, name: &str, holds: Holds) -> Option<String> {
        let name = name.to_lowercase();
        let is_called_id = NAMES_OF_IDS.contains(&name.as_str())
            || [" id", "_id", ".id"].iter().any(|it| name.ends_with(it));
        let is_text = holds == Holds::Categories;
        if self.present == 0 {
            Some("it is empty".to_owned())
        } else if !self.has_repeats && (is_called_id || is_text && self.present >= ENOUGH_ROWS) {
            Some("it only tells the rows apart".to_owned())
        } else {
            (is_text && self.distinct.len() > MOST_CATEGORIES)
                .then(|| format!("it has over {MOST_CATEGORIES} categories"))
        }
    }

    fn same_but_for_case(&self) -> Option<[String; 2]> {
        let mut categories = self.categories();
        categories.sort_by_cached_key(|category| category.to_lowercase());
        let pair = categories.windows(2).find(|pair| pair[0].to_lowercase() == pair[1].to_lowercase())?;
        Some([pair[0].clone(), pair[1].clone()])
    }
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
        let mut unlabelled = Vec::new();
        sheet.for_each_row(|row| {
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
        let warnings = unlabelled.first().map(left_out).into_iter().collect();
        Ok(Self { sheet, surveys, target, warnings })
    }

    fn warn(&mut self, warning: String) {
        self.warnings.push(Error::new(warning));
    }

    fn name(&self, column: usize) -> String {
        let name = &self.sheet.names[column];
        if name.is_empty() { format!("column {}", column + 1) } else { name.clone() }
    }

    fn reader(&self, column: usize, holds: Holds, advice: &str) -> Result<(Column, Reader)> {
        let name = self.name(column);
        let survey = &self.surveys[column];
        if holds == Holds::Categories {
            let categories = survey.categories();
            let positions = categories.iter().cloned().zip(0..).collect();
            return Ok((Column { name, categories: Some(categories) }, Reader::Categories(positions)));
        }
        let has_commas = self.surveys.iter().any(Survey::needs_commas)
            || self.sheet.delimiter == b';' && survey.has_commas;
        let (decimal, misfits) = survey.notation(if has_commas { Decimal::Comma } else { Decimal::Point });
        match &misfits.first {
            Some((line, cell)) => {
                let wrong = Error::expected(format!("`{name}`"), "a number", cell);
                Err(at_line(*line, Error::new(format!("{wrong}{advice}"))))
            }
            None => Ok((Column { name, categories: None }, Reader::Numbers(decimal))),
        }
    }

    fn read(self, wanted: &[(usize, Holds)], advice: &str) -> Result<(Data, Vec<Error>)> {
        let mut data = Data::default();
        let mut readers = Vec::new();
        for &(index, holds) in wanted {
            let (column, reader) = self.reader(index, holds, advice)?;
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
            let twins = if is_numeric { None } else { survey.same_but_for_case() };
            match survey.flaw(&table.sheet.names[column], holds).filter(|_| column != target) {
                Some(_) if is_padding || table.surveys[target].present == 0 => {}
                Some(flaw) => table.warn(format!("`{name}` is left out, since {flaw}")),
                None => {
                    wanted.extend((column != target).then_some((column, holds)));
                    if let Some([first, second]) = twins {
                        table
                            .warn(format!("in `{name}`, `{first}` and `{second}` are taken to be different"));
                    }
                }
            }
        }
        let (data, warnings) =
            table.read(&wanted, "; mend it, or name the column in --categories or --ignore")?;
        Error::unless(data.rows() > 0, format_args!("no row has a value of `{}`", data.target))?;
        Error::unless(
            data.classes.len() > 1,
            format_args!("every row has the same value of `{}`", data.target),
        )?;
        Error::unless(!data.columns.is_empty(), "no column is left to learn from")?;
        Ok((data, warnings))
    }

    /// Reads the columns that a model needs, by name, and the target if one is given.
    pub fn read_for(
        text: &str,
        needed: &[(&str, Holds)],
        target: Option<&str>,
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
        let (mut data, warnings) = table.read(&wanted, "")?;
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
