//! The header of a Moving AI map.

use super::error::GridError;
use super::lines::{Line, fault, quoted};
use super::map::{Grid, check_size};

const KEYWORDS: [&str; 4] = ["type", "height", "width", "map"];

pub(super) struct Header {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) last_line: usize,
}

/// Whether `line` can be the first of a header.
pub(super) fn begins_header(line: &str) -> bool {
    line.split_whitespace()
        .next()
        .is_some_and(|word| KEYWORDS.contains(&&*word.to_ascii_lowercase()))
}

pub(super) fn read_header<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<Header, GridError> {
    let (mut width, mut height, mut last_line) = (None, None, 1);
    for (line, text) in lines {
        last_line = line;
        let (keyword, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let (keyword, value) = (keyword.to_ascii_lowercase(), value.trim());
        let side = match &*keyword {
            "type" if value.eq_ignore_ascii_case("octile") => continue,
            "type" => {
                let reason = format!("the type must be `octile`, but is {}", quoted(value));
                return Err(fault(line, reason));
            }
            "width" => &mut width,
            "height" => &mut height,
            "map" if value.is_empty() => {
                let missing = |side| fault(line, format!("the header gives no {side}"));
                let width = width.ok_or_else(|| missing("width"))?;
                let (width, height) = check_size(width, height.ok_or_else(|| missing("height"))?)?;
                return Ok(Header { width: width as usize, height: height as usize, last_line });
            }
            _ => {
                let expected = "`type`, `height`, `width` or `map`";
                let reason = format!("the header needs {expected} here, not {}", quoted(text));
                return Err(fault(line, reason));
            }
        };
        let number = value.parse().map_err(|_| {
            let range = format!("a whole number from 1 to {}", Grid::MAX_SIDE);
            fault(line, format!("the {keyword} must be {range}, but is {}", quoted(value)))
        })?;
        if side.replace(number).is_some() {
            return Err(fault(line, format!("the header gives the {keyword} twice")));
        }
    }
    Err(fault(last_line, "the file ends in its header, before the line `map`"))
}
