//! Sends keys, pastes and clicks to whatever should have them.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::app::{App, InputMode};
use super::commands::{self, Command, Scope};
use super::keymap::Chord;
use super::panes::{self, Pane, Target};
use super::picker::{Outcome, Pick};
use super::split_keys::Verdict;
use super::widgets::list::Nav;
use crate::debug::{Order, Request};
use crate::engine::{Error, Result};

impl App {
    pub fn handle(&mut self, event: &Event) {
        let done = match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.press(*key),
            Event::Mouse(mouse) => self.point(*mouse),
            Event::Paste(text) if self.line.is_open() => {
                self.line.paste(text);
                Ok(())
            }
            Event::Paste(_) => Err(Error::new("pasted text is not taken as keys; open the `:` line first")),
            _ => Ok(()),
        };
        self.report(done);
    }

    fn press(&mut self, key: KeyEvent) -> Result<()> {
        match self.split_keys.judge(key) {
            Verdict::Real => self.line.forget_escape(),
            Verdict::Introducer => {
                self.line.undo_escape();
                return Ok(());
            }
            Verdict::Swallowed => return Ok(()),
        }
        self.notice = None;
        let chord = Chord::from(key);
        if self.line.is_open() && chord != (Chord { code: KeyCode::Char('z'), control: true }) {
            let entered = self.line.press(key, |typed| {
                super::completion::candidates(typed, self.view.as_deref(), self.home.as_ref(), &self.registry)
            });
            return entered.map_or(Ok(()), |line| self.run_line(&line));
        }
        if let Some(picker) = &mut self.picker {
            let outcome = picker.press(key);
            return self.leave_picker(outcome);
        }
        if let Some(offer) = self.picked_offer(chord) {
            self.popup = None;
            return self.ask(Request::Adopt(offer));
        }
        // An open popup takes the keys that scroll it, even from a driver. Most others close it and go on.
        let scrolls = self
            .keymap
            .commands(chord)
            .find(|command| command.scope == Scope::Moving && self.popup.is_some());
        let command = scrolls.or_else(|| self.command_for(chord));
        if scrolls.is_none()
            && command.is_none_or(|command| !["help", "dismiss", "interrupt"].contains(&command.name))
        {
            self.popup = None;
        }
        match (command, chord.code) {
            (Some(command), _) => (command.run)(self, ""),
            (None, KeyCode::Char(digit @ '1'..='9')) if !chord.control => {
                self.take_numbered(digit as usize - '1' as usize)
            }
            _ => Ok(()),
        }
    }

    /// The position of the rule that a digit picks, while a popup offers some.
    fn picked_offer(&self, chord: Chord) -> Option<usize> {
        let Chord { code: KeyCode::Char(digit @ '1'..='9'), control: false } = chord else { return None };
        Some(digit as usize - '1' as usize)
            .filter(|&offer| self.popup.as_ref().is_some_and(|it| offer < it.offered()))
    }

    fn leave_picker(&mut self, outcome: Outcome) -> Result<()> {
        self.picker.take_if(|_| !matches!(outcome, Outcome::Open));
        match outcome {
            Outcome::Open | Outcome::Closed => Ok(()),
            Outcome::Picked(Pick::Agent(agent)) => self.ask(Request::Focus(agent)),
            Outcome::Picked(Pick::World(name)) => self.order(Order::Open(name)),
            Outcome::Picked(Pick::Trip(action)) => self.ask(Request::Drive(action)),
            Outcome::Picked(Pick::Command(name)) if commands::named(name)?.check("").is_ok() => {
                self.run_line(name)
            }
            Outcome::Picked(Pick::Command(name)) => {
                self.line.open(&format!("{name} "));
                Ok(())
            }
        }
    }

    /// The command that a key runs just now.
    pub fn command_for(&self, chord: Chord) -> Option<&'static Command> {
        self.keymap.commands(chord).find(|command| command.scope.applies(self))
    }

    pub fn run_line(&mut self, line: &str) -> Result<()> {
        let (name, argument) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        if name.is_empty() {
            return Ok(());
        }
        let command = commands::named(name)?;
        command.check(argument.trim())?;
        (command.run)(self, argument.trim())
    }

    fn take_numbered(&mut self, index: usize) -> Result<()> {
        let Some(view) = &self.view else { return Ok(()) };
        match self.mode() {
            Some(InputMode::Edit) => commands::paint(self, index),
            Some(InputMode::Drive) => {
                let choice = view.sim.role(view.focus).choices().nth(index);
                choice.map_or(Ok(()), |choice| self.ask(Request::Drive(choice.into())))
            }
            _ if view.blind.is_some() => Ok(()),
            _ => {
                let pane =
                    Pane::numbered(view).into_iter().nth(index).filter(|pane| Pane::all(view).contains(pane));
                let take_over = self.keymap.how("take-over");
                let missing = || {
                    Error::new(format!(
                        "there is no such pane; to act with the digits, `{take_over}` takes over"
                    ))
                };
                self.panes.show(pane.ok_or_else(missing)?);
                Ok(())
            }
        }
    }

    /// Moves within whatever is in front: a popup, the start page, or the focused pane.
    pub fn navigate(&mut self, nav: Nav) -> Result<()> {
        let slider = self.view.as_ref().and_then(|view| self.panes.focused_prose(view)?.slider.clone());
        if let (None, Some(slider), Nav::Left | Nav::Right) = (&self.popup, slider, nav) {
            let tenths = (slider.value * 10.0).round() + if nav == Nav::Right { 1.0 } else { -1.0 };
            return self.ask(Request::Set(format!(
                "mind.{}={}",
                slider.param,
                tenths.clamp(0.0, 10.0) / 10.0
            )));
        }
        match (&mut self.popup, &self.view) {
            _ if self.picker.is_some() => self.picker.iter_mut().for_each(|picker| picker.scroll(nav)),
            (Some(popup), _) => popup.scroll.scroll(nav),
            (None, None) => self.start.navigate(nav),
            (None, Some(view)) => self.panes.navigate(&self.panes.focus.clone(), nav, view),
        }
        Ok(())
    }

    fn point(&mut self, mouse: MouseEvent) -> Result<()> {
        let at = Position::new(mouse.column, mouse.row);
        let target = self.targets.iter().rev().find(|(area, _)| area.contains(at)).cloned();
        let wheel = match mouse.kind {
            MouseEventKind::ScrollUp => Nav::Up,
            MouseEventKind::ScrollDown => Nav::Down,
            MouseEventKind::Down(MouseButton::Left) => {
                self.notice = None;
                return if self.picker.take().is_some() || self.popup.take().is_some() {
                    Ok(())
                } else {
                    target.map_or(Ok(()), |target| self.click(target, at))
                };
            }
            _ => return Ok(()),
        };
        match (target.filter(|_| self.popup.is_none() && self.picker.is_none()), self.view.clone()) {
            (Some((_, Target::Pane(pane) | Target::Row(pane, _))), Some(view)) => {
                self.panes.navigate(&pane, wheel, &view)
            }
            (Some((_, Target::Map)), Some(view)) => self.panes.navigate(&Pane::World, wheel, &view),
            _ => return self.navigate(wheel),
        }
        Ok(())
    }

    fn click(&mut self, (area, target): (ratatui::layout::Rect, Target), at: Position) -> Result<()> {
        match target {
            Target::Pane(pane) => self.panes.show(pane),
            Target::Row(pane, row) => self.panes.pick(pane, row),
            Target::StartEntry(index) if self.start.list.selected == index => return commands::choose(self),
            Target::StartEntry(index) => self.start.list.selected = index,
            Target::Timeline => {
                return self.ask(Request::Goto(panes::timeline::tick_at(&self.view()?.span, area, at.x)));
            }
            Target::Map => {
                let view = self.view()?;
                self.panes.show(Pane::World);
                if let Some(agent) = self.panes.map.click(&view, at) {
                    return self.ask(Request::Focus(agent));
                }
            }
        }
        Ok(())
    }
}
