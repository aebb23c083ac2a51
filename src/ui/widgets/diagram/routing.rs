//! Finds a way for each link round the nodes, by A*.
//!
//! Two wires meet only to cross at a right angle, or as a trunk from one source, which then branches. So each
//! head and each label belongs to one link.

use pathfinding::prelude::astar;
use ratatui::layout::{Position, Rect};

use super::plan::{Link, Plan, Wire};
use crate::engine::Compass;

/// The costs of a way. A cell is twice as tall as it is wide.
const ACROSS: u32 = 2;
const DOWN: u32 = 3;
const BEND: u32 = 5;
const CROSSING: u32 = 12;
const BESIDE_A_NODE: u32 = 3;
/// For an end that could be taken for another node's.
const BETWEEN_NODES: u32 = 25;
/// The columns that a link from a node to itself spans.
const LOOP_WIDTH: u16 = 6;

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Free,
    Node(usize),
    /// A straight wire runs this way, and may be crossed.
    Straight(Compass),
    Taken,
}

/// A cell and the index of the way into it. The search starts from `None`.
type Step = Option<(Position, usize)>;

pub fn neighbour(at: Position, way: Compass) -> Option<Position> {
    let (dx, dy) = way.offset();
    Some(Position::new(at.x.checked_add_signed(dx as i16)?, at.y.checked_add_signed(dy as i16)?))
}

/// The way from a cell to the next.
pub fn heading(from: Position, to: Position) -> Compass {
    Compass::STRAIGHT.into_iter().find(|&way| neighbour(from, way) == Some(to)).unwrap_or(Compass::East)
}

struct Board<'a> {
    area: Rect,
    boxes: &'a [Rect],
    cells: Vec<Use>,
    /// For each node, the stretches of wire from it that may still branch.
    trunks: Vec<Vec<Vec<Position>>>,
}

impl<'a> Board<'a> {
    fn new(plan: &Plan, boxes: &'a [Rect]) -> Self {
        let area = Rect::new(0, 0, plan.room.width, plan.room.height);
        let owner = |at| boxes.iter().position(|node| node.contains(at)).map_or(Use::Free, Use::Node);
        Self {
            area,
            boxes,
            cells: area.positions().map(owner).collect(),
            trunks: vec![Vec::new(); boxes.len()],
        }
    }

    fn index(&self, at: Position) -> usize {
        usize::from(at.y) * usize::from(self.area.width) + usize::from(at.x)
    }

    fn at(&self, at: Position) -> Use {
        if self.area.contains(at) { self.cells[self.index(at)] } else { Use::Taken }
    }

    fn set(&mut self, at: Position, used: Use) {
        let index = self.index(at);
        self.cells[index] = used;
    }

    fn nodes_beside(&self, at: Position) -> u32 {
        let around = Compass::STRAIGHT.into_iter().filter_map(|way| neighbour(at, way));
        around.filter(|&cell| matches!(self.at(cell), Use::Node(_))).count() as u32
    }

    /// Whether a wire may leave or enter a node by this cell, going this way. A box has no doors at its corners.
    fn is_door(&self, node: usize, at: Position, way: Compass) -> bool {
        let rect = self.boxes[node];
        if way.is_along(Compass::East) {
            at.y == rect.y + rect.height / 2
        } else {
            rect.x < at.x && at.x + 1 < rect.right()
        }
    }

    /// The cost of a step into a cell that is no node, if it can be made.
    fn cost_into(&self, at: Position, way: Compass) -> Option<u32> {
        let length = if way.is_along(Compass::East) { ACROSS } else { DOWN };
        match self.at(at) {
            Use::Free => Some(length + BESIDE_A_NODE * self.nodes_beside(at)),
            Use::Straight(other) if !other.is_along(way) => Some(length + CROSSING),
            _ => None,
        }
    }

    /// The first steps: out of the source, or off one of its trunks.
    fn starts(&self, link: Link) -> Vec<(Step, u32)> {
        let source = self.boxes[link.from];
        let is_loop = link.from == link.to;
        let on_trunks = self.trunks[link.from].iter().flat_map(|trunk| &trunk[1..]).copied();
        let forks = on_trunks.filter(|&at| !is_loop && matches!(self.at(at), Use::Straight(_)));
        let mut starts = Vec::new();
        for (from, (index, way)) in source
            .positions()
            .chain(forks)
            .flat_map(|at| Compass::STRAIGHT.into_iter().enumerate().map(move |way| (at, way)))
        {
            let Some(at) = neighbour(from, way).filter(|&at| self.at(at) == Use::Free) else { continue };
            if source.contains(from)
                && (!self.is_door(link.from, from, way) || (is_loop && from.x > source.x + 2))
            {
                continue;
            }
            let side = if way == Compass::East { 0 } else { BEND };
            starts.push((Some((at, index)), side + BETWEEN_NODES * self.nodes_beside(at).saturating_sub(1)));
        }
        starts
    }

    fn steps_from(&self, at: Position, came: Compass, link: Link) -> Vec<(Step, u32)> {
        let is_free = self.at(at) == Use::Free;
        let step = |(index, way): (usize, Compass)| {
            let next = neighbour(at, way).filter(|_| way == came || (is_free && !way.is_along(came)))?;
            let bend = if way == came { 0 } else { BEND };
            let cost = if self.at(next) == Use::Node(link.to) {
                let is_wide_enough = link.from != link.to
                    || next.x >= self.boxes[link.to].x + LOOP_WIDTH.min(self.boxes[link.to].width - 2);
                (is_free && is_wide_enough && self.is_door(link.to, next, way)).then_some(())?;
                ACROSS + bend + BETWEEN_NODES * (self.nodes_beside(at) - 1)
            } else {
                self.cost_into(next, way)?
            };
            Some((Some((next, index)), cost + bend))
        };
        Compass::STRAIGHT.into_iter().enumerate().filter_map(step).collect()
    }

    /// Takes room for a label on a level stretch of the new cells of a wire, or else beside an upright one.
    /// Returns the label's place, and how many of those cells come before it.
    fn label(&mut self, own: &[Position], width: u16) -> Option<(Position, usize)> {
        let is_level =
            |at: Position| matches!(self.at(at), Use::Straight(way) if way.is_along(Compass::East));
        let mut on_wire = own
            .windows(usize::from(width).max(1))
            .enumerate()
            .rev()
            .filter(|(_, run)| run.iter().all(|&at| is_level(at)));
        // Where there is room, a cell of wire is left between the label and the head.
        let last = on_wire.next();
        let on_wire =
            on_wire.next().filter(|(index, _)| last.is_some_and(|last| last.0 == index + 1)).or(last);
        let on_wire = on_wire.map(|(index, run)| (run[0].min(run[run.len() - 1]), index));
        let is_clear = |start: &Position| {
            (0..width).all(|along| self.at(Position::new(start.x + along, start.y)) == Use::Free)
        };
        let beside = |(index, at): (usize, &Position)| {
            let sides = [Some(at.x + 1), at.x.checked_sub(width)].into_iter().flatten();
            sides.map(|x| Position::new(x, at.y)).find(is_clear).map(|start| (start, index))
        };
        let (start, before) = on_wire.or_else(|| own.iter().enumerate().rev().find_map(beside))?;
        (0..width).for_each(|along| self.set(Position::new(start.x + along, start.y), Use::Taken));
        Some((start, before))
    }

    fn route(&mut self, link: Link) -> Option<(Wire, u32)> {
        let target = self.boxes[link.to];
        let gap =
            |at: u16, low: u16, end: u16| u32::from(low.saturating_sub(at).max(at.saturating_sub(end - 1)));
        let left_to_go = |step: &Step| {
            step.map_or(0, |(at, _)| {
                ACROSS * (gap(at.x, target.x, target.right()) + gap(at.y, target.y, target.bottom()))
            })
        };
        let next = |step: &Step| {
            step.map_or_else(
                || self.starts(link),
                |(at, came)| self.steps_from(at, Compass::STRAIGHT[came], link),
            )
        };
        let (steps, cost) =
            astar(&None, next, left_to_go, |step| step.is_some_and(|(at, _)| target.contains(at)))?;
        let steps: Vec<(Position, usize)> = steps.into_iter().flatten().collect();
        let fork = neighbour(steps[0].0, Compass::STRAIGHT[steps[0].1].opposite())?;
        let trunk = self.trunks[link.from]
            .iter()
            .find_map(|trunk| Some(trunk[..=trunk.iter().position(|&at| at == fork)?].to_vec()));
        let mut cells = trunk.unwrap_or_else(|| vec![fork]);
        if cells.len() > 1 {
            self.set(fork, Use::Taken);
        }
        for pair in steps.windows(2) {
            let [(at, into), (next, out)] = [pair[0], pair[1]];
            let is_crossable = into == out && self.at(at) == Use::Free && !target.contains(next);
            self.set(at, if is_crossable { Use::Straight(Compass::STRAIGHT[into]) } else { Use::Taken });
        }
        let shared = cells.len();
        cells.extend(steps.iter().map(|(at, _)| *at));
        let own = &cells[shared..cells.len() - 1];
        let label = self.label(own, link.label_width);
        self.trunks[link.from]
            .push(cells[..shared + label.map_or(own.len() - 1, |(_, before)| before)].to_vec());
        Some((Wire { cells, label: label.map(|(start, _)| start) }, cost))
    }
}

/// A wire for each link, if there is room for all. A link that finds no way, or no room for its label, goes first
/// in the next try.
pub fn wires(plan: &Plan, boxes: &[Rect]) -> Option<Vec<Wire>> {
    const TRIES: usize = 8;
    const NO_LABEL: u32 = 500;
    let span = |&index: &usize| {
        let [from, to] = [plan.links[index].from, plan.links[index].to].map(|node| boxes[node]);
        (from.y.abs_diff(to.y), from.x.abs_diff(to.x))
    };
    let mut order: Vec<usize> = (0..plan.links.len()).collect();
    order.sort_by_key(span);
    let mut best: Option<(u32, Vec<(usize, Wire)>)> = None;
    for _ in 0..TRIES {
        let mut board = Board::new(plan, boxes);
        let routed: Vec<(Wire, u32)> =
            order.iter().map_while(|&index| board.route(plan.links[index])).collect();
        let is_whole = routed.len() == order.len();
        let troubled = if is_whole {
            routed.iter().rposition(|(wire, _)| wire.label.is_none())
        } else {
            Some(routed.len())
        };
        let cost =
            routed.iter().map(|(wire, cost)| cost + if wire.label.is_some() { 0 } else { NO_LABEL }).sum();
        if is_whole && best.as_ref().is_none_or(|(least, _)| cost < *least) {
            best =
                Some((cost, order.iter().copied().zip(routed.into_iter().map(|(wire, _)| wire)).collect()));
        }
        let Some(troubled) = troubled else { break };
        order[..=troubled].rotate_right(1);
    }
    let (_, mut wires) = best?;
    wires.sort_by_key(|(index, _)| *index);
    Some(wires.into_iter().map(|(_, wire)| wire).collect())
}
