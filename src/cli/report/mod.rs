//! `animat report`

mod args;
mod concepts;
mod text;

pub use args::Args;
use serde_json::{Map, Value, json};

use super::output;
use crate::engine::{Error, Result};
use crate::lab::figures::HeatChart;
use crate::lab::report::{AREA_PREFIX, Comparison, Figure, Group, Layout, Report, base_metric, distinct};
use crate::lab::statistics::Centre;

/// What there is to show besides the estimates.
struct Findings {
    curves: Option<Figure>,
    heat: Option<HeatChart>,
    /// `None` unless they were asked for.
    comparisons: Option<Vec<Comparison>>,
}

/// Adds the measures of speed that were asked for, and returns their names.
fn add_measures(report: &mut Report, args: &Args) -> Result<Vec<String>> {
    let is_area = |name: &&String| name.starts_with(AREA_PREFIX) && report.find_metric(name).is_none();
    let mut areas: Vec<String> =
        args.metric.iter().filter(is_area).map(|name| base_metric(name).to_owned()).collect();
    let first = args.metric.first().map(|name| base_metric(name).to_owned());
    let first = first.or_else(|| report.usual_metric().map(|metric| metric.name.clone()));
    let first = || first.clone().ok_or_else(|| Error::new("no metric makes a curve; name one with --metric"));
    if args.area {
        areas.push(first()?);
    }
    let mut added = Vec::new();
    for metric in distinct(areas.iter()) {
        added.push(report.add_area(metric, args.sampling())?);
    }
    if let Some(reach) = args.reach() {
        added.push(report.add_time_to(&first()?, args.sampling(), reach)?);
    }
    Ok(added)
}

fn heat_chart(report: &Report, keys: &str, metric: Option<&String>, layout: &Layout) -> Result<HeatChart> {
    let (across, up) = keys.split_once(',').ok_or_else(|| Error::expected("its keys", "ACROSS,UP", keys))?;
    let metric = metric.ok_or_else(|| Error::new("name the metric to show, with --metric"))?;
    report.heat_chart(metric, [report.key(across.trim())?, report.key(up.trim())?], layout)
}

pub fn run(args: &Args) -> Result<()> {
    let drawing = args.force.claim_figure(args.svg.as_deref())?;
    let mut report = Report::read(&args.folders)?;
    report.centre = if args.iqm { Centre::Iqm } else { Centre::Mean };
    args.label.iter().try_for_each(|label| report.rename(label)).map_err(|error| error.in_flag("--label"))?;
    let layout = args.layout(&report)?;
    let measures = add_measures(&mut report, args)?;
    let named = distinct(args.metric.iter().chain(&measures).cloned());
    for name in &named {
        report.metric(name).map_err(|error| error.in_flag("--metric"))?;
    }
    // A map's result is where it ends, so its curves are drawn only on request.
    let is_of_a_map = args.metric.is_empty() && !concepts::of(&report).is_empty();
    let usual = report.usual_metric().filter(|_| !is_of_a_map).map(|metric| &metric.name);
    let drawn = args.metric.first().or(usual);
    let mapped = args.metric.first().filter(|name| measures.contains(name)).or(measures.first()).or(drawn);
    let heat = args.heat.as_ref().map(|keys| heat_chart(&report, keys, mapped, &layout));
    let heat = heat.transpose().map_err(|error| error.in_flag("--heat"))?;
    let wants_curves = args.json || heat.is_none() && (!args.csv || drawing.is_some());
    let curves = drawn
        .filter(|_| wants_curves)
        .map(|metric| report.figure(metric, args.sampling()))
        .transpose()?
        .flatten();
    args.refuse_unused(curves.is_some(), !measures.is_empty())?;
    if let Some(curves) = &curves {
        let why = format!("has no curve of {}: its runs have no values over a common span", curves.metric);
        curves.left_out.iter().for_each(|label| output::say("warning", &format!("{label} {why}")));
    }
    let comparisons = (!args.against.is_empty()).then(|| report.compare(&args.against, &named));
    let comparisons = comparisons.transpose().map_err(|error| error.in_flag("--against"))?;
    if let Some(drawing) = drawing {
        let has_values = |metric: &&String| report.runs().any(|run| run.metric(metric).is_some());
        drawing.write(&match (&heat, &curves, args.metric.first().filter(has_values)) {
            (Some(heat), ..) => heat.svg()?,
            (_, Some(curves), _) => report.curve_chart(curves, &layout)?.svg()?,
            (.., Some(metric)) => report.estimate_chart(metric, &layout)?.svg()?,
            _ if is_of_a_map => concepts::chart(&report, &layout).svg()?,
            _ => {
                return Err(
                    Error::new("there is no curve to draw yet").in_file(drawing.output.path().display())
                );
            }
        })?;
    }
    let findings = Findings { curves, heat, comparisons };
    if args.csv {
        text::missing(&report).iter().for_each(|line| output::say("warning", &format!("missing {line}")));
        output::print(&report.csv()?)
    } else if args.json {
        output::print_json(&as_json(&report, &findings))
    } else {
        output::print(&text::whole(&report, &findings))
    }
}

fn as_json(report: &Report, findings: &Findings) -> Value {
    let metrics = report.metrics();
    let estimates = |group: &Group| {
        let estimates: Map<_, _> = metrics
            .iter()
            .map(|metric| (metric.name.clone(), json!(report.estimate(group, &metric.name))))
            .collect();
        json!({"values": report.settings(group), "metrics": estimates})
    };
    let missing = |group: &Group| {
        let seeds = group.missing();
        (!seeds.is_empty()).then(|| json!({"values": report.settings(group), "seeds": seeds}))
    };
    let mut json = json!({
        "world": report.world,
        "runs": report.runs().count(),
        "planned": report.planned(),
        "missing": report.groups.iter().filter_map(missing).collect::<Vec<_>>(),
        "groups": report.groups.iter().map(estimates).collect::<Vec<_>>(),
        "curves": findings.curves,
    });
    if let Some(comparisons) = &findings.comparisons {
        json["comparisons"] = json!(comparisons);
    }
    json
}
