//! Virtual actors (Donikian and others 2009): citizens with lives of their own, and a director who asks
//! things of them.

mod avoidance;
pub mod citizen;
pub mod director;
mod planner;
