//! `animat fcm --sensitivity`

use serde::Serialize;

use super::super::output::table;
use super::finding::{Finding, fixed, link, paragraph, rest, row};
use crate::catalog::fcm::Map;
use crate::lab::figures::{Row, RowChart};
use crate::lab::maps::sensitivity::{Effect, Sensitivity};

/// The figure has room for this many concepts, and then links.
const CONCEPTS_DRAWN: usize = 20;

pub struct Ranking {
    pub found: Sensitivity,
    /// The concept of interest.
    pub on: Option<usize>,
}

impl Ranking {
    fn concepts(&self) -> impl Iterator<Item = (String, &Effect)> {
        self.found.concepts.iter().map(|it| (it.name.clone(), &it.effect))
    }

    fn links(&self) -> impl Iterator<Item = (String, &Effect)> {
        self.found.links.iter().map(|it| (link(&it.from, &it.to), &it.effect))
    }

    fn table<'a>(&self, title: &str, effects: impl Iterator<Item = (String, &'a Effect)>) -> String {
        let of_effect = |(name, effect): (String, &Effect)| {
            let name = if effect.settled { name } else { name + " *" };
            match (effect.on, &effect.most) {
                (Some(change), _) => row([&name, &fixed(change, 4)]),
                (None, Some((most, change))) => {
                    row([&name, &fixed(effect.total, 4), &format!("{change:+.4} {most}")])
                }
                (None, None) => row([&name, &fixed(effect.total, 4)]),
            }
        };
        let header = if self.on.is_some() {
            row([title, " change"])
        } else {
            row([title, "  total", "largest change"])
        };
        table(&[header].into_iter().chain(effects.map(of_effect)).collect::<Vec<_>>())
    }
}

impl Finding for Ranking {
    fn text(&self, map: &Map, top: usize) -> String {
        let whom = self.on.map_or("the others".to_owned(), |concept| format!("`{}`", map.name(concept)));
        let of_concepts =
            format!("What holding each concept at 1, rather than at {}, does to {whom}:", map.floor());
        let mut text = format!("\n{}{}", paragraph(&of_concepts), self.table("concept", self.concepts()));
        let whom = if self.on.is_some() { &whom } else { "all concepts" };
        text +=
            &format!("\n{}", paragraph(&format!("What having each link, rather than not, does to {whom}:")));
        text += &(self.table("link", self.links().take(top)) + &rest(top, self.found.links.len()));
        if self.concepts().chain(self.links().take(top)).any(|(_, effect)| !effect.settled) {
            text += "\n* A run did not settle, so this compares last states, and may be chance.\n";
        }
        text
    }

    fn json<'a>(&'a self, map: &'a Map) -> impl Serialize + 'a {
        #[derive(Serialize)]
        struct Printed<'a> {
            /// The order of each concept's `changes`.
            names: Vec<&'a str>,
            #[serde(flatten)]
            found: &'a Sensitivity,
        }
        Printed { names: map.names().collect(), found: &self.found }
    }

    fn chart(&self, map: &Map) -> RowChart {
        let length = |effect: &Effect| effect.on.map_or(effect.total, f64::from);
        let concepts =
            self.concepts().take(CONCEPTS_DRAWN).map(|(name, effect)| (name, vec![length(effect)]));
        let links = self.links().map(|(name, effect)| (name, vec![0.0, length(effect)]));
        RowChart {
            title: "sensitivity".into(),
            axis: self
                .on
                .map_or("sum of the sizes of the changes".into(), |it| format!("change in {}", map.name(it))),
            rows: concepts.chain(links).map(|(name, bars)| Row { name, bars, ..Row::default() }).collect(),
            bars: vec![
                format!("a concept held at 1, rather than at {}", map.floor()),
                "a link, rather than none".into(),
            ],
            ..RowChart::default()
        }
    }
}
