//! Everything that a person can ask of the debugger.

use std::path::Path;

use super::super::Speed;
use super::super::expression::{Condition, Quantity};
use super::super::timeline::Input;
use super::jobs::Job;
use super::{Debugger, Pattern, Player, lessons};
use crate::catalog::minds_for;
use crate::engine::{AgentId, Choice, Edit, Error, Place, Result, RuleEdit, RuleId, Setting, Tile};
use crate::store::{Breakpoint, read_text, refuse_streams};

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
    Drive(Choice),
    Repeat,
    Return,
    Teach(bool),
    /// Back to a driver's move that fits a rule.
    Moment(Option<Pattern>),
    Replay(RuleId),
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

    WhyNot(String),
    WhatIf(String),
    Save(String),
    Export(String),
}

fn listed(index: usize, count: usize, what: &str) -> Result<usize> {
    if index < count { Ok(index) } else { Err(Error::new(format!("there is no {what} {}", index + 1))) }
}

impl Debugger {
    pub fn handle(&mut self, request: Request) -> Result<()> {
        let agent = self.timeline.now().focus();
        self.touch();
        match request {
            Request::Guess(player) => self.guess(player)?,
            Request::BlindTest | Request::Pause if self.blind.is_some() => self.end_blind_test(),
            Request::RunOrPause if self.blind.is_some() => self.replay_clip(),
            _ if self.blind.is_some() => return Err(Error::new("a blind test is on; `:blind` ends it")),
            Request::BlindTest => self.begin_blind_test()?,

            Request::RunOrPause if self.is_idle() => self.start_running(),
            Request::RunOrPause | Request::Pause => self.job = Job::Idle,
            Request::Step if self.takeover.is_some() && self.is_idle() && self.timeline.is_at_end() => {
                self.steer(self.next_decision().thought.choice)?;
            }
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
                self.say(format!("On branch {number}."));
            }

            Request::TakeOver if self.takeover.is_some() => self.hand_back(),
            Request::TakeOver => {
                lessons::account(self.timeline.now()).into_iter().for_each(|account| self.say(account));
                self.take_over();
            }
            Request::Moment(pattern) => self.go_to_moment(pattern)?,
            Request::Replay(demonstration) => self.replay(demonstration)?,
            Request::Overrule => {
                // While a person drives, the decision on screen is still to be made.
                if self.takeover.is_none() {
                    let tick = self.destination().saturating_sub(1).max(self.timeline.origin());
                    self.take_over();
                    self.go_to(tick)?;
                }
            }
            Request::Drive(choice) => self.steer(choice)?,
            Request::Repeat => self.repeat()?,
            Request::Return => {
                self.edit(Input::Edit(Edit::Return(agent)), "Back where your demonstration began.")?
            }
            Request::Teach(teaching) => {
                self.teaching = teaching;
                self.say(if teaching {
                    "Your moves teach the mind."
                } else {
                    "Your moves teach the mind nothing."
                });
            }

            Request::Focus(agent) => self.focus(self.timeline.now().known(agent)?),
            Request::Freeze(frozen) => {
                let said = if frozen { "Frozen: no learning, no exploring." } else { "Learning again." };
                self.edit(Input::Edit(Edit::Freeze(frozen)), said)?;
            }
            Request::Set(text) => {
                let Setting { key, value, .. } = Setting::parse(&text, Place::Unknown)?;
                let said = format!("{key} is now {value}.");
                self.edit(Input::Edit(Edit::Set { agent, key, value }), &said)?;
            }
            Request::Mind(wanted) => {
                refuse_streams(Path::new(wanted.rsplit('=').next().unwrap_or_default()))?;
                let groups = minds_for(&self.brief, self.timeline.now(), agent, &wanted)?;
                self.edit(Input::Minds(groups), &format!("The mind is now {wanted}."))?;
            }
            Request::Direct(text) => {
                let (name, action) =
                    text.split_once(' ').ok_or_else(|| Error::new("it is used as `:ask AGENT ACTION`"))?;
                let edit =
                    Edit::Ask { agent: self.timeline.now().agent(name)?, action: action.trim().into() };
                self.edit(
                    Input::Edit(edit),
                    &format!("{name} is asked. `:agent {name}` follows it, and `:agent director` hears its reports."),
                )?;
            }
            Request::Poke => self.edit(Input::Edit(Edit::Poke), "")?,
            Request::Reload => self.reload()?,
            Request::Paint(tile, brush) => self.edit(Input::Edit(Edit::Paint { tile, brush }), "")?,
            Request::Rule(rule, edit) => {
                let said = match (edit, rule) {
                    (RuleEdit::TogglePin, _) => "",
                    (_, RuleId::Demonstration(_)) => "It is dropped from the lesson. Its file stays.",
                    _ => "The rule is deleted.",
                };
                self.edit(Input::Edit(Edit::Rule { agent, rule, edit }), said)?;
            }

            Request::Undo => {
                let (branch, rewrite) = (self.timeline.branch().number, self.timeline.undo_edit()?);
                self.follow(&rewrite);
                self.go_to(self.timeline.branch().end)?;
                self.say(format!("The edit is undone. {}", self.branch_news(branch)));
            }

            Request::Break(expression) => {
                Condition::parse(&expression, self.timeline.now())?;
                self.brief.breakpoints.push(Breakpoint { expression, enabled: true });
                self.say(format!("Breakpoint {} is set.", self.brief.breakpoints.len()));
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

            Request::WhyNot(action) => self.ask(|subject| subject.why_not(&action))?,
            Request::WhatIf(changes) => self.ask(|subject| subject.what_if(&changes))?,
            Request::Save(name) => self.save(&name)?,
            Request::Export(name) => self.export(&name)?,
        }
        Ok(())
    }

    /// The minds go on the timeline with the new text in them, so a replay needs no file.
    fn reload(&mut self) -> Result<()> {
        let read = |name: &str| refuse_streams(Path::new(name)).and_then(|()| read_text(Path::new(name)));
        let (mut groups, mut any) = (self.timeline.now().groups().to_vec(), false);
        for group in &mut groups {
            if let Some(mind) = group.mind.reloaded(&read)? {
                (group.mind, any) = (mind, true);
            }
        }
        Error::unless(
            any,
            "no mind here has rule files of its own; `animat show fuzzy --source` gives one to start from",
        )?;
        self.edit(Input::Minds(groups), "The rule files are read again.")
    }

    fn focus(&mut self, agent: AgentId) {
        let was_driving = self.takeover.is_some();
        self.end_takeover();
        self.timeline.set_focus(agent);
        self.rearm();
        if was_driving {
            self.take_over();
        }
    }

    fn edit(&mut self, input: Input, said: &str) -> Result<()> {
        if !matches!(self.job, Job::Running { .. }) {
            self.job = Job::Idle;
        }
        let branch = self.timeline.branch().number;
        let rewrite = self.timeline.edit(input)?;
        self.follow(&rewrite);
        self.rearm();
        let text = format!("{said} {}", self.branch_news(branch));
        if !text.trim().is_empty() {
            self.say(text.trim());
        }
        Ok(())
    }

    /// Says so if the present branch is no longer `old`.
    pub(super) fn branch_news(&self, old: u32) -> String {
        let new = self.timeline.branch().number;
        if new == old {
            String::new()
        } else {
            format!("This starts branch {new}; `:branch {old}` returns to the old future.")
        }
    }
}
