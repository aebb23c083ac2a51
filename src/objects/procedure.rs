//! A procedure: who is to do what to which object, in sequence, in parallel or by condition.

use hashbrown::HashSet;
use serde::{Deserialize, Serialize};

use super::{Fact, Objects, Things};
use crate::engine::{Error, Result, position};

/// A procedure with more stages than this, over all its orders and conditions, is refused.
const MOST_STAGES: usize = 200_000;

/// One piece of a procedure, as a file gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Activity {
    /// A part, and an affordance.
    Do(String, String),
    Sequence(Vec<Activity>),
    Parallel(Vec<Activity>),
    /// The state of an object, the sequence for when it is so, and that for when it is not.
    If(String, Vec<Activity>, Vec<Activity>),
}

/// A set of affordances.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Steps([u64; 2]);

#[derive(Clone, Debug, PartialEq)]
enum Flow {
    Do(usize),
    Sequence(Vec<Node>),
    Parallel(Vec<Node>),
    If(Fact, Box<[Node; 2]>),
}

#[derive(Clone, Debug, PartialEq)]
struct Node {
    flow: Flow,
    /// All the steps within it.
    steps: Steps,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Procedure {
    pub parts: Vec<String>,
    /// For each affordance, the part that does it, if it is a step.
    pub doer: Vec<Option<usize>>,
    /// The steps as they are written.
    pub order: Vec<usize>,
    root: Node,
}

impl Steps {
    pub fn has(self, step: usize) -> bool {
        self.0[step / 64] >> (step % 64) & 1 == 1
    }

    pub fn with(mut self, step: usize) -> Self {
        self.0[step / 64] |= 1 << (step % 64);
        self
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn count(self) -> u32 {
        self.0[0].count_ones() + self.0[1].count_ones()
    }

    fn or(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    fn meets(self, other: Self) -> bool {
        self.0[0] & other.0[0] != 0 || self.0[1] & other.0[1] != 0
    }
}

impl Node {
    /// Of two branches, the one that has been begun, or else the one that the fact selects.
    fn branch<'a>(fact: Fact, branches: &'a [Self; 2], done: Steps, states: &[u8]) -> &'a Self {
        let begun = branches.iter().find(|branch| branch.steps.meets(done));
        begun.unwrap_or(&branches[usize::from(!fact.holds(states, Things::default()))])
    }

    fn due(&self, done: Steps, states: &[u8]) -> Steps {
        match &self.flow {
            Flow::Do(step) if done.has(*step) => Steps::default(),
            Flow::Do(_) => self.steps,
            Flow::Parallel(nodes) => {
                nodes.iter().fold(Steps::default(), |due, node| due.or(node.due(done, states)))
            }
            Flow::If(fact, branches) => Self::branch(*fact, branches, done, states).due(done, states),
            Flow::Sequence(nodes) => {
                let reached = nodes.iter().rposition(|node| node.steps.meets(done)).unwrap_or(0);
                nodes[reached..]
                    .iter()
                    .map(|node| node.due(done, states))
                    .find(|due| !due.is_empty())
                    .unwrap_or_default()
            }
        }
    }

    /// Whether an `If` within it asks about an object.
    fn asks_about(&self, wanted: usize) -> bool {
        let nodes = match &self.flow {
            Flow::Do(_) => &[][..],
            Flow::If(Fact::Is { object, .. }, _) if *object == wanted => return true,
            Flow::If(_, branches) => &branches[..],
            Flow::Sequence(nodes) | Flow::Parallel(nodes) => nodes,
        };
        nodes.iter().any(|node| node.asks_about(wanted))
    }

    /// Steps take time, so if one could change the answer to an `If` beside it, both branches might be taken.
    fn check_for_races(&self, objects: &Objects) -> Result<()> {
        let Flow::Parallel(nodes) = &self.flow else { return Ok(()) };
        for (step, affordance) in objects.affordances.iter().enumerate().filter(|it| self.steps.has(it.0)) {
            for fact in &affordance.gives {
                if let Fact::Is { object, .. } = *fact
                    && nodes.iter().any(|node| !node.steps.has(step) && node.asks_about(object))
                {
                    let name = &affordance.name;
                    let object = &objects.list[object].name;
                    return Err(Error::new(format!(
                        "`{name}` changes `{object}` in parallel with an `If` that asks about it; put one first"
                    )));
                }
            }
        }
        Ok(())
    }

    fn on_course(&self, done: Steps, states: &[u8]) -> Steps {
        match &self.flow {
            Flow::Do(_) => self.steps,
            Flow::If(fact, branches) => Self::branch(*fact, branches, done, states).on_course(done, states),
            Flow::Sequence(nodes) | Flow::Parallel(nodes) => {
                nodes.iter().fold(Steps::default(), |all, node| all.or(node.on_course(done, states)))
            }
        }
    }
}

impl Procedure {
    pub fn new(parts: Vec<String>, activities: &[Activity], objects: &Objects) -> Result<Self> {
        let root = Node { flow: Flow::Sequence(Vec::new()), steps: Steps::default() };
        let mut procedure =
            Self { parts, doer: vec![None; objects.affordances.len()], order: Vec::new(), root };
        procedure.root = procedure.group(Flow::Sequence, activities, objects)?;
        Ok(procedure)
    }

    fn group(
        &mut self,
        flow: fn(Vec<Node>) -> Flow,
        activities: &[Activity],
        objects: &Objects,
    ) -> Result<Node> {
        let nodes: Vec<Node> = activities.iter().map(|it| self.node(it, objects)).collect::<Result<_>>()?;
        Ok(Node {
            steps: nodes.iter().fold(Steps::default(), |all, node| all.or(node.steps)),
            flow: flow(nodes),
        })
    }

    fn node(&mut self, activity: &Activity, objects: &Objects) -> Result<Node> {
        match activity {
            Activity::Do(part, name) => {
                let part = position("part", part, &self.parts)?;
                let step = objects.affordance(name)?;
                let is_new = self.doer[step].replace(part).is_none();
                Error::unless_for(
                    name,
                    is_new,
                    format_args!("`{name}` is in the procedure twice; give the object another affordance"),
                )?;
                self.order.push(step);
                Ok(Node { flow: Flow::Do(step), steps: Steps::default().with(step) })
            }
            Activity::Sequence(activities) => self.group(Flow::Sequence, activities, objects),
            Activity::Parallel(activities) => {
                let node = self.group(Flow::Parallel, activities, objects)?;
                node.check_for_races(objects).map(|()| node)
            }
            Activity::If(text, then, otherwise) => {
                let fact = objects.fact(text)?;
                Error::unless_for(
                    text,
                    matches!(fact, Fact::Is { .. }),
                    format_args!("`{text}` is no state of an object"),
                )?;
                let branches = [
                    self.group(Flow::Sequence, then, objects)?,
                    self.group(Flow::Sequence, otherwise, objects)?,
                ];
                Ok(Node {
                    steps: branches[0].steps.or(branches[1].steps),
                    flow: Flow::If(fact, Box::new(branches)),
                })
            }
        }
    }

    /// The steps that may be taken now. There are none once it is over.
    pub fn due(&self, done: Steps, states: &[u8]) -> Steps {
        self.root.due(done, states)
    }

    /// The steps that are not in a branch which the conditions rule out, as things stand.
    pub fn on_course(&self, done: Steps, states: &[u8]) -> Steps {
        self.root.on_course(done, states)
    }

    /// Those of some steps that are a part's, as they are written.
    pub fn of_part(&self, part: usize, steps: Steps) -> impl Iterator<Item = usize> + Clone {
        self.order.iter().copied().filter(move |&step| steps.has(step) && self.doer[step] == Some(part))
    }

    /// Tries every order from every start, and refuses a step that can come due with a need unmet.
    pub fn check(&self, objects: &Objects, starts: impl Iterator<Item = Vec<u8>>) -> Result<()> {
        let start = |states| (Steps::default(), states, vec![Things::default(); self.parts.len()]);
        let mut open: Vec<_> = starts.take(MOST_STAGES + 1).map(start).collect();
        let mut seen = HashSet::new();
        while let Some((done, states, things)) = open.pop() {
            let due = self.due(done, &states);
            Error::unless(!(due.is_empty() && done.is_empty()), "the procedure can have no step to take")?;
            for (step, part) in
                self.order.iter().filter(|&&it| due.has(it)).filter_map(|&it| Some((it, self.doer[it]?)))
            {
                let affordance = &objects.affordances[step];
                if let Some(need) = affordance.unmet(&states, things[part]) {
                    let name = &affordance.name;
                    let need = objects.fact_in_words(need);
                    return Err(Error::new(format!(
                        "the procedure cannot finish: `{name}` needs {need}, and can come due when that is not so"
                    )));
                }
                let mut next = (done.with(step), states.clone(), things.clone());
                affordance.give(&mut next.1, &mut next.2[part]);
                open.extend(seen.insert(next.clone()).then_some(next));
            }
            Error::unless(
                seen.len() <= MOST_STAGES,
                format_args!("the procedure has too much in parallel; the limit is {MOST_STAGES} stages"),
            )?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Excerpt;

    fn read(activities: &str) -> Result<Procedure> {
        let objects = r#"[(name: "o", at: (0, 0), states: ["x", "y"], affords: [(name: "a", ticks: 1), (name: "b", ticks: 1),
            (name: "c", gives: ["has key"], ticks: 1), (name: "d", ticks: 1), (name: "e", needs: ["has key"], ticks: 1),
            (name: "turn", gives: ["o is y"], ticks: 1)])]"#;
        let objects = Objects::new(Excerpt::new(objects).parse()?)?;
        let procedure =
            Procedure::new(vec!["p".into()], &Excerpt::new(activities).parse::<Vec<Activity>>()?, &objects)?;
        procedure.check(&objects, [vec![0], vec![1]].into_iter()).map(|()| procedure)
    }

    fn orders(procedure: &Procedure, done: Steps, state: u8) -> Vec<String> {
        let after = |step: usize| {
            let rest = orders(procedure, done.with(step), state).into_iter();
            rest.map(move |rest| format!("{}{rest}", char::from(b'a' + step as u8)))
        };
        let all: Vec<String> = procedure.of_part(0, procedure.due(done, &[state])).flat_map(after).collect();
        if all.is_empty() { vec![String::new()] } else { all }
    }

    #[test]
    fn the_valid_orders_are_those_worked_by_hand() {
        let text = r#"[Parallel([Do("p", "o.a"), Sequence([Do("p", "o.b"), Do("p", "o.c")])]),
            If("o is y", [Do("p", "o.d")], []), Do("p", "o.e")]"#;
        let procedure = read(text).unwrap();
        assert_eq!(orders(&procedure, Steps::default(), 0), ["abce", "bace", "bcae"]);
        assert_eq!(orders(&procedure, Steps::default(), 1), ["abcde", "bacde", "bcade"]);
    }

    #[test]
    fn one_that_some_order_or_condition_cannot_finish_is_refused_by_name() {
        for (text, message) in [
            (r#"[Parallel([Do("p", "o.c"), Do("p", "o.e")])]"#, "`o.e` needs the key"),
            (r#"[If("o is x", [Do("p", "o.c")], []), Do("p", "o.e")]"#, "`o.e` needs the key"),
            (r#"[Do("q", "o.a")]"#, "unknown part `q`"),
            (r#"[Do("p", "o.f")]"#, "unknown affordance `o.f`"),
            ("[]", "no step"),
            (
                r#"[Parallel([Do("p", "o.turn"), If("o is x", [Do("p", "o.a")], [])])]"#,
                "`o.turn` changes `o`",
            ),
        ] {
            assert!(read(text).unwrap_err().to_string().contains(message), "{text}");
        }
    }
}
