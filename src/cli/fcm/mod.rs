//! `animat fcm`

mod args;
mod course;
mod finding;
mod fit;
mod merge;
mod sensitivity;
mod structure;
mod subject;
mod uncertainty;

use std::path::Path;

pub use args::Args;
use args::Spread;
use course::Courses;
use finding::Finding;
use serde::Serialize;
use subject::Subject;

use super::output;
use crate::catalog::fcm::analysis::Conditions;
use crate::catalog::fcm::{self, Map, Onset, Scenario};
use crate::catalog::{MapForm, Registry};
use crate::engine::{Error, Result, counted, printable};
use crate::lab::figures::FigureFile;
use crate::lab::maps as studies;
use crate::lab::maps::fit::{FitReport, FreeLinks};
use crate::lab::maps::merge::MergeReport;
use crate::lab::maps::observations::{Observations, Scale};
use crate::lab::maps::sensitivity::Sensitivity;
use crate::lab::maps::structure::Structure;
use crate::lab::maps::uncertainty::{Perturbation, Uncertainty};
use crate::store::{Content, Output, csv_text};

impl Args {
    /// The options come before the scenario's settings, and those before the map's.
    fn with_settings(&self, mut map: Map, scenario: Option<&Scenario>) -> Result<Map> {
        let rules = [fcm::Rule::Kosko, fcm::Rule::Modified, fcm::Rule::Rescaled];
        let squashes =
            [fcm::Squash::Sigmoid, fcm::Squash::Tanh, fcm::Squash::Bivalent, fcm::Squash::Trivalent];
        let own = scenario.cloned().unwrap_or_default();
        let file = &mut map.file;
        file.rule = self.rule.map(|rule| rules[rule as usize]).or(own.rule).unwrap_or(file.rule);
        file.squash =
            self.squash.map(|squash| squashes[squash as usize]).or(own.squash).unwrap_or(file.squash);
        file.steepness = self.steepness.or(own.steepness).unwrap_or(file.steepness);
        Error::unless(file.steepness > 0.0, "the steepness must be above 0")
            .map_err(|it| it.in_flag("--steepness"))?;
        Ok(map)
    }

    /// The conditions of the run, and those of its baseline if it has clamps.
    fn conditions(&self, scenario: Option<Scenario>) -> (Conditions, Option<Conditions>) {
        let baseline = Conditions {
            start: self.start.clone(),
            senses: self.sense.clone(),
            hold_sources: self.hold_sources,
            steps: self.steps,
            threshold: scenario.as_ref().map_or(0.0, |scenario| scenario.threshold),
            ..Conditions::default()
        };
        let has_baseline = scenario.is_some() || !self.clamp.is_empty();
        let mut conditions = baseline.clone();
        match scenario {
            Some(Scenario { clamps, onset: Onset::Start, .. }) => conditions.clamps.extend(clamps),
            Some(Scenario { clamps, onset: Onset::FirstStep, .. }) => conditions.late_clamps.extend(clamps),
            None => {}
        }
        conditions.clamps.extend(self.clamp.clone());
        (conditions, has_baseline.then_some(baseline))
    }

    fn fitted(&self, registry: &Registry, map: Map, data: &Path) -> Result<(Map, FitReport)> {
        let source = registry.read(data)?;
        if source.kind.is_cognitive_map() && fcm::foreign::rows_name_columns(&source.text) {
            return Err(source.is_not("a table of observations"));
        }
        let scale = if self.rescale { Scale::Stretched } else { Scale::AsGiven };
        let read = |_: &str| Observations::read(&source.composed(), &map, scale);
        let observations = source.read_rows("a table of observations", read)?;
        if !observations.unobserved.is_empty() {
            let names: Vec<String> =
                observations.unobserved.iter().map(|&it| format!("`{}`", map.name(it))).collect();
            let said = format!(
                "there is no column for {}; the concepts that need one keep their drawn weights",
                names.join(", ")
            );
            output::say("warning", &source.locate(Error::new(said)));
        }
        let free_links = if self.all_links { FreeLinks::All } else { FreeLinks::Drawn };
        studies::fit::fit(map, &observations, free_links, self.hold_out).map_err(|error| source.locate(error))
    }
}

fn save(output: &Output, map: &Map, name: &str) -> Result<()> {
    let form = MapForm::of(output.path())?;
    output.write(&form.text(map, name)?)?;
    form.loss(map)
        .into_iter()
        .for_each(|loss| output::say("warning", &Error::new(loss).in_file(output.path().display())));
    Ok(())
}

/// Prints a finding in the form that was asked for.
struct Presenter<'a> {
    args: &'a Args,
    subject: &'a Subject,
    conditions: &'a Conditions,
    drawing: Option<FigureFile>,
}

impl Presenter<'_> {
    fn draw(&self, finding: &impl Finding) -> Result<()> {
        let Some(drawing) = &self.drawing else { return Ok(()) };
        let mut chart = finding.chart(&self.subject.map);
        chart.title = format!("{}: {}", self.subject.name, chart.title);
        let clamps = self.conditions.late_clamps.iter().chain(&self.conditions.clamps);
        let clamps: Vec<String> = clamps.map(|(name, value)| format!("{name} = {value}")).collect();
        chart.notes.extend((!clamps.is_empty()).then(|| format!("Clamped: {}.", clamps.join(", "))));
        drawing.write(&chart.svg()?)
    }

    fn heading(&self) -> String {
        let map = &self.subject.map;
        let links = map.links().iter().filter(|link| link.weight != 0.0).count();
        printable(&format!(
            "{}: {}, {}",
            self.subject.name,
            counted(map.len() as u64, "concept"),
            counted(links as u64, "link")
        )) + "\n"
    }

    /// `before` is text that goes above the finding's own.
    fn print(&self, before: &str, finding: &impl Finding) -> Result<()> {
        #[derive(Serialize)]
        struct Printed<'a, T> {
            #[serde(flatten)]
            finding: T,
            #[serde(skip_serializing_if = "Option::is_none")]
            merge: Option<&'a MergeReport>,
        }
        let map = &self.subject.map;
        if self.args.json {
            let merge = self.subject.merge.as_ref().map(|(report, _)| report);
            return output::print_json(&Printed { finding: finding.json(map), merge });
        }
        output::print(&format!("{}{before}{}", self.heading(), finding.text(map, self.args.top)))
    }

    fn present(&self, finding: &impl Finding) -> Result<()> {
        self.draw(finding)?;
        self.print("", finding)
    }

    /// A merge is told of before the run, and is what the figure shows unless there is a scenario.
    fn present_run(&self, courses: &Courses) -> Result<()> {
        let map = &self.subject.map;
        let merge = self.subject.merge.as_ref().map(|(report, _)| report);
        match merge.filter(|_| courses.baseline.is_none()) {
            Some(report) => self.draw(report),
            None => self.draw(courses),
        }?;
        if self.args.states {
            return output::print(&courses.states_csv(map)?);
        }
        self.print(&merge.map_or(String::new(), |report| report.text(map, self.args.top) + "\n"), courses)
    }
}

pub fn run(registry: &Registry, args: &Args) -> Result<()> {
    args.save.as_deref().map(MapForm::of).transpose()?;
    let saving = args.force.claim(args.save.as_deref(), Content::ExportedMap)?;
    let drawing = args.force.claim_figure(args.svg.as_deref())?;
    let mut subject = Subject::read(registry, args)?;
    subject.map = args.with_settings(subject.map, None)?;
    let mut fit = None;
    if let Some(data) = &args.fit {
        let (map, report) = args.fitted(registry, subject.map, data)?;
        subject.map = map;
        fit = Some(report);
    }
    let scenario = args.scenario.as_ref().map(|wanted| subject.map.scenario(wanted).cloned()).transpose();
    let scenario = scenario.map_err(|error| error.in_flag("--scenario"))?;
    saving.map_or(Ok(()), |output| save(&output, &subject.map, &subject.name))?;
    if args.csv || args.dot {
        return output::print(&if args.csv {
            csv_text(subject.map.table(""))?
        } else {
            subject.map.graphviz()
        });
    }
    subject.map = args.with_settings(subject.map, scenario.as_ref())?;
    let (conditions, baseline) = args.conditions(scenario);
    let map = &subject.map;
    let presenter = Presenter { args, subject: &subject, conditions: &conditions, drawing };
    if let Some(report) = fit {
        presenter.present(&report)
    } else if args.structure {
        presenter.present(&Structure::of(map))
    } else if args.sensitivity {
        let on =
            args.on.as_ref().map(|name| map.concept(name)).transpose().map_err(|it| it.in_flag("--on"))?;
        presenter.present(&sensitivity::Ranking { found: Sensitivity::of(map, &conditions, on)?, on })
    } else if let Some(spread) = args.uncertainty {
        let perturbation = match spread {
            Spread::Within(reach) => Perturbation::Within(reach),
            Spread::People => {
                Perturbation::People(subject.merge.as_ref().map_or(&[], |(_, weights)| weights))
            }
        };
        let found =
            Uncertainty::of(map, &conditions, baseline.as_ref(), perturbation, args.draws, args.seed)?;
        let opposed = subject.merge.as_ref().map_or(0, |(report, _)| report.opposed);
        if opposed > 0 && spread != Spread::People {
            output::say(
                "warning",
                &"these maps disagree on some signs, which only `--uncertainty people` takes into account",
            );
        }
        presenter.present(&uncertainty::Ranges { found, spread })
    } else {
        let baseline = baseline.map(|conditions| map.course(&conditions)).transpose()?;
        let mut trial = map.trial(&conditions)?;
        let clamped = (0..map.len()).map(|concept| trial.is_clamped(concept)).collect();
        let course = trial.run();
        drop(trial);
        presenter.present_run(&Courses { course, baseline, clamped })
    }
}
