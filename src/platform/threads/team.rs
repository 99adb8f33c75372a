//! Threads that work on the same items in many short rounds.
//!
//! Each item has a thread of its own, whose cache holds it. But the calling thread takes over any
//! item whose thread has not begun yet, so a round never waits for the system to schedule a thread.
//! On a busy machine a thread may still be suspended in the middle of an item. If such waits cost
//! more than the threads have saved, the calling thread works alone for a while.

use std::hint;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Mutex, MutexGuard};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

/// The round number that ends the threads.
const END: u64 = u64::MAX;

/// Time saved longer ago than this says nothing about how busy the machine is now.
const MOST_SAVED: Duration = Duration::from_millis(200);
/// If waiting for threads has lost time overall, the calling thread works alone for this many times
/// the lost time.
const BACKOFF: u32 = 8;

struct Task<'i, T> {
    item: &'i mut T,
    /// The result of this round's work, once it is done.
    outcome: Option<thread::Result<()>>,
}

impl<T> Task<'_, T> {
    /// Does this round's work if it is still to do, and returns whether it did any.
    fn run(&mut self, work: &dyn Fn(&mut T)) -> bool {
        let is_due = self.outcome.is_none();
        if is_due {
            self.outcome = Some(panic::catch_unwind(AssertUnwindSafe(|| work(self.item))));
        }
        is_due
    }
}

/// The calling thread's handle to the items. Between rounds, it has exclusive access to them.
pub(crate) struct Team<'a, 'i, T> {
    tasks: &'a [Mutex<Task<'i, T>>],
    guards: Vec<MutexGuard<'a, Task<'i, T>>>,
    work: &'a dyn Fn(&mut T),
    round: &'a AtomicU64,
    threads: Vec<Thread>,
    /// The time that the other threads have saved, minus the time spent waiting for them.
    saved: Duration,
    alone_until: Instant,
}

/// Calls `lead` with a team whose rounds call `work` once for each of `items`.
pub(crate) fn with_team<'i, T: Send, R>(
    items: &'i mut [T],
    work: &(dyn Fn(&mut T) + Sync),
    lead: impl FnOnce(&mut Team<'_, 'i, T>) -> R,
) -> R {
    let task = |item| Mutex::new(Task { item, outcome: None });
    let (tasks, round) = (Vec::from_iter(items.iter_mut().map(task)), AtomicU64::new(0));
    let guards = tasks.iter().map(lock).collect();
    let help = |index: usize| {
        let (mut seen, mut has_helped) = (0, true);
        while seen != END {
            // A thread that came too late may share a core with the calling one, so it does not spin.
            let next = || Some(round.load(Acquire)).filter(|&now| now != seen);
            match if has_helped { spin(next) } else { next() } {
                Some(now) => seen = now,
                None => thread::park(),
            }
            has_helped = tasks[index].try_lock().is_ok_and(|mut task| task.run(work));
        }
    };
    let (saved, alone_until) = (Duration::ZERO, Instant::now());
    let own = |threads| {
        lead(&mut Team { tasks: &tasks, guards, work, round: &round, threads, saved, alone_until })
    };
    super::scoped(tasks.len(), own, help).0
}

impl<T> Team<'_, '_, T> {
    pub(crate) fn items(&mut self) -> Vec<&mut T> {
        self.guards.iter_mut().map(|task| &mut *task.item).collect()
    }

    /// Does the work once for each item. A panic in it is passed on once all are done.
    pub(crate) fn run_round(&mut self) {
        self.guards.iter_mut().for_each(|task| task.outcome = None);
        if Instant::now() >= self.alone_until {
            self.share();
        }
        self.guards.iter_mut().for_each(|task| _ = task.run(self.work));
        let panic = self.guards.iter_mut().find_map(|task| task.outcome.replace(Ok(()))?.err());
        if let Some(why) = panic {
            panic::resume_unwind(why);
        }
    }

    /// Offers all items but the first to the other threads, and takes them back when they are done.
    fn share(&mut self) {
        let began = Instant::now();
        self.guards.truncate(1);
        self.announce(self.round.load(Acquire) + 1);
        self.guards[0].run(self.work);
        let mut own = 1;
        for task in &self.tasks[1..] {
            own += u32::from(task.try_lock().is_ok_and(|mut task| task.run(self.work)));
        }
        let worked = began.elapsed();
        self.guards.extend(self.tasks[1..].iter().map(lock));

        let (taken, alone) = (began.elapsed(), worked * self.tasks.len() as u32 / own);
        self.alone_until = began + taken + taken.saturating_sub(self.saved + alone) * BACKOFF;
        self.saved = (self.saved + alone).saturating_sub(taken).min(MOST_SAVED);
    }

    fn announce(&self, round: u64) {
        self.round.store(round, Release);
        self.threads.iter().for_each(Thread::unpark);
    }
}

impl<T> Drop for Team<'_, '_, T> {
    fn drop(&mut self) {
        self.guards.iter_mut().for_each(|task| task.outcome = Some(Ok(())));
        self.announce(END);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    spin(|| mutex.try_lock().ok()).unwrap_or_else(|| mutex.lock().expect("panics are caught"))
}

/// Polls `ask` for up to a millisecond, since waking a thread can take as long as a round. Yielding
/// instead would give away a whole time slice on a busy machine.
fn spin<T>(mut ask: impl FnMut() -> Option<T>) -> Option<T> {
    let end = Instant::now() + Duration::from_millis(1);
    loop {
        let answer = ask();
        if answer.is_some() || Instant::now() >= end {
            return answer;
        }
        (0..8).for_each(|_| hint::spin_loop());
    }
}
