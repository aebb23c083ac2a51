//! `animat fcm --structure`

use serde::Serialize;

use super::super::output::table;
use super::finding::{Finding, fixed, paragraph, rest, row};
use crate::catalog::fcm::Map;
use crate::lab::figures::{Row, RowChart};
use crate::lab::maps::loops::{Loop, Loops};
use crate::lab::maps::structure::{Kind, Standing, Structure};

fn by_centrality(structure: &Structure) -> Vec<&Standing> {
    let mut concepts: Vec<&Standing> = structure.concepts.iter().collect();
    concepts.sort_by(|a, b| b.centrality.total_cmp(&a.centrality));
    concepts
}

fn loops(loops: &Loops, top: usize) -> String {
    let reach = match loops.counted_up_to {
        Some(length) => format!(" of up to {length} links (longer ones are too many to count)"),
        None => String::new(),
    };
    let counts =
        format!("Feedback loops{reach}: {} reinforcing, {} balancing.", loops.reinforcing, loops.balancing);
    let of_loop = |Loop { concepts, gain }: &Loop| {
        let kind = if gain.is_sign_positive() { "reinforcing" } else { "balancing" };
        row([&fixed(*gain, 3), kind, &format!("{} > {}", concepts.join(" > "), concepts[0])])
    };
    let listed = loops.strongest.iter().take(top).map(of_loop);
    let rows: Vec<Vec<String>> = [row(["  gain", "kind", "loop"])].into_iter().chain(listed).collect();
    let list = if rows.len() > 1 { table(&rows) } else { String::new() };
    let is_whole = loops.strongest.len() as u64 == loops.reinforcing + loops.balancing;
    paragraph(&counts) + &list + &if is_whole { rest(top, loops.strongest.len()) } else { String::new() }
}

impl Finding for Structure {
    fn text(&self, _map: &Map, top: usize) -> String {
        let count = |kind: Kind| self.concepts.iter().filter(|concept| concept.kind == kind).count();
        let [drivers, receivers, ordinary, isolated] =
            [Kind::Driver, Kind::Receiver, Kind::Ordinary, Kind::Isolated].map(count);
        let optional = |value: Option<f64>| value.map_or("     -".to_owned(), |value| fixed(value, 3));
        let summary = format!(
            "Density {:.3}, hierarchy {:.3}, complexity {}.\nDrivers {drivers}, receivers {receivers}, ordinary {ordinary}, isolated {isolated}.",
            self.density,
            self.hierarchy,
            optional(self.complexity).trim()
        );
        let of_concept = |it: &Standing| {
            let [indegree, outdegree, centrality] =
                [it.indegree, it.outdegree, it.centrality].map(|it| fixed(it, 2));
            let [between, close] = [it.betweenness, it.closeness].map(optional);
            row([&it.name, &it.kind.to_string(), &indegree, &outdegree, &centrality, &between, &close])
        };
        let header = row(["concept", "kind", "   in", "  out", "central", "between", " close"]);
        let rows: Vec<Vec<String>> =
            [header].into_iter().chain(by_centrality(self).into_iter().map(of_concept)).collect();
        format!("{summary}\n\n{}\n{}", table(&rows), loops(&self.loops, top))
    }

    fn json<'a>(&'a self, _map: &'a Map) -> impl Serialize + 'a {
        self
    }

    fn chart(&self, _map: &Map) -> RowChart {
        let row = |it: &Standing| Row {
            name: it.name.clone(),
            bars: vec![it.outdegree, it.indegree],
            ..Row::default()
        };
        RowChart {
            title: "centrality".into(),
            axis: "sum of the sizes of its weights".into(),
            rows: by_centrality(self).into_iter().map(row).collect(),
            bars: vec!["outdegree".into(), "indegree".into()],
            ..RowChart::default()
        }
    }
}
