//! What every result of `animat fcm` has: a table, JSON and a figure.

use serde::Serialize;

use crate::catalog::fcm::Map;
use crate::engine::printable;
use crate::lab::figures::RowChart;

/// Sentences are wrapped to this many columns.
const WIDTH: usize = 78;

pub trait Finding {
    /// `top` is how many links or loops to list.
    fn text(&self, map: &Map, top: usize) -> String;
    /// An object.
    fn json<'a>(&'a self, map: &'a Map) -> impl Serialize + 'a;
    fn chart(&self, map: &Map) -> RowChart;
}

/// Unlike `output::paragraph`, it breaks a line at a hyphen, or within a name that is longer than a line.
pub fn paragraph(text: &str) -> String {
    textwrap::fill(&printable(text), WIDTH) + "\n"
}

/// To some decimals, with room for a sign. What rounds to 0 has none.
pub fn fixed(value: impl Into<f64>, decimals: usize) -> String {
    let text = format!("{:.decimals$}", value.into());
    let is_zero = text.chars().all(|letter| "-0.".contains(letter));
    format!("{:>width$}", if is_zero { text.trim_start_matches('-') } else { &text }, width = decimals + 3)
}

pub fn row<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(String::from).into()
}

pub fn link(from: &str, to: &str) -> String {
    format!("{from} > {to}")
}

/// Tells of the rows that a table leaves out.
pub fn rest(listed: usize, all: usize) -> String {
    if all > listed { format!("  and {} more, which --top N lists\n", all - listed) } else { String::new() }
}

/// A map's concepts and weights, with more fields beside them.
#[derive(Serialize)]
pub struct WithMap<'a, T> {
    concepts: Vec<&'a str>,
    weights: Vec<Vec<f32>>,
    #[serde(flatten)]
    more: T,
}

impl<'a, T> WithMap<'a, T> {
    pub fn new(map: &'a Map, more: T) -> Self {
        Self { concepts: map.names().collect(), weights: map.matrix(), more }
    }
}
