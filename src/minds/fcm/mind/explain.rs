//! Explains a decision by doing its iterations again, one at a time. A lane gives the same numbers
//! alone as in a batch, so these are the ones that decided.

use super::super::bank::reader;
use super::super::design;
use super::super::dynamics::{Lanes, fill_lane};
use super::super::file::Concept;
use super::super::learning::Learner;
use super::super::map::Map;
use super::super::wiring::Wiring;
use super::causes::{Causes, HIGH, largest_change};
use super::settings::{clamp_name, weight_name};
use super::{Fcm, Thinker};
use crate::engine::{
    Action, Bar, Compass, Depth, Edge, Graph, History, Layer, Node, Point, Reading, Role, Seat, Section,
    SenseKind, Shape, Why, capitalised,
};

/// The source of a bias that the strategy in hand has changed.
const ITS_MANNER: &str = "its manner";

/// A tick with more iterations than this shows the first ones and the last.
const MOST_STAGES: usize = 12;
/// The Activity pane follows this many concepts at most.
const MOST_FOLLOWED: usize = 60;

/// In a map with more links than this, the graph has only the few that carry most to each concept.
const MOST_EDGES: usize = 50_000;
const STRONGEST: usize = 24;

/// Shares of the top speed.
const STILL: f32 = 0.1;
const HURRIED: f32 = 0.6;

pub fn bars(named: impl Iterator<Item = (String, f32)>) -> Option<Shape> {
    Some(Shape::Bars(named.map(|(name, value)| Bar { name, value: value.into() }).collect()))
}

/// The controls besides the heading, such as "speed 0.45".
fn settings(role: &Role, action: &Action) -> String {
    let controls = role.controls.iter().zip(&action.controls);
    let plain = controls.filter(|(control, _)| !control.name.starts_with("heading."));
    plain.map(|(control, value)| format!("{} {value:.2}", control.name)).collect::<Vec<_>>().join(", ")
}

fn shown_links(map: &Map, lanes: &Lanes<1>) -> Vec<usize> {
    if map.links().len() <= MOST_EDGES {
        return (0..map.links().len()).collect();
    }
    let carried = |link: usize| (lanes.weights[link][0] * lanes.causes[map.links()[link].from()][0]).abs();
    let strongest = |causes: &std::ops::Range<usize>| {
        let mut links: Vec<usize> = causes.clone().collect();
        if links.len() > STRONGEST {
            links.select_nth_unstable_by(STRONGEST, |&a, &b| {
                carried(b).total_cmp(&carried(a)).then(a.cmp(&b))
            });
            links.truncate(STRONGEST);
            links.sort_unstable();
        }
        links
    };
    map.causes.iter().flat_map(strongest).collect()
}

pub fn imitation(why: &mut Why, learner: Learner, changes: Vec<(String, f32, f32)>) {
    let moved = changes.iter().filter(|(_, old, new)| old != new).count();
    let summary = format!(
        "To come nearer to the driver's move, the {learner} learner changes {moved} of {} free weights, by:",
        changes.len()
    );
    why.stage_with("learning", summary, bars(changes.into_iter().map(|(link, old, new)| (link, new - old))));
}

impl Fcm {
    /// All of the member's maps as one graph, and the activations after each iteration.
    fn replay(&self, seat: &Seat) -> (Graph, Vec<Vec<f32>>) {
        let role = &self.design.role;
        let member = seat.member;
        let mut graph = Graph::default();
        let most = self.design.maps.iter().map(|wired| wired.map.iterations).max().unwrap_or(0);
        let mut history = vec![Vec::new(); most as usize];
        for (bank, wired) in self.banks.iter().zip(&self.design.maps) {
            let map = &*wired.map;
            let wiring = &wired.wirings[self.strategy(member)];
            let mut lanes = Lanes::<1>::new(&wired.map);
            fill_lane(&mut lanes.weights, 0, bank.weights(map, member));
            fill_lane(&mut lanes.now, 0, &bank.began(map, member));
            wiring.fuzzify(map, reader(seat), &mut lanes, 0);
            lanes.hold(&bank.clamps);
            for (iteration, activations) in (0..).zip(&mut history) {
                if iteration < map.iterations {
                    lanes.iterate(map, &bank.clamps);
                }
                activations.extend(lanes.now.as_flattened());
            }
            let first = graph.nodes.len();
            graph.nodes.extend(map.file.concepts.iter().enumerate().map(|(index, concept)| {
                let sensed = wiring.senses[index].map(|s| {
                    format!("{} at {}", role.senses[s].name, role.senses[s].show(seat.senses.readings[s]))
                });
                Node {
                    name: concept.name.clone(),
                    layer: if sensed.is_some() {
                        Layer::Input
                    } else if concept.is_motor() {
                        Layer::Output
                    } else {
                        Layer::Inner
                    },
                    value: bank.activations(map, member)[index],
                    earlier: bank.earlier(map, member)[index],
                    outside: sensed
                        .or((concept.bias != wiring.biases[index]).then(|| ITS_MANNER.to_owned()))
                        .or((concept.bias != 0.0).then(|| "its bias".to_owned()))
                        .map(|source| (source, lanes.forced[index][0])),
                    clamped: bank.clamps[index].is_some(),
                    setting: clamp_name(&concept.name),
                }
            }));
            graph.edges.extend(shown_links(map, &lanes).into_iter().map(|link| {
                let (from, to) = map.links()[link].ends();
                Edge {
                    from: first + from,
                    to: first + to,
                    weight: lanes.weights[link][0],
                    passed: lanes.causes[from][0],
                    setting: weight_name(map, link),
                }
            }));
        }
        (graph, history)
    }

    /// Each concept that steers, by its place in the graph, with what it adds to the heading.
    fn pulls(&self, seat: &Seat) -> Vec<(usize, Point)> {
        let mut pulls = Vec::new();
        let mut first = 0;
        for (bank, wired) in self.banks.iter().zip(&self.design.maps) {
            let wiring = &wired.wirings[self.strategy(seat.member)];
            let activations = bank.activations(&wired.map, seat.member);
            pulls.extend(
                wiring
                    .pulls(&wired.map, reader(seat), |concept| activations[concept])
                    .map(|(concept, pull)| (first + concept, pull)),
            );
            first += wired.map.len();
        }
        pulls
    }

    /// For each concept of the graph, its file's entry and the wiring of its map with its place there.
    fn concepts(&self, member: usize) -> impl Iterator<Item = (&Concept, &Wiring, usize)> {
        self.design.maps.iter().flat_map(move |wired| {
            let wiring = &wired.wirings[self.strategy(member)];
            wired.map.file.concepts.iter().enumerate().map(move |(index, concept)| (concept, wiring, index))
        })
    }

    /// Such as "away from the dog".
    fn bearing(&self, seat: &Seat, concept: usize, activation: f32) -> Option<String> {
        let (concept, wiring, index) = self.concepts(seat.member).nth(concept)?;
        let (name, curve) = concept.steers.as_ref()?;
        let called = self.design.role.senses[wiring.direction_of(index)?].called;
        let side = if curve.at(activation) < 0.0 { "away from" } else { "towards" };
        Some(format!("{side} {}", called.unwrap_or(name)))
    }

    /// What the body does, and the concept that does most to cause it. Nothing, if no concept acts.
    fn deed(&self, seat: &Seat, graph: &Graph, action: &Action) -> Option<(String, usize)> {
        let role = &self.design.role;
        let value = |concept: usize| graph.nodes[concept].value;
        let drivers = self.concepts(seat.member).enumerate().filter(|(_, it)| it.0.drives.is_some());
        let driving = drivers.map(|(index, _)| index).max_by(|&a, &b| value(a).total_cmp(&value(b)));
        let pulls = self.pulls(seat);
        let heading = pulls.iter().fold(Point::default(), |sum, (_, pull)| sum + *pull);
        let steering = pulls.iter().max_by(|a, b| a.1.dot(heading).total_cmp(&b.1.dot(heading)));
        let mut controls = role.controls.iter().zip(&action.controls);
        let pace = controls
            .find(|(control, _)| control.name == "speed")
            .map(|(control, speed)| speed / control.high);
        let is_still = pace.is_some_and(|pace| pace <= STILL);
        if let Some(&(concept, _)) = steering.filter(|_| heading.length() > 0.0 && !is_still) {
            let verb = if pace.is_some_and(|pace| pace > HURRIED) { "Hurries" } else { "Moves" };
            let bearing = self.bearing(seat, concept, value(concept)).unwrap_or_default();
            return Some((format!("{verb} {}, {bearing}.", Compass::of(heading).in_words()), concept));
        }
        let deed = if is_still {
            let acts = graph.nodes.iter().filter(|node| node.layer == Layer::Output && node.value >= HIGH);
            let urge = acts.max_by(|a, b| a.value.total_cmp(&b.value));
            let urge =
                urge.map_or(String::new(), |node| format!(", with \"{}\" as its strongest urge", node.name));
            format!("Stands nearly still{urge}.")
        } else if role.controls.is_empty() {
            format!("Chooses {}.", role.action(action.choice).in_words)
        } else {
            format!("Sets {}.", settings(role, action))
        };
        Some((deed, driving?))
    }

    /// Writes the summary and the chain. Returns the path that decided.
    fn summarise(&self, why: &mut Why, seat: &Seat, graph: &Graph) -> Vec<usize> {
        let role = &self.design.role;
        let mut action = seat.action.clone();
        action.settle(role);
        let Some((deed, concept)) = self.deed(seat, graph, &action) else {
            return largest_change(why, graph);
        };
        why.summary = deed;
        let causes = Causes::of(graph, concept);
        let sense =
            self.concepts(seat.member).nth(causes.root).and_then(|(_, wiring, index)| wiring.senses[index]);
        let sensed = sense.map(|index| {
            let sense = &role.senses[index];
            let reading = match (seat.senses.readings[index], &sense.kind) {
                (Reading::Number(flag), SenseKind::Flag) => (flag != 0.0).to_string(),
                (reading, _) => sense.show(reading),
            };
            capitalised(&format!("{} is {reading}", sense.in_words()))
        });
        why.summary += &format!(" {}", causes.in_words(sensed));
        let has_manner =
            |&concept: &usize| graph.nodes[concept].outside.as_ref().is_some_and(|it| it.0 == ITS_MANNER);
        if causes.path().iter().any(has_manner)
            && let Some(manner) = self.design.strategies.get(self.strategy(seat.member))
        {
            why.summary += &format!(" Its manner is `{manner}`.");
        }
        why.link_senses(role, &seat.senses.readings, sense.filter(|_| !graph.nodes[causes.root].clamped));
        why.chain.extend(causes.links());
        why.chain.extend(Some(settings(role, &action)).filter(|settings| !settings.is_empty()));
        causes.path()
    }

    /// Comes after the maps have set the controls, and before those are kept within their ranges.
    pub(super) fn explain(&self, seat: &mut Seat) {
        let Some(mut why) = seat.why.take() else { return };
        let role = &self.design.role;
        let (mut graph, history) = self.replay(seat);
        graph.path = self.summarise(&mut why, seat, &graph);
        let thinker = self.thinkers.get(&seat.member).filter(|_| self.design.watches.is_some());
        thinker
            .into_iter()
            .for_each(|thinker| self.explain_reflection(&mut why, thinker, self.strategy(seat.member)));
        let named = |values: &[f32]| {
            bars(graph.nodes.iter().zip(values).map(|(node, &value)| (node.name.clone(), value)))
        };
        let forced =
            || graph.nodes.iter().filter_map(|node| Some((node.name.clone(), node.outside.as_ref()?.1)));
        if forced().next().is_some() {
            why.stage_with("fuzzification", "Its senses and biases force these activations:", bars(forced()));
        }
        let count = history.len();
        for (number, activations) in
            (1..).zip(&history).filter(|(number, _)| *number < MOST_STAGES || *number == count)
        {
            why.stage_with(
                &format!("iteration {number}"),
                format!("The activations after iteration {number} of {count}:"),
                named(activations),
            );
        }
        let outputs =
            design::controls(role).into_iter().map(String::from).zip(seat.action.controls.iter().copied());
        let pulls = self
            .pulls(seat)
            .into_iter()
            .map(|(concept, pull)| (format!("pull of {}", graph.nodes[concept].name), pull.length()));
        why.stage_with("defuzzification", why.summary.clone(), bars(outputs.chain(pulls)));
        if role.controls.is_empty() {
            why.scores = role.choices().zip(seat.action.controls.iter().map(|&drive| drive.into())).collect();
        } else {
            let mut action = seat.action.clone();
            action.settle(role);
            why.score_by_nearness(role, &action.controls);
        }
        if seat.depth == Depth::Mind {
            let followed = History::of(
                "activation",
                None,
                graph.nodes.iter().take(MOST_FOLLOWED).map(|node| node.name.clone()),
            );
            why.panes.push(Section { title: "Map", shape: Shape::Graph(graph) });
            why.panes.push(Section { title: "Activity", shape: Shape::History(followed) });
            let beliefs = |thinker: &Thinker| {
                self.beliefs(&thinker.observer).map_or(
                    Shape::Empty("It has seen no one yet, or not the one that mind.attend names."),
                    Shape::Beliefs,
                )
            };
            why.panes.extend(thinker.map(|thinker| Section { title: "Beliefs", shape: beliefs(thinker) }));
        }
        seat.why = Some(why);
    }
}
