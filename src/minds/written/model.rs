//! The model that `animat classify` makes: a list of rules in a table's own words. The first that fits decides.
//!
//! Its file is a mind file, so the workbench can open it on any table that has its columns.

use std::fmt::{self, Display};
use std::ops::Not;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::parse::Rule;
use super::{MOST_RULES, Origin, Written};
use crate::engine::{
    Error, Kind, Mind, Payload, Reading, Result, Role, Sense, SenseKind, Test, counted, range_in_full,
};

pub const KIND: Kind = Kind::new("rule-list", 1);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub target: String,
    pub classes: Vec<String>,
    /// Whether its table wrote 1.5 as `1,5`.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub decimal_comma: bool,
    /// The last has no conditions.
    pub rules: Vec<ModelRule>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelRule {
    pub when: Vec<Condition>,
    pub then: String,
    /// The training rows that it decided, and those of them that it got right.
    #[serde(default)]
    pub rows: u64,
    #[serde(default)]
    pub right: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    pub column: String,
    pub is: Values,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub or_missing: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Values {
    /// Each range takes in its first number, but not its second.
    Within(Vec<(f32, f32)>),
    Among(Vec<String>),
    /// Any category but these, whether or not training had it.
    Except(Vec<String>),
}

impl Condition {
    pub fn is_numeric(&self) -> bool {
        matches!(self.is, Values::Within(_))
    }

    pub fn categories(&self) -> &[String] {
        match &self.is {
            Values::Among(names) | Values::Except(names) => names,
            Values::Within(_) => &[],
        }
    }

    fn test(&self, sense: &Sense) -> Result<Test> {
        let not = |test| Test::Not(Box::new(test));
        let symbols = |names: &[String]| {
            let listed = (0..).zip(sense.symbols()).filter(|(_, symbol)| names.contains(&symbol.name));
            listed.map(|(index, _)| Reading::Symbol(index)).collect::<Vec<_>>()
        };
        let missing = |is_wanted: bool| Vec::from_iter(is_wanted.then_some(Reading::Absent));
        let wanted = if self.is_numeric() { "numbers" } else { "categories" };
        let is_numeric = matches!(sense.kind, SenseKind::Number { .. });
        Error::unless(
            is_numeric == self.is_numeric(),
            format_args!("the model needs {wanted} in `{}`", self.column),
        )?;
        Ok(match &self.is {
            Values::Among(names) => Test::Among([symbols(names), missing(self.or_missing)].concat()),
            Values::Except(names) => not(Test::Among([symbols(names), missing(!self.or_missing)].concat())),
            Values::Within(ranges) => {
                Error::unless(ranges.len() <= 250, "the limit is 250 ranges in a condition")?;
                let ranges =
                    ranges.iter().map(|&(low, below)| Test::Between { low, high: below.next_down() });
                let options = ranges.chain(self.or_missing.then(|| Test::Among(missing(true))));
                let either = |first, second| not(Test::Both(Box::new([not(first), not(second)])));
                options.reduce(either).unwrap_or(Test::Among(Vec::new()))
            }
        })
    }
}

impl Model {
    fn bound(&self, role: &Role) -> Result<Vec<Rule>> {
        Error::unless(self.rules.len() <= MOST_RULES, format_args!("the limit is {MOST_RULES} rules"))?;
        let has_default = self.rules.last().is_some_and(|last| last.when.is_empty());
        Error::unless(has_default, "the last rule must have no conditions, for the rows that no other fits")?;
        let test = |condition: &Condition| {
            let sense = role.sense(&condition.column)?;
            Ok((sense, condition.test(&role.senses[sense])?))
        };
        let rule = |rule: &ModelRule| {
            let tests = rule.when.iter().map(test).collect::<Result<_>>()?;
            Ok(Rule { text: rule.to_string(), tests, choice: role.choice(&rule.then)? })
        };
        self.rules.iter().map(rule).collect()
    }

    pub fn build(&self, role: &Role) -> Result<Box<dyn Mind>> {
        let rules = self.bound(role)?.into();
        Ok(Box::new(Written {
            role: Arc::new(role.clone()),
            origin: Arc::new(Origin::Model(self.clone())),
            rules,
        }))
    }

    /// A function from a row's readings to the position of the rule that decides it.
    pub fn decider(&self, role: &Role) -> Result<impl Fn(&[Reading]) -> usize + use<>> {
        let rules = self.bound(role)?;
        Ok(move |readings: &[Reading]| rules.iter().position(|rule| rule.fits(readings)).unwrap_or(0))
    }
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    payload.parse::<Model>()?.build(role)
}

impl Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let column = &self.column;
        let range = |&(low, below): &(f32, f32)| range_in_full(column, low, below);
        let mut options = match &self.is {
            Values::Within(ranges) => ranges.iter().map(range).collect(),
            Values::Among(names) if names.is_empty() => Vec::new(),
            Values::Among(names) if names.len() == 1 => vec![format!("{column} is {}", names[0])],
            Values::Among(names) => vec![format!("{column} is one of {{{}}}", names.join(", "))],
            Values::Except(names) if names.is_empty() => vec![format!("{column} is known")],
            Values::Except(names) if names.len() == 1 => vec![format!("{column} is not {}", names[0])],
            Values::Except(names) => vec![format!("{column} is none of {{{}}}", names.join(", "))],
        };
        match (self.or_missing, options.len()) {
            (true, 0) => options.push(format!("{column} is missing")),
            (true, _) => options.push("is missing".to_owned()),
            (false, _) => {}
        }
        if options.len() > 1 {
            write!(out, "({})", options.join(" or "))
        } else {
            out.write_str(&options.concat())
        }
    }
}

impl Display for ModelRule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let conditions: Vec<String> = self.when.iter().map(Condition::to_string).collect();
        match conditions[..] {
            [] => write!(out, "otherwise {}", self.then)?,
            _ => write!(out, "if {} then {}", conditions.join(" and "), self.then)?,
        }
        let rows = counted(self.rows, "row");
        match (self.rows, self.right) {
            (0, _) => Ok(()),
            (all, right) if all == right => write!(out, ": {rows}, all right"),
            (_, right) => write!(out, ": {rows}, {right} right"),
        }
    }
}
