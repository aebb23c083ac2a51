//! What can be concluded from a comparison, in words.

use super::super::statistics::{Centre, Method, seeds_needed};
use super::comparison::{Comparison, Conclusion, FEWEST_PAIRS};
use crate::engine::{capitalised, counted, figure, figures_apart};

/// More seeds than this are no advice that anyone would follow.
const MOST_SEEDS_ADVISED: f64 = 10_000.0;

/// To two digits, or more where two would round it across the 5% line.
pub fn p_value(p: f64) -> String {
    match p {
        ..0.0001 => "< 0.0001".to_owned(),
        ..0.01 | 0.0495..0.0505 => format!("{p:.4}"),
        ..0.1 => format!("{p:.3}"),
        _ => format!("{p:.2}"),
    }
}

impl Conclusion {
    pub fn name(self) -> &'static str {
        match self {
            Self::Higher => "higher",
            Self::Lower => "lower",
            Self::NotShown => "not significant",
            Self::Identical => "identical",
            Self::TooFewSeeds => "too few seeds",
        }
    }
}

impl Comparison {
    /// The numbers behind the conclusion, if there was a test.
    fn evidence(&self, centre: Centre, tests: usize) -> Option<String> {
        let [own, baseline] = self.centres?;
        let [own, baseline] = if self.difference == Some(0.0) {
            [own, baseline].map(figure)
        } else {
            figures_apart(own, baseline)
        };
        let test = self.test?;
        let mut parts = Vec::new();
        if let Some((low, high)) = self.interval.filter(|_| test != Method::Sign) {
            parts.push(format!("95% interval {} to {}", figure(low), figure(high)));
        }
        parts.extend(self.effect_size.map(|size| format!("effect size {size:.2}")));
        let p = p_value(self.p?);
        let p = if p.starts_with('<') { p } else { format!("= {p}") };
        let corrected =
            if tests > 1 { format!(", corrected for {tests} comparisons") } else { String::new() };
        parts.push(format!("{} on {} seeds, p {p}{corrected}", test.name(), self.pairs));
        let difference = figure(self.difference?);
        Some(format!(
            "the {} is {own} against {baseline}, a difference of {difference} ({})",
            centre.name(),
            parts.join("; ")
        ))
    }

    fn caveats(&self, tests: usize) -> Vec<String> {
        let [own, baseline] = &self.contrast;
        let mut caveats = Vec::new();
        if self.conclusion == Conclusion::NotShown {
            let needed = self
                .effect_size
                .filter(|_| self.test == Some(Method::PairedT))
                .map(|size| seeds_needed(size, tests));
            let advice = needed.filter(|&needed| needed > self.pairs as f64 && needed <= MOST_SEEDS_ADVISED);
            if self.interval.is_some_and(|(low, high)| low > 0.0 || high < 0.0) && tests > 1 {
                caveats.push(
                    "Unlike p, the interval is not corrected for the number of comparisons.".to_owned(),
                );
            }
            caveats.push("That does not show that they are equal.".to_owned());
            caveats.extend(
                advice.map(|seeds| format!("An effect of this size would take about {seeds} seeds to show.")),
            );
        }
        if self.test == Some(Method::Sign) && self.effect_size.is_none() && self.difference != Some(0.0) {
            caveats.push(
                "The difference is the same on every seed; if seeds change nothing here, they count as one."
                    .into(),
            );
        }
        if let Some([own_cut, baseline_cut]) = self.cut_off.filter(|counts| *counts != [0, 0]) {
            caveats.push(format!(
                "{} of {own} and {baseline_cut} of {baseline} never got there, and count as if they had at the end.",
                counted(own_cut as u64, "run")
            ));
        }
        if self.without_value > 0 {
            let seeds = counted(self.without_value as u64, "seed");
            caveats.push(format!(
                "On {seeds} one of the two has no value; leaving those out may bias the result."
            ));
        }
        caveats
    }

    /// `tests` is the number of comparisons that its p-value is corrected for.
    pub(super) fn in_words(&self, centre: Centre, tests: usize) -> String {
        let Self { metric, pairs, contrast: [own, baseline], shared, .. } = self;
        let evidence =
            self.evidence(centre, tests).unwrap_or_else(|| "the values are too large to test".into());
        let finding = match self.conclusion {
            Conclusion::Higher | Conclusion::Lower => {
                format!(
                    "the {metric} of {own} is {} than that of {baseline}: {evidence}.",
                    self.conclusion.name()
                )
            }
            Conclusion::NotShown => {
                format!("no difference in {metric} is shown between {own} and {baseline}: {evidence}.")
            }
            Conclusion::Identical => {
                format!("the {metric} of {own} equals that of {baseline} on all {pairs} seeds.")
            }
            Conclusion::TooFewSeeds => format!(
                "there are too few seeds to compare {own} with {baseline} on {metric}: both have a value on {pairs}, \
                 and it takes at least {FEWEST_PAIRS}."
            ),
        };
        let finding =
            if shared.is_empty() { capitalised(&finding) } else { format!("With {shared}, {finding}") };
        [vec![finding], self.caveats(tests)].concat().join(" ")
    }
}
