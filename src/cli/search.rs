//! `animat search`

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::design::DesignArgs;
use super::options::{ForceArgs, JobArgs};
use super::output::{self, paragraph, table};
use super::progress::{Interrupt, Progress};
use crate::catalog::Registry;
use crate::engine::params::Values;
use crate::engine::{Error, Result, counted, figure};
use crate::lab::report::Conclusion;
use crate::lab::search::{Aim, Outcome, Round, Rules, Search, Standing};
use crate::lab::sweep::{DRIVER_PREFIX, Design, Plan, pairs};
use crate::store::Content;

/// The settings of the last round that are listed.
const MOST_LISTED: usize = 9;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("aim").required(true)))]
pub struct Args {
    #[command(flatten)]
    design: DesignArgs,
    /// Look for the lowest value of this: a metric, area.METRIC or test.METRIC
    #[arg(long, alias = "minimize", value_name = "METRIC", group = "aim")]
    minimise: Option<String>,
    /// Look for the highest
    #[arg(long, alias = "maximize", value_name = "METRIC", group = "aim")]
    maximise: Option<String>,
    /// Try at most this many settings, drawn at random if there are more
    #[arg(long, value_name = "N", default_value_t = 81, value_parser = clap::value_parser!(u64).range(2..=1000))]
    tries: u64,
    /// Each round keeps the best third, and runs three times as long; 1 drops nothing early [default: up to 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=7))]
    rounds: Option<u32>,
    /// Run each setting on this many seeds, from --seed on
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..=100))]
    seeds: u64,
    /// Judge the winner on this many further seeds
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u64).range(2..=1000))]
    fresh_seeds: u64,
    /// Write the winner as a mind file, for --mind
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    jobs: JobArgs,
    #[command(flatten)]
    force: ForceArgs,
    /// Print the rounds and the verdict as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    fn rules(&self) -> Rules {
        Rules {
            metric: self.minimise.clone().or(self.maximise.clone()).unwrap_or_default(),
            aim: if self.minimise.is_some() { Aim::Lowest } else { Aim::Highest },
            tries: self.tries,
            rounds: self.rounds,
            seeds: self.seeds,
            fresh_seeds: self.fresh_seeds,
            threads: self.jobs.jobs(),
        }
    }
}

fn mind_file(
    design: &Design,
    plan: &Plan,
    setting: &[(&str, &str)],
    about: &str,
    path: &Path,
) -> Result<String> {
    let is_the_minds = |&(key, value): &(&str, &str)| {
        key.starts_with("mind.") || key == "mind" && !value.starts_with(DRIVER_PREFIX)
    };
    if let Some((key, value)) = setting.iter().find(|pair| !is_the_minds(pair)) {
        return Err(Error::new(format!("a mind file cannot hold `{key}={value}`; search without --save")));
    }
    let fixed = design.options.settings.iter().map(|setting| (setting.key.as_str(), setting.value.as_str()));
    let changes = fixed.chain(setting.iter().copied());
    let changes: Values =
        changes.filter_map(|(key, value)| Some((key.strip_prefix("mind.")?.into(), value.into()))).collect();
    design.prepare(setting, plan.first_seed)?.run.mind_file(about, changes, path)
}

pub fn run(registry: &Registry, args: &Args) -> Result<()> {
    let design = args.design.design(registry)?;
    let plan = design.plan(1)?;
    let rules = args.rules();
    let search = Search::new(&design, &plan, &rules)?;
    let save = args.force.claim(args.save.as_deref(), Content::FoundMind)?;
    let end = if rules.aim == Aim::Lowest { "lowest" } else { "highest" };
    let about =
        format!("The {end} {} of {} settings in {}", rules.metric, search.candidates.len(), plan.world);
    let text_of = |setting, path| {
        mind_file(&design, &plan, setting, &about, path).map_err(|error| error.in_flag("--save"))
    };
    // Whichever wins, the work must not be lost for want of a file to hold it.
    if let Some(save) = &save {
        search.candidates.iter().try_for_each(|setting| text_of(setting, save.path()).map(drop))?;
    }
    let interrupt = Interrupt::catch_for(design.source.registry.console())?;
    let progress = Progress::new(&plan.world);
    let outcome = search.find(&|share| progress.pulse(share, &interrupt))?;
    drop(progress);
    let printed = match args.json {
        true => output::print_json(&as_json(&plan, &rules, &outcome)),
        false => output::print(&as_text(&plan, &rules, &outcome, &about)),
    };
    if let Some(save) = &save {
        save.write(&text_of(&outcome.winner, save.path())?)?;
        if !args.json {
            output::print(&paragraph(&format!("`--mind {}` runs the winner.", save.path().display()), ""))?;
        }
    }
    printed
}

fn score(standing: &Standing<'_>) -> String {
    let score = standing.score.map_or("-".into(), figure);
    match standing.without_value {
        0 => score,
        seeds => format!("{score} (no value on {})", counted(seeds as u64, "seed")),
    }
}

/// The keys whose winning value is the least or the greatest of three or more numbers.
fn at_an_end<'a>(plan: &Plan, winner: &[(&'a str, &str)]) -> Vec<&'a str> {
    let is_at_an_end = |key: &str, value: &str| {
        let value: f64 = value.parse().ok()?;
        let all: Vec<f64> = plan.axis(key)?.values.iter().map(|it| it.parse().ok()).collect::<Option<_>>()?;
        Some(all.len() > 2 && (all.iter().all(|it| *it >= value) || all.iter().all(|it| *it <= value)))
    };
    winner.iter().filter(|(key, value)| is_at_an_end(key, value) == Some(true)).map(|(key, _)| *key).collect()
}

fn as_text(plan: &Plan, rules: &Rules, outcome: &Outcome<'_>, about: &str) -> String {
    let last_seed = plan.first_seed + rules.seeds - 1;
    let mut text = paragraph(&format!("{about}, on seeds {} to {last_seed}", plan.first_seed), "") + "\n";
    let row = |(round, number): (&Round<'_>, usize)| {
        let Round { limits, standings } = round;
        let [best, worst] = [standings.first(), standings.last()].map(|it| it.map(score).unwrap_or_default());
        vec![number.to_string(), standings.len().to_string(), limits.to_string(), best, worst]
    };
    let header = ["round", "settings", "each run", "best", "worst"].map(String::from).to_vec();
    text += &table(&[header].into_iter().chain(outcome.rounds.iter().zip(1..).map(row)).collect::<Vec<_>>());
    text += &format!(
        "\nThat took {:.0}% of the work of running each in full. The last round:\n",
        100.0 * outcome.cost
    );
    let header = plan.vary.iter().map(|axis| axis.key.clone()).chain([rules.metric.clone()]).collect();
    let row = |it: &Standing<'_>| {
        it.combination.iter().map(|(_, value)| (*value).to_owned()).chain([score(it)]).collect()
    };
    let last = outcome.rounds.last().into_iter().flat_map(|round| &round.standings).take(MOST_LISTED);
    text += &table(&[header].into_iter().chain(last.map(row)).collect::<Vec<_>>());
    let mut verdict = format!("The winner is {}.", pairs(&outcome.winner));
    if let Some([first, second, ..]) = outcome.rounds.last().map(|round| &round.standings[..])
        && (first.score, first.without_value) == (second.score, second.without_value)
    {
        verdict += " It ties with the next, and was only listed first.";
    }
    for key in at_an_end(plan, &outcome.winner) {
        verdict += &format!(" Its {key} is at an end of the range, so a better one may lie beyond.");
    }
    text += &format!("\n{}\n", paragraph(&verdict, ""));
    let seeds = &outcome.fresh_seeds;
    let mut judged =
        format!("On the fresh seeds {} to {}, its {} ", seeds.start, seeds.end - 1, rules.metric);
    judged += &match outcome.estimate.map(|estimate| (estimate.mean, estimate.interval)) {
        None => "has no value.".to_owned(),
        Some((mean, None)) => format!("is {}.", figure(mean)),
        Some((mean, Some((low, high)))) => {
            format!("is {} (95% interval {} to {}).", figure(mean), figure(low), figure(high))
        }
    };
    judged.extend(outcome.comparison.iter().map(|comparison| format!(" {}", comparison.sentence)));
    judged += match (outcome.comparison.as_ref().map(|comparison| comparison.conclusion), rules.aim) {
        (Some(Conclusion::Lower), Aim::Lowest) | (Some(Conclusion::Higher), Aim::Highest) | (None, _) => "",
        (Some(Conclusion::Lower | Conclusion::Higher), _) => " So the winner is worse: keep what you had.",
        _ => " So the search has shown no gain.",
    };
    text + &paragraph(&judged, "")
}

fn as_json(plan: &Plan, rules: &Rules, outcome: &Outcome<'_>) -> Value {
    let values = |setting: &[(&str, &str)]| -> Map<String, Value> {
        setting.iter().map(|&(key, value)| (key.to_owned(), value.into())).collect()
    };
    let standing = |it: &Standing<'_>| json!({"values": values(&it.combination), "score": it.score, "without_value": it.without_value});
    let round = |it: &Round<'_>| json!({"limits": it.limits, "standings": it.standings.iter().map(standing).collect::<Vec<_>>()});
    json!({
        "world": plan.world,
        "metric": rules.metric,
        "seeds": [plan.first_seed, plan.first_seed + rules.seeds - 1],
        "rounds": outcome.rounds.iter().map(round).collect::<Vec<_>>(),
        "cost": outcome.cost,
        "winner": values(&outcome.winner),
        "fresh_seeds": [outcome.fresh_seeds.start, outcome.fresh_seeds.end - 1],
        "estimate": outcome.estimate,
        "comparison": outcome.comparison,
    })
}
