//! The rows as a bar chart.

use super::rows::Row;

const ROW_HEIGHT: usize = 24;
const TOP: usize = 60;

/// Where a ratio falls on the logarithmic axis.
fn x(ratio: f64) -> f64 {
    230.0 + 64.0 * ratio.max(0.5).log2()
}

pub(super) fn draw(rows: &[Row]) -> String {
    let bottom = TOP + rows.len() * ROW_HEIGHT;
    let height = bottom + 30;
    let ends = rows.iter().map(|row| x(row.ratio) + 190.0);
    let width = ends.fold(720.0, f64::max).ceil();
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" font-family="sans-serif" font-size="13" fill="#24292f">
<rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="26" font-size="16" font-weight="bold">The best peer's figure divided by Sortie's, in each row's worst case</text>
<text x="16" y="45" fill="#57606a">A black mark is the goal. An orange bar is short of it.</text>
"##
    );
    for ratio in [1, 2, 4, 8, 16, 32, 64] {
        let (x, label) = (x(ratio.into()), bottom + 18);
        svg += &format!(
            r##"<path d="M{x} {TOP}V{bottom}" stroke="#d8dee4"/><text x="{x}" y="{label}" text-anchor="middle" fill="#57606a">{ratio}×</text>
"##
        );
    }
    for (index, row) in rows.iter().enumerate() {
        let (name, peer_name, ratio, goal) = (&row.row, &row.peer_name, row.ratio, row.least_ratio);
        let y = TOP + index * ROW_HEIGHT + ROW_HEIGHT / 2;
        let colour = if ratio < goal { "#e8912d" } else { "#3b82c4" };
        let (start, end, goal) = (x(1.0), x(ratio), x(goal));
        let label = end.max(goal) + 8.0;
        svg += &format!(
            r##"<text x="16" y="{y}" dy="4">{name}</text><path d="M{start} {y}H{end:.1}" stroke="{colour}" stroke-width="14"/><path d="M{goal:.1} {y}m0 -10v20" stroke="#24292f" stroke-width="2"/><text x="{label:.1}" y="{y}" dy="4">{ratio:.2}× <tspan fill="#57606a">{peer_name}</tspan></text>
"##
        );
    }
    svg + "</svg>\n"
}
