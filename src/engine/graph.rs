//! Evidence in the shape of a weighted graph, of beliefs about another agent, and of imagined futures.

use serde::{Deserialize, Serialize};

use super::{Point, SightingId};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// The nodes that decided, from a sense to an act.
    pub path: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Layer {
    Input,
    Inner,
    Output,
}

#[derive(Clone, Debug, Serialize)]
pub struct Node {
    pub name: String,
    pub layer: Layer,
    pub value: f32,
    /// Its value on the tick before.
    pub earlier: f32,
    /// What feeds it besides edges, in words, and by how much.
    pub outside: Option<(String, f32)>,
    pub clamped: bool,
    /// The mind's parameter that clamps it.
    pub setting: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub weight: f32,
    /// What its source passed on, when its target was last worked out.
    pub passed: f32,
    /// The mind's parameter that sets its weight.
    pub setting: String,
}

impl Graph {
    pub fn is_on_path(&self, edge: &Edge) -> bool {
        self.path.windows(2).any(|step| step == [edge.from, edge.to])
    }

    /// What became of a node on this tick, and what each of its causes added to it.
    pub fn account(&self, index: usize) -> String {
        /// More would not be read.
        const MOST_NAMED: usize = 20;
        let node = &self.nodes[index];
        let incoming = self.edges.iter().filter(|edge| edge.to == index);
        let mut parts: Vec<(&str, f32)> =
            incoming.map(|edge| (self.nodes[edge.from].name.as_str(), edge.carried())).collect();
        parts.extend(node.outside.as_ref().map(|(source, amount)| (source.as_str(), *amount)));
        parts.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let parts: Vec<String> = parts
            .iter()
            .take(MOST_NAMED)
            .map(|(source, amount)| format!("{amount:+.2} from {source}"))
            .collect();
        let change = match node.value - node.earlier {
            _ if node.clamped => return format!("{} is clamped at {:.2}.", node.name, node.value),
            change if change.abs() < 0.005 => "stays at",
            change if change > 0.0 => "rose to",
            _ => "fell to",
        };
        let parts = if parts.is_empty() { "nothing feeds it".to_owned() } else { parts.join(", ") };
        format!("{} {change} {:.2}: {parts}.", node.name, node.value)
    }
}

impl Edge {
    /// What it added to its target's input.
    pub fn carried(&self) -> f32 {
        self.weight * self.passed
    }
}

/// What a mind believes of someone that it sees.
#[derive(Clone, Debug, Serialize)]
pub struct Beliefs {
    pub caption: String,
    pub subject: SightingId,
    pub rows: Vec<Belief>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Belief {
    pub name: String,
    /// The probe that gives the true value in the subject's own mind.
    pub probe: String,
    pub believed: f64,
    /// The mind cannot know it. The debugger fills it in.
    pub truth: Option<f64>,
}

/// How a mind imagined that one strategy would turn out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Future {
    pub name: String,
    pub score: f32,
    /// The agent's own way.
    pub path: Vec<Point>,
    /// Where the others ended up.
    pub others: Vec<Point>,
    pub chosen: bool,
}
