//! A director who follows a story: scenes, in each of which an actor is asked to do something. Where the
//! actor reports failure, or takes too long, the story takes its fallback.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::bodies::Bound;
use crate::bodies::citizen::{Actor, REPORT_SUFFIX, Report, WITHDRAW};
use crate::engine::{
    Basis, By, Choice, Depth, Error, Kind, Metric, Metrics, Mind, Payload, Prose, Result, Role, RuleId,
    RuleRow, Seat, Section, Shape, SightingId, Standing, Storage, Stored, Why, capabilities, check_names,
    position,
};
use crate::objects::PriorKnowledge;

pub const KIND: Kind = Kind::new("director", 1);

const METRICS: [Metric; 3] = [
    Metric::new("scenes", "scenes that an actor has reported done").counting(),
    Metric::new("failures", "scenes that an actor has reported impossible").counting().unplotted(),
    Metric::new("fallbacks", "fallback scenes that an actor has reported done").counting().unplotted(),
];

/// The story starts with the first scene.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Story(Vec<Scene>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Scene {
    name: String,
    /// An actor, and an affordance.
    ask: (String, String),
    /// The ticks to wait before asking, and the most to wait after.
    #[serde(default)]
    pause: u32,
    #[serde(default)]
    within: Option<u32>,
    #[serde(default)]
    then: Option<String>,
    #[serde(default)]
    otherwise: Option<String>,
}

/// A scene with its names looked up.
struct Cue {
    actor: usize,
    affordance: usize,
    choice: Choice,
    next: [Option<usize>; 2],
}

struct Script {
    story: Story,
    role: Role,
    knowledge: Arc<PriorKnowledge>,
    cues: Vec<Cue>,
    /// For each actor, its name and what the director hears of it.
    cast: Vec<(String, Bound<Actor>)>,
    withdraw: Choice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Ending {
    Done,
    Failed,
    Late,
    Interrupted,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct State {
    scene: Option<usize>,
    ticks: u32,
    has_asked: bool,
    is_fallback: bool,
    /// For each scene, how it last ended.
    endings: Vec<Option<Ending>>,
    counts: [u32; 3],
}

#[derive(Clone)]
struct Director {
    script: Arc<Script>,
    state: State,
}

impl Story {
    pub fn build(&self, role: &Role) -> Result<Box<dyn Mind>> {
        Ok(Box::new(self.director(role)?))
    }

    fn director(&self, role: &Role) -> Result<Director> {
        let withdraw = role.choice(WITHDRAW)?;
        let knowledge = PriorKnowledge::of(role)?;
        let names = || self.0.iter().map(|scene| &scene.name);
        check_names("a scene", names(), 10_000)?;
        let actor = |name: &str| Ok((name.to_owned(), Actor::bind(role, name, &knowledge.objects)?));
        let cast: Vec<_> = role
            .senses
            .iter()
            .filter_map(|it| it.name.strip_suffix(REPORT_SUFFIX))
            .map(actor)
            .collect::<Result<_>>()?;
        let cue = |Scene { ask: (actor, what), then, otherwise, .. }: &Scene| {
            let scene = |name: &Option<String>| {
                name.as_ref().map(|name| position("scene", name, names())).transpose()
            };
            let actor = position("actor", actor, cast.iter().map(|it| &it.0))?;
            Ok(Cue {
                actor,
                affordance: knowledge.objects.affordance(what)?,
                choice: role.choice(what)?,
                next: [scene(then)?, scene(otherwise)?],
            })
        };
        let cues: Vec<Cue> = self.0.iter().map(cue).collect::<Result<_>>()?;
        let scene = (!cues.is_empty()).then_some(0);
        let endings = vec![None; cues.len()];
        let state = State { scene, ticks: 0, has_asked: false, is_fallback: false, endings, counts: [0; 3] };
        Ok(Director {
            script: Arc::new(Script {
                story: self.clone(),
                role: role.clone(),
                knowledge,
                cues,
                cast,
                withdraw,
            }),
            state,
        })
    }
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    let (story, state): (Story, State) = payload.parse()?;
    let fits = state.endings.len() == story.0.len() && state.scene.is_none_or(|scene| scene < story.0.len());
    Error::unless(fits, "the scene is not in the story")?;
    Ok(Box::new(Director { state, ..story.director(role)? }))
}

impl Director {
    /// An actor who is not in this city fails at once.
    fn ending(&self, scene: usize, seat: &Seat) -> Option<Ending> {
        let script = &*self.script;
        let cue = &self.script.cues[scene];
        let Actor { report, request, .. } = script.cast[cue.actor].1.read(&seat.senses);
        match report {
            None => Some(Ending::Failed),
            _ if request != Some(cue.affordance) => Some(Ending::Interrupted),
            Some(Report::Done) => Some(Ending::Done),
            Some(Report::Failed) => Some(Ending::Failed),
            _ => script.story.0[scene].within.filter(|&most| self.state.ticks > most).map(|_| Ending::Late),
        }
    }

    fn end(&mut self, scene: usize, ending: Ending) {
        let state = &mut self.state;
        let is_done = ending == Ending::Done;
        let counted = [is_done, ending == Ending::Failed, is_done && state.is_fallback];
        state
            .counts
            .iter_mut()
            .zip(counted)
            .for_each(|(count, more)| *count = count.saturating_add(more.into()));
        state.endings[scene] = Some(ending);
        state.scene = self.script.cues[scene].next[usize::from(!is_done)];
        state.ticks = 0;
        state.has_asked = false;
        state.is_fallback = !is_done;
    }

    fn request(&self, scene: usize) -> String {
        let cue = &self.script.cues[scene];
        format!("{} to {}", self.script.cast[cue.actor].0, self.script.role.action(cue.choice).in_words)
    }

    fn progress(&self, actor: usize, seat: &Seat) -> Option<String> {
        let script = &*self.script;
        let (name, senses) = &self.script.cast[actor];
        let heard = senses.read(&seat.senses);
        let [request, errand] = [heard.request, heard.errand]
            .map(|it| it.filter(|&it| it < script.knowledge.objects.affordances.len()));
        let report = heard.report?;
        let now = errand.filter(|_| errand != request).map_or(String::new(), |it| {
            format!(", and first has to {}", script.knowledge.objects.in_words(it))
        });
        Some(format!(
            "{name}, asked to {}, reports {report}{now}.",
            script.knowledge.objects.in_words(request?)
        ))
    }

    fn explain(&self, why: &mut Why, seat: &Seat, ended: Option<(usize, Ending)>) {
        let script = &*self.script;
        let state = &self.state;
        let said =
            |ending| ["done", "impossible", "too late", "replaced by another request"][ending as usize];
        let name = |scene: usize| &script.story.0[scene].name;
        why.summary = match (ended, state.scene) {
            (Some((scene, ending)), next) => {
                let way = if ending == Ending::Done { "goes on to" } else { "falls back on" };
                let next = next.map_or("ends".to_owned(), |next| format!("{way} `{}`", name(next)));
                format!("Ends `{}` as {}, and the story {next}.", name(scene), said(ending))
            }
            (None, None) => "Waits: the story is over.".to_owned(),
            (None, Some(scene)) if !state.has_asked => format!("Pauses before `{}`.", name(scene)),
            (None, Some(scene)) if state.ticks == 0 => {
                format!("Asks {}, for `{}`.", self.request(scene), name(scene))
            }
            (None, Some(scene)) => {
                format!("Waits: {}", self.progress(script.cues[scene].actor, seat).unwrap_or_default())
            }
        };
        why.scores = vec![(seat.action.choice, 1.0)];
        why.basis = Basis::Plan;
        why.stage("story", why.summary.clone());
        if seat.depth == Depth::Mind {
            let row = |(scene, ending): (usize, &Option<Ending>)| {
                let fallback = script.story.0[scene]
                    .otherwise
                    .as_ref()
                    .map_or(String::new(), |it| format!(", or else {it}"));
                let text = format!(
                    "{}: ask {}{fallback}{}",
                    name(scene),
                    self.request(scene),
                    ending.map_or(String::new(), |it| format!(" ({})", said(it)))
                );
                let standing = if state.scene == Some(scene) { Standing::Acting } else { Standing::Idle };
                RuleRow { standing, ..RuleRow::sentence(RuleId::Rule(scene as u64), text) }
            };
            let notes = (0..script.cast.len()).filter_map(|actor| self.progress(actor, seat)).collect();
            let prose =
                Prose { rows: state.endings.iter().enumerate().map(row).collect(), notes, slider: None };
            why.panes.push(Section { title: "Story", shape: Shape::Prose(prose) });
        }
    }
}

impl Mind for Director {
    capabilities!(Metrics, Storage);

    fn decide(&mut self, seat: &mut Seat) {
        seat.action.choose(Choice::default());
        let mut ended = None;
        if let Some(scene) = self.state.scene {
            let script = Arc::clone(&self.script);
            let state = &mut self.state;
            state.ticks = state.ticks.saturating_add(1);
            if state.has_asked {
                ended = self.ending(scene, seat).map(|ending| (scene, ending));
            } else if state.ticks > script.story.0[scene].pause {
                state.has_asked = true;
                state.ticks = 0;
                seat.action.choice = script.cues[scene].choice;
            }
            if let Some((_, ending)) = ended {
                self.end(scene, ending);
                seat.action.choice = if ending == Ending::Late { script.withdraw } else { Choice::default() };
            }
            seat.action.target = (seat.action.choice != Choice::default())
                .then_some(SightingId(script.cues[scene].actor as u32));
        }
        if let Some(mut why) = seat.why.take() {
            self.explain(&mut why, seat, ended);
            seat.why = Some(why);
        }
    }

    /// A request that a driver has overruled is made again.
    fn learn(&mut self, seat: &mut Seat) {
        if let Some(scene) =
            self.state.scene.filter(|_| seat.by != By::Mind && self.state.has_asked && self.state.ticks == 0)
        {
            self.state.has_asked = false;
            self.state.ticks = self.script.story.0[scene].pause;
        }
    }
}

impl Metrics for Director {
    fn metrics(&self) -> &[Metric] {
        &METRICS
    }

    fn metric(&self, name: &str) -> Option<f64> {
        METRICS
            .iter()
            .zip(self.state.counts)
            .find(|(metric, _)| metric.name == name)
            .map(|(_, count)| count.into())
    }
}

impl Storage for Director {
    fn store(&self) -> Result<Stored> {
        KIND.store(&(&self.script.story, &self.state))
    }
}
