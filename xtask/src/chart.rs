//! The benchmarks' rows as a bar chart. The markup is in `templates/chart.svg`.

/// Where a ratio of 1 lies on the axis, in pixels from the left.
const X_OF_ONE: f64 = 230.0;
/// The axis is logarithmic: each doubling of the ratio is this many pixels further right.
const PIXELS_PER_DOUBLING: f64 = 64.0;
/// A lower ratio is drawn as this one, so that its bar stays clear of the row's name.
const LOWEST_RATIO: f64 = 0.5;
/// The space between a bar and its label, in pixels.
const LABEL_GAP: f64 = 8.0;

/// Its `Display` is the SVG document.
#[derive(askama::Template)]
#[template(path = "chart.svg")]
pub(crate) struct Chart<'a> {
    pub bars: Vec<Bar<'a>>,
}

/// One row of the benchmarks.
pub(crate) struct Bar<'a> {
    pub name: &'a str,
    /// The name of the best peer.
    pub peer: &'a str,
    /// The best peer's figure divided by Sortie's.
    pub ratio: f64,
    /// The ratio as the table shows it.
    pub ratio_text: &'a str,
    /// The least ratio that meets the row's goal.
    pub goal: f64,
}

impl Bar<'_> {
    fn end_x(&self) -> f64 {
        x_of(self.ratio)
    }

    fn goal_x(&self) -> f64 {
        x_of(self.goal)
    }

    /// The label is to the right of both the bar and the goal's mark.
    fn label_x(&self) -> f64 {
        self.end_x().max(self.goal_x()).max(X_OF_ONE) + LABEL_GAP
    }

    fn is_short_of_goal(&self) -> bool {
        self.end_x() < self.goal_x()
    }
}

/// Where a ratio lies on the axis, to a tenth of a pixel.
fn x_of(ratio: f64) -> f64 {
    let doublings = ratio.max(LOWEST_RATIO).log2();
    let x = X_OF_ONE + PIXELS_PER_DOUBLING * doublings;
    (x * 10.0).round() / 10.0
}
