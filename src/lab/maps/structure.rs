//! What can be said of a map from its links alone.

use std::fmt::{self, Display};

use rustworkx_core::centrality::{betweenness_centrality, closeness_centrality};
use rustworkx_core::petgraph::graph::{DiGraph, NodeIndex};
use serde::Serialize;

use super::loops::Loops;
use crate::catalog::fcm::Map;

/// Measures of paths take a search from each concept, and are left out when concepts times links is more than this.
const MOST_PATH_WORK: usize = 200_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// It has effects, and no causes.
    Driver,
    /// It has causes, and no effects.
    Receiver,
    Ordinary,
    Isolated,
}

impl Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Degrees sum the sizes of weights. Paths count links, whatever their weights.
#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    pub name: String,
    pub indegree: f64,
    pub outdegree: f64,
    pub centrality: f64,
    pub kind: Kind,
    /// The share of the shortest paths between other concepts that pass through it (Freeman 1977).
    pub betweenness: Option<f64>,
    /// How near it is to those that lead to it (Wasserman and Faust 1994).
    pub closeness: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Structure {
    pub links: usize,
    /// Links over the N(N - 1) that two different concepts could have.
    pub density: f64,
    /// MacDonald's index (1983): 0 if all concepts have the same outdegree, and 1 if each drives all below it.
    pub hierarchy: f64,
    /// Receivers over drivers, if there are drivers.
    pub complexity: Option<f64>,
    pub concepts: Vec<Standing>,
    pub loops: Loops,
}

/// Each link that has a weight, as its cause, its effect and the weight's size.
fn links(map: &Map) -> impl Iterator<Item = (usize, usize, f64)> + Clone {
    let sized = map
        .links()
        .iter()
        .enumerate()
        .map(|(index, link)| (link.from(), link.to(), map.weight_at(index, 0.5).abs()));
    sized.filter(|(.., size)| *size > 0.0).map(|(from, to, size)| (from, to, size.into()))
}

/// The betweenness and the closeness of each concept.
fn path_measures(map: &Map) -> [Vec<Option<f64>>; 2] {
    if map.len() * map.links().len() > MOST_PATH_WORK {
        return [vec![None; map.len()], vec![None; map.len()]];
    }
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<NodeIndex> = (0..map.len()).map(|_| graph.add_node(())).collect();
    graph.extend_with_edges(links(map).map(|(from, to, _)| (nodes[from], nodes[to])));
    // On one thread, so that the sums come in one order.
    [betweenness_centrality(&graph, false, true, usize::MAX), closeness_centrality(&graph, true, usize::MAX)]
}

impl Structure {
    pub fn of(map: &Map) -> Self {
        let mut indegrees = vec![0.0; map.len()];
        let mut outdegrees = vec![0.0; map.len()];
        for (from, to, size) in links(map) {
            outdegrees[from] += size;
            indegrees[to] += size;
        }
        let [betweenness, closeness] = path_measures(map);
        let standing = |(concept, name): (usize, &str)| {
            let indegree = indegrees[concept];
            let outdegree = outdegrees[concept];
            Standing {
                name: name.to_owned(),
                indegree,
                outdegree,
                centrality: indegree + outdegree,
                kind: match (indegree > 0.0, outdegree > 0.0) {
                    (false, true) => Kind::Driver,
                    (true, false) => Kind::Receiver,
                    (true, true) => Kind::Ordinary,
                    (false, false) => Kind::Isolated,
                },
                betweenness: betweenness[concept],
                closeness: closeness[concept],
            }
        };
        let concepts: Vec<Standing> = map.names().enumerate().map(standing).collect();
        let count = |kind: Kind| concepts.iter().filter(|concept| concept.kind == kind).count() as f64;
        let size = map.len() as f64;
        let pairs = size * (size - 1.0);
        let mean = outdegrees.iter().sum::<f64>() / size;
        let spread: f64 = outdegrees.iter().map(|outdegree| (outdegree - mean).powi(2)).sum();
        let links = links(map).count();
        Self {
            links,
            density: if pairs > 0.0 { links as f64 / pairs } else { 0.0 },
            hierarchy: if pairs > 0.0 { 12.0 * spread / (pairs * (size + 1.0)) } else { 0.0 },
            complexity: Some(count(Kind::Receiver) / count(Kind::Driver)).filter(|ratio| ratio.is_finite()),
            loops: Loops::of(map),
            concepts,
        }
    }
}
