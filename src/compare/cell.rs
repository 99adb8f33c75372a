//! One value of a table, as each format writes it. Labels stay text in all of them.

pub(super) enum Cell {
    Empty,
    Text(String),
    Number(f64, Unit),
    /// A lower bound on a missing figure. CSV and JSON leave it out, so that a program cannot
    /// mistake it for the figure.
    Floor(f64, Unit),
}

#[derive(Clone, Copy)]
pub(super) enum Unit {
    Count,
    Cost,
    Ratio,
    Bytes,
    Seconds,
}

impl Cell {
    pub(super) fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub(super) fn count(count: usize) -> Self {
        Self::Number(count as f64, Unit::Count)
    }

    pub(super) fn number(number: Option<f64>, unit: Unit) -> Self {
        let number = number.filter(|number| number.is_finite());
        number.map_or(Self::Empty, |number| Self::Number(number, unit))
    }

    pub(super) fn or_floor(self, floor: Option<f64>, unit: Unit) -> Self {
        match (self, floor) {
            (Self::Empty, Some(floor)) => Self::Floor(floor, unit),
            (cell, _) => cell,
        }
    }

    /// Rounded, and on one line.
    pub(super) fn plain(&self) -> String {
        match self {
            Self::Empty => "-".to_owned(),
            Self::Text(text) => text.replace(char::is_control, " "),
            Self::Number(number, unit) => unit.show(*number),
            Self::Floor(number, unit) => format!(">{}", unit.show(*number)),
        }
    }

    #[inline]
    pub(super) fn markdown(&self) -> String {
        let Self::Text(_) = self else { return self.plain() };
        escape(&self.plain(), |letter| {
            r"\`*_[]<>|&~$".contains(letter).then(|| format!("\\{letter}"))
        })
    }

    #[inline]
    pub(super) fn csv(&self) -> String {
        match self {
            Self::Empty | Self::Floor(..) => String::new(),
            Self::Number(number, _) => number.to_string(),
            Self::Text(text) => {
                // A spreadsheet would run these as formulas, quoted or not, and some take the
                // full-width signs for the plain ones.
                let is_formula = text.starts_with(['\t', '\r'])
                    || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
                let text = if is_formula { format!("'{text}") } else { text.clone() };
                let needs_quotes = text.contains([',', ';', '\t', '"', '\r', '\n']);
                if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
            }
        }
    }

    #[inline]
    pub(super) fn json(&self) -> String {
        match self {
            Self::Empty | Self::Floor(..) => "null".to_owned(),
            Self::Number(number, _) => number.to_string(),
            Self::Text(text) => {
                let text = escape(text, |letter| match letter {
                    '"' | '\\' => Some(format!("\\{letter}")),
                    _ => letter.is_control().then(|| format!("\\u{:04x}", u32::from(letter))),
                });
                format!("\"{text}\"")
            }
        }
    }
}

fn escape(text: &str, replacement: impl Fn(char) -> Option<String>) -> String {
    text.chars().map(|letter| replacement(letter).unwrap_or_else(|| letter.into())).collect()
}

impl Unit {
    fn show(self, number: f64) -> String {
        match self {
            Self::Count => grouped(number),
            Self::Cost if number >= 1e15 || (number > 0.0 && number < 0.1) => {
                format!("{number:.2e}")
            }
            Self::Cost if number >= 1000.0 => grouped(number),
            Self::Cost => format!("{number:.2}"),
            Self::Ratio => format!("{number:.3}"),
            Self::Bytes => scaled(number, 1024.0, &["B", "KiB", "MiB", "GiB", "TiB"]),
            Self::Seconds => scaled(number * 1e6, 1000.0, &["µs", "ms", "s"]),
        }
    }
}

/// The nearest whole number, with commas between the thousands.
fn grouped(number: f64) -> String {
    let mut digits = format!("{number:.0}");
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    digits
}

/// Formats `number` in the largest of `units` in which it is at least 1. Each unit is `step` times
/// the one before.
fn scaled(mut number: f64, step: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while number >= step && unit + 1 < units.len() {
        (number, unit) = (number / step, unit + 1);
    }
    format!("{number:.*} {}", usize::from(unit > 0), units[unit])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_for_people() {
        let cases = [
            (Unit::Count, 0.0, "0"),
            (Unit::Count, 999.0, "999"),
            (Unit::Count, 999.7, "1,000"),
            (Unit::Count, 12_345_678.0, "12,345,678"),
            (Unit::Cost, 0.0, "0.00"),
            (Unit::Cost, 0.000_42, "4.20e-4"),
            (Unit::Cost, 21.456, "21.46"),
            (Unit::Cost, 54_321.0, "54,321"),
            (Unit::Bytes, 1023.0, "1023 B"),
            (Unit::Bytes, 1_572_864.0, "1.5 MiB"),
            (Unit::Seconds, 0.000_012, "12 µs"),
            (Unit::Seconds, 4321.0, "4321.0 s"),
        ];
        for (unit, number, expected) in cases {
            assert_eq!(unit.show(number), expected);
        }
    }
}
