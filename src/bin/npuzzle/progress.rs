//! A line on the terminal that shows a long run is alive.

use std::io;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use bytesize::ByteSize;
use console::Term;
use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle, TermLike};
use statewalk::npuzzle::{IterationProgress, TableProgress};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// A quicker run shows nothing.
const DELAY: Duration = Duration::from_millis(300);
const TICK: Duration = Duration::from_millis(100);

/// Draws on standard error if that is a terminal, and wipes its line when dropped.
pub struct Display {
    bar: ProgressBar,
    news: News,
    /// Dropping the sender ends the thread.
    ticker: Option<(Sender<()>, JoinHandle<()>)>,
}

/// How searching threads tell the display what they know.
#[derive(Clone, Default)]
pub struct News(Arc<Mutex<Known>>);

#[derive(Clone, Copy, Default)]
struct Known {
    table_percent: Option<u64>,
    lower_bound: Option<u32>,
    /// What is left of the iteration with that bound.
    time_left: Option<Duration>,
    length: Option<usize>,
    depth: Option<usize>,
}

impl News {
    pub fn tables(&self, TableProgress { done, total, .. }: TableProgress) {
        let percent = (done < total).then(|| (done as f64 / total as f64 * 100.0) as u64);
        self.update(|known| known.table_percent = percent);
    }

    pub fn lower_bound(&self, bound: u32) {
        self.update(|known| (known.lower_bound, known.time_left) = (Some(bound), None));
    }

    pub fn iteration(&self, IterationProgress { bound, time_left, .. }: IterationProgress) {
        self.update(|known| (known.lower_bound, known.time_left) = (Some(bound), Some(time_left)));
    }

    /// The length of the best solution so far.
    pub fn length(&self, length: usize) {
        self.update(|known| known.length = Some(length));
    }

    /// The depth that a count is working on.
    pub fn depth(&self, depth: usize) {
        self.update(|known| known.depth = Some(depth));
    }

    /// Forgets a search that has ended.
    pub fn clear(&self) {
        self.update(|known| *known = Known::default());
    }

    fn update<T>(&self, update: impl FnOnce(&mut Known) -> T) -> T {
        update(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn message(&self) -> String {
        match self.update(|known| *known) {
            Known { table_percent: Some(percent), .. } => format!("making tables, {percent}%"),
            Known { length: Some(length), .. } => format!("shortening, {length} moves so far"),
            Known { lower_bound: Some(bound), time_left: Some(left), .. } => {
                format!("at least {bound} moves; about {} left at that length", HumanDuration(left))
            }
            Known { lower_bound: Some(bound), .. } => format!("searching, at least {bound} moves"),
            Known { depth: Some(depth), .. } => format!("counting depth {depth}"),
            _ => "searching".to_owned(),
        }
    }
}

impl Display {
    pub fn search() -> Self {
        Self::new(None, "{spinner} {elapsed} {prefix}: {wide_msg}")
    }

    pub fn batch(boards: usize) -> Self {
        Self::new(Some(boards as u64), "{bar:20} {pos}/{len} {elapsed} {prefix}: {wide_msg}")
    }

    fn new(length: Option<u64>, template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden());
        let mut display = Self { bar: bar.with_style(style), news: News::default(), ticker: None };
        if !ProgressDrawTarget::stderr().is_hidden() {
            let (bar, news) = (display.bar.clone(), display.news.clone());
            let (sender, receiver) = mpsc::channel();
            let ticker = thread::Builder::new().spawn(move || {
                let mut wait = DELAY;
                while receiver.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                    if bar.is_hidden() {
                        let terminal = Box::new(Narrowed(Term::buffered_stderr()));
                        bar.set_draw_target(ProgressDrawTarget::term_like_with_hz(terminal, 20));
                    }
                    bar.set_message(news.message());
                    bar.set_prefix(
                        memory_in_use().map(|bytes| format!("({bytes})")).unwrap_or_default(),
                    );
                    bar.tick();
                    wait = TICK;
                }
            });
            display.ticker = ticker.ok().map(|ticker| (sender, ticker));
        }
        display
    }

    pub fn news(&self) -> News {
        self.news.clone()
    }

    /// Counts a board as done, and keeps the line out of the way while `write` prints its result.
    pub fn count_board<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.inc(1);
        self.bar.suspend(write)
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        if let Some((sender, ticker)) = self.ticker.take() {
            drop(sender);
            let _ = ticker.join();
        }
        self.bar.finish_and_clear();
    }
}

/// The bar fills its line, so the `^C` that a terminal echoes would wrap and leave the old bar on
/// the screen. This keeps the last columns free.
#[derive(Debug)]
struct Narrowed(Term);

impl TermLike for Narrowed {
    fn width(&self) -> u16 {
        self.0.width().saturating_sub(4).max(1)
    }

    fn move_cursor_up(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_up(lines)
    }

    fn move_cursor_down(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_down(lines)
    }

    fn move_cursor_right(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_right(columns)
    }

    fn move_cursor_left(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_left(columns)
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.0.write_line(text)
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        self.0.write_str(text)
    }

    fn clear_line(&self) -> io::Result<()> {
        self.0.clear_line()
    }

    fn flush(&self) -> io::Result<()> {
        self.0.flush()
    }
}

fn memory_in_use() -> Option<ByteSize> {
    let (mut system, process) = (System::new(), sysinfo::get_current_pid().ok()?);
    let memory = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[process]), false, memory);
    Some(ByteSize(system.process(process)?.memory()))
}
