//! Uses a model on the rows of a file. Columns are found by name, and the model is only read.

use crate::catalog::Source;
use crate::catalog::model::Model;
use crate::catalog::table::{Confusion, Data, Decimal, Holds, likeness};
use crate::engine::{ActionSpec, Error, Reading, Result, Role, Sense};
use crate::store::csv_text;

const PREDICTION: &str = "prediction";

/// How some rules did on rows that they were not made from.
pub struct Judgement {
    pub classes: Vec<String>,
    pub confusion: Confusion,
    /// The mean length of the lists, counting the last rule, which has no conditions.
    pub rules: f64,
}

/// The columns that the model's rules test.
fn needed(model: &Model) -> Vec<(&str, Holds)> {
    let mut needed: Vec<(&str, Holds)> = Vec::new();
    for condition in model.rules.iter().flat_map(|rule| &rule.when) {
        if needed.iter().all(|(name, _)| *name != condition.column) {
            needed.push((
                &condition.column,
                if condition.is_numeric() { Holds::Numbers } else { Holds::Categories },
            ));
        }
    }
    needed
}

/// Gives each category that only looks like a known one the known spelling.
fn respell<'a>(
    file: &Source,
    column: &str,
    categories: &mut [String],
    known: impl Iterator<Item = &'a String> + Clone,
) {
    for category in categories.iter_mut().filter(|category| known.clone().all(|name| name != *category)) {
        let own = likeness(category);
        if let Some(name) = known.clone().find(|name| likeness(name) == own) {
            log::warn!(
                "{}",
                file.locate(Error::new(format!("in `{column}`, `{category}` is taken for `{name}`")))
            );
            category.clone_from(name);
        }
    }
}

/// Reads the columns that the model needs, in its own spellings.
fn read(model: &Model, file: &Source, target: Option<&str>) -> Result<Data> {
    let decimal = if model.decimal_comma { Decimal::Comma } else { Decimal::Point };
    let mut data = file.read_table(|text| Data::read_for(text, &needed(model), target, decimal))?;
    respell(file, &model.target, &mut data.classes, model.classes.iter());
    for column in &mut data.columns {
        let conditions = model.rules.iter().flat_map(|rule| &rule.when).filter(|it| it.column == column.name);
        let known = conditions.flat_map(|condition| condition.categories());
        respell(file, &column.name, column.categories.as_deref_mut().unwrap_or_default(), known);
    }
    Ok(data)
}

/// For each of some rows, the position of its predicted class among the model's.
pub(super) fn answers(model: &Model, data: &Data, rows: &[usize]) -> Result<Vec<usize>> {
    let senses = data.columns.iter().map(|column| match &column.categories {
        Some(categories) => Sense::among(&column.name, categories),
        None => Sense::number(&column.name, f32::MIN, f32::MAX),
    });
    let role =
        Role::new("", senses.collect(), model.classes.iter().map(|class| ActionSpec::new(class)).collect());
    let decide = model.decider(&role)?;
    let classes =
        model.rules.iter().map(|rule| Ok(role.choice(&rule.then)?.index())).collect::<Result<Vec<_>>>()?;
    Ok(rows.iter().map(|&row| classes[decide(&data.readings(row).collect::<Vec<Reading>>())]).collect())
}

/// Classes that only the test file has come after the model's.
pub fn judge_on(model: &Model, file: &Source) -> Result<Judgement> {
    let data = read(model, file, Some(&model.target))?;
    Error::unless(data.rows() > 0, "there are no rows to test on").map_err(|error| file.locate(error))?;
    let mut classes = model.classes.clone();
    for class in data.classes.iter().filter(|class| !model.classes.contains(class)) {
        log::warn!(
            "{}",
            file.locate(Error::new(format!(
                "the class `{class}` was not in training, so its rows count as wrong"
            )))
        );
        classes.push(class.clone());
    }
    let mut confusion = Confusion::new(classes.len());
    for (row, answer) in answers(model, &data, &data.everything().training)?.into_iter().enumerate() {
        let class = &data.classes[data.class(row).index()];
        confusion.note(classes.iter().position(|known| known == class).unwrap_or(0), answer);
    }
    Ok(Judgement { classes, confusion, rules: model.rules.len() as f64 })
}

/// The file as CSV, with a column of predictions after its own. An older such column gives way.
pub fn predict(model: &Model, file: &Source) -> Result<String> {
    let needed = needed(model);
    let data = read(model, file, None)?;
    let mut answers = answers(model, &data, &data.everything().training)?.into_iter();
    let composed = file.composed();
    let sheet = Data::sheet_for(&composed, &needed, None)?;
    let kept: Vec<usize> =
        (0..sheet.names.len()).filter(|&column| sheet.names[column] != PREDICTION).collect();
    let mut rows =
        vec![kept.iter().map(|&column| sheet.names[column].clone()).chain([PREDICTION.to_owned()]).collect()];
    let mut text = String::new();
    sheet.for_each_row(|row| {
        let class = answers.next().map(|class| model.classes[class].clone());
        rows.push(kept.iter().map(|&column| row.cell(column).to_owned()).chain(class).collect());
        // A cell takes many times its size as a string of its own.
        if rows.len() >= 1000 {
            text += &csv_text(rows.drain(..))?;
        }
        Ok(())
    })?;
    Ok(text + &csv_text(rows.into_iter())?)
}
