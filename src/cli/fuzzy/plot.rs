//! `animat fuzzy --plot`

use std::sync::Arc;

use super::super::output;
use super::{Args, run_rows};
use crate::catalog::Source;
use crate::catalog::fuzzy::RuleBase;
use crate::catalog::fuzzy::surface::{Axis, Surface, Sweep};
use crate::engine::{Error, Result, figure, printable};
use crate::lab::figures::surface_svg;
use crate::ui::{Curve, Theme, plot_as_text};

/// The places along each input: for a curve, for a heat map in a file, and for one in 80 columns of a terminal.
const ON_A_CURVE: [usize; 2] = [201, 1];
const IN_A_FILE: [usize; 2] = [61, 61];
const IN_TEXT: [usize; 2] = [65, 17];
const LEVELS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const ASCII_LEVELS: [char; 8] = ['.', ':', '-', '=', '+', '*', '#', '@'];
const UNCOVERED: char = '?';

/// The inputs that are named, or else the first two that have no value.
fn axes(base: &RuleBase, args: &Args, given: &[Option<f64>]) -> Result<Vec<usize>> {
    let free = (0..given.len()).filter(|&input| given[input].is_none()).take(2);
    let named = args.over.iter().map(|name| base.input(name.trim()));
    let axes = if args.over.is_empty() { free.collect() } else { named.collect::<Result<Vec<usize>>>()? };
    match axes[..] {
        [] => Err(Error::new("every input has a value; leave out one or two, to plot over")),
        [_] => Ok(axes),
        [across, up] if across != up => Ok(axes),
        _ => Err(Error::new("expected one input, or two different ones")),
    }
}

fn heat_map(surface: &Surface, y: &Axis, (low, high): (f64, f64)) -> String {
    let levels = if Theme::for_printing().unicode { LEVELS } else { ASCII_LEVELS };
    let glyph = |value: &Option<f64>| match value {
        Some(value) => {
            levels[(((value - low) / (high - low) * levels.len() as f64) as usize).min(levels.len() - 1)]
        }
        None => UNCOVERED,
    };
    let mut text = format!("{:>9}\n", printable(&y.input));
    for (row, (values, place)) in surface.values.iter().zip(&y.places).enumerate().rev() {
        let label = if row % 4 == 0 { figure(*place) } else { String::new() };
        text += &format!("{label:>9} {}\n", values.iter().map(glyph).collect::<String>());
    }
    let places = &surface.x.places;
    let [first, last] = [places[0], places[places.len() - 1]].map(figure);
    let between = places.len().saturating_sub(first.len() + last.len());
    text += &format!("{:9} {first}{:^between$}{last}\n", "", printable(&surface.x.input));
    let gaps = if surface.uncovered() > 0.0 { format!("; {UNCOVERED} no rule fires") } else { String::new() };
    let scale = format!("{} {} {}", figure(low), String::from_iter(levels), figure(high));
    text + &format!("\n{:9} {}: {scale}{gaps}\n", "", printable(&surface.output))
}

fn curve(surface: &Surface) -> String {
    let values = surface.values.iter().flatten().map(|value| value.unwrap_or(f64::NAN));
    let points = surface.x.places.iter().copied().zip(values).collect();
    let curves = [Curve { name: surface.output.clone(), points }];
    let gaps = if surface.uncovered() > 0.0 { "\nNo rule fires where there is no curve.\n" } else { "" };
    plot_as_text(&curves, None, &printable(&surface.x.input), &Theme::for_printing()) + gaps
}

/// Each point of a surface, as a value for every input.
fn points(surface: &Surface, axes: &[usize], held: &[f64]) -> Vec<f64> {
    let mut points = Vec::new();
    for row in 0..surface.values.len() {
        for &x in &surface.x.places {
            let mut point = held.to_vec();
            point[axes[0]] = x;
            surface.y.iter().for_each(|y| point[axes[1]] = y.places[row]);
            points.extend(point);
        }
    }
    points
}

pub fn run(source: &Source, base: &Arc<RuleBase>, args: &Args, given: &[Option<f64>]) -> Result<()> {
    let drawing = args.force.claim_figure(args.svg.as_deref())?;
    let named = args.split_plot().0;
    let plotted = named.map_or(Ok(0), |name| base.output(name)).map_err(|error| error.in_flag("--plot"))?;
    let axes = axes(base, args, given).map_err(|error| error.in_flag("--over"))?;
    let held: Vec<f64> =
        given.iter().zip(&base.inputs).map(|(value, input)| value.unwrap_or(input.along(0.5))).collect();
    let others = || (0..held.len()).filter(|input| !axes.contains(input));
    if let Some(open) = others().find(|&input| given[input].is_none() && !held[input].is_finite()) {
        return Err(Error::new(format!(
            "the input `{}` has no range, so it needs a value",
            base.inputs[open].name
        )));
    }
    let sample = |places: [usize; 2]| {
        let places = if axes.len() == 1 { ON_A_CURVE } else { places };
        let sweep = |axis: usize| Some(Sweep { input: *axes.get(axis)?, places: places[axis] });
        Surface::of(base, plotted, Sweep { input: axes[0], places: places[0] }, sweep(1), &held)
    };
    let fine = sample(IN_A_FILE)?;
    let nowhere = || Error::new(format!("no rule gives `{}` a value anywhere on this plot", fine.output));
    let extent = fine.extent().ok_or_else(nowhere)?;
    if fine.uncovered() > 0.0 {
        let share = figure(100.0 * fine.uncovered());
        output::say(
            "warning",
            &format!("no rule gives `{}` a value at {share}% of the points of this plot", fine.output),
        );
    }
    run_rows(source, base, &points(&fine, &axes, &held), |_| ());
    let pairs: Vec<String> =
        others().map(|input| format!("{}={}", base.inputs[input].name, figure(held[input]))).collect();
    let note = if pairs.is_empty() { String::new() } else { format!("With {}.", pairs.join(", ")) };
    let names: Vec<&str> = axes.iter().map(|&input| base.inputs[input].name.as_str()).collect();
    let title = format!("{}: {} over {}", source.name, fine.output, names.join(" and "));
    if let Some(drawing) = drawing {
        drawing.write(&surface_svg(&fine, &title, &note)?)?;
    }
    if args.json {
        return output::print_json(&fine);
    }
    let coarse = if axes.len() == 1 { fine } else { sample(IN_TEXT)? };
    let picture = coarse.y.as_ref().map_or_else(|| curve(&coarse), |y| heat_map(&coarse, y, extent));
    output::print(&format!("{}\n{picture}", printable(format!("{title}. {note}").trim_end())))
}
