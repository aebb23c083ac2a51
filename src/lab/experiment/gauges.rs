//! The ways in which the steps of a trial measure a run.

use std::collections::{BTreeMap, BTreeSet};

use super::running::{Beat, Results, frozen_copy, run_for};
use crate::debug::expression::{Condition, Quantity};
use crate::engine::{Error, Result, Simulation};
use crate::store::Length;

pub fn test(sim: &Simulation, rounds: u32, each: Length, beat: Beat<'_>) -> Result<Results> {
    let mut copy = frozen_copy(sim);
    let mut values = BTreeMap::<String, Vec<f64>>::new();
    for _ in 0..rounds {
        run_for(&mut copy, each, beat)?;
        copy.sample()
            .metrics
            .into_iter()
            .for_each(|(name, value)| values.entry(name).or_default().push(value));
    }
    Ok(values
        .into_iter()
        .filter_map(|(name, values)| Some((name, super::super::statistics::mean(&values)?)))
        .collect())
}

pub fn passes(sim: &Simulation, until: &str, rounds: u32, each: Length, beat: Beat<'_>) -> Result<bool> {
    let mut copy = frozen_copy(sim);
    let mut condition = Condition::parse(until, sim)?;
    for _ in 0..rounds {
        run_for(&mut copy, each, beat)?;
        if condition.check(&copy).is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

pub fn measure(
    sim: &mut Simulation,
    quantity: &str,
    when: &str,
    ticks: u64,
    beat: Beat<'_>,
) -> Result<Option<f64>> {
    let mut quantity = Quantity::parse(quantity, sim)?;
    let mut when = Condition::parse(when, sim)?;
    let mut values = Vec::new();
    for _ in 0..ticks {
        run_for(sim, Length::Ticks(1), beat)?;
        values.extend(quantity.read(sim).zip(when.check(sim)).map(|(value, _)| value));
    }
    Ok(super::super::statistics::mean(&values))
}

pub fn endure(
    sim: &Simulation,
    key: &str,
    value: f64,
    ticks: u64,
    holds: &str,
    beat: Beat<'_>,
) -> Result<bool> {
    let mut copy = sim.clone();
    copy.set(copy.subject(), key, &value.to_string())?;
    run_for(&mut copy, Length::Ticks(ticks), beat)?;
    Ok(Condition::parse(holds, &copy)?.check(&copy).is_some())
}

/// The worst of the errors is `recovered`, and that within each group of parameters `recovered.GROUP`.
pub fn recovered(pupil: &Simulation, mentor: &Simulation, prefix: &str) -> Results {
    let [own, theirs] = [pupil, mentor].map(|sim| sim.mind(sim.subject()).params());
    let mut results = Results::new();
    for (own, theirs) in
        own.iter().zip(&theirs).filter(|(a, b)| a.name == b.name && a.name.starts_with(prefix))
    {
        let Ok((own_value, wanted)) =
            own.value.parse::<f64>().and_then(|it| Ok((it, theirs.value.parse::<f64>()?)))
        else {
            continue;
        };
        let group = own.name[prefix.len()..].split('.').next().unwrap_or_default();
        for name in ["recovered".to_owned(), format!("recovered.{group}")] {
            let worst = results.entry(name).or_default();
            *worst = worst.max(((own_value - wanted) / wanted).abs());
        }
    }
    results
}

const DETECTED: [&str; 4] = ["cases", "kinds", "identified", "false_alarms"];

/// A case is a tick on which the source's probe is not 0, and its kind is that value.
pub fn detect(
    sim: &mut Simulation,
    probe: &str,
    agents: [&str; 2],
    ticks: u64,
    beat: Beat<'_>,
) -> Result<Results> {
    let source = sim.agent(agents[0])?;
    let detector = sim.agent(agents[1])?;
    let mut pairs = Vec::new();
    let read = |sim: &Simulation, agent| {
        sim.probe(agent, probe).ok_or_else(|| Error::unknown("probe", probe, sim.mind(agent).probes()))
    };
    for _ in 0..ticks {
        let meant = read(sim, source)?;
        run_for(sim, Length::Ticks(1), beat)?;
        pairs.push((meant, read(sim, detector)?));
    }
    let (cases, blanks): (Vec<_>, Vec<_>) = pairs.into_iter().partition(|(meant, _)| *meant != 0.0);
    let kinds = cases.iter().map(|(meant, _)| meant.to_bits()).collect::<BTreeSet<_>>().len();
    let identified =
        cases.iter().filter(|(meant, found)| meant == found).count() as f64 / cases.len().max(1) as f64;
    let alarms = blanks.iter().filter(|(_, found)| *found != 0.0).count();
    Ok(DETECTED
        .map(String::from)
        .into_iter()
        .zip([cases.len() as f64, kinds as f64, identified, alarms as f64])
        .collect())
}
