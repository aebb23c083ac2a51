//! One written rule: `if CONDITION and CONDITION then ACTION`, or `else ACTION`.

use crate::engine::{Choice, Error, Excerpt, Reading, Result, Role, SenseKind, Test};

#[derive(Clone, Debug)]
pub struct Rule {
    pub text: String,
    /// Each with the position of its sense.
    pub tests: Vec<(usize, Test)>,
    pub choice: Choice,
}

/// The lines that say something, less their comments.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.split(['\n', '\r']).map(|line| line.split('#').next().unwrap_or_default().trim());
    lines.filter(|line| !line.is_empty())
}

fn is(word: &str, keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword)
}

pub fn looks_like_one(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|word| is(word, "if") || is(word, "else"))
}

/// Words, with each comparison a word of its own whether or not spaces set it off.
fn words(line: &str) -> Vec<&str> {
    let is_sign = |c: char| "<>=!".contains(c);
    let mut words = Vec::new();
    for mut rest in line.split_whitespace() {
        while !rest.is_empty() {
            let word;
            (word, rest) =
                rest.split_at(rest.find(|c| is_sign(c) != rest.starts_with(is_sign)).unwrap_or(rest.len()));
            words.push(word);
        }
    }
    words
}

fn condition(words: &[&str], role: &Role, line: Excerpt<'_>) -> Result<(usize, Test)> {
    let locate = |word: &str, error| line.part(word).locate(error);
    let sense = |name: &str| {
        role.sense(&name.to_lowercase()).or_else(|_| role.sense(name)).map_err(|it| locate(name, it))
    };
    let flag = |name: &str, value: f32| match sense(name)? {
        index if role.senses[index].kind == SenseKind::Flag => {
            Ok((index, Test::Among(vec![Reading::Number(value)])))
        }
        _ => Err(locate(name, Error::new(format!("`{name}` is no yes or no; compare it with a value")))),
    };
    let absent = Test::Among(vec![Reading::Absent]);
    match *words {
        [name] => flag(name, 1.0),
        [word, name] if is(word, "not") => flag(name, 0.0),
        [word, name] if is(word, "absent") => Ok((sense(name)?, absent)),
        [word, name] if is(word, "present") => Ok((sense(name)?, Test::Not(Box::new(absent)))),
        [name, sign, value] => {
            let index = sense(name)?;
            let reading = role.senses[index].read(value).map_err(|error| locate(value, error))?;
            let between = |low, high| Test::Between { low, high };
            let far = f32::INFINITY;
            let test = match (sign, reading) {
                ("==" | "=", _) => Test::Among(vec![reading]),
                ("!=", _) => Test::Not(Box::new(Test::Among(vec![reading, Reading::Absent]))),
                (">", Reading::Number(number)) => between(number.next_up(), far),
                (">=", Reading::Number(number)) => between(number, far),
                ("<", Reading::Number(number)) => between(-far, number.next_down()),
                ("<=", Reading::Number(number)) => between(-far, number),
                (_, Reading::Number(_)) => {
                    return Err(locate(sign, Error::expected(name, "==, !=, <, <=, > or >=", sign)));
                }
                _ => return Err(locate(sign, Error::expected(name, "== or !=", sign))),
            };
            Ok((index, test))
        }
        _ => {
            let wanted = "SENSE, `not`, `absent` or `present` SENSE, or a comparison such as SENSE > 0.5";
            Err(locate(
                words.first().unwrap_or(&line.text),
                Error::expected("a condition", wanted, words.join(" ")),
            ))
        }
    }
}

pub fn rule(line: Excerpt<'_>, role: &Role) -> Result<Rule> {
    let words = words(line.text);
    let (tests, action) = match words[..] {
        [first, action] if is(first, "else") => (Vec::new(), action),
        [first, ref middle @ .., then, action] if is(first, "if") && is(then, "then") => {
            let conditions = middle.split(|word| is(word, "and")).map(|words| condition(words, role, line));
            (conditions.collect::<Result<_>>()?, action)
        }
        _ => {
            return Err(line.locate(Error::expected(
                "a rule",
                "`if ... then ACTION` or `else ACTION`",
                line.text,
            )));
        }
    };
    let choice = role.choice(&action.to_lowercase()).or_else(|_| role.choice(action));
    Ok(Rule {
        text: line.text.to_owned(),
        tests,
        choice: choice.map_err(|error| line.part(action).locate(error))?,
    })
}

/// Conditions joined by `and`, as part of some other file.
pub fn conditions(text: &str, role: &Role) -> Result<Vec<(usize, Test)>> {
    let tests = words(text)
        .split(|word| is(word, "and"))
        .map(|words| condition(words, role, Excerpt::new(text)))
        .collect::<Result<_>>();
    tests.map_err(Error::without_place)
}
