//! Linguistic terms: membership functions, and the crisp consequents of Takagi-Sugeno rules.

use std::f64::consts::TAU;

use super::dialect::Dialect;
use super::formula::Formula;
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
        Arc = "Arc",
        SemiEllipse = "SemiEllipse",
        Function = "Function",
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
    /// That of a `Function`.
    formula: Option<Formula>,
    dialect: Dialect,
}

fn gaussian(x: f64, mean: f64, deviation: f64) -> f64 {
    libm::exp(-(x - mean) * (x - mean) / (2.0 * deviation * deviation))
}

fn sigmoid(x: f64, inflection: f64, slope: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-slope * (x - inflection)))
}

/// Rises from 0 to 1 along two parabolas.
fn s_shape(x: f64, start: f64, end: f64, dialect: Dialect) -> f64 {
    let along = (x - start) / (end - start);
    match along {
        _ if !dialect.is_below(start, x) => 0.0,
        _ if !dialect.is_below(x, end) => 1.0,
        ..=0.5 => 2.0 * along * along,
        _ => 1.0 - 2.0 * (1.0 - along) * (1.0 - along),
    }
}

/// A side whose foot is at infinity never comes down.
fn trapezoid(x: f64, [a, b, c, d]: [f64; 4], dialect: Dialect) -> f64 {
    let side = |foot: f64, top: f64| {
        if foot.is_infinite() { 1.0 } else { ((x - foot) / (top - foot)).clamp(0.0, 1.0) }
    };
    if dialect.is_below(x, a) || dialect.is_below(d, x) {
        0.0
    } else if dialect.is_below(x, b) {
        side(a, b)
    } else if dialect.is_below(c, x) {
        side(d, c)
    } else {
        1.0
    }
}

fn between_points(x: f64, numbers: &[f64], dialect: Dialect) -> f64 {
    let (points, _) = numbers.as_chunks::<2>();
    let after = points.partition_point(|[at, _]| dialect.is_below(*at, x));
    match (after.checked_sub(1).map(|before| points[before]), points.get(after)) {
        (Some([x0, y0]), Some(&[x1, y1])) if dialect.is_below(x, x1) => y0 + (y1 - y0) * (x - x0) / (x1 - x0),
        (_, Some(&[_, y])) | (Some([_, y]), None) => y,
        (None, None) => f64::NAN,
    }
}

/// The height of a circle of radius 1, at this distance from its centre.
fn circle(across: f64) -> f64 {
    (1.0 - across * across).max(0.0).sqrt()
}

impl Term {
    /// One more number than the shape takes is its height. `inputs` counts the input variables.
    pub fn new(
        name: &str,
        shape: Form,
        mut numbers: Vec<f64>,
        inputs: usize,
        dialect: Dialect,
    ) -> Result<Self> {
        use Form::*;
        let found = numbers.len();
        let wanted = match shape {
            Constant | Function => 1,
            Linear => inputs,
            Discrete => (found / 2 * 2).max(2),
            Rectangle | Ramp | Binary | Gaussian | Cosine | Spike | Concave | Sigmoid | SShape | ZShape => 2,
            Arc | SemiEllipse => 2,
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
        if shape == Linear {
            numbers.resize(inputs + 1, 0.0);
        } else if shape == SemiEllipse || shape == Rectangle && dialect == Dialect::Eight {
            numbers.sort_by(f64::total_cmp);
        }
        let rises = match shape {
            Triangle | Trapezoid | Rectangle => numbers.is_sorted(),
            Discrete => numbers.iter().step_by(2).is_sorted(),
            _ => true,
        };
        Error::unless(rises, format_args!("the points of a {shape} must rise"))?;
        Ok(Self { name: name.into(), shape, numbers, height, formula: None, dialect })
    }

    pub fn function(name: &str, formula: Formula, dialect: Dialect) -> Self {
        let formula = Some(formula);
        Self { name: name.into(), shape: Form::Function, numbers: Vec::new(), height: 1.0, formula, dialect }
    }

    /// Whether it is a value, rather than a fuzzy set.
    pub fn is_crisp(&self) -> bool {
        matches!(self.shape, Form::Constant | Form::Linear)
    }

    /// Whether it is one of the shapes. A `Function` may be a set or a value.
    pub fn is_set(&self) -> bool {
        !self.is_crisp() && self.formula.is_none()
    }

    /// Whether it only rises or only falls, as Tsukamoto inference needs.
    pub fn is_monotonic(&self) -> bool {
        use Form::*;
        matches!(self.shape, Ramp | Sigmoid | SShape | ZShape | Concave | Arc)
    }

    /// A measure of the work that one value takes.
    pub fn size(&self) -> usize {
        self.formula.as_ref().map_or(1, Formula::size)
    }

    /// The variables that its value depends on, by their positions.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        let factors = if self.shape == Form::Linear { self.numbers.len() - 1 } else { 0 };
        let weighed = (0..factors).filter(|&input| self.numbers[input] != 0.0);
        self.formula.iter().flat_map(Formula::variables).chain(weighed)
    }

    /// Whether it has a formula that reads `x`.
    pub fn has_argument(&self) -> bool {
        self.formula.as_ref().is_some_and(Formula::has_argument)
    }

    pub fn sampled(&self, places: &[f64], values: &[f64]) -> Vec<f64> {
        places.iter().map(|&x| self.membership(x, values)).collect()
    }

    /// Where a monotonic term has this degree (Tsukamoto 1979).
    pub fn place_of(&self, degree: f64, range: (f64, f64)) -> f64 {
        let [a, b] = self.numbers[..] else { return f64::NAN };
        if self.dialect == Dialect::Six && self.shape != Form::Arc {
            return self.older_place_of(degree, [a, b], range);
        }
        let share = degree / self.height;
        let along_s =
            |share: f64| if share <= 0.5 { (share / 2.0).sqrt() } else { 1.0 - ((1.0 - share) / 2.0).sqrt() };
        match self.shape {
            Form::Sigmoid => a - libm::log(1.0 / share - 1.0) / b,
            Form::SShape => a + (b - a) * along_s(share),
            Form::ZShape => b - (b - a) * along_s(share),
            Form::Concave => (a - b) / share + 2.0 * b - a,
            Form::Arc => b - (b - a) * circle(share),
            _ => a + (b - a) * share,
        }
    }

    /// fuzzylite 6 ignores the height, and has true inverses only for ramps and sigmoids. Its tables hold these values.
    fn older_place_of(&self, degree: f64, [a, b]: [f64; 2], (low, high): (f64, f64)) -> f64 {
        let nearer = |from_start: f64, from_end: f64| {
            let first = a + (b - a).abs() * (from_start / 2.0).sqrt();
            let second = b + (b - a).abs() * (from_end / 2.0).sqrt();
            let miss = |x: f64| (degree - self.membership(x, &[])).abs();
            if miss(first) < miss(second) { first } else { second }
        };
        match self.shape {
            Form::Sigmoid if self.dialect.is_equal(degree, 1.0) && b >= 0.0 => high,
            Form::Sigmoid if self.dialect.is_equal(degree, 1.0) => low,
            Form::Sigmoid => a - libm::log(1.0 / degree - 1.0) / b,
            Form::SShape => nearer(degree, 1.0 - degree),
            Form::ZShape => nearer(1.0 - degree, degree),
            Form::Concave => (a - b) / self.membership(degree, &[]) + 2.0 * b - a,
            _ => a + (b - a) * degree,
        }
    }

    fn linear(&self, values: &[f64]) -> f64 {
        let Some((constant, factors)) = self.numbers.split_last() else { return f64::NAN };
        factors.iter().zip(values).map(|(factor, input)| factor * input).sum::<f64>() + constant
    }

    /// The degree of a set at `x`, or the value of any other term. `values` are the inputs, and then the outputs.
    #[inline]
    pub fn membership(&self, x: f64, values: &[f64]) -> f64 {
        let dialect = self.dialect;
        let trapezoid = |x: f64, corners: [f64; 4]| trapezoid(x, corners, dialect);
        let s_shape = |x: f64, start: f64, end: f64| s_shape(x, start, end, dialect);
        let number = |index: usize| self.numbers.get(index).copied().unwrap_or(f64::NAN);
        let a = number(0);
        let b = number(1);
        let c = number(2);
        let d = number(3);
        let holds = |test: bool| f64::from(u8::from(test));
        self.height
            * match self.shape {
                Form::Constant => a,
                Form::Linear => self.linear(values),
                Form::Function => self.formula.as_ref().map_or(f64::NAN, |formula| formula.at(x, values)),
                _ if x.is_nan() => x,
                Form::Triangle => trapezoid(x, [a, b, b, c]),
                Form::Trapezoid => trapezoid(x, [a, b, c, d]),
                Form::Rectangle => trapezoid(x, [a, a, b, b]),
                Form::Ramp if dialect.is_below(a, b) => trapezoid(x, [a, b, f64::INFINITY, f64::INFINITY]),
                Form::Ramp if dialect.is_below(b, a) => {
                    trapezoid(x, [f64::NEG_INFINITY, f64::NEG_INFINITY, b, a])
                }
                Form::Ramp => 0.0,
                Form::Binary => holds(b > a && !dialect.is_below(x, a) || b < a && !dialect.is_below(a, x)),
                Form::Discrete => between_points(x, &self.numbers, dialect),
                Form::Gaussian => gaussian(x, a, b),
                Form::GaussianProduct => gaussian(x.min(a), a, b) * gaussian(x.max(c), c, d),
                Form::Bell => 1.0 / (1.0 + libm::pow(((x - a) / b).abs(), 2.0 * c)),
                Form::Cosine if dialect.is_below(b / 2.0, (x - a).abs()) => 0.0,
                Form::Cosine => 0.5 * (1.0 + libm::cos(TAU * (x - a) / b)),
                Form::Spike => libm::exp(-(10.0 * (x - a) / b).abs()),
                Form::Concave if a <= b && dialect.is_below(x, b) || a > b && dialect.is_below(b, x) => {
                    (b - a) / (2.0 * b - a - x)
                }
                Form::Concave => 1.0,
                Form::Sigmoid => sigmoid(x, a, b),
                Form::SigmoidDifference => (sigmoid(x, a, b) - sigmoid(x, d, c)).abs(),
                Form::SigmoidProduct => sigmoid(x, a, b) * sigmoid(x, d, c),
                Form::SShape => s_shape(x, a, b),
                Form::ZShape => 1.0 - s_shape(x, a, b),
                Form::Arc => circle(((b - x) / (b - a)).clamp(0.0, 1.0)),
                Form::SemiEllipse => circle((2.0 * x - a - b) / (b - a)),
                Form::PiShape => s_shape(x, a, b) * (1.0 - s_shape(x, c, d)),
            }
    }
}
