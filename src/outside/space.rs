//! A space of observations or actions, as an environment describes it in Gymnasium's terms.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::engine::{Error, Result};

/// The most numbers in an observation or an action.
pub const MOST_NUMBERS: usize = 4096;
/// Environments write the largest number that they can hold for no bound.
const AS_GOOD_AS_INFINITE: f64 = 1e30;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Space {
    #[serde(rename = "type")]
    pub kind: String,
    pub n: Option<u64>,
    #[serde(default)]
    pub nvec: Value,
    #[serde(default)]
    pub start: Value,
    pub shape: Option<Vec<usize>>,
    #[serde(default)]
    pub low: Value,
    #[serde(default)]
    pub high: Value,
    /// Whether a box holds only whole numbers.
    #[serde(default)]
    pub integer: bool,
    #[serde(default)]
    pub spaces: Value,
    /// Of the values of a `Discrete`, or of the numbers of a `Box` or a `MultiDiscrete`.
    #[serde(default)]
    pub names: Vec<String>,
}

/// The lower and the upper bound of a number, where it has them.
pub type Bounds = [Option<f32>; 2];

/// Visits whatever is no list, in nested lists.
pub fn leaves<'a>(value: &'a Value, into: &mut Vec<&'a Value>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| leaves(item, into)),
        leaf => into.push(leaf),
    }
}

/// A name that expressions and `:whatif` can take as one word.
pub fn word(name: &str) -> String {
    let letters =
        name.chars().take(64).map(|it| if it.is_alphanumeric() || "-_.".contains(it) { it } else { '_' });
    Some(letters.collect::<String>()).filter(|word| !word.is_empty()).unwrap_or_else(|| "_".to_owned())
}

/// Refuses a name that is there twice.
pub fn check_distinct<'a>(what: &str, names: impl IntoIterator<Item = &'a String>) -> Result<()> {
    let mut seen = std::collections::BTreeSet::new();
    match names.into_iter().find(|name| !seen.insert(*name)) {
        Some(name) => Err(Error::new(format!("two {what} are called `{name}`"))),
        None => Ok(()),
    }
}

impl Space {
    pub fn read(value: &Value) -> Result<Self> {
        Self::deserialize(value).map_err(|error| Error::new(format!("a space is wrong: {error}")))
    }

    pub fn size(&self) -> Result<u64> {
        self.n.filter(|&n| n > 0).ok_or_else(|| Error::new("a `Discrete` needs an `n` of 1 or more"))
    }

    pub fn members(&self) -> Result<&[Value]> {
        self.spaces
            .as_array()
            .map(Vec::as_slice)
            .ok_or_else(|| Error::new("a `Tuple` needs a list of `spaces`"))
    }

    pub fn entries(&self) -> Result<&Map<String, Value>> {
        self.spaces.as_object().ok_or_else(|| Error::new("a `Dict` needs an object of `spaces`"))
    }

    /// One value for each of `count` numbers, from one for all or from nested lists.
    fn spread<'a>(field: &str, value: &'a Value, count: usize) -> Result<Vec<&'a Value>> {
        let mut values = Vec::new();
        leaves(value, &mut values);
        match values[..] {
            [only] if !value.is_array() => Ok(vec![only; count]),
            _ if values.len() == count => Ok(values),
            _ => Err(Error::new(format!("`{field}` has {} numbers, where {count} are needed", values.len()))),
        }
    }

    pub fn starts(&self, count: usize) -> Result<Vec<i32>> {
        let start = |value: &Value| {
            Option::<i32>::deserialize(value).map_err(|_| Error::expected("start", "a whole number", value))
        };
        Self::spread("start", &self.start, count)?
            .into_iter()
            .map(|it| start(it).map(Option::unwrap_or_default))
            .collect()
    }

    /// Those of each number of a box.
    pub fn bounds(&self) -> Result<Vec<Bounds>> {
        let shape = self.shape.as_ref().ok_or_else(|| Error::new("a `Box` needs a `shape`"))?;
        let count = shape.iter().fold(1, |count: usize, &side| count.saturating_mul(side));
        Error::unless(
            count <= MOST_NUMBERS,
            format_args!("a `Box` of shape {shape:?} has {count} numbers, and the limit is {MOST_NUMBERS}"),
        )?;
        let bound = |value: &Value| match value {
            Value::Null => Ok(None),
            Value::Number(number) => {
                Ok(number.as_f64().filter(|it| it.abs() < AS_GOOD_AS_INFINITE).map(|it| it as f32))
            }
            _ => Err(Error::expected("a bound", "a number or null", value)),
        };
        let pair = |(low, high)| match [bound(low)?, bound(high)?] {
            [Some(low), Some(high)] if low > high => {
                Err(Error::new(format!("a `Box` runs from {low} down to {high}")))
            }
            bounds => Ok(bounds),
        };
        Self::spread("low", &self.low, count)?
            .into_iter()
            .zip(Self::spread("high", &self.high, count)?)
            .map(pair)
            .collect()
    }

    /// The names that were given, or none. There must be one for each of `count` things.
    pub fn names(&self, count: usize) -> Result<Option<Vec<String>>> {
        let given = self.names.len();
        Error::unless(
            given == 0 || given == count,
            format_args!("a `{}` of {count} has {given} names", self.kind),
        )?;
        Ok((given > 0).then(|| self.names.iter().map(|name| word(name)).collect()))
    }
}
