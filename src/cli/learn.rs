//! `animat learn`

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::options::{ForceArgs, WorldArgs};
use super::output;
use super::progress::{Interrupt, Progress};
use super::summary::{self, Summary};
use crate::catalog::Registry;
use crate::engine::{By, Error, Result, counted, listed};
use crate::lab::learn::{Makers, Teaching};
use crate::lab::runner::Stopped;
use crate::store::{Content, Format, Output, REPLAY_EXTENSION};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Maker {
    /// A person at the keyboard
    Human,
    /// An outside program
    Driver,
    /// The agent's own mind
    Mind,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// Traces to learn from, in order
    #[arg(value_name = "TRACE", required_unless_present = "env")]
    traces: Vec<PathBuf>,
    /// Whose decisions to learn from [default: human,driver]
    #[arg(long, value_name = "WHO,...", value_delimiter = ',')]
    by: Vec<Maker>,
    /// Learn from every decision of the focus agent's role, whoever made it
    #[arg(long, conflicts_with = "by")]
    all: bool,
    /// Write the world with its taught mind
    #[arg(long, value_name = "FILE")]
    save: PathBuf,
    #[command(flatten)]
    force: ForceArgs,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    fn teachers(&self) -> Vec<By> {
        let by = |maker: &Maker| match maker {
            Maker::Human => By::Human,
            Maker::Driver => By::Driver,
            Maker::Mind => By::Mind,
        };
        match &self.by[..] {
            [] if self.all => vec![By::Human, By::Driver, By::Mind],
            [] => vec![By::Human, By::Driver],
            makers => makers.iter().map(by).collect(),
        }
    }
}

/// What `--json` prints.
#[derive(serde::Serialize)]
struct Learned<'a> {
    #[serde(flatten)]
    summary: Summary<'a>,
    decisions: u64,
    by: Makers,
    passed_over: Makers,
    learned: bool,
}

/// `demos/*` names the replay file beside each demonstration too.
fn without_replays(mut traces: Vec<&PathBuf>) -> Vec<&PathBuf> {
    let replays: BTreeSet<PathBuf> =
        (traces.iter().filter(|path| path.extension().is_some_and(|it| it == "jsonl")))
            .map(|path| path.with_extension(REPLAY_EXTENSION))
            .collect();
    traces.retain(|path| !replays.contains(*path));
    traces
}

/// Such as "13 from the keyboard and 40 from a driver".
fn sources(makers: Makers) -> String {
    let counts = [(makers.human, "the keyboard"), (makers.driver, "a driver"), (makers.mind, "a mind")];
    let given = counts.into_iter().filter(|(count, _)| *count > 0);
    listed(&given.map(|(count, source)| format!("{count} from {source}")).collect::<Vec<_>>())
}

fn nothing_to_learn(passed_over: Makers) -> Error {
    Error::new(match passed_over.total() {
        0 => "the traces hold no decision of this role".to_owned(),
        _ => format!(
            "the traces hold no decision of this role to learn from, only {}; --by or --all takes those",
            sources(passed_over)
        ),
    })
}

pub fn run(registry: &Registry, args: &Args) -> Result<()> {
    if args.world.frozen {
        return Err(Error::new("a frozen mind would learn nothing").in_flag("--frozen"));
    }
    if args.world.driver().is_some() {
        return Err(Error::new("`learn` reads traces; to learn from a driver, use `run --driver --save`")
            .in_flag("--driver"));
    }
    let mut world = args.world.clone();
    // With --env there is no WORLD, and the parser has taken the first trace for one.
    let first = world.world.take_if(|_| args.world.env.is_some()).map(PathBuf::from);
    let traces = without_replays(first.iter().chain(&args.traces).collect());
    let mut run = world.load(registry)?;
    run.sim.check_storage()?;
    let save = Output::claim(&args.save, Content::Own(Format::Save), args.force.replace())?;
    let interrupt = Interrupt::catch()?;
    let progress = Progress::new(&run.brief.name);
    let mut teaching = Teaching::new(&mut run.sim, args.teachers())?;
    let mut stopped = None;
    for (index, path) in traces.iter().enumerate() {
        let pulse = |share| progress.pulse((index as f64 + share) / traces.len() as f64, &interrupt);
        if teaching.show_trace(path, &pulse)?.is_break()
            || (index + 1 < traces.len() && pulse(1.0).is_break())
        {
            stopped = Some(Stopped::Interrupted);
            break;
        }
    }
    drop(progress);
    let Teaching { used, passed_over, .. } = teaching;
    if used.total() == 0 {
        return Err(nothing_to_learn(passed_over));
    }
    let has_learned = teaching.finish()?;
    if args.by.is_empty() && !args.all && used.human > 0 && used.driver > 0 {
        output::say(
            "warning",
            &"typed decisions are mixed with a driver's; --by human takes only the typed ones",
        );
    }
    if !has_learned {
        output::say("warning", &"the mind is unchanged: it learned nothing from these decisions");
    }
    run.save(&save)?;
    if args.json {
        let summary = Summary::of(&run, stopped)?;
        let decisions = used.total();
        return output::print_json(&Learned {
            summary,
            decisions,
            by: used,
            passed_over,
            learned: has_learned,
        });
    }
    let verb = if has_learned { "Learned from" } else { "Read" };
    let mut text = format!("{verb} {}: {}.\n", counted(used.total(), "decision"), sources(used));
    if passed_over.total() > 0 {
        text += &format!("Left out {}.\n", sources(passed_over));
    }
    output::print(&(text + &summary::text(&run, stopped)))
}
