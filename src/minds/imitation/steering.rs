//! Controls as choices, so that every method can learn them.
//!
//! Each setting of the controls that a mentor shows is rounded to a *manoeuvre*, which becomes a choice after the
//! role's own. The controls `heading.x` and `heading.y` make one angle. If the body senses `facing.x` and `facing.y`,
//! that angle is a turn from the way that it faces, so what it is shown holds whichever way that is.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::engine::{Action, ActionSpec, Choice, Control, Error, Point, Reading, Result, Role, figure};

/// Beyond this many, a new setting counts as the nearest known one.
const MOST_MANOEUVRES: usize = 200;
/// Angles are rounded to this many degrees.
const ANGLE_STEP: i16 = 15;
const HALF_TURN: i16 = 180;
/// The steps that a control's range is cut into: if it is the only one, one of several, or goes with a heading.
const STEPS_ALONE: u8 = 20;
const STEPS_AMONG_OTHERS: u8 = 10;
const STEPS_WITH_A_HEADING: u8 = 4;
/// Without a facing, angles are compass bearings.
const NORTH: Point = Point::new(0.0, -1.0);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manoeuvre {
    /// In degrees clockwise. There is none if the body has no heading, or the mentor gave none.
    angle: Option<i16>,
    /// A step for each of the other controls.
    levels: Vec<u8>,
}

#[derive(Clone)]
pub struct Steering {
    /// The role as the world knows it.
    body: Arc<Role>,
    /// The positions of the two controls of the heading, and of the two senses of the facing.
    heading: Option<[usize; 2]>,
    facing: Option<[usize; 2]>,
    manoeuvres: Arc<Vec<Manoeuvre>>,
}

impl Steering {
    pub fn new(body: &Role) -> Self {
        let control = |name: &str| body.controls.iter().position(|control| control.name == name);
        let sense = |name: &str| body.senses.iter().position(|sense| sense.name == name);
        let heading = control("heading.x").zip(control("heading.y")).map(<[usize; 2]>::from);
        let facing = heading.and(sense("facing.x").zip(sense("facing.y"))).map(<[usize; 2]>::from);
        Self { body: Arc::new(body.clone()), heading, facing, manoeuvres: Arc::default() }
    }

    /// The same, knowing the manoeuvres of a save.
    pub fn with(self, manoeuvres: Vec<Manoeuvre>) -> Result<Self> {
        let is_sound = |it: &Manoeuvre| {
            !self.body.controls.is_empty()
                && it.levels.len() == self.others().count()
                && it.angle.is_none_or(|angle| (-HALF_TURN..=HALF_TURN).contains(&angle))
        };
        let fits = manoeuvres.len() <= MOST_MANOEUVRES && manoeuvres.iter().all(is_sound);
        Error::unless(fits, "the manoeuvres do not fit this body")?;
        Ok(Self { manoeuvres: Arc::new(manoeuvres), ..self })
    }

    pub fn body(&self) -> &Role {
        &self.body
    }

    pub fn manoeuvres(&self) -> &[Manoeuvre] {
        &self.manoeuvres
    }

    /// How many choices there are, named and learned.
    pub fn choices(&self) -> usize {
        self.body.actions.len() + self.manoeuvres.len()
    }

    /// The role as the methods see it, with a choice for each manoeuvre.
    pub fn role(&self) -> Arc<Role> {
        if self.manoeuvres.is_empty() {
            return Arc::clone(&self.body);
        }
        let mut role = Role::clone(&self.body);
        role.actions.extend(self.manoeuvres.iter().map(|it| ActionSpec::new(&self.in_words(it))));
        Arc::new(role)
    }

    /// The choice itself, if the body has a name for it.
    pub fn named(&self, choice: Choice) -> Option<Choice> {
        (choice.index() < self.body.actions.len()).then_some(choice)
    }

    /// The choice that stands for a mentor's action. It may be a new manoeuvre.
    pub fn interpret(&mut self, action: &Action, readings: &[Reading]) -> Choice {
        let values = self.body.controls_of(action);
        let says_it_all = action.controls.is_empty() && self.facing.is_none();
        if says_it_all || values.len() != self.body.controls.len() {
            return action.choice;
        }
        let reference = self.reference(readings);
        let shown = self.round(values, reference);
        let is_a_turn = self.facing.is_some() && shown.angle.is_some();
        let presets = &self.body.action(action.choice).controls;
        if !is_a_turn && presets.len() == values.len() && self.round(presets, reference) == shown {
            return action.choice;
        }
        if !self.manoeuvres.contains(&shown) && self.manoeuvres.len() < MOST_MANOEUVRES {
            Arc::make_mut(&mut self.manoeuvres).push(shown.clone());
        }
        let distances = self.manoeuvres.iter().map(|known| self.distance(known, &shown)).enumerate();
        let nearest = distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
        Choice::new(self.body.actions.len() + nearest)
    }

    /// Sets an action to a choice: by its name, or by the controls of its manoeuvre.
    pub fn perform(&self, choice: Choice, readings: &[Reading], action: &mut Action) {
        let index = choice.index().checked_sub(self.body.actions.len());
        let Some(manoeuvre) = index.and_then(|index| self.manoeuvres.get(index)) else {
            return action.choose(choice);
        };
        let mut values = vec![0.0; self.body.controls.len()];
        for ((index, control), &level) in self.others().zip(&manoeuvre.levels) {
            values[index] = self.value(control, level);
        }
        if let Some(([x, y], angle)) = self.heading.zip(manoeuvre.angle) {
            let way = self.reference(readings).turned(angle.into());
            values[x] = way.x;
            values[y] = way.y;
        }
        action.steer(&self.body, &values);
    }

    /// The named choice that a choice comes nearest to, on these senses.
    pub fn nearest_named(&self, choice: Choice, readings: &[Reading]) -> Choice {
        let mut action = Action::default();
        self.perform(choice, readings, &mut action);
        action.choice
    }

    /// The controls that are no part of the heading, each with its position.
    fn others(&self) -> impl Iterator<Item = (usize, &Control)> {
        let is_heading = |index: &usize| self.heading.is_some_and(|pair| pair.contains(index));
        self.body.controls.iter().enumerate().filter(move |(index, _)| !is_heading(index))
    }

    fn steps(&self) -> f32 {
        f32::from(match self.body.controls.len() {
            _ if self.heading.is_some() => STEPS_WITH_A_HEADING,
            1 => STEPS_ALONE,
            _ => STEPS_AMONG_OTHERS,
        })
    }

    fn value(&self, control: &Control, level: u8) -> f32 {
        let share = f32::from(level) / self.steps();
        control.low * (1.0 - share) + control.high * share
    }

    /// The direction that angles are measured from.
    fn reference(&self, readings: &[Reading]) -> Point {
        let read = |sense: usize| readings.get(sense).and_then(|reading| reading.ordinal()).unwrap_or(0.0);
        let facing = self.facing.map(|[x, y]| Point::new(read(x), read(y)).unit());
        facing.filter(|way| way.length() > 0.0).unwrap_or(NORTH)
    }

    fn round(&self, values: &[f32], reference: Point) -> Manoeuvre {
        let level = |(index, control): (usize, &Control)| {
            let share = (values[index] - control.low) / (control.high - control.low);
            (share.clamp(0.0, 1.0) * self.steps()).round() as u8
        };
        let angle = |way: Point| {
            let angle = (reference.angle_to(way) / f32::from(ANGLE_STEP)).round() as i16 * ANGLE_STEP;
            if angle == -HALF_TURN { HALF_TURN } else { angle }
        };
        let way =
            self.heading.map(|[x, y]| Point::new(values[x], values[y])).filter(|way| way.length() > 0.0);
        Manoeuvre { angle: way.map(angle), levels: self.others().map(level).collect() }
    }

    /// The sum of the squared differences, each as a share of the largest that it could be.
    fn distance(&self, a: &Manoeuvre, b: &Manoeuvre) -> f32 {
        let angle = match (a.angle, b.angle) {
            (Some(a), Some(b)) => {
                f32::from(HALF_TURN - ((a - b).abs() - HALF_TURN).abs()) / f32::from(HALF_TURN)
            }
            (a, b) => f32::from(a != b),
        };
        let levels = a.levels.iter().zip(&b.levels).map(|(a, b)| f32::from(a.abs_diff(*b)) / self.steps());
        levels.chain([angle]).map(|share| share * share).sum()
    }

    /// Such as "left 30 degrees at speed 1", "bearing 105 degrees at speed 0.5" or "rudder -6".
    fn in_words(&self, manoeuvre: &Manoeuvre) -> String {
        let setting = |((_, control), &level): ((usize, &Control), &u8)| {
            format!("{} {}", control.name, figure(self.value(control, level).into()))
        };
        let settings = self.others().zip(&manoeuvre.levels).map(setting).collect::<Vec<_>>().join(", ");
        let way = match manoeuvre.angle {
            None if settings.is_empty() => return "no heading".to_owned(),
            None => return settings,
            Some(angle) if self.facing.is_none() => {
                format!("bearing {} degrees", angle.rem_euclid(2 * HALF_TURN))
            }
            Some(0) => "straight on".to_owned(),
            Some(angle @ ..0) => format!("left {} degrees", -angle),
            Some(angle) => format!("right {angle} degrees"),
        };
        if settings.is_empty() { way } else { format!("{way} at {settings}") }
    }
}
