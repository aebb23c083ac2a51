//! What is selected in a graph, and how the arrows move that along its links.

use super::super::Nav;
use crate::engine::{Graph, Layer};

/// The nodes that a page key skips.
const PAGE: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Causes,
    Effects,
}

/// A link of the selected node.
#[derive(Clone, Copy, Debug)]
struct Picked {
    edge: usize,
    side: Side,
    /// The same arrow again follows it, and the opposite one lets go.
    arrow: Nav,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Walk {
    /// Absent while the selection follows the path that decided.
    node: Option<usize>,
    picked: Option<Picked>,
}

/// The links on one side of a node, those of the path first, and then those that carry most. A link to itself is a cause.
pub fn links(graph: &Graph, node: usize, side: Side) -> Vec<usize> {
    let is_on_side = |&index: &usize| match side {
        Side::Causes => graph.edges[index].to == node,
        Side::Effects => graph.edges[index].from == node && graph.edges[index].to != node,
    };
    let mut links: Vec<usize> = (0..graph.edges.len()).filter(is_on_side).collect();
    let carried = |index: &usize| graph.edges[*index].carried().abs();
    let decided = |index: &usize| graph.is_on_path(&graph.edges[*index]);
    links.sort_by(|a, b| decided(b).cmp(&decided(a)).then(carried(b).total_cmp(&carried(a))));
    links
}

impl Walk {
    pub fn node(&self, graph: &Graph) -> usize {
        let inner = graph.path.iter().copied().find(|&node| graph.nodes[node].layer == Layer::Inner);
        let chosen = self.node.or(inner).or(graph.path.last().copied());
        chosen.unwrap_or(0).min(graph.nodes.len().saturating_sub(1))
    }

    pub fn edge(&self, graph: &Graph) -> Option<usize> {
        self.picked.map(|picked| picked.edge).filter(|&edge| edge < graph.edges.len())
    }

    pub fn go_to(&mut self, node: usize) {
        *self = Self { node: Some(node), picked: None };
    }

    /// The mind's parameter for whatever is selected.
    pub fn setting<'a>(&self, graph: &'a Graph) -> Option<&'a str> {
        let of_node = || Some(graph.nodes.get(self.node(graph))?.setting.as_str());
        self.edge(graph).map(|edge| graph.edges[edge].setting.as_str()).or_else(of_node)
    }

    pub fn navigate(&mut self, nav: Nav, graph: &Graph) {
        let node = self.node(graph);
        let last = graph.nodes.len().saturating_sub(1);
        match (nav, self.picked.filter(|_| self.edge(graph).is_some())) {
            (Nav::Top, _) => *self = Self::default(),
            (Nav::Bottom, _) => self.go_to(last),
            (Nav::PageUp, _) => self.go_to(node.saturating_sub(PAGE)),
            (Nav::PageDown, _) => self.go_to((node + PAGE).min(last)),
            (Nav::Up, None) => self.go_to(node.saturating_sub(1)),
            (Nav::Down, None) => self.go_to((node + 1).min(last)),
            (Nav::Left | Nav::Right, None) => {
                let sides = if nav == Nav::Left {
                    [Side::Causes, Side::Effects]
                } else {
                    [Side::Effects, Side::Causes]
                };
                let first =
                    |side| Some(Picked { edge: *links(graph, node, side).first()?, side, arrow: nav });
                *self = Self { node: Some(node), picked: sides.into_iter().find_map(first) };
            }
            (Nav::Up | Nav::Down, Some(picked)) => {
                let all = links(graph, node, picked.side);
                let at = all.iter().position(|&edge| edge == picked.edge).unwrap_or(0);
                let next = if nav == Nav::Up { at.saturating_sub(1) } else { at + 1 };
                self.picked = Some(Picked { edge: all.get(next).copied().unwrap_or(picked.edge), ..picked });
            }
            (_, Some(picked)) if nav == picked.arrow => {
                let edge = &graph.edges[picked.edge];
                self.go_to(if picked.side == Side::Causes { edge.from } else { edge.to });
            }
            (_, Some(_)) => self.picked = None,
        }
    }
}
