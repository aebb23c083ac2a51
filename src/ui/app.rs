//! The state of one viewer's interface: what is focused, selected and open. The simulation is not here.

use std::sync::Arc;

use ratatui::layout::Rect;

use super::command_line::CommandLine;
use super::panes::{Pane, Panes, Target, away};
use super::picker::Picker;
use super::popup::{Popup, Topic};
use super::split_keys::SplitKeys;
use super::start_page::StartPage;
use super::tour::STOPS;
use super::{Keymap, Theme};
use crate::catalog::Registry;
use crate::debug::{Draft, Driving, Notice, Order, Parting, Reply, Request, Rights, Update, View};
use crate::engine::{ActionSpec, Compass, Error, Result};
use crate::store::Home;

/// What the keys do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputMode {
    Watch,
    Drive,
    Edit,
}

/// What the interface wants of the terminal.
#[derive(Clone, Debug, PartialEq)]
pub enum Wish {
    /// To open a file in the editor.
    Edit(Draft),
    Suspend,
    Repaint,
    Mouse(bool),
}

pub struct App {
    pub theme: Theme,
    pub keymap: Keymap,
    /// Absent for a guest of a shared world, for whom no file may be read or listed.
    pub home: Option<Home>,
    pub registry: Registry,
    /// Absent on the start page.
    pub view: Option<Arc<View>>,
    pub start: StartPage,
    pub panes: Panes,
    pub line: CommandLine,
    pub popup: Option<Popup>,
    /// While it is open, it has the keys.
    pub picker: Option<Picker>,
    pub notice: Option<Notice>,
    pub split_keys: SplitKeys,
    /// Whether the arrows are directions, for a role that has other uses for them too.
    pub roams: bool,
    /// The stop that the guided tour is at.
    pub tour: Option<usize>,
    /// Later ones lie on top.
    pub targets: Vec<(Rect, Target)>,
    /// To be sent to the workbench.
    pub orders: Vec<Order>,
    pub wishes: Vec<Wish>,
}

impl App {
    pub fn new(theme: Theme, keymap: Keymap, home: Option<Home>, registry: Registry) -> Self {
        Self {
            theme,
            keymap,
            view: None,
            start: home.as_ref().map(|home| StartPage::new(home, &registry)).unwrap_or_default(),
            home,
            registry,
            panes: Panes::default(),
            line: CommandLine::default(),
            popup: None,
            picker: None,
            notice: None,
            split_keys: SplitKeys::default(),
            roams: false,
            tour: None,
            targets: Vec::new(),
            orders: Vec::new(),
            wishes: Vec::new(),
        }
    }

    /// Takes in news from the workbench. Returns how to exit, if it is time to.
    pub fn receive(&mut self, update: Update) -> Option<Result<Parting>> {
        if update.is_new_world {
            self.panes = Panes::default();
            self.popup = None;
            self.roams = false;
            self.tour.into_iter().for_each(|stop| self.panes.show(STOPS[stop].pane.clone()));
            if update.view.as_deref().is_some_and(away::has_news) {
                self.panes.show(Pane::Away);
            }
        }
        if self.view.is_some() && update.view.is_none() && update.exit.is_none() {
            self.start =
                self.home.as_ref().map(|home| StartPage::new(home, &self.registry)).unwrap_or_default();
            self.tour = None;
        }
        if update.exit.is_none() {
            self.view = update.view;
        }
        if let Some(view) = &self.view {
            self.panes.follow(view);
        }
        let notice =
            update.notice.map(|notice| if self.is_shared() { self.with_keys(notice) } else { notice });
        self.notice = notice.or(self.notice.take());
        match update.reply {
            Some(Reply::Text { title, paragraphs }) => {
                self.popup = Some(Popup::on(Topic::Text { title, paragraphs }))
            }
            Some(Reply::Printed { title, lines }) => {
                self.popup = Some(Popup::on(Topic::Printed { title, lines }))
            }
            Some(Reply::Compared(comparison)) => self.popup = Some(Popup::on(Topic::Comparison(comparison))),
            Some(Reply::Offers(offers)) => self.popup = Some(Popup::on(Topic::Offers(offers))),
            Some(Reply::Agents(rows)) => self.picker = Some(Picker::of_agents(rows)),
            None => {}
        }
        self.wishes.extend(update.draft.map(Wish::Edit));
        update.exit
    }

    pub fn view(&self) -> Result<Arc<View>> {
        self.view.clone().ok_or_else(|| Error::new("open a world first"))
    }

    /// A host names commands, since only the interface knows their keys.
    fn with_keys(&self, mut notice: Notice) -> Notice {
        for command in ["live", "players", "away", "take-over", "go", "back"] {
            notice.text =
                notice.text.replace(&format!("`:{command}`"), &format!("`{}`", self.keymap.how(command)));
        }
        notice
    }

    pub fn is_shared(&self) -> bool {
        self.view.as_ref().is_some_and(|view| view.shared.is_some())
    }

    /// Whether the present of a shared world is on screen.
    pub fn is_live(&self) -> bool {
        self.view.as_ref().is_some_and(|view| view.is_live())
    }

    /// Whether this viewer may pause and edit what is on screen.
    pub fn is_in_charge(&self) -> bool {
        let rights = self.view.as_ref().and_then(|view| view.shared.as_ref()).map(|shared| shared.rights);
        !self.is_live() || rights == Some(Rights::Owner)
    }

    pub fn mode(&self) -> Option<InputMode> {
        Some(match self.view.as_ref()?.driving {
            _ if self.panes.map.cursor.is_some() => InputMode::Edit,
            Driving::Person => InputMode::Drive,
            Driving::Mind | Driving::Program | Driving::SomeoneElse => InputMode::Watch,
        })
    }

    /// Whether the focus agent's arrows can be either its own actions or directions.
    pub fn can_roam(&self) -> bool {
        self.view.as_ref().map(|view| &view.sim.role(view.focus).actions).is_some_and(|actions| {
            actions.iter().any(|it| it.arrow().is_some()) && actions.iter().any(|it| it.way().is_some())
        })
    }

    /// The direction of the key that takes an action just now.
    pub fn key_of(&self, action: &ActionSpec) -> Option<Compass> {
        match (self.can_roam(), self.roams) {
            (false, _) => action.way().or(action.arrow()),
            (true, false) => action.arrow(),
            (true, true) => action.way(),
        }
    }

    /// Starts the tour, goes on with it, or ends it after the last stop.
    pub fn tour_on(&mut self) -> Result<()> {
        Error::unless(!self.is_shared(), "the tour opens other worlds; leave this shared one first")?;
        self.tour = Some(self.tour.map_or(0, |stop| stop + 1)).filter(|&stop| stop < STOPS.len());
        let Some(stop) = self.tour.map(|stop| &STOPS[stop]) else { return Ok(()) };
        self.panes.zoomed = false;
        self.panes.show(stop.pane.clone());
        let Some((world, agent, tick)) = stop.moment else { return Ok(()) };
        self.order(Order::Visit { world: world.into(), agent: agent.into() })?;
        self.ask(Request::Goto(tick))
    }

    /// Returns a result so that a command can end with it.
    pub fn order(&mut self, order: Order) -> Result<()> {
        self.orders.push(order);
        Ok(())
    }

    pub fn ask(&mut self, request: Request) -> Result<()> {
        self.order(Order::Ask(request))
    }

    pub fn wish(&mut self, wish: Wish) -> Result<()> {
        self.wishes.push(wish);
        Ok(())
    }

    pub fn report(&mut self, done: Result<()>) {
        if let Err(error) = done {
            self.notice = Some(Notice::trouble(&error));
        }
    }
}
