//! Tests on senses as the agent itself would say them: "the light in front is red".

use super::{Compass, Reading, Scale, Sense, Test};

/// Such as "1 move" or "2 moves".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Such as "a, b and c".
pub fn listed(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// The text as the start of a sentence.
pub fn capitalised(text: &str) -> String {
    let mut rest = text.chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect()
}

/// To two decimals or so, with no trailing zeros.
fn number(value: f32) -> String {
    let scale = if value.abs() >= 10.0 { 10.0 } else { 100.0 };
    ((f64::from(value) * scale).round() / scale + 0.0).to_string()
}

impl Sense {
    /// What a sentence calls it, such as "the distance to the dog".
    pub(crate) fn in_words(&self) -> String {
        self.called.map_or_else(|| self.name.replace(['_', '.'], " "), String::from)
    }

    /// One character for a column of its own: where it looks, its number, or its initial.
    pub(crate) fn sign(&self) -> char {
        let number = self.name.chars().next_back().filter(char::is_ascii_digit);
        self.looks.map(Compass::arrow).or(number).or(self.name.chars().next()).unwrap_or('?')
    }

    /// The same sense, with the words for it. For the `x` of a direction, they name what lies that way.
    #[must_use]
    pub(crate) fn called(self, words: &'static str) -> Self {
        Self { called: Some(words), ..self }
    }

    /// A measurement may be of any size, so it keeps its digits. A hair under a threshold is that threshold.
    pub(crate) fn amount(&self, value: f32) -> String {
        if self.scale == Scale::Even {
            return number(value);
        }
        [value, value.next_up()].map(super::in_full).into_iter().min_by_key(String::len).unwrap_or_default()
    }

    fn subject(&self) -> String {
        if let Some(way) = self.looks.filter(|way| self.cell.is_some() && self.name == way.name()) {
            return format!("the {} tile", way.in_words());
        }
        let attribute = self.name.rsplit('.').next().unwrap_or_default();
        self.slot.map_or_else(|| self.name.clone(), |slot| format!("the {attribute} of the {slot}"))
    }

    /// That it has a reading, or that it has none.
    pub(crate) fn presence(&self, is_there: bool) -> String {
        match (self.slot, is_there) {
            (Some(slot), true) => format!("I see a {slot}"),
            (Some(slot), false) => format!("I see no {slot}"),
            (None, true) => format!("{} is present", self.name),
            (None, false) => format!("{} is absent", self.name),
        }
    }

    pub(crate) fn plainly(&self, reading: Reading) -> String {
        match (reading, &self.says) {
            (Reading::Absent, _) => self.presence(false),
            (Reading::Number(flag), Some(says)) => says[usize::from(flag != 0.0)].clone(),
            (Reading::Number(value), None) => format!("{} is {}", self.subject(), self.amount(value)),
            (Reading::Symbol(_), _) => format!("{} is {}", self.subject(), self.show(reading)),
        }
    }
}

impl Test {
    pub fn plainly(&self, sense: &Sense) -> String {
        let subject = sense.subject();
        let number = |value| sense.amount(value);
        // A threshold between two whole numbers is told by the one that gives the same test.
        let is_whole = sense.scale == Scale::Whole;
        let up = |value: f32| number(if is_whole { value.ceil() } else { value });
        let down = |value: f32| number(if is_whole { value.floor() } else { value });
        match self {
            Self::Any => "anything".to_owned(),
            Self::Among(readings) => {
                readings.iter().map(|&reading| sense.plainly(reading)).collect::<Vec<_>>().join(" or ")
            }
            &Self::Between { low, high } => match (low.is_finite(), high.is_finite()) {
                (true, true) => format!("{subject} is {} to {}", up(low), down(high)),
                (true, false) if sense.scale != Scale::Even => {
                    format!("{subject} is at least {}", up(low))
                }
                (true, false) => format!("{subject} is over {}", number(low)),
                (false, true) => format!("{subject} is under {}", up(high)),
                (false, false) => sense.presence(true),
            },
            Self::Not(test) => match &**test {
                Self::Among(readings) if readings[..] == [Reading::Absent] => sense.presence(true),
                test => {
                    let said = test.plainly(sense);
                    let denied = match said.rsplit_once(" is ") {
                        Some((subject, rest)) if !said.contains(" or ") => match rest.strip_prefix("not ") {
                            Some(rest) => format!("{subject} is {rest}"),
                            None => format!("{subject} is not {rest}"),
                        },
                        _ => format!("not ({said})"),
                    };
                    if sense.optional { denied + " (or is absent)" } else { denied }
                }
            },
            Self::Both(tests) => tests.each_ref().map(|test| test.plainly(sense)).join(" and "),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_threshold_on_whole_numbers_is_told_in_whole_numbers() {
        let said = |low, high| Test::Between { low, high }.plainly(&Sense::whole("x", 9));
        assert_eq!(said(1.52, f32::INFINITY), "x is at least 2");
        assert_eq!(said(f32::NEG_INFINITY, 3.516), "x is under 4");
        assert_eq!(said(1.52, 3.516), "x is 2 to 3");
    }
}
