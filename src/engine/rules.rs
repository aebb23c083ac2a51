//! Rules as any mind shows them: a table whose rows can be put into words and tested on senses.

use serde::{Deserialize, Serialize};

use super::{Choice, Reading, Role, Scale, Sense, SenseKind, figure, intern};

/// Names a rule for as long as it lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RuleId {
    /// One of the mind's own.
    Rule(u64),
    /// One in its model of a mentor.
    #[doc(hidden)]
    Lesson(u64),
    /// No rule, but a demonstration that a mind keeps.
    #[doc(hidden)]
    Demonstration(u64),
}

/// What a person can do to a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RuleEdit {
    /// Removes it.
    Delete,
    /// Protects it from the mind's own forgetting, or lifts that protection.
    TogglePin,
}

/// The rules that would each explain a correction, for a person to pick from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offers {
    /// In words, the likeliest first.
    pub rules: Vec<String>,
    /// The rule that the mind goes by if none is picked.
    pub guess: String,
}

pub const NOTHING_OFFERED: &str =
    "no rules are on offer; `sparse-rules` offers some after an ambiguous correction";

/// The part that a rule played in a decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Idle,
    /// In the match set.
    Matched,
    /// In the action set.
    Acting,
}

/// What a rule asks of one sense.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Any,
    /// One of these readings.
    Among(Vec<Reading>),
    /// A number in this range.
    Between {
        low: f32,
        high: f32,
    },
    Not(Box<Test>),
    Both(Box<[Test; 2]>),
}

/// Every reading that a symbolic sense, a flag or a whole number can have.
fn values(sense: &Sense) -> impl Iterator<Item = Reading> + Clone {
    let count = sense.values().unwrap_or(0);
    let reading = |index: usize| match sense.kind {
        SenseKind::Symbols(_) => Reading::Symbol(index as u16),
        _ => Reading::Number(index as f32),
    };
    (0..count).map(reading).chain(sense.optional.then_some(Reading::Absent))
}

impl Test {
    pub fn passes(&self, reading: Reading) -> bool {
        match (self, reading) {
            (Self::Any, _) => true,
            (Self::Among(readings), _) => readings.contains(&reading),
            (Self::Between { low, high }, Reading::Number(number)) => (*low..=*high).contains(&number),
            (Self::Between { .. }, _) => false,
            (Self::Not(test), _) => !test.passes(reading),
            (Self::Both(tests), _) => tests.iter().all(|test| test.passes(reading)),
        }
    }

    /// A test for each of a role's senses, from any number of tests on each.
    pub fn for_each_sense(role: &Role, tests: impl IntoIterator<Item = (usize, Self)>) -> Vec<Self> {
        let mut all = vec![Self::Any; role.senses.len()];
        for (sense, test) in tests {
            all[sense] = match std::mem::replace(&mut all[sense], Self::Any) {
                Self::Any => test,
                earlier => Self::Both(Box::new([earlier, test])),
            };
        }
        all
    }

    pub fn in_words(&self, sense: &Sense) -> Option<String> {
        let wanted = match self {
            Self::Any => return None,
            Self::Not(_) | Self::Both(_) => return Some(self.plainly(sense)),
            _ if sense.says.is_some() => return Some(self.plainly(sense)),
            Self::Between { low, high } if low.is_infinite() || high.is_infinite() => {
                return Some(self.plainly(sense));
            }
            Self::Among(readings) if readings.is_empty() => "something that never occurs".to_owned(),
            Self::Among(readings) => {
                match values(sense).filter(|value| !readings.contains(value)).collect::<Vec<_>>()[..] {
                    [only] if readings.len() > 1 => format!("not {}", sense.show(only)),
                    _ => readings.iter().map(|r| sense.show(*r)).collect::<Vec<_>>().join(" or "),
                }
            }
            Self::Between { .. } if sense.scale != Scale::Even => return Some(self.plainly(sense)),
            Self::Between { low, high } => {
                // A bin that stops just short of 0 is said to reach it.
                let shown = |end: f32| figure(if end.abs() < (high - low) * 1e-5 { 0.0 } else { end.into() });
                format!("{} to {}", shown(*low), shown(*high))
            }
        };
        Some(format!("{} is {wanted}", sense.name))
    }

    /// The readings of a symbolic sense or a flag that `keep` accepts, as a test.
    pub fn of(sense: &Sense, keep: impl Fn(Reading) -> bool) -> Self {
        let all = values(sense);
        if all.clone().all(&keep) { Self::Any } else { Self::Among(all.filter(|r| keep(*r)).collect()) }
    }
}

/// Rules, with the same numbers for each.
#[derive(Clone, Debug, Default, Serialize)]
pub struct RuleTable {
    /// What the column of conditions is called.
    pub(crate) heading: &'static str,
    pub(crate) columns: Vec<&'static str>,
    /// The column that says how much a rule counts, if one does.
    #[serde(skip)]
    pub(crate) weight: Option<usize>,
    pub(crate) rows: Vec<RuleRow>,
    /// A name for each part of a condition, if all conditions have the same parts, with spaces between them.
    #[serde(skip)]
    pub(crate) fields: Vec<String>,
    #[serde(skip)]
    pub(crate) merit: Option<Merit>,
    /// The rules that were born or deleted on this tick. The debugger fills it in.
    #[serde(skip)]
    pub(crate) fates: Vec<(RuleId, Fate)>,
}

/// Which columns of a table say how good a rule is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merit {
    /// Accuracy is 1 less the error, as a share of the largest payoff.
    Accuracy {
        payoff: usize,
        error: usize,
    },
    Column(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Born,
    Deleted,
}

/// Rules or demonstrations as sentences, which their `condition`s hold, in the order given.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Prose {
    pub rows: Vec<RuleRow>,
    /// What else there is to say, the most important first.
    pub notes: Vec<String>,
    pub slider: Option<Slider>,
}

/// A parameter of the mind, from 0 to 1, that a person can slide.
#[derive(Clone, Debug, Serialize)]
pub struct Slider {
    pub param: &'static str,
    pub value: f32,
    pub ends: [&'static str; 2],
}

/// One rule.
#[derive(Clone, Debug, Serialize)]
pub struct RuleRow {
    pub id: RuleId,
    /// The condition in the mind's own notation.
    pub condition: String,
    /// The action in the mind's own notation.
    pub action: String,
    /// A value for each of the table's columns.
    pub numbers: Vec<f64>,
    pub standing: Standing,
    /// Whether it came from a demonstration.
    pub taught: bool,
    pub pinned: bool,
    /// The rest of the rule in words: what it writes to memory, or expects to happen.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub remark: String,
    /// The condition as a test for each sense.
    #[serde(skip)]
    pub tests: Vec<Test>,
    #[serde(skip)]
    pub choice: Option<Choice>,
}

impl RuleTable {
    /// A table with no rules yet. Each rule will have a number for each of the columns.
    pub fn new(columns: &[&str]) -> Self {
        Self { heading: "rule", columns: columns.iter().copied().map(intern).collect(), ..Self::default() }
    }

    /// Adds a rule, with its condition and its action in words.
    pub fn push(&mut self, id: RuleId, condition: &str, action: &str, numbers: &[f64]) {
        let mut numbers = numbers.to_vec();
        numbers.resize(self.columns.len(), f64::NAN);
        let action = if action.is_empty() { "nothing" } else { action };
        self.rows.push(RuleRow { action: action.into(), numbers, ..RuleRow::sentence(id, condition.into()) });
    }

    pub(crate) fn fate(&self, id: RuleId) -> Option<Fate> {
        self.fates.iter().find(|(rule, _)| *rule == id).map(|(_, fate)| *fate)
    }
}

impl RuleRow {
    /// A row of [`Prose`].
    pub fn sentence(id: RuleId, sentence: String) -> Self {
        Self {
            id,
            condition: sentence,
            action: String::new(),
            numbers: Vec::new(),
            standing: Standing::Idle,
            taught: false,
            pinned: false,
            remark: String::new(),
            tests: Vec::new(),
            choice: None,
        }
    }

    /// Whether it has an action but no tests, as the rules of a mind from outside have.
    pub fn is_only_words(&self) -> bool {
        self.tests.is_empty() && self.choice.is_none() && !self.action.is_empty()
    }

    /// The positions of the senses that it tests.
    pub fn tested(&self) -> impl Iterator<Item = usize> {
        self.tests.iter().enumerate().filter(|(_, test)| **test != Test::Any).map(|(sense, _)| sense)
    }

    pub fn matches(&self, readings: &[Reading]) -> bool {
        self.tests.iter().zip(readings).all(|(test, reading)| test.passes(*reading))
    }

    /// The rule as a sentence.
    pub fn in_words(&self, role: &Role) -> String {
        if self.is_only_words() {
            return format!("If {}: {}.", self.condition, self.action);
        }
        let tests = self.tests.iter().zip(&role.senses);
        let clauses: Vec<String> = tests.filter_map(|(test, sense)| test.in_words(sense)).collect();
        let when =
            if clauses.is_empty() { "Always".to_owned() } else { format!("If {}", clauses.join(", ")) };
        let remark = if self.remark.is_empty() { String::new() } else { format!("; {}", self.remark) };
        let unnamed = if self.action.is_empty() { "?" } else { &self.action };
        let then = self.choice.map_or(unnamed, |choice| &role.action(choice).in_words);
        format!("{when}: {then}{remark}.")
    }
}
