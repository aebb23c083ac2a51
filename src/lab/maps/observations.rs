//! A table of a map's states: a column for each concept, and a row for each step.

use crate::catalog::fcm::Map;
use crate::catalog::fuzzy::rows::value;
use crate::catalog::table::{Sheet, is_missing};
use crate::engine::{Error, Result};

/// A column with one of these names, unless it is a concept, says which rows belong together.
const SERIES: [&str; 4] = ["series", "run", "case", "id"];
const TIMES: [&str; 6] = ["step", "tick", "time", "year", "date", "t"];
/// Two rows are a step apart if their times differ by less than this many of the shortest step.
const LONGEST_STEP: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// The values are activations.
    AsGiven,
    /// Each column is stretched, so that its least and greatest values are those of an activation.
    Stretched,
}

pub struct Observations {
    /// A value for each concept. One that is missing is NaN.
    pub states: Vec<Vec<f64>>,
    /// The states that the next one follows from.
    pub steps: Vec<usize>,
    /// The concepts that have no column.
    pub unobserved: Vec<usize>,
}

fn number(cell: &str) -> Result<f64> {
    if is_missing(cell) {
        return Ok(f64::NAN);
    }
    let number = value(cell)?;
    Error::unless(number.is_finite(), format_args!("expected a number, found `{cell}`")).map(|()| number)
}

/// A number as it is, or a date such as `2024-02-29` as a count of days.
fn time_of(cell: &str) -> Result<f64> {
    let days = || {
        let mut parts = cell.split('-').map(|part| part.parse::<u16>().ok().map(u32::from));
        let (year, month, day) =
            (parts.next()?.filter(|&year| year > 99)?, parts.next()??, parts.next().unwrap_or(Some(1))?);
        // Years start in March here, so that a leap day comes last.
        let year = year - u32::from(month < 3);
        Some(365 * year + year / 4 - year / 100 + year / 400 + (153 * ((month + 9) % 12) + 2) / 5 + day)
    };
    let wanted = "a number, or a date such as 2024-02-29; under another heading, the rows count as they come";
    value(cell).ok().or_else(|| days().map(f64::from)).ok_or_else(|| Error::expected("a time", wanted, cell))
}

fn stretch(states: &mut [Vec<f64>], concept: usize, floor: f64) {
    let values = || states.iter().map(|state| state[concept]);
    let low = values().fold(f64::INFINITY, f64::min);
    let high = values().fold(f64::NEG_INFINITY, f64::max);
    for value in states.iter_mut().map(|state| &mut state[concept]).filter(|value| !value.is_nan()) {
        let share = if high > low { (*value - low) / (high - low) } else { 0.5 };
        *value = floor + share * (1.0 - floor);
    }
}

impl Observations {
    pub fn read(text: &str, map: &Map, scale: Scale) -> Result<Self> {
        let names: Vec<&str> = map.names().collect();
        let sheet = Sheet::open(text, &names[..names.len().min(50)])?;
        // Our own CSV puts an apostrophe before a name that looks like a formula.
        let column = |name: &&str| {
            let spelling =
                [format!("'{name}"), (*name).to_owned()].into_iter().find(|it| sheet.find(it).is_some());
            spelling.map(|spelling| sheet.column(&spelling)).transpose()
        };
        let columns = names.iter().map(column).collect::<Result<Vec<Option<usize>>>>()?;
        let unobserved: Vec<usize> = (0..names.len()).filter(|&concept| columns[concept].is_none()).collect();
        let lack = format!("expected a column for each concept, such as `{}`, and found none", names[0]);
        Error::unless(unobserved.len() < names.len(), lack).map_err(|error| sheet.locate(error))?;
        let other = |words: &[&str]| {
            words.iter().find_map(|word| sheet.find(word).filter(|it| !columns.contains(&Some(*it))))
        };
        let (series, time) = (other(&SERIES), other(&TIMES));
        let floor = f64::from(map.floor());
        // A scenario may clamp a concept at -1, whatever its own range.
        let is_activation = |value: f64| scale == Scale::Stretched || value.is_nan() || value.abs() <= 1.0;
        let mut states = Vec::new();
        let mut stamps = Vec::new();
        sheet.for_each_row(|row| {
            let read = |(&column, name): (&Option<usize>, &&str)| {
                let value = column.map_or(Ok(f64::NAN), |column| number(row.cell(column)))?;
                let advice = "is no activation; --rescale stretches each column to their range";
                Error::unless(is_activation(value), format_args!("{value}, under `{name}`, {advice}"))
                    .map(|()| value)
            };
            states.push(
                columns.iter().zip(&names).map(read).collect::<Result<_>>().map_err(|it| row.locate(it))?,
            );
            let label = series.map(|column| row.cell(column).to_owned());
            stamps.push((
                label,
                time.map(|column| time_of(row.cell(column)).map_err(|it| row.locate(it))).transpose()?,
            ));
            Ok(())
        })?;
        if scale == Scale::Stretched {
            (0..map.len()).for_each(|concept| stretch(&mut states, concept, floor));
        }
        let gap = |row: usize| stamps[row + 1].1.zip(stamps[row].1).map(|(later, earlier)| later - earlier);
        let in_series =
            || (0..states.len().saturating_sub(1)).filter(|&row| stamps[row].0 == stamps[row + 1].0);
        let shortest = in_series().filter_map(gap).filter(|&gap| gap > 0.0).fold(f64::INFINITY, f64::min);
        let steps =
            in_series().filter(|&row| gap(row).is_none_or(|gap| gap > 0.0 && gap < LONGEST_STEP * shortest));
        Ok(Self { steps: steps.collect(), states, unobserved })
    }
}
