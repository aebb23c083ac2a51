//! The Fuzzy Control Language of IEC 61131-7, with the shapes that jFuzzyLogic and fuzzylite add to it.

mod rule;
mod statements;

use statements::{Block, Statement};

use super::super::defuzzifier::Defuzzifier;
use super::super::dialect::Dialect;
use super::super::norm::{SNorm, TNorm};
use super::super::rule_text::number;
use super::super::term::Form;
use super::translation::{Translation, items, reordered, translated};
use crate::engine::{Error, Excerpt, Result};
use rule::{Vocabulary, rules};

/// Each "and" with its "or", by De Morgan's laws. A block that names one of a pair has the other too.
const PAIRS: [(&str, TNorm, &str, SNorm); 7] = [
    ("MIN", TNorm::Minimum, "MAX", SNorm::Maximum),
    ("PROD", TNorm::AlgebraicProduct, "ASUM", SNorm::AlgebraicSum),
    ("BDIF", TNorm::BoundedDifference, "BSUM", SNorm::BoundedSum),
    ("DPROD", TNorm::DrasticProduct, "DSUM", SNorm::DrasticSum),
    ("EPROD", TNorm::EinsteinProduct, "ESUM", SNorm::EinsteinSum),
    ("HPROD", TNorm::HamacherProduct, "HSUM", SNorm::HamacherSum),
    ("NMIN", TNorm::NilpotentMinimum, "NMAX", SNorm::NilpotentMaximum),
];

const OTHER_S_NORMS: [(&str, SNorm); 3] =
    [("NSUM", SNorm::NormalizedSum), ("PROBOR", SNorm::AlgebraicSum), ("SUM", SNorm::UnboundedSum)];

const METHODS: [(&str, Defuzzifier); 8] = [
    ("COG", Defuzzifier::Centroid),
    ("COA", Defuzzifier::Bisector),
    ("LM", Defuzzifier::SmallestOfMaximum),
    ("MM", Defuzzifier::MeanOfMaximum),
    ("RM", Defuzzifier::LargestOfMaximum),
    ("COGS", Defuzzifier::WeightedAverage),
    ("COGF", Defuzzifier::WeightedAverage),
    ("COGSS", Defuzzifier::WeightedSum),
];

/// jFuzzyLogic's, with where FLL's numbers stand among their own.
const SHAPES: [(&str, (Form, &[usize])); 7] = [
    ("trian", (Form::Triangle, &[])),
    ("trape", (Form::Trapezoid, &[])),
    ("gauss", (Form::Gaussian, &[])),
    ("gauss2", (Form::GaussianProduct, &[])),
    ("gbell", (Form::Bell, &[2, 0, 1])),
    ("sigm", (Form::Sigmoid, &[1, 0])),
    ("dsigm", (Form::SigmoidDifference, &[1, 0, 2, 3])),
];

/// A Gaussian is taken to end this many deviations from its mean.
const TAIL: f64 = 4.0;

fn t_norm(statement: &Statement<'_>) -> Result<Option<TNorm>> {
    let known = PAIRS.iter().map(|&(word, norm, ..)| (word, Some(norm))).chain([("NONE", None)]);
    translated(statement.keyword, &known.collect::<Vec<_>>(), statement.value())
}

fn s_norm(statement: &Statement<'_>) -> Result<Option<SNorm>> {
    let known = PAIRS.iter().map(|&(.., word, norm)| (word, norm)).chain(OTHER_S_NORMS);
    let known = known.map(|(word, norm)| (word, Some(norm))).chain([("NONE", None)]);
    translated(statement.keyword, &known.collect::<Vec<_>>(), statement.value())
}

struct Term<'a> {
    name: Excerpt<'a>,
    form: Form,
    numbers: String,
    /// The corners, if it has any.
    corners: Vec<f64>,
}

/// A formula with its variables as FLL has them, and its functions in lower case.
fn respelled(formula: &str, names: &[&str]) -> String {
    let is_sign = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let piece = |piece: &str| {
        let word = piece.trim_end_matches(is_sign);
        let name = names.iter().find(|name| name.eq_ignore_ascii_case(word));
        name.map_or(word.to_lowercase(), |name| (*name).to_owned()) + &piece[word.len()..]
    };
    formula.split_inclusive(is_sign).map(piece).collect()
}

fn term<'a>(statement: &Statement<'a>, block: &Block<'_>, names: &[&str]) -> Result<Term<'a>> {
    let text = statement.rest;
    let wrong = || statement.locate(Error::expected("a term", "`TERM name := ...`", text.text.trim()));
    let (name, shape) = text.text.split_once(":=").ok_or_else(wrong)?;
    let name = text.part(name.trim());
    let shape = shape.trim();
    let parts = items(text.part(shape));
    let first = *parts.first().ok_or_else(wrong)?;
    let values = |parts: &[Excerpt<'_>]| parts.iter().map(|it| number(*it)).collect::<Result<Vec<f64>>>();
    if shape.starts_with('(') {
        let corners = values(&parts)?;
        Error::unless(corners.len().is_multiple_of(2), "expected points, each `(x, degree)`")
            .map_err(|error| first.locate(error))?;
        let corners = corners.into_iter().step_by(2).collect();
        return Ok(Term { name, form: Form::Discrete, numbers: reordered(&parts, &[]), corners });
    } else if let (Ok(value), 1) = (number(first), parts.len()) {
        let (form, count) =
            if block.keyword == "FUZZIFY" { (Form::Triangle, 3) } else { (Form::Constant, 1) };
        return Ok(Term { name, form, numbers: reordered(&vec![first; count], &[]), corners: vec![value] });
    }
    let words = Form::ALL.map(|form| form.to_string());
    let own = words.iter().zip(Form::ALL).map(|(word, form)| (word.as_str(), (form, &[][..])));
    let (form, order) = translated("shape", &own.chain(SHAPES).collect::<Vec<_>>(), first)?;
    // fuzzylite spells its shapes in one way only. Any other spelling is jFuzzyLogic's.
    let is_fuzzylites = first.text == form.to_string();
    if form == Form::Function {
        let formula = shape.get(first.text.len()..).unwrap_or_default().trim();
        let numbers = if is_fuzzylites { formula.to_owned() } else { respelled(formula, names) };
        return Ok(Term { name, form, numbers, corners: Vec::new() });
    }
    let numbers = reordered(&parts[1..], order);
    let (numbers, corners) = match (form, &values(&parts[1..])?[..]) {
        (Form::Cosine, &[reach, centre]) if !is_fuzzylites => {
            (format!("{centre} {}", 2.0 * reach), vec![centre - reach, centre + reach])
        }
        (Form::Triangle, values) => (numbers, values.iter().copied().take(3).collect()),
        (Form::Trapezoid, values) => (numbers, values.iter().copied().take(4).collect()),
        (Form::Gaussian, &[mean, deviation]) => {
            (numbers, [-TAIL, TAIL].map(|it| mean + it * deviation).into())
        }
        _ => (numbers, Vec::new()),
    };
    Ok(Term { name, form, numbers, corners })
}

/// Writes what inputs and outputs both have. With no `RANGE`, the range is that of the terms' corners.
fn variable<'a>(block: &Block<'a>, names: &[&str], out: &mut Translation<'a>) -> Result<Vec<Term<'a>>> {
    let terms = block.all("TERM").map(|it| term(it, block, names)).collect::<Result<Vec<_>>>()?;
    let corners = || terms.iter().flat_map(|term| term.corners.iter().copied());
    if let Some(range) = block.get("RANGE") {
        let ends = range.value().text.replace("..", " ");
        out.entry(range.rest, "range", reordered(&items(Excerpt::new(&ends)), &[]));
    } else if let Some((low, high)) = corners().reduce(f64::min).zip(corners().reduce(f64::max))
        && terms.iter().all(|term| !term.corners.is_empty())
    {
        out.entry(block.name, "range", format_args!("{low} {high}"));
    }
    if let Some(enabled) = block.get("ENABLED") {
        out.entry(enabled.rest, "enabled", enabled.value().text.to_lowercase());
    }
    if let Some(lock) = block.get("LOCK").filter(|lock| lock.has_word("RANGE")) {
        out.entry(lock.rest, "lock-range", true);
    }
    for Term { name, form, numbers, .. } in &terms {
        out.entry(*name, "term", format_args!("{} {form} {numbers}", name.text));
    }
    Ok(terms)
}

/// The standard puts `ACCU` in a rule block, and fuzzylite with the output.
fn accumulation<'a>(output: &'a Block<'a>, blocks: &'a [Block<'a>]) -> Result<Option<SNorm>> {
    let concludes = |block: &&Block<'_>| block.all("RULE").any(|rule| rule.has_word(output.name.text));
    let of_rules = || blocks.iter().filter(|it| it.get("ACCU").is_some()).find(concludes)?.get("ACCU");
    Ok(output.get("ACCU").or_else(of_rules).map(s_norm).transpose()?.flatten())
}

fn output_settings<'a>(
    block: &Block<'a>,
    terms: &[Term<'_>],
    accumulation: Option<SNorm>,
    dialect: Dialect,
    out: &mut Translation<'a>,
) -> Result<()> {
    let lacking = || block.name.locate(Error::new("this output needs a `METHOD :`"));
    let word = block.get("METHOD").ok_or_else(lacking)?.value();
    let method = match translated("METHOD", &METHODS, word)? {
        // The centre of gravity of single values is their weighted average.
        Defuzzifier::Centroid if terms.iter().all(|term| term.form == Form::Constant) => {
            Defuzzifier::WeightedAverage
        }
        method => method,
    };
    let has_range = block.get("RANGE").is_some() || terms.iter().all(|term| !term.corners.is_empty());
    Error::unless(has_range || method.is_weighted(), "this output needs a `RANGE := (LOW .. HIGH);`")
        .map_err(|error| block.name.locate(error))?;
    if let Some(norm) = accumulation.or((!method.is_weighted()).then_some(SNorm::Maximum)) {
        out.entry(block.name, "aggregation", norm);
    }
    out.defuzzifier(word, method, dialect);
    let default = block.get("DEFAULT");
    for value in default.iter().flat_map(|it| it.value().text.split('|')).map(str::trim) {
        if !value.eq_ignore_ascii_case("NC") {
            out.entry(word.part(value), "default", value);
        }
    }
    if default.is_some_and(|it| it.has_word("NC"))
        || block.get("LOCK").is_some_and(|it| it.has_word("PREVIOUS"))
    {
        out.entry(block.name, "lock-previous", true);
    }
    Ok(())
}

fn rule_block<'a>(block: &Block<'a>, vocabulary: &Vocabulary<'_>, out: &mut Translation<'a>) -> Result<()> {
    let stated_and = block.get("AND").map(t_norm).transpose()?.flatten();
    let stated_or = block.get("OR").map(s_norm).transpose()?.flatten();
    let pair = PAIRS.iter().find(|pair| Some(pair.1) == stated_and || Some(pair.3) == stated_or);
    let (_, and, _, or) = *pair.unwrap_or(&PAIRS[0]);
    let and = stated_and.unwrap_or(and);
    let or = stated_or.unwrap_or(or);
    let are_duals = PAIRS.iter().any(|pair| pair.1 == and && pair.3 == or);
    out.section(block.name, "RuleBlock", block.name.text);
    if let Some(enabled) = block.get("ENABLED") {
        out.entry(enabled.rest, "enabled", enabled.value().text.to_lowercase());
    }
    out.entry(block.name, "conjunction", and);
    out.entry(block.name, "disjunction", or);
    let implication = block.get("ACT").map(t_norm).transpose()?.flatten();
    out.entry(block.name, "implication", implication.unwrap_or(TNorm::Minimum));
    out.entry(block.name, "activation", "General");
    for statement in block.all("RULE") {
        for rule in rules(statement.value(), vocabulary, are_duals)? {
            out.entry(statement.rest, "rule", rule);
        }
    }
    Ok(())
}

/// The declared variables in their order, each with its block, and then those that have only a block.
fn variables<'a, 'b>(
    blocks: &'b [Block<'a>],
    declaration: &str,
    keyword: &str,
) -> Result<Vec<(Excerpt<'a>, Option<&'b Block<'a>>)>> {
    let declarations = blocks.iter().filter(|it| it.keyword == declaration).flat_map(|it| it.all(""));
    let names =
        declarations.flat_map(|it| items(it.rest.part(it.rest.text.split(':').next().unwrap_or_default())));
    let mut found: Vec<_> = names.map(|name| (name, None)).collect();
    for block in blocks.iter().filter(|block| block.keyword == keyword) {
        super::fll::check_names(found.len())?;
        match found
            .iter_mut()
            .find(|(name, had)| had.is_none() && name.text.eq_ignore_ascii_case(block.name.text))
        {
            Some((_, slot)) => *slot = Some(block),
            None => found.push((block.name, Some(block))),
        }
    }
    Ok(found)
}

/// The text has had its comments blanked out.
fn translate_plain<'a>(text: &'a str, dialect: Dialect) -> Result<Translation<'a>> {
    let mut out = Translation::default();
    let (name, blocks) = statements::read(text, &mut out.warnings)?;
    let mut vocabulary = Vocabulary::default();
    out.section(name, "Engine", name.text);
    let inputs = variables(&blocks, "VAR_INPUT", "FUZZIFY")?;
    let outputs = variables(&blocks, "VAR_OUTPUT", "DEFUZZIFY")?;
    // In FLL's formulas `x` is the term's own argument, so a variable of that name takes a capital.
    let has_formula = blocks.iter().flat_map(|block| block.all("TERM")).any(|term| term.has_word("function"));
    let spelled = |name: &'a str| if has_formula && name == "x" { "X" } else { name };
    let names: Vec<&str> = inputs.iter().chain(&outputs).map(|(name, _)| spelled(name.text)).collect();
    for (name, block) in inputs {
        out.section(name, "InputVariable", spelled(name.text));
        let terms = block.map(|block| variable(block, &names, &mut out)).transpose()?.unwrap_or_default();
        vocabulary.add(spelled(name.text), terms.iter().map(|term| term.name.text));
    }
    for (name, block) in outputs {
        let block = block.ok_or_else(|| name.locate(Error::new("this output has no `DEFUZZIFY` block")))?;
        out.section(block.name, "OutputVariable", spelled(name.text));
        let terms = variable(block, &names, &mut out)?;
        output_settings(block, &terms, accumulation(block, &blocks)?, dialect, &mut out)?;
        vocabulary.add(spelled(name.text), terms.iter().map(|term| term.name.text));
    }
    for block in blocks.iter().filter(|block| block.keyword == "RULEBLOCK") {
        rule_block(block, &vocabulary, &mut out)?;
    }
    Ok(out)
}

pub fn translate(text: &str, dialect: Dialect) -> Result<Translation<'_>> {
    let plain = statements::without_comments(text)?;
    Ok(translate_plain(&plain, dialect)?.moved(&plain, text))
}
