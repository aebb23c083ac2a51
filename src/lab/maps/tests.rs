use super::fit::{FreeLinks, fit};
use super::loops::Loops;
use super::merge::merge;
use super::observations::{Observations, Scale};
use super::sensitivity::Sensitivity;
use super::structure::{Kind, Structure};
use super::uncertainty::{Perturbation, Uncertainty};
use crate::catalog::fcm::Map;
use crate::catalog::fcm::analysis::Conditions;
use crate::catalog::fcm::foreign::Layout;

/// Links are set apart by spaces.
fn map(links: &str) -> Map {
    Layout::EdgeList.read(&format!("from,to,weight\n{}", links.replace(' ', "\n")), &mut Vec::new()).unwrap()
}

fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

#[track_caller]
fn assert_near<T: Into<f64>>(found: impl IntoIterator<Item = T>, wanted: &[f64], within: f64) {
    let found: Vec<f64> = found.into_iter().map(Into::into).collect();
    let is_near =
        found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| (a - b).abs() <= within);
    assert!(is_near, "{found:?} is not {wanted:?}");
}

/// The density, betweenness and closeness are those of networkx 3.6.
#[test]
fn the_structure_is_as_networkx_has_it() {
    let found = Structure::of(&map("a,b,.5 b,c,-1 c,b,.25 c,d,.5 d,b,-.5 d,e,1 a,d,.2 f,f,.1 g,,"));
    let concepts = || found.concepts.iter();
    assert_near([found.density], &[0.190_476], 1e-6);
    assert_near(concepts().map(|it| it.indegree), &[0.0, 1.25, 1.0, 0.7, 1.0, 0.1, 0.0], 1e-6);
    assert_near(concepts().map(|it| it.outdegree), &[0.7, 1.0, 0.75, 1.5, 0.0, 0.1, 0.0], 1e-6);
    assert_near(
        concepts().filter_map(|it| it.betweenness),
        &[0.0, 0.066_667, 0.066_667, 0.1, 0.0, 0.0, 0.0],
        1e-6,
    );
    assert_near(concepts().filter_map(|it| it.closeness), &[0.0, 0.5, 0.3, 0.375, 0.333_333, 0.0, 0.0], 1e-6);
    let kinds: Vec<Kind> = [0, 1, 4, 6].map(|concept| found.concepts[concept].kind).into();
    assert_eq!(kinds, [Kind::Driver, Kind::Ordinary, Kind::Receiver, Kind::Isolated]);
    let loops = &found.loops.strongest;
    assert_eq!(loops.iter().map(|it| it.concepts.concat()).collect::<Vec<_>>(), ["bc", "bcd", "f"]);
    assert_near(loops.iter().map(|it| it.gain), &[-0.25, 0.25, 0.1], 1e-6);
}

#[test]
fn a_chain_of_command_has_a_hierarchy_of_1_and_a_ring_of_0() {
    let maps = ["a,b,1 a,c,1 a,d,-1 b,c,1 b,d,1 c,d,1", "a,b,1 b,c,-1 c,a,1"];
    assert_near(maps.map(|links| Structure::of(&map(links)).hierarchy), &[1.0, 0.0], 1e-12);
}

/// Among n concepts that all cause each other, there are n! / (n - k)! / k loops of k links.
#[test]
fn loops_are_counted_in_full_or_up_to_a_stated_length() {
    for (size, is_whole) in [(7_u64, true), (40, false)] {
        let pairs =
            (0..size).flat_map(|from| (0..size).map(move |to| (from, to))).filter(|(from, to)| from != to);
        let loops = Loops::of(&map(&pairs.map(|(from, to)| format!("{from},{to},-1 ")).collect::<String>()));
        assert_eq!(loops.counted_up_to.is_none(), is_whole);
        let lengths = 2..=loops.counted_up_to.map_or(size, |length| length as u64);
        let count = |parity| {
            let lengths = lengths.clone().filter(|length| length % 2 == parity);
            lengths.map(|length| (size - length + 1..=size).product::<u64>() / length).sum::<u64>()
        };
        assert!(count(1) > 0);
        assert_eq!([loops.reinforcing, loops.balancing], [0, 1].map(count));
    }
}

#[test]
fn a_merge_is_the_mean_and_puts_opposite_signs_first() {
    let people = [
        "Rain,crops,.9 crops,price,-.1 pests,crops,-.6",
        "Crops,price,.1 rain,Crops,.3",
        "rain,crops,.3 pest,crops,-.3",
    ];
    let merged = merge(people.map(|links| (String::new(), map(links))).into()).unwrap();
    assert!(merged.map.names().eq(["Rain", "crops", "price", "pests", "pest"]));
    assert_near(merged.map.matrix().iter().map(|row| row[1]), &[0.5, 0.0, 0.0, -0.2, -0.1], 1e-6);
    let report = &merged.report;
    assert_eq!((report.opposed, report.shared, &report.mentions[..]), (1, 1, &[3, 3, 2, 1, 1][..]));
    assert_eq!((report.links[0].to.as_str(), report.links[0].mean), ("price", 0.0));
    assert_near(report.links.iter().map(|it| it.spread.powi(2)), &[0.02 / 3.0, 0.08, 0.08, 0.02], 1e-6);
    assert_near([report.maps[0].distance], &[(0.4 + 0.1 + 0.4 + 0.1) / 4.0], 1e-6);
    assert_eq!(report.alike, [["pests", "pest"]]);
}

#[test]
fn sensitivity_is_as_worked_by_hand_along_a_chain() {
    let chain = map("rain,crop,2 crop,price,-1");
    let price = |crop: f64| sigmoid(-crop);
    let found = Sensitivity::of(&chain, &Conditions::default(), None).unwrap();
    let of_rain = [1.0, sigmoid(2.0) - 0.5, price(sigmoid(2.0)) - price(0.5)];
    assert_eq!(found.concepts[0].name, "rain");
    assert_near(found.concepts[0].changes.clone(), &of_rain, 1e-5);
    assert_near([found.concepts[0].effect.total], &[of_rain[1] - of_rain[2]], 1e-5);
    let on_price = Sensitivity::of(&chain, &Conditions::default(), Some(2)).unwrap();
    let usual = price(sigmoid(1.0));
    assert_near(
        on_price.links.iter().filter_map(|it| it.effect.on),
        &[usual - 0.5, usual - price(0.5)],
        1e-5,
    );
}

#[test]
fn the_interval_of_a_change_is_that_of_its_one_weight() {
    let scenario = Conditions { clamps: vec![("rain".into(), 1.0)], ..Conditions::default() };
    let study = |map: &Map, perturbation| {
        Uncertainty::of(map, &scenario, Some(&Conditions::default()), perturbation, 4000, 1).unwrap()
    };
    let change = |weight: f64| sigmoid(weight) - sigmoid(weight / 2.0);
    let crop = &study(&map("rain,crop,.5"), Perturbation::Within(0.2)).concepts[1];
    assert_near([crop.value, crop.interval.0, crop.interval.1], &[0.5, 0.31, 0.69].map(change), 1e-3);
    assert_eq!(crop.verdict(), "rises");
    // Of two people drawn from two, the mean is positive 3 times in 4, and -0.2 once.
    let merged =
        merge(["rain,crop,.6", "rain,crop,-.2"].map(|links| (String::new(), map(links))).into()).unwrap();
    let crop = &study(&merged.map, Perturbation::People(&merged.weights)).concepts[1];
    assert_near(
        [crop.above, crop.interval.0.into(), crop.interval.1.into()],
        &[0.75, change(-0.2), change(0.6)],
        0.02,
    );
    assert_eq!(crop.verdict(), "unsure");
}

/// Rain comes at random, and the others follow it with noise, unless `is_random`.
fn seasons(rows: usize, is_random: bool) -> String {
    let mut random = fastrand::Rng::with_seed(3);
    let mut state = [0.5; 3];
    let mut text = String::from("year,Price,rain,crop\n");
    for year in 0..rows {
        let [rain, crop, price] = state;
        text += &format!("{year},{price},{rain},{crop}\n");
        let mut noise = || 0.004 * (random.f64() - 0.5);
        state = [0.0, sigmoid(0.8 * rain - 0.5 * price) + noise(), sigmoid(-0.9 * crop) + noise()];
        state.iter_mut().take(if is_random { 3 } else { 1 }).for_each(|value| *value = random.f64());
    }
    text
}

#[test]
fn a_fit_finds_the_weights_that_made_the_data_and_claims_nothing_of_noise() {
    let drawn = map("rain,crop,.2 crop,price,.3 price,crop,0.1");
    let run = |text: &str, free_links| {
        fit(drawn.clone(), &Observations::read(text, &drawn, Scale::AsGiven).unwrap(), free_links, 0.25)
            .unwrap()
    };
    let (fitted, report) = run(&seasons(201, false), FreeLinks::Drawn);
    assert_near(fitted.matrix().concat(), &[0.0, 0.8, 0.0, 0.0, 0.0, -0.9, 0.0, -0.5, 0.0], 0.01);
    assert_eq!((report.training_steps, report.held_out_steps), (150, 50));
    // The noise is even over a width of 0.004.
    assert_near([report.held_out.fitted], &[0.004 / 12f64.sqrt()], 2e-4);
    assert!(report.held_out.drawn > 0.1 && report.held_out.mean > 0.02);
    let of_noise = run(&seasons(201, true), FreeLinks::All).1.held_out;
    assert!(of_noise.fitted > 0.95 * of_noise.mean, "{of_noise:?}");
    // The held-out rows decide nothing.
    let ending: String = (151..201).map(|year| format!("{year},0.1,0.9,0.1\n")).collect();
    assert_eq!(run(&(seasons(151, false) + &ending), FreeLinks::Drawn).0.matrix(), fitted.matrix());
}

#[test]
fn steps_never_cross_from_one_series_to_the_next_or_over_a_gap() {
    let text =
        "case;year;a;b\nx;1990;1;10\nx;1995;2;NA\nx;2005;3;30\ny;2010;4;20\ny;2015;5;20\ny;1990;5;20\n";
    let map = map("a,b,1");
    let data = Observations::read(text, &map, Scale::Stretched).unwrap();
    assert_eq!((&data.steps[..], &data.states[3][..]), (&[0, 3][..], &[0.75, 0.5][..]));
    let error = Observations::read(text, &map, Scale::AsGiven).err().unwrap().to_string();
    assert!(error.starts_with("2:1: 10, under `b`, is no activation; --rescale"), "{error}");
}

#[test]
fn dates_are_times_too() {
    let text = "date,a,b\n2024-02-28,0,0\n2024-02-29,0,0\n2024-03-01,0,0\n2024-03-03,0,0\n2023-12-31,0,0\n2024-01-01,0,0\n";
    assert_eq!(Observations::read(text, &map("a,b,1"), Scale::AsGiven).unwrap().steps, [0, 1, 4]);
}

#[test]
fn a_concept_with_no_column_leaves_its_effects_as_drawn() {
    let drawn = map("rain,crop,.2 tax,crop,.4 crop,price,.3");
    let data = Observations::read(&seasons(101, false), &drawn, Scale::AsGiven).unwrap();
    assert_eq!(data.unobserved, [2]);
    let (fitted, report) = fit(drawn, &data, FreeLinks::Drawn, 0.25).unwrap();
    assert_near(fitted.weights_at(0.5), &[0.2, 0.4, -0.9], 0.01);
    assert_eq!(report.concepts.len(), 1);
}
