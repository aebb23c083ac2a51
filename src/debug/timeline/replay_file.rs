//! Replay files: a few checkpoints and the inputs, beside an autosave or a demonstration.
//!
//! They are disposable. Replay needs the very algorithms that made the run, so another version of
//! the program refuses them, and nothing that a person keeps depends on them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Branch, Edit, Entry, Input, Record, Timeline, Tracked};
use crate::catalog::{Registry, restore_group, restore_simulation};
use crate::engine::{AgentId, Curves, Error, Excerpt, MAX_COUNT, Move, Result, Simulation};
use crate::store::{Brief, Format, SavedMind, SavedSimulation};

const PROGRAM: &str = env!("CARGO_PKG_VERSION");
/// Beyond the origin and the nearest, checkpoints are written only up to this much memory.
const CHECKPOINT_BYTES: usize = 4 << 20;

/// History, cut loose from its timeline so that another thread can write it.
pub struct Replay {
    pub brief: Brief,
    branches: Vec<Branch>,
    current: usize,
    /// The tick to open at.
    pub tick: u64,
    frozen: bool,
    /// The hash of the autosave that it belongs to.
    pub state_hash: Option<String>,
}

#[derive(Deserialize)]
struct StoredReplay<'a> {
    #[serde(borrow)]
    checkpoints: Vec<(bool, SavedSimulation<'a>)>,
    #[serde(borrow)]
    entries: Vec<(u64, StoredInput<'a>)>,
    outline: Outline,
}

#[derive(Serialize, Deserialize)]
struct Outline {
    program: String,
    brief: Brief,
    current: usize,
    tick: u64,
    frozen: bool,
    state_hash: Option<String>,
    branches: Vec<StoredBranch>,
}

#[derive(Deserialize)]
enum StoredInput<'a> {
    Move(Move, Option<(PathBuf, String)>),
    Edit(Edit),
    Minds(#[serde(borrow)] Vec<SavedMind<'a>>),
}

/// Entries and checkpoints are given by position, since branches share them.
#[derive(Serialize, Deserialize)]
struct StoredBranch {
    number: u32,
    fork: Option<(u32, u64)>,
    log: Vec<usize>,
    checkpoints: Vec<usize>,
    end: u64,
    hits: Vec<u64>,
    curves: Curves,
}

impl Timeline {
    /// Every branch, to come back to the present with.
    pub fn replay(&self, brief: Brief) -> Replay {
        let tick = self.now.tick();
        let mut branches = self.branches.clone();
        let branch = &mut branches[self.current];
        if self.is_at_end() {
            branch.curves = self.now.curves().clone();
        }
        let nearest = branch.checkpoint_for(tick.saturating_sub(1));
        let spare = CHECKPOINT_BYTES / self.now.bytes();
        let stride = (branch.checkpoints.len() / spare.max(1)).max(1);
        let wanted =
            |index: usize| index == 0 || index == nearest || (spare > 0 && index.is_multiple_of(stride));
        let kept: Vec<_> = (0..)
            .zip(&branch.checkpoints)
            .filter(|(index, _)| wanted(*index))
            .map(|(_, sim)| sim.clone())
            .collect();
        for branch in &mut branches {
            branch.checkpoints.retain(|sim| kept.iter().any(|kept| Arc::ptr_eq(sim, kept)));
        }
        Replay {
            brief,
            branches,
            current: self.current,
            tick,
            frozen: self.now.is_frozen(),
            state_hash: None,
        }
    }

    /// The present branch from `tick` on, to be watched again. Acting in it retracts nothing.
    pub fn replay_from(&self, tick: u64, brief: Brief) -> Replay {
        let branch = self.branch();
        let checkpoint = Arc::clone(&branch.checkpoints[branch.checkpoint_for(tick)]);
        let unrecorded = |entry: &Arc<Entry>| match &entry.input {
            Input::Move(driven, _) => {
                Arc::new(Entry { tick: entry.tick, input: Input::Move(driven.clone(), None) })
            }
            _ => Arc::clone(entry),
        };
        let log = branch.log.iter().filter(|entry| entry.tick >= checkpoint.tick()).map(unrecorded).collect();
        let tick = tick.max(checkpoint.tick());
        let frozen = checkpoint.is_frozen();
        let (hits, curves) = Default::default();
        let only = Branch {
            number: 1,
            fork: None,
            log,
            checkpoints: vec![checkpoint],
            end: branch.end,
            hits,
            events: Default::default(),
            curves,
        };
        Replay { brief, branches: vec![only], current: 0, tick, frozen, state_hash: None }
    }
}

fn ron(value: &impl Serialize) -> Result<String> {
    ron::to_string(value).map_err(Error::new)
}

/// Numbers shared things in the order in which they are first met.
struct Numbering<'a, T> {
    positions: BTreeMap<usize, usize>,
    items: Vec<&'a T>,
}

impl<'a, T> Numbering<'a, T> {
    fn new() -> Self {
        Self { positions: BTreeMap::new(), items: Vec::new() }
    }

    fn position(&mut self, item: &'a Arc<T>) -> usize {
        *self.positions.entry(Arc::as_ptr(item).addr()).or_insert_with(|| {
            self.items.push(item);
            self.items.len() - 1
        })
    }
}

fn write_entry(Entry { tick, input }: &Entry) -> Result<String> {
    let input = match input {
        Input::Move(driven, record) => {
            let record = record.as_ref().and_then(|record| Some((record.file.to_str()?, &record.line)));
            format!("Move({}, {})", ron(driven)?, ron(&record)?)
        }
        Input::Edit(edit) => format!("Edit({})", ron(edit)?),
        Input::Minds(groups) => {
            format!("Minds([{}])", groups.iter().map(SavedMind::write).collect::<Result<Vec<_>>>()?.join(","))
        }
    };
    Ok(format!("({tick}, {input}),\n"))
}

fn read_entry<'a>(
    registry: &Registry,
    file: Excerpt<'a>,
    (tick, input): (u64, StoredInput<'a>),
    sim: &Simulation,
) -> Result<Arc<Entry>> {
    let input = match input {
        StoredInput::Move(mut driven, record) if driven.action.fits(sim.role(sim.known(driven.agent)?)) => {
            driven.reasons.iter_mut().for_each(|reasons| Arc::make_mut(reasons).tidy(sim.role(driven.agent)));
            Input::Move(driven, record.map(|(file, line)| Record { file: file.into(), line }))
        }
        StoredInput::Move(..) => return Err(damaged()),
        StoredInput::Edit(edit) => Input::Edit(edit),
        StoredInput::Minds(minds) if minds.is_sorted_by(|a, b| a.agents.1 == b.agents.0) => {
            let role_of = |agent| sim.known(AgentId(agent)).ok().map(|agent| sim.role(agent));
            Input::Minds(
                minds
                    .iter()
                    .map(|mind| restore_group(registry, file, mind, role_of))
                    .collect::<Result<_>>()?,
            )
        }
        StoredInput::Minds(_) => return Err(damaged()),
    };
    Ok(Arc::new(Entry { tick, input }))
}

fn damaged() -> Error {
    Error::new("the replay file is damaged")
}

fn pick<T: Clone>(positions: &[usize], items: &[T]) -> Result<Vec<T>> {
    positions.iter().map(|&position| items.get(position).cloned().ok_or_else(damaged)).collect()
}

fn is_same_world(a: &Simulation, b: &Simulation) -> bool {
    a.world().roles() == b.world().roles() && a.bodies() == b.bodies()
}

impl Replay {
    /// Whether every world and mind in it has a stored form.
    pub fn can_be_stored(&self) -> bool {
        let has_storage = |entry: &Arc<Entry>| match &entry.input {
            Input::Minds(groups) => groups.iter().all(|group| group.mind.as_storage().is_some()),
            _ => true,
        };
        self.branches.iter().all(|branch| {
            // A save of an outside environment cannot be stepped, so its history could not be replayed.
            branch.checkpoints.iter().all(|sim| sim.check_storage().is_ok() && !sim.world().is_recorded())
                && branch.log.iter().all(has_storage)
        })
    }

    pub fn write(&self) -> Result<String> {
        let mut entries = Numbering::new();
        let mut checkpoints = Numbering::new();
        let branches = self.branches.iter().map(|branch| StoredBranch {
            number: branch.number,
            fork: branch.fork,
            log: branch.log.iter().map(|entry| entries.position(entry)).collect(),
            checkpoints: branch.checkpoints.iter().map(|sim| checkpoints.position(sim)).collect(),
            end: branch.end,
            hits: branch.hits.iter().copied().collect(),
            curves: branch.curves.clone(),
        });
        let Self { current, tick, frozen, .. } = *self;
        let program = PROGRAM.to_owned();
        let brief = self.brief.clone();
        let state_hash = self.state_hash.clone();
        let outline = ron(&Outline {
            program,
            brief,
            current,
            tick,
            frozen,
            state_hash,
            branches: branches.collect(),
        })?;
        let checkpoint =
            |sim: &Tracked| Ok(format!("({}, {}),\n", sim.is_frozen(), SavedSimulation::write(sim)?));
        let checkpoints: String = checkpoints.items.into_iter().map(checkpoint).collect::<Result<_>>()?;
        let entries: String = entries.items.into_iter().map(write_entry).collect::<Result<_>>()?;
        let format = Format::Replay.name();
        let version = Format::Replay.version();
        Ok(format!(
            "(\nformat: \"{format}\",\nversion: {version},\noutline: {outline},\nentries: [\n{entries}],\ncheckpoints: [\n{checkpoints}],\n)\n"
        ))
    }

    /// Whether learning was stopped. A file of any version tells this, even if its history is of no use.
    pub fn was_frozen(text: &str) -> bool {
        #[derive(Deserialize)]
        struct File {
            outline: Switch,
        }
        #[derive(Deserialize)]
        struct Switch {
            frozen: bool,
        }
        Excerpt::new(text).parse::<File>().is_ok_and(|file| file.outline.frozen)
    }

    pub fn read(registry: &Registry, text: &str) -> Result<Self> {
        let file = Excerpt::new(text);
        let StoredReplay { checkpoints, entries, outline } = file.parse()?;
        let Outline { program, brief, current, tick, frozen, state_hash, branches } = outline;
        if program != PROGRAM {
            return Err(Error::new(format!(
                "only animat {program}, which made this replay file, can replay it"
            )));
        }
        let checkpoint = |(frozen, saved)| {
            let mut sim = restore_simulation(registry, file, saved)?;
            sim.freeze(frozen);
            Ok(Arc::new(Tracked::new(sim)))
        };
        let checkpoints: Vec<_> = checkpoints.into_iter().map(checkpoint).collect::<Result<_>>()?;
        let origin = checkpoints
            .first()
            .filter(|first| checkpoints.iter().all(|sim| is_same_world(sim, first)))
            .ok_or_else(damaged)?;
        let entries: Vec<_> = entries
            .into_iter()
            .map(|entry| read_entry(registry, file, entry, origin))
            .collect::<Result<_>>()?;
        let branch = |StoredBranch { number, fork, log, checkpoints: positions, end, hits, curves }| {
            let log = pick(&log, &entries)?;
            let checkpoints = pick(&positions, &checkpoints)?;
            let sound = positions.first() == Some(&0)
                && checkpoints.is_sorted_by(|a, b| a.tick() < b.tick())
                && checkpoints.iter().all(|sim| sim.tick() <= end)
                && log.is_sorted_by_key(|entry| entry.tick)
                && end <= MAX_COUNT
                && number < u32::MAX / 2;
            let branch = Branch {
                number,
                fork,
                log: log.into(),
                checkpoints,
                end,
                hits: hits.into_iter().collect(),
                events: Default::default(),
                curves,
            };
            if sound { Ok(branch) } else { Err(damaged()) }
        };
        let branches: Vec<Branch> = branches.into_iter().map(branch).collect::<Result<_>>()?;
        branches
            .get(current)
            .filter(|branch| (origin.tick()..=branch.end).contains(&tick))
            .ok_or_else(damaged)?;
        Ok(Self { brief, branches, current, tick, frozen, state_hash })
    }

    /// The timeline, at the autosave's state if one is given and else at the origin.
    pub fn into_timeline(self, autosaved: Option<Simulation>, budget: usize) -> Result<Timeline> {
        let branch = &self.branches[self.current];
        let mut now = Tracked::clone(&branch.checkpoints[0]);
        match autosaved {
            Some(sim)
                if sim.tick() == self.tick
                    && is_same_world(&sim, &now)
                    && Some(sim.state_hash()?) == self.state_hash =>
            {
                now = Tracked::new(sim);
                now.freeze(self.frozen);
            }
            Some(_) => return Err(Error::new("the replay file belongs to another state")),
            None => branch.apply_edits(&mut now),
        }
        Ok(Timeline::with_branches(self.branches, self.current, now, budget))
    }
}
