//! The memory of a [`Block`](super::Block), and its reuse by the thread's next search.
//!
//! Allocators return medium-sized blocks to the system, so the next search has a page fault on every
//! page. That would take almost a third of the time of a search with ten thousand states. So each
//! thread keeps a few such regions until it ends.

use std::alloc::Layout;
use std::cell::RefCell;
use std::mem::{self, ManuallyDrop};
use std::ops::RangeInclusive;
use std::ptr::NonNull;

use super::pages;
use crate::error::StopReason;

/// The first memory of most blocks: 1 KiB, which is enough for a tiny search.
const INITIAL: Layout = Layout::new::<[u64; 128]>();
/// Below this size, copying is the main cost of growth. Above it, unused capacity is the main cost.
const DOUBLES_UP_TO_BYTES: usize = 2 << 20;
/// The sizes of the larger regions that a thread keeps.
const KEPT_BYTES: RangeInclusive<usize> = 16 << 10..=1 << 20;
/// A reused region is at most this many times the size that was asked for, because the memory limit
/// does not count the excess.
const MOST_OVERSIZE: usize = 4;
/// How many regions a thread keeps of the larger sizes, and of the initial one. That is enough for
/// the blocks of one search.
const MOST_KEPT: usize = 8;
const MOST_KEPT_INITIAL: usize = 16;

thread_local! {
    /// Sorted by size, smallest first.
    static KEPT: RefCell<Vec<Region>> = const { RefCell::new(Vec::new()) };
    /// Regions with the layout [`INITIAL`]. Reusing them saves a tenth of the time of a tiny search.
    static KEPT_INITIAL: RefCell<Vec<Region>> = const { RefCell::new(Vec::new()) };
}

/// Untyped memory, which never drops items. Its code is compiled only once.
pub(crate) struct Allocation {
    /// It is given up in `recycle`, so that the code for that is not inlined.
    region: ManuallyDrop<Region>,
    /// The size that was asked for. A reused region may be larger, but that must not change what a
    /// search reports, or when it reaches its memory limit.
    bytes: usize,
}

/// Memory from [`pages`], which goes back there when this is dropped.
struct Region {
    /// Dangling, but aligned, while the layout is empty.
    start: NonNull<u8>,
    layout: Layout,
}

// SAFETY: a region owns its memory and has no other shared state.
unsafe impl Send for Region {}
// SAFETY: as above.
unsafe impl Sync for Region {}

impl Allocation {
    #[inline]
    const fn new(region: Region, bytes: usize) -> Self {
        Self { region: ManuallyDrop::new(region), bytes }
    }

    #[inline]
    pub(super) const fn empty<T>() -> Self {
        Self::new(Region::empty::<T>(), 0)
    }

    /// Zeroed memory for a layout that is not empty.
    pub(super) fn zeroed(layout: Layout) -> Result<Self, StopReason> {
        let (bytes, layout) = (layout.size(), common_layout(layout.size(), layout.align())?);
        let Some(region) = take_kept(layout) else {
            return Ok(Self::new(Region::new(layout, true)?, bytes));
        };
        // SAFETY: the region has at least this size.
        unsafe { region.start.write_bytes(0, bytes) };
        Ok(Self::new(region, bytes))
    }

    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    #[inline]
    pub(super) fn align(&self) -> usize {
        self.region.layout.align()
    }

    #[inline]
    pub(super) fn start(&self) -> *mut u8 {
        self.region.start.as_ptr()
    }

    /// Makes room for more items of `size` bytes.
    #[cold]
    pub(super) fn grow(&mut self, size: usize) -> Result<(), StopReason> {
        let more = match self.bytes {
            0 => INITIAL.size(),
            bytes if bytes < DOUBLES_UP_TO_BYTES => bytes,
            bytes => bytes / 8,
        };
        let (old, new) =
            (self.region.layout, common_layout(self.bytes + more.max(size), self.align())?);
        if old.size() == 0 {
            *self.region = take_kept(new).map_or_else(|| Region::new(new, false), Ok)?;
        } else if old.size() < new.size() {
            self.move_to_larger(new)?;
        }
        self.bytes = new.size();
        Ok(())
    }

    #[inline(never)]
    fn move_to_larger(&mut self, new: Layout) -> Result<(), StopReason> {
        let region = &mut *self.region;
        if let Some(larger) = take_kept(new) {
            // SAFETY: the regions are distinct, and each has at least this size.
            unsafe { region.start.copy_to_nonoverlapping(larger.start, self.bytes) };
            keep(mem::replace(region, larger));
        } else {
            // SAFETY: `start` was allocated with `layout`. The new one is larger, and equally aligned.
            let start = unsafe { pages::grow(region.start, region.layout, new) };
            (region.start, region.layout) = (start.ok_or(StopReason::Memory)?, new);
        }
        Ok(())
    }

    #[inline(never)]
    fn recycle(&mut self) {
        keep(mem::replace(&mut *self.region, Region::empty::<u8>()));
    }
}

impl Drop for Allocation {
    #[inline]
    fn drop(&mut self) {
        if self.bytes > 0 {
            self.recycle();
        }
    }
}

impl Region {
    #[inline]
    const fn empty<T>() -> Self {
        Self { start: NonNull::<T>::dangling().cast(), layout: Layout::new::<[T; 0]>() }
    }

    #[inline]
    fn new(layout: Layout, is_zeroed: bool) -> Result<Self, StopReason> {
        Ok(Self { start: pages::allocate(layout, is_zeroed).ok_or(StopReason::Memory)?, layout })
    }
}

impl Drop for Region {
    #[inline]
    fn drop(&mut self) {
        if self.layout.size() > 0 {
            // SAFETY: `start` was allocated with this layout, and is not used again.
            unsafe { pages::release(self.start, self.layout) };
        }
    }
}

/// Frees the larger regions that this thread keeps, unless `room` is enough for the most that they
/// can take.
#[inline]
pub(crate) fn limit_kept_memory(room: usize) {
    if room < MOST_KEPT * KEPT_BYTES.end() {
        _ = KEPT.try_with(|kept| kept.borrow_mut().clear());
    }
}

/// A layout whose alignment suits most other types too, so that its memory can be reused.
#[inline]
fn common_layout(bytes: usize, align: usize) -> Result<Layout, StopReason> {
    Layout::from_size_align(bytes, align.max(align_of::<u64>())).map_err(|_| StopReason::Memory)
}

/// The smallest of the thread's regions that suits `layout`.
#[inline(always)]
fn take_kept(layout: Layout) -> Option<Region> {
    if layout == INITIAL {
        return KEPT_INITIAL.try_with(|kept| kept.borrow_mut().pop()).ok()?;
    } else if !KEPT_BYTES.contains(&layout.size()) {
        return None;
    }
    let sizes = layout.size()..=MOST_OVERSIZE * layout.size();
    let suits =
        |it: &Region| sizes.contains(&it.layout.size()) && it.layout.align() == layout.align();
    let take = |kept: &RefCell<Vec<Region>>| {
        let mut kept = kept.borrow_mut();
        let index = kept.iter().position(suits)?;
        Some(kept.remove(index))
    };
    KEPT.try_with(take).ok()?
}

/// Keeps `region` for the thread, or else frees it. This may run after the system has refused memory,
/// so it must not abort if the list cannot grow.
#[inline(always)]
fn keep(region: Region) {
    let size = region.layout.size();
    if region.layout == INITIAL {
        _ = KEPT_INITIAL.try_with(|kept| {
            let mut kept = kept.borrow_mut();
            if kept.len() < MOST_KEPT_INITIAL && kept.try_reserve(1).is_ok() {
                kept.push(region);
            }
        });
    } else if KEPT_BYTES.contains(&size) {
        _ = KEPT.try_with(|kept| {
            let mut kept = kept.borrow_mut();
            if kept.try_reserve(1).is_ok() {
                let index = kept.partition_point(|other| other.layout.size() < size);
                kept.insert(index, region);
            }
            if kept.len() > MOST_KEPT {
                kept.remove(0);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::super::Block;
    use super::*;

    fn filled(len: u32) -> Block<u32> {
        let mut block = Block::new();
        (1..=len).for_each(|item| block.push(item).unwrap());
        block
    }

    #[test]
    fn a_reused_region_changes_neither_the_items_nor_the_size() {
        let (fresh_bytes, start) = (filled(20_000).bytes(), filled(100_000).as_ptr());
        let reused = [filled(20_000), filled(20_000)];
        assert!(reused.iter().any(|block| block.as_ptr() == start));
        assert!(
            reused.iter().all(|it| it.bytes() == fresh_bytes && it.iter().copied().eq(1..=20_000))
        );
        drop(reused);
        assert_ne!(filled(5000).as_ptr(), start, "it is far too large");
        let zeros = Block::<u32>::zeroed(90_000).unwrap();
        assert_eq!((zeros.as_ptr(), &*zeros), (start, &[0; 90_000][..]));
    }

    #[test]
    fn a_thread_keeps_only_a_few_regions() {
        drop(Vec::from_iter((1..=20).map(|size| filled(20_000 * size))));
        let sizes = KEPT.with_borrow(|kept| Vec::from_iter(kept.iter().map(|it| it.layout.size())));
        assert_eq!(sizes.len(), MOST_KEPT);
        assert!(sizes.iter().sum::<usize>() <= 8 << 20);
        for (room, left) in [(8 << 20, MOST_KEPT), (7 << 20, 0)] {
            limit_kept_memory(room);
            assert_eq!(KEPT.with_borrow(Vec::len), left);
        }
    }
}
