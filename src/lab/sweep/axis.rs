//! One `--vary KEY=A,B,...`, whose values may be ranges.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::engine::{Error, Result};

const MOST_IN_A_RANGE: f64 = 100_000.0;
/// Enough for any step that is typed, and few enough to hide that 0.1 + 0.2 is not 0.3.
const DIGITS: usize = 12;
/// Of values that are spaced by their logarithms, which are seldom round.
const SPACED_DIGITS: usize = 3;
/// The share of a step by which a range may miss its end and still include it.
const SLACK: f64 = 1e-9;
/// The values of these are names and commands, and never ranges.
const NAMED: [&str; 3] = ["mind", "world", "driver"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Axis {
    pub key: String,
    pub values: Vec<String>,
}

/// Splits at the commas that have no backslash before them.
fn split(list: &str) -> Vec<String> {
    let mut values: Vec<String> = Vec::new();
    for piece in list.split(',') {
        match values.last_mut().filter(|last| last.ends_with('\\')) {
            Some(last) => last.replace_range(last.len() - 1.., &format!(",{piece}")),
            None => values.push(piece.to_owned()),
        }
    }
    values.iter().map(|value| value.trim().to_owned()).collect()
}

fn number(text: &str) -> Option<f64> {
    text.trim().replace('_', "").parse().ok().filter(|number: &f64| number.is_finite())
}

fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// 0, 1, 2 and so on, up to `steps`.
fn counting(steps: f64) -> Result<impl Iterator<Item = f64>> {
    Error::unless(steps >= 0.0, "its step leads away from its end")?;
    Error::unless(steps < MOST_IN_A_RANGE, format_args!("a range has at most {MOST_IN_A_RANGE} values"))?;
    Ok((0..=(steps + SLACK) as u32).map(f64::from))
}

fn range(from: f64, to: f64, step: &str) -> Result<Vec<f64>> {
    let wrong_step = || {
        Error::expected(
            "its step",
            "a number such as 0.1, a factor such as x10, or a count such as log5",
            step,
        )
    };
    if let Some(step) = number(step) {
        Error::unless(step != 0.0, "its step is 0")?;
        let noise = from.abs().max(to.abs()) * SLACK * SLACK.sqrt();
        let value = |index: f64| Some(from + index * step).filter(|value| value.abs() > noise).unwrap_or(0.0);
        return Ok(counting((to - from) / step)?.map(|index| rounded(value(index), DIGITS)).collect());
    }
    let factor = step.strip_prefix('x').and_then(number).filter(|&factor| factor > 0.0 && factor != 1.0);
    let count =
        step.strip_prefix("log").and_then(|count| count.parse::<u32>().ok()).filter(|&count| count >= 2);
    Error::unless(
        from > 0.0 && to > 0.0 || factor.is_none() && count.is_none(),
        "the ends of a logarithmic range must be above 0",
    )?;
    if let Some(factor) = factor {
        let steps = counting((to / from).ln() / factor.ln())?;
        return Ok(steps.map(|index| rounded(from * factor.powf(index), DIGITS)).collect());
    }
    let steps = f64::from(count.ok_or_else(wrong_step)? - 1);
    let value = |index: f64| {
        let digits = if index == 0.0 || index == steps { DIGITS } else { SPACED_DIGITS };
        rounded(from * (to / from).powf(index / steps), digits)
    };
    let mut values: Vec<f64> = counting(steps)?.map(value).collect();
    values.dedup();
    Ok(values)
}

/// The values of `FROM:TO:STEP`. Any other text is one value.
fn expand(text: String) -> Result<Vec<String>> {
    let parts: Vec<&str> = text.split(':').collect();
    let ends = parts.first().and_then(|from| number(from)).zip(parts.get(1).and_then(|to| number(to)));
    let values = match (ends, &parts[..]) {
        (None, _) => return Ok(vec![text]),
        (Some((from, to)), [_, _, step]) => range(from, to, step.trim()),
        _ => Err(Error::new("a range is FROM:TO:STEP")),
    };
    let values = values.map_err(|error| Error::new(format!("`{text}`: {error}")))?;
    Ok(values.iter().map(f64::to_string).collect())
}

/// Whether two values are the same text, or the same number.
pub fn is_same_value(one: &str, other: &str) -> bool {
    one == other || number(one).is_some_and(|one| number(other) == Some(one))
}

impl Axis {
    pub fn parse(text: &str) -> Result<Self> {
        let (key, list) =
            text.split_once('=').ok_or_else(|| Error::expected("what to vary", "KEY=A,B,...", text))?;
        let key = key.trim().to_owned();
        Error::unless(key != "seed", "seeds are varied by --seeds N, from --seed on")?;
        let mut values = split(list);
        if !NAMED.contains(&key.as_str()) {
            values = values.into_iter().map(expand).collect::<Result<Vec<_>>>()?.concat();
        }
        let mut seen = BTreeSet::new();
        match values.iter().find(|value| value.is_empty() || !seen.insert(*value)) {
            Some(odd) if odd.is_empty() => Err(Error::new(format!("`{text}` has an empty value"))),
            Some(odd) => Err(Error::new(format!("`{odd}` is given twice"))),
            None => Ok(Self { key, values }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_give_the_values_that_a_person_would_type() {
        for (list, wanted) in [
            ("0.1:0.3:0.1", "0.1 0.2 0.3"),
            ("-0.3:0.1:0.1", "-0.3 -0.2 -0.1 0 0.1"),
            ("1:0:-0.4", "1 0.6 0.2"),
            ("0,400:1_200:400,5", "0 400 800 1200 5"),
            ("1e-4:0.1:x10", "0.0001 0.001 0.01 0.1"),
            ("800:100:x0.5", "800 400 200 100"),
            ("0.01:1:log5", "0.01 0.0316 0.1 0.316 1"),
            ("a:b:c,d\\,e", "a:b:c d,e"),
        ] {
            assert_eq!(Axis::parse(&format!("mind.x={list}")).unwrap().values.join(" "), wanted);
        }
    }

    #[test]
    fn a_range_that_cannot_be_meant_is_refused() {
        for (list, cause) in [
            ("0:1", "FROM:TO:STEP"),
            ("0:1:0", "step is 0"),
            ("1:0:0.1", "leads away"),
            ("0:1:1e-300", "at most"),
            ("0:1:x2", "above 0"),
            ("1:2:x1", "such as x10"),
            ("1:9:log4000000000", "at most"),
        ] {
            let error = Axis::parse(&format!("mind.x={list}")).unwrap_err().to_string();
            assert!(error.contains(cause), "{list}: {error}");
        }
    }
}
