//! What one pass over a column finds out: what it holds, and what is doubtful about it.

use hashbrown::HashSet;

use super::cell::{Decimal, is_missing, is_missing_number, likeness, loses_digits};

pub const MOST_CATEGORIES: usize = 250;
/// A column with this share of numbers is meant to be all numbers.
const MOSTLY: f64 = 0.8;
/// With fewer rows, a column that never repeats itself may do so by chance.
const ENOUGH_ROWS: usize = 10;
/// More categories than this, which all start with a digit, are likely to be amounts with units, or dates.
const MANY_CATEGORIES: usize = 12;
const NAMES_OF_IDS: [&str; 8] = ["", "#", "id", "index", "no", "no.", "row", "unnamed: 0"];

/// Whether a column that a model needs holds numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Numbers,
    Categories,
}

/// The cells of a column that are no numbers in one notation.
#[derive(Clone, Default)]
pub struct Misfits {
    count: usize,
    /// With its line.
    pub first: Option<(usize, String)>,
}

/// What the first pass has seen of a column.
#[derive(Clone, Default)]
pub struct Survey {
    pub present: usize,
    /// The same, less what is missing only among numbers.
    measured: usize,
    /// It stops growing once it is past the limit.
    pub distinct: HashSet<String>,
    has_repeats: bool,
    /// The cells that equal their own position, counted from 0 and from 1.
    in_step: [usize; 2],
    /// The first number that cannot be kept as it is written.
    rounded: Option<String>,
    pub has_commas: bool,
    /// For a decimal point, and for a decimal comma.
    misfits: [Misfits; 2],
}

impl Survey {
    pub fn note(&mut self, cell: &str, line: usize, most: usize) {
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
        let plain = cell.parse::<f32>().ok().filter(|number| number.is_finite());
        let is_plain = plain.is_some();
        for (first, count) in self.in_step.iter_mut().enumerate() {
            *count += usize::from(plain == Some((self.present - 1 + first) as f32));
        }
        if self.rounded.is_none() && plain.is_some_and(|number| loses_digits(cell, number)) {
            self.rounded = Some(cell.to_owned());
        }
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

    /// The notation, if only one fits every cell.
    pub fn needs(&self) -> Option<Decimal> {
        match self.misfits.each_ref().map(|misfits| misfits.count == 0) {
            [true, false] => Some(Decimal::Point),
            [false, true] => Some(Decimal::Comma),
            _ => None,
        }
    }

    /// The notation that fits best. `1,234` fits both, and `usual` then decides.
    pub fn notation(&self, usual: Decimal) -> (Decimal, &Misfits) {
        let [point, comma] = &self.misfits;
        let is_comma = comma.count < point.count || comma.count == point.count && usual == Decimal::Comma;
        if is_comma { (Decimal::Comma, comma) } else { (Decimal::Point, point) }
    }

    pub fn is_numeric(&self) -> bool {
        let numbers = self.measured - self.notation(Decimal::Point).1.count;
        numbers > 0 && numbers as f64 >= MOSTLY * self.measured as f64
    }

    pub fn holds_measurements(&self) -> bool {
        self.is_numeric() && self.distinct.len() > 2 * MANY_CATEGORIES
    }

    /// Numbers in their order, and then words in theirs, so that the order of the rows does not matter.
    pub fn categories(&self) -> Vec<String> {
        let mut categories: Vec<String> = self.distinct.iter().cloned().collect();
        let number = |text: &str| text.parse::<f64>().unwrap_or(f64::INFINITY);
        categories.sort_by(|a, b| number(a).total_cmp(&number(b)).then_with(|| a.cmp(b)));
        categories
    }

    /// Why the column is of no use, if it is not.
    pub fn flaw(&self, name: &str, holds: Holds) -> Option<String> {
        let ends_in_id = name.ends_with("Id") || name.ends_with("ID");
        let name = name.to_lowercase();
        let is_called_id = ends_in_id
            || NAMES_OF_IDS.contains(&name.as_str())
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

    /// Why a column of numbers may not be what was meant.
    pub fn warnings_as_numbers(&self, name: &str) -> Vec<String> {
        let counts_rows = self.present >= ENOUGH_ROWS && self.in_step.contains(&self.present);
        let counting = counts_rows.then(|| {
            format!("`{name}` counts the rows; if their order tells the class, leave it out with --ignore")
        });
        let rounded = self.rounded.iter().map(|cell| {
            format!("in `{name}`, numbers such as `{cell}` are rounded, and a rule's bounds with them")
        });
        rounded.chain(counting).collect()
    }

    /// The same for a column of categories.
    pub fn warnings_as_categories(&self, name: &str) -> Vec<String> {
        let key = |category: &String| likeness(category);
        let mut categories = self.categories();
        categories.sort_by_cached_key(key);
        let twins = categories.windows(2).find(|pair| key(&pair[0]) == key(&pair[1]));
        let twins = twins
            .map(|pair| format!("in `{name}`, `{}` and `{}` are taken to be different", pair[0], pair[1]));
        let is_numeral =
            |category: &String| category.trim_start_matches('-').starts_with(|it: char| it.is_ascii_digit());
        let count = categories.len();
        let are_amounts = count > MANY_CATEGORIES && !self.is_numeric() && categories.iter().all(is_numeral);
        let amounts = are_amounts.then(|| {
            format!("`{name}` is read as {count} categories, since `{}` is no plain number", categories[0])
        });
        twins.into_iter().chain(amounts).collect()
    }
}
