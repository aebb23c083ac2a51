//! `animat compare`

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::options::ForceArgs;
use super::output::{self, table};
use crate::engine::{Error, Result, Signature, figure};
use crate::lab::compare::{Selection, fit_into, lay_out, signature, svg};

const MOST_TRACES: usize = 200;
/// The map's size in characters, each of which is twice as tall as it is wide.
const MAP: (usize, usize) = (68, 13);

#[derive(clap::Args)]
pub struct Args {
    /// Traces or demonstrations
    #[arg(value_name = "TRACE", required = true)]
    traces: Vec<PathBuf>,
    /// Whose movement to compare [default: the first agent in each trace]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Go by the decisions that a driver made, and no others
    #[arg(long)]
    driven: bool,
    /// Print the distances, the points of the map and the signatures as JSON
    #[arg(long)]
    json: bool,
    /// Also draw the map as a figure: .svg, .pdf or .png
    #[arg(long, visible_alias = "figure", value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
}

pub fn run(args: &Args) -> Result<()> {
    Error::unless(args.traces.len() <= MOST_TRACES, format_args!("the limit is {MOST_TRACES} traces"))?;
    let drawing = args.force.claim_figure(args.svg.as_deref())?;
    if let Some(path) =
        args.traces.iter().find(|path| drawing.as_ref().is_some_and(|svg| svg.output.is_at(path)))
    {
        return Err(Error::new("that is one of the traces").in_file(path.display()));
    }
    let mut signatures = Vec::new();
    let mut first_world = None;
    for path in &args.traces {
        let (signature, world, warnings) =
            signature(path, Selection { agent: args.agent.as_deref(), only_driven: args.driven })?;
        warnings.iter().for_each(|warning| output::say("warning", warning));
        let first = first_world.get_or_insert_with(|| world.clone());
        if *first != world {
            let remark = Error::new(format!("it is a trace of {world}, and the first is of {first}"));
            output::say("warning", &remark.in_file(path.display()));
        }
        signatures.push(signature);
    }
    let names: Vec<String> = args.traces.iter().map(|path| path.display().to_string()).collect();
    let distances: Vec<Vec<f64>> =
        signatures.iter().map(|a| signatures.iter().map(|b| a.distance(b)).collect()).collect();
    let points = lay_out(&distances);
    if let Some(drawing) = drawing {
        drawing.write(&svg(&names, &points)?)?;
    }
    if args.json {
        let parts = |signature: &Signature| -> Map<String, Value> {
            Signature::PARTS
                .into_iter()
                .map(String::from)
                .zip(signature.shares().map(|it| json!(it)))
                .collect()
        };
        let signatures: Vec<_> = signatures.iter().map(parts).collect();
        return output::print_json(
            &json!({"traces": names, "distance": distances, "points": points, "signatures": signatures}),
        );
    }
    output::print(&(matrix(&names, &signatures, &distances) + &by_part(&signatures) + &map(&points)))
}

fn row(first: [String; 1], cells: impl IntoIterator<Item = f64>) -> Vec<String> {
    first.into_iter().chain(cells.into_iter().map(|cell| format!("{cell:.3}"))).collect()
}

fn matrix(names: &[String], signatures: &[Signature], distances: &[Vec<f64>]) -> String {
    let header = [String::new()].into_iter().chain((1..=names.len()).map(|number| number.to_string()));
    let rows = (0..names.len()).map(|at| {
        let mut cells = row([(at + 1).to_string()], distances[at].iter().copied());
        cells.push(format!("{} ({} steps)", names[at], signatures[at].steps()));
        cells
    });
    let rows: Vec<Vec<String>> = [header.collect()].into_iter().chain(rows).collect();
    format!("Earth mover's distances between the signatures, from 0 to 1\n{}", table(&rows))
}

fn by_part(signatures: &[Signature]) -> String {
    let header = [""].into_iter().chain(Signature::PARTS).map(String::from).collect();
    let rows = (1..)
        .zip(signatures)
        .skip(1)
        .map(|(number, it): (u32, _)| row([number.to_string()], signatures[0].distances(it)));
    let rows: Vec<Vec<String>> = [header].into_iter().chain(rows).collect();
    if rows.len() > 1 {
        format!("\nHow each differs from the first\n{}", table(&rows))
    } else {
        String::new()
    }
}

/// Points that would share a place are written one after another.
fn map(points: &[[f64; 2]]) -> String {
    let (places, scale) = fit_into(points, [MAP.0 as f64 - 8.0, 2.0 * (MAP.1 - 1) as f64]);
    let mut lines = vec![String::new(); MAP.1];
    let mut places: Vec<(usize, [f64; 2])> = places.into_iter().enumerate().collect();
    places.sort_by(|a, b| a.1[0].total_cmp(&b.1[0]));
    for (index, [x, y]) in places {
        let line = &mut lines[((y / 2.0).round() as usize).min(MAP.1 - 1)];
        let gap = (x.round() as usize + 2).checked_sub(line.len()).filter(|&gap| gap > 0);
        *line += &format!("{}{}", gap.map_or(",".to_owned(), |gap| " ".repeat(gap)), index + 1);
    }
    let used =
        lines.iter().position(|line| !line.is_empty()).zip(lines.iter().rposition(|line| !line.is_empty()));
    let edge = format!("  +{}+\n", "-".repeat(MAP.0));
    let (top, bottom) = used.unwrap_or_default();
    let body: String = lines[top..=bottom].iter().map(|line| format!("  |{line:0$}|\n", MAP.0)).collect();
    format!("\nThe same as a map, on which ten columns are {}\n{edge}{body}{edge}", figure(10.0 / scale))
}
