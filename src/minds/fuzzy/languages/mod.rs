//! The languages of rule bases. FIS and FCL are translated into FLL, so that one reader checks them all.

mod fcl;
mod fis;
mod fll;
mod sections;
#[cfg(test)]
mod tests;
mod translation;

use std::borrow::Cow;

use super::base::RuleBase;
use super::dialect::Dialect;
use crate::engine::{Error, Result};
use translation::Translation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// fuzzylite's.
    Fll,
    /// MATLAB's and Octave's.
    Fis,
    /// IEC 61131-7's.
    Fcl,
}

impl Language {
    /// By the first line that only one of them has.
    pub fn of(text: &str) -> Option<Self> {
        text.split(['\n', '\r']).take(2000).find_map(|line| {
            let line = line.trim();
            let key = line.split_once(':').map_or("", |(key, _)| key.trim_end());
            let word = line.split_whitespace().next().unwrap_or_default();
            if ["InputVariable", "OutputVariable"].iter().any(|known| known.eq_ignore_ascii_case(key)) {
                Some(Self::Fll)
            } else if line.eq_ignore_ascii_case("[System]") {
                Some(Self::Fis)
            } else {
                ["FUNCTION_BLOCK", "VAR_INPUT"]
                    .iter()
                    .any(|it| it.eq_ignore_ascii_case(word))
                    .then_some(Self::Fcl)
            }
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Fll => "FLL",
            Self::Fis => "MATLAB's FIS",
            Self::Fcl => "FCL",
        }
    }
}

/// `None` for FLL.
fn translate(text: &str, dialect: Option<Dialect>) -> Result<Option<Translation<'_>>> {
    let dialect = dialect.unwrap_or(Dialect::Six);
    match Language::of(text) {
        Some(Language::Fis) => fis::translate(text, dialect).map(Some),
        Some(Language::Fcl) => fcl::translate(text, dialect).map(Some),
        Some(Language::Fll) | None => Ok(None),
    }
}

impl RuleBase {
    /// Without a dialect it takes fuzzylite 6's, unless the file shows that it is newer.
    pub fn read(text: &str, dialect: Option<Dialect>) -> Result<Self> {
        let Some(translation) = translate(text, dialect)? else { return fll::read(text, dialect) };
        let mut base = fll::read(&translation.fll, dialect).map_err(|error| translation.place(error))?;
        base.warnings = base.warnings.into_iter().map(|warning| translation.place(warning)).collect();
        base.warnings.extend(translation.warnings);
        Ok(base)
    }

    /// The text of a file in any of the languages, as FLL.
    pub fn as_fll(text: &str, dialect: Option<Dialect>) -> Result<Cow<'_, str>> {
        Ok(translate(text, dialect)?.map_or(text.into(), |translation| translation.fll.into()))
    }

    /// A mind's save holds no outputs, so none may carry over to the next decision.
    pub fn read_for_a_mind(text: &str) -> Result<Self> {
        let base = Self::read(text, None)?;
        let is_plain = base.outputs.iter().all(|output| !output.locks_previous);
        Error::unless(is_plain, "a mind cannot use lock-previous")?;
        let terms = base.variables().flat_map(|variable| &variable.terms);
        let reads_inputs = terms.flat_map(|term| term.variables()).all(|read| read < base.inputs.len());
        Error::unless(reads_inputs, "a mind cannot use a Function term that reads an output")?;
        Ok(base)
    }
}
