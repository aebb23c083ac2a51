//! Linguistic terms: membership functions, and the crisp consequents of Takagi-Sugeno rules.

use std::f64::consts::TAU;

use super::is_below;
use crate::engine::params::words;
use crate::engine::{Error, Result};

words! {
    pub enum Form {
        Triangle = "Triangle",
        Trapezoid = "Trapezoid",
        Rectangle = "Rectangle",
        Ramp = "Ramp",
        Binary = "Binary",
        Discrete = "Discrete",
        Gaussian = "Gaussian",
        GaussianProduct = "GaussianProduct",
        Bell = "Bell",
        Cosine = "Cosine",
        Spike = "Spike",
        Concave = "Concave",
        Sigmoid = "Sigmoid",
        SigmoidDifference = "SigmoidDifference",
        SigmoidProduct = "SigmoidProduct",
        SShape = "SShape",
        ZShape = "ZShape",
        PiShape = "PiShape",
        Constant = "Constant",
        Linear = "Linear",
    }
}

#[derive(Clone, Debug)]
pub struct Term {
    pub name: String,
    shape: Form,
    /// As many as the shape takes, in the order of the file.
    numbers: Vec<f64>,
    height: f64,
}

fn gaussian(x: f64, mean: f64, deviation: f64) -> f64 {
    libm::exp(-(x - mean) * (x - mean) / (2.0 * deviation * deviation))
}

fn sigmoid(x: f64, inflection: f64, slope: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-slope * (x - inflection)))
}

/// Rises from 0 to 1 along two parabolas.
fn s_shape(x: f64, start: f64, end: f64) -> f64 {
    let along = (x - start) / (end - start);
    match along {
        _ if !is_below(start, x) => 0.0,
        _ if !is_below(x, end) => 1.0,
        ..=0.5 => 2.0 * along * along,
        _ => 1.0 - 2.0 * (1.0 - along) * (1.0 - along),
    }
}

/// A side whose foot is at infinity never comes down.
fn trapezoid(x: f64, [a, b, c, d]: [f64; 4]) -> f64 {
    let side = |foot: f64, top: f64| {
        if foot.is_infinite() { 1.0 } else { ((x - foot) / (top - foot)).clamp(0.0, 1.0) }
    };
    if is_below(x, a) || is_below(d, x) {
        0.0
    } else if is_below(x, b) {
        side(a, b)
    } else if is_below(c, x) {
        side(d, c)
    } else {
        1.0
    }
}

fn between_points(x: f64, numbers: &[f64]) -> f64 {
    let (points, _) = numbers.as_chunks::<2>();
    let after = points.partition_point(|[at, _]| is_below(*at, x));
    match (after.checked_sub(1).map(|before| points[before]), points.get(after)) {
        (Some([x0, y0]), Some(&[x1, y1])) if is_below(x, x1) => y0 + (y1 - y0) * (x - x0) / (x1 - x0),
        (_, Some(&[_, y])) | (Some([_, y]), None) => y,
        (None, None) => f64::NAN,
    }
}

impl Term {
    /// One more number than the shape takes is its height. `inputs` counts the input variables.
    pub fn new(name: &str, shape: Form, mut numbers: Vec<f64>, inputs: usize) -> Result<Self> {
        use Form::*;
        let found = numbers.len();
        let wanted = match shape {
            Constant => 1,
            Linear => inputs,
            Discrete => (found / 2 * 2).max(2),
            Rectangle | Ramp | Binary | Gaussian | Cosine | Spike | Concave | Sigmoid | SShape | ZShape => 2,
            Triangle | Bell => 3,
            Trapezoid | GaussianProduct | SigmoidDifference | SigmoidProduct | PiShape => 4,
        };
        let (most, extra) = match shape {
            Constant => (1, ""),
            Linear => (wanted + 1, ", one for each input, and then perhaps a constant"),
            _ => (wanted + 1, ", and then perhaps a height"),
        };
        let miscounted = format!(
            "a {shape} takes {wanted} number{}{extra}; found {found}",
            if wanted == 1 { "" } else { "s" }
        );
        Error::unless((wanted..=most).contains(&found), miscounted)?;
        let height = if shape == Linear { 1.0 } else { numbers.drain(wanted..).next().unwrap_or(1.0) };
        let rises = match shape {
            Triangle | Trapezoid | Rectangle => numbers.is_sorted(),
            Discrete => numbers.iter().step_by(2).is_sorted(),
            _ => true,
        };
        Error::unless(rises, format_args!("the points of a {shape} must rise"))?;
        Ok(Self { name: name.into(), shape, numbers, height })
    }

    /// Whether it is a value, rather than a fuzzy set.
    pub fn is_crisp(&self) -> bool {
        matches!(self.shape, Form::Constant | Form::Linear)
    }

    /// The value of a crisp term, on these inputs.
    pub fn value(&self, inputs: impl Iterator<Item = f64>) -> f64 {
        match self.shape {
            Form::Linear => {
                self.numbers.iter().zip(inputs.chain([1.0])).map(|(factor, input)| factor * input).sum()
            }
            _ => self.numbers[0],
        }
    }

    #[inline]
    pub fn membership(&self, x: f64) -> f64 {
        let number = |index: usize| self.numbers.get(index).copied().unwrap_or(f64::NAN);
        let a = number(0);
        let b = number(1);
        let c = number(2);
        let d = number(3);
        let holds = |test: bool| f64::from(u8::from(test));
        self.height
            * match self.shape {
                Form::Constant | Form::Linear => a,
                _ if x.is_nan() => x,
                Form::Triangle => trapezoid(x, [a, b, b, c]),
                Form::Trapezoid => trapezoid(x, [a, b, c, d]),
                Form::Rectangle => trapezoid(x, [a, a, b, b]),
                Form::Ramp if is_below(a, b) => trapezoid(x, [a, b, f64::INFINITY, f64::INFINITY]),
                Form::Ramp if is_below(b, a) => trapezoid(x, [f64::NEG_INFINITY, f64::NEG_INFINITY, b, a]),
                Form::Ramp => 0.0,
                Form::Binary => holds(b > a && !is_below(x, a) || b < a && !is_below(a, x)),
                Form::Discrete => between_points(x, &self.numbers),
                Form::Gaussian => gaussian(x, a, b),
                Form::GaussianProduct => gaussian(x.min(a), a, b) * gaussian(x.max(c), c, d),
                Form::Bell => 1.0 / (1.0 + libm::pow(((x - a) / b).abs(), 2.0 * c)),
                Form::Cosine if is_below(b / 2.0, (x - a).abs()) => 0.0,
                Form::Cosine => 0.5 * (1.0 + libm::cos(TAU * (x - a) / b)),
                Form::Spike => libm::exp(-(10.0 * (x - a) / b).abs()),
                Form::Concave if a <= b && is_below(x, b) || a > b && is_below(b, x) => {
                    (b - a) / (2.0 * b - a - x)
                }
                Form::Concave => 1.0,
                Form::Sigmoid => sigmoid(x, a, b),
                Form::SigmoidDifference => (sigmoid(x, a, b) - sigmoid(x, d, c)).abs(),
                Form::SigmoidProduct => sigmoid(x, a, b) * sigmoid(x, d, c),
                Form::SShape => s_shape(x, a, b),
                Form::ZShape => 1.0 - s_shape(x, a, b),
                Form::PiShape => s_shape(x, a, b) * (1.0 - s_shape(x, c, d)),
            }
    }
}
