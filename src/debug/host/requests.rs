//! Everything that a person can ask of the debugger.

use std::path::{Path, PathBuf};

use super::super::Speed;
use super::super::expression::{Condition, Quantity};
use super::super::questions::{Reply, overview};
use super::super::timeline::{Edit, Input};
use super::jobs::Job;
use super::{Host, Pattern, Player, ViewerId, lessons};
use crate::engine::{Action, AgentId, Error, Place, Result, RuleEdit, RuleId, Setting, Tile};
use crate::questions::{MapEdit, Warnings};
use crate::store::{Breakpoint, refuse_streams};

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    RunOrPause,
    Pause,
    Step,
    StepBack,
    Goto(u64),
    NextHit,
    PreviousHit,
    Faster,
    Slower,
    Branch(u32),

    /// Or hand back, if driving.
    TakeOver,
    Overrule,
    Drive(Action),
    Repeat,
    /// Stands still until there is nothing more to wait for.
    Wait,
    Return,
    Teach(bool),
    /// Back to a driver's move that fits a rule.
    Moment(Option<Pattern>),
    Replay(RuleId),
    /// Lists the rules that fit the last correction.
    Offers,
    /// Keeps one of them, given by its position.
    Adopt(usize),
    /// Or end it, if one is on.
    BlindTest,
    Guess(Player),

    Focus(AgentId),
    Freeze(bool),
    /// `KEY=VALUE`
    Set(String),
    /// `M` or `ROLE=M`
    Mind(String),
    Reload,
    /// Gives the focus agent, and those with the same mind, the mind of this file.
    Rebuild(PathBuf),
    Map(MapEdit),
    Poke,
    /// `AGENT ACTION`
    Direct(String),
    Paint(Tile, String),
    Rule(RuleId, RuleEdit),
    /// Goes back to just before the last edit, on a branch without it.
    Undo,

    Break(String),
    /// Breakpoints and watches are given by their position in their list.
    ToggleBreak(usize),
    DeleteBreak(usize),
    Watch(String),
    DeleteWatch(usize),

    /// Lists every agent.
    Agents,
    WhyNot(String),
    WhatIf(String),
    Save(String),
    Export(String),
}

fn listed(index: usize, count: usize, what: &str) -> Result<usize> {
    if index < count { Ok(index) } else { Err(Error::new(format!("there is no {what} {}", index + 1))) }
}

impl Host {
    pub fn handle(&mut self, id: ViewerId, request: Request) -> Result<()> {
        let written = self.registry.console().written();
        self.obey(id, request).inspect_err(|_| self.show_last_words(written))
    }

    fn obey(&mut self, id: ViewerId, request: Request) -> Result<()> {
        let agent = self.viewer(id).focus;
        let is_driving = self.viewer(id).takeover.is_some();
        let is_blind = self.viewer(id).blind.is_some();
        self.touch();
        match request {
            Request::Guess(player) => self.guess(id, player)?,
            Request::BlindTest | Request::Pause if is_blind => self.end_blind_test(id),
            Request::RunOrPause if is_blind => self.replay_clip(id)?,
            _ if is_blind => return Err(Error::new("a blind test is on; `:blind` ends it")),
            Request::BlindTest => self.begin_blind_test(id)?,

            Request::RunOrPause if self.is_idle() => self.start_running(),
            Request::RunOrPause | Request::Pause => self.job = Job::Idle,
            Request::Step if is_driving && self.is_idle() && self.timeline.is_at_end() => self.accept(id)?,
            Request::Step => self.go_to(self.destination().saturating_add(1))?,
            Request::StepBack => self.step_back()?,
            Request::Goto(tick) => self.go_to(tick)?,
            Request::NextHit => self.search_forward()?,
            Request::PreviousHit => self.search_backward()?,
            Request::Faster => self.change_speed(Speed::faster),
            Request::Slower => self.change_speed(Speed::slower),
            Request::Branch(number) => {
                let rewrite = self.timeline.switch(number)?;
                self.follow(&rewrite);
                self.go_to(self.timeline.branch().end)?;
                self.say(id, format!("On branch {number}."));
            }

            Request::TakeOver if is_driving => self.hand_back(id),
            Request::TakeOver => {
                lessons::account(self.timeline.now(), agent)
                    .into_iter()
                    .for_each(|account| self.say(id, account));
                self.take_over(id)?;
            }
            Request::Moment(pattern) => self.go_to_moment(id, pattern)?,
            Request::Replay(demonstration) => self.replay(id, demonstration)?,
            Request::Offers => self.show_offers(id)?,
            Request::Adopt(offer) => self.adopt_offer(id, offer)?,
            Request::Overrule => {
                // While a person drives, the decision on screen is still to be made.
                if !is_driving {
                    let tick = self.destination().saturating_sub(1).max(self.timeline.origin());
                    self.take_over(id)?;
                    self.go_to(tick)?;
                }
            }
            Request::Drive(action) => self.steer(id, action)?,
            Request::Repeat => self.repeat(id)?,
            Request::Wait => self.wait(id)?,
            Request::Return => {
                self.edit(id, Input::Edit(Edit::Return(agent)), "Back where your demonstration began.")?
            }
            Request::Teach(teaching) => {
                self.viewer_mut(id).teaching = teaching;
                self.say(
                    id,
                    if teaching {
                        "Your moves teach the mind."
                    } else {
                        "Your moves teach the mind nothing."
                    },
                );
            }

            Request::Focus(agent) => self.focus(id, self.timeline.now().known(agent)?)?,
            Request::Freeze(frozen) => {
                let said = if frozen { "Frozen: no learning, no exploring." } else { "Learning again." };
                self.edit(id, Input::Edit(Edit::Freeze(frozen)), said)?;
            }
            Request::Set(text) => {
                let Setting { key, value, .. } = Setting::parse(&text, Place::Unknown)?;
                let said = format!("{key} is now {value}.");
                self.edit(id, Input::Edit(Edit::Set { agent, key, value }), &said)?;
            }
            Request::Mind(wanted) => {
                refuse_streams(Path::new(wanted.rsplit('=').next().unwrap_or_default()))?;
                let groups = self.registry.minds_for(&self.brief, self.timeline.now(), agent, &wanted)?;
                if groups.iter().any(|group| group.mind.as_storage().is_none()) {
                    // This is the last state that can be saved.
                    self.autosaver.collect(true).ok();
                    self.autosave();
                }
                self.edit(id, Input::Minds(groups), &format!("The mind is now {wanted}."))?;
                self.lack_of_autosave().into_iter().for_each(|notice| self.announce(&notice));
            }
            Request::Direct(text) => {
                let (name, action) =
                    text.split_once(' ').ok_or_else(|| Error::new("it is used as `:ask AGENT ACTION`"))?;
                let edit =
                    Edit::Ask { agent: self.timeline.now().agent(name)?, action: action.trim().into() };
                self.edit(id,
                    Input::Edit(edit),
                    &format!("{name} is asked. `:agent {name}` follows it, and `:agent director` hears its reports."),
                )?;
            }
            Request::Poke => self.edit(id, Input::Edit(Edit::Poke), "")?,
            Request::Map(edit) => self.edit_map(id, edit)?,
            Request::Reload => self.reload(id)?,
            Request::Rebuild(path) => self.rebuild(id, &path)?,
            Request::Paint(tile, brush) => self.paint(id, tile, brush)?,
            Request::Rule(rule, edit) => {
                let said = match (edit, rule) {
                    (RuleEdit::TogglePin, _) => "",
                    (_, RuleId::Demonstration(_)) => "It is dropped from the lesson. Its file stays.",
                    _ => "The rule is deleted.",
                };
                self.edit(id, Input::Edit(Edit::Rule { agent, rule, edit }), said)?;
            }

            Request::Undo => {
                let branch = self.timeline.branch().number;
                let rewrite = self.timeline.undo_edit()?;
                self.follow(&rewrite);
                self.go_to(self.timeline.branch().end)?;
                self.say(id, format!("The edit is undone. {}", self.branch_news(branch)));
            }

            Request::Break(expression) => {
                Condition::parse(&expression, self.timeline.now())?;
                let caution = self.values_not_given(&expression);
                self.brief.breakpoints.push(Breakpoint { expression, enabled: true });
                self.say(id, format!("Breakpoint {} is set.{caution}", self.brief.breakpoints.len()));
                self.rearm();
            }
            Request::ToggleBreak(index) => {
                let index = listed(index, self.brief.breakpoints.len(), "breakpoint")?;
                self.brief.breakpoints[index].enabled ^= true;
                self.rearm();
            }
            Request::DeleteBreak(index) => {
                self.brief.breakpoints.remove(listed(index, self.brief.breakpoints.len(), "breakpoint")?);
                self.rearm();
            }
            Request::Watch(expression) => {
                Quantity::parse(&expression, self.timeline.now())?;
                self.brief.watches.push(expression);
            }
            Request::DeleteWatch(index) => {
                drop(self.brief.watches.remove(listed(index, self.brief.watches.len(), "watch")?))
            }

            Request::Agents => {
                self.job = Job::Idle;
                self.viewer_mut(id).reply = Some(Reply::Agents(overview(self.timeline.now())));
            }
            Request::WhyNot(action) => self.ask(id, |subject| subject.why_not(&action))?,
            Request::WhatIf(changes) => self.ask(id, |subject| subject.what_if(&changes))?,
            Request::Save(name) => self.save(id, &name)?,
            Request::Export(name) => self.export(id, &name)?,
        }
        Ok(())
    }

    fn focus(&mut self, id: ViewerId, agent: AgentId) -> Result<()> {
        let was_driving = self.viewer(id).takeover.is_some();
        self.end_takeover(id);
        self.viewer_mut(id).focus = agent;
        self.track_viewers();
        self.rearm();
        if was_driving { self.take_over(id) } else { Ok(()) }
    }

    pub(super) fn edit(&mut self, id: ViewerId, input: Input, said: &str) -> Result<()> {
        if !matches!(self.job, Job::Running { .. }) {
            self.job = Job::Idle;
        }
        let branch = self.timeline.branch().number;
        let rewrite = self.timeline.edit(input)?;
        self.follow(&rewrite);
        self.rearm();
        let text = format!("{said} {}", self.branch_news(branch));
        if !text.trim().is_empty() {
            self.say(id, text.trim());
        }
        Ok(())
    }

    /// Tells of any warning that the new map has earned.
    fn paint(&mut self, id: ViewerId, tile: Tile, brush: String) -> Result<()> {
        let warnings = |host: &Self| host.timeline.now().world().ask(&Warnings).unwrap_or_default();
        let old = warnings(self);
        self.edit(id, Input::Edit(Edit::Paint { tile, brush }), "")?;
        if let Some(new) = warnings(self).iter().find(|warning| !old.contains(warning)) {
            self.say(id, format!("Now {new}."));
        }
        Ok(())
    }

    /// Says so if the present branch is no longer `old`.
    pub(super) fn branch_news(&self, old: u32) -> String {
        let new = self.timeline.branch().number;
        if new == old {
            String::new()
        } else {
            let caution =
                if self.is_learning_kept() { " What the agent learned there is not undone." } else { "" };
            format!("This starts branch {new}; `:branch {old}` returns to the old future.{caution}")
        }
    }
}
