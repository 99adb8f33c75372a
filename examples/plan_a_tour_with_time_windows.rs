//! Plans the shortest round trip that reaches each customer within a window of time.
//!
//! Two partial tours that have served the same customers and stand at the same place differ only in
//! the time, and the earlier one can do all that the later one can. So the earlier one dominates
//! the later one.

use std::hash::Hash;
use std::iter;
use std::time::Duration;

use statewalk::{AnytimeBeam, Event, Heuristic, Limits, Problem, Search, SearchError};

/// A set of up to 256 places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Places([u64; 4]);

impl Places {
    fn toggled(mut self, place: usize) -> Self {
        self.0[place / 64] ^= 1 << (place % 64);
        self
    }

    fn iter(mut self) -> impl Iterator<Item = usize> {
        let mut word = 0;
        iter::from_fn(move || {
            while *self.0.get(word)? == 0 {
                word += 1;
            }
            let bit = self.0[word].trailing_zeros() as usize;
            self.0[word] &= self.0[word] - 1;
            Some(64 * word + bit)
        })
    }
}

/// A tour so far.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stop {
    /// The places still to reach, including the depot.
    pub left: Places,
    /// Where the vehicle is.
    pub place: u32,
    /// When it can leave.
    pub time: u32,
}

/// The problem. It numbers the places in the order of their deadlines, so the first place in any
/// set is the most urgent.
#[derive(Clone, Debug)]
pub struct Tour {
    /// The caller's number for each place.
    names: Vec<usize>,
    depot: usize,
    windows: Vec<(u32, u32)>,
    travel: Vec<Vec<u32>>,
    /// The least time between two places by any route, and the longest such time.
    quickest: Vec<Vec<u32>>,
    longest: u32,
    cheapest_entry: Vec<u32>,
}

impl Tour {
    /// Takes the travel times, and each place's earliest and latest arrival. Place 0 is the depot.
    pub fn new(travel: &[Vec<u32>], windows: &[(u32, u32)]) -> Self {
        let count = windows.len();
        assert!((2..=256).contains(&count), "a tour has from 2 to 256 places");
        let mut times = travel.iter().flatten().chain(windows.iter().map(|(opens, _)| opens));
        assert!(times.all(|&time| time < 1 << 23), "times must be below 2^23, so that sums fit");
        let mut names = Vec::from_iter(0..count);
        names.sort_by_key(|&name| windows[name].1);
        let row = |&from: &usize| names.iter().map(|&to| travel[from][to]).collect();
        let travel: Vec<Vec<u32>> = names.iter().map(row).collect();
        let mut quickest = travel.clone();
        for via in 0..count {
            for from in 0..count {
                for to in 0..count {
                    let detour = quickest[from][via] + quickest[via][to];
                    quickest[from][to] = quickest[from][to].min(detour);
                }
            }
        }
        let entries = |to| (0..count).filter(move |&from| from != to).map(move |from| (from, to));
        let cheapest = |to| entries(to).map(|(from, to)| travel[from][to]).min().unwrap_or(0);
        Self {
            depot: names.iter().position(|&name| name == 0).unwrap_or(0),
            windows: names.iter().map(|&name| windows[name]).collect(),
            longest: quickest.iter().flatten().copied().max().unwrap_or(0),
            cheapest_entry: (0..count).map(cheapest).collect(),
            names,
            travel,
            quickest,
        }
    }

    /// The steps from `stop`, each with the place that it leads to and its travel time.
    pub fn steps(&self, stop: &Stop) -> impl Iterator<Item = (usize, Stop, u32)> {
        // A place that opens after the earliest remaining deadline cannot be visited next.
        let deadline = stop.left.iter().next().map_or(0, |first| self.windows[first].1);
        stop.left.iter().filter(move |&next| self.windows[next].0 <= deadline).filter_map(
            move |next| {
                let (travel, (opens, closes)) =
                    (self.travel[stop.place as usize][next], self.windows[next]);
                let (left, time) = (stop.left.toggled(next), opens.max(stop.time + travel));
                let mut urgent =
                    left.iter().take_while(|&it| self.windows[it].1 < time + self.longest);
                let is_possible = time <= closes
                    && (next != self.depot || left == Places::default())
                    && urgent.all(|it| time + self.quickest[next][it] <= self.windows[it].1);
                is_possible
                    .then(|| (self.names[next], Stop { left, place: next as u32, time }, travel))
            },
        )
    }
}

impl Problem for Tour {
    type State = Stop;
    type Action = usize;
    type Cost = u32;

    fn starts(&self) -> Vec<Stop> {
        let left = (0..self.names.len()).fold(Places::default(), Places::toggled);
        vec![Stop { left, place: self.depot as u32, time: self.windows[self.depot].0 }]
    }

    fn is_goal(&self, stop: &Stop) -> bool {
        stop.left == Places::default()
    }

    fn successors(&self, stop: &Stop, mut emit: impl FnMut(usize, Stop, u32)) {
        self.steps(stop).for_each(|(place, next, travel)| emit(place, next, travel));
    }

    fn dominance_key(&self, stop: &Stop) -> Option<impl Hash> {
        Some((stop.left, stop.place))
    }

    fn dominates(&self, stop: &Stop, other: &Stop) -> bool {
        stop.time <= other.time
    }
}

/// Each remaining place must still be entered, which takes at least its shortest incoming step.
#[derive(Clone, Copy, Debug)]
pub struct CheapestEntries;

impl Heuristic<Tour> for CheapestEntries {
    fn estimate(&self, tour: &Tour, stop: &Stop) -> u32 {
        stop.left.iter().map(|place| tour.cheapest_entry[place]).sum()
    }
}

fn main() -> Result<(), SearchError> {
    // Each place has its position in a grid of streets, and its window.
    let places: [((u32, u32), (u32, u32)); 9] = [
        ((20, 20), (0, 300)),
        ((5, 30), (0, 60)),
        ((35, 35), (90, 160)),
        ((10, 5), (150, 230)),
        ((30, 10), (0, 200)),
        ((25, 40), (40, 120)),
        ((0, 15), (20, 220)),
        ((40, 20), (100, 180)),
        ((15, 25), (0, 250)),
    ];
    let from = |(x, y): (u32, u32)| places.map(|(to, _)| x.abs_diff(to.0) + y.abs_diff(to.1));
    let travel = places.map(|(position, _)| from(position).to_vec());
    let tour = Tour::new(&travel, &places.map(|(_, window)| window));

    let search = Search::new(&tour).limits(Limits::new().time(Duration::from_secs(1)));
    let search = search.observer(|event| {
        if let Event::Incumbent { solution, .. } = event {
            println!("found a tour of length {}", solution.cost());
        }
    });
    let report = search.run(AnytimeBeam::new(CheapestEntries));
    let verdict = if report.stopped.is_none() { "the shortest" } else { "the best so far" };
    println!("{:?} is {verdict}", report.result?.actions());
    Ok(())
}
