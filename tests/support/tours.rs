//! The published tours with time windows.

use super::data;
use super::tour::Tour;

/// Each problem's file name, the problem and its least travel time.
pub fn published() -> impl Iterator<Item = (String, Tour, u32)> {
    data::table("tsptw.tsv").into_iter().map(|row| {
        let text = data::text(&format!("tsptw/{}", row.text("file")));
        let numbers: Vec<u32> =
            text.split_whitespace().map(|word| word.parse().expect("a number")).collect();
        let count = numbers[0] as usize;
        let (travel, windows) = numbers[1..].split_at(count * count);
        let travel = Vec::from_iter(travel.chunks(count).map(<[u32]>::to_vec));
        let windows = Vec::from_iter(windows.chunks(2).map(|pair| (pair[0], pair[1])));
        (row.text("file").to_owned(), Tour::new(&travel, &windows), row.number("optimal") as u32)
    })
}
