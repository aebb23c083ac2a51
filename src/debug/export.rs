//! A mind's rules, for reading elsewhere.

use crate::engine::{AgentId, Error, Result, RuleRow, RuleTable, Simulation, figure};
use crate::store::csv_text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Csv,
    Sentences,
}

/// An agent's rules, those that count for most first.
pub fn rules(sim: &Simulation, agent: AgentId, style: Style) -> Result<String> {
    let role = sim.role(agent);
    let group = sim.group(agent);
    let RuleTable { columns, weight, mut rows, .. } =
        group.mind.as_rules().ok_or_else(|| Error::new(format!("`{}` has no rules", group.name)))?.rules();
    Error::unless(
        !rows.is_empty(),
        format_args!("`{}` has no rules yet; train it, and use its save", group.name),
    )?;
    if let Some(weight) = weight {
        rows.sort_by(|a, b| b.numbers[weight].total_cmp(&a.numbers[weight]));
    }
    let origin = |row: &RuleRow| if row.taught { "taught" } else { "learned" };
    if style == Style::Sentences {
        let sentence = |row: &RuleRow| {
            let numbers: Vec<String> =
                columns.iter().zip(&row.numbers).map(|(name, n)| format!("{name} {}", figure(*n))).collect();
            format!("{} ({}; {})\n", row.in_words(role), numbers.join(", "), origin(row))
        };
        return Ok(rows.iter().map(sentence).collect());
    }
    let header = ["condition", "action"]
        .iter()
        .chain(&columns)
        .chain(&["origin", "rule"])
        .map(|name| (*name).to_owned());
    let record = |row: &RuleRow| {
        let numbers = row.numbers.iter().map(|&number| (number as f32).to_string());
        [row.condition.clone(), row.action.clone()]
            .into_iter()
            .chain(numbers)
            .chain([origin(row).into(), row.in_words(role)])
            .collect()
    };
    csv_text([header.collect()].into_iter().chain(rows.iter().map(record)))
}
