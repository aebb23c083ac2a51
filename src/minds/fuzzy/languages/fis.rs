//! MATLAB's `.fis`: sections of `Key=value`, and rules as rows of numbers. Octave's toolkit and fuzzylite add
//! operators, shapes and hedges of their own.

use super::super::defuzzifier::Defuzzifier;
use super::super::dialect::Dialect;
use super::super::norm::{SNorm, TNorm};
use super::super::rule_text::number;
use super::super::term::Form;
use super::translation::{Names, Translation, items, reordered, translated};
use crate::engine::{Error, Excerpt, Result};

const T_NORMS: [(&str, TNorm); 8] = [
    ("min", TNorm::Minimum),
    ("prod", TNorm::AlgebraicProduct),
    ("algebraic_product", TNorm::AlgebraicProduct),
    ("bounded_difference", TNorm::BoundedDifference),
    ("drastic_product", TNorm::DrasticProduct),
    ("einstein_product", TNorm::EinsteinProduct),
    ("hamacher_product", TNorm::HamacherProduct),
    ("nilpotent_minimum", TNorm::NilpotentMinimum),
];

const S_NORMS: [(&str, SNorm); 10] = [
    ("max", SNorm::Maximum),
    ("probor", SNorm::AlgebraicSum),
    ("sum", SNorm::UnboundedSum),
    ("algebraic_sum", SNorm::AlgebraicSum),
    ("bounded_sum", SNorm::BoundedSum),
    ("normalized_sum", SNorm::NormalizedSum),
    ("drastic_sum", SNorm::DrasticSum),
    ("einstein_sum", SNorm::EinsteinSum),
    ("hamacher_sum", SNorm::HamacherSum),
    ("nilpotent_maximum", SNorm::NilpotentMaximum),
];

const DEFUZZIFIERS: [(&str, Defuzzifier); 7] = [
    ("centroid", Defuzzifier::Centroid),
    ("bisector", Defuzzifier::Bisector),
    ("som", Defuzzifier::SmallestOfMaximum),
    ("mom", Defuzzifier::MeanOfMaximum),
    ("lom", Defuzzifier::LargestOfMaximum),
    ("wtaver", Defuzzifier::WeightedAverage),
    ("wtsum", Defuzzifier::WeightedSum),
];

/// Each shape, with where FLL's numbers stand among its own.
const SHAPES: [(&str, (Form, &[usize])); 25] = [
    ("trimf", (Form::Triangle, &[0, 1, 2])),
    ("trapmf", (Form::Trapezoid, &[0, 1, 2, 3])),
    ("gaussmf", (Form::Gaussian, &[1, 0])),
    ("gauss2mf", (Form::GaussianProduct, &[1, 0, 3, 2])),
    ("gbellmf", (Form::Bell, &[2, 0, 1])),
    ("sigmf", (Form::Sigmoid, &[1, 0])),
    ("dsigmf", (Form::SigmoidDifference, &[1, 0, 2, 3])),
    ("psigmf", (Form::SigmoidProduct, &[1, 0, 2, 3])),
    ("pimf", (Form::PiShape, &[0, 1, 2, 3])),
    ("smf", (Form::SShape, &[0, 1])),
    ("zmf", (Form::ZShape, &[0, 1])),
    ("linsmf", (Form::Ramp, &[0, 1])),
    ("linzmf", (Form::Ramp, &[1, 0])),
    ("constant", (Form::Constant, &[0])),
    ("linear", (Form::Linear, &[])),
    ("function", (Form::Function, &[])),
    ("rampmf", (Form::Ramp, &[0, 1])),
    ("rectmf", (Form::Rectangle, &[0, 1])),
    ("binarymf", (Form::Binary, &[0, 1])),
    ("discretemf", (Form::Discrete, &[])),
    ("cosinemf", (Form::Cosine, &[0, 1])),
    ("spikemf", (Form::Spike, &[0, 1])),
    ("concavemf", (Form::Concave, &[0, 1])),
    ("arcmf", (Form::Arc, &[0, 1])),
    ("semiellipsemf", (Form::SemiEllipse, &[0, 1])),
];

/// The hundredths of a term's number in a rule stand for a hedge.
const HEDGES: [(u8, &str); 6] =
    [(0, ""), (1, "seldom "), (5, "somewhat "), (20, "very "), (30, "extremely "), (40, "very very ")];
const ANY: u8 = 99;

struct Section<'a> {
    /// Without its brackets.
    title: Excerpt<'a>,
    lines: Vec<Excerpt<'a>>,
}

/// By its name in the FLL.
struct Variable {
    name: String,
    terms: Vec<String>,
}

fn unquoted(text: Excerpt<'_>) -> Excerpt<'_> {
    text.part(text.text.trim().trim_end_matches(';').trim_matches(['\'', '"']))
}

/// Rules go by these numbers, so `MF2` or `Input2` must come second.
fn check_order<'a>(stem: &str, labels: impl Iterator<Item = Excerpt<'a>>) -> Result<()> {
    let mut wanted = (1..).map(|number| format!("{stem}{number}")).zip(labels);
    match wanted.find(|(wanted, label)| !label.text.trim().eq_ignore_ascii_case(wanted)) {
        Some((wanted, label)) => {
            Err(label.locate(Error::new(format!("expected `{wanted}` here, since rules go by the numbers"))))
        }
        None => Ok(()),
    }
}

fn sections(text: &str) -> Result<Vec<Section<'_>>> {
    let whole = Excerpt::new(text);
    let mut sections = Vec::<Section<'_>>::new();
    for line in text.split(['\n', '\r']).map(str::trim) {
        let title = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        match (title, sections.last_mut()) {
            _ if line.is_empty() || line.starts_with(['#', '%']) => {}
            (Some(title), _) => sections.push(Section { title: whole.part(title), lines: Vec::new() }),
            (None, Some(section)) if section.is("Rules") || line.contains('=') => {
                section.lines.push(whole.part(line));
            }
            (None, _) => return Err(whole.part(line).locate(Error::expected("a line", "`Key=value`", line))),
        }
    }
    Ok(sections)
}

impl<'a> Section<'a> {
    fn is(&self, kind: &str) -> bool {
        self.title.text.trim_end_matches(|c: char| c.is_ascii_digit()).eq_ignore_ascii_case(kind)
    }

    /// The values of a key, which may have a number after it.
    fn all(&self, wanted: &str) -> impl Iterator<Item = Excerpt<'a>> {
        self.lines.iter().filter_map(move |line| {
            let (key, value) = line.text.split_once('=')?;
            let key = key.trim().trim_end_matches(|c: char| c.is_ascii_digit());
            key.eq_ignore_ascii_case(wanted).then(|| line.part(value.trim()))
        })
    }

    fn get(&self, key: &str) -> Option<Excerpt<'a>> {
        self.all(key).next().map(unquoted).filter(|value| !value.text.is_empty())
    }

    fn require(&self, key: &str) -> Result<Excerpt<'a>> {
        self.get(key).ok_or_else(|| self.title.locate(Error::new(format!("this section needs a `{key}=`"))))
    }

    /// Warns of a count that is not the one that the file states.
    fn check_count(&self, key: &str, found: usize, out: &mut Translation<'_>) {
        if let Some(stated) = self.get(key).filter(|stated| stated.text.parse() != Ok(found)) {
            let cause = format!("{key} is {}, but the file has {found}; was it cut short?", stated.text);
            out.warnings.push(stated.locate(Error::new(cause)));
        }
    }
}

/// Reads `'name':'shape',[numbers]`, and gives the name, the shape, and the numbers as FLL has them.
fn term(line: Excerpt<'_>) -> Result<(&str, Form, String)> {
    let parts = || {
        // A single number may have no brackets.
        let listed =
            line.text.rsplit_once('[').and_then(|(head, rest)| Some((head, rest.split_once(']')?.0)));
        let (head, numbers) =
            listed.or_else(|| line.text.rsplit_once(',').filter(|_| !line.text.contains('[')))?;
        let (name, shape) = head.rsplit_once(':')?;
        Some((name, shape.trim().trim_end_matches(','), numbers))
    };
    let (name, shape, numbers) = parts()
        .ok_or_else(|| line.locate(Error::expected("a term", "`'name':'shape',[numbers]`", line.text)))?;
    let name = unquoted(line.part(name)).text;
    let word = unquoted(line.part(shape));
    let (form, order) = translated("shape", &SHAPES, word)?;
    if form == Form::Function {
        return Ok((name, form, numbers.to_owned()));
    }
    let mut numbers = items(line.part(numbers));
    let values = numbers.iter().map(|it| number(*it)).collect::<Result<Vec<f64>>>()?;
    // Old versions of MATLAB fill every list up to four numbers with zeros.
    if !order.is_empty() && values.iter().skip(order.len()).all(|&extra| extra == 0.0) {
        numbers.truncate(order.len());
    }
    Ok(match (word.text, &values[..]) {
        ("linsmf", [foot, shoulder]) if foot == shoulder => (name, Form::Binary, format!("{foot} inf")),
        ("linzmf", [shoulder, foot]) if foot == shoulder => (name, Form::Binary, format!("{foot} -inf")),
        _ => (name, form, reordered(&numbers, order)),
    })
}

/// Writes what inputs and outputs both have. Also says whether every term is a value.
fn variable<'a>(
    section: &Section<'a>,
    kind: &str,
    names: &mut Names,
    out: &mut Translation<'a>,
) -> Result<(Variable, bool)> {
    let written = section.get("Name").unwrap_or(section.title);
    let name = names.take(written.text, section.title.text);
    out.section(written, kind, &name);
    let range = section.require("Range")?;
    out.entry(range, "range", reordered(&items(range), &[]));
    for (key, entry) in [("Enabled", "enabled"), ("LockRange", "lock-range")] {
        if let Some(value) = section.get(key) {
            out.entry(value, entry, number(value)? != 0.0);
        }
    }
    let keys = section.lines.iter().filter_map(|line| Some(line.part(line.text.split_once('=')?.0)));
    check_order("MF", keys.filter(|key| key.text.to_uppercase().starts_with("MF")))?;
    let mut term_names = Names::default();
    let mut terms = Vec::new();
    let mut is_crisp = true;
    for line in section.all("MF") {
        let (written, form, numbers) = term(line)?;
        let name = term_names.take(written, &format!("mf{}", terms.len() + 1));
        out.entry(line, "term", format_args!("{name} {form} {numbers}"));
        is_crisp &= matches!(form, Form::Constant | Form::Linear);
        terms.push(name);
    }
    section.check_count("NumMFs", terms.len(), out);
    Ok((Variable { name, terms }, is_crisp))
}

/// `None` for 0, which leaves the variable out of the rule.
fn proposition(variable: &Variable, code: Excerpt<'_>) -> Result<Option<String>> {
    let value = number(code)?;
    let not = if value < 0.0 { "not " } else { "" };
    let hundredths = (100.0 * value.abs().fract()).round() as u8;
    let Variable { name, terms } = variable;
    if value == 0.0 {
        return Ok(None);
    } else if hundredths == ANY {
        return Ok(Some(format!("{name} is {not}any")));
    }
    let term = (value.abs() as usize).checked_sub(1).and_then(|index| terms.get(index));
    let hedge = HEDGES.iter().find(|(known, _)| *known == hundredths);
    let Some((term, (_, hedge))) = term.zip(hedge) else {
        let wanted =
            format!("a number from 0 to {}, perhaps with a hedge of .01, .05, .2, .3 or .4", terms.len());
        return Err(code.locate(Error::expected(format_args!("a term of {name}"), wanted, code.text)));
    };
    Ok(Some(format!("{name} is {not}{hedge}{term}")))
}

/// Reads `1 -2, 3 (0.5) : 1`. A rule that tests nothing, or concludes nothing, gives `None`.
fn rule(line: Excerpt<'_>, inputs: &[Variable], outputs: &[Variable]) -> Result<Option<String>> {
    let wrong = || {
        let wanted = format!("{} numbers, a comma, {} more, and `(weight) : 1`", inputs.len(), outputs.len());
        line.locate(Error::expected("a rule", wanted, line.text))
    };
    let (codes, connective) = line.text.split_once(':').ok_or_else(wrong)?;
    let mut codes = items(line.part(codes));
    let weight = codes.pop().filter(|_| codes.len() == inputs.len() + outputs.len()).ok_or_else(wrong)?;
    let connective =
        translated("connective", &[("1", " and "), ("2", " or ")], line.part(connective.trim()))?;
    let propositions = |variables: &[Variable], codes: &[Excerpt<'_>]| -> Result<Vec<String>> {
        variables.iter().zip(codes).filter_map(|(it, code)| proposition(it, *code).transpose()).collect()
    };
    let premise = propositions(inputs, &codes)?;
    let conclusions = propositions(outputs, &codes[inputs.len()..])?;
    let with = if number(weight)? == 1.0 { String::new() } else { format!(" with {}", weight.text) };
    Ok((!premise.is_empty() && !conclusions.is_empty())
        .then(|| format!("if {} then {}{with}", premise.join(connective), conclusions.join(" and "))))
}

fn output_settings<'a>(
    system: &Section<'a>,
    section: &Section<'a>,
    is_crisp: bool,
    dialect: Dialect,
    out: &mut Translation<'a>,
) -> Result<()> {
    let word = system.require("DefuzzMethod")?;
    let stated = translated("DefuzzMethod", &DEFUZZIFIERS, word)?;
    // A file has one method for all its outputs, even when only some of them are sets.
    let method = if is_crisp && !stated.is_weighted() { Defuzzifier::WeightedAverage } else { stated };
    // MATLAB weighs each rule by itself, whatever the file says of aggregation.
    if !method.is_weighted() {
        let aggregation = system.require("AggMethod")?;
        out.entry(aggregation, "aggregation", translated("AggMethod", &S_NORMS, aggregation)?);
    }
    out.defuzzifier(word, method, dialect);
    if let Some(default) = section.get("Default") {
        out.entry(default, "default", default.text);
    }
    if let Some(lock) = section.get("LockPrevious").or(section.get("LockValid")) {
        out.entry(lock, "lock-previous", number(lock)? != 0.0);
    }
    Ok(())
}

pub fn translate(text: &str, dialect: Dialect) -> Result<Translation<'_>> {
    const KINDS: [&str; 4] = ["System", "Input", "Output", "Rules"];
    let sections = sections(text)?;
    if let Some(odd) = sections.iter().find(|section| !KINDS.iter().any(|kind| section.is(kind))) {
        return Err(odd.title.locate(Error::unknown("section", odd.title.text, KINDS)));
    }
    let all = |kind: &'static str| sections.iter().filter(move |section| section.is(kind));
    let first = |kind| all(kind).next().ok_or_else(|| Error::new(format!("there is no `[{kind}]` section")));
    let system = first("System")?;
    ["Input", "Output"]
        .into_iter()
        .try_for_each(|kind| check_order(kind, all(kind).map(|section| section.title)))?;
    let mut out = Translation::default();
    let mut names = Names::default();
    out.section(system.title, "Engine", system.get("Name").map_or("", |name| name.text));
    let mut inputs = Vec::new();
    for section in all("Input") {
        inputs.push(variable(section, "InputVariable", &mut names, &mut out)?.0);
    }
    let mut outputs = Vec::new();
    for section in all("Output") {
        let (output, is_crisp) = variable(section, "OutputVariable", &mut names, &mut out)?;
        output_settings(system, section, is_crisp, dialect, &mut out)?;
        outputs.push(output);
    }
    out.section(first("Rules")?.title, "RuleBlock", "");
    for (key, entry) in [("AndMethod", "conjunction"), ("ImpMethod", "implication")] {
        if let Some(word) = system.get(key) {
            out.entry(word, entry, translated(key, &T_NORMS, word)?);
        }
    }
    if let Some(word) = system.get("OrMethod") {
        out.entry(word, "disjunction", translated("OrMethod", &S_NORMS, word)?);
    }
    out.entry(system.title, "activation", "General");
    let rules = || all("Rules").flat_map(|section| &section.lines);
    let mut negated = None;
    let mut idle = None;
    for &line in rules() {
        let Some(rule) = rule(line, &inputs, &outputs)? else {
            idle.get_or_insert(line);
            continue;
        };
        let is_negated =
            rule.split_once(" then ").is_some_and(|(_, concluded)| concluded.contains(" is not "));
        negated = negated.or(is_negated.then_some(line));
        out.entry(line, "rule", rule);
    }
    let caution =
        "a negated conclusion negates the rule's degree, as in fuzzylite; MATLAB negates the output's set";
    out.warnings.extend(negated.map(|line| line.locate(Error::new(caution))));
    let caution = "this rule names no input or no output, so it is left out, as are any others like it";
    out.warnings.extend(idle.map(|line| line.locate(Error::new(caution))));
    system.check_count("NumInputs", inputs.len(), &mut out);
    system.check_count("NumOutputs", outputs.len(), &mut out);
    system.check_count("NumRules", rules().count(), &mut out);
    Ok(out)
}
