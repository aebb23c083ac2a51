//! Turns a declaration of senses, or of something in sight, into a struct that both sides use.

use std::marker::PhantomData;
use std::mem::discriminant;
use std::sync::Arc;

use crate::engine::{Error, Reading, Result, Role, Sense, Senses, Sighting, SightingKind};

/// A type that a sense can have. A `usize` is the position of a symbol.
pub trait Value {
    fn into_reading(self) -> Reading;
    fn from_reading(reading: Reading) -> Self;
}

impl Value for f32 {
    #[inline]
    fn into_reading(self) -> Reading {
        Reading::Number(self)
    }

    #[inline]
    fn from_reading(reading: Reading) -> Self {
        reading.ordinal().unwrap_or_default()
    }
}

impl Value for bool {
    #[inline]
    fn into_reading(self) -> Reading {
        Reading::Number(self.into())
    }

    #[inline]
    fn from_reading(reading: Reading) -> Self {
        f32::from_reading(reading) > 0.0
    }
}

impl Value for usize {
    fn into_reading(self) -> Reading {
        Reading::Symbol(self as u16)
    }

    fn from_reading(reading: Reading) -> Self {
        f32::from_reading(reading) as Self
    }
}

impl<T: Value> Value for Option<T> {
    fn into_reading(self) -> Reading {
        self.map_or(Reading::Absent, T::into_reading)
    }

    fn from_reading(reading: Reading) -> Self {
        (reading != Reading::Absent).then(|| T::from_reading(reading))
    }
}

/// Lets enums that `words!` declared be the values of symbolic senses.
macro_rules! symbols {
    ($($name:ident),+) => {
        $(impl $crate::bodies::typed::Value for $name {
            fn into_reading(self) -> $crate::engine::Reading {
                (self as usize).into_reading()
            }

            fn from_reading(reading: $crate::engine::Reading) -> Self {
                Self::ALL[usize::from_reading(reading).min(Self::ALL.len() - 1)]
            }
        })+
    };
}

/// A struct that [`senses!`] declared.
pub trait SenseGroup {
    fn from_readings(next: impl FnMut() -> Reading) -> Self;
}

/// Where a role has the senses of a `T`.
#[derive(Clone, Debug)]
pub struct Bound<T> {
    positions: Arc<[usize]>,
    group: PhantomData<fn() -> T>,
}

impl<T: SenseGroup> Bound<T> {
    pub fn new(role: &Role, senses: Vec<Sense>) -> Result<Self> {
        Ok(Self { positions: bind(role, senses)?.into(), group: PhantomData })
    }

    #[inline]
    pub fn read(&self, senses: &Senses) -> T {
        let mut readings = self.positions.iter().map(|&position| senses.readings.get(position).copied());
        T::from_readings(|| readings.next().flatten().unwrap_or(Reading::Absent))
    }
}

/// The position in a role of each of these senses, which it must have with the same names and types.
pub fn bind(role: &Role, senses: impl IntoIterator<Item = Sense>) -> Result<Vec<usize>> {
    let position = |wanted: Sense| {
        let position = role.sense(&wanted.name)?;
        let found = &role.senses[position];
        let is_alike = discriminant(&found.kind) == discriminant(&wanted.kind)
            && found.symbols() == wanted.symbols()
            && (wanted.optional || !found.optional);
        Error::unless(
            is_alike,
            format_args!("its sense `{}` takes other values than this mind reads", found.name),
        )?;
        Ok(position)
    };
    senses.into_iter().map(position).collect()
}

/// Checks that a role has exactly these controls, in this order.
pub fn require_controls(role: &Role, names: &[&str]) -> Result<()> {
    let fits = role.controls.iter().map(|control| &control.name).eq(names);
    Error::unless(fits, format_args!("it needs a body with the controls {}", names.join(", ")))
}

/// Declares senses that follow one another in a role. Each is `field: type = sense;`, and the senses may
/// depend on the arguments after the struct's name.
macro_rules! senses {
    ($(#[$meta:meta])* pub struct $name:ident($($argument:ident: $given:ty),*) {
        $($(#[$doc:meta])* $field:ident: $type:ty = $sense:expr;)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name {
            $($(#[$doc])* pub $field: $type,)+
        }

        impl $name {
            pub fn senses($($argument: $given),*) -> Vec<$crate::engine::Sense> {
                vec![$($sense),+]
            }

            pub fn bind(
                role: &$crate::engine::Role,
                $($argument: $given),*
            ) -> $crate::engine::Result<$crate::bodies::Bound<Self>> {
                $crate::bodies::Bound::new(role, Self::senses($($argument),*))
            }

            #[inline]
            pub fn write(self, senses: &mut $crate::engine::Senses) {
                senses.readings.extend([$($crate::bodies::typed::Value::into_reading(self.$field)),+]);
            }
        }

        impl $crate::bodies::typed::SenseGroup for $name {
            #[inline]
            fn from_readings(mut next: impl FnMut() -> $crate::engine::Reading) -> Self {
                Self { $($field: $crate::bodies::typed::Value::from_reading(next()),)+ }
            }
        }
    };
}

/// A struct that [`sighting!`] declared.
pub trait Seen: Sized {
    const KIND: SightingKind;

    /// As the thing that has this number.
    fn seen(self, id: u32) -> Sighting;

    /// Nothing, if the sighting is of another kind.
    fn of(sighting: &Sighting) -> Option<Self>;

    /// Each one in sight.
    #[inline]
    fn among(sightings: &[Sighting]) -> impl Iterator<Item = Self> + Clone {
        sightings.iter().filter_map(Self::of)
    }

    /// Checks that a role sees these, with the same attributes.
    fn require(role: &Role) -> Result<()> {
        let SightingKind { name, attributes } = Self::KIND;
        Error::unless(
            role.sees.contains(&Self::KIND),
            format_args!("it needs a body that sees each {name}, with its {}", attributes.join(", ")),
        )
    }
}

/// Declares a kind of thing in sight. Each attribute is `field: type = "name";`, with a type of `f32` or `bool`.
macro_rules! sighting {
    ($(#[$meta:meta])* pub struct $name:ident = $kind:literal {
        $($(#[$doc:meta])* $field:ident: $type:ty = $attribute:literal;)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name {
            $($(#[$doc])* pub $field: $type,)+
        }

        impl $crate::bodies::Seen for $name {
            const KIND: $crate::engine::SightingKind =
                $crate::engine::SightingKind { name: $kind, attributes: &[$($attribute),+] };

            #[inline]
            fn seen(self, id: u32) -> $crate::engine::Sighting {
                Self::KIND.seen(id, &[$(f32::from(self.$field)),+])
            }

            #[inline]
            fn of(sighting: &$crate::engine::Sighting) -> Option<Self> {
                let [$($field,)+ ..] = sighting.values.map($crate::engine::Reading::Number);
                (sighting.kind == $kind)
                    .then(|| Self { $($field: $crate::bodies::typed::Value::from_reading($field),)+ })
            }
        }
    };
}

pub(super) use {senses, sighting, symbols};

#[cfg(test)]
mod tests {
    use super::super::pasture::{Gate, Sheep};
    use super::super::walker::Bearings;
    use super::*;
    use crate::engine::ActionSpec;

    fn role(senses: Vec<Sense>) -> Role {
        Role::new("body", senses, vec![ActionSpec::new("wait")])
    }

    #[test]
    fn senses_are_found_by_name_in_any_order() {
        let reversed = role(Bearings::senses().into_iter().rev().collect());
        let readings = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(Reading::Number).into();
        let read = Bearings::bind(&reversed).unwrap().read(&Senses { readings, ..Senses::default() });
        assert_eq!((read.y, read.goal_angle), (1.0, 6.0));
    }

    #[test]
    fn a_renamed_or_retyped_sense_is_refused_by_name() {
        let changed = [Sense::number("goal.bearing", 0.0, 1.0), Sense::flag("goal.angle")];
        for sense in changed.into_iter().chain([Bearings::senses().remove(0).or_absent()]) {
            let mut senses = Bearings::senses();
            senses[0] = sense;
            assert!(Bearings::bind(&role(senses)).unwrap_err().to_string().contains("`goal.angle`"));
        }
    }

    #[test]
    fn a_missing_attribute_is_refused_and_another_kind_is_passed_over() {
        let blind = role(Vec::new()).seeing(&[SightingKind { name: "sheep", attributes: &["x", "y"] }]);
        assert!(Sheep::require(&blind).unwrap_err().to_string().contains("penned"));
        assert!(Sheep::of(&Gate { x: 1.0, y: 2.0 }.seen(0)).is_none());
    }
}
