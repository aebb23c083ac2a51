use proptest::prelude::*;
use ratatui::layout::Size;

use super::*;
use crate::engine::testing::seeded;
use crate::engine::{Layer, Stream};

fn plan(layers: &[Layer], links: &[(usize, usize)]) -> Plan {
    let links = links.iter().map(|&(from, to)| Link { from, to, label_width: 3 }).collect();
    Plan {
        nodes: layers.iter().map(|&layer| (layer, 12)).collect(),
        node_height: 1,
        links,
        room: Size::new(90, 26),
    }
}

#[test]
fn crossed_pairs_are_put_level_with_each_other() {
    let layers = [[Layer::Input; 3], [Layer::Output; 3]].concat();
    let diagram = lay_out(&plan(&layers, &[(0, 5), (1, 3), (2, 4)])).unwrap();
    assert!(diagram.wires.iter().all(|wire| wire.cells.iter().all(|at| at.y == wire.cells[0].y)));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..seeded() })]

    #[test]
    fn every_link_is_unbroken_and_has_a_head_and_a_label_of_its_own(seed: u64) {
        let mut stream = Stream::new(seed, 0);
        let layers = [&[Layer::Input; 3][..], &[Layer::Inner; 4], &[Layer::Output; 3]].concat();
        let mut links: Vec<_> = (0..16).map(|_| (stream.below(10), stream.below(10))).collect();
        links.sort_unstable();
        links.dedup();
        let diagram = lay_out(&plan(&layers, &links)).unwrap();
        let mut claimed = Vec::new();
        for (wire, &(from, to)) in diagram.wires.iter().zip(&links) {
            let [first, between @ .., last] = &wire.cells[..] else { panic!("too short") };
            prop_assert!(diagram.boxes[from].contains(*first) && diagram.boxes[to].contains(*last));
            prop_assert!(wire.cells.windows(2).all(|it| it[0].x.abs_diff(it[1].x) + it[0].y.abs_diff(it[1].y) == 1));
            prop_assert!(between.iter().all(|&at| diagram.boxes.iter().all(|node| !node.contains(at))));
            let label = wire.label.into_iter().flat_map(|start| (0..3).map(move |along| Position::new(start.x + along, start.y)));
            for at in label.chain(between.last().copied()) {
                let users = diagram.wires.iter().filter(|other| other.cells != wire.cells && other.cells.contains(&at));
                prop_assert!(users.count() == 0 && !claimed.contains(&at), "{at} is shared");
                claimed.push(at);
            }
        }
    }
}
