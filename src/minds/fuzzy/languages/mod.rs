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
use crate::engine::Result;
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
        let lines = text
            .split(['\n', '\r'])
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with(['#', '%']));
        lines.take(2000).find_map(|line| {
            let key = line.split_once(':').map_or("", |(key, _)| key.trim_end());
            let after_comments = line.rsplit("*)").next().unwrap_or(line);
            let words = [line, after_comments].map(|part| part.split_whitespace().next().unwrap_or_default());
            let opens_fcl =
                |word: &&str| ["FUNCTION_BLOCK", "VAR_INPUT"].iter().any(|it| it.eq_ignore_ascii_case(word));
            if ["InputVariable", "OutputVariable"].iter().any(|known| known.eq_ignore_ascii_case(key)) {
                Some(Self::Fll)
            } else if line.eq_ignore_ascii_case("[System]") {
                Some(Self::Fis)
            } else {
                words.iter().any(opens_fcl).then_some(Self::Fcl)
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
fn translate(text: &str, dialect: Dialect) -> Result<Option<Translation<'_>>> {
    match Language::of(text) {
        Some(Language::Fis) => fis::translate(text, dialect).map(Some),
        Some(Language::Fcl) => fcl::translate(text, dialect).map(Some),
        Some(Language::Fll) | None => Ok(None),
    }
}

impl Dialect {
    /// fuzzylite 6's, unless the file shows that it is newer.
    pub fn of(text: &str) -> Self {
        let is_fll = Language::of(text).is_none_or(|language| language == Language::Fll);
        if is_fll && fll::is_newer(text) { Self::Eight } else { Self::Six }
    }
}

impl RuleBase {
    /// Without a dialect it takes the file's own.
    pub fn read(text: &str, dialect: Option<Dialect>) -> Result<Self> {
        let dialect = dialect.unwrap_or_else(|| Dialect::of(text));
        let Some(translation) = translate(text, dialect)? else { return fll::read(text, dialect) };
        let mut base = fll::read(&translation.fll, dialect).map_err(|error| translation.place(error))?;
        base.warnings = base.warnings.into_iter().map(|warning| translation.place(warning)).collect();
        base.warnings.extend(translation.warnings);
        Ok(base)
    }

    /// The text of a file in any of the languages, as FLL.
    pub fn as_fll(text: &str, dialect: Option<Dialect>) -> Result<Cow<'_, str>> {
        let dialect = dialect.unwrap_or_else(|| Dialect::of(text));
        let fll: Cow<'_, str> =
            translate(text, dialect)?.map_or(text.into(), |translation| translation.fll.into());
        Ok(if Dialect::of(&fll) == dialect {
            fll
        } else {
            format!("{}{}\n{fll}", fll::STATED, dialect.number()).into()
        })
    }
}
