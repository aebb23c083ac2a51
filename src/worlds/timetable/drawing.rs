//! A row for each party: its week, with the other party's mark in each slot that is booked, and its stress.

use super::Timetable;
use super::looks;
use super::negotiation::Message;
use super::problem::Lesson;
use crate::engine::{AgentId, Label, Palette, Scene, Sprite, Tile};

const NAME: i32 = 3;

impl Timetable {
    /// Teachers are letters and classes digits, as far as those go.
    fn mark(&self, party: usize) -> char {
        match party.checked_sub(self.problem.demands.teachers.len()) {
            None => char::from(b'A' + (party % 26) as u8),
            Some(class) => char::from_digit((class as u32 + 1) % 36, 36).unwrap_or('?'),
        }
    }

    fn week(&self, party: usize) -> String {
        let problem = &*self.problem;
        let talks = &self.talks;
        let mut slots: Vec<char> = (0..problem.slots)
            .map(|slot| if problem.away[party] >> slot & 1 == 1 { '▒' } else { '·' })
            .collect();
        for (index, (lesson, booking)) in problem.lessons.iter().zip(&talks.bookings).enumerate() {
            let other = [(lesson.teacher, lesson.class), (lesson.class, lesson.teacher)]
                .into_iter()
                .find(|it| it.0 == party);
            if let Some((booking, (_, other))) = booking.zip(other) {
                slots[usize::from(booking.slot)] =
                    if talks.post.contains(&(Message::Offer, index)) { '?' } else { self.mark(other) };
            }
        }
        slots.chunks(problem.demands.periods.into()).map(String::from_iter).collect::<Vec<_>>().join(" ")
    }

    /// The number of each day, spaced as the days of a `week` are.
    fn day_names(&self) -> String {
        let width = usize::from(self.problem.demands.periods);
        let name = |day| if width >= 4 && day < 10 { format!("day{day}") } else { format!("{day}") };
        let names = (1..=self.problem.demands.days).map(|day| format!("{:width$.width$}", name(day)));
        names.collect::<Vec<_>>().join(" ")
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

    /// The messages in the post that concern a party.
    fn news_of(&self, party: usize) -> String {
        let message = |&(message, lesson): &(Message, usize)| {
            let Lesson { teacher, class, .. } = self.problem.lessons[lesson];
            let by = self.mark(teacher);
            let to = self.mark(class);
            [teacher, class].contains(&party).then(|| match message {
                Message::Request => format!("{to} asks {by} for a lesson"),
                Message::Offer => format!("{by} offers {to} a slot"),
                Message::Refusal => format!("{by} refuses {to}"),
                Message::Cancellation => format!("{by} and {to} lose a lesson"),
            })
        };
        let news: Vec<String> = self.talks.post.iter().filter_map(message).collect();
        let name = self.problem.constraints().nth(party).map_or("", String::as_str);
        let colon = if news.is_empty() { "" } else { ": " };
        format!("{} is {name}{colon}{}.", self.mark(party), news.join(", "))
    }

    pub(super) fn draw(&self, focus: AgentId) -> Scene {
        let problem = &*self.problem;
        let mut scene = Scene::default();
        let week = (i32::from(problem.slots) + i32::from(problem.demands.days)) / 2;
        for (party, state) in self.talks.parties.iter().enumerate() {
            let y = party as i32;
            let filled = (state.stress * 6.0).ceil() as usize;
            let role = if party < problem.demands.teachers.len() { "T" } else { "C" };
            let stress = format!(
                "{}{}{}",
                "█".repeat(filled),
                "·".repeat(6 - filled.min(6)),
                if state.crises > 0.8 { "!" } else { "" }
            );
            let parts = [
                (1, format!("{role} {}", self.mark(party)), Palette::Faint),
                (NAME, self.week(party), Palette::Plain),
                (NAME + week + 1, stress, Palette::Bad),
            ];
            scene.labels.extend(parts.map(|(x, text, palette)| Label {
                tile: Tile::new(x, y),
                text,
                palette,
            }));
            scene.sprites.push(Sprite::of(AgentId(party), Tile::new(0, y).into(), looks::PARTY));
        }
        let foot = problem.parties() as i32;
        let columns = [(NAME, self.day_names()), (NAME + week + 1, "stress".to_owned())];
        scene.labels.extend(columns.map(|(x, text)| Label {
            tile: Tile::new(x, foot),
            text,
            palette: Palette::Faint,
        }));
        let placed = self.talks.bookings.iter().flatten().count();
        let caption = match self.verdict {
            Some(super::Verdict::Solved) => format!("Solved in {} ticks.", self.talks.ticks),
            Some(super::Verdict::GivenUp) => {
                format!("Given up. Most fought over: {}.", self.contested(&self.talks.contests))
            }
            None => {
                format!("{placed} of {} lessons are placed. {}", problem.lessons.len(), self.news_of(focus.0))
            }
        };
        Scene { width: NAME + week + 5, height: foot + 1, caption: Some(caption), ..scene }
    }
}
