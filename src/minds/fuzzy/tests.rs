use proptest::prelude::*;

use super::norm::{SNorm, TNorm};
use super::term::{Form, Term};
use super::*;
use crate::engine::testing::seeded;

const BASE: &str = "Engine: test
InputVariable: a
  range: 0 1
  term: low Ramp 1 0
  term: high Ramp 0 1
InputVariable: b  # a remark
  range: 0 1
  lock-range: true
  term: high Ramp 0 1
OutputVariable: size
  range: 0 4
  aggregation: Maximum
  defuzzifier: Centroid 4
  term: small Rectangle 0 2
  term: large Rectangle 3 4
OutputVariable: sum
  defuzzifier: WeightedSum
  default: -1
  term: one Constant 1
  term: mixed Linear 10 100 1000
RuleBlock:
  conjunction: Minimum
  disjunction: Maximum
  implication: Minimum
  activation: General
";

fn base(changes: &[(&str, &str)], rules: &[&str]) -> crate::engine::Result<RuleBase> {
    let text = changes.iter().fold(BASE.to_owned(), |text, (old, new)| text.replacen(old, new, 1));
    RuleBase::read(&rules.iter().fold(text, |text, rule| format!("{text}  rule: {rule}\n")), None)
}

fn outputs(changes: &[(&str, &str)], rules: &[&str], inputs: [f64; 2]) -> [f64; 2] {
    let base = base(changes, rules).unwrap();
    let mut inference = Inference::new(base.clone().into());
    inference.run(&inputs);
    [inference.values()[2], inference.values()[3]]
}

#[track_caller]
fn assert_near(found: f64, wanted: f64, what: &str) {
    assert!((found - wanted).abs() < 1e-6, "{what}: {found} is not {wanted}");
}

#[test]
fn each_shape_has_the_values_worked_by_hand() {
    use Form::*;
    let cases: [(Form, &[f64], f64, f64); 22] = [
        (Triangle, &[0.0, 1.0, 3.0], 2.5, 0.25),
        (Triangle, &[f64::NEG_INFINITY, 1.0, 3.0, 0.5], -9.0, 0.5),
        (Trapezoid, &[0.0, 2.0, 3.0, 4.0], 0.5, 0.25),
        (Rectangle, &[1.0, 2.0], 2.000_000_1, 1.0),
        (Ramp, &[4.0, 0.0], 1.0, 0.75),
        (Binary, &[1.0, f64::NEG_INFINITY], 1.5, 0.0),
        (Discrete, &[0.0, 0.2, 2.0, 1.0, 3.0, 0.0], 0.5, 0.4),
        (Gaussian, &[1.0, 2.0], 3.0, 0.606_530_7),
        (GaussianProduct, &[0.0, 1.0, 2.0, 0.5], 3.0, 0.135_335_3),
        (Bell, &[0.0, 1.0, 1.5], -2.0, 1.0 / 9.0),
        (Cosine, &[0.0, 6.0], 1.0, 0.75),
        (Spike, &[0.0, 10.0], -1.0, 0.367_879_4),
        (Concave, &[1.0, 2.0], -1.0, 0.25),
        (Sigmoid, &[1.0, 2.0], 2.0, 0.880_797_1),
        (SigmoidDifference, &[0.0, 1.0, 1.0, 2.0], 2.0, 0.380_797_1),
        (SigmoidProduct, &[0.0, 1.0, -1.0, 2.0], 2.0, 0.440_398_5),
        (SShape, &[0.0, 4.0], 1.0, 0.125),
        (ZShape, &[0.0, 4.0], 3.0, 0.125),
        (Arc, &[0.0, 5.0], 2.0, 0.8),
        (Arc, &[5.0, 0.0], -1.0, 1.0),
        (SemiEllipse, &[10.0, 0.0, 0.5], 1.0, 0.3),
        (PiShape, &[0.0, 1.0, 2.0, 6.0], 3.0, 0.875),
    ];
    for (shape, numbers, x, wanted) in cases {
        assert_near(
            Term::new("t", shape, numbers.into(), 0, Dialect::Six).unwrap().membership(x, &[]),
            wanted,
            &shape.to_string(),
        );
    }
}

#[test]
fn each_defuzzifier_gives_what_was_worked_by_hand() {
    // At 0.5, 1.5, 2.5 and 3.5 the set is 0.75, 0.75, 0 and 0.25.
    let rules = ["if a is low then size is small", "if a is high then size is large"];
    for (name, wanted) in [
        ("Centroid", 2.375 / 1.75),
        ("Bisector", (0.75 * 1.5 + 1.0 * 0.5) / 1.75),
        ("SmallestOfMaximum", 0.5),
        ("MeanOfMaximum", 1.0),
        ("LargestOfMaximum", 1.5),
    ] {
        assert_near(outputs(&[("Centroid", name)], &rules, [0.25, 0.0])[0], wanted, name);
    }
}

#[test]
fn hedges_brackets_weights_and_linear_terms_give_the_degrees_worked_by_hand() {
    for (rule, wanted) in [
        ("if a is not very high then sum is one", 0.96),
        ("if a is very not high then sum is one", 0.64),
        ("if a is extremely low then sum is somewhat one with 0.5", 0.46f64.sqrt()),
        ("if a is low or a is high and b is high then sum is one", 0.8),
        ("if (a is low or a is high)and b is high then sum is one", 0.5),
        ("if a is any then sum is mixed", 1052.0),
        ("if a is high then size is very large and sum is one", 0.04),
        ("if a is not any then sum is one", -1.0),
    ] {
        assert_near(outputs(&[], &[rule], [0.2, 0.5])[1], wanted, rule);
    }
    assert_near(outputs(&[], &["if a is any then sum is mixed"], [2.0, 2.0])[1], 1120.0, "only b is locked");
}

#[test]
fn a_rule_sees_the_outputs_of_those_before_it() {
    let [first, second] = ["if a is high then size is large", "if size is large then sum is one"];
    assert_eq!(
        [[first, second], [second, first]].map(|rules| outputs(&[], &rules, [0.25, 0.0])[1]),
        [0.25, -1.0]
    );
}

#[test]
fn each_activation_fires_its_own_rules() {
    let rules =
        ["0.5", "0.125", "1", "0.25"].map(|weight| format!("if a is any then sum is one with {weight}"));
    for (activation, wanted) in [
        ("General", 1.875),
        ("Threshold >= 0.5", 1.5),
        ("Threshold > 0.5", 1.0),
        ("Threshold != 1", 0.875),
        ("First 2 0.2", 1.5),
        ("Last 2 0", 1.25),
        ("Highest 3", 1.75),
        ("Lowest 2", 0.375),
        ("Proportional", 1.0),
    ] {
        assert_near(
            outputs(&[("General", activation)], &rules.each_ref().map(String::as_str), [0.0; 2])[1],
            wanted,
            activation,
        );
    }
}

#[test]
fn with_no_rule_it_takes_the_default_or_keeps_its_last_value() {
    let base = base(
        &[("default: -1", "default: -1\nlock-previous: true")],
        &["if a is high then sum is one and size is large"],
    )
    .unwrap();
    let mut inference = Inference::new(base.clone().into());
    let mut run = |a: f64| {
        inference.run(&[a, 0.0]);
        (inference.values()[2].is_nan(), inference.values()[3])
    };
    assert_eq!([0.0, 0.5, 0.0].map(&mut run), [(true, -1.0), (false, 0.5), (true, 0.5)]);
}

#[test]
fn mistakes_are_placed_and_say_what_was_expected() {
    let rule = "if a is low and b is high then size is small";
    for (change, message) in [
        (("Ramp 1 0", "Ramp 1"), "4:13: a Ramp takes 2 numbers, and then perhaps a height; found 1"),
        (("Ramp 1 0", "Rmap 1 0"), "4:13: unknown shape `Rmap`; did you mean `Ramp`?"),
        (("Constant 1", "Function a+c"), "19:24: unknown variable `c`"),
        (("Ramp 1 0", "Ramp 1,5 0"), "4:18: expected a number, found `1,5`"),
        (("lock-range", "lock-rnage"), "8:3: unknown key `lock-rnage`; did you mean `lock-range`?"),
        (("conjunction: Minimum", "conjunction: none"), "26:21: this needs a `conjunction:`"),
        (("term: low", "term: lo"), "26:17: unknown term of a `low`; did you mean `lo`?"),
        (("Centroid 4", "Centroid 15000000"), "10:17: the resolution is too fine"),
        (("Rectangle 0 2", "Constant 1"), "10:17: Centroid cannot take the term `small`"),
    ] {
        let error = base(&[change], &[rule]).unwrap_err().to_string();
        assert!(error.starts_with(message), "{change:?}: {error}");
    }
    for (rule, message) in [
        ("if a is low size is small", "26:21: expected `and`, `or` or `then`, found `size`"),
        ("if (a is low then size is small", "26:22: expected `and`, `or` or `)`, found `then`"),
        ("if a is low then b is high", "26:26: a rule must conclude a term of an output"),
        ("if a is low then size is", "26:33: expected a term, found the end of the rule"),
        (&format!("if {}", "(".repeat(99)), "26:76: the limit is 64 brackets deep"),
    ] {
        assert_eq!(base(&[], &[rule]).unwrap_err().to_string(), message);
    }
}

#[test]
fn rows_are_read_by_their_headings_in_every_form() {
    let base = base(&[], &[]).unwrap();
    for text in [
        "a b\n0.5 1\n-2 0\n",
        "#b size a\r\n1 nan 0.5\r\n\r\n0 9 -2",
        "#@Engine: a;\n#@InputVariable: a;\t@InputVariable: b;\t@OutputVariable: size;\n0.5 1 9\n-2 0 9",
        "Trial 3\nA;note;B\n0,5;x y;1\n;;\n-2;;0;\n",
    ] {
        assert_eq!(rows::read(text, &base).unwrap(), [0.5, 1.0, -2.0, 0.0], "{text:?}");
    }
    for (text, message) in [
        ("a b\n1\n", "2:1: expected 2 values"),
        ("a,b\n0,5,1\n", "2:1: expected 2 values"),
        ("a c\n", "1:1: there is no column for the input `b`"),
    ] {
        assert!(rows::read(text, &base).unwrap_err().to_string().starts_with(message), "{text:?}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn norms_have_their_identities_and_lie_beyond_min_and_max(a in 0.0f64..=1.0, b in 0.0f64..=1.0) {
        for and in TNorm::ALL {
            let of = |a, b| and.of(a, b, Dialect::Six);
            prop_assert!((of(a, 1.0) - a).abs() < 1e-6 && (of(a, b) - of(b, a)).abs() < 1e-12 && of(a, b) <= a.min(b) + 1e-12, "{and}");
        }
        for or in SNorm::ALL {
            let of = |a, b| or.of(a, b, Dialect::Six);
            prop_assert!((of(a, 0.0) - a).abs() < 1e-6 && (of(a, b) - of(b, a)).abs() < 1e-12 && of(a, b) >= a.max(b) - 1e-12, "{or}");
        }
    }

    #[test]
    fn a_file_with_any_word_changed_is_refused_with_a_place_or_runs(
        which: prop::sample::Index,
        new in prop::sample::select(vec!["", "0", "-1", "inf", "-inf", "nan", "1e308", "any", "(", "none", "é", "a", "Discrete", "Linear", "Function", "Tsukamoto"]),
    ) {
        let text = format!("{BASE}rule: if a is very low or b is high then size is small and sum is mixed with 0.5");
        let words: Vec<&str> = text.split_inclusive([' ', '\n']).collect();
        let at = which.index(words.len());
        match RuleBase::read(&format!("{}{new}{}{}", words[..at].concat(), &words[at][words[at].trim_end().len()..], words[at + 1..].concat()), None) {
            Ok(base) => {
                let mut inference = Inference::new(base.clone().into());
                inference.run(&[0.5, f64::NAN]);
                prop_assert_eq!(inference.values().len(), base.variables().count());
            }
            Err(error) => prop_assert!(error.to_string().starts_with(|c: char| c.is_ascii_digit()), "{error}"),
        }
    }
}
