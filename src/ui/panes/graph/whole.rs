//! A whole graph as nodes and wires, from senses to acts.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::super::super::theme::DIM;
use super::super::super::widgets::diagram::{Cache, Link, Plan};
use super::super::super::widgets::{cut_left, cut_top, put};
use super::super::{Canvas, Target};
use super::dress::Dresser;
use crate::engine::Layer;

const LONGEST_NAME: u16 = 16;
const HEADINGS: [(Layer, &str); 3] =
    [(Layer::Input, "senses"), (Layer::Inner, "inner states"), (Layer::Output, "acts")];

/// Returns whether there was room for every node and every link.
pub fn draw(canvas: &mut Canvas<'_>, area: Rect, dresser: &Dresser<'_>, cache: &mut Cache) -> bool {
    let graph = dresser.graph;
    let has_layers = graph.nodes.iter().any(|node| node.layer != Layer::Inner);
    let (top, area) = cut_top(area, has_layers.into());
    let dresses: Vec<_> = (0..graph.edges.len()).map(|index| dresser.link(index)).collect();
    let links = graph.edges.iter().zip(&dresses);
    let links: Vec<Link> = links
        .map(|(edge, dress)| Link { from: edge.from, to: edge.to, label_width: dress.label.len() as u16 })
        .collect();
    let nodes = graph.nodes.iter().map(|node| (node.layer, Dresser::width(node, LONGEST_NAME))).collect();
    let Some(diagram) =
        cache.diagram(Plan { nodes, node_height: 1, links: links.clone(), room: area.as_size() })
    else {
        return false;
    };
    diagram.draw_wires(canvas.buf, area, &links, &dresses);
    for index in 0..graph.nodes.len() {
        let place = diagram.place(index, area);
        put(canvas.buf, place, 0, dresser.node(index, place.width));
        canvas.targets.push((place, Target::Row(canvas.pane.clone(), index)));
    }
    for (layer, heading) in HEADINGS {
        let of_the_layer = (0..graph.nodes.len()).filter(|&index| graph.nodes[index].layer == layer);
        if let Some(left) = of_the_layer.map(|index| diagram.place(index, area).x).min() {
            put(canvas.buf, cut_left(top, left - area.x).1, 0, Span::styled(heading, DIM));
        }
    }
    true
}
