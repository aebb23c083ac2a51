//! One cell of a table: whether it is missing, and what number it holds.

use unicode_normalization::UnicodeNormalization;

/// What programs write for a missing value, in any case.
const MISSING: [&str; 7] = ["", "?", "na", "n/a", "nan", "null", "#n/a"];
/// These could be categories, so they count as missing only among numbers.
const MISSING_NUMBER: [&str; 9] = ["-", "--", "–", "—", ".", "none", "missing", "#div/0!", "#value!"];
const UNITS: [char; 5] = ['$', '€', '£', '¥', '%'];
/// Besides a comma or a point, these set thousands apart.
const GAPS: [char; 4] = [' ', '\u{a0}', '\u{202f}', '\''];

/// The sign before the decimals. The other one sets thousands apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Decimal {
    #[default]
    Point,
    Comma,
}

pub fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

pub fn is_missing_number(cell: &str) -> bool {
    is_missing(cell) || MISSING_NUMBER.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// The same for categories that differ only in case, spaces, a full stop or the spelling of a number.
pub fn likeness(category: &str) -> String {
    let letters: String = category.nfkc().filter(|letter| !letter.is_whitespace()).collect();
    letters
        .parse::<f64>()
        .map_or_else(|_| letters.trim_end_matches('.').to_lowercase(), |number| number.to_string())
}

/// Whether a cell that was read as `number` was too small for that, or had more whole digits.
pub fn loses_digits(cell: &str, number: f32) -> bool {
    let is_extreme = !(f32::MIN_POSITIVE..16_777_216.0).contains(&number.abs());
    let is_other = |exact: f64| number.to_string().parse() != Ok(exact);
    is_extreme && cell.len() > 3 && cell.parse().is_ok_and(is_other)
}

impl Decimal {
    /// A sign of money or per cent is passed over.
    pub fn read(self, cell: &str) -> Option<f32> {
        let plain = cell.parse::<f32>().ok().filter(|_| self == Self::Point || !cell.contains('.'));
        plain
            .or_else(|| self.read_dressed(cell))
            .filter(|number| number.is_finite())
            .map(|number| number + 0.0)
    }

    fn read_dressed(self, cell: &str) -> Option<f32> {
        let (point, thousands) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let is_gap = |sign: char| sign == thousands || GAPS.contains(&sign);
        let bare = |text| str::trim_matches(text, |sign: char| UNITS.contains(&sign) || sign.is_whitespace());
        let unsigned = bare(cell).strip_prefix(['-', '−']);
        let digits = bare(unsigned.unwrap_or(cell));
        let (whole, fraction) = digits.split_once(point).unwrap_or((digits, ""));
        let is_grouped = |first: &str| {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && whole.split(is_gap).skip(1).all(|it| it.len() == 3)
        };
        if whole.split_once(is_gap).is_some_and(|(first, _)| !is_grouped(first)) {
            return None;
        }
        let sign = if unsigned.is_some() { "-" } else { "" };
        let fraction = if digits.contains(point) { format!(".{fraction}") } else { String::new() };
        format!("{sign}{}{fraction}", whole.replace(is_gap, "")).parse().ok()
    }
}
