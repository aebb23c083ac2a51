//! What the panes show that no mind could say: values over the last ticks, and the truth behind beliefs.

use super::WatchView;
use super::expression::Quantity;
use crate::engine::{AgentId, Beliefs, Contest, History, Prose, Result, Shape, Simulation, Why};
use crate::questions::AgentSeen;

/// Watches look back over this many ticks at most.
pub const WATCHED_TICKS: usize = 240;

fn add_truth(beliefs: &mut Beliefs, sim: &Simulation) {
    let subject = sim.world().ask(&AgentSeen(beliefs.subject));
    beliefs.caption = format!("{} {}", subject.map_or("Something", |agent| sim.name(agent)), beliefs.caption);
    beliefs
        .rows
        .iter_mut()
        .for_each(|row| row.truth = subject.and_then(|agent| sim.probe(agent, &row.probe)));
}

fn add_tick(history: &mut History, sim: &Simulation, agent: AgentId) {
    history.series.iter_mut().for_each(|series| series.values.push(sim.probe(agent, &series.probe)));
    let winner = match history.contest {
        Some(Contest::Chosen) => {
            let action = sim.decision(agent).map(|made| made.action_name());
            history.series.iter().position(|series| Some(series.name.as_str()) == action)
        }
        Some(Contest::Highest) => {
            let latest = history
                .series
                .iter()
                .enumerate()
                .filter_map(|(index, it)| Some((index, (*it.values.last()?)?)));
            latest.rev().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
        }
        None => None,
    };
    history.winners.push(winner);
}

/// Fills in the explanation's histories and truths, and returns the watches. Those are about the subject of `now`.
/// `look_back` visits the last ticks in order, each with whether it counts.
pub fn complete(
    expressions: &[String],
    now: &Simulation,
    focus: AgentId,
    why: &mut Why,
    look_back: impl FnOnce(&mut dyn FnMut(&Simulation, bool)),
) -> Vec<WatchView> {
    let mut histories = Vec::new();
    for section in &mut why.panes {
        match &mut section.shape {
            Shape::History(history) => histories.push(history),
            Shape::Beliefs(beliefs) => add_truth(beliefs, now),
            Shape::Prose(Prose { slider: Some(slider), .. }) => {
                let param = now.mind(focus).params().into_iter().find(|it| it.name == slider.param);
                slider.value = param.and_then(|param| param.value.parse().ok()).unwrap_or(slider.value);
            }
            _ => {}
        }
    }
    let mut watches: Vec<_> =
        expressions.iter().map(|text| (Quantity::parse(text, now), Vec::new())).collect();
    if !(watches.is_empty() && histories.is_empty()) {
        look_back(&mut |sim, counts| {
            for (quantity, values) in &mut watches {
                match quantity {
                    Ok(quantity) if counts => values.push(quantity.read(sim)),
                    Ok(quantity) => quantity.start_from(sim),
                    Err(_) => {}
                }
            }
            histories.iter_mut().filter(|_| counts).for_each(|history| add_tick(history, sim, focus));
        });
    }
    let view = |(expression, (quantity, values)): (&String, (Result<Quantity>, _))| WatchView {
        expression: expression.clone(),
        symbols: quantity.as_ref().map(|quantity| quantity.symbols(now)).unwrap_or_default(),
        values: quantity.map(|_| values).map_err(|error| error.to_string()),
    };
    expressions.iter().zip(watches).map(view).collect()
}
