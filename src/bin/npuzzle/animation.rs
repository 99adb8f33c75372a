//! A solution as an animated SVG. A viewer that cannot animate shows the start.

use statewalk::npuzzle::{Board, Move, NPuzzle};

const CELL: usize = 64;
const GAP: usize = 3;
const MARGIN: usize = 8;
/// Room under the board for the progress bar and the caption.
const FOOT: usize = 34;
const AWAY: &str = "#f6d9a8";
const HOME: &str = "#b4e2bf";

/// In seconds: one move, and the rests on the start and on the end.
const MOVE: f64 = 0.35;
const RESTS: [f64; 2] = [1.0, 2.0];
/// The share of a move's time that its tile spends sliding.
const SLIDE: f64 = 0.7;

/// The cell that a tile is in at a moment, counted in moves.
type Frame = (f64, usize);

/// Draws the first `most` of `moves`, in a loop. Tiles are green while they are home.
pub fn draw(puzzle: &NPuzzle, moves: &[Move], most: usize) -> String {
    let shown = &moves[..moves.len().min(most)];
    let (start, clock) = (puzzle.start(), Clock { moves: shown.len() });
    let [width, height] = [start.cols(), start.rows()].map(|cells| cells * CELL + 2 * MARGIN);
    let caption = match moves.len() {
        1 => "1 move".to_owned(),
        all if all == shown.len() => format!("{all} moves"),
        all => format!("{} of {all} moves", shown.len()),
    };
    let whole_height = height + FOOT;
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{whole_height}" viewBox="0 0 {width} {whole_height}" font-family="sans-serif" text-anchor="middle">
<title>A sliding puzzle: {caption}</title>
<rect width="{width}" height="{whole_height}" rx="12" fill="#39424e"/>
"##
    );
    let tracks = tracks(start, shown);
    for (home, tile) in puzzle.goal().tiles().enumerate().filter(|&(_, tile)| tile != 0) {
        svg += &draw_tile(tile, &tracks[usize::from(tile)], home, start.cols(), &clock);
    }

    let (left, length) = (MARGIN + GAP, width - 2 * (MARGIN + GAP));
    let bar = format!(r#"<rect x="{left}" y="{height}" height="4" rx="2""#);
    let growth = [(0.0, 0), (shown.len() as f64, length)];
    let growth = clock.animation(r#"animate attributeName="width""#, &growth, |x| x.to_string());
    let (middle, baseline) = (width / 2, height + 23);
    svg + &format!(
        r##"{bar} width="{length}" fill="#5b6675"/>
{bar} width="0" fill="{HOME}">{growth}</rect>
<text x="{middle}" y="{baseline}" font-size="13" fill="#fff">{caption}</text>
</svg>
"##
    )
}

/// For each tile, where it starts, and the beginning and end of each of its slides.
fn tracks(start: &Board, moves: &[Move]) -> Vec<Vec<Frame>> {
    let mut tracks = vec![Vec::new(); start.tiles().len()];
    for (cell, tile) in start.tiles().enumerate() {
        tracks[usize::from(tile)].push((0.0, cell));
    }
    let mut board = start.clone();
    for (moment, &step) in (0..).map(f64::from).zip(moves) {
        let next = board.apply(step).expect("a solution's moves are legal");
        let [to, from] = [&board, &next].map(|board| board.tiles().take_while(|&t| t != 0).count());
        let tile = next.tiles().nth(to).expect("the blank is on the board");
        tracks[usize::from(tile)].extend([(moment, from), (moment + SLIDE, to)]);
        board = next;
    }
    tracks
}

fn draw_tile(tile: u16, track: &[Frame], home: usize, cols: usize, clock: &Clock) -> String {
    let place = |cell| format!("{} {}", MARGIN + cell % cols * CELL, MARGIN + cell / cols * CELL);
    let colour = |cell| if cell == home { HOME } else { AWAY }.to_owned();
    let slides = r#"animateTransform attributeName="transform" type="translate""#;
    let slides = clock.animation(slides, track, place);
    let colours = clock.animation(r#"animate attributeName="fill""#, track, colour);
    let (place, colour) = (place(track[0].1), colour(track[0].1));
    let (side, middle, baseline) = (CELL - 2 * GAP, CELL / 2, CELL / 2 + 10);
    format!(
        r##"<g transform="translate({place})">{slides}
<rect x="{GAP}" y="{GAP}" width="{side}" height="{side}" rx="8" fill="{colour}">{colours}</rect>
<text x="{middle}" y="{baseline}" font-size="28" fill="#24292f">{tile}</text></g>
"##
    )
}

/// The loop that every animation runs in.
struct Clock {
    moves: usize,
}

impl Clock {
    /// An element that passes through `frames` and rests before and after, unless nothing changes.
    fn animation(
        &self,
        element: &str,
        frames: &[Frame],
        value: impl Fn(usize) -> String,
    ) -> String {
        let (first, last) = (frames[0].1, frames[frames.len() - 1].1);
        if self.moves == 0 || frames.iter().all(|frame| value(frame.1) == value(first)) {
            return String::new();
        }
        let seconds = RESTS[0] + self.moves as f64 * MOVE + RESTS[1];
        let (mut times, mut values) = ("0".to_owned(), value(first));
        for &(moment, at) in frames {
            times += &format!(";{:.6}", (RESTS[0] + moment * MOVE) / seconds);
            values += &format!(";{}", value(at));
        }
        format!(
            r#"<{element} dur="{seconds:.2}s" repeatCount="indefinite" keyTimes="{times};1" values="{values};{}"/>"#,
            value(last)
        )
    }
}
