//! The checks of a user's own parts: a type of cost, and an open list.

use std::cmp::Ordering;

use super::ANY_PATH;
use super::failure::Failure;
use crate::cost::{Cost, agree};
use crate::error::SearchError;
use crate::open::{OpenList, Queued};
use crate::space::NodeId;

/// Checks that a [`Cost`]'s order, addition and optional methods agree, on every pair and triple of
/// `samples` and zero. Give a few dozen: small, large, and close together. Those that are not valid,
/// or not below [`INFINITY`](Cost::INFINITY), are left out.
///
/// ```
/// use statewalk::testing::check_cost;
///
/// check_cost(&[(0_u8, 0.1), (0, 0.2), (1, 0.0), (200, 7.5)])?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// The first law that fails. The failure's state holds the costs for which it fails. Inconclusive
/// if no sample is above zero.
pub fn check_cost<C: Cost>(samples: &[C]) -> Result<(), Failure<Vec<C>>> {
    let hold = |costs: &[C], laws: &[(bool, &str)]| match laws.iter().find(|law| !law.0) {
        Some(law) => Err(Failure::at(&costs.to_vec(), format!("it does not hold that {}", law.1))),
        None => Ok(()),
    };
    let zero_is_lowest = C::ZERO.is_valid() && C::INFINITY.is_valid() && C::ZERO < C::INFINITY;
    hold(&[], &[(zero_is_lowest, "`ZERO` and `INFINITY` are valid, and in that order")])?;
    let is_real = |cost: &C| cost.is_valid() && *cost < C::INFINITY;
    let costs =
        Vec::from_iter([C::ZERO].into_iter().chain(samples.iter().copied().filter(is_real)));
    if costs.iter().all(|&cost| cost == C::ZERO) {
        return Err(Failure::Inconclusive("no sample lies between `ZERO` and `INFINITY`".into()));
    }
    costs.iter().try_for_each(|&a| hold(&[a], &laws_of_one(a)))?;
    let pairs = || costs.iter().flat_map(|&a| costs.iter().map(move |&b| (a, b)));
    pairs().try_for_each(|(a, b)| hold(&[a, b], &laws_of_two(a, b)))?;
    pairs().try_for_each(|(a, b)| {
        costs.iter().try_for_each(|&c| hold(&[a, b, c], &laws_of_three(a, b, c)))
    })
}

fn laws_of_one<C: Cost>(a: C) -> [(bool, &'static str); 7] {
    [
        (C::ZERO <= a, "a valid cost is at least `ZERO`"),
        (a.try_add(C::ZERO) == Some(a), "adding `ZERO` changes nothing"),
        (a.try_add(C::INFINITY).is_none(), "adding `INFINITY` gives `None`"),
        (a.approx_f64() >= 0.0, "`approx_f64` is not negative"),
        (!a.is_impassable(), "a cost below `INFINITY` is passable"),
        (agree(a, a.rounded(), ANY_PATH), "`rounded` takes off only what `is_below` may ignore"),
        (a.bucket().is_none_or(|it| it as f64 == a.approx_f64()), "`bucket` is the cost exactly"),
    ]
}

fn laws_of_two<C: Cost>(a: C, b: C) -> [(bool, &'static str); 10] {
    let (order, sum) = (a.partial_cmp(&b), a.try_add(b));
    let is_exact = a == a.rounded() && b == b.rounded();
    let buckets = a.bucket().zip(b.bucket());
    [
        (
            order.is_some() && order == b.partial_cmp(&a).map(Ordering::reverse),
            "any two are in order",
        ),
        ((a == b) == (order == Some(Ordering::Equal)), "`==` agrees with the order"),
        (sum == b.try_add(a), "`a + b` is `b + a`"),
        (
            sum.is_none_or(|sum| a <= sum && sum < C::INFINITY),
            "a sum is from `a` up to below `INFINITY`",
        ),
        (a >= b || a.approx_f64() <= b.approx_f64(), "`approx_f64` keeps the order"),
        (!(a.improves_on(b) && b.improves_on(a)), "of two costs, only one `improves_on` the other"),
        (!is_exact || !a.improves_on(b) || a < b, "only a lower cost `improves_on` another"),
        (
            !a.is_below(b, ANY_PATH) || a.rounded() != b.rounded(),
            "`rounded` keeps apart what `is_below` does",
        ),
        (
            buckets.is_none_or(|(x, y)| Some(x.cmp(&y)) == order),
            "`bucket` keeps the order, ties included",
        ),
        (a > b || a.sort_key() <= b.sort_key(), "`sort_key` never falls as the cost rises"),
    ]
}

fn laws_of_three<C: Cost>(a: C, b: C, c: C) -> [(bool, &'static str); 3] {
    let left = a.try_add(b).and_then(|sum| sum.try_add(c));
    let right = b.try_add(c).and_then(|sum| a.try_add(sum));
    let sums = a.try_add(c).zip(b.try_add(c));
    // With a large `c`, rounding can erase the gap between two floats. A later part of a tuple then
    // decides the order.
    let is_drowned =
        |x: C, y: C| a.approx_f64() < b.approx_f64() && x.approx_f64() <= y.approx_f64();
    [
        (!(a <= b && b <= c) || a <= c, "the order is transitive"),
        (
            left.zip(right).is_none_or(|(left, right)| agree(left, right, 2)),
            "`(a + b) + c` is `a + (b + c)`",
        ),
        (
            !a.improves_on(b) || sums.is_none_or(|(x, y)| !y.improves_on(x) || is_drowned(x, y)),
            "adding `c` to both keeps `a` and `b` in order",
        ),
    ]
}

/// Checks that an [`OpenList`] gives back each entry once and as it was pushed, lowest priority
/// first, that `pop_tie` and `prepare` keep their promises, and that it counts its memory.
///
/// `open` must be empty. It is filled and emptied many times over with `samples`, each a priority and
/// an estimate, in rising, falling and mixed order. Ties may come in any order.
///
/// ```
/// use statewalk::open::DefaultOpenList;
/// use statewalk::testing::check_open_list;
///
/// check_open_list(DefaultOpenList::<u32>::new(), &[(5, 2), (5, 0), (9, 9), (70_000, 3)])?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// The list's first mistake. Inconclusive if there are no samples, a sample is not valid, or the
/// list returns an error.
pub fn check_open_list<C: Cost, L: OpenList<C>>(
    open: L,
    samples: &[(L::Priority, C)],
) -> Result<(), Failure<()>> {
    check_list(open, samples, true)
}

/// As [`check_open_list`], for a list that takes its entries in an order of its own, such as first
/// in, first out.
///
/// # Errors
///
/// As for `check_open_list`.
pub fn check_open_list_in_any_order<C: Cost, L: OpenList<C>>(
    open: L,
    samples: &[(L::Priority, C)],
) -> Result<(), Failure<()>> {
    check_list(open, samples, false)
}

fn check_list<C: Cost, L: OpenList<C>>(
    open: L,
    samples: &[(L::Priority, C)],
    is_sorted: bool,
) -> Result<(), Failure<()>> {
    if samples.is_empty()
        || samples.iter().any(|(priority, h)| !priority.is_valid() || !h.is_valid())
    {
        return Err(Failure::Inconclusive("the samples must be valid, and one at least".into()));
    }
    let mut rising = samples.to_vec();
    rising.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal));
    let (len, pushes) = (rising.len(), rising.len().max(300));
    let orders: [&dyn Fn(usize) -> usize; 3] =
        [&|step| step * len / pushes, &|step| len - 1 - step * len / pushes, &|step| {
            crate::space::hash(&step) as usize % len
        }];
    let mut model = Model { open, held: Vec::new(), pushed: 0, is_sorted };
    for order in orders {
        for pop_interval in [usize::MAX, 3, 1] {
            for step in 0..pushes {
                model.push(rising[order(step)])?;
                if (step + 1).is_multiple_of(pop_interval) {
                    model.pop()?;
                }
            }
            if model.held.len() == pushes && model.open.bytes() == 0 {
                return Err(Failure::whole("it holds entries, but `bytes` is zero"));
            }
            while model.pop()? {}
        }
    }
    Ok(())
}

/// A list, and what it should hold.
struct Model<C, L: OpenList<C>> {
    open: L,
    held: Vec<(L::Priority, Queued<C>)>,
    pushed: NodeId,
    is_sorted: bool,
}

impl<C: Cost, L: OpenList<C>> Model<C, L> {
    /// Whether a node counts as still open. `prepare` may drop the entries of other nodes.
    fn is_live(node: NodeId) -> bool {
        node % 7 != 3
    }

    fn push(&mut self, (priority, h): (L::Priority, C)) -> Result<(), Failure<()>> {
        let queued = Queued { node: self.pushed, h };
        self.pushed += 1;
        self.held.push((priority, queued));
        self.open.push(priority, queued).map_err(refused)
    }

    /// Pops an entry, and now and then a tie. Returns whether there was any.
    fn pop(&mut self) -> Result<bool, Failure<()>> {
        const PATIENCE: usize = 1 << 20;
        let mut calls = 0;
        while self.open.prepare(Self::is_live).map_err(refused)? {
            calls += 1;
            if calls == PATIENCE {
                return Err(Failure::whole("`prepare` never says that it is done"));
            }
        }
        let Some((priority, next)) = self.open.pop().map_err(refused)? else {
            return match self.held.drain(..).find(|entry| Self::is_live(entry.1.node)) {
                Some(lost) => Err(Failure::whole(format!("it has lost the entry {lost:?}"))),
                None => Ok(false),
            };
        };
        self.take("pop", priority, next)?;
        if next.node.is_multiple_of(2)
            && let Some(tie) = self.open.pop_tie(priority)
        {
            self.take("pop_tie", priority, tie)?;
        }
        Ok(true)
    }

    fn take(
        &mut self,
        method: &str,
        priority: L::Priority,
        queued: Queued<C>,
    ) -> Result<(), Failure<()>> {
        let fault = |what| {
            Err(Failure::whole(format!("`{method}` gave {queued:?} at {priority:?}, {what}")))
        };
        let Some(place) = self.held.iter().position(|entry| entry.1 == queued) else {
            return fault("which it does not hold".into());
        };
        let (pushed, _) = self.held.swap_remove(place);
        if pushed != priority {
            return fault(format!("but it was pushed at {pushed:?}"));
        }
        let mut live = self.held.iter().filter(|entry| Self::is_live(entry.1.node));
        match live.find(|entry| self.is_sorted && entry.0 < priority) {
            Some((lower, _)) => fault(format!("while it holds an entry at {lower:?}")),
            None => Ok(()),
        }
    }
}

fn refused(error: SearchError) -> Failure<()> {
    Failure::Inconclusive(format!("the list says: {error}"))
}
