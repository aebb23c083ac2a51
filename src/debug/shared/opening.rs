//! Starts a shared world afresh, or brings it back from its folder.

use std::path::{Path, PathBuf};

use super::super::Speed;
use super::super::timeline::{Edit, Replay, Timeline};
use super::keeper::{self, Keeper};
use super::present::Venue;
use super::room::Room;
use super::state::{Change, Ledger, Pace, State};
use crate::catalog::{Options, Registry, Run, Source, restore_group, restore_simulation};
use crate::engine::{AgentId, Error, Excerpt, Group, Place, Result, Setting, Simulation};
use crate::questions::{Avatars, SpareWork};
use crate::store::{Brief, Format, Home, REPLAY_EXTENSION, Save, SavedMind, read_text};

/// The avatars of a city whose file and options give it none.
const USUAL_PLAYERS: u32 = 64;

/// A pupil that made its rules at once would hold up everyone's world, so in a shared one it takes its time.
const FIT_RATE: (&str, &str) = ("fit_rate", "100");

/// What to serve.
pub struct Plan {
    pub name: String,
    pub registry: Registry,
    pub home: Home,
    /// Where it is kept.
    pub folder: PathBuf,
    /// It may be left out for a name that has been served before.
    pub world: Option<String>,
    pub options: Options,
    pub speed: Option<Speed>,
    /// Otherwise it is as it was left.
    pub starts_paused: bool,
    /// The memory for history, in bytes.
    pub budget: usize,
    pub owner: u32,
}

/// How a world came to be open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Opened {
    New,
    Resumed,
    /// It is new, and cannot be saved, for this reason.
    Unsaved(String),
}

fn is_hasty(group: &Group) -> bool {
    let is_pupil = group.mind.ask(&SpareWork).is_some();
    is_pupil && group.mind.params().iter().any(|param| param.name == FIT_RATE.0 && param.value == "0")
}

fn load_with_avatars(source: &Source, options: &Options) -> Result<Run> {
    let is_given = options.settings.iter().any(|setting| setting.key == "world.players");
    // The other options may name the avatars, so the world is first looked at without them.
    let lacks_avatars = || {
        Run::load(source, &Options::default())
            .is_ok_and(|it| it.sim.world().ask(&Avatars).is_some_and(|it| it.is_empty()))
    };
    let mut options = options.clone();
    if source.format() == Some(Format::World) && !is_given && lacks_avatars() {
        let value = USUAL_PLAYERS.to_string();
        options.settings.push(Setting { key: "world.players".into(), value, place: Place::Unknown });
    }
    Run::load(source, &options)
}

impl Plan {
    fn begin(&self) -> Result<(Brief, State)> {
        let missing =
            || Error::new(format!("no world has been served as `{}` yet; say which to serve", self.name));
        let source = self.registry.find_world(self.world.as_deref().ok_or_else(missing)?)?;
        let Run { brief, mut sim, .. } = load_with_avatars(&source, &self.options)?;
        for agent in sim.world().ask(&Avatars).unwrap_or_default() {
            Edit::Presence { agent: AgentId(agent), is_present: false }.apply(&mut sim)?;
        }
        let pupils =
            sim.groups().iter().filter(|group| is_hasty(group)).map(|group| AgentId(group.agents.start));
        for agent in pupils.collect::<Vec<_>>() {
            sim.mind_mut(agent).set(FIT_RATE.0, FIT_RATE.1)?;
        }
        let avatar = sim.world().ask(&Avatars).and_then(|mut avatars| avatars.next());
        let blank =
            avatar.map(|agent| Group { agents: agent..agent + 1, ..sim.group(AgentId(agent)).clone() });
        let pace = Pace { speed: Speed::TicksASecond(sim.pace()), is_paused: false };
        let stored = blank.as_ref().and_then(|blank| SavedMind::write(blank).ok());
        let ledger = Ledger {
            world: source.name,
            pace,
            members: Vec::new(),
            is_frozen: false,
            blank: stored,
            journal: 0,
        };
        Ok((brief, State { timeline: Timeline::new(sim, self.budget), ledger, blank }))
    }

    /// The history that a host left as it stopped, if it leads to this very state.
    fn history(&self, save: &Path, sim: &Simulation) -> Option<Timeline> {
        let text = read_text(&save.with_extension(REPLAY_EXTENSION)).ok()?;
        Replay::read(&self.registry, &text).ok()?.into_timeline(Some(sim.clone()), self.budget).ok()
    }

    fn read_blank(&self, text: &str, sim: &Simulation) -> Result<Group> {
        let text = Excerpt::new(text);
        let avatars = sim.world().ask(&Avatars).unwrap_or_default();
        let role_of = |agent| avatars.contains(&agent).then(|| sim.role(AgentId(agent)));
        let blank = text.parse().and_then(|saved| restore_group(&self.registry, text, &saved, role_of));
        blank.map_err(|error| Error::new(format!("the mind for new players: {}", error.without_place())))
    }

    fn read(&self, path: &Path) -> Result<(Brief, State)> {
        let source = self.registry.read(path)?;
        if source.format() != Some(Format::Save) {
            return Err(source.is_not("a save"));
        }
        let text = Excerpt::new(&source.text);
        let save: Save<'_> = text.parse()?;
        let served = save.served.ok_or_else(|| Error::new("this save is not that of a shared world"))?;
        let ledger: Ledger = text.part(served.trim().get_ron()).parse()?;
        let mut sim = restore_simulation(&self.registry, text, save.simulation)?;
        for (index, member) in ledger.members.iter().enumerate() {
            let is_taken = ledger.members[..index].iter().any(|other| other.agent == member.agent);
            Error::unless(!is_taken && sim.known(member.agent).is_ok(), "the players do not fit the world")?;
        }
        let blank = ledger.blank.as_deref().map(|text| self.read_blank(text, &sim)).transpose()?;
        sim.freeze(ledger.is_frozen);
        let timeline = self.history(path, &sim).unwrap_or_else(|| Timeline::new(sim, self.budget));
        Ok((save.brief, State { timeline, ledger, blank }))
    }

    fn resume(&self, path: &Path) -> Result<(Brief, State)> {
        let (brief, mut state) = self.read(path).map_err(|error| error.in_file(path.display()))?;
        let stem = |world: &str| Path::new(world).file_stem().map(|stem| stem.to_string_lossy().into_owned());
        let began_as = &state.ledger.world;
        if let Some(world) =
            self.world.as_ref().filter(|&it| it != began_as && stem(it).as_ref() != Some(began_as))
        {
            return Err(Error::new(format!(
                "the name `{}` belongs to a world that began as `{began_as}`, not `{world}`; pick another name, or remove {} to lose it",
                self.name,
                self.folder.display()
            )));
        }
        keeper::redo(&self.folder, &mut state);
        let attached: Vec<_> =
            state.ledger.members.iter().filter(|it| it.is_attached).map(|it| it.name.clone()).collect();
        attached.into_iter().try_for_each(|name| state.apply(&Change::Leave(name)))?;
        Ok((brief, state))
    }

    /// The caller must hold the lock on the folder.
    pub fn open(self) -> Result<(Room, Opened)> {
        self.registry.console().show_on_screen();
        keeper::remove_drafts(&self.folder);
        let path = keeper::save_path(&self.folder);
        let is_known = path.symlink_metadata().is_ok();
        let (brief, mut state) = if is_known { self.resume(&path)? } else { self.begin()? };
        state.ledger.pace.speed = self.speed.unwrap_or(state.ledger.pace.speed);
        state.ledger.pace.is_paused |= self.starts_paused;

        let sim = state.timeline.now();
        let is_own = Error::unless(!sim.world().is_recorded(), "its world is in another program");
        let (keeper, opened) = match is_own.and_then(|()| sim.check_storage()) {
            Ok(()) => {
                let mut keeper = Keeper::new(self.folder.clone());
                keeper.save(&brief, &mut state)?;
                (Some(keeper), if is_known { Opened::Resumed } else { Opened::New })
            }
            Err(error) => (None, Opened::Unsaved(error.to_string())),
        };
        let Self { name, registry, home, budget, owner, .. } = self;
        Ok((
            Room::new(Venue { name: name.into(), registry, home, brief, budget, owner }, state, keeper),
            opened,
        ))
    }
}
