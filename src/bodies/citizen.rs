//! The bodies of a citizen, and of the director who asks things of citizens.

use serde::{Deserialize, Serialize};

use super::high_level;
use super::typed::{senses, sighting, symbols};
use crate::engine::params::words;
use crate::engine::{Compass, Sense};
use crate::objects::Objects;

/// In tiles a tick.
pub const PACE: f32 = 0.28;
/// The actions by which a citizen accepts a request, and reports success and failure.
pub const REPORTS: [&str; 3] = ["accept", "report-done", "report-failed"];
/// The action by which the director takes a request back.
pub const WITHDRAW: &str = "withdraw";

words! {
    /// How a citizen's errand stands.
    #[derive(Serialize, Deserialize)]
    pub enum Phase {
        Idle = "idle",
        Walking = "walking",
        Queueing = "queueing",
        Using = "using",
        Done = "done",
        Failed = "failed",
    }
}

words! {
    /// How the director's last request stands.
    #[derive(Serialize, Deserialize)]
    pub enum Report {
        Free = "free",
        Asked = "asked",
        Working = "working",
        Done = "done",
        Failed = "failed",
    }
}

symbols!(Phase, Report);

senses! {
    pub struct Status(objects: &Objects) {
        caution: f32 = high_level(Sense::number("caution", 0.0, 1.0));
        phase: Phase = high_level(Sense::among("errand", Phase::ALL));
        /// The affordance that the director wants of it.
        request: Option<usize> = high_level(objects.affordance_sense("request"));
        is_asked: bool = high_level(Sense::flag("asked"));
        is_red: bool = high_level(Sense::flag("red"));
        has_traffic: bool = high_level(Sense::flag("traffic"));
        /// The step that its route calls for.
        way_x: f32 = Sense::number("way.x", -PACE, PACE);
        way_y: f32 = Sense::number("way.y", -PACE, PACE);
    }
}

senses! {
    pub struct Passage(way: Compass) {
        is_free: bool = Sense::flag(format!("free.{}", way.name()));
    }
}

sighting! {
    /// Where someone is from the citizen, and their last step.
    pub struct Person = "person" {
        x: f32 = "x";
        y: f32 = "y";
        step_x: f32 = "step.x";
        step_y: f32 = "step.y";
    }
}

/// The end of the name of the first sense that the director has of each actor.
pub const REPORT_SUFFIX: &str = ".report";

senses! {
    /// What the director hears of one citizen. All are absent for one who is not in the city.
    pub struct Actor(name: &str, objects: &Objects) {
        report: Option<Report> = Sense::among(format!("{name}{REPORT_SUFFIX}"), Report::ALL).or_absent();
        request: Option<usize> = objects.affordance_sense(format!("{name}.request"));
        errand: Option<usize> = objects.affordance_sense(format!("{name}.errand"));
    }
}
