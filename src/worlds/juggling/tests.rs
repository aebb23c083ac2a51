use super::flight::{Ball, Flight};
use crate::engine::{Point, Stream};

#[test]
fn a_ball_lands_where_the_equations_say() {
    // Thrown up at 5 m/s under a gravity of 10, it flies for a second: 1 m across, and 1 m more for the wind.
    let mut ball = Ball {
        number: 0,
        flight: Flight::InPlay,
        at: Point::default(),
        height: 0.0,
        across: Point::new(1.0, -0.5),
        rise: 5.0,
    };
    let landings: Vec<Point> = (0..40)
        .filter_map(|_| ball.advance((Point::new(2.0, 0.0), 10.0), false, &mut Stream::new(0, 0)))
        .collect();
    assert!(landings.len() == 1 && (landings[0] - Point::new(2.0, -0.5)).length() < 1e-3, "{landings:?}");
}
