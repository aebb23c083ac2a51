//! Reads one rule. An error's subject is the word at fault.

use std::cmp::Ordering;
use std::str::FromStr;

use super::legend::Legend;
use super::rule::{Condition, Effect, Reach, Region, Rule, Selection, Target, Trigger};
use super::things::{Thing, Things};
use crate::engine::{Compass, Error, Result};

const MOST_WORDS: usize = 200;
const LARGEST_REWARD: f32 = 1e6;
const MOST_AT_ONCE: u32 = 100_000;
const ARTICLES: [&str; 3] = ["a", "an", "the"];
const TRIGGERS: [&str; 5] = ["on", "do", "when", "each", "at"];
const CONDITIONS: [&str; 7] = ["has", "at", "some", "no", "every", "chance", "not"];
const COMPARISONS: [&str; 7] = ["==", "=", "!=", "<", "<=", ">", ">="];
const EFFECTS: [&str; 20] = [
    "block", "pass", "push", "take", "remove", "become", "drop", "spend", "move", "teleport", "face", "put",
    "fill", "change", "add", "set", "reward", "end", "win", "lose",
];

/// Words, with `:`, `,` and each comparison a word of its own.
fn words(text: &str) -> Vec<&str> {
    let class = |letter: char| [":", ",", "<>=!"].iter().position(|signs| signs.contains(letter));
    let mut words = Vec::new();
    for mut rest in text.split_whitespace() {
        while let Some(first) = rest.chars().next() {
            let (word, later) =
                rest.split_at(rest.find(|it| class(it) != class(first)).unwrap_or(rest.len()));
            words.push(word);
            rest = later;
        }
    }
    words
}

pub fn rule(text: &str, legend: &Legend) -> Result<Rule> {
    let is_name =
        |word: &str| !legend.find(word).is_empty() || legend.role(word).or(legend.counter(word)).is_some();
    let mut words = words(text);
    Error::unless(words.len() <= MOST_WORDS, format_args!("the limit is {MOST_WORDS} words in a rule"))?;
    words.retain(|word| !ARTICLES.contains(word) || is_name(word));
    Parser { words: &words, legend, last: "" }.rule(text)
}

struct Parser<'a> {
    /// Those still to be read.
    words: &'a [&'a str],
    last: &'a str,
    legend: &'a Legend,
}

// Single words.
impl<'a> Parser<'a> {
    fn peek(&self) -> &'a str {
        self.words.first().copied().unwrap_or_default()
    }

    fn next(&mut self, wanted: &str) -> Result<&'a str> {
        match self.words {
            [word, rest @ ..] if ![":", ","].contains(word) => {
                self.words = rest;
                self.last = word;
                Ok(word)
            }
            _ if self.last.is_empty() => Err(Error::new(format!("expected {wanted}"))),
            _ => Err(Error::new(format!("expected {wanted} after `{}`", self.last)).about(self.last)),
        }
    }

    fn accept(&mut self, keyword: &str) -> bool {
        let is_next = self.peek().eq_ignore_ascii_case(keyword);
        if is_next {
            self.last = self.peek();
            self.words = &self.words[1..];
        }
        is_next
    }

    fn expect(&mut self, keyword: &str) -> Result<()> {
        if self.accept(keyword) { Ok(()) } else { Err(self.unexpected(&format!("`{keyword}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let cause = format!("expected {wanted} after `{}`", self.last);
        match self.peek() {
            "" => Error::new(cause).about(self.last),
            found => Error::new(format!("{cause}, found `{found}`")).about(found),
        }
    }

    fn keyword(&mut self, what: &str, known: &[&'static str], also: &[&str]) -> Result<&'static str> {
        let word = self.next(&format!("the {what}"))?;
        let found = known.iter().find(|keyword| keyword.eq_ignore_ascii_case(word));
        found.copied().ok_or_else(|| Error::unknown(what, word, known.iter().chain(also)))
    }

    fn number<T: FromStr + PartialOrd + std::fmt::Display>(&mut self, low: T, high: T) -> Result<T> {
        let subject = self.last;
        let word = self.next("a number")?;
        let number = word.replace('−', "-").parse().ok().filter(|number| low <= *number && *number <= high);
        number.ok_or_else(|| Error::expected(subject, format!("a number from {low} to {high}"), word))
    }

    /// 1, unless a number comes next.
    fn count(&mut self) -> Result<u32> {
        let is_number = self.peek().parse::<f64>().is_ok() && self.legend.find(self.peek()).is_empty();
        if is_number { self.number(1, MOST_AT_ONCE) } else { Ok(1) }
    }

    fn things(&mut self) -> Result<Things> {
        self.legend.named(self.next("a thing")?, &[])
    }

    fn only(&self, things: Things) -> Result<Thing> {
        things.first().filter(|_| things.len() == 1).ok_or_else(|| {
            let states: Vec<&str> = things.iter().map(|thing| self.legend.name(thing)).collect();
            Error::new(format!("say which state of `{}`: {}", self.last, states.join(", "))).about(self.last)
        })
    }

    /// What `old` turns into. A bare state, such as `open`, is one of its own.
    fn new_form(&mut self, old: Things) -> Result<Thing> {
        let word = self.next("a thing")?;
        let family = old.first().map_or("", |thing| self.legend.family(thing));
        let state = self.legend.find(&format!("{family}.{word}"));
        let advise = |error: Error| {
            error.followed_by(" (each thing and state needs a letter in the legend, even if no map uses it)")
        };
        self.only(if state.is_empty() { self.legend.named(word, &[]).map_err(advise)? } else { state })
    }

    fn counter(&mut self) -> Result<usize> {
        let word = self.next("a counter")?;
        let known = self.legend.counters.iter().map(|(name, _)| name);
        self.legend.counter(word).ok_or_else(|| Error::unknown("counter", word, known))
    }

    fn target(&mut self) -> Result<Target> {
        let roles = self.legend.roles.iter().map(String::as_str);
        let also: Vec<&str> = roles.chain(["floor", "edge"]).collect();
        Ok(match self.next("a thing")? {
            "floor" => Target::Floor,
            "edge" => Target::Edge,
            word => match self.legend.role(word) {
                Some(role) => Target::Role(role),
                None => Target::Things(self.legend.named(word, &also)?),
            },
        })
    }

    fn region(&mut self) -> Result<Region> {
        Ok(match self.next("a place")? {
            "floor" => Region::Floor,
            "start" => Region::Start,
            "anywhere" => Region::Anywhere,
            word => Region::Things(self.legend.named(word, &["floor", "start", "anywhere"])?),
        })
    }

    fn selection(&mut self) -> Result<Selection> {
        let things = self.things()?;
        self.accept("is");
        self.accept("left");
        let on = if self.accept("on") { Some(self.things()?) } else { None };
        Ok(Selection { things, on })
    }
}

// The parts of a rule.
impl Parser<'_> {
    fn rule(&mut self, text: &str) -> Result<Rule> {
        let role = self.legend.role(self.peek());
        if role.is_some() {
            self.next("a role")?;
        }
        let trigger = self.trigger()?;
        let mut conditions = Vec::new();
        if trigger == Trigger::When || self.accept("if") {
            conditions.push(self.condition(&trigger)?);
            while self.accept("and") {
                conditions.push(self.condition(&trigger)?);
            }
        }
        if self.accept("or") {
            return Err(Error::new("there is no `or`; write a rule for each case").about(self.last));
        }
        if !self.accept(":") {
            return Err(self.unexpected(if conditions.is_empty() { "`if` or `:`" } else { "`and` or `:`" }));
        }
        let mut rule = Rule { text: text.to_owned(), role, trigger, conditions, effects: Vec::new() };
        loop {
            let effect = self.effect(&rule)?;
            rule.effects.push(effect);
            let goes_on = self.accept(",") | self.accept("and");
            match self.peek() {
                "" => return Ok(rule),
                _ if goes_on => {}
                _ => return Err(self.unexpected("`,` or the end of the rule")),
            }
        }
    }

    fn trigger(&mut self) -> Result<Trigger> {
        let roles: Vec<&str> = self.legend.roles.iter().map(String::as_str).collect();
        Ok(match self.keyword("first word", &TRIGGERS, &roles)? {
            "on" => Trigger::On(self.target()?),
            "do" => {
                let action = self.next("an action")?.to_owned();
                let beside = if self.accept("at") {
                    Some((Reach::Underfoot, self.target()?))
                } else if self.accept("facing") {
                    Some((Reach::Ahead, self.target()?))
                } else {
                    None
                };
                Trigger::Do { action, beside }
            }
            "each" => self.expect("step").map(|()| Trigger::EachStep)?,
            "at" => self.expect("start").map(|()| Trigger::AtStart)?,
            _ => Trigger::When,
        })
    }

    fn condition(&mut self, trigger: &Trigger) -> Result<Condition> {
        let not = |condition| Condition::Not(Box::new(condition));
        if self.legend.counter(self.peek()).is_some() {
            return self.comparison();
        } else if !self.legend.find(self.peek()).is_empty() {
            return self.state();
        }
        let counters = self.legend.counters.iter().map(|(name, _)| name.as_str());
        let also: Vec<&str> = counters.chain(self.legend.names()).collect();
        Ok(match self.keyword("condition", &CONDITIONS, &also)? {
            "has" if self.accept("no") => not(Condition::Has(1, self.things()?)),
            "has" => Condition::Has(self.count()?, self.things()?),
            "at" => Condition::At(self.things()?),
            "some" => Condition::Some(self.selection()?),
            "no" => not(Condition::Some(self.selection()?)),
            "every" => {
                let Selection { things, on } = self.selection()?;
                Condition::Every { things, on: on.ok_or_else(|| self.unexpected("`on`"))? }
            }
            "chance" if *trigger == Trigger::When => {
                let cause = "`when` waits for a state; for luck, write `each step if chance 0.1`";
                return Err(Error::new(cause).about(self.last));
            }
            "chance" => Condition::Chance(self.number(0.0, 1.0)?),
            _ => not(self.condition(trigger)?),
        })
    }

    /// `door is open`
    fn state(&mut self) -> Result<Condition> {
        let family = self.next("a thing")?;
        self.expect("is")?;
        let is_denied = self.accept("not");
        let state = self.next("a state")?;
        let things = self.legend.find(&format!("{family}.{state}"));
        if things.is_empty() {
            let names = self.legend.find(family).iter().map(|thing| self.legend.name(thing));
            let states = names.filter_map(|name| Some(name.split_once('.')?.1));
            return Err(Error::unknown(&format!("state of `{family}`,"), state, states));
        }
        let holds = Condition::Some(Selection { things, on: None });
        Ok(if is_denied { Condition::Not(Box::new(holds)) } else { holds })
    }

    fn comparison(&mut self) -> Result<Condition> {
        let counter = self.counter()?;
        let sign = if self.accept("is") { "==" } else { self.keyword("comparison", &COMPARISONS, &[])? };
        let value = self.number(0, self.legend.counters[counter].1)?;
        let is = |is| Condition::Counter { counter, is, value };
        let is_not = |order| Condition::Not(Box::new(is(order)));
        Ok(match sign {
            "<" => is(Ordering::Less),
            ">" => is(Ordering::Greater),
            ">=" => is_not(Ordering::Less),
            "<=" => is_not(Ordering::Greater),
            "!=" => is_not(Ordering::Equal),
            _ => is(Ordering::Equal),
        })
    }

    fn effect(&mut self, rule: &Rule) -> Result<Effect> {
        let verb = self.keyword("effect", &EFFECTS, &[])?;
        let written = self.last;
        let needs = |holds: bool, what: &str| {
            Error::unless_for(written, holds, format_args!("`{verb}` needs {what}"))
        };
        let needs_a_thing = || {
            needs(
                !rule.things().is_empty(),
                "a thing: `on THING`, `do ACTION at THING` or `do ACTION facing THING`",
            )
        };
        Ok(match verb {
            "block" => {
                needs(matches!(rule.trigger, Trigger::On(_) | Trigger::Do { .. }), "a move: `on` or `do`")?;
                Effect::Block
            }
            "push" => needs_a_thing().map(|()| Effect::Push)?,
            "take" => needs_a_thing().map(|()| Effect::Take)?,
            "become" => Effect::Become(needs_a_thing().and_then(|()| self.new_form(rule.things()))?),
            "remove" if self.accept("every") => Effect::RemoveEvery(self.selection()?),
            "remove" if matches!(rule.target(), Some(Target::Role(_))) => Effect::Remove,
            "remove" => needs_a_thing().map(|()| Effect::Remove)?,
            "drop" => Effect::Drop(self.things()?),
            "spend" => Effect::Spend(self.count()?, self.things()?),
            "move" => {
                let is_bounded = !matches!(rule.trigger, Trigger::On(_) | Trigger::AtStart);
                needs(
                    is_bounded,
                    "`do`, `when` or `each step`, so that it cannot loop; try `each step if at belt: move e`",
                )?;
                let ways: Vec<&str> =
                    Compass::ALL.map(Compass::name).into_iter().chain(["forward"]).collect();
                let way = self.keyword("direction", &ways, &[])?;
                Effect::Move(Compass::ALL.into_iter().find(|known| known.name() == way))
            }
            "teleport" => {
                self.accept("to");
                Effect::Teleport(self.region()?)
            }
            "face" => {
                let way = self.keyword("direction", &["n", "e", "s", "w", "anywhere"], &[])?;
                Effect::Face(Compass::STRAIGHT.into_iter().find(|known| known.name() == way))
            }
            "put" => {
                let count = self.count()?;
                let thing = self.things().and_then(|things| self.only(things))?;
                self.accept("on");
                Effect::Put(count, thing, self.region()?)
            }
            "fill" => {
                let region = self.region()?;
                self.expect("with")?;
                Effect::Fill(region, self.things().and_then(|things| self.only(things))?)
            }
            "change" => {
                self.expect("every")?;
                let selection = self.selection()?;
                self.expect("to")?;
                Effect::ChangeEvery(selection, self.new_form(selection.things)?)
            }
            "add" => {
                let amount = self.number(-i32::from(u16::MAX), u16::MAX.into())?;
                self.expect("to")?;
                Effect::Add(self.counter()?, amount)
            }
            "set" => {
                let counter = self.counter()?;
                self.expect("to")?;
                Effect::Set(counter, self.number(0, self.legend.counters[counter].1)?)
            }
            "reward" => self.reward()?,
            "end" => Effect::End,
            "win" => Effect::Win,
            "lose" => Effect::Lose,
            _ => Effect::Pass,
        })
    }

    fn reward(&mut self) -> Result<Effect> {
        let first = self.number(-LARGEST_REWARD, LARGEST_REWARD)?;
        if !self.accept("fading") {
            return Ok(Effect::Reward { first, last: first });
        }
        self.expect("to")?;
        Ok(Effect::Reward { first, last: self.number(-LARGEST_REWARD, LARGEST_REWARD)? })
    }
}
