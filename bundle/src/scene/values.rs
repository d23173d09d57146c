//! Numbers and booleans, as C# writes them in any locale and as people type them.

use super::xml::{Attribute, Element, Result};

/// Remembers how a file writes its numbers.
#[derive(Default)]
pub(super) struct Numbers<'a> {
    seen_point: bool,
    seen_comma: bool,
    /// The first number like 1,234. C# never groups digits unasked, but a person may.
    like_thousands: Option<Attribute<'a>>,
}

impl<'a> Numbers<'a> {
    pub(super) fn read<const N: usize>(
        &mut self,
        element: &Element<'a>,
        names: [&str; N],
        default: f32,
    ) -> Result<[f32; N]> {
        let mut numbers = [default; N];
        for (number, name) in numbers.iter_mut().zip(names) {
            if let Some(attribute) = element.attribute(name) {
                *number = self.number(attribute)?;
            }
        }
        Ok(numbers)
    }

    fn number(&mut self, attribute: &Attribute<'a>) -> Result<f32> {
        let text = attribute.value.trim();
        self.seen_point |= text.contains('.');
        self.seen_comma |= text.contains(',');
        if self.like_thousands.is_none() && is_like_thousands(text) {
            self.like_thousands = Some(attribute.clone());
        }
        let local = |_| text.replace(',', ".").replace(MINUS, "-").parse();
        let number = text.parse().or_else(local).ok();
        let number = number.filter(|number| f32::is_finite(*number));
        number.ok_or_else(|| attribute.fault("is not a number"))
    }

    /// Refuses a file in which a number could be read in two ways.
    pub(super) fn finish(self) -> Result<()> {
        match self.like_thousands {
            Some(attribute) if self.seen_point && self.seen_comma => Err(attribute.fault(
                "could be thousands or a fraction, as this file has decimal points and decimal \
                 commas: use only one of them",
            )),
            _ => Ok(()),
        }
    }
}

/// The minus sign of some locales.
const MINUS: char = '\u{2212}';

fn is_like_thousands(text: &str) -> bool {
    let digits = text.trim_start_matches(['-', '+', MINUS]).as_bytes();
    matches!(digits, [b'1'..=b'9', .., b'.' | b',', _, b'0'..=b'9', _] if digits.len() <= 7)
}

/// A whole number, or `None` if it is absent or negative.
pub(super) fn index(element: &Element, name: &str) -> Result<Option<u32>> {
    let Some(attribute) = element.attribute(name) else {
        return Ok(None);
    };
    let text = attribute.value.trim();
    match text
        .parse::<i32>()
        .or_else(|_| text.replace(MINUS, "-").parse())
    {
        Ok(index) => Ok(index.try_into().ok()),
        Err(_) => Err(attribute.fault("is not a whole number")),
    }
}

pub(super) fn flag(element: &Element, name: &str, default: bool) -> Result<bool> {
    let Some(attribute) = element.attribute(name) else {
        return Ok(default);
    };
    match attribute.value.trim() {
        text if text == "1" || text.eq_ignore_ascii_case("true") => Ok(true),
        text if text == "0" || text.eq_ignore_ascii_case("false") => Ok(false),
        _ => Err(attribute.fault("is neither True nor False")),
    }
}
