//! Measures and comparisons, on made-up runs whose results can be worked by hand.

use super::super::sweep::Measured;
use super::*;
use crate::engine::{Sample, Total};

/// A run whose stretches of 2 episodes have these means. One that is no number has no case.
fn run(seed: u64, means: &[f64]) -> RunResult {
    let mut total = Total::default();
    let sample = |episode: u64, total| Sample {
        tick: 5 * episode,
        episode,
        metrics: BTreeMap::new(),
        totals: [("steps".to_owned(), total)].into(),
    };
    let mut curve = vec![sample(0, total)];
    for (episode, &mean) in (2..).step_by(2).zip(means) {
        if mean.is_finite() {
            total.note(mean);
        }
        curve.push(sample(episode, total));
    }
    RunResult {
        sweep: String::new(),
        run: 0,
        values: BTreeMap::new(),
        seed,
        tick: 10 * means.len() as u64,
        episode: 2 * means.len() as u64,
        stopped: Stopped::Episodes,
        state_hash: String::new(),
        metrics: vec![Measured { plotted: true, ..Measured::new("steps", means.last().copied(), "steps") }],
        curve,
        changed: Vec::new(),
        is_test_given_up: false,
    }
}

/// Each group is its values, with `-` for none, and a run for each seed.
fn report(keys: &str, groups: &[(&str, Vec<Vec<f64>>)]) -> Report {
    let group = |(values, runs): &(&str, Vec<Vec<f64>>)| Group {
        values: values.split(' ').map(|value| (value != "-").then(|| value.to_owned())).collect(),
        planned: (0..runs.len() as u64).collect(),
        runs: (0..).zip(runs).map(|(seed, means)| (seed, run(seed, means))).collect(),
    };
    Report::new("w".into(), keys.split(' ').map(String::from).collect(), groups.iter().map(group).collect())
}

fn ending_at(values: &[f64]) -> Vec<Vec<f64>> {
    values.iter().map(|&value| vec![value]).collect()
}

const NONE: f64 = f64::NAN;

#[test]
fn the_area_covers_what_every_run_does_and_fills_a_gap_with_the_episode_under_way() {
    let runs = vec![vec![8.0, 4.0, 2.0, 2.0], vec![NONE, 10.0, 2.0, NONE, 500.0], vec![NONE; 4]];
    let mut report = report("mind", &[("a", runs)]);
    let name = report.add_area("steps", Sampling::default()).unwrap();
    assert_eq!(report.runs().map(|run| run.metric(&name)).collect::<Vec<_>>(), [Some(4.0), Some(6.0), None]);
}

#[test]
fn a_level_must_be_held_and_a_run_that_never_reaches_it_counts_as_the_whole_span() {
    let lucky = vec![2.0, 9.0, 3.0, NONE, 3.0, 9.0];
    let mut report = report("mind", &[("a", vec![lucky, vec![9.0, 9.0, 9.0, 9.0, 9.0, 1.0], vec![NONE; 6]])]);
    let name = report
        .add_time_to("steps", Sampling::default(), Reach { level: Level::AtMost(3.0), hold: 2 })
        .unwrap();
    assert_eq!(report.groups[0].values_of(&name), [6.0, 12.0, 12.0]);
    let estimate = report.estimate(&report.groups[0], "episodes_to.steps").unwrap();
    assert_eq!(
        (estimate.mean, estimate.cut_off, estimate.is_lower_bound(Centre::Mean)),
        (10.0, Some(2), true)
    );
}

#[test]
fn pairing_by_seed_finds_a_difference_that_the_spread_between_seeds_hides() {
    let base = [10.0, 50.0, 90.0, 30.0, 70.0, 20.0];
    let better = [9.0, 48.0, 89.0, 28.0, 69.0, 18.0];
    let mut shuffled = better;
    shuffled.rotate_left(1);
    let groups = [
        ("a", ending_at(&base)),
        ("b", ending_at(&better)),
        ("c", ending_at(&shuffled)),
        ("d", ending_at(&base)),
    ];
    let found = report("mind", &groups).compare(&["mind=a".into()], &[]).unwrap();
    let conclusions: Vec<_> = found.iter().map(|it| it.conclusion).collect();
    assert_eq!(conclusions, [Conclusion::Lower, Conclusion::NotShown, Conclusion::Identical]);
    assert_eq!(found[0].p, found[0].uncorrected_p.map(|p| 3.0 * p));
    assert_eq!(
        found[0].sentence,
        "The steps of mind=b is lower than that of mind=a: the mean is 43.5 against 45, a difference of -1.50 (95% \
         interval -2.07 to -0.925; effect size -2.74; paired t-test on 6 seeds, p = 0.0033, corrected for 3 comparisons)."
    );
}

#[test]
fn five_pairs_are_too_few_however_small_p_is_and_a_seed_with_no_value_is_owned_up_to() {
    let groups = [
        ("a", ending_at(&[50.0, 51.0, 52.0, 50.0, 51.0, 9.0])),
        ("b", ending_at(&[3.0, 3.0, 3.0, 3.0, 3.0, NONE])),
    ];
    let found = report("mind", &groups).compare(&["mind=a".into()], &[]).unwrap().remove(0);
    assert!(found.p.unwrap() < 1e-6 && found.conclusion == Conclusion::TooFewSeeds, "{found:?}");
    assert!(
        found.sentence.contains("too few seeds")
            && found.sentence.contains("On 1 seed one of the two has no value")
    );
}

#[test]
fn a_group_meets_the_baseline_that_shares_its_other_values() {
    let groups = ["a 1", "a 2", "b 1.0", "b 2", "b 3", "c -"].map(|values| (values, ending_at(&[1.0])));
    let found = report("mind n", &groups).compare(&["mind=a".into()], &["steps".into()]).unwrap();
    let pairs: Vec<String> = found.iter().map(|it| it.labels.join(" / ")).collect();
    assert_eq!(
        pairs,
        [
            "mind=b n=1.0 / mind=a n=1",
            "mind=b n=2 / mind=a n=2",
            "mind=c / mind=a n=1",
            "mind=c / mind=a n=2"
        ]
    );
}

/// With no true difference, five groups against one give a false finding in about 1 report of 20, and about 1 of 5
/// without the correction.
#[test]
fn the_correction_keeps_false_findings_to_one_report_in_twenty() {
    let mut random = fastrand::Rng::with_seed(1);
    let [mut corrected, mut uncorrected] = [0, 0];
    for _ in 0..600 {
        let groups =
            ["a", "b", "c", "d", "e", "f"].map(|name| (name, (0..10).map(|_| vec![random.f64()]).collect()));
        let found = report("mind", &groups).compare(&["mind=a".into()], &[]).unwrap();
        corrected += u32::from(found.iter().any(|it| it.conclusion != Conclusion::NotShown));
        uncorrected += u32::from(found.iter().any(|it| it.uncorrected_p < Some(0.05)));
    }
    assert!((12..45).contains(&corrected) && uncorrected > 80, "{corrected} and {uncorrected} of 600");
}

#[test]
fn a_label_may_hold_equals_signs_on_both_sides() {
    let mut report = report("driver", &[("run", vec![]), ("run=3", vec![]), ("other", vec![])]);
    ["run=3=rate = 3", "driver=run=Plain", "driver=agent"]
        .iter()
        .for_each(|label| report.rename(label).unwrap());
    assert_eq!(
        report.groups.iter().map(|it| report.label(it)).collect::<Vec<_>>(),
        ["Plain", "rate = 3", "agent=other"]
    );
    assert!(report.rename("mind=x").is_err());
}
