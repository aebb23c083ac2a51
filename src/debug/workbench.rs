//! The simulation's side of the screen: the world that is open, if any, and news of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::driver::DriverSpec;
use super::host::{Draft, Feeds, Host, ViewerId};
use super::{Notice, Reply, Request, View, autosave};
use crate::catalog::{Options, Registry, Source};
use crate::engine::{Error, Result, counted};
use crate::store::{Format, Home, refuse_streams};

/// The longest that a key waits for the simulation, besides one tick.
pub(super) const SLICE: Duration = Duration::from_millis(10);

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Ask(Request),
    /// Autosaves the open world, and opens another.
    Open(String),
    /// The same for a built-in world, with the focus on an agent.
    Visit {
        world: String,
        agent: String,
    },
    /// Finds or makes the file that `:source` is to edit.
    Draft(String),
    /// That file has been edited.
    Adopt(Draft),
    /// In a shared world: goes back to the present.
    Live,
    /// In a shared world: takes the named player, or else oneself, out of it for good.
    Release(String),
    /// Autosaves the open world, and closes it.
    Close,
    /// Autosaves, and leaves if that worked.
    Quit,
    /// Tries to autosave, and leaves anyway.
    Abandon,
}

/// All that the screen needs to know since the last update.
#[derive(Default)]
pub struct Update {
    /// Absent while no world is open.
    pub view: Option<Arc<View>>,
    /// Whether the view is of a world that has just been opened.
    pub is_new_world: bool,
    pub notice: Option<Notice>,
    pub reply: Option<Reply>,
    /// A file to open in the editor.
    pub draft: Option<Draft>,
    /// Present when it is time to leave, with what was lost if anything was.
    pub exit: Option<Result<Parting>>,
}

impl Update {
    /// Puts a warning before whatever else there is to say.
    pub fn warn(&mut self, warning: &str) {
        let rest = self.notice.take().map(|notice| notice.text).unwrap_or_default();
        let text = if rest.contains(warning) { rest } else { format!("{warning}. {rest}") };
        self.notice = Some(Notice::trouble(&text.trim_end()));
    }
}

/// How a workbench was left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Parting {
    Autosaved,
    /// The world was an outside one, so this autosave holds only its mind.
    MindSaved(PathBuf),
    /// No world was open, or it had no stored form.
    NothingSaved,
}

/// One person's own host.
pub struct Workbench {
    registry: Registry,
    home: Home,
    /// The memory for history, in bytes.
    budget: usize,
    open: Option<(Host, ViewerId)>,
    news: Update,
}

impl Workbench {
    pub fn new(registry: Registry, home: Home, budget: usize) -> Self {
        registry.console().show_on_screen();
        Self { registry, home, budget, open: None, news: Update::default() }
    }

    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    pub fn open(&mut self, wanted: &str, options: &Options, driver: Option<&DriverSpec>) -> Result<()> {
        self.open_source(&self.registry.find_world(wanted)?, options, driver)
    }

    /// Opens the newest autosave that can be read, and tells of any newer one that cannot.
    pub fn resume(&mut self) -> Result<()> {
        let mut faults = Vec::new();
        for path in autosave::newest_first(&self.home) {
            let opened = self.registry.read(&path).and_then(|source| match source.format() {
                Some(Format::Save) => self.open_source(&source, &Options::default(), None),
                _ => Err(source.locate(Error::new("it is empty, or no save"))),
            });
            match (opened, faults.first()) {
                (Err(fault), _) => faults.push(fault),
                (Ok(()), None) => return Ok(()),
                (Ok(()), Some(newest)) => {
                    let passed = counted(faults.len() as u64, "autosave");
                    let said = format!(
                        "Passed over {passed} (damaged, or not for this program), and opened the one before. {newest}"
                    );
                    self.news.notice =
                        self.open.as_mut().and_then(|(host, viewer)| host.take_notice(*viewer));
                    self.news.warn(&said);
                    return Ok(());
                }
            }
        }
        Err(match faults.first() {
            Some(newest) => Error::new(format!("no autosave can be opened; the newest is {newest}")),
            None => Error::new("there is no autosave here yet").in_file(self.home.autosaves().display()),
        })
    }

    fn open_source(&mut self, source: &Source, options: &Options, driver: Option<&DriverSpec>) -> Result<()> {
        let console = self.registry.console();
        let written = console.written();
        // The screen may never open, so what an environment printed as it failed must be in the error.
        let explained = |error: Error| match console.written() > written {
            true => error.followed_by(&format!("; it last printed: {}", console.last_line())),
            false => error,
        };
        let mut host = Host::open(source, options, &self.home, self.budget).map_err(explained)?;
        let viewer = host.join();
        self.put_away()?;
        driver.map(|spec| host.attach(spec)).transpose()?;
        self.open = Some((host, viewer));
        self.news.is_new_world = true;
        Ok(())
    }

    fn reopen(&mut self, path: &Path, options: &Options) -> Result<()> {
        self.open_source(&self.registry.read(path)?, options, None)?;
        self.news.notice = Some(Notice::plain(format!("This is a new run of {}.", path.display())));
        Ok(())
    }

    fn put_away(&mut self) -> Result<Parting> {
        let Some((host, _)) = &mut self.open else { return Ok(Parting::NothingSaved) };
        host.put_away()?;
        let parting = if host.can_autosave() { Parting::Autosaved } else { Parting::NothingSaved };
        let parting = host.autosaved_mind().map_or(parting, Parting::MindSaved);
        self.open = None;
        self.registry.console().clear();
        Ok(parting)
    }

    pub fn obey(&mut self, order: Order) {
        let done = match order {
            Order::Ask(request) => match &mut self.open {
                Some((host, viewer)) => host.handle(*viewer, request),
                None => Err(Error::new("open a world first")),
            },
            Order::Open(wanted) => {
                refuse_streams(wanted.as_ref()).and_then(|()| self.open(&wanted, &Options::default(), None))
            }
            Order::Visit { world, agent } => {
                self.open(&world, &Options { agent: Some(agent), ..Options::default() }, None)
            }
            Order::Draft(wanted) => match &mut self.open {
                Some((host, viewer)) => {
                    host.draft(*viewer, &wanted).map(|draft| self.news.draft = Some(draft))
                }
                None => Err(Error::new("open a world first")),
            },
            Order::Adopt(draft) if draft.is_unchanged() => {
                let text = format!("{} is not changed, so the run goes on as it was.", draft.path.display());
                self.news.notice = Some(Notice::plain(text));
                Ok(())
            }
            Order::Adopt(Draft { feeds: Feeds::Mind(path), .. }) => {
                return self.obey(Order::Ask(Request::Rebuild(path)));
            }
            Order::Adopt(Draft { path, feeds: Feeds::World(options), .. }) => self.reopen(&path, &options),
            Order::Live | Order::Release(_) => {
                Err(Error::new("this world is not shared; `animat serve` shares one"))
            }
            Order::Close => self.put_away().map(drop),
            Order::Quit => {
                (self.put_away().map(|parting| self.news.exit = Some(Ok(parting)))).map_err(|error| {
                    Error::new(format!("{error}. `:save PATH` saves elsewhere, and `:quit!` leaves anyway."))
                })
            }
            Order::Abandon => {
                self.news.exit = Some(self.put_away());
                self.open = None;
                Ok(())
            }
        };
        if let Err(error) = done {
            self.news.notice = Some(Notice::trouble(&error));
        }
    }

    /// When [`work`](Self::work) next has something to do.
    pub fn next_due(&self) -> Option<Instant> {
        self.open.as_ref()?.0.next_due()
    }

    /// Does a slice of whatever is due. Returns whether the view may have changed.
    pub fn work(&mut self) -> bool {
        self.open.as_mut().is_some_and(|(host, _)| host.work(Instant::now() + SLICE))
    }

    /// Lets a view take any time over the last ticks, so that it is the same on any machine.
    #[cfg(test)]
    pub fn take_time(&mut self) {
        self.open.iter_mut().for_each(|(host, _)| host.watch_time = Duration::from_secs(60));
    }

    pub fn is_idle(&self) -> bool {
        self.open.as_ref().is_none_or(|(host, _)| host.is_idle())
    }

    pub fn has_notice(&self) -> bool {
        self.open.as_ref().is_some_and(|(host, viewer)| host.has_notice(*viewer))
    }

    pub fn update(&mut self) -> Update {
        let mut news = std::mem::take(&mut self.news);
        if let Some((host, viewer)) = &mut self.open {
            news.notice = news.notice.or(host.take_notice(*viewer));
            news.reply = host.take_reply(*viewer);
            news.view = Some(Arc::new(host.view(*viewer)));
        }
        news
    }
}
