//! What the workbench reads of a system between decisions, and its edits of single rules.

use super::super::RULES;
use super::super::mentor::Advice;
use super::System;
use crate::engine::{Error, Metric, Metrics, Probes, Result, RuleEdit, RuleId, RuleTable, Rules, Standing};
use crate::questions::IdealRule;

impl System {
    fn slot_of(&self, id: u64) -> Result<u32> {
        let slot = self.population.slots().find(|&slot| self.population.rule(slot).id == id);
        slot.ok_or_else(|| Error::new("that rule no longer exists"))
    }

    pub(super) fn holds(&self, rule: &IdealRule) -> Option<bool> {
        let condition = self.encoding.condition(&rule.tests).filter(|_| self.ways.is_none())?;
        Some(
            self.scores
                .actions_of(rule.choice)
                .any(|action| self.population.find_twin(&condition, action).is_some()),
        )
    }
}

impl Metrics for System {
    fn metrics(&self) -> &[Metric] {
        &[RULES]
    }

    fn metric(&self, name: &str) -> Option<f64> {
        (name == RULES.name).then(|| self.population.len() as f64)
    }
}

impl Probes for System {
    fn probes(&self) -> Vec<String> {
        crate::minds::score_probes(self.role(), &["matched", "covered", "lesson", "register"])
    }

    fn probe(&self, _member: usize, name: &str) -> Option<f64> {
        match name {
            "matched" => Some(self.matched.len() as f64),
            "covered" => Some(self.covered.into()),
            "lesson" => Some(self.advice.and_then(Advice::imposed).is_some().into()),
            "register" => Some(self.register_in_input().into()),
            _ => self.action_scores().probe(self.role(), name),
        }
    }
}

impl Rules for System {
    fn rules(&self) -> RuleTable {
        self.table(self.population.slots(), |_| Standing::Idle)
    }

    fn edit_rule(&mut self, rule: RuleId, edit: RuleEdit) -> Result<()> {
        match (rule, edit) {
            (RuleId::Lesson(id), _) => self.mentor.edit(id, edit)?,
            (RuleId::Demonstration(_), _) => return Err(Error::new("this mind keeps no demonstrations")),
            (RuleId::Rule(id), RuleEdit::Delete) => {
                self.population.update(self.slot_of(id)?, |rule| rule.copies = 0)
            }
            (RuleId::Rule(id), RuleEdit::TogglePin) => {
                self.population.update(self.slot_of(id)?, |r| r.pinned ^= true)
            }
        }
        Ok(())
    }
}
