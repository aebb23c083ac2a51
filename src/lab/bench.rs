//! The speed of each hot path on this machine, at two sizes ten times apart.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::classify::{Study, Wanted};
use super::runner::{Runner, Tracing};
use crate::catalog::table::Columns;
use crate::catalog::{Options, Registry, Run, fcm, load};
use crate::debug::{Order, Request, Workbench};
use crate::engine::{Error, Place, Result, Setting};
use crate::store::trace::TraceFile;
use crate::store::{Content, Format, Home, Length, Output, Replace, Save};

/// Does some steps, and says how many.
type Work = Box<dyn FnMut() -> Result<u64>>;

pub struct Case {
    pub name: &'static str,
    /// What one step is.
    pub step: &'static str,
    /// What the size counts.
    pub counts: &'static str,
    smaller: u64,
    /// Gets ready, off the clock.
    prepare: fn(size: u64) -> Result<Work>,
}

pub const CASES: &[Case] = &[
    Case {
        name: "xcs-maze5",
        step: "tick",
        counts: "rules",
        smaller: 3000,
        prepare: |size| learning("maze5", "xcs", size),
    },
    Case {
        name: "xcs-mux20",
        step: "tick",
        counts: "rules",
        smaller: 2000,
        prepare: |size| learning("mux20", "xcs", size),
    },
    Case {
        name: "zcs-woods1",
        step: "tick",
        counts: "rules",
        smaller: 400,
        prepare: |size| learning("woods1", "zcs", size),
    },
    Case {
        name: "acs2-mux20",
        step: "tick",
        counts: "rules",
        smaller: 500,
        prepare: |size| learning("mux20", "acs2", size),
    },
    Case {
        name: "pasture",
        step: "sheep-tick",
        counts: "sheep",
        smaller: 2000,
        prepare: |size| grazing("pasture", size),
    },
    Case {
        name: "pasture-prey",
        step: "sheep-tick",
        counts: "sheep",
        smaller: 2000,
        prepare: |size| grazing("pasture-prey", size),
    },
    Case { name: "fcm-batch", step: "map step", counts: "concepts", smaller: 20, prepare: dense_map },
    Case { name: "grid", step: "tick", counts: "tiles", smaller: 100, prepare: wandering },
    Case { name: "classify", step: "row", counts: "rows", smaller: 5000, prepare: classifying },
    Case { name: "pacman", step: "tick", counts: "tiles", smaller: 200, prepare: playing },
    Case {
        name: "fuzzy-walker",
        step: "tick",
        counts: "tiles",
        smaller: 6554,
        prepare: |tiles| walking("fuzzy", tiles),
    },
    Case {
        name: "fuzzy-mapper",
        step: "tick",
        counts: "tiles",
        smaller: 6554,
        prepare: |tiles| walking("fuzzy-mapper", tiles),
    },
    Case { name: "city", step: "agent-tick", counts: "agents", smaller: 1000, prepare: city_ticks },
    Case {
        name: "sparse-rules",
        step: "example",
        counts: "examples",
        smaller: 3500,
        prepare: |size| imitating("city-busy", "safe-walker", "sparse-rules", size),
    },
    Case {
        name: "version-space",
        step: "example",
        counts: "examples",
        smaller: 3500,
        prepare: |size| imitating("city-busy", "safe-walker", "version-space", size),
    },
    Case {
        name: "decision-tree",
        step: "example",
        counts: "examples",
        smaller: 3500,
        prepare: |size| imitating("city-busy", "safe-walker", "decision-tree", size),
    },
    Case {
        name: "chameleon",
        step: "example",
        counts: "examples",
        smaller: 2000,
        prepare: |size| imitating("pacman", "autopilot", "chameleon", size),
    },
    Case {
        name: "le-hy",
        step: "example",
        counts: "examples",
        smaller: 2000,
        prepare: |size| imitating("pacman", "autopilot", "le-hy", size),
    },
    Case { name: "trace", step: "line", counts: "rules", smaller: 3000, prepare: tracing },
    Case { name: "save-and-load", step: "rule", counts: "rules", smaller: 3000, prepare: saving },
    Case { name: "import-maze", step: "tile", counts: "tiles", smaller: 100_000, prepare: importing },
    Case {
        name: "step-back",
        step: "step back",
        counts: "ticks",
        smaller: 100_000,
        prepare: |ticks| stepping_back("maze5", &Options::default(), ticks),
    },
    Case {
        name: "step-back-flock",
        step: "step back",
        counts: "sheep",
        smaller: 2000,
        prepare: |size| stepping_back("pasture-prey", &setting("world.sheep", size), 100),
    },
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Measurement {
    pub name: String,
    pub size: u64,
    pub counts: String,
    pub step: String,
    pub steps_per_second: f64,
    /// Of the whole process, where the system tells.
    pub peak_bytes: Option<u64>,
}

impl Case {
    pub fn named(name: &str) -> Result<&'static Self> {
        CASES
            .iter()
            .find(|case| case.name == name)
            .ok_or_else(|| Error::unknown("benchmark", name, CASES.iter().map(|case| case.name)))
    }

    pub fn sizes(&self) -> [u64; 2] {
        [self.smaller, 10 * self.smaller]
    }

    /// The peak memory is this process's, so each case should have a process to itself.
    pub fn measure(&self, size: u64, duration: Duration) -> Result<Measurement> {
        let mut work = (self.prepare)(size)?;
        let began = Instant::now();
        let mut steps = 0;
        while steps == 0 || began.elapsed() < duration {
            steps += work()?;
        }
        let steps_per_second = steps as f64 / began.elapsed().as_secs_f64();
        Ok(Measurement {
            name: self.name.into(),
            size,
            counts: self.counts.into(),
            step: self.step.into(),
            steps_per_second,
            peak_bytes: peak_bytes(),
        })
    }
}

pub fn peak_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kilobytes.parse::<u64>().ok()? * 1024)
}

fn setting(key: &str, value: u64) -> Options {
    let settings = vec![Setting { key: key.into(), value: value.to_string(), place: Place::Unknown }];
    Options { settings, ..Options::default() }
}

fn grazing(world: &str, sheep: u64) -> Result<Work> {
    const TICKS: u64 = 30;
    let mut sim = load(world, &setting("world.sheep", sheep))?.sim;
    Ok(Box::new(move || {
        (0..TICKS).try_for_each(|_| sim.step())?;
        Ok(TICKS * sheep)
    }))
}

/// A fifth of the agents are vehicles.
fn city_ticks(agents: u64) -> Result<Work> {
    let mut options = setting("world.vehicles", agents / 5);
    options.settings.extend(setting("world.pedestrians", agents - agents / 5 - 1).settings);
    let mut sim = load("city-busy", &options)?.sim;
    Ok(Box::new(move || {
        (0..20).try_for_each(|_| sim.step())?;
        Ok(20 * agents)
    }))
}

/// All that `animat learn` does once it has read a trace, from a mentor who slips on one tick in 25.
fn imitating(world: &str, mentor: &str, pupil: &str, examples: u64) -> Result<Work> {
    let with = |mind: &str| load(world, &Options { minds: vec![mind.into()], ..Options::default() });
    let mut teacher = with(mentor)?.sim;
    let pupil = with(pupil)?.sim;
    let mut random = fastrand::Rng::with_seed(0);
    let agent = teacher.subject();
    let mut lesson = Vec::new();
    for _ in 0..examples {
        teacher.step()?;
        let Some(made) = teacher.decision(agent) else { continue };
        let slip = made.role.choices().nth(made.action.choice.index() ^ 1).filter(|_| random.u8(..25) == 0);
        lesson.push((made.senses.clone(), slip.unwrap_or(made.action.choice), made.outcome));
    }
    Ok(Box::new(move || {
        let mut pupil = pupil.clone();
        for (senses, choice, outcome) in &lesson {
            pupil.rehearse(agent, senses.clone(), (*choice).into(), *outcome)?;
        }
        pupil.review(agent);
        Ok(examples)
    }))
}

/// Every concept is linked to every other, and each copy of the map has weights of its own.
fn dense_map(concepts: u64) -> Result<Work> {
    let mut random = fastrand::Rng::with_seed(0);
    let names: String = (0..concepts).map(|concept| format!(",c{concept}")).collect();
    let mut row = |from| {
        format!("\nc{from}") + &(0..concepts).map(|_| format!(",{}", random.f32() - 0.5)).collect::<String>()
    };
    let table = names + &(0..concepts).map(&mut row).collect::<String>();
    let mut step = fcm::foreign::Layout::Adjacency.read(&table, &mut Vec::new())?.stepper();
    Ok(Box::new(move || Ok(step())))
}

/// A mind that has learned for long enough to fill its population.
fn warmed_up(world: &str, mind: &str, population: u64) -> Result<Run> {
    let mut run =
        load(world, &Options { minds: vec![mind.into()], ..setting("mind.population", population) })?;
    (0..5 * population).try_for_each(|_| run.sim.step())?;
    Ok(run)
}

/// Goes through the same loop as `animat run`.
fn ticking(mut run: Run, tracing: Option<Tracing>) -> Work {
    const TICKS: u64 = 5000;
    let mut runner = Runner { limits: Length::Ticks(TICKS).into(), tracing, ..Runner::default() };
    Box::new(move || runner.run(&mut run.sim, |_| ControlFlow::Continue(())).map(|_| TICKS))
}

fn learning(world: &str, mind: &str, population: u64) -> Result<Work> {
    Ok(ticking(warmed_up(world, mind, population)?, None))
}

fn tracing(population: u64) -> Result<Work> {
    let nowhere = Output::claim(Path::new("/dev/null"), Content::Own(Format::Trace), Replace::OwnKind)?;
    let tracing = Tracing { file: TraceFile::new(nowhere, String::new()), everyone: false, explained: false };
    Ok(ticking(warmed_up("maze5", "xcs", population)?, Some(tracing)))
}

fn in_memory(text: String) -> Result<Run> {
    Run::load(&Registry::default().source("bench", text.into())?, &Options::default())
}

fn saving(population: u64) -> Result<Work> {
    let run = warmed_up("maze5", "xcs", population)?;
    Ok(Box::new(move || {
        let text = Save::write(&run.brief, &run.sim)?;
        Ok(in_memory(text)?.sim.metric("rules").unwrap_or(1.0) as u64)
    }))
}

fn importing(tiles: u64) -> Result<Work> {
    let side = tiles.isqrt();
    let mut random = fastrand::Rng::with_seed(0);
    let mut row =
        |_| (0..side).map(|_| if random.u8(..4) == 0 { 'O' } else { '.' }).chain(['\n']).collect::<String>();
    let text = (0..side).map(&mut row).collect::<String>().replacen('.', "F", 1);
    Ok(Box::new(move || in_memory(text.clone()).map(|_| side * side)))
}

/// The `random` mind in a room with a key, a door, lava and a goal.
fn wandering(tiles: u64) -> Result<Work> {
    let side = tiles.isqrt().max(6) as usize;
    let mut map = vec![format!("{:.<side$}", "...#"); side];
    map[0] = format!("{:.<side$}", "@..#.G");
    map[side / 2] = format!("{:.<side$}", "k..D.~");
    let text = format!(
        r#"(format: "animat-world", version: 1, kind: "grid", minds: {{"agent": "random"}}, setup: (map: {map:?},
        legend: {{'#': "wall", '@': "start", 'k': "key", 'D': "door", '~': "lava", 'G': "goal"}},
        rules: ["on wall: block", "on key: take", "on door if has key: remove", "on door: block",
            "on lava: reward -100, end", "on goal: reward 100, end"]))"#
    );
    Ok(ticking(in_memory(text)?, None))
}

/// Reads a table of 50 columns, of which three decide the class, and makes a model of it with XCS.
fn classifying(rows: u64) -> Result<Work> {
    let mut random = fastrand::Rng::with_seed(0);
    let header: String = (0..50).map(|column| format!("c{column},")).collect();
    let mut row = |_| {
        let cells = [(); 50].map(|()| random.u32(..1000));
        format!("{},{}\n", cells.map(|cell| cell.to_string()).join(","), cells[0] + cells[1] > 2 * cells[2])
    };
    let text = header + "kind\n" + &(0..rows).map(&mut row).collect::<String>();
    let source = Registry::default().source("bench", text.into())?;
    let columns = Columns { target: "kind".into(), ..Columns::default() };
    Ok(Box::new(move || {
        let options = Options::default();
        let study = Study::new(&source, source.as_table(&columns)?, &options)?;
        study.run(Wanted::Model, &|_| ControlFlow::Continue(())).map(|_| rows)
    }))
}

/// A lattice of corridors, with the autopilot and four fuzzy ghosts.
fn playing(tiles: u64) -> Result<Work> {
    let side = tiles.isqrt() | 1;
    let is_wall = |x: u64, y: u64| {
        x.is_multiple_of(side - 1) || y.is_multiple_of(side - 1) || (x | y).is_multiple_of(2)
    };
    let row = |y| (0..side).map(move |x| if is_wall(x, y) { '%' } else { '.' }).chain(['\n']);
    let mut text = (0..side).flat_map(row).collect::<String>().replacen('.', "G", 4);
    text.rfind('.').into_iter().for_each(|last| text.replace_range(last..=last, "P"));
    Ok(ticking(in_memory(text)?, None))
}

/// Between random places, among city blocks.
fn walking(mind: &str, tiles: u64) -> Result<Work> {
    let side = tiles.isqrt();
    let row = |y| (0..side).map(move |x| if x % 16 < 10 && y % 16 < 10 { '@' } else { '.' }).chain(['\n']);
    let rows: String = (0..side).flat_map(row).collect();
    let text = format!("type octile\nheight {side}\nwidth {side}\nmap\n{rows}");
    let source = Registry::default().source("bench", text.into())?;
    Ok(ticking(Run::load(&source, &Options { minds: vec![mind.into()], ..Options::default() })?, None))
}

/// All that a press of the key costs, but for drawing.
fn stepping_back(world: &str, options: &Options, ticks: u64) -> Result<Work> {
    let folder = tempfile::tempdir().map_err(Error::new)?;
    let mut workbench = Workbench::new(Registry::default(), Home(folder.path().to_owned()), 256 << 20);
    workbench.open(world, options, None)?;
    let mut visit = move |tick: u64| {
        let _lives_as_long = &folder;
        workbench.obey(Order::Ask(Request::Goto(tick)));
        while !workbench.is_idle() {
            workbench.work();
        }
        workbench.update();
    };
    visit(ticks);
    // The cost depends on how far back the last checkpoint is, so the steps are spread out.
    let mut targets =
        (1..ticks / 10).step_by(1 + ticks.min(100_000) as usize / 1000).map(move |back| ticks - back).cycle();
    Ok(Box::new(move || Ok(targets.next().map(&mut visit).map_or(0, |()| 1))))
}
