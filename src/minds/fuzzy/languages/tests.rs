use std::sync::Arc;

use super::super::comparison::Comparison;
use super::super::coverage::Coverage;
use super::super::{Inference, Text};
use super::*;

const BOTH: [Option<Dialect>; 2] = [Some(Dialect::Six), Some(Dialect::Eight)];

/// At `load=1` the degree of `light` is 0.75, and that of `heavy` 0.25.
fn fll(output: &str, rules: &[&str]) -> String {
    let rules: String = rules.iter().map(|rule| format!("rule: if load is {rule}\n")).collect();
    format!(
        "InputVariable: load\nrange: 0 4\nterm: light Ramp 4 0\nterm: heavy Ramp 0 4\nOutputVariable: y\nrange: 0 8\n{}\n\
         RuleBlock:\nimplication: Minimum\n{rules}",
        output.replace("; ", "\n")
    )
}

fn outputs(text: &str, dialect: Option<Dialect>, inputs: &[f64]) -> Vec<f64> {
    let mut inference = Inference::new(RuleBase::read(text, dialect).unwrap().into());
    inference.run(inputs);
    inference.outputs().to_vec()
}

#[track_caller]
fn assert_near(found: &[f64], wanted: &[f64]) {
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() < 1e-6 || a.is_nan() && b.is_nan();
    assert!(
        found.len() == wanted.len() && found.iter().zip(wanted).all(is_near),
        "{found:?} is not {wanted:?}"
    );
}

#[test]
fn each_difference_between_the_dialects_is_as_worked_by_hand_and_is_noticed() {
    let sets = |method| {
        format!("aggregation: Maximum; defuzzifier: {method} 8; term: a Rectangle 0 2; term: b Rectangle 6 8")
    };
    let values = "aggregation: Maximum; defuzzifier: WeightedAverage; default: -1; term: a Constant 0; term: b Constant 8";
    let tsukamoto = |term| format!("defuzzifier: WeightedAverage; term: a {term}");
    let cases: [(String, &[&str], [f64; 2]); 8] = [
        (sets("MeanOfMaximum"), &["any then y is a and y is b"], [1.0, 4.0]),
        (sets("Bisector"), &["any then y is a and y is b"], [6.0, 3.5]),
        (values.into(), &["light then y is a", "heavy then y is b", "any then y is b"], [5.0, 8.0 / 1.75]),
        (values.into(), &["heavy then y is b with 1e-7"], [-1.0, 8.0]),
        (values.into(), &["not any then y is not b"], [-1.0, 8.0]),
        (format!("{values}; term: b Constant 3"), &["any then y is b"], [8.0, 3.0]),
        (tsukamoto("Ramp 2 6 0.5"), &["heavy then y is a"], [3.0, 4.0]),
        (tsukamoto("Concave 1 2"), &["heavy then y is a"], [0.25, -1.0]),
    ];
    for (output, rules, wanted) in cases {
        let text = fll(&output, rules);
        assert_near(&BOTH.map(|dialect| outputs(&text, dialect, &[1.0])[0]), &wanted);
        let [ours, theirs] = BOTH.map(|dialect| RuleBase::read(&text, dialect).unwrap());
        let mut comparison = Comparison::new(&ours, theirs);
        let mut inference = Inference::new(ours.into());
        inference.run(&[1.0]);
        comparison.watch(&[1.0], &inference);
        assert_near(&[comparison.difference.unwrap().theirs], &wanted[1..]);
    }
}

#[test]
fn tsukamoto_inference_finds_where_a_term_has_the_degree() {
    for term in
        ["Ramp 6 2", "Sigmoid 3 -2", "SShape 1 5 0.9", "ZShape 1 5", "Concave 5 4", "Arc 7 1", "Arc 1 7"]
    {
        for (rule, degree) in [("light then y is a", 0.75), ("heavy then y is a", 0.25)] {
            let text = fll(&format!("defuzzifier: WeightedAverage Tsukamoto; term: a {term}"), &[rule]);
            let place = outputs(&text, BOTH[1], &[1.0])[0];
            let base = RuleBase::read(&text, BOTH[1]).unwrap();
            assert_near(&[base.outputs[0].variable.terms[0].membership(place, &[])], &[degree]);
        }
    }
}

#[test]
fn a_file_shows_that_it_is_newer_by_a_missing_resolution_or_a_new_shape() {
    for (output, dialect, samples) in [
        ("Centroid 50; term: a Triangle 0 1 2", Dialect::Six, 50),
        ("Centroid; term: a Triangle 0 1 2", Dialect::Eight, 1000),
        ("Centroid 50; term: a Arc 0 1", Dialect::Eight, 50),
        ("WeightedAverage; term: a Constant 1", Dialect::Six, 0),
    ] {
        let base =
            RuleBase::read(&fll(&format!("aggregation: Maximum; defuzzifier: {output}"), &[]), None).unwrap();
        assert_eq!((base.dialect, base.outputs[0].places.len()), (dialect, samples), "{output}");
    }
}

#[test]
fn version_5_and_function_terms_give_what_was_worked_by_hand() {
    // At 1, 3, 5 and 7 the set is 0.25 times x / 8, or else 0.25 times whether x is above 4 times the load.
    for (formula, wanted) in [("x / 8", 84.0 / 16.0), ("gt(x, 4 * load)", 6.0)] {
        let text = fll(
            &format!("accumulation: Maximum; defuzzifier: Centroid 4; term: a Function {formula}"),
            &["heavy then y is a"],
        );
        assert_near(
            &outputs(&text.replace("implication: Minimum", "activation: AlgebraicProduct"), None, &[1.0]),
            &[wanted],
        );
    }
    let chained = "defuzzifier: WeightedAverage; term: a Function load + 2; OutputVariable: z; defuzzifier: WeightedSum; term: b Function y^2";
    let text = fll(chained, &["heavy then y is a and z is b"]);
    assert_near(&outputs(&text, None, &[1.0]), &[3.0, 2.25]);
    assert!(Text::new("it".into(), false, text).base().is_err());
}

const FIS: &str = "% A heater
[System]
Name='heater'
Type='sugeno'
NumInputs=2
NumOutputs=1
NumRules=3
AndMethod='prod'
OrMethod='probor'
ImpMethod='prod'
AggMethod='max'
DefuzzMethod='wtaver'

[Input1]
Name='room temp'
Range=[0 30]
NumMFs=2
MF1='very':'linzmf',[10 20]
MF2 = 'warm: or hot' : 'gaussmf', [5 17.5 0 0]

[Input2]
Name='draught'
Range=[0 1]
NumMFs=1
MF1='':'trimf',[0 1 1]

[Output1]
Name='power'
Range=[0 10]
NumMFs=2
MF1='off':'constant',0
MF2='on':'linear',[0.2 0 1.5]

[Rules]
1 -1, 2 (0.5) : 1
1.2 1, 2 (1) : 2
2 0, 1 (1) : 1
";

#[test]
fn a_matlab_file_gives_what_was_worked_by_hand_in_both_dialects_and_as_fll() {
    let on = 0.5 * 0.75 * 0.8 + (0.5625 + 0.2 - 0.5625 * 0.2);
    let wanted = [4.0 * on / (on + libm::exp(-0.5))];
    for dialect in BOTH {
        assert_near(&outputs(FIS, dialect, &[12.5, 0.2]), &wanted);
        assert_near(&outputs(&RuleBase::as_fll(FIS, dialect).unwrap(), None, &[12.5, 0.2]), &wanted);
    }
    let base = RuleBase::read(FIS, None).unwrap();
    assert_eq!((base.input("room temp"), &base.warnings[..]), (Ok(0), &[][..]));
    let cut = RuleBase::read(FIS.trim_end().rsplit_once('\n').unwrap().0, None).unwrap();
    assert!(cut.warnings[0].to_string().starts_with("7:10: NumRules is 3, but the file has 2"));
}

const FCL: &str = "(* Pompe à eau;
   TERM x := 1; *)
function_block Pump
VAR_INPUT level, Rain : REAL; END_VAR
VAR_OUTPUT
  flow : REAL; // litres
  alarm : REAL;
END_VAR
FUZZIFY rain TERM wet := trian 0 10 10; END_FUZZIFY
FUZZIFY level
  TERM low := (0, 1), (4, 0);
  TERM high := (0,0)
               (4,1);
END_FUZZIFY
DEFUZZIFY flow
  TERM slow := trape 0 0 2 2;
  TERM fast := trape 6 6 8 8;
  METHOD : CoG;
  DEFAULT := NC;
END_DEFUZZIFY
DEFUZZIFY alarm
  TERM quiet := 0; TERM loud := 10;
  METHOD : COG; DEFAULT := -1; RANGE := (0..10);
END_DEFUZZIFY
RULEBLOCK first
  AND : PROD;
  ACCU : MAX;
  RULE 1 : IF NOT (Level IS high OR rain IS wet
     AND level IS NOT low) THEN flow IS slow, alarm IS quiet WITH 0.5;
  RULE 2 : IF level IS High THEN flow IS fast, alarm IS loud;
END_RULEBLOCK
END_FUNCTION_BLOCK
";

#[test]
fn an_iec_file_gives_what_was_worked_by_hand() {
    let first = 0.75 * (1.0 - 0.4 * 0.25);
    let wanted = [(first + 7.0 * 0.25) / (first + 0.25), 2.5 / (0.25 + first / 2.0)];
    for dialect in BOTH {
        assert_near(&outputs(FCL, dialect, &[1.0, 4.0]), &wanted);
        assert_near(&outputs(&RuleBase::as_fll(FCL, dialect).unwrap(), None, &[1.0, 4.0]), &wanted);
    }
    let base = RuleBase::read(FCL, None).unwrap();
    assert!(
        base.outputs[0].locks_previous && base.inputs[1].range == (0.0, 10.0) && base.warnings.is_empty()
    );
}

#[test]
fn mistakes_in_those_languages_are_placed_in_the_file_that_has_them() {
    for (text, old, new, message) in [
        (FIS, "linzmf", "linzfm", "18:13: unknown shape `linzfm`; did you mean `linzmf`?"),
        (FIS, "[0 1 1]", "[2 1 1]", "25:5: the points of a Triangle must rise"),
        (FIS, "2 0, 1", "3 0, 1", "37:1: a term of roomtemp: expected a number from 0 to 2"),
        (FIS, "2 0, 1", "2, 1", "37:1: a rule: expected 2 numbers, a comma, 1 more"),
        (FIS, "MF1='very'", "MF3='very'", "18:1: expected `MF1` here"),
        (FIS, "[Rules]", "[Rule]", "35:1: a line: expected `Key=value`"),
        (FCL, "IS High", "IS hihg", "30:24: unknown term of level `hihg`; did you mean `high`?"),
        (FCL, "trape 0 0 2 2", "trape 0 0 2", "16:8: a Trapezoid takes 4 numbers"),
        (FCL, "METHOD : CoG", "METOD : CoG", "18:3: unknown keyword `METOD`"),
        (FCL, "AND : PROD;", "AND : PROD; OR : MAX;", "28:20: NOT before a bracket needs"),
        (FCL, "END_RULEBLOCK\nEND_FUNCTION_BLOCK", "", "25:1: this block has no `END_RULEBLOCK`"),
        (FCL, "1; *)", "1;", "1:1: this comment never ends"),
    ] {
        let error = RuleBase::read(&text.replacen(old, new, 1), None).unwrap_err().to_string();
        assert!(error.starts_with(message), "{new}: {error}");
    }
}

#[test]
fn coverage_finds_the_share_that_no_rule_reaches() {
    let whole =
        fll("defuzzifier: WeightedAverage; term: a Constant 1", &["light then y is a", "heavy then y is a"]);
    let coverage = |text: &str| Coverage::of(&Arc::new(RuleBase::read(text, None).unwrap()));
    assert!(coverage(&whole).gaps.is_empty() && coverage(&whole).without_terms.is_empty());
    let holed = whole.replace("Ramp 4 0", "Ramp 1 0").replace("Ramp 0 4", "Ramp 2 4")
        + "InputVariable: idle\nrange: 0 1";
    let found = coverage(&holed);
    assert!((found.gaps[0].share - 0.25).abs() < 0.015 && (1.0..2.0).contains(&found.gaps[0].example[0]));
    assert_eq!(
        (found.without_terms[0].from, found.without_terms[0].to, &found.unused[..]),
        (1.0, 2.0, &["idle".into()][..])
    );
}

#[test]
fn a_printed_file_and_a_save_keep_their_dialects() {
    let unstated = fll("aggregation: Maximum; defuzzifier: Centroid; term: a Triangle 0 1 2", &[]);
    for (text, dialect) in [(FIS, Dialect::Eight), (&unstated, Dialect::Six)] {
        assert_eq!(Dialect::of(&RuleBase::as_fll(text, Some(dialect)).unwrap()), dialect);
    }
    let new = ron::to_string(&Text::new("it".into(), true, unstated)).unwrap();
    let samples =
        |stored: &str| ron::from_str::<Text>(stored).unwrap().base().unwrap().outputs[0].places.len();
    assert_eq!([samples(&new), samples(&new.replace(",is_newer:true", ""))], [1000, 100]);
}

#[test]
fn jfuzzylogics_shapes_and_formulas_mean_what_they_do_there() {
    let text = "(* One line. *) FUNCTION_BLOCK f VAR_INPUT x : REAL; END_VAR FUZZIFY x TERM near := cosine 3 5; END_FUZZIFY
        DEFUZZIFY y TERM a := FUNCTION 2 * x + 1; METHOD : COGSS; END_DEFUZZIFY
        DEFUZZIFY z TERM b := gauss 7 2; METHOD : COG; END_DEFUZZIFY
        RULEBLOCK r RULE 1 : IF x IS near THEN y IS a, z IS b; END_RULEBLOCK END_FUNCTION_BLOCK";
    // A third of the way to its foot, the cosine is at 0.75.
    assert_near(&outputs(text, None, &[4.0]), &[0.75 * 9.0, 7.0]);
    assert_eq!(RuleBase::read(text, None).unwrap().input("x"), Ok(0));
}
