//! The arithmetic of a `Function` term, such as `gt(x, 2) * sin(speed) / 3`.

use super::dialect::Dialect;
use super::tokens::Tokens;
use crate::engine::{Error, Excerpt, Result};

const MOST_NESTING: usize = 64;
const MOST_STEPS: usize = 1000;

type Unary = fn(f64) -> f64;
type Binary = fn(Dialect, f64, f64) -> f64;

fn truth(holds: bool) -> f64 {
    f64::from(u8::from(holds))
}

const UNARY: [(&str, Unary); 21] = [
    ("abs", f64::abs),
    ("fabs", f64::abs),
    ("ceil", f64::ceil),
    ("floor", f64::floor),
    ("sqrt", f64::sqrt),
    ("exp", libm::exp),
    ("log", libm::log),
    ("log10", libm::log10),
    ("log1p", libm::log1p),
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("asinh", libm::asinh),
    ("acosh", libm::acosh),
    ("atanh", libm::atanh),
];

const POWER: Binary = |_, a, b| libm::pow(a, b);

const BINARY: [(&str, Binary); 11] = [
    ("pow", POWER),
    ("min", |_, a, b| a.min(b)),
    ("max", |_, a, b| a.max(b)),
    ("atan2", |_, a, b| libm::atan2(a, b)),
    ("fmod", |_, a, b| a % b),
    ("eq", |dialect, a, b| truth(dialect.is_equal(a, b))),
    ("neq", |dialect, a, b| truth(!dialect.is_equal(a, b))),
    ("lt", |dialect, a, b| truth(dialect.is_below(a, b))),
    ("gt", |dialect, a, b| truth(dialect.is_below(b, a))),
    ("le", |dialect, a, b| truth(a < b || dialect.is_equal(a, b))),
    ("ge", |dialect, a, b| truth(a > b || dialect.is_equal(a, b))),
];

/// Those that group from the left, from the loosest to the tightest.
const OPERATORS: [&[(&str, Binary)]; 4] = [
    &[("or", |_, a, b| truth(a != 0.0 || b != 0.0))],
    &[("and", |_, a, b| truth(a != 0.0 && b != 0.0))],
    &[("+", |_, a, b| a + b), ("-", |_, a, b| a - b)],
    &[("*", |_, a, b| a * b), ("/", |_, a, b| a / b), ("%", modulo)],
];

/// C's has the sign of `a`, and NumPy's that of `b`.
fn modulo(dialect: Dialect, a: f64, b: f64) -> f64 {
    let rest = a % b;
    if dialect == Dialect::Eight && rest * b < 0.0 { rest + b } else { rest }
}

/// In postfix order.
#[derive(Clone, Copy, Debug)]
enum Step {
    Number(f64),
    /// `x`
    Argument,
    /// A position among the inputs and then the outputs.
    Variable(usize),
    Unary(Unary),
    Binary(Binary),
}

#[derive(Clone, Debug)]
pub struct Formula {
    steps: Vec<Step>,
    dialect: Dialect,
}

struct Reader<'a> {
    variables: &'a [&'a str],
    formula: Formula,
    tokens: Tokens<'a>,
}

/// The length of the number, name or sign that a text starts with.
fn token_length(text: &str) -> usize {
    if ["**", ".-", ".+"].iter().any(|sign| text.starts_with(sign)) {
        return 2;
    }
    let word =
        |text: &str| text.find(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).unwrap_or(text.len());
    let (head, rest) = text.split_at(word(text));
    let is_mantissa = head.strip_suffix(['e', 'E']).is_some_and(|digits| digits.parse::<f64>().is_ok());
    match rest.strip_prefix(['-', '+']) {
        Some(exponent) if is_mantissa => head.len() + 1 + word(exponent),
        _ if head.is_empty() => text.chars().next().map_or(0, char::len_utf8),
        _ => head.len(),
    }
}

fn named<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(known, _)| *known == name).map(|(_, found)| *found)
}

impl Reader<'_> {
    fn takes(&mut self, wanted: &[&str]) -> bool {
        self.tokens.take_if(|token| wanted.contains(&token)).is_some()
    }

    fn unexpected(&self, wanted: &str) -> Error {
        self.tokens.unexpected("the formula", wanted)
    }

    fn require(&mut self, wanted: &str) -> Result<()> {
        if self.takes(&[wanted]) { Ok(()) } else { Err(self.unexpected(&format!("`{wanted}`"))) }
    }

    fn push(&mut self, step: Step) -> Result<()> {
        self.formula.steps.push(step);
        let fits = self.formula.steps.len() <= MOST_STEPS;
        Error::unless(
            fits,
            format_args!("the limit is {MOST_STEPS} numbers, names and operators in a formula"),
        )
        .map_err(|error| self.tokens.rest.locate(error))
    }

    fn operation(&mut self, level: usize, depth: usize) -> Result<()> {
        let Some(operators) = OPERATORS.get(level) else { return self.power(depth) };
        self.operation(level + 1, depth)?;
        while let Some(operator) = named(operators, self.tokens.peek().text) {
            self.tokens.take();
            self.operation(level + 1, depth)?;
            self.push(Step::Binary(operator))?;
        }
        Ok(())
    }

    fn deeper(&self, depth: usize) -> Result<usize> {
        Error::unless(depth < MOST_NESTING, format_args!("the limit is {MOST_NESTING} levels in a formula"))
            .map_err(|error| self.tokens.rest.locate(error))?;
        Ok(depth + 1)
    }

    /// `-x ^ 2` is negative.
    fn power(&mut self, depth: usize) -> Result<()> {
        if self.takes(&["-", ".-"]) {
            self.power(self.deeper(depth)?)?;
            return self.push(Step::Unary(|x| -x));
        } else if self.takes(&["+", ".+"]) {
            return self.power(self.deeper(depth)?);
        }
        self.operand(depth)?;
        if self.takes(&["^", "**"]) {
            self.power(self.deeper(depth)?)?;
            self.push(Step::Binary(POWER))?;
        }
        Ok(())
    }

    /// `~x ^ 2` is positive.
    fn operand(&mut self, depth: usize) -> Result<()> {
        let prefixes: [(&str, Unary); 2] = [("~", |x| -x), ("!", |x| truth(x == 0.0))];
        if let Some(prefix) = named(&prefixes, self.tokens.peek().text) {
            self.tokens.take();
            self.operand(self.deeper(depth)?)?;
            return self.push(Step::Unary(prefix));
        } else if self.takes(&["("]) {
            self.operation(0, self.deeper(depth)?)?;
            return self.require(")");
        } else if !self.tokens.peek().text.starts_with(|c: char| c.is_alphanumeric() || "_.".contains(c)) {
            return Err(self.unexpected("a number, a name or `(`"));
        }
        let name = self.tokens.take();
        let step = if self.takes(&["("]) { self.call(name, self.deeper(depth)?)? } else { self.value(name)? };
        self.push(step)
    }

    fn call(&mut self, name: Excerpt<'_>, depth: usize) -> Result<Step> {
        let round: Unary =
            if self.formula.dialect == Dialect::Six { f64::round } else { f64::round_ties_even };
        let step = if let Some(function) = named(&UNARY, name.text).or(named(&[("round", round)], name.text))
        {
            self.operation(0, depth)?;
            Step::Unary(function)
        } else if let Some(function) = named(&BINARY, name.text) {
            self.operation(0, depth)?;
            self.require(",")?;
            self.operation(0, depth)?;
            Step::Binary(function)
        } else if name.text == "pi" {
            Step::Number(std::f64::consts::PI)
        } else {
            let known = UNARY.iter().map(|it| it.0).chain(BINARY.iter().map(|it| it.0)).chain(["round"]);
            return Err(name.locate(Error::unknown("function", name.text, known)));
        };
        self.require(")").map(|()| step)
    }

    fn value(&self, name: Excerpt<'_>) -> Result<Step> {
        let variable = self.variables.iter().position(|known| *known == name.text);
        match (name.text, variable, name.text.parse()) {
            ("x", ..) => Ok(Step::Argument),
            (_, Some(variable), _) => Ok(Step::Variable(variable)),
            ("pi", ..) => Ok(Step::Number(std::f64::consts::PI)),
            (.., Ok(number)) => Ok(Step::Number(number)),
            _ => Err(name.locate(Error::unknown("variable", name.text, self.variables.iter().chain(&["x"])))),
        }
    }
}

impl Formula {
    /// `variables` names the inputs, and then the outputs.
    pub fn read(text: Excerpt<'_>, variables: &[&str], dialect: Dialect) -> Result<Self> {
        let tokens = Tokens::new(text, token_length);
        let mut reader = Reader { variables, formula: Self { steps: Vec::new(), dialect }, tokens };
        reader.operation(0, 0)?;
        if reader.tokens.peek().text.is_empty() {
            Ok(reader.formula)
        } else {
            Err(reader.unexpected("an operator"))
        }
    }

    /// A measure of the work that one value takes.
    pub fn size(&self) -> usize {
        self.steps.len()
    }

    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.steps.iter().filter_map(|step| if let Step::Variable(it) = step { Some(*it) } else { None })
    }

    pub fn has_argument(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Argument))
    }

    pub fn at(&self, x: f64, values: &[f64]) -> f64 {
        let mut stack = Vec::with_capacity(8);
        for step in &self.steps {
            let mut pop = || stack.pop().unwrap_or(f64::NAN);
            let value = match *step {
                Step::Number(number) => number,
                Step::Argument => x,
                Step::Variable(variable) => values.get(variable).copied().unwrap_or(f64::NAN),
                Step::Unary(function) => function(pop()),
                Step::Binary(function) => {
                    let right = pop();
                    function(self.dialect, pop(), right)
                }
            };
            stack.push(value);
        }
        stack.pop().unwrap_or(f64::NAN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str, dialect: Dialect) -> Result<f64> {
        Ok(Formula::read(Excerpt::new(text), &["gap", "my.speed"], dialect)?.at(3.0, &[10.0, 0.5]))
    }

    #[test]
    fn formulas_have_the_values_worked_by_hand() {
        for (text, wanted) in [
            ("gap - x - 1", 6.0),
            ("gap/my.speed*2+1", 41.0),
            ("2^3**2", 512.0),
            (&format!("{}x{}", "(".repeat(64), ")".repeat(64)), 3.0),
            ("-x^2 + ~x^2 + .-1", -1.0),
            ("2^-1 + 1e-1 + 2.5E+1", 25.6),
            ("gt(x, 2) * max(gap, 11) + le(x, 3) + !x", 12.0),
            ("0 and 1 or x - 3", 0.0),
            ("cos(pi) + fabs(sin(pi()/2 - pi))", 0.0),
        ] {
            assert!((value(text, Dialect::Six).unwrap() - wanted).abs() < 1e-12, "{text}");
        }
        for (text, wanted) in
            [("-7 % 3", [-1.0, 2.0]), ("round(2.5)", [3.0, 2.0]), ("eq(x, 3.0000001)", [1.0, 0.0])]
        {
            assert_eq!([Dialect::Six, Dialect::Eight].map(|dialect| value(text, dialect).unwrap()), wanted);
        }
    }

    #[test]
    fn mistakes_are_placed() {
        for (text, message) in [
            ("2 * gpa", "1:5: unknown variable `gpa`; did you mean `gap`?"),
            ("sine(x)", "1:1: unknown function `sine`"),
            ("max(x)", "1:6: the formula: expected `,`, found `)`"),
            ("2 x", "1:3: the formula: expected an operator, found `x`"),
            ("2 +", "1:4: expected a number, a name or `(`, found the end"),
            (&"(".repeat(9999), "1:66: the limit is 64 levels"),
            (&"!".repeat(9999), "1:66: the limit is 64 levels"),
            (&"sin(".repeat(9999), "1:261: the limit is 64 levels"),
            (&"1+".repeat(9999), "1:1002: the limit is 1000"),
        ] {
            let error = value(text, Dialect::Six).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
