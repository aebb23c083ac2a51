//! One node of a graph, with its causes and its effects: for a small pane, or a large graph.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::super::super::theme::{ACCENT, DIM};
use super::super::super::widgets::diagram::Dress;
use super::super::super::widgets::{cut_left, cut_top, put, rows_of};
use super::super::{Canvas, Target};
use super::dress::{Dresser, MARGIN};
use super::walk::{Side, links};
use crate::engine::Compass;

/// The columns of a wire, with its weight and its head.
const WIRE: u16 = 7;
const LONGEST_NAME: u16 = 20;
/// From this width on, the effects have a column of their own.
const THREE_COLUMNS: u16 = 66;

fn wire(dress: &Dress, way: Compass) -> Span<'static> {
    let width = usize::from(WIRE - 1);
    let body = if dress.is_heavy {
        format!("{:━^width$}", dress.label)
    } else {
        format!("{:─^width$}", dress.label)
    };
    let head = dress.head.glyph(way);
    Span::styled(
        if way == Compass::East { format!("{body}{head}") } else { format!("{head}{body}") },
        dress.style,
    )
}

/// Some links, and whether their other ends lie to the west or the east of the node.
struct Fan {
    edges: Vec<usize>,
    side: Side,
    lies: Compass,
}

impl Fan {
    /// Returns the rows that it took.
    fn draw(&self, canvas: &mut Canvas<'_>, area: Rect, dresser: &Dresser<'_>) -> u16 {
        let graph = dresser.graph;
        let picked = self.edges.iter().position(|&edge| Some(edge) == dresser.walk.edge(graph));
        let first = (picked.unwrap_or(0) + 1).saturating_sub(area.height.into());
        let width = area.width.saturating_sub(WIRE);
        for (place, &index) in area.rows().zip(self.edges.iter().skip(first)) {
            let edge = &graph.edges[index];
            let (other, way) =
                if self.side == Side::Causes { (edge.from, Compass::East) } else { (edge.to, self.lies) };
            let (node, link) = match self.lies {
                Compass::West => cut_left(place, width),
                _ => (cut_left(place, WIRE).1, place),
            };
            put(canvas.buf, link, 0, wire(&dresser.link(index), way));
            let is_a_loop = edge.from == edge.to;
            let end = if is_a_loop { Line::styled(" itself", DIM) } else { dresser.node(other, width) };
            put(canvas.buf, node, 0, end);
            canvas.targets.push((node, Target::Row(canvas.pane.clone(), other)));
        }
        rows_of(&self.edges).min(area.height)
    }
}

/// Returns the number of links that there was no room for.
pub fn draw(canvas: &mut Canvas<'_>, area: Rect, dresser: &Dresser<'_>) -> usize {
    let graph = dresser.graph;
    let node = dresser.walk.node(graph);
    let is_wide = area.width >= THREE_COLUMNS;
    let causes = Fan { edges: links(graph, node, Side::Causes), side: Side::Causes, lies: Compass::West };
    let lies = if is_wide { Compass::East } else { Compass::West };
    let effects = Fan { edges: links(graph, node, Side::Effects), side: Side::Effects, lies };
    let count = causes.edges.len() + effects.edges.len();

    let own_width = (Dresser::width(&graph.nodes[node], LONGEST_NAME) + 2).min(area.width * 9 / 20);
    let longest = graph.nodes.iter().map(|node| Dresser::width(node, LONGEST_NAME)).max().unwrap_or(MARGIN);
    let fan_width = ((area.width - own_width) / if is_wide { 2 } else { 1 }).min(longest + WIRE);
    let (top, body) = cut_top(area, (is_wide || usize::from(area.height) > count).into());
    let (left, rest) = cut_left(body, fan_width);
    let (middle, right) = cut_left(rest, own_width);

    let (height, shown) = if is_wide {
        put(canvas.buf, top, 0, Span::styled("causes", DIM));
        put(canvas.buf, cut_left(top, fan_width + own_width + WIRE).1, 0, Span::styled("effects", DIM));
        let rows =
            [causes.draw(canvas, left, dresser), effects.draw(canvas, cut_left(right, fan_width).0, dresser)];
        (rows[0].max(rows[1]), rows[0] + rows[1])
    } else {
        put(canvas.buf, top, 0, Span::styled("causes, then effects", DIM));
        let for_causes = left.height - rows_of(&effects.edges).min(left.height / 2);
        let above = causes.draw(canvas, cut_top(left, for_causes).0, dresser);
        let rows = above + effects.draw(canvas, cut_top(left, above).1, dresser);
        (rows, rows)
    };
    let inside = own_width.saturating_sub(2);
    for row in 0..height.max(1) {
        let filling = if row == height.saturating_sub(1) / 2 {
            dresser.node(node, inside)
        } else {
            Line::raw(" ".repeat(inside.into()))
        };
        let edge = || Span::styled("┃", ACCENT);
        put(
            canvas.buf,
            middle,
            row,
            [edge()].into_iter().chain(filling.spans).chain([edge()]).collect::<Line<'_>>(),
        );
    }
    count - usize::from(shown)
}
