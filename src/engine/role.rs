//! A kind of body: all that a mind, a driver or a pane may know about it.

use super::params::words;
use super::{Choice, Compass, Error, Extensions, Look, Reading, Result, Scale, Senses, SightingKind, Tile};

/// A kind of body: its named senses, its named actions and its continuous controls.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Role {
    /// The role's name.
    pub name: String,
    /// What the body perceives, in the order of [`Senses::readings`](super::Senses::readings).
    pub senses: Vec<Sense>,
    /// The named choices. There is at least one.
    pub actions: Vec<ActionSpec>,
    /// The continuous controls, in the order of [`Action::controls`](super::Action::controls).
    pub controls: Vec<Control>,
    pub(crate) sees: Vec<SightingKind>,
    /// Whether its senses include its [`place`](super::Senses::place).
    pub(crate) locates: bool,
    /// Whatever else it knows beforehand.
    pub(crate) extensions: Extensions,
}

/// One thing that a body perceives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sense {
    /// The sense's name.
    pub name: String,
    /// The values that it takes.
    pub kind: SenseKind,
    /// Whether it can be [`Reading::Absent`].
    pub optional: bool,
    /// The neighbouring tile that it reports, which lets panes draw it as a picture.
    pub(crate) looks: Option<Compass>,
    /// Where it goes in a picture of what the agent sees, which has the agent at 0:0.
    pub(crate) cell: Option<Tile>,
    pub(crate) scale: Scale,
    /// Whether a reading may lie outside the range, as an outside world's may. Minds take it for the nearer end.
    pub(crate) may_overshoot: bool,
    /// The thing in view that it is an attribute of. The senses of a slot are absent together.
    pub(crate) slot: Option<Slot>,
    /// How the agent would say no and yes to a flag.
    pub(crate) says: Option<[String; 2]>,
    /// What a sentence calls it, if its name will not do.
    pub(crate) called: Option<&'static str>,
    pub(crate) extensions: Extensions,
}

/// The nearest thing of one kind on one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub thing: &'static str,
    pub side: Side,
}

words! {
    #[derive(PartialOrd, Ord)]
    pub enum Side {
        Left = "left",
        Front = "front",
        Right = "right",
    }
}

impl std::fmt::Display for Slot {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let side = ["on the left", "in front", "on the right"][self.side as usize];
        write!(out, "{} {side}", self.thing)
    }
}

/// The values that a sense takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SenseKind {
    /// One of these symbols.
    Symbols(Vec<Symbol>),
    /// Yes or no, read as the number 1 or 0.
    Flag,
    /// A number within a range.
    Number {
        /// The smallest value.
        low: f32,
        /// The largest value.
        high: f32,
    },
}

/// One value of a symbolic sense.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Symbol {
    /// The symbol's name.
    pub name: String,
    /// Its bits, for minds that match on bits. Without a code they use its position in the list.
    pub code: Option<u16>,
    pub(crate) look: Option<Look>,
}

/// One named choice.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActionSpec {
    /// The name that traces and drivers use.
    pub name: String,
    /// What a sentence calls it.
    pub in_words: String,
    /// The part of the body that does it. Choices on different channels can be made at once.
    pub channel: u8,
    /// The values of the controls that this choice stands for, if the role has any.
    pub controls: Vec<f32>,
    pub(crate) key: Option<Key>,
    /// Whether it concerns the agent alone, rather than some thing around it.
    pub(crate) is_reflexive: bool,
}

/// The key that makes a choice, besides its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// The arrow or vi key for that direction. The choice is drawn as an arrow.
    Toward(Compass),
    /// The same key, for a choice that is no direction. It wins over `Toward` until the driver roams.
    Arrow(Compass),
}

/// A continuous control.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Control {
    /// The control's name.
    pub name: String,
    /// Its smallest value.
    pub low: f32,
    /// Its largest value.
    pub high: f32,
}

impl Role {
    /// A body with these senses and choices.
    pub fn new(name: &str, senses: Vec<Sense>, actions: Vec<ActionSpec>) -> Self {
        Self {
            name: name.into(),
            senses,
            actions,
            controls: Vec::new(),
            sees: Vec::new(),
            locates: false,
            extensions: Extensions::default(),
        }
    }

    /// The same body with continuous controls. Give each choice the [`controls`](ActionSpec::controls) that it
    /// stands for.
    #[must_use]
    pub fn with_controls(self, controls: Vec<Control>) -> Self {
        Self { controls, ..self }
    }

    /// The same body, able to see things of these kinds.
    #[must_use]
    pub(crate) fn seeing(self, kinds: &[SightingKind]) -> Self {
        Self { sees: kinds.to_vec(), ..self }
    }

    /// The same body, knowing its own [`place`](super::Senses::place).
    #[must_use]
    pub(crate) fn locating(self) -> Self {
        Self { locates: true, ..self }
    }

    /// The position of the named sense.
    pub fn sense(&self, name: &str) -> Result<usize> {
        let names = || self.senses.iter().map(|sense| sense.name.as_str());
        names().position(|known| known == name).ok_or_else(|| Error::unknown("sense", name, names()))
    }

    /// The choice with this name.
    pub fn choice(&self, name: &str) -> Result<Choice> {
        let names = || self.actions.iter().map(|action| action.name.as_str());
        let index = names().position(|known| known == name);
        index.map(Choice::new).ok_or_else(|| Error::unknown("action", name, names()))
    }

    /// The choice with this name, or which sentences call this.
    pub(crate) fn choice_in_words(&self, text: &str) -> Result<Choice> {
        self.choice(text)
            .or_else(|error| self.choices().find(|&choice| self.action(choice).in_words == text).ok_or(error))
    }

    /// Every choice, in order.
    pub fn choices(&self) -> impl Iterator<Item = Choice> + Clone + use<> {
        (0..self.actions.len()).map(Choice::new)
    }

    /// The description of one of this role's choices.
    pub fn action(&self, choice: Choice) -> &ActionSpec {
        &self.actions[choice.index()]
    }

    /// The named choice nearest to these values of the controls, each measured within its range.
    pub fn nearest(&self, values: &[f32]) -> Choice {
        let nearer = |best: (Choice, f32), other: (Choice, f32)| if other.1 < best.1 { other } else { best };
        self.choices()
            .map(|choice| (choice, self.gap(choice, values)))
            .fold((Choice::default(), f32::INFINITY), nearer)
            .0
    }

    /// [`nearest`](Self::nearest) for several agents at once. There is a row of `values` for each control.
    #[inline(always)]
    pub(crate) fn nearest_of_each<const L: usize>(&self, values: &[[f32; L]]) -> [Choice; L] {
        let mut nearest = [0u32; L];
        let mut least = [f32::INFINITY; L];
        for (index, action) in (0..).zip(&self.actions).filter(|(_, action)| !action.controls.is_empty()) {
            let mut sums = [0.0; L];
            for ((control, preset), values) in self.controls.iter().zip(&action.controls).zip(values) {
                for (sum, value) in sums.iter_mut().zip(values) {
                    let gap = (preset - value) / (control.high - control.low);
                    *sum += gap * gap;
                }
            }
            for ((nearest, least), sum) in nearest.iter_mut().zip(&mut least).zip(sums) {
                *nearest = if sum < *least { index } else { *nearest };
                *least = if sum < *least { sum } else { *least };
            }
        }
        nearest.map(|index| Choice::new(index as usize))
    }

    /// The squared distance from a choice to some values of the controls, each measured within its range.
    #[inline]
    pub(crate) fn gap(&self, choice: Choice, values: &[f32]) -> f32 {
        let presets = &self.action(choice).controls;
        let pairs = self.controls.iter().zip(presets).zip(values);
        let gaps = pairs.map(|((control, preset), value)| (preset - value) / (control.high - control.low));
        if presets.is_empty() { f32::INFINITY } else { gaps.map(|gap| gap * gap).sum() }
    }

    /// Minds index the readings by their role's senses, so a world from outside is held to their number.
    #[inline]
    pub(crate) fn check_count(&self, senses: &Senses) -> Result<()> {
        let given = senses.readings.len();
        let wanted = self.senses.len();
        Error::unless(
            given == wanted,
            format_args!("`{}` has {wanted} senses, but the world gave {given} readings", self.name),
        )
    }

    /// Checks that there is a reading for each sense, and that it is one that the sense can have.
    pub(crate) fn check_senses(&self, senses: &Senses) -> Result<()> {
        self.check_count(senses)?;
        match self.senses.iter().zip(&senses.readings).find(|(sense, reading)| !sense.admits(**reading)) {
            Some((sense, reading)) => Err(Error::new(format!(
                "the sense `{}` reads {reading:?}, which its declaration does not allow",
                sense.name
            ))),
            None => Ok(()),
        }
    }

    /// Whether anything has come, gone or changed, or a number has moved by a quarter of its range.
    pub(crate) fn is_news(&self, old: &[Reading], new: &[Reading]) -> bool {
        self.senses.iter().zip(old.iter().zip(new)).any(|(sense, readings)| match (&sense.kind, readings) {
            (SenseKind::Number { low, high }, (Reading::Number(old), Reading::Number(new))) => {
                4.0 * (new - old).abs() >= high - low
            }
            (_, (old, new)) => old != new,
        })
    }

    /// Checks that a mind trained in the role `other` would understand this one.
    pub(crate) fn admits(&self, other: &Self) -> Result<()> {
        let mut senses = self.senses.iter().chain(&other.senses);
        if let Some(odd) = senses.find(|s| !self.senses.contains(s) || !other.senses.contains(s)) {
            let body =
                if self.name == other.name { "a body".into() } else { format!("the role `{}`,", other.name) };
            return Err(Error::new(format!("it was trained in {body} whose sense `{}` differs", odd.name)));
        }
        if (&self.senses, &self.actions, &self.controls) != (&other.senses, &other.actions, &other.controls) {
            return Err(Error::new(format!(
                "it was trained with other actions than those of `{}`",
                self.name
            )));
        }
        Ok(())
    }
}

impl Sense {
    pub(crate) fn new(name: impl Into<String>, kind: SenseKind) -> Self {
        Self {
            name: name.into(),
            kind,
            optional: false,
            looks: None,
            cell: None,
            scale: Scale::Even,
            may_overshoot: false,
            slot: None,
            says: None,
            called: None,
            extensions: Extensions::default(),
        }
    }

    /// Yes or no, read as the number 1 or 0.
    pub fn flag(name: impl Into<String>) -> Self {
        Self::new(name, SenseKind::Flag)
    }

    /// The same sense, able to be [`Reading::Absent`].
    #[must_use]
    pub fn or_absent(self) -> Self {
        Self { optional: true, ..self }
    }

    /// A number from `low` to `high`.
    pub fn number(name: impl Into<String>, low: f32, high: f32) -> Self {
        Self::new(name, SenseKind::Number { low, high })
    }

    /// A whole number from 0 to `most`.
    pub(crate) fn whole(name: impl Into<String>, most: usize) -> Self {
        Self { scale: Scale::Whole, ..Self::number(name, 0.0, most.max(1) as f32) }
    }

    /// How many values it has besides absence, unless it is a number that can have any.
    pub(crate) fn values(&self) -> Option<usize> {
        match (&self.kind, &self.scale) {
            (SenseKind::Symbols(symbols), _) => Some(symbols.len()),
            (SenseKind::Flag, _) => Some(2),
            (SenseKind::Number { high, .. }, Scale::Whole) => Some(*high as usize + 1),
            (SenseKind::Number { .. }, _) => None,
        }
    }

    /// One of these symbols, read as its position among them.
    pub fn among(name: impl Into<String>, symbols: impl IntoIterator<Item = impl ToString>) -> Self {
        let symbol = |name| Symbol { name, code: None, look: None };
        Self::new(
            name,
            SenseKind::Symbols(symbols.into_iter().map(|it| it.to_string()).map(symbol).collect()),
        )
    }

    /// The symbols, or none if the sense is a number or a flag.
    pub fn symbols(&self) -> &[Symbol] {
        match &self.kind {
            SenseKind::Symbols(symbols) => symbols,
            _ => &[],
        }
    }

    fn admits(&self, reading: Reading) -> bool {
        match (&self.kind, reading) {
            (_, Reading::Absent) => self.optional,
            (SenseKind::Symbols(symbols), Reading::Symbol(index)) => usize::from(index) < symbols.len(),
            (SenseKind::Flag, Reading::Number(flag)) => flag == 0.0 || flag == 1.0,
            (&SenseKind::Number { low, high }, Reading::Number(number)) => match self.scale {
                Scale::Even if self.may_overshoot => number.is_finite(),
                Scale::Even => (low..=high).contains(&number),
                Scale::Whole => (low..=high).contains(&number) && number.fract() == 0.0,
                Scale::Ranked(_) => number.is_finite(),
            },
            _ => false,
        }
    }

    /// A reading as a person writes it.
    pub fn show(&self, reading: Reading) -> String {
        match reading {
            Reading::Absent => "absent".to_owned(),
            Reading::Symbol(index) => self.symbols().get(index as usize).map_or("?", |s| &s.name).to_owned(),
            Reading::Number(number) if self.scale != Scale::Even && !self.may_overshoot => number.to_string(),
            Reading::Number(number) => super::figure(number.into()),
        }
    }

    /// Reads a value as a person writes it.
    pub(crate) fn read(&self, text: &str) -> Result<Reading> {
        let number = text.parse::<f32>().ok();
        match self.kind {
            _ if self.optional && text == "absent" => Ok(Reading::Absent),
            SenseKind::Symbols(ref symbols) => {
                let index = symbols.iter().position(|symbol| symbol.name == text);
                let unknown = || Error::unknown("symbol", text, symbols.iter().map(|symbol| &symbol.name));
                index.map(|index| Reading::Symbol(index as u16)).ok_or_else(unknown)
            }
            SenseKind::Flag => (number.filter(|&n| n == 0.0 || n == 1.0).map(Reading::Number))
                .ok_or_else(|| Error::expected(&self.name, "0 or 1", text)),
            SenseKind::Number { low, high } => {
                let wanted = || match self.scale {
                    Scale::Even => format!("a number from {low} to {high}"),
                    Scale::Whole => format!("a whole number from {low} to {high}"),
                    Scale::Ranked(_) => "a number".to_owned(),
                };
                let reading = number.map(Reading::Number).filter(|&reading| self.admits(reading));
                reading.ok_or_else(|| Error::expected(&self.name, wanted(), text))
            }
        }
    }
}

impl Control {
    /// A control that takes values from `low` to `high`.
    pub fn new(name: impl Into<String>, low: f32, high: f32) -> Self {
        Self { name: name.into(), low, high }
    }
}

impl ActionSpec {
    /// A choice that a person makes by its number or its name.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            in_words: name.into(),
            channel: 0,
            controls: Vec::new(),
            key: None,
            is_reflexive: false,
        }
    }

    pub(crate) fn reflexive(name: &str) -> Self {
        Self { is_reflexive: true, ..Self::new(name) }
    }

    /// A move, named `n`, `ne` and so on. A person makes it with the arrow keys, and the map shows it as an arrow.
    pub fn toward(way: Compass) -> Self {
        Self { in_words: way.in_words().into(), key: Some(Key::Toward(way)), ..Self::new(way.name()) }
    }

    /// The direction that the choice moves in, if it has one.
    pub(crate) fn way(&self) -> Option<Compass> {
        if let Some(Key::Toward(way)) = self.key { Some(way) } else { None }
    }

    /// A choice that is no direction, but that a person makes with an arrow key.
    pub fn on_arrow(name: &str, arrow: Compass) -> Self {
        Self { key: Some(Key::Arrow(arrow)), ..Self::new(name) }
    }

    /// The arrow that makes the choice, if the choice is no direction.
    pub(crate) fn arrow(&self) -> Option<Compass> {
        if let Some(Key::Arrow(arrow)) = self.key { Some(arrow) } else { None }
    }
}
