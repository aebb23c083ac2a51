//! A weighted graph with live values, and under it what made the selected node rise or fall.

mod dress;
mod neighbourhood;
mod walk;
mod whole;

use dress::Dresser;
use ratatui::layout::Rect;
use ratatui::text::Span;
pub use walk::Walk;

use super::super::theme::{BAD, DIM, GOOD, PLAIN, style};
use super::super::widgets::diagram::Cache;
use super::super::widgets::{cut_bottom, flow, paragraph, put_all};
use super::Canvas;
use crate::engine::{Graph, Palette};

#[derive(Clone, Debug, Default)]
pub struct GraphState {
    pub walk: Walk,
    cache: Cache,
}

fn account(graph: &Graph, walk: Walk) -> String {
    let Some(edge) = walk.edge(graph).map(|index| &graph.edges[index]) else {
        return graph.account(walk.node(graph));
    };
    let [from, to] = [edge.from, edge.to].map(|index| &graph.nodes[index].name);
    format!("{from} > {to} has the weight {:+.3}, and added {:+.2}.", edge.weight, edge.carried())
}

fn draw_key(canvas: &mut Canvas<'_>, area: Rect) {
    let entries = [
        ("─▶", GOOD, "raises"),
        ("─●", BAD, "lowers"),
        ("━━", style(Palette::Highlight), "decided"),
        ("──", DIM, "idle"),
    ];
    let items = entries
        .map(|(sign, style, name)| vec![Span::styled(sign, style), Span::styled(format!(" {name}"), DIM)]);
    put_all(canvas.buf, area, flow(items, "  ", area.width));
}

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, graph: &Graph, state: &mut GraphState) {
    if graph.nodes.is_empty() {
        return canvas.empty(area, "This map has no concepts.");
    }
    let (rest, key) = cut_bottom(area, (area.height >= 8).into());
    let (picture, foot) = cut_bottom(rest, if area.height < 6 { 0 } else { 2 });
    let dresser = Dresser { graph, walk: state.walk, theme: canvas.theme };
    let mut notes = Vec::new();
    if !whole::draw(canvas, picture, &dresser, &mut state.cache) {
        let hidden = neighbourhood::draw(canvas, picture, &dresser);
        notes.push(format!("{} of {}", state.walk.node(graph) + 1, graph.nodes.len()));
        notes.extend((hidden > 0).then(|| format!("{hidden} more links")));
    }
    paragraph(canvas.buf, foot, &account(graph, state.walk), PLAIN);
    draw_key(canvas, key);
    notes.extend(canvas.focused.then(|| "arrows walk the links".to_owned()));
    canvas.footer = notes.join("; ");
}
