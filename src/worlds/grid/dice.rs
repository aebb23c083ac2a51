//! Where the rules get their luck: from a random stream in a run, and from each possibility in turn in the solver.

use crate::engine::Stream;

pub trait Dice {
    /// A whole number under `count`, which is at least 1.
    fn below(&mut self, count: usize) -> usize;

    fn chance(&mut self, probability: f32) -> bool;

    fn pick<T: Copy>(&mut self, among: &[T]) -> Option<T> {
        match among {
            [] => None,
            [only] => Some(*only),
            _ => Some(among[self.below(among.len())]),
        }
    }
}

impl Dice for Stream {
    fn below(&mut self, count: usize) -> usize {
        Stream::below(self, count)
    }

    fn chance(&mut self, probability: f32) -> bool {
        Stream::chance(self, probability)
    }
}

/// Dice that fall every possible way, one way on each replay of the same code.
#[derive(Default)]
pub struct EveryWay {
    /// The face and the number of faces of each throw.
    throws: Vec<(usize, usize)>,
    next: usize,
    probability: f64,
}

impl EveryWay {
    /// Each result of `play`, with its probability. `None` if there are more than `most`.
    pub fn outcomes<T>(most: usize, mut play: impl FnMut(&mut Self) -> T) -> Option<Vec<(f64, T)>> {
        let mut dice = Self::default();
        let mut outcomes = Vec::new();
        loop {
            dice.next = 0;
            dice.probability = 1.0;
            let outcome = play(&mut dice);
            outcomes.push((dice.probability, outcome));
            while dice.throws.pop_if(|(face, faces)| *face + 1 == *faces).is_some() {}
            match dice.throws.last_mut() {
                None => return Some(outcomes),
                Some(_) if outcomes.len() >= most => return None,
                Some((face, _)) => *face += 1,
            }
        }
    }

    fn throw(&mut self, faces: usize) -> usize {
        if self.next == self.throws.len() {
            self.throws.push((0, faces));
        }
        self.next += 1;
        self.throws[self.next - 1].0
    }
}

impl Dice for EveryWay {
    fn below(&mut self, count: usize) -> usize {
        self.probability /= count as f64;
        self.throw(count)
    }

    fn chance(&mut self, probability: f32) -> bool {
        if probability <= 0.0 || probability >= 1.0 {
            return probability >= 1.0;
        }
        let happens = self.throw(2) == 1;
        self.probability *= if happens { f64::from(probability) } else { 1.0 - f64::from(probability) };
        happens
    }
}
