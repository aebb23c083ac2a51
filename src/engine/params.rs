//! Parameters, declared once.
//!
//! One [`params!`] entry gives a field, its default, its validation in files, `--set`, `:set` and
//! `--vary`, its stored form and its row in the docs.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Error, Place, Result};

/// A parameter as a person sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Param {
    pub(crate) name: String,
    pub(crate) value: String,
    pub(crate) accepts: String,
    /// Every value that it accepts, if they are words.
    pub(crate) words: Vec<String>,
    pub(crate) about: String,
}

impl Param {
    /// For parameters that [`params!`](crate::params) cannot declare. `accepts` is such as "a number from 0 to 1".
    pub fn new(
        name: impl Into<String>,
        value: impl ToString,
        accepts: impl Into<String>,
        about: &str,
    ) -> Self {
        Self {
            name: name.into(),
            value: value.to_string(),
            accepts: accepts.into(),
            words: Vec::new(),
            about: about.into(),
        }
    }

    /// Each parameter with its key, `PREFIX.NAME`.
    pub(crate) fn keyed(prefix: &str, params: Vec<Self>) -> impl Iterator<Item = (String, Self)> {
        params.into_iter().map(move |param| (format!("{prefix}.{}", param.name), param))
    }
}

/// A value that someone wants a parameter to have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub key: String,
    pub value: String,
    pub place: Place,
}

impl Setting {
    /// Passes each to `set`, and places any error where that setting was given.
    pub fn apply_all(settings: &[Self], mut set: impl FnMut(&str, &str) -> Result<()>) -> Result<()> {
        settings
            .iter()
            .try_for_each(|Self { key, value, place }| set(key, value).map_err(|error| error.at(place)))
    }

    /// Reads `KEY=VALUE`.
    pub fn parse(text: &str, place: Place) -> Result<Self> {
        match text.split_once('=') {
            Some((key, value)) => Ok(Self { key: key.trim().into(), value: value.trim().into(), place }),
            None => Err(Error::new(format!("`{text}` has no value; write KEY=VALUE")).at(&place)),
        }
    }
}

/// Parameters by name, as they are stored.
pub type Values = BTreeMap<String, String>;

/// Parameters, for files, `--set`, `--vary` and the Params pane. [`params!`](crate::params) implements this.
pub trait Params {
    /// Each parameter, with its present value.
    fn list(&self) -> Vec<Param>;

    /// Sets one from text, or changes nothing and says why.
    fn set(&mut self, name: &str, value: &str) -> Result<()>;
}

/// The stored form of parameters is their values as text, by name.
pub fn serialize<S: Serializer>(params: &dyn Params, out: S) -> Result<S::Ok, S::Error> {
    params.list().into_iter().map(|param| (param.name, param.value)).collect::<Values>().serialize(out)
}

/// Parameters that the stored form does not mention keep their values.
pub fn deserialize<'de, D: Deserializer<'de>>(params: &mut dyn Params, input: D) -> Result<(), D::Error> {
    let values = Values::deserialize(input)?;
    values.iter().try_for_each(|(name, value)| params.set(name, value)).map_err(serde::de::Error::custom)
}

/// One parameter of a struct that [`params!`](crate::params) declared.
pub fn describe<T: Display>(name: &str, value: &T, domain: &impl Domain<T>, about: &str) -> Param {
    Param { words: domain.words(), ..Param::new(name, value, domain.describe(), about.trim()) }
}

/// The error for a name that is no parameter.
pub fn unknown(name: &str, known: &[&str]) -> Error {
    Error::unknown("parameter", name, known)
}

/// The values that a parameter of type `T` may take.
pub trait Domain<T> {
    fn read(&self, text: &str) -> Option<T>;
    fn describe(&self) -> String;

    fn words(&self) -> Vec<String> {
        Vec::new()
    }
}

impl Domain<u32> for RangeInclusive<u32> {
    fn read(&self, text: &str) -> Option<u32> {
        text.replace('_', "").parse().ok().filter(|number| self.contains(number))
    }

    fn describe(&self) -> String {
        format!("a whole number from {} to {}", self.start(), self.end())
    }
}

impl Domain<f32> for RangeInclusive<f32> {
    fn read(&self, text: &str) -> Option<f32> {
        text.parse().ok().filter(|number| self.contains(number))
    }

    fn describe(&self) -> String {
        format!("a number from {} to {}", self.start(), self.end())
    }
}

impl<T: Copy + Display, const N: usize> Domain<T> for [T; N] {
    fn read(&self, text: &str) -> Option<T> {
        self.iter().copied().find(|word| word.to_string().eq_ignore_ascii_case(text))
    }

    fn describe(&self) -> String {
        let words = self.words();
        words.split_last().map(|(last, rest)| format!("{} or {last}", rest.join(", "))).unwrap_or_default()
    }

    fn words(&self) -> Vec<String> {
        self.iter().map(T::to_string).collect()
    }
}

/// The domain of a switch.
pub const SWITCH: [bool; 2] = [true, false];

/// A value from its text, if that is in the domain.
pub fn read<T>(name: &str, domain: &impl Domain<T>, text: &str) -> Result<T> {
    domain.read(text).ok_or_else(|| Error::expected(name, domain.describe(), text))
}

/// Declares a struct of parameters, with their defaults, their limits, their help and their stored form.
///
/// Each is `/// meaning` and `name: type = default, domain;`. A domain is a range of `u32` or `f32`, or an array
/// of every value of a type that displays as a word. The struct gets `Default`, [`Params`], `Serialize` and
/// `Deserialize`.
///
/// ```
/// use animat::{Params, params};
///
/// params! {
///     struct Learning {
///         /// How far each estimate moves toward its target.
///         rate: f32 = 0.1, 0.0..=1.0;
///         /// Whether it tries each action once first.
///         optimistic: bool = false, [true, false];
///     }
/// }
///
/// let mut learning = Learning::default();
/// assert!(learning.set("rate", "2").is_err());
/// assert!(learning.set("rate", "0.5").is_ok() && learning.rate == 0.5);
/// ```
#[macro_export]
macro_rules! params {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[doc = $about:literal])+ $field:ident: $type:ty = $default:expr, $domain:expr;)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        $vis struct $name {
            $($(#[doc = $about])+ pub $field: $type,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        impl $crate::Params for $name {
            fn list(&self) -> Vec<$crate::Param> {
                vec![$(
                    $crate::__private::describe(stringify!($field), &self.$field, &$domain, concat!($($about),+)),
                )+]
            }

            fn set(&mut self, name: &str, value: &str) -> ::std::result::Result<(), $crate::Error> {
                match name {
                    $(stringify!($field) => self.$field = $crate::__private::read(name, &$domain, value)?,)+
                    _ => return Err($crate::__private::unknown(name, &[$(stringify!($field)),+])),
                }
                Ok(())
            }
        }

        impl $crate::__private::Serialize for $name {
            fn serialize<S: $crate::__private::Serializer>(&self, out: S) -> ::std::result::Result<S::Ok, S::Error> {
                $crate::__private::serialize(self, out)
            }
        }

        impl<'de> $crate::__private::Deserialize<'de> for $name {
            fn deserialize<D>(input: D) -> ::std::result::Result<Self, D::Error>
            where
                D: $crate::__private::Deserializer<'de>,
            {
                let mut params = Self::default();
                $crate::__private::deserialize(&mut params, input).map(|()| params)
            }
        }
    };
}

/// Declares an enum whose variants are written as words. `ALL` is its domain.
macro_rules! words {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $vis enum $name {
            $($(#[$doc])* $variant,)+
        }

        impl $name {
            pub const ALL: [Self; [$($word),+].len()] = [$(Self::$variant),+];
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str(match self { $(Self::$variant => $word,)+ })
            }
        }
    };
}

pub(crate) use words;

pub(crate) use crate::params;

#[cfg(test)]
mod tests {
    use super::*;

    params! {
        struct Sample {
            /// How many.
            count: u32 = 3, 1..=10;
            /// How fast.
            rate: f32 = 0.1, 0.0..=1.0;
        }
    }

    #[test]
    fn values_outside_the_domain_are_refused() {
        for (name, value) in
            [("count", "0"), ("count", "2.5"), ("rate", "NaN"), ("rate", "inf"), ("rat", "1")]
        {
            assert!(Sample::default().set(name, value).is_err(), "{name}={value}");
        }
    }

    #[test]
    fn the_stored_form_is_exact() {
        let sample = Sample { count: 7, rate: 1.0 / 3.0 };
        assert_eq!(ron::from_str(&ron::to_string(&sample).unwrap()), Ok(sample));
    }
}
