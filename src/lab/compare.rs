//! How alike the behaviours in some traces are: their signatures, the distances between those, and a map
//! on which the distances can be seen.

use std::collections::BTreeSet;
use std::path::Path;

use nalgebra::{DMatrix, SymmetricEigen};
use plotters::prelude::*;

use super::figures::{self, Area, COLOURS, FONT};
use crate::catalog::read_own;
use crate::engine::{By, Error, Result, Signature, printable};
use crate::store::{Format, trace};

/// Which of a trace's decisions to go by.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection<'a> {
    /// By default, the agent of the first decision.
    pub agent: Option<&'a str>,
    pub only_driven: bool,
}

/// The signature of one agent in a trace, its world, and what there is to say of the file.
pub fn signature(path: &Path, selection: Selection<'_>) -> Result<(Signature, String, Vec<Error>)> {
    let in_file = |error: Error| error.in_file(path.display());
    let mut agent = selection.agent.map(String::from);
    let mut agents = BTreeSet::new();
    let trace = trace::read(&read_own(path, Format::Trace)?, |line| {
        let is_wanted = *agent.get_or_insert_with(|| line.agent.clone()) == line.agent
            && !(selection.only_driven && line.by == By::Mind);
        let kept = line.position()?.filter(|_| is_wanted).map(|at| (line.part, at, line.done));
        agents.insert(line.agent);
        Ok(kept)
    });
    let trace = trace.map_err(in_file)?;
    if let Some(agent) = selection.agent.filter(|agent| !agents.contains(*agent)) {
        return Err(in_file(Error::unknown("agent", agent, &agents)));
    }
    let mut signature = Signature::default();
    let mut expected = None;
    for (tick, (part, at, done)) in trace.decisions {
        if expected != Some((part, tick)) {
            signature.break_off();
        }
        signature.note(at);
        expected = tick.checked_add(1).filter(|_| !done).map(|next| (part, next));
    }
    let moves = if selection.only_driven { "a driver's decisions" } else { "decisions" };
    Error::unless(signature.steps() > 0, format_args!("it has no two {moves} in a row with a `pos`"))
        .map_err(in_file)?;
    Ok((signature, trace.header.world, trace.warnings.into_iter().map(in_file).collect()))
}

/// Torgerson's (1952) classical scaling: the two leading eigenvectors of the doubly centred squared
/// distances.
pub fn lay_out(distances: &[Vec<f64>]) -> Vec<[f64; 2]> {
    let count = distances.len();
    let squares = DMatrix::from_fn(count, count, |a, b| distances[a][b].powi(2));
    let means = squares.column_mean();
    let mean = means.mean();
    let products =
        DMatrix::from_fn(count, count, |a, b| (means[a] + means[b] - mean - squares[(a, b)]) / 2.0);
    let SymmetricEigen { eigenvalues, eigenvectors } = products.symmetric_eigen();
    let mut leading: Vec<usize> = (0..count).collect();
    leading.sort_by(|&a, &b| eigenvalues[b].total_cmp(&eigenvalues[a]));
    let coordinate = |point: usize, axis: usize| {
        let Some(&axis) = leading.get(axis) else { return 0.0 };
        // An eigenvector has no sign of its own, so the first point is put on the low side.
        let scale = eigenvalues[axis].max(0.0).sqrt().copysign(-eigenvectors[(0, axis)]);
        eigenvectors[(point, axis)] * scale
    };
    (0..count).map(|point| [coordinate(point, 0), coordinate(point, 1)]).collect()
}

/// Where each point goes in a box, at one scale for both axes. Also returns that scale.
pub fn fit_into(points: &[[f64; 2]], size: [f64; 2]) -> (Vec<[f64; 2]>, f64) {
    let ends = [0, 1].map(|axis| {
        points.iter().fold((f64::MAX, f64::MIN), |(low, high), at| (at[axis].min(low), at[axis].max(high)))
    });
    let scale = [0, 1].map(|axis| size[axis] / (ends[axis].1 - ends[axis].0).max(1e-3));
    let scale = scale[0].min(scale[1]);
    let placed = |at: &[f64; 2]| {
        [0, 1].map(|axis| size[axis] / 2.0 + (at[axis] - ends[axis].0.midpoint(ends[axis].1)) * scale)
    };
    (points.iter().map(placed).collect(), scale)
}

pub fn svg(names: &[String], points: &[[f64; 2]]) -> Result<String> {
    let (points, scale) = fit_into(points, [620.0, 300.0]);
    let draw = |root: &Area<'_>| {
        root.draw(&Rectangle::new([(20, 20), (700, 380)], BLACK.mix(0.3)))?;
        for (index, (name, [x, y])) in names.iter().zip(&points).enumerate() {
            let number = index + 1;
            let colour = COLOURS[index % COLOURS.len()].filled();
            let at = (50 + *x as i32, 50 + *y as i32);
            let key = (30, 440 + 22 * index as i32);
            for ((x, y), label) in [(at, number.to_string()), (key, format!("{number}  {}", printable(name)))]
            {
                root.draw(&Circle::new((x, y), 5, colour))?;
                root.draw(&Text::new(label, (x + 9, y - 6), (FONT, 17)))?;
            }
        }
        root.draw(&PathElement::new([(20, 400), (20, 406), (120, 406), (120, 400)], BLACK))?;
        let ruler = format!("an earth mover's distance of {}", crate::engine::figure(100.0 / scale));
        root.draw(&Text::new(ruler, (130, 397), (FONT, 17)))
    };
    figures::svg((720, 440 + 22 * names.len() as u32), |root| draw(root).map_err(Error::new))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_in_a_plane_are_laid_out_as_far_apart_as_they_were() {
        let apart = |points: &[[f64; 2]]| -> Vec<Vec<f64>> {
            points.iter().map(|a| points.iter().map(|b| (a[0] - b[0]).hypot(a[1] - b[1])).collect()).collect()
        };
        let square = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
        for points in [
            &[[0.0, 0.0], [3.0, 0.0], [0.0, 4.0], [5.0, 1.0], [3.0, 0.0]][..],
            &square,
            &square[..2],
            &square[..1],
        ] {
            let wanted = apart(points);
            let found = apart(&lay_out(&apart(points)));
            assert!(
                wanted.concat().iter().zip(found.concat()).all(|(a, b)| (a - b).abs() < 1e-6),
                "{found:?}"
            );
        }
    }
}
