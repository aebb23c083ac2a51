//! An output over one or two inputs, with the other inputs held still.

use std::sync::Arc;

use serde::Serialize;

use super::base::RuleBase;
use super::inference::Inference;
use crate::engine::{Error, Result};

#[derive(Clone, Debug, Serialize)]
pub struct Axis {
    pub input: String,
    /// Evenly spaced, from one end of its range to the other.
    pub places: Vec<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Surface {
    pub output: String,
    pub x: Axis,
    pub y: Option<Axis>,
    /// A row for each place along `y`, or else just one. There is no value where no rule fires.
    pub values: Vec<Vec<Option<f64>>>,
}

/// An input, and how many places to take along it.
#[derive(Clone, Copy)]
pub struct Sweep {
    pub input: usize,
    pub places: usize,
}

impl Sweep {
    fn axis(self, base: &RuleBase) -> Result<Axis> {
        let input = &base.inputs[self.input];
        let has_width = input.is_bounded() && input.range.0 < input.range.1;
        Error::unless(has_width, format_args!("the input `{}` needs a finite range", input.name))?;
        let places = (0..self.places).map(|place| input.along(place as f64 / (self.places - 1) as f64));
        Ok(Axis { input: input.name.clone(), places: places.collect() })
    }
}

impl Surface {
    /// `held` has a value for every input.
    pub fn of(
        base: &Arc<RuleBase>,
        output: usize,
        across: Sweep,
        up: Option<Sweep>,
        held: &[f64],
    ) -> Result<Self> {
        let x = across.axis(base)?;
        let y = up.map(|up| up.axis(base)).transpose()?;
        let mut inference = Inference::new(Arc::clone(base));
        let mut point = held.to_vec();
        let mut values = Vec::new();
        for row in 0..up.map_or(1, |up| up.places) {
            if let Some((up, y)) = up.zip(y.as_ref()) {
                point[up.input] = y.places[row];
            }
            let value = |&place: &f64| {
                point[across.input] = place;
                inference.run(&point);
                Some(inference.outputs()[output])
                    .filter(|value| value.is_finite() && inference.is_supported(output))
            };
            values.push(x.places.iter().map(value).collect());
        }
        Ok(Self { output: base.outputs[output].variable.name.clone(), x, y, values })
    }

    /// The least and the greatest value, if it has any.
    pub fn extent(&self) -> Option<(f64, f64)> {
        let values = || self.values.iter().flatten().flatten().copied();
        values().reduce(f64::min).zip(values().reduce(f64::max))
    }

    /// The share of its points that have no value.
    pub fn uncovered(&self) -> f64 {
        let points = || self.values.iter().flatten();
        points().filter(|value| value.is_none()).count() as f64 / points().count() as f64
    }
}
