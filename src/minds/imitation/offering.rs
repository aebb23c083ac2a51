//! After a correction that several rules would explain, a pupil offers them, and keeps the one that a person picks.

use super::Pupil;
use super::lesson::{Demonstration, Example};
use super::model::Method;
use super::sparse::{self, Candidate};
use crate::engine::{Error, Offers, Result, counted};

impl Pupil {
    /// The last demonstration and the first move of its correction, if it has one and no rule has been picked for it.
    pub(super) fn open_correction(&self) -> Option<(&Demonstration, Example<'_>)> {
        let last = self.lesson.demonstrations.last().filter(|last| last.pick.is_none())?;
        let correction = last.correction(self.role.senses.len())?;
        (self.params.method == Method::Sparse).then_some((last, correction))
    }

    /// They follow from the lesson alone, so a replayed pick finds the same ones.
    fn candidates(&self) -> Vec<Candidate> {
        let Some((last, _)) = self.open_correction() else { return Vec::new() };
        let shown: Vec<&Demonstration> = self.lesson.by(last.mentor).collect();
        Some(sparse::candidates(&self.role, &shown)).filter(|found| found.len() > 1).unwrap_or_default()
    }

    fn candidate_in_words(&self, Candidate { pick, overruled }: &Candidate) -> String {
        let rule =
            format!("{} when {}", self.words(pick.choice()), pick.conditions(&self.role).join(" and "));
        match overruled {
            0 => rule,
            _ => format!("{rule} (against {} of yours)", counted(*overruled as u64, "move")),
        }
    }

    pub(super) fn offered(&self) -> Option<Offers> {
        let (last, correction) = self.open_correction()?;
        let rules: Vec<String> = self.candidates().iter().map(|it| self.candidate_in_words(it)).collect();
        // Its own guess is the one that it will make once the demonstration is over.
        let mut reviewed = self.clone();
        reviewed.finish_fit();
        reviewed.params.fit_rate = 0;
        reviewed.catch_up(0);
        let guess = reviewed.rule_in_words(last.mentor, correction.codes)?;
        (!rules.is_empty()).then_some(Offers { rules, guess })
    }

    pub(super) fn keep_offer(&mut self, index: usize) -> Result<()> {
        let candidates = self.candidates();
        Error::unless(!candidates.is_empty(), crate::engine::NOTHING_OFFERED)?;
        let missing = || Error::new(format!("the offers go from 1 to {}", candidates.len()));
        let pick = candidates.get(index).ok_or_else(missing)?.pick.clone();
        if let Some(last) = self.lesson.demonstrations.last_mut() {
            last.pick = Some(pick);
            let mentor = last.mentor;
            self.start_over(&[mentor]);
        }
        Ok(())
    }
}
