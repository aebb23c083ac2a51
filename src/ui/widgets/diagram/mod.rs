//! Boxes joined by wires: cognitive maps and state machines.

mod placing;
mod plan;
mod routing;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use plan::Wire;
pub use plan::{Diagram, Link, Plan};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::text::Span;
use routing::heading;

use super::put;
use crate::engine::Compass;

/// A larger graph would be a tangle, and slow to lay out.
const MOST_NODES: usize = 32;
const MOST_LINKS: usize = 64;
/// Wires cannot be told apart once they fill more than one cell in this many.
const CROWDED: usize = 3;

/// The glyph for each set of arms. North, east, south and west count 1, 2, 4 and 8.
const LIGHT: [char; 16] = [' ', '│', '─', '╰', '│', '│', '╭', '├', '─', '╯', '─', '┴', '╮', '┤', '┬', '┼'];
const HEAVY: [char; 16] = [' ', '┃', '━', '┗', '┃', '┃', '┏', '┣', '━', '┛', '━', '┻', '┓', '┫', '┳', '╋'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Head {
    Arrow,
    /// As biologists draw inhibition.
    Dot,
}

impl Head {
    pub fn glyph(self, way: Compass) -> char {
        match self {
            Self::Arrow => ['▲', '▶', '▼', '◀'][way as usize / 2],
            Self::Dot => '●',
        }
    }
}

/// How a link is drawn on this tick.
#[derive(Clone, Debug)]
pub struct Dress {
    pub label: String,
    pub head: Head,
    pub style: Style,
    pub is_heavy: bool,
    /// The higher lies on top.
    pub rank: u8,
}

/// The last diagram, since laying one out is slow.
#[derive(Clone, Debug, Default)]
pub struct Cache(Option<(Plan, Option<Diagram>)>);

fn lay_out(plan: &Plan) -> Option<Diagram> {
    (plan.nodes.len() <= MOST_NODES && plan.links.len() <= MOST_LINKS).then_some(())?;
    let most_wire = usize::from(plan.room.width) * usize::from(plan.room.height) / CROWDED;
    let is_legible = |wires: &Vec<Wire>| {
        wires.iter().flat_map(|wire| &wire.cells).collect::<BTreeSet<_>>().len() <= most_wire
    };
    let route =
        |boxes: Vec<Rect>| Some(Diagram { wires: routing::wires(plan, &boxes).filter(is_legible)?, boxes });
    placing::placings(plan).take(2).find_map(route)
}

impl Cache {
    /// Nothing, unless there is room for every node and every link.
    pub fn diagram(&mut self, plan: Plan) -> Option<&Diagram> {
        self.0.take_if(|(old, _)| *old != plan);
        let (_, diagram) = self.0.get_or_insert_with(|| {
            let diagram = lay_out(&plan);
            (plan, diagram)
        });
        diagram.as_ref()
    }
}

impl Diagram {
    /// A node's box, in a diagram that is drawn in this area.
    pub fn place(&self, node: usize, area: Rect) -> Rect {
        Rect { x: area.x + self.boxes[node].x, y: area.y + self.boxes[node].y, ..self.boxes[node] }
    }

    /// Where two wires cross, the lower is broken. So a junction always means a shared source.
    pub fn draw_wires(&self, buf: &mut Buffer, area: Rect, links: &[Link], dresses: &[Dress]) {
        let arm = |from: Position, to: Position| 1 << (heading(from, to) as usize / 2);
        let on_screen = |at: Position| Position::new(area.x + at.x, area.y + at.y);
        let mut arms: BTreeMap<(usize, Position), Vec<usize>> = BTreeMap::new();
        for (wire, link) in self.wires.iter().zip(links) {
            for run in wire.cells.windows(3) {
                arms.entry((link.from, run[1])).or_default().push(arm(run[1], run[0]) | arm(run[1], run[2]));
            }
        }
        let mut order: Vec<usize> = (0..links.len()).collect();
        order.sort_by_key(|&index| dresses[index].rank);
        for index in order {
            let (wire, dress) = (&self.wires[index], &dresses[index]);
            for (step, run) in wire.cells.windows(3).enumerate() {
                let own = arm(run[1], run[0]) | arm(run[1], run[2]);
                let joined = arms[&(links[index].from, run[1])]
                    .iter()
                    .filter(|&other| other & own != 0)
                    .fold(own, |all, other| all | other);
                let glyph = match (step + 3 == wire.cells.len(), dress.is_heavy) {
                    (true, _) => dress.head.glyph(heading(run[1], run[2])),
                    (false, true) => HEAVY[joined],
                    (false, false) => LIGHT[joined],
                };
                let cell = &mut buf[on_screen(run[1])];
                cell.reset();
                cell.set_char(glyph).set_style(dress.style);
            }
            if let Some(Position { x, y }) = wire.label.map(on_screen) {
                put(
                    buf,
                    Rect::new(x, y, links[index].label_width, 1),
                    0,
                    Span::styled(&dress.label, dress.style),
                );
            }
        }
    }
}
