//! A simulation together with what its viewers follow in it, so that both rewind as one.

use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};

use super::events::Reporter;
use crate::engine::{AgentId, By, Explain, Move, Point, Result, Sample, Simulation, without_panic};

const TRAIL_LENGTH: usize = 48;

#[derive(Clone)]
pub struct Tracked {
    pub sim: Simulation,
    tracks: Vec<Track>,
    pub reporter: Reporter,
}

/// What is kept about an agent only because someone is looking at it.
#[derive(Clone, Debug, Default)]
pub struct Track {
    agent: AgentId,
    /// Where it made its latest decisions in one episode, oldest first.
    pub trail: VecDeque<Point>,
    pub stint: Option<Stint>,
}

/// What an agent has done by itself since a driver let go of it.
#[derive(Clone, Debug)]
pub struct Stint {
    /// The tick and the metrics when the driver let go.
    pub began: Sample,
    /// How often it made each choice.
    pub choices: Vec<u64>,
    pub reward: f64,
}

impl Tracked {
    pub fn new(sim: Simulation) -> Self {
        Self {
            tracks: vec![Track { agent: sim.subject(), ..Track::default() }],
            reporter: Reporter::new(&sim),
            sim,
        }
    }

    /// Keeps tracks of just these agents. The first becomes the subject of the run.
    pub fn follow(&mut self, agents: &[AgentId]) {
        let track =
            |&agent: &AgentId| self.track(agent).cloned().unwrap_or(Track { agent, ..Track::default() });
        self.tracks = agents.iter().map(track).collect();
        agents.first().into_iter().for_each(|&agent| self.sim.set_subject(agent));
    }

    pub fn followed(&self) -> Vec<AgentId> {
        self.tracks.iter().map(|track| track.agent).collect()
    }

    pub fn track(&self, agent: AgentId) -> Option<&Track> {
        self.tracks.iter().find(|track| track.agent == agent)
    }

    pub fn clear_trail(&mut self, agent: AgentId) {
        self.tracks.iter_mut().filter(|track| track.agent == agent).for_each(|track| track.trail.clear());
    }

    /// One tick, which the tracks take note of. A panic fails the tick, so that the session outlives it.
    #[inline]
    pub fn play(&mut self, moves: &[Move], explain: Explain<'_>) -> Result<()> {
        self.tracks.iter_mut().for_each(|track| track.prepare(&self.sim, moves));
        let stepped = without_panic(|| Ok(self.sim.step_with(moves, explain)));
        stepped.map_err(|panic| self.sim.fail(&panic))??;
        self.tracks.iter_mut().for_each(|track| track.note(&self.sim));
        self.reporter.note(&self.sim);
        Ok(())
    }
}

impl Track {
    fn prepare(&mut self, sim: &Simulation, moves: &[Move]) {
        if sim.decision(self.agent).is_some_and(|last| last.outcome.done) {
            self.trail.clear();
        }
        if sim.is_driven(self.agent) && moves.iter().all(|driven| driven.agent != self.agent) {
            let choices = vec![0; sim.role(self.agent).actions.len()];
            self.stint = Some(Stint { began: sim.sample_of(self.agent), choices, reward: 0.0 });
        }
    }

    fn note(&mut self, sim: &Simulation) {
        let Some(made) = sim.decision(self.agent) else { return };
        if self.trail.len() == TRAIL_LENGTH {
            self.trail.pop_front();
        }
        self.trail.push_back(made.position);
        match &mut self.stint {
            Some(stint) if made.by == By::Mind => {
                stint.choices[made.action.choice.index()] += 1;
                stint.reward += f64::from(made.outcome.reward);
            }
            stint => *stint = None,
        }
    }
}

impl Deref for Tracked {
    type Target = Simulation;

    fn deref(&self) -> &Simulation {
        &self.sim
    }
}

impl DerefMut for Tracked {
    fn deref_mut(&mut self) -> &mut Simulation {
        &mut self.sim
    }
}
