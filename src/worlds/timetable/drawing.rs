//! A row for each party, with its week and its stress, and below them the messages that are in the post.

use super::negotiation::Message;
use super::problem::Lesson;
use super::{Timetable, looks};
use crate::engine::{AgentId, Framing, Look, Palette, Point, Scene, Sprite, counted, listed};

/// In tiles, which are as narrow as a character.
const NAME_WIDTH: usize = 13;
const STRESS_WIDTH: f32 = 6.0;
/// The rows that are kept for messages.
const MESSAGES: usize = 5;

impl Timetable {
    /// Teachers are letters and classes digits, as far as those go.
    fn mark(&self, party: usize) -> char {
        match party.checked_sub(self.problem.demands.teachers.len()) {
            None => char::from(b'A' + (party % 26) as u8),
            Some(class) => char::from_digit((class as u32 + 1) % 36, 36).unwrap_or('?'),
        }
    }

    fn name_of(&self, party: usize) -> &str {
        self.problem.constraints().nth(party).map_or("", String::as_str)
    }

    /// The left edge of a slot. A gap follows each day.
    fn column(&self, slot: u8) -> f32 {
        (NAME_WIDTH + usize::from(slot) + usize::from(slot / self.problem.demands.periods)) as f32
    }

    fn draw_week(&self, scene: &mut Scene, party: usize, row: f32) {
        let problem = &*self.problem;
        let talks = &self.talks;
        let is_away = |slot: u8| problem.away[party] >> slot & 1 == 1;
        let mut slots: Vec<Look> =
            (0..problem.slots).map(|slot| if is_away(slot) { looks::AWAY } else { looks::FREE }).collect();
        for (index, (lesson, booking)) in problem.lessons.iter().zip(&talks.bookings).enumerate() {
            let Some(booking) = booking.filter(|_| [lesson.teacher, lesson.class].contains(&party)) else {
                continue;
            };
            let is_offer = talks.post.contains(&(Message::Offer, index));
            let other = if party == lesson.teacher { lesson.class } else { lesson.teacher };
            let mark = if is_offer { '?' } else { self.mark(other) };
            slots[usize::from(booking.slot)] = if is_offer { looks::OFFER } else { looks::LESSON };
            scene.title(Point::new(self.column(booking.slot) + 0.5, row + 0.5), mark, Palette::Paint);
        }
        for (slot, look) in (0..).zip(slots) {
            scene.rectangle(Point::new(self.column(slot), row), Point::new(1.0, 1.0), look);
        }
    }

    /// The three that stood in the way most often, each with its lessons and the room for them.
    pub(super) fn contested(&self, contests: &[u32]) -> String {
        let mut order: Vec<(usize, &String)> =
            self.problem.constraints().enumerate().filter(|(it, _)| contests[*it] > 0).collect();
        order.sort_by_key(|(it, _)| std::cmp::Reverse(contests[*it]));
        let load = |&(it, name): &(usize, &String)| {
            format!("{name} ({} lessons, room for {})", self.problem.load(it).0, self.problem.load(it).1)
        };
        order.iter().take(3).map(load).collect::<Vec<_>>().join(", ")
    }

    /// The messages in the post, with those of one party first.
    fn messages(&self, first: usize) -> Vec<(String, Palette)> {
        let mut post = self.talks.post.clone();
        post.sort_by_key(|&(message, lesson)| {
            let Lesson { teacher, class, .. } = self.problem.lessons[lesson];
            (![teacher, class].contains(&first), std::cmp::Reverse(message as u8))
        });
        let in_words = |(message, lesson): (Message, usize)| {
            let Lesson { teacher, class, .. } = self.problem.lessons[lesson];
            let [teacher, class] = [teacher, class].map(|party| self.name_of(party));
            match message {
                Message::Request => (format!("{class} → {teacher}: a lesson, please"), Palette::Accent),
                Message::Offer => (format!("{teacher} → {class}: here is a slot"), Palette::Good),
                Message::Refusal => (format!("{teacher} → {class}: no slot is free"), Palette::Warning),
                Message::Cancellation => (format!("{teacher} → {class}: it is cancelled"), Palette::Bad),
            }
        };
        post.into_iter().map(in_words).collect()
    }

    /// What a party has just sent, by the protocol, and how it stands.
    pub(super) fn account(&self, party: usize) -> Option<String> {
        let state = self.talks.parties.get(party).filter(|_| self.verdict.is_none())?;
        let sent = self.talks.post.iter().filter_map(|&(message, lesson)| {
            let Lesson { teacher, class, .. } = self.problem.lessons[lesson];
            let other = self.name_of(if party == teacher { class } else { teacher });
            match message {
                Message::Request if party == class => {
                    Some(format!("asks {other} for a lesson that it still lacks"))
                }
                Message::Offer if party == teacher => {
                    Some(format!("offers a slot to {other}, who asked for one"))
                }
                Message::Refusal if party == teacher => {
                    Some(format!("refuses {other}, as they share no free slot"))
                }
                Message::Cancellation if [teacher, class].contains(&party) => {
                    Some(format!("loses a lesson with {other}"))
                }
                Message::Request if party == teacher => Some(format!("has a request from {other} to answer")),
                Message::Offer if party == class => Some(format!("is offered a slot by {other}")),
                Message::Refusal if party == class => Some(format!("is refused by {other}")),
                _ => None,
            }
        });
        let sent: Vec<String> = sent.take(3).collect();
        let doing =
            if sent.is_empty() { "has no message to send or answer".to_owned() } else { listed(&sent) };
        let lessons = self.problem.lessons.iter().zip(&self.talks.bookings);
        let own: Vec<bool> = lessons
            .filter(|(it, _)| [it.teacher, it.class].contains(&party))
            .map(|(_, booking)| booking.is_some())
            .collect();
        let placed = own.iter().filter(|&&is_placed| is_placed).count();
        let mood = if state.insists() {
            "It is so stressed that it forces lessons in."
        } else {
            "It is too calm to force one in."
        };
        Some(format!("It {doing}. It has placed {placed} of its {} lessons. {mood}", own.len()))
    }

    pub(super) fn draw(&self, focus: AgentId) -> Scene {
        let problem = &*self.problem;
        let stress_column = self.column(problem.slots);
        let foot = problem.parties() + 1;
        let mut scene = Scene::new((stress_column + STRESS_WIDTH) as i32, (foot + MESSAGES) as i32)
            .framed(Framing::Chart, Palette::Floor);
        for day in 0..problem.demands.days {
            let name = if problem.demands.periods >= 4 && day < 9 { "day" } else { "" };
            scene.write(
                Point::new(self.column(day * problem.demands.periods) + 0.1, 0.5),
                format!("{name}{}", day + 1),
                Palette::Faint,
            );
        }
        scene.write(Point::new(stress_column + 0.1, 0.5), "stress", Palette::Faint);
        for (party, state) in self.talks.parties.iter().enumerate() {
            let row = party as f32 + 1.0;
            let name: String = self.name_of(party).chars().take(NAME_WIDTH - 4).collect();
            let palette = if party == focus.0 { Palette::Highlight } else { Palette::Paint };
            scene.write(Point::new(1.5, row + 0.5), format!("{} {name}", self.mark(party)), palette);
            self.draw_week(&mut scene, party, row);
            scene.rectangle(
                Point::new(stress_column, row),
                Point::new(STRESS_WIDTH * state.stress, 1.0),
                looks::STRESS,
            );
            if state.crises > 0.8 {
                scene.write(Point::new(stress_column + 0.1, row + 0.5), "crisis", Palette::Warning);
            }
            scene.sprites.push(Sprite::of(AgentId(party), Point::new(0.5, row + 0.5), looks::PARTY));
        }
        let messages = self.messages(focus.0);
        for (row, (text, palette)) in (foot..).zip(messages.iter().take(MESSAGES)) {
            scene.write(Point::new(0.5, row as f32 + 0.5), text, *palette);
        }
        scene.caption = Some(match self.verdict {
            Some(super::Verdict::Solved) => format!("Solved in {} ticks.", self.talks.ticks),
            Some(super::Verdict::GivenUp) => {
                format!("Given up. Most fought over: {}.", self.contested(&self.talks.contests))
            }
            None => {
                let placed = self.talks.bookings.iter().flatten().count();
                let post = counted(messages.len() as u64, "message");
                format!(
                    "A school timetable: {placed} of {} lessons placed, {post} under way.",
                    problem.lessons.len()
                )
            }
        });
        scene
    }
}
