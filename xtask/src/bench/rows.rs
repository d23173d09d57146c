//! The table of Sortie beside its peers.

use human_repr::{HumanCount, HumanDuration};
use serde::{Deserialize, Serialize};

/// One case of one row, against the fastest peer.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Row {
    pub row: String,
    #[serde(skip_serializing)]
    case: String,
    unit: String,
    ours: f64,
    peer: f64,
    pub peer_name: String,
    pub ratio: f64,
    #[serde(skip_serializing)]
    goal: String,
    /// The ratio that meets the goal.
    #[serde(skip_serializing)]
    pub least_ratio: f64,
}

/// Keeps from each row the case that is furthest behind its goal.
pub(super) fn worst_cases(mut cases: Vec<Row>) -> Vec<Row> {
    cases.dedup_by(|case, kept| {
        let same_row = case.row == kept.row;
        if same_row && case.ratio / case.least_ratio < kept.ratio / kept.least_ratio {
            std::mem::swap(case, kept);
        }
        same_row
    });
    cases
}

pub(super) fn table(rows: &[Row]) -> String {
    let heading = "Row|Worst case|Sortie|Best peer|Its figure|Ratio|Goal";
    let cells = rows.iter().map(|row| {
        let short = (row.ratio < row.least_ratio).then_some(", short");
        let figure = |count: f64| match &*row.unit {
            "ns" => (count / 1e9).human_duration().to_string(),
            _ => count.human_count_bytes().to_string(),
        };
        vec![
            format!("`{}`", row.row),
            row.case.clone(),
            figure(row.ours),
            row.peer_name.clone(),
            figure(row.peer),
            format!("{:.2}", row.ratio),
            format!("{}{}", row.goal, short.unwrap_or("")),
        ]
    });
    super::markdown(heading, cells)
}

#[test]
fn a_row_reports_its_worst_case() {
    let cases = [("a", 3.0), ("a", 1.5), ("a", 2.0), ("b", 9.0)].map(|(row, ratio)| Row {
        row: row.into(),
        ratio,
        least_ratio: 2.0,
        ..Row::default()
    });
    let rows = worst_cases(cases.into());
    assert!(rows.iter().map(|row| row.ratio).eq([1.5, 9.0]));
    assert_eq!(table(&rows).matches("short").count(), 1);
}
