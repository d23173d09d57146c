//! Figures as people read them.

pub(crate) fn bytes(bytes: f64) -> String {
    indicatif::DecimalBytes(bytes as u64).to_string()
}
