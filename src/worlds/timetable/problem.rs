//! A timetabling problem, from a file or from a seed, and a check of a solution that knows nothing of how it
//! was found.

use serde::{Deserialize, Serialize};

use crate::engine::{Error, Result, Stream, check_names, position};

/// The slots fit in the bits of a word.
const MOST_SLOTS: usize = 64;
const MOST_NAMES: usize = 200;
const MOST_LESSONS: usize = 10_000;

/// As a file gives it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Demands {
    pub days: u8,
    pub periods: u8,
    /// Each kind of room, with how many there are.
    pub rooms: Vec<(String, u8)>,
    pub teachers: Vec<Teacher>,
    pub classes: Vec<String>,
    lessons: Vec<Course>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Teacher {
    name: String,
    /// Days and periods, counted from 1.
    #[serde(default)]
    away: Vec<(u8, u8)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Course {
    class: String,
    teacher: String,
    /// The kind of room.
    room: String,
    times: u8,
}

#[derive(Clone, Copy, Debug)]
pub struct Lesson {
    /// Two parties, who are the teachers and then the classes.
    pub teacher: usize,
    pub class: usize,
    pub kind: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Booking {
    pub slot: u8,
    /// Among those of its kind.
    pub room: u8,
}

pub struct Problem {
    pub demands: Demands,
    pub lessons: Vec<Lesson>,
    pub slots: u8,
    /// For each party, a bit for each slot in which it is away.
    pub away: Vec<u64>,
}

impl Demands {
    /// A timetable is drawn up at random and then forgotten, so there is a solution.
    pub fn generate(classes: usize, load: f32, stream: &mut Stream) -> Self {
        let days = 5;
        let periods = 4;
        let teachers = classes + 1;
        let rooms = vec![
            ("room".to_owned(), classes as u8 - classes.div_ceil(4) as u8),
            ("lab".to_owned(), classes.div_ceil(4) as u8),
        ];
        let mut demands = Self {
            teachers: (1..=teachers)
                .map(|number| Teacher { name: format!("teacher-{number}"), away: Vec::new() })
                .collect(),
            classes: (1..=classes).map(|number| format!("class-{number}")).collect(),
            lessons: Vec::new(),
            days,
            periods,
            rooms,
        };
        for slot in (1..=days).flat_map(|day| (1..=periods).map(move |period| (day, period))) {
            let mut idle: Vec<usize> = (0..teachers).collect();
            let mut places: Vec<usize> = (0..classes).collect();
            for class in &demands.classes {
                if stream.chance(load) {
                    let teacher = idle.swap_remove(stream.below(idle.len()));
                    let place = places.swap_remove(stream.below(places.len()));
                    let kind = &demands.rooms[usize::from(place >= demands.rooms[0].1.into())].0;
                    demands.lessons.push(Course {
                        class: class.clone(),
                        teacher: demands.teachers[teacher].name.clone(),
                        room: kind.clone(),
                        times: 1,
                    });
                }
            }
            idle.into_iter()
                .filter(|_| stream.chance(0.3))
                .for_each(|teacher| demands.teachers[teacher].away.push(slot));
        }
        demands
    }
}

impl Problem {
    pub fn new(demands: Demands) -> Result<Self> {
        let Demands { days, periods, rooms, teachers, classes, .. } = &demands;
        let slots = usize::from(*days) * usize::from(*periods);
        let parties = || teachers.iter().map(|it| &it.name).chain(classes);
        Error::unless(
            (1..=MOST_SLOTS).contains(&slots),
            format_args!("a week has from 1 to {MOST_SLOTS} slots, not {slots}"),
        )?;
        check_names("a name", parties().chain(rooms.iter().map(|it| &it.0)), MOST_NAMES)?;
        let mut away = vec![0; parties().count()];
        for (bits, Teacher { name, away: times }) in away.iter_mut().zip(teachers) {
            for &(day, period) in times {
                let is_known = (1..=*days).contains(&day) && (1..=*periods).contains(&period);
                Error::unless_for(
                    name,
                    is_known,
                    format_args!("`{name}` is away on day {day}, period {period}, which the week has not"),
                )?;
                *bits |= 1 << ((day - 1) * periods + period - 1);
            }
        }
        let mut lessons = Vec::new();
        for Course { class, teacher, room, times } in &demands.lessons {
            let lesson = Lesson {
                teacher: position("teacher", teacher, teachers.iter().map(|it| &it.name))?,
                class: teachers.len() + position("class", class, classes)?,
                kind: position("kind of room", room, rooms.iter().map(|it| &it.0))?,
            };
            lessons.extend(std::iter::repeat_n(lesson, (*times).into()));
            Error::unless(
                lessons.len() <= MOST_LESSONS,
                format_args!("the limit is {MOST_LESSONS} lessons"),
            )?;
        }
        Error::unless(!lessons.is_empty(), "there is no lesson to place")?;
        Ok(Self { lessons, slots: slots as u8, away, demands })
    }

    pub fn parties(&self) -> usize {
        self.away.len()
    }

    /// A constraint is that a party is in one place at a time, or that a kind of room holds only so many.
    pub fn constraints(&self) -> impl Iterator<Item = &String> {
        let Demands { rooms, teachers, classes, .. } = &self.demands;
        teachers.iter().map(|it| &it.name).chain(classes).chain(rooms.iter().map(|it| &it.0))
    }

    /// The lessons that a constraint applies to, and the most that it has room for.
    pub fn load(&self, constraint: usize) -> (usize, usize) {
        let involves = |it: &&Lesson| [it.teacher, it.class, self.parties() + it.kind].contains(&constraint);
        let room = match constraint.checked_sub(self.parties()) {
            Some(kind) => usize::from(self.demands.rooms[kind].1) * usize::from(self.slots),
            None => usize::from(self.slots) - self.away[constraint].count_ones() as usize,
        };
        (self.lessons.iter().filter(involves).count(), room)
    }

    /// Counts the lessons that are without_place or out of bounds, and the pairs that clash.
    pub fn violations(&self, bookings: &[Option<Booking>]) -> usize {
        let all: Vec<(&Lesson, Booking)> =
            self.lessons.iter().zip(bookings).filter_map(|(lesson, it)| Some((lesson, (*it)?))).collect();
        let is_misplaced = |(lesson, it): &&(&Lesson, Booking)| {
            let time = (it.slot / self.demands.periods + 1, it.slot % self.demands.periods + 1);
            it.slot >= self.slots
                || it.room >= self.demands.rooms[lesson.kind].1
                || self.demands.teachers[lesson.teacher].away.contains(&time)
        };
        let clashes = |(index, (a, own)): (usize, &(&Lesson, Booking))| {
            let at_once = all[..index].iter().filter(|(_, it)| it.slot == own.slot);
            at_once
                .filter(|(b, it)| {
                    a.teacher == b.teacher || a.class == b.class || (a.kind, own.room) == (b.kind, it.room)
                })
                .count()
        };
        self.lessons.len() - all.len()
            + all.iter().filter(is_misplaced).count()
            + all.iter().enumerate().map(clashes).sum::<usize>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Excerpt;

    #[test]
    fn each_kind_of_violation_is_counted() {
        let text = r#"(days: 1, periods: 3, rooms: [("lab", 2)], teachers: [(name: "t", away: [(1, 3)]), (name: "u")],
            classes: ["c", "d"],
            lessons: [(class: "c", teacher: "t", room: "lab", times: 1),
                (class: "d", teacher: "t", room: "lab", times: 1),
                (class: "c", teacher: "u", room: "lab", times: 1)])"#;
        let problem = Problem::new(Excerpt::new(text).parse().unwrap()).unwrap();
        let count = |bookings: [(u8, u8); 3]| {
            problem.violations(&bookings.map(|(slot, room)| Some(Booking { slot, room })))
        };
        assert_eq!(count([(0, 0), (1, 0), (1, 1)]), 0);
        // The teacher, the class, the room, a teacher who is away, and a room that is not there.
        let faulty = [
            [(0, 0), (0, 1), (1, 1)],
            [(0, 0), (1, 0), (0, 1)],
            [(0, 0), (1, 0), (1, 0)],
            [(2, 0), (1, 0), (1, 1)],
            [(0, 2), (1, 0), (1, 1)],
        ];
        assert_eq!(faulty.map(count), [1; 5]);
        assert_eq!(problem.violations(&[None; 3]), 3);
    }
}
