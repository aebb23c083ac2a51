//! How one metric went over one run, and its value in each stretch of that run.
//!
//! A metric such as "mean steps of the last 100 episodes" lags behind what happens. So where there are running
//! totals, a curve is made from those, and each of its points is the mean of the cases in one stretch.

use super::Total;

/// Equal parts of a run, in ticks or in episodes. What is left over joins the last, if it is less than half of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretches {
    pub from: u64,
    pub to: u64,
    pub width: u64,
    /// The width of a window round each point, to take its mean over in place of its stretch.
    pub smoothing: Option<u64>,
}

impl Stretches {
    /// The start and the end of each.
    pub fn bounds(self) -> impl Iterator<Item = (f64, f64)> {
        let width = self.width.max(1);
        let length = self.to.saturating_sub(self.from);
        let count = (length / width + u64::from(length % width >= width.div_ceil(2))).max(length.min(1));
        let edge = move |index: u64| if index == count { self.to } else { self.from + index * width } as f64;
        (0..count).map(move |index| (edge(index), edge(index + 1)))
    }

    /// Near either end of the run the window shrinks, so that it stays centred.
    fn window(self, start: f64, end: f64) -> (f64, f64) {
        let wanted = (self.smoothing.unwrap_or(0) as f64 - (end - start)) / 2.0;
        let margin = wanted.min(start - self.from as f64).min(self.to as f64 - end).max(0.0);
        (start - margin, end + margin)
    }
}

/// Each list is in the order of time.
#[derive(Clone, Debug)]
pub enum TimeCourse {
    Totals {
        sums: Vec<(f64, f64)>,
        counts: Vec<(f64, f64)>,
    },
    /// The metric as it stood.
    Readings(Vec<(f64, f64)>),
}

/// The height at `x` of the line through some points, which is level beyond their ends.
fn height(points: &[(f64, f64)], x: f64) -> Option<f64> {
    let (before, after) = points.split_at(points.partition_point(|point| point.0 <= x));
    match (before.last(), after.first()) {
        (Some(&(x0, y0)), Some(&(x1, y1))) if x1 > x0 => Some(y0 + (y1 - y0) * (x - x0) / (x1 - x0)),
        (before, after) => before.or(after).map(|point| point.1),
    }
}

/// The mean height of that line between two places.
fn mean_height(points: &[(f64, f64)], start: f64, end: f64) -> Option<f64> {
    let mut last = (start, height(points, start)?);
    if end <= start {
        return Some(last.1);
    }
    let later = &points[points.partition_point(|point| point.0 <= start)..];
    let mut area = 0.0;
    for point in later.iter().copied().take_while(|point| point.0 < end).chain([(end, height(points, end)?)])
    {
        area += (point.0 - last.0) * point.1.midpoint(last.1);
        last = point;
    }
    Some(area / (end - start))
}

impl TimeCourse {
    /// What a sum gains with no new case, as the ticks of a life do, is kept for the next case. A count that falls
    /// has started again from nothing.
    pub fn of_totals(totals: impl IntoIterator<Item = (f64, Total)>) -> Self {
        let mut sums = Vec::new();
        let mut counts = Vec::new();
        let mut so_far = Total::default();
        let mut last: Option<Total> = None;
        for (at, total) in totals {
            let before = last.get_or_insert(total);
            if total.count != before.count {
                so_far = so_far.plus(if total.count < before.count { total } else { total.since(*before) });
                *before = total;
            }
            sums.push((at, so_far.sum));
            counts.push((at, so_far.count));
        }
        Self::Totals { sums, counts }
    }

    /// The first and the last place that it has anything for.
    pub fn span(&self) -> Option<(u64, u64)> {
        let (Self::Totals { sums: points, .. } | Self::Readings(points)) = self;
        Some((points.first()?.0 as u64, points.last()?.0 as u64))
    }

    /// The mean between two places, unless there was no case there.
    pub fn mean(&self, start: f64, end: f64) -> Option<f64> {
        match self {
            Self::Totals { sums, counts } => {
                let total = |at: f64| Some(Total::new(height(sums, at)?, height(counts, at)?));
                total(end)?.since(total(start)?).mean()
            }
            Self::Readings(points) => mean_height(points, start, end),
        }
    }

    /// From totals, a point in the middle of each stretch. From readings, one at each end.
    pub fn points(&self, stretches: Stretches) -> Vec<(f64, Option<f64>)> {
        let point = |(start, end): (f64, f64)| {
            let window = stretches.window(start, end);
            (start.midpoint(end), self.mean(window.0, window.1))
        };
        match self {
            Self::Totals { .. } => stretches.bounds().map(point).collect(),
            Self::Readings(_) => {
                let starts = stretches.bounds().map(|(start, _)| start);
                starts.chain([stretches.to as f64]).map(|at| point((at, at))).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn totals(marks: &[(f64, f64, f64)]) -> TimeCourse {
        TimeCourse::of_totals(marks.iter().map(|&(at, sum, count)| (at, Total::new(sum, count))))
    }

    const TENS: Stretches = Stretches { from: 0, to: 40, width: 10, smoothing: None };

    #[test]
    fn a_point_is_the_mean_of_its_own_stretch_and_a_stretch_with_no_case_has_none() {
        let course =
            totals(&[(0., 0., 0.), (10., 100., 2.), (20., 112., 6.), (30., 112., 6.), (40., 114., 7.)]);
        assert_eq!(course.points(TENS), [(5., Some(50.)), (15., Some(3.)), (25., None), (35., Some(2.))]);
        // The windows are 0 to 10, 0 to 30, 10 to 40 and 30 to 40.
        let smooth = course.points(Stretches { smoothing: Some(30), ..TENS });
        assert_eq!(smooth, [(5., Some(50.)), (15., Some(112. / 6.)), (25., Some(14. / 5.)), (35., Some(2.))]);
    }

    #[test]
    fn a_sum_waits_for_its_case_and_a_total_may_start_again() {
        let course = totals(&[(0., 0., 0.), (10., 10., 0.), (20., 20., 0.), (30., 30., 2.), (40., 7., 1.)]);
        assert_eq!(course.points(TENS), [(5., None), (15., None), (25., Some(15.)), (35., Some(7.))]);
    }

    #[test]
    fn a_short_remainder_joins_the_last_stretch() {
        let last = |to| Stretches { to, ..TENS }.bounds().last();
        assert_eq!([0, 3, 24, 25].map(last), [None, Some((0., 3.)), Some((10., 24.)), Some((20., 25.))]);
    }

    #[test]
    fn readings_are_joined_by_straight_lines() {
        let course = TimeCourse::Readings(vec![(0., 0.), (20., 10.), (40., 10.)]);
        let heights: Vec<_> = course.points(TENS).into_iter().map(|point| point.1.unwrap()).collect();
        assert_eq!(heights, [0., 5., 10., 10., 10.]);
        assert_eq!(course.mean(10., 30.), Some(8.75));
    }
}
