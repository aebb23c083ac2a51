//! One conversation with an environment: the greeting, and then resets, steps and frames.

use std::any::Any;
use std::sync::Weak;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::actions::Actions;
use super::channel::Channel;
use super::console::Console;
use super::frame::{Frame, Frames, Rendered};
use super::observations::{self, Gauge, Layout};
use crate::engine::{Action, Error, Outcome, Result, Role, Senses, Setting};
use crate::recording::OutsideWorld;

const PROTOCOL_VERSION: u32 = 1;
/// Minds add rewards up, and a sum must stay finite.
const LARGEST_REWARD: f64 = 1e12;

pub struct Session {
    link: Link,
    pub name: Option<String>,
    pub about: String,
    pub gauges: Vec<Gauge>,
    pub actions: Actions,
    layout: Layout,
    /// Its choices and controls, with no senses.
    body: Role,
    /// Whether to ask for frames.
    draws: bool,
    frames: Frames,
    last: Verdict,
}

struct Link {
    channel: Box<dyn Channel>,
    console: Console,
}

#[derive(Clone, Copy, Default)]
struct Verdict {
    done: bool,
    is_success: Option<bool>,
}

/// What the recording keeps beside each answer.
pub struct Aside {
    pub frame: Weak<Frame>,
    pub is_success: Option<bool>,
}

#[derive(Deserialize)]
struct Greeting {
    name: Option<String>,
    #[serde(default)]
    about: String,
    observation_space: Value,
    action_space: Value,
    #[serde(default)]
    renders: bool,
}

#[derive(Deserialize)]
struct Began {
    observation: Value,
}

#[derive(Deserialize)]
struct Stepped {
    observation: Value,
    reward: f64,
    terminated: bool,
    #[serde(default)]
    truncated: bool,
    success: Option<bool>,
}

/// A value of `--set env.KEY`: JSON, one of Python's three constants, or else a string.
fn setting(text: &str) -> Value {
    match text {
        "True" => true.into(),
        "False" => false.into(),
        "None" => Value::Null,
        _ => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
    }
}

impl Link {
    fn ask<T: DeserializeOwned>(&mut self, request: &Value) -> Result<T> {
        let line = self.channel.ask(&request.to_string())?;
        let junk = |cause: &dyn std::fmt::Display| {
            let start: String = line.chars().take(120).collect();
            Error::new(format!("the environment answered `{start}`: {cause}"))
        };
        Error::unless(
            line.starts_with('{'),
            "expected a JSON object; other output belongs on standard error",
        )
        .map_err(|error| junk(&error))?;
        let answer: Value = serde_json::from_str(&line).map_err(|error| junk(&error))?;
        if let Some(error) = answer.get("error").filter(|error| !error.is_null()) {
            answer["traceback"].as_str().into_iter().for_each(|traceback| self.console.write(traceback));
            let cause = error.as_str().map_or_else(|| error.to_string(), String::from);
            return Err(Error::new(format!("the environment failed: {cause}")));
        }
        serde_json::from_value(answer).map_err(|error| junk(&error))
    }
}

impl Session {
    /// `settings` go to the environment. It is asked for frames only if there is a screen for them.
    pub fn begin(channel: Box<dyn Channel>, console: &Console, settings: &[Setting]) -> Result<Self> {
        let mut link = Link { channel, console: console.clone() };
        let settings: Map<String, Value> =
            settings.iter().map(|it| (it.key.clone(), setting(&it.value))).collect();
        let greeting: Greeting = link.ask(&json!({
            "format": "animat-env",
            "version": PROTOCOL_VERSION,
            "settings": settings,
            "watched": console.is_on_screen(),
        }))?;
        let (layout, gauges) = observations::describe(&greeting.observation_space)?;
        let actions = Actions::describe(&greeting.action_space)?;
        Ok(Self {
            link,
            name: greeting.name,
            about: greeting.about,
            gauges,
            body: actions.role("", Vec::new()),
            actions,
            layout,
            draws: greeting.renders && console.is_on_screen(),
            frames: Frames::default(),
            last: Verdict::default(),
        })
    }

    fn senses(&self, observation: &Value) -> Result<Senses> {
        let senses = self.layout.read(observation, &self.gauges);
        senses.map_err(|error| {
            Error::new(format!("the environment's observation does not fit its space: {error}"))
        })
    }

    pub fn act(&mut self, action: &Value) -> Result<(Senses, Outcome)> {
        let stepped: Stepped = self.link.ask(&json!({"step": action}))?;
        if stepped.reward.abs() > LARGEST_REWARD {
            return Err(Error::expected(
                "the environment's reward",
                "a number within 1e12 of zero",
                stepped.reward,
            ));
        }
        let done = stepped.terminated || stepped.truncated;
        self.last = Verdict { done, is_success: stepped.success };
        let outcome = Outcome { reward: stepped.reward as f32, done, truncated: done && !stepped.terminated };
        Ok((self.senses(&stepped.observation)?, outcome))
    }

    fn frame(&mut self) -> Weak<Frame> {
        // The next episode begins on the same tick, so no one would see the last frame of this one.
        if !self.draws || self.last.done {
            return Weak::new();
        }
        match self.link.ask(&json!({"render": true})).and_then(Rendered::into_frame) {
            Ok(frame) => frame.map(|frame| self.frames.keep(frame)).unwrap_or_default(),
            Err(error) => {
                log::warn!("The senses are drawn in place of a picture, since {error}");
                self.draws = false;
                Weak::new()
            }
        }
    }
}

impl OutsideWorld for Session {
    fn reset(&mut self, seed: Option<u64>) -> Result<Senses> {
        let began: Began = self.link.ask(&json!({"reset": true, "seed": seed}))?;
        self.last = Verdict::default();
        self.senses(&began.observation)
    }

    fn step(&mut self, action: &Action) -> Result<(Senses, Outcome)> {
        self.act(&self.actions.write(&self.body, action))
    }

    fn aside(&mut self) -> Option<Box<dyn Any + Send + Sync>> {
        let is_worth_keeping = self.draws || self.last.is_success.is_some();
        is_worth_keeping
            .then(|| Box::new(Aside { frame: self.frame(), is_success: self.last.is_success }) as _)
    }
}
