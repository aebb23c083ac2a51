//! Numbers as people read them.

/// A number to about three significant digits, as sentences and tables show it.
pub fn figure(number: f64) -> String {
    match number.abs() {
        size if size >= 1e7 || (size < 1e-3 && size > 0.0) => format!("{number:.1e}"),
        size if size >= 99.95 || number.fract() == 0.0 => format!("{number:.0}"),
        size if size >= 9.995 => format!("{number:.1}"),
        size if size >= 1.0 => format!("{number:.2}"),
        _ => format!("{number:.3}"),
    }
}

/// An activation or a degree, in little room: `.86`.
pub fn share(number: f32) -> String {
    match format!("{number:.2}").as_str() {
        "-0.00" => ".00".to_owned(),
        text if number.abs() < 0.995 => text.replacen("0.", ".", 1),
        text => text.to_owned(),
    }
}

/// Two numbers, with as many digits as it takes to show that they differ.
pub fn figures_apart(a: f64, b: f64) -> [String; 2] {
    let usual = [a, b].map(figure);
    let finer = (1..=6).map(|decimals| [a, b].map(|number| format!("{number:.decimals$}")));
    let exact = [a, b].map(|number| format!("{number:.6e}"));
    [usual.clone()].into_iter().chain(finer).chain([exact]).find(|[a, b]| a != b).unwrap_or(usual)
}

/// With all its digits, and with an exponent in place of many zeros.
pub fn in_full(number: f32) -> String {
    if number == 0.0 || (1e-6..1e12).contains(&number.abs()) {
        number.to_string()
    } else {
        format!("{number:e}")
    }
}

/// That a column is at least `low`, and under `below`. Either may be infinite.
pub fn range_in_full(column: &str, low: f32, below: f32) -> String {
    match (low.is_finite(), below.is_finite()) {
        (true, true) => format!("{} <= {column} < {}", in_full(low), in_full(below)),
        (true, false) => format!("{column} >= {}", in_full(low)),
        (false, true) => format!("{column} < {}", in_full(below)),
        (false, false) => format!("{column} is known"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_short_unless_that_hides_a_difference() {
        assert_eq!(
            [504.1, 12.34, 3.5, 0.25, 10.0, 0.0004].map(figure),
            ["504", "12.3", "3.50", "0.250", "10", "4.0e-4"]
        );
        assert_eq!(figures_apart(254.26, 254.29), ["254.26", "254.29"]);
        assert_eq!(figures_apart(254.26, 254.26), ["254", "254"]);
    }
}
