//! `animat bench`

use std::process::Stdio;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::options::seconds;
use super::output::{self, table};
use super::progress::Progress;
use crate::engine::{Error, Result, position};
use crate::lab::bench::{CASES, Case, Measurement, peak_bytes};
use crate::serve::load::{self, Load};

#[derive(clap::Args)]
pub struct Args {
    /// The hot paths to measure [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// How long to measure each for
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    seconds: Duration,
    /// Print the measurements as JSON
    #[arg(long)]
    json: bool,
    /// Measure one path at its smaller (0) or larger (1) size, in this very process
    #[arg(long, hide = true, value_parser = clap::value_parser!(u8).range(0..=1))]
    alone: Option<u8>,
}

/// The shared world's benchmark needs a screen and a socket, which the other cases lie below.
const SHARED: &str = "shared-city";
const TERMINALS: [u64; 2] = [5, 50];
/// It runs in real time, so it takes this many times as long as the others.
const SHARED_STRETCH: u32 = 10;

#[derive(Serialize, Deserialize)]
struct Row {
    #[serde(flatten)]
    measurement: Measurement,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    load: Option<Load>,
}

fn measure(name: &str, size: usize, duration: Duration) -> Result<Row> {
    if name != SHARED {
        let case = Case::named(name)?;
        return Ok(Row { measurement: case.measure(case.sizes()[size], duration)?, load: None });
    }
    let load = load::measure(TERMINALS[size], duration.saturating_mul(SHARED_STRETCH))?;
    let measurement = Measurement {
        name: name.into(),
        size: TERMINALS[size],
        counts: "terminals".into(),
        step: "tick".into(),
        steps_per_second: load.ticks_per_second,
        peak_bytes: peak_bytes(),
    };
    Ok(Row { measurement, load: Some(load) })
}

pub fn run(args: &Args) -> Result<()> {
    let all: Vec<&str> = CASES.iter().map(|case| case.name).chain([SHARED]).collect();
    let known = |name: &String| position("benchmark", name, &all).map(|index| all[index]);
    let names: Vec<&str> = args.names.iter().map(known).collect::<Result<_>>()?;
    if let (Some(size), [name]) = (args.alone, &names[..]) {
        return output::print_json(&measure(name, size.into(), args.seconds)?);
    }
    let names = if names.is_empty() { all } else { names };
    let progress = Progress::new("bench");
    let mut measurements = Vec::new();
    for (name, size) in names.iter().flat_map(|name| [(name, "0"), (name, "1")]) {
        progress.show(measurements.len() as f64 / (2 * names.len()) as f64);
        measurements.push(in_own_process(name, size, args.seconds)?);
    }
    drop(progress);
    if args.json {
        return output::print_json(&measurements);
    }
    let row = |Row { measurement: m, .. }: &Row| {
        let memory = m
            .peak_bytes
            .map_or("-".to_owned(), |bytes| format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)));
        vec![
            m.name.clone(),
            format!("{} {}", m.size, m.counts),
            format!("{:>9.0}", m.steps_per_second),
            m.step.clone(),
            memory,
        ]
    };
    let header = ["path", "size", "a second", "step", "peak memory"].map(String::from).to_vec();
    let rows: Vec<_> = [header].into_iter().chain(measurements.iter().map(row)).collect();
    let load = |Row { measurement, load }: &Row| {
        let Load { keys, median_key_ms, slowest_key_ms, bytes_per_second, .. } = load.as_ref()?;
        Some(format!(
            "{SHARED} with {} terminals: {keys} keys took a median of {median_key_ms:.0} ms and at most {slowest_key_ms:.0} ms \
             (a tick is 200 ms); the busiest link carried {:.1} kB/s\n",
            measurement.size,
            bytes_per_second / 1000.0
        ))
    };
    output::print(&(table(&rows) + &measurements.iter().filter_map(load).collect::<String>()))
}

/// A process's peak memory never falls, so each measurement needs a fresh one.
fn in_own_process(name: &str, size: &str, duration: Duration) -> Result<Row> {
    let mut command = super::invocation::again()?;
    command
        .args(["bench", name, "--alone", size, "--seconds", &duration.as_secs_f64().to_string()])
        .stderr(Stdio::inherit());
    let printed = command.output().map_err(Error::new)?.stdout;
    serde_json::from_slice(&printed).map_err(|_| Error::new(format!("the benchmark `{name}` failed")))
}
