//! `animat show`

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::options::with_gymnasium;
use super::output::{self, table};
use super::summary::{self, Summary};
use crate::catalog::fuzzy::RuleBase;
use crate::catalog::{FileKind, MindSource, Options, Registry, Run, Shelf, Source};
use crate::debug::export::{self, Style};
use crate::debug::expression::{Condition, Quantity};
use crate::engine::{By, Error, Param, Result, Role, printable};
use crate::lab::experiment::Experiment;
use crate::store::{Format, trace};
use crate::ui::{Theme, legend};

#[derive(clap::Args)]
pub struct Args {
    /// A built-in name, or a file
    #[arg(value_name = "WORLD")]
    name: String,
    /// Print its file, to copy and edit. A maze as text is printed as the world file that it becomes
    #[arg(long, conflicts_with = "json")]
    source: bool,
    /// Print the rules of its focus agent's mind, as sentences
    #[arg(long, conflicts_with_all = ["source", "json"])]
    rules: bool,
    /// With --rules, print them as CSV
    #[arg(long, requires = "rules")]
    csv: bool,
    /// Describe a world with this setting, such as world.level=2
    #[arg(long, value_name = "KEY=VALUE", conflicts_with_all = ["source", "rules"])]
    set: Vec<String>,
    /// Describe a world with this mind for its focus agent, or for a whole role
    #[arg(long, value_name = "[ROLE=]M", conflicts_with_all = ["source", "rules"])]
    mind: Vec<String>,
    /// Print the description as JSON
    #[arg(long)]
    json: bool,
}

/// What is said of a file, in both forms.
struct Description {
    text: String,
    json: Value,
}

pub fn run(registry: &Registry, args: &Args) -> Result<()> {
    let source = with_gymnasium(registry, [args.name.as_str()], None).find(&args.name, &Shelf::ALL)?;
    Error::unless(
        !args.source || source.environment().is_none(),
        "an outside environment has no file to print",
    )?;
    if args.source {
        return output::print(&match source.kind {
            FileKind::Own(_) | FileKind::WrittenRules => source.text.clone(),
            FileKind::RuleBase(_) => {
                RuleBase::as_fll(&source.text, None).map_err(|error| source.locate(error))?
            }
            _ => source.as_world_file()?,
        });
    }
    if let Some(model) = source.as_model().transpose()? {
        let rules: Vec<String> = model.rules.iter().map(ToString::to_string).collect();
        let json =
            json!({"mind": source.name, "target": model.target, "classes": model.classes, "model": rules});
        return if args.json {
            output::print_json(&json)
        } else {
            output::print(&super::classify::rules(&model))
        };
    }
    if args.rules {
        let sim = Run::load(&source, &Options::default())?.sim;
        return output::print(&export::rules(
            &sim,
            sim.subject(),
            if args.csv { Style::Csv } else { Style::Sentences },
        )?);
    }
    let description = match source.kind {
        FileKind::Own(Format::Experiment) => experiment(&source),
        FileKind::Own(Format::Mind) | FileKind::WrittenRules => mind(&source),
        FileKind::Own(Format::Trace) => trace(&source),
        FileKind::RuleBase(_) => rule_base(&source),
        _ => {
            let settings = super::options::settings(&args.set)?;
            world(&source, &Options { settings, minds: args.mind.clone(), ..Options::default() })
        }
    }?;
    if args.json { output::print_json(&description.json) } else { output::print(&description.text) }
}

fn values(params: &[(String, Param)]) -> Map<String, Value> {
    let value = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| text.into());
    params.iter().map(|(key, param)| (key.clone(), value(&param.value))).collect()
}

/// The names that written rules and expressions can use.
fn roles(roles: &[Role]) -> String {
    const MOST_NAMES: usize = 16;
    let listed = |names: Vec<&str>| match names.len().saturating_sub(MOST_NAMES) {
        0 => names.join(" "),
        more => format!("{} and {more} more", names[..MOST_NAMES].join(" ")),
    };
    let rows = |role: &Role| {
        let senses = listed(role.senses.iter().map(|sense| sense.name.as_str()).collect());
        let actions = listed(role.actions.iter().map(|action| action.name.as_str()).collect());
        [vec![role.name.clone(), "senses".into(), senses], vec![String::new(), "actions".into(), actions]]
    };
    table(&roles.iter().flat_map(rows).collect::<Vec<_>>())
}

fn world(source: &Source, options: &Options) -> Result<Description> {
    let run = Run::load(source, options)?;
    let sim = &run.sim;
    let brief = &run.brief;
    let locate = |text: &str, error| source.locate(Error::new(format!("in `{text}`: {error}")));
    for text in brief.breakpoints.iter().map(|breakpoint| &breakpoint.expression) {
        Condition::parse(text, sim).map_err(|error| locate(text, error))?;
    }
    for text in &brief.watches {
        Quantity::parse(text, sim).map_err(|error| locate(text, error))?;
    }
    let notes = sim.world().notes();
    let looks = legend(&sim.world().looks(), &Theme::COLOURLESS);
    let looks: Vec<_> = looks.into_iter().map(|(glyphs, name)| vec![glyphs, name.to_owned()]).collect();
    let legend = if looks.is_empty() { String::new() } else { format!("\nLegend\n{}", table(&looks)) };
    let params = sim.keyed_params(sim.subject());
    let rows: Vec<_> = params.iter().map(|(key, param)| vec![key.clone(), param.value.clone()]).collect();
    let text = format!(
        "{}\n{}\n{legend}\nRoles\n{}\nParameters\n{}\n{}",
        summary::text(&run, None),
        printable(&brief.about),
        roles(sim.world().roles()),
        table(&rows),
        notes.join("\n")
    );
    let mut json = serde_json::to_value(Summary::of(&run, None)?).map_err(Error::new)?;
    (json["about"], json["notes"], json["params"]) =
        (json!(brief.about), json!(notes), values(&params).into());
    Ok(Description { text, json })
}

fn mind(source: &Source) -> Result<Description> {
    let mind = MindSource::from_source(source)?;
    // A mind exists only in a body, and any that it fits will do for listing its parameters.
    // The built-in worlds come first, and no more are built than it takes, since another may start a program.
    let mut fitted = Err(Error::new("there is no world"));
    for (index, world) in source.registry.names(Shelf::Worlds).into_iter().enumerate() {
        let Ok(run) = Run::load(&source.registry.find_world(world)?, &Options::default()) else { continue };
        let built = mind.build_for_any(run.sim.world().roles());
        if built.is_ok() || index == 0 {
            fitted = built;
        }
        if fitted.is_ok() {
            break;
        }
    }
    let params: Vec<_> =
        Param::keyed("mind", fitted.map_err(|error| source.locate(error))?.params()).collect();
    let entry =
        |(key, p): &(String, Param)| format!("\n{key} = {}  ({})\n    {}", p.value, p.accepts, p.about);
    let title = printable(&format!("{}: {}", mind.name, mind.about));
    Ok(Description {
        text: format!("{title}\n{}", params.iter().map(entry).collect::<String>()),
        json: json!({"mind": mind.name, "about": mind.about, "params": values(&params)}),
    })
}

fn rule_base(source: &Source) -> Result<Description> {
    let base = source.as_rule_base(None)?;
    let variables: Vec<&String> = base.variables().map(|variable| &variable.name).collect();
    let json = json!({"rule_base": source.name, "variables": variables, "rules": base.rules().count()});
    Ok(Description { text: super::fuzzy::description(&base), json })
}

fn trace(source: &Source) -> Result<Description> {
    let mut agents = BTreeSet::new();
    let read = trace::read(&source.text, |line| {
        agents.insert(line.agent);
        Ok(Some((line.by, line.done, line.reward)))
    });
    let trace::Trace { header, later_headers, decisions, warnings } =
        read.map_err(|error| source.locate(error))?;
    warnings.into_iter().for_each(|warning| output::say("warning", &source.locate(warning)));
    let made = || decisions.iter().map(|(_, made)| made);
    let facts = json!({
        "world": header.world,
        "seed": header.seed,
        "agents": agents.len(),
        "decisions": decisions.len(),
        "driven": made().filter(|(by, ..)| *by != By::Mind).count(),
        "typed": made().filter(|(by, ..)| *by == By::Human).count(),
        "parts": 1 + later_headers.len(),
        "episodes": made().filter(|(_, done, _)| *done).count(),
        "reward": made().fold(0.0, |sum, (.., reward)| sum + f64::from(*reward)),
    });
    let row = |(key, value): (&String, &Value)| {
        vec![key.clone(), value.as_str().map_or_else(|| value.to_string(), String::from)]
    };
    let rows: Vec<_> = facts.as_object().into_iter().flatten().map(row).collect();
    Ok(Description { text: format!("{}: a trace\n{}", printable(&source.name), table(&rows)), json: facts })
}

fn experiment(source: &Source) -> Result<Description> {
    let experiment = Experiment::read(source)?;
    let about = experiment.about();
    let claims: Vec<&str> = experiment.claims().collect();
    let rows: Vec<_> = claims.iter().map(|&claim| vec![claim.to_owned()]).collect();
    Ok(Description {
        text: format!("{}\n{}", printable(&format!("{}: {about}", source.name)), table(&rows)),
        json: json!({"experiment": source.name, "about": about, "claims": claims}),
    })
}
