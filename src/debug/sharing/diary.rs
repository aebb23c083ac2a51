//! What an agent does while its player is away: a bounded list of moments, and totals for the whole absence.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::super::timeline::{News, Tracked};
use crate::engine::{AgentId, capitalised, counted, figure, listed};
use crate::questions::{Destination, Gravity, IsCurious, Surprise, Visit, Visiting};

const MOST_ENTRIES: usize = 300;
/// The most places, and the most people, that have a total.
const MOST_TOTALS: usize = 256;
/// After a short lesson nearly everything is new, so surprises are noted at least this many ticks apart.
const SURPRISES_APART: u64 = 150;
/// The summary names this many places, and as many people.
const MOST_NAMED: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Occasion {
    Visit,
    Meeting,
    Surprise,
    Accident,
    /// In a world without places: the end of an episode, or the world's own news.
    News,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// The first tick on which it can be seen.
    pub tick: u64,
    /// The agent that the player had then.
    pub agent: AgentId,
    pub occasion: Occasion,
    pub text: String,
    /// Whether it is the first of its kind in an absence. The others are dropped first.
    pub is_first: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Diary {
    /// Oldest first. Those of earlier absences stay for as long as there is room.
    pub entries: VecDeque<Entry>,
    /// The tick at which the player last left, if they ever have.
    pub left_at: Option<u64>,
    totals: Totals,
    /// How things stood on the last tick.
    last: Option<Visit>,
}

/// Since the player last left.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Totals {
    places: BTreeMap<String, u64>,
    people: BTreeMap<String, u64>,
    surprises: BTreeMap<String, u64>,
    /// The first tick on which another is noted.
    next_surprise: u64,
    accidents: u64,
    episodes: u64,
    reward: f64,
}

/// Counts one more, and says whether it is the first.
fn count(totals: &mut BTreeMap<String, u64>, name: &str) -> bool {
    if let Some(total) = totals.get_mut(name) {
        *total = total.saturating_add(1);
        return false;
    }
    totals.len() < MOST_TOTALS && totals.insert(name.to_owned(), 1).is_none()
}

/// Such as "bank (4), shop (2) and 3 more".
fn commonest(totals: &BTreeMap<String, u64>) -> String {
    let mut all: Vec<_> = totals.iter().collect();
    all.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    let mut named: Vec<String> =
        all.iter().take(MOST_NAMED).map(|(name, count)| format!("{name} ({count})")).collect();
    named.extend((all.len() > MOST_NAMED).then(|| format!("{} more", all.len() - MOST_NAMED)));
    listed(&named)
}

impl Diary {
    pub fn begin_an_absence(&mut self, tick: u64) {
        self.left_at = Some(tick);
        self.totals = Totals::default();
        self.last = None;
        self.entries.iter_mut().for_each(|entry| entry.is_first = false);
    }

    fn write(&mut self, entry: Entry) {
        self.entries.push_back(entry);
        if self.entries.len() > MOST_ENTRIES {
            // The latest hundred always stay, so that firsts cannot crowd out what has just happened.
            let older = self.entries.iter().take(MOST_ENTRIES - 100).position(|entry| !entry.is_first);
            self.entries.remove(older.unwrap_or(0));
        }
    }

    /// Takes in the tick that has just been done. `name` gives what an agent is called.
    pub fn note(&mut self, sim: &Tracked, agent: AgentId, name: impl Fn(AgentId) -> String) {
        let tick = sim.tick();
        if tick >= self.totals.next_surprise
            && let Some(text) = sim.mind(agent).ask(&Surprise)
            && count(&mut self.totals.surprises, &text)
        {
            self.totals.next_surprise = tick + SURPRISES_APART;
            self.write(Entry {
                tick,
                agent,
                occasion: Occasion::Surprise,
                text: format!("New: {text}"),
                is_first: true,
            });
        }
        match sim.world().ask(&Visiting(agent)) {
            Some(visit) => self.note_visit(sim, agent, visit, name),
            None => self.note_news(sim, agent),
        }
    }

    fn note_visit(&mut self, sim: &Tracked, agent: AgentId, visit: Visit, name: impl Fn(AgentId) -> String) {
        let tick = sim.tick();
        let Some(last) = self.last.replace(visit.clone()) else { return };
        if visit.accidents > last.accidents {
            self.totals.accidents = self.totals.accidents.saturating_add(1);
            let is_first = self.totals.accidents == 1;
            self.write(Entry {
                tick,
                agent,
                occasion: Occasion::Accident,
                text: "Was knocked down".into(),
                is_first,
            });
        }
        if let Some(Destination::Place(place)) = visit.at.as_ref().filter(|_| visit.at != last.at) {
            let is_first = count(&mut self.totals.places, place);
            let text = match sim.mind(agent).ask(&IsCurious) {
                Some(true) => format!("Tried {place}, where you never went"),
                _ => format!("Went to {place}"),
            };
            self.write(Entry { tick, agent, occasion: Occasion::Visit, text, is_first });
        }
        for &other in visit.company.iter().filter(|other| !last.company.contains(other)) {
            let name = name(other);
            let is_first = count(&mut self.totals.people, &name);
            let text = match &visit.at {
                Some(Destination::Place(place)) => format!("Met {name} at {place}"),
                Some(Destination::Company(sought)) if *sought == other => format!("Sought out {name}"),
                _ => format!("Met {name}"),
            };
            self.write(Entry { tick, agent, occasion: Occasion::Meeting, text, is_first });
        }
    }

    fn note_news(&mut self, sim: &Tracked, agent: AgentId) {
        let Some(outcome) = sim.decision(agent).map(|made| made.outcome) else { return };
        self.totals.reward += f64::from(if outcome.reward.is_finite() { outcome.reward } else { 0.0 });
        self.totals.episodes = self.totals.episodes.saturating_add(outcome.done.into());
        let told = sim.reporter.latest.iter().find_map(|event| match event.news {
            News::Told(text) if event.gravity > Gravity::Routine => Some(capitalised(text)),
            _ => None,
        });
        let ending = || {
            outcome
                .done
                .then(|| format!("Ended an episode, with a reward of {}", figure(outcome.reward.into())))
        };
        if let Some(text) = told.or_else(ending) {
            self.write(Entry { tick: sim.tick(), agent, occasion: Occasion::News, text, is_first: false });
        }
    }

    /// The last absence in a few words, such as "went to bank (2); met bo (1)". It is empty if nothing happened.
    pub fn summary(&self) -> String {
        let Totals { places, people, surprises, accidents, episodes, reward, .. } = &self.totals;
        let parts = [
            (!places.is_empty()).then(|| format!("went to {}", commonest(places))),
            (!people.is_empty()).then(|| format!("met {}", commonest(people))),
            (*accidents > 0).then(|| format!("had {}", counted(*accidents, "accident"))),
            (*episodes > 0).then(|| format!("ended {}", counted(*episodes, "episode"))),
            (*reward != 0.0).then(|| format!("earned a reward of {}", figure(*reward))),
            (!surprises.is_empty()).then(|| format!("had {}", counted(surprises.len() as u64, "surprise"))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}
