//! Writes a map for other tools.

use std::f32::consts::TAU;
use std::fmt::Write;

use super::super::file::{Card, MapFile};
use super::super::map::Map;
use crate::engine::printable;

/// In Mental Modeler's pixels: the room that a box takes on a circle, and the margin round that.
const BOX: f32 = 170.0;
const MARGIN: f32 = 40.0;

/// Elements that hold only text. XML can hold no control character but a line's end or a tab.
fn fields(out: &mut String, fields: &[(&str, &dyn ToString)]) {
    for (name, value) in fields {
        let is_legal = |letter: char| !letter.is_control() && !matches!(letter, '\u{fffe}' | '\u{ffff}');
        let text = value.to_string().replace(|letter| !is_legal(letter) && !"\n\t".contains(letter), " ");
        writeln!(out, "<{name}>{}</{name}>", quick_xml::escape::escape(text)).ok();
    }
}

impl Map {
    /// The rows of an adjacency table, headings included.
    pub fn table(&self, corner: &str) -> impl Iterator<Item = Vec<String>> {
        let row = |(name, weights): (&str, Vec<f32>)| {
            [name.to_owned()].into_iter().chain(weights.iter().map(f32::to_string)).collect()
        };
        let header = [corner].into_iter().chain(self.names()).map(String::from).collect();
        [header].into_iter().chain(self.names().zip(self.matrix()).map(row))
    }

    /// What only our own file can hold of it, in words.
    pub fn beyond_weights(&self) -> Vec<&'static str> {
        let file = &self.file;
        let usual = MapFile::with_shared_settings();
        let settings = |it: &MapFile| (it.rule, it.squash, it.steepness, it.centre, it.start);
        let lost = [
            (settings(file) != settings(&usual), "its rule, squashing function and start"),
            (file.concepts.iter().any(|it| it.sense.is_some() || it.is_motor()), "its senses and controls"),
            (file.concepts.iter().any(|it| it.bias != 0.0), "its biases"),
            (!file.traits.is_empty() || !self.free.is_empty(), "its traits and bounds"),
        ];
        lost.into_iter().filter(|(is_lost, _)| *is_lost).map(|(_, what)| what).collect()
    }

    /// A concept that came from Mental Modeler keeps its box, and the others stand on a circle.
    fn card(&self, concept: usize) -> Card {
        let radius = (BOX * self.len() as f32 / TAU).max(BOX);
        let angle = TAU * concept as f32 / self.len() as f32;
        let [x, y] =
            [libm::sinf(angle), -libm::cosf(angle)].map(|along| (MARGIN + radius * (1.0 + along)).round());
        self.file.concepts[concept].card.clone().unwrap_or(Card { x, y, ..Card::default() })
    }

    /// Mental Modeler's XML, which all its versions open. `remark` is the first thing in its root.
    pub fn modeler_xml(&self, name: &str, remark: &str) -> String {
        let mut out =
            format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<mentalmodeler>\n{remark}\n<info>\n");
        fields(
            &mut out,
            &[("name", &name), ("author", &""), ("description", &self.file.about), ("version", &"1.1")],
        );
        out += "</info>\n<groupNames>\n</groupNames>\n<concepts>\n";
        for (id, weights) in self.matrix().into_iter().enumerate() {
            let Card { x, y, group, units, notes } = self.card(id);
            out += "<concept>\n";
            fields(&mut out, &[("id", &id), ("name", &self.name(id)), ("notes", &notes), ("units", &units)]);
            fields(&mut out, &[("group", &group), ("x", &x), ("y", &y), ("preferredState", &0)]);
            out += "<relationships>\n";
            for (to, weight) in weights.into_iter().enumerate().filter(|(_, weight)| *weight != 0.0) {
                out += "<relationship>\n";
                fields(
                    &mut out,
                    &[("id", &to), ("name", &self.name(to)), ("confidence", &0), ("influence", &weight)],
                );
                out += "</relationship>\n";
            }
            out += "</relationships>\n</concept>\n";
        }
        out += "</concepts>\n<scenarios>\n";
        for scenario in &self.file.scenarios {
            out += "<scenario>\n";
            fields(&mut out, &[("name", &scenario.name)]);
            out += "<concepts>\n";
            for (id, name) in self.names().enumerate() {
                let influence = scenario.clamps.get(name).unwrap_or(&0.0);
                out += "<concept>\n";
                fields(
                    &mut out,
                    &[("selected", &true), ("influence", influence), ("id", &id), ("name", &name)],
                );
                out += "</concept>\n";
            }
            out += "</concepts>\n</scenario>\n";
        }
        out + "</scenarios>\n</mentalmodeler>\n"
    }

    pub fn graphviz(&self) -> String {
        let mut text = String::from("digraph {\n    rankdir=LR;\n");
        for (index, concept) in self.file.concepts.iter().enumerate() {
            let label =
                printable(&concept.name).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
            let style = if concept.sense.is_some() {
                "dashed"
            } else if concept.is_motor() {
                "bold"
            } else {
                "solid"
            };
            writeln!(text, "    c{index} [label=\"{label}\", style={style}];").ok();
        }
        for (link, weight) in self.links().iter().zip(self.weights_at(0.5)) {
            let (from, to) = link.ends();
            let head = if weight < 0.0 { "tee" } else { "normal" };
            writeln!(text, "    c{from} -> c{to} [label=\"{weight:+}\", arrowhead={head}];").ok();
        }
        text + "}\n"
    }
}
