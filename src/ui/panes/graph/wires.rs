//! A graph of any size in little room: a row for each node, and a wire down the side for each one that
//! causes others. `●` is where a wire starts, and a weight is where it feeds a node.

use std::collections::BTreeMap;

use ratatui::layout::Rect;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::super::super::theme::{BOLD, DIM, PLAIN};
use super::super::super::widgets::pad;
use super::super::Canvas;
use super::{GraphState, gauge, weight};
use crate::engine::{Graph, Layer};

const WIRE_WIDTH: usize = 4;

/// A cause, and the first and last rows that its wire reaches.
type Wire = (usize, (usize, usize));

/// Wires that share no row share a column.
fn columns(graph: &Graph) -> Vec<Vec<Wire>> {
    let mut spans: BTreeMap<usize, (usize, usize)> = BTreeMap::new();
    for edge in &graph.edges {
        let span = spans.entry(edge.from).or_insert((edge.from, edge.from));
        *span = (span.0.min(edge.to), span.1.max(edge.to));
    }
    let mut columns: Vec<Vec<Wire>> = Vec::new();
    for (cause, span) in spans {
        match columns
            .iter_mut()
            .find(|column| column.iter().all(|(_, other)| other.1 < span.0 || span.1 < other.0))
        {
            Some(column) => column.push((cause, span)),
            None => columns.push(vec![(cause, span)]),
        }
    }
    columns
}

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, graph: &Graph, state: &mut GraphState) {
    let columns = columns(graph);
    let width = usize::from(area.width);
    let chosen = *state;
    let longest = graph.nodes.iter().map(|node| node.name.width()).max().unwrap_or(0);
    let spare = width.saturating_sub(7 + WIRE_WIDTH * columns.len());
    let name_width = longest.min(spare.max(width / 3));
    let bar = spare.saturating_sub(name_width + 1).min(12);
    let room = width.saturating_sub(name_width + bar + 7) / WIRE_WIDTH;
    // Where they do not all fit, the wire of the selected link is kept in view.
    let cause = state.selected_edge(graph).map(|edge| edge.from);
    let wanted =
        columns.iter().position(|column| column.iter().any(|(own, _)| Some(*own) == cause)).unwrap_or(0);
    let shown = &columns[(wanted + 1).saturating_sub(room).min(columns.len())..];
    if columns.len() > room {
        canvas.footer = format!("{} more wires; ", columns.len() - room);
    }
    canvas.list(area, &mut state.nodes, graph.nodes.len(), |row| {
        let node = &graph.nodes[row];
        let incoming: Vec<_> = graph.edges.iter().filter(|edge| edge.to == row).collect();
        let wire = |column: &Vec<Wire>| {
            let Some(&(cause, _)) = column.iter().find(|(_, span)| (span.0..=span.1).contains(&row)) else {
                return Span::raw("    ");
            };
            match incoming.iter().find(|edge| edge.from == cause) {
                Some(edge) => Span::styled(pad(&weight(edge), WIRE_WIDTH), chosen.style(graph, edge)),
                None if cause == row => Span::raw(" ●  "),
                None => Span::styled(" │  ", DIM),
            }
        };
        let name = Span::styled(
            pad(&node.name, name_width + 1),
            if node.layer == Layer::Output { BOLD } else { PLAIN },
        );
        [name]
            .into_iter()
            .chain(gauge(node, bar))
            .chain([Span::raw(" ")])
            .chain(shown.iter().take(room).map(wire))
            .collect()
    });
}
