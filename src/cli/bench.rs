//! `animat bench`

use std::process::Stdio;
use std::time::Duration;

use super::options::seconds;
use super::output::{self, table};
use super::progress::Progress;
use crate::engine::{Error, Result};
use crate::lab::bench::{CASES, Case, Measurement};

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

pub fn run(args: &Args) -> Result<()> {
    let cases: Vec<&Case> = args.names.iter().map(|name| Case::named(name)).collect::<Result<_>>()?;
    if let (Some(size), [case]) = (args.alone, &cases[..]) {
        return output::print_json(&case.measure(case.sizes()[usize::from(size)], args.seconds)?);
    }
    let cases = if cases.is_empty() { CASES.iter().collect() } else { cases };
    let progress = Progress::new("bench");
    let mut measurements = Vec::new();
    for (case, size) in cases.iter().flat_map(|case| [(case, "0"), (case, "1")]) {
        progress.show(measurements.len() as f64 / (2 * cases.len()) as f64);
        measurements.push(in_own_process(case, size, args.seconds)?);
    }
    drop(progress);
    if args.json {
        return output::print_json(&measurements);
    }
    let row = |m: &Measurement| {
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
    output::print(&table(&[header].into_iter().chain(measurements.iter().map(row)).collect::<Vec<_>>()))
}

/// A process's peak memory never falls, so each measurement needs a fresh one.
fn in_own_process(case: &Case, size: &str, duration: Duration) -> Result<Measurement> {
    let mut command = super::invocation::again()?;
    command
        .args(["bench", case.name, "--alone", size, "--seconds", &duration.as_secs_f64().to_string()])
        .stderr(Stdio::inherit());
    let printed = command.output().map_err(Error::new)?.stdout;
    serde_json::from_slice(&printed).map_err(|_| Error::new(format!("the benchmark `{}` failed", case.name)))
}
