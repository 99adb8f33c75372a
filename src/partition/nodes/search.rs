//! One partition's run, from its seeds to the path that all agree on.

use super::message::{Address, Message, Standing, least};
use super::partition::{Partition, Seeds};
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::partition::exchange::{Note, Post, Status, run_rounds};
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult};

/// The order in which a partition expands its nodes.
pub(crate) trait Rounds<P: Problem> {
    /// Whether the estimates are worth reporting.
    const IS_INFORMED: bool;

    /// Takes in `mail`, and fills it with the children of this round's nodes. `all` is how the
    /// partitions stood after the last round.
    fn round<H: Heuristic<P>, O: FnMut(&P::State) -> usize>(
        &mut self,
        partition: &mut Partition<'_, P, H, O>,
        mail: &mut [Vec<Message<P>>],
        all: &Standing<P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> Note<Standing<P::Cost>>;
}

/// How a search ended, which is the same in every partition.
pub(crate) struct Ending<P: Problem> {
    /// The states from a seed to the goal or, with an error, to the closest node if there is one.
    path: Vec<P::State>,
    error: Option<SearchError>,
    lower_bound: Option<P::Cost>,
}

impl<P: Problem> Ending<P> {
    /// Gives the result, and tells `monitor` the rest. `complete` makes a path whole.
    pub(crate) fn conclude(
        self,
        monitor: &mut Monitor<'_, P>,
        complete: impl FnOnce(Vec<P::State>) -> SearchResult<P>,
    ) -> SearchResult<P> {
        if let Some(bound) = self.lower_bound {
            monitor.report_lower_bound(bound);
        }
        let Some(error) = self.error else {
            // A successor function that fails while the path is made has cancelled the search.
            return complete(self.path).map_err(|error| monitor.check().err().unwrap_or(error));
        };
        if let Some(Ok(closest)) = (!self.path.is_empty()).then(|| complete(self.path)) {
            monitor.report_closest(closest);
        }
        Err(error)
    }
}

/// Searches together with the other partitions, each of which makes this call.
pub(crate) fn search<P: Problem, R: Rounds<P>>(
    mut order: R,
    mut partition: Partition<'_, P, impl Heuristic<P>, impl FnMut(&P::State) -> usize>,
    Seeds { closed, open }: Seeds<P>,
    post: &impl Post<Message<P>, Standing<P::Cost>>,
    monitor: &mut Monitor<'_, P>,
) -> Ending<P> {
    let mut mail = Vec::from_iter((0..partition.count).map(|_| Vec::new()));
    mail[partition.index] = open;
    let (begun, mut lower_bound) = (partition.begin(closed, monitor).and(monitor.check()), None);
    let end = run_rounds(post, &mut mail, |mail, all| {
        begun.clone()?;
        lower_bound = all.least_f.and_then(|f| least(Some(f), all.best.map(|it| it.0), |it| it));
        order.round(&mut partition, mail, all, monitor)
    });

    mail.iter_mut().for_each(Vec::clear);
    let error = match end {
        Ok(Standing { best: Some(_), .. }) => None,
        // Each has left out something else.
        Ok(_) => post.agree(&mut mail, Err(monitor.exhausted()), Status::merge).err(),
        Err(ref error) => Some(error.clone()),
    };
    let end = if error.is_none() {
        end.inspect(|all| lower_bound = all.best.filter(|_| R::IS_INFORMED).map(|it| it.0))
    } else {
        let closest = partition.space.closest().filter(|_| R::IS_INFORMED);
        let best = closest.map(|closest| (closest.h, partition.address(closest.node)));
        post.agree(&mut mail, Ok(Standing { best, ..Standing::default() }), Status::merge)
    };
    let last = end.map(|all| all.best.map_or(Address::NONE, |(_, address)| address));
    match last.and_then(|last| trace(&partition, last, post, &mut mail)) {
        Ok(path) => Ending { path, error, lower_bound },
        Err(lost) => Ending { path: Vec::new(), error: error.or(Some(lost)), lower_bound },
    }
}

/// The states from a seed to `next`. The owner of each tells all the others.
fn trace<P: Problem>(
    partition: &Partition<'_, P, impl Heuristic<P>, impl FnMut(&P::State) -> usize>,
    mut next: Address,
    post: &impl Post<Message<P>, Standing<P::Cost>>,
    mail: &mut [Vec<Message<P>>],
) -> Result<Vec<P::State>, SearchError> {
    let mut path = Vec::new();
    while next != Address::NONE {
        if usize::from(next.partition) == partition.index {
            mail.iter_mut().for_each(|mail| mail.push(partition.describe(next.node)));
        }
        post.agree(mail, Ok(Standing::default()), Status::merge)?;
        let told = mail[usize::from(next.partition)].pop().expect("the owner has sent it");
        path.push(told.state);
        next = told.origin;
    }
    path.reverse();
    Ok(path)
}
