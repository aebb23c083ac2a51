//! Names: finding one among others, checking those that a user gives, and keeping one for good.

use internment::Intern;

use super::{Error, Result};

/// Keeps a name for as long as the program runs.
///
/// Looks, metrics and kinds are small values that are copied freely, so they hold their names as
/// `&'static str`. This gives one for a name that comes from a file. Equal names share their memory, so
/// intern names, and no text that keeps changing.
pub fn intern(name: &str) -> &'static str {
    Intern::<str>::from(name).as_ref()
}

/// Names go into actions, senses and expressions, so each is one word, and is used once.
pub fn check_names<'a>(what: &str, names: impl IntoIterator<Item = &'a String>, most: usize) -> Result<()> {
    let mut seen = Vec::new();
    for name in names {
        let is_word = !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
        Error::unless_for(
            name,
            is_word,
            format_args!("`{name}` is no name for {what}: use letters, digits, - and _"),
        )?;
        Error::unless_for(name, !seen.contains(&name), format_args!("`{name}` is given twice"))?;
        Error::unless_for(
            name,
            seen.len() < most,
            format_args!("`{name}` is {what} too many; the limit is {most}"),
        )?;
        seen.push(name);
    }
    Ok(())
}

/// Where a name is among those known.
pub fn position<S: AsRef<str>>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = S> + Clone,
) -> Result<usize> {
    let found = known.clone().into_iter().position(|it| it.as_ref() == name);
    found.ok_or_else(|| Error::unknown(what, name, known))
}
