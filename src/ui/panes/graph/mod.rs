//! A weighted graph with live values, and under it what made the selected node rise or fall.

mod layered;
mod wires;

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use super::super::theme::{ACCENT, BAD, BOLD, DIM, GOOD, PERSON, PLAIN, SELECTED};
use super::super::widgets::list::ListState;
use super::super::widgets::{cut_bottom, paragraph};
use super::{Canvas, Nav};
use crate::engine::{Edge, Graph, Node};

#[derive(Clone, Copy, Debug, Default)]
pub struct GraphState {
    pub nodes: ListState,
    /// Counts from 1 through the edges into the selected node. With 0 it is the node itself.
    edge: usize,
}

impl GraphState {
    fn incoming<'a>(&self, graph: &'a Graph) -> impl Iterator<Item = &'a Edge> + use<'a> {
        let node = self.nodes.selected;
        graph.edges.iter().filter(move |edge| edge.to == node)
    }

    fn selected_edge<'a>(&self, graph: &'a Graph) -> Option<&'a Edge> {
        self.incoming(graph).nth(self.edge.checked_sub(1)?)
    }

    pub fn navigate(&mut self, nav: Nav, graph: &Graph) {
        let places = self.incoming(graph).count() + 1;
        self.nodes.set_length(graph.nodes.len());
        self.nodes.select(nav);
        self.edge = match nav {
            Nav::Right => (self.edge + 1) % places,
            Nav::Left => (self.edge + places - 1) % places,
            _ => 0,
        };
    }

    /// The mind's parameter for whatever is selected.
    pub fn setting<'a>(&self, graph: &'a Graph) -> Option<&'a str> {
        self.selected_edge(graph)
            .map(|edge| &*edge.setting)
            .or_else(|| Some(&graph.nodes.get(self.nodes.selected)?.setting))
    }

    fn style(&self, graph: &Graph, edge: &Edge) -> Style {
        let sign = if edge.weight < 0.0 { BAD } else { GOOD };
        match self.selected_edge(graph) {
            Some(selected) if std::ptr::eq(selected, edge) => sign.patch(BOLD).patch(SELECTED),
            _ if edge.to == self.nodes.selected => sign.patch(BOLD),
            _ => sign,
        }
    }
}

/// A signed weight in four columns, unless it is a thousand or more.
fn weight(edge: &Edge) -> String {
    match edge.weight.abs() {
        size if size < 0.995 => {
            format!("{:+.2}", edge.weight).replace("0.", ".").trim_end_matches('0').to_owned()
        }
        size if size < 9.95 => format!("{:+.1}", edge.weight).replace(".0", ""),
        _ => format!("{:+.0}", edge.weight),
    }
}

/// A bar of `length` columns and then the value in five, with `=` if the node is clamped.
fn gauge(node: &Node, length: usize) -> [Span<'static>; 3] {
    let filled = ((node.value.abs() * length as f32).round() as usize).min(length);
    let value = format!("{}{:.2}", if node.clamped { "=" } else { "" }, node.value).replace("0.", ".");
    [
        Span::styled("█".repeat(filled), if node.value < 0.0 { BAD } else { ACCENT }),
        Span::styled("·".repeat(length - filled), DIM),
        Span::styled(format!("{value:>5}"), if node.clamped { PERSON.patch(BOLD) } else { PLAIN }),
    ]
}

fn account(graph: &Graph, state: &GraphState) -> String {
    let name = |index: usize| &graph.nodes[index].name;
    let node = &graph.nodes[state.nodes.selected];
    if let Some(edge) = state.selected_edge(graph) {
        return format!(
            "{} > {} has the weight {:+.3}, and added {:+.2}.",
            name(edge.from),
            node.name,
            edge.weight,
            edge.carried()
        );
    }
    let mut parts: Vec<(&str, f32)> =
        state.incoming(graph).map(|edge| (name(edge.from).as_str(), edge.carried())).collect();
    parts.extend(node.outside.as_ref().map(|(source, amount)| (source.as_str(), *amount)));
    parts.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let parts: Vec<String> =
        parts.iter().take(20).map(|(source, amount)| format!("{amount:+.2} from {source}")).collect();
    let change = match node.value - node.earlier {
        _ if node.clamped => return format!("{} is clamped at {:.2}.", node.name, node.value),
        change if change.abs() < 0.005 => "stays at",
        change if change > 0.0 => "rose to",
        _ => "fell to",
    };
    let parts = if parts.is_empty() { "nothing feeds it".to_owned() } else { parts.join(", ") };
    format!("{} {change} {:.2}: {parts}.", node.name, node.value)
}

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, graph: &Graph, state: &mut GraphState) {
    state.nodes.set_length(graph.nodes.len());
    let (picture, foot) =
        cut_bottom(area, if area.height < 6 { 0 } else { 2 + u16::from(area.height >= 16) });
    if !layered::draw(canvas, picture, graph, state) {
        wires::draw(canvas, picture, graph, state);
    }
    paragraph(canvas.buf, foot, &account(graph, state), PLAIN);
    if canvas.focused || !canvas.footer.is_empty() {
        let verb = if state.selected_edge(graph).is_some() { "sets" } else { "clamps" };
        canvas.footer += &if canvas.footer.is_empty() {
            format!("{} picks a link; {} {verb}", canvas.keymap.how("right"), canvas.keymap.how("choose"))
        } else {
            format!("{} zooms", canvas.keymap.how("zoom"))
        };
    }
}
