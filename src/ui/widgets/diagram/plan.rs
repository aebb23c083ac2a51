//! What a diagram is made from, and what it comes to.

use ratatui::layout::{Position, Rect, Size};

use crate::engine::Layer;

/// The shape of a graph, and the room for it. It holds no live values, so it seldom changes.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The layer and the width of each node.
    pub nodes: Vec<(Layer, u16)>,
    pub node_height: u16,
    pub links: Vec<Link>,
    pub room: Size,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub label_width: u16,
}

/// The way of one link.
#[derive(Clone, Debug)]
pub struct Wire {
    /// From a cell of its source to a cell of its target. The last but one is its head.
    pub cells: Vec<Position>,
    /// Where its label starts, if there is room for that.
    pub label: Option<Position>,
}

#[derive(Clone, Debug)]
pub struct Diagram {
    pub boxes: Vec<Rect>,
    /// One for each link.
    pub wires: Vec<Wire>,
}
