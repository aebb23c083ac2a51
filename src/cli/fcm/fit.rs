//! `animat fcm --fit`

use serde::Serialize;

use super::super::output::table;
use super::finding::{Finding, WithMap, fixed, link, paragraph, rest, row};
use crate::catalog::fcm::Map;
use crate::lab::figures::{Row, RowChart};
use crate::lab::maps::fit::{Errors, FitReport, OfConcept, OfLink};

/// An error counts as lower than another if it is below this share of it.
const CLEARLY: f64 = 0.95;

fn verdict(errors: &Errors) -> &'static str {
    if errors.fitted >= CLEARLY * errors.no_change.min(errors.mean) {
        "On the held-out steps it does no better than a guess that uses no map, so these data do not support its weights."
    } else if errors.fitted >= CLEARLY * errors.drawn {
        "On the held-out steps it beats the guesses that use no map, but does no better than the map as drawn."
    } else {
        "On the held-out steps it beats the map as drawn, and the guesses that use no map."
    }
}

fn errors(name: &str, errors: &Errors) -> Vec<String> {
    let numbers = [errors.fitted, errors.drawn, errors.no_change, errors.mean].map(|error| fixed(error, 4));
    [name.to_owned()].into_iter().chain(numbers).collect()
}

impl Finding for FitReport {
    fn text(&self, _map: &Map, top: usize) -> String {
        let summary = format!(
            "Fitted to the first {} steps, and judged on the last {}. {}",
            self.training_steps,
            self.held_out_steps,
            verdict(&self.held_out)
        );
        let mut rows = vec![
            row(["error in the next state (RMS)", " fitted", "  drawn", "no change", "   mean"]),
            errors("training steps", &self.training),
            errors("held-out steps", &self.held_out),
        ];
        rows.extend(self.concepts.iter().map(|it| errors(&format!("  {}", it.name), &it.held_out)));
        let of_link = |it: &OfLink| {
            let remark = if it.drawn * it.fitted < 0.0 { "changes sign" } else { "" };
            row([&link(&it.from, &it.to), &fixed(it.drawn, 3), &fixed(it.fitted, 3), remark])
        };
        let links = self.links.iter().take(top).map(of_link);
        let links: Vec<Vec<String>> = [row(["link", " drawn", "fitted"])].into_iter().chain(links).collect();
        let more = rest(top, self.links.len());
        format!(
            "{}\n{}\nThe weights that moved most:\n{}{more}",
            paragraph(&summary),
            table(&rows),
            table(&links)
        )
    }

    fn json<'a>(&'a self, map: &'a Map) -> impl Serialize + 'a {
        #[derive(Serialize)]
        struct Printed<'a> {
            fit: &'a FitReport,
        }
        WithMap::new(map, Printed { fit: self })
    }

    fn chart(&self, _map: &Map) -> RowChart {
        let row = |OfConcept { name, held_out }: &OfConcept| Row {
            name: name.clone(),
            marks: [held_out.fitted, held_out.drawn, held_out.no_change, held_out.mean]
                .into_iter()
                .enumerate()
                .collect(),
            ..Row::default()
        };
        RowChart {
            title: "the fit, on held-out steps".into(),
            axis: "root mean square error in the next state".into(),
            rows: self.concepts.iter().map(row).collect(),
            marks: ["fitted", "as drawn", "no change", "the mean"].map(String::from).into(),
            ..RowChart::default()
        }
    }
}
