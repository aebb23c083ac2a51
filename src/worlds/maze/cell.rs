//! What a maze tile can hold, and how the animat senses it.

use super::looks;
use crate::engine::{ActionSpec, Compass, Look, Role, Sense, SenseKind, Symbol};

/// The order is that of the role's symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Empty,
    Rock,
    Food,
    Rock2,
    Food2,
}

impl Cell {
    pub const ALL: [Self; 5] = [Self::Empty, Self::Rock, Self::Food, Self::Rock2, Self::Food2];
    pub const NAMES: [&'static str; 5] = ["empty", "rock", "food", "rock2", "food2"];

    pub fn from_letter(letter: char) -> Option<Self> {
        match letter.to_ascii_uppercase() {
            '.' | '*' => Some(Self::Empty),
            'O' | 'T' => Some(Self::Rock),
            'F' => Some(Self::Food),
            'Q' => Some(Self::Rock2),
            'G' => Some(Self::Food2),
            _ => None,
        }
    }

    pub fn letter(self) -> char {
        ['.', 'O', 'F', 'Q', 'G'][self as usize]
    }

    pub fn is_food(self) -> bool {
        matches!(self, Self::Food | Self::Food2)
    }

    pub fn look(self) -> Look {
        [looks::EMPTY, looks::ROCK, looks::FOOD, looks::ROCK2, looks::FOOD2][self as usize]
    }
}

/// How many things the animat can tell apart. It is fixed when a maze is loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Sight {
    /// Empty, rock and food, in two bits (Wilson 1994).
    Plain,
    /// Also a second rock and a second food, in three bits (Wilson 1995).
    Fine,
}

impl Sight {
    pub fn needed_for(cell: Cell) -> Self {
        if matches!(cell, Cell::Rock2 | Cell::Food2) { Self::Fine } else { Self::Plain }
    }

    pub fn codes(self) -> &'static [u16] {
        match self {
            Self::Plain => &[0b00, 0b10, 0b11],
            Self::Fine => &[0b000, 0b010, 0b110, 0b011, 0b111],
        }
    }

    pub fn role(self) -> Role {
        let symbol = |(cell, code): (Cell, &u16)| Symbol {
            name: Cell::NAMES[cell as usize].into(),
            code: Some(*code),
            look: Some(cell.look()),
        };
        let kind = SenseKind::Symbols(Cell::ALL.into_iter().zip(self.codes()).map(symbol).collect());
        let senses =
            Compass::ALL.map(|way| Sense { looks: Some(way), ..Sense::new(way.name(), kind.clone()) });
        Role::new("animat", senses.into(), Compass::ALL.map(ActionSpec::toward).into())
    }
}
