//! How the nodes and links of a graph look on this tick.

use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::super::super::theme::{ACCENT, BAD, BOLD, DIM, FRAME, GOOD, PERSON, Theme, style};
use super::super::super::widgets::diagram::{Dress, Head};
use super::super::super::widgets::{meter, pad, shortened};
use super::walk::Walk;
use crate::engine::{Edge, Graph, Node, Palette, share};

/// The columns of a node besides its name: a mark, a space and the value.
pub const MARGIN: u16 = 6;
/// What a link must carry to be drawn in colour, and to be drawn bright.
const ACTIVE: f32 = 0.05;
const STRONG: f32 = 0.4;

/// A signed weight, with as few digits as say it.
pub fn weight(edge: &Edge) -> String {
    let decimals = match edge.weight.abs() {
        0.0 => return "0".to_owned(),
        size if !(0.005..1e4).contains(&size) => return format!("{:+.0e}", edge.weight),
        size if size < 0.995 => 2,
        size if size < 9.95 => 1,
        _ => return format!("{:+.0}", edge.weight),
    };
    let text = format!("{:+.decimals$}", edge.weight);
    text.trim_end_matches('0').trim_end_matches('.').replace("0.", ".")
}

pub struct Dresser<'a> {
    pub graph: &'a Graph,
    pub walk: Walk,
    pub theme: &'a Theme,
}

impl Dresser<'_> {
    pub fn width(node: &Node, longest_name: u16) -> u16 {
        node.name.width().min(longest_name.into()) as u16 + MARGIN
    }

    /// A meter that fills as the node fires. `=` marks one that is clamped.
    pub fn node(&self, index: usize, width: u16) -> Line<'static> {
        let node = &self.graph.nodes[index];
        let is_on_path = self.graph.path.contains(&index);
        let mark = match index == self.walk.node(self.graph) {
            true => '◆',
            false if self.theme.has_surfaces() => ' ',
            false => '[',
        };
        let end = if self.theme.has_surfaces() { "" } else { "]" };
        let value = format!("{}{}{end}", if node.clamped { '=' } else { ' ' }, share(node.value));
        let room = usize::from(width).saturating_sub(1 + value.len());
        let name = pad(&shortened(&node.name, room), room);
        let fill = match node.value {
            _ if node.clamped => PERSON,
            value if value < 0.0 => BAD,
            _ if is_on_path => style(Palette::Highlight),
            _ => ACCENT,
        };
        let line = Line::from(Vec::<Span<'_>>::from(meter::spans(
            &format!("{mark}{name}{value}"),
            node.value.abs().into(),
            fill,
        )));
        if is_on_path { line.style(BOLD) } else { line }
    }

    pub fn link(&self, index: usize) -> Dress {
        let edge = &self.graph.edges[index];
        let is_on_path = self.graph.is_on_path(edge);
        let is_picked = self.walk.edge(self.graph) == Some(index);
        let (head, colour) = if edge.weight < 0.0 { (Head::Dot, BAD) } else { (Head::Arrow, GOOD) };
        let (rank, style) = match edge.carried().abs() {
            _ if is_picked => (4, PERSON.patch(BOLD)),
            _ if is_on_path => (3, style(Palette::Highlight)),
            carried if carried >= STRONG => (2, colour.patch(BOLD)),
            carried if carried >= ACTIVE => (1, colour.dim()),
            _ => (0, if self.theme.has_surfaces() { FRAME } else { DIM }),
        };
        // In ASCII a sign could be taken for a part of the wire.
        let label = if self.theme.unicode { weight(edge) } else { format!("({})", weight(edge)) };
        Dress {
            label,
            head,
            style,
            is_heavy: is_picked || (is_on_path && self.walk.edge(self.graph).is_none()),
            rank,
        }
    }
}
