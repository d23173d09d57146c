//! Tables that read well in a terminal and paste into the docs.

/// Lays out `rows` as Markdown with even columns, under the names in `heading`, which `|` separates.
pub(super) fn markdown(heading: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut rows = Vec::from_iter(rows);
    if rows.is_empty() {
        return String::new();
    }
    rows.insert(0, heading.split('|').map(String::from).collect());
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<_> = (0..rows[0].len()).filter_map(width).collect();
    rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let pad = |(cell, width): (&String, &usize)| format!("| {cell:width$} ");
    let line = |row: &Vec<String>| String::from_iter(row.iter().zip(&widths).map(pad)) + "|\n";
    rows.iter().map(line).collect::<String>() + "\n"
}

/// A count of `"ns"` or `"bytes"` to three digits, in the largest unit that leaves a whole part.
pub(super) fn figure(count: f64, unit: &str) -> String {
    let units = match unit {
        "ns" => ["ns", "µs", "ms", "s"],
        _ => ["B", "kB", "MB", "GB"],
    };
    let step = (count.log10() / 3.0).clamp(0.0, 3.0) as usize;
    let scaled = count / 1000_f64.powi(step as i32);
    let decimals = match scaled {
        _ if step == 0 && scaled.fract() == 0.0 => 0,
        ..10.0 => 2,
        ..100.0 => 1,
        _ => 0,
    };
    format!("{scaled:.decimals$} {}", units[step])
}

#[test]
fn figures_keep_three_digits() {
    let times = [1.234, 56_780.0, 4e12].map(|count| figure(count, "ns"));
    assert_eq!(times, ["1.23 ns", "56.8 µs", "4000 s"]);
    let sizes = [0.0, 999.0, 2.2e6].map(|count| figure(count, "bytes"));
    assert_eq!(sizes, ["0 B", "999 B", "2.20 MB"]);
}
