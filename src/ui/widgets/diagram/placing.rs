//! Puts nodes in columns from causes to effects, and orders each column so that few links cross
//! (after Sugiyama, Tagawa and Toda, 1981).

use std::collections::VecDeque;

use ratatui::layout::Rect;

use super::plan::{Link, Plan};
use crate::engine::Layer;

/// The columns between two columns of nodes, at the least and at the most.
const GUTTER: (u16, u16) = (7, 22);
/// The rows between two nodes, at the most.
const WIDEST_GAP: u16 = 5;

/// A node's column, and its slot in that.
type Place = (usize, usize);

/// The fewest links from a node that nothing causes. In a closed loop, the first node counts as such.
fn depths(plan: &Plan) -> Vec<usize> {
    let count = plan.nodes.len();
    let is_root = |&node: &usize| {
        plan.nodes[node].0 == Layer::Input
            || plan.links.iter().all(|link| link.to != node || link.from == node)
    };
    let mut depths = vec![None; count];
    let mut queue: VecDeque<(usize, usize)> = (0..count).filter(is_root).map(|node| (node, 0)).collect();
    while let Some((node, depth)) =
        queue.pop_front().or_else(|| Some((depths.iter().position(Option::is_none)?, 0)))
    {
        if depths[node].is_none() {
            depths[node] = Some(depth);
            queue.extend(plan.links.iter().filter(|link| link.from == node).map(|link| (link.to, depth + 1)));
        }
    }
    depths.into_iter().flatten().collect()
}

/// The ways to share out the nodes among columns, the best first. Inputs and outputs have a column each.
fn arrangements(plan: &Plan) -> Vec<Vec<Vec<usize>>> {
    let depths = depths(plan);
    let of =
        |layer: Layer| (0..plan.nodes.len()).filter(|&node| plan.nodes[node].0 == layer).collect::<Vec<_>>();
    let mut inner = of(Layer::Inner);
    inner.sort_by_key(|&node| depths[node]);
    let by_depth: Vec<&[usize]> = inner.chunk_by(|&a, &b| depths[a] == depths[b]).collect();
    let evenly = (1..=6).rev().map(|count| inner.chunks(inner.len().div_ceil(count).max(1)).collect());
    let whole = |inner: Vec<&[usize]>| {
        let columns =
            [of(Layer::Input)].into_iter().chain(inner.into_iter().map(Vec::from)).chain([of(Layer::Output)]);
        columns.filter(|column| !column.is_empty()).collect()
    };
    let mut all: Vec<Vec<Vec<usize>>> = [by_depth].into_iter().chain(evenly).map(whole).collect();
    all.dedup();
    all
}

/// Counts crossings, links that a node stands in the way of, and the rows that links climb.
fn untidiness(links: &[Link], places: &[Place]) -> usize {
    let ends = |link: &Link| [places[link.from], places[link.to]];
    let turn = |a: Place, b: Place, c: Place| {
        let [(ax, ay), (bx, by), (cx, cy)] = [a, b, c].map(|(x, y)| (x as isize, y as isize));
        ((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)).signum()
    };
    let cross = |[a, b]: [Place; 2], [c, d]: [Place; 2]| {
        turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0
    };
    let cost = |(index, link): (usize, &Link)| {
        let [from, to] = ends(link);
        let crossings = links[..index].iter().filter(|other| cross([from, to], ends(other))).count();
        let in_the_way = places
            .iter()
            .filter(|&&place| from.min(to) < place && place < from.max(to) && turn(from, to, place) == 0);
        6 * crossings + 3 * in_the_way.count() + from.1.abs_diff(to.1) + usize::from(from.1 != to.1)
    };
    links.iter().enumerate().map(cost).sum()
}

/// Moves nodes within their columns, for as long as that helps.
fn tidy(links: &[Link], places: &mut Vec<Place>, slots: usize) {
    let mut least = untidiness(links, places);
    for _round in 0..8 {
        let before = least;
        for (node, slot) in (0..places.len()).flat_map(|node| (0..slots).map(move |slot| (node, slot))) {
            let mut tried = places.clone();
            match places.iter().position(|&place| place == (places[node].0, slot)) {
                Some(other) => tried.swap(node, other),
                None => tried[node].1 = slot,
            }
            let cost = untidiness(links, &tried);
            if cost < least {
                least = cost;
                *places = tried;
            }
        }
        if least == before {
            break;
        }
    }
}

fn boxes(plan: &Plan, columns: &[Vec<usize>]) -> Option<Vec<Rect>> {
    let widths: Vec<u16> = columns
        .iter()
        .map(|column| column.iter().map(|&node| plan.nodes[node].1).max().unwrap_or(0))
        .collect();
    let gutters = (columns.len() as u16).saturating_sub(1);
    // A column is kept free on each side, and a row above and below, for wires that go round.
    let spare = plan.room.width.checked_sub(widths.iter().sum::<u16>() + 2)?;
    let gutter = Some(spare / gutters.max(1)).filter(|&gutter| gutter >= GUTTER.0)?.min(GUTTER.1);
    let tallest = columns.iter().map(Vec::len).max()? as u16;
    let pitch = (plan.room.height.checked_sub(1)? / tallest).min(plan.node_height + WIDEST_GAP);
    let pitch = Some(pitch).filter(|&pitch| pitch > plan.node_height)?;
    let slots = ((plan.room.height - 1) / pitch).min(tallest + 1);
    let mut places = vec![(0, 0); plan.nodes.len()];
    for (across, column) in columns.iter().enumerate() {
        column.iter().enumerate().for_each(|(down, &node)| places[node] = (across, down));
    }
    tidy(&plan.links, &mut places, slots.into());
    let first = places.iter().map(|place| place.1).min()?;
    let used = (places.iter().map(|place| place.1).max()? - first) as u16 * pitch + plan.node_height;
    let left = 1 + (spare - gutter * gutters) / 2;
    let top = (plan.room.height - used).div_ceil(2);
    let rect = |&(across, down): &Place| {
        let x = left + widths[..across].iter().map(|width| width + gutter).sum::<u16>();
        Rect::new(x, top + (down - first) as u16 * pitch, widths[across], plan.node_height)
    };
    Some(places.iter().map(rect).collect())
}

/// A box for each node, in each arrangement that fits.
pub fn placings(plan: &Plan) -> impl Iterator<Item = Vec<Rect>> {
    arrangements(plan).into_iter().filter_map(|columns| boxes(plan, &columns))
}
