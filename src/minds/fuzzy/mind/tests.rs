use super::super::plan::Plan;
use super::*;
use crate::engine::Excerpt;
use crate::engine::testing::{flags, turn};
use crate::engine::{Mode, Outcome};

/// With the flag set, `zero` has the weights 0.9 and 0.1, and `one` has 0.5 and 0.4.
const RULES: &str = "InputVariable: b0\nterm: set Ramp 0 1
OutputVariable: act\ndefuzzifier: WeightedAverage\nterm: zero Constant 0\nterm: one Constant 1
RuleBlock:
rule: if b0 is set then act is zero with 0.9\nrule: if b0 is set then act is zero with 0.1
rule: if b0 is set then act is one with 0.5\nrule: if b0 is set then act is one with 0.4";

fn mind(text: &str) -> Result<Box<dyn Mind>> {
    let load = |name: &str| Ok(Text::new(name.into(), true, text.into()));
    Plan::read(
        Excerpt::new(r#"{"flags": Choosing(bases: ["my.fll"], options: "act", default: "one")}"#),
        &load,
    )?
    .build(&flags(1))
}

#[test]
fn optimism_and_the_threshold_decide_as_worked_by_hand() {
    for (optimism, threshold, wanted, scores) in
        [("0.25", "0", 1, [0.3, 0.425]), ("0.5", "0", 0, [0.5, 0.45]), ("0.25", "0.45", 0, [0.225, 0.125])]
    {
        let mut mind = mind(RULES).unwrap();
        mind.set("optimism", optimism).and(mind.set("threshold", threshold)).unwrap();
        let (choice, why) = turn(mind.as_mut(), "1", Mode::Exploit, None, Outcome::ONGOING);
        assert!(
            choice == wanted
                && why.scores.iter().zip(scores).all(|(found, score)| (found.1 - score).abs() < 1e-6),
            "{why:?}"
        );
    }
}

#[test]
fn when_no_rule_fires_it_says_so_and_takes_its_default() {
    let (choice, why) = turn(mind(RULES).unwrap().as_mut(), "0", Mode::Exploit, None, Outcome::ONGOING);
    assert_eq!((choice, why.summary.as_str()), (1, "Takes its default, one: no rule for an option fires."));
}

#[test]
fn a_name_that_the_body_lacks_is_refused_with_its_file() {
    let error = mind(&RULES.replace("b0", "b1")).err().unwrap();
    assert_eq!(error.to_string(), "my.fll: unknown sense `b1`; did you mean `b0`?");
}
