//! A small graph laid out from left to right: inputs, then what they cause, then outputs. Where weights
//! would hide one another, those of the links into the selected node are shown.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Widget, canvas};
use unicode_width::UnicodeWidthStr;

use super::super::super::theme::{BOLD, DIM, PLAIN, SELECTED};
use super::super::super::widgets::{clip, put};
use super::super::Canvas;
use super::super::Target;
use super::{GraphState, gauge, weight};
use crate::engine::{Edge, Graph, Layer};

const MOST_NODES: usize = 24;
/// The least room between two columns, for the links.
const GUTTER: u16 = 10;

/// The nodes of each column. A node goes one past the furthest of its causes that come before it.
fn columns(graph: &Graph) -> Vec<Vec<usize>> {
    let mut depths: Vec<usize> = Vec::new();
    for (index, node) in graph.nodes.iter().enumerate() {
        let causes = graph.edges.iter().filter(|edge| edge.to == index && edge.from < index);
        depths.push(
            causes
                .map(|edge| depths[edge.from] + 1)
                .max()
                .filter(|_| node.layer != Layer::Input)
                .unwrap_or(0),
        );
    }
    let column = |depth: usize| (0..depths.len()).filter(|&node| depths[node] == depth).collect();
    (0..=depths.iter().copied().max().unwrap_or(0)).map(column).collect()
}

/// Two rows for each node, if there is room.
fn places(graph: &Graph, area: Rect) -> Option<Vec<Rect>> {
    let columns = columns(graph);
    let mut places = vec![Rect::ZERO; graph.nodes.len()];
    let width = graph.nodes.iter().map(|node| node.name.width() + 1).max()?.clamp(10, 18) as u16;
    let pitch = area.width.checked_sub(width)? / (columns.len() as u16 - 1).max(1);
    for (across, column) in (0..).zip(&columns) {
        let count = column.len() as u16;
        (pitch >= width + GUTTER && 2 * count <= area.height).then_some(())?;
        for (down, &node) in (0..).zip(column) {
            let y = (2 * down + 1) * u32::from(area.height) / u32::from(2 * count) - 1;
            places[node] =
                Rect::new(area.x + across * pitch.min(width + 3 * GUTTER), area.y + y as u16, width, 2);
        }
    }
    Some(places)
}

/// The cells at which a link leaves and arrives. One that runs backwards uses the upper row.
fn ends(edge: &Edge, places: &[Rect]) -> [(u16, u16); 2] {
    let (from, to) = (places[edge.from], places[edge.to]);
    if from.x < to.x {
        [(from.right(), from.y + 1), (to.x - 1, to.y + 1)]
    } else {
        [(from.x.max(to.x + 1) - 1, from.y), (to.right(), to.y)]
    }
}

/// Returns whether there was room.
pub fn draw(canvas: &mut Canvas<'_>, area: Rect, graph: &Graph, state: &GraphState) -> bool {
    let suits = canvas.theme.unicode && graph.nodes.len() <= MOST_NODES;
    let Some(places) = suits.then(|| places(graph, area)).flatten() else { return false };
    let is_selected = |edge: &&Edge| edge.to == state.nodes.selected;
    let in_order =
        || graph.edges.iter().filter(|edge| !is_selected(edge)).chain(graph.edges.iter().filter(is_selected));
    for edge in in_order().filter(|edge| edge.from != edge.to) {
        let [(x1, y1), (x2, y2)] =
            ends(edge, &places).map(|(x, y)| (f64::from(x) + 0.5, -f64::from(y) - 0.5));
        let mut layer = Buffer::empty(area);
        let [left, right, top, bottom] =
            [area.left(), area.right(), area.top(), area.bottom()].map(f64::from);
        let painter = canvas::Canvas::default().x_bounds([left, right]).y_bounds([-bottom, -top]);
        painter
            .paint(|context| context.draw(&canvas::Line { x1, y1, x2, y2, color: Color::Reset }))
            .render(area, &mut layer);
        let style = state
            .style(graph, edge)
            .remove_modifier(SELECTED.add_modifier)
            .patch(if is_selected(&edge) { PLAIN } else { DIM });
        for at in area.positions().filter(|&at| !matches!(layer[at].symbol(), " " | "\u{2800}")) {
            canvas.buf[at].reset();
            canvas.buf[at].set_symbol(layer[at].symbol()).set_style(style);
        }
    }
    let mut stamp = |x: u16, y: u16, span: Span<'_>| {
        let place = Rect::new(x, y, span.width() as u16, 1).intersection(area);
        Clear.render(place, canvas.buf);
        put(canvas.buf, place, 0, span);
    };
    let mut taken = places.clone();
    for edge in in_order().rev() {
        let [(x1, y1), (x2, y2)] = ends(edge, &places);
        let style = state.style(graph, edge);
        let label = weight(edge);
        if edge.from == edge.to {
            stamp(x2, y2, Span::styled(format!("↺{label}"), style));
            continue;
        }
        stamp(x2, y2, Span::styled(if x1 < x2 { "▶" } else { "◀" }, style));
        // The label goes on the first free stretch of its line.
        let along = |from: u16, to: u16, tenths: u32| {
            ((u32::from(from) * (10 - tenths) + u32::from(to) * tenths + 5) / 10) as u16
        };
        let spot = |tenths| {
            Rect::new(
                along(x1, x2, tenths).saturating_sub(1),
                along(y1, y2, tenths),
                label.len() as u16 + 1,
                1,
            )
        };
        let free = [3, 5, 2, 6, 4, 7, 1]
            .into_iter()
            .map(spot)
            .find(|spot| taken.iter().all(|other| !other.intersects(*spot)));
        if let Some(spot) = free {
            stamp(spot.x, spot.y, Span::styled(label, style));
            taken.push(spot);
        }
    }
    for (index, (node, &place)) in graph.nodes.iter().zip(&places).enumerate() {
        let (mark, style) =
            if index == state.nodes.selected { ("▶", BOLD.patch(SELECTED)) } else { (" ", BOLD) };
        Clear.render(place, canvas.buf);
        put(
            canvas.buf,
            place,
            0,
            Span::styled(format!("{mark}{}", clip(&node.name, usize::from(place.width) - 1)), style),
        );
        put(
            canvas.buf,
            place,
            1,
            [Span::raw(" ")]
                .into_iter()
                .chain(gauge(node, usize::from(place.width) - 6))
                .collect::<Line<'_>>(),
        );
        canvas.targets.push((place, Target::Row(canvas.pane.clone(), index)));
    }
    true
}
