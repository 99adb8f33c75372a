//! The growable array behind everything large.

use std::alloc::Layout;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::{self, NonNull};
use std::slice;

use super::pages;
use crate::error::StopReason;

/// Like `Vec`, but on huge pages once large, growing in steps small enough for a memory limit, and
/// returning [`StopReason::Memory`] where `Vec` would abort.
pub(crate) struct Block<T> {
    /// The first `len` of `capacity` items are initialised. Dangling while `capacity` is zero.
    start: NonNull<T>,
    len: usize,
    capacity: usize,
    owns: PhantomData<T>,
}

// SAFETY: a block owns its items and has no other shared state, just as a `Vec`.
unsafe impl<T: Send> Send for Block<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Block<T> {}

/// Types for which all-zero bytes are a value.
///
/// # Safety
///
/// Implement it for no others.
pub(crate) unsafe trait Zeroable {}
// SAFETY: integers, and arrays of them, take any bytes.
unsafe impl Zeroable for u8 {}
unsafe impl Zeroable for u16 {}
unsafe impl Zeroable for u32 {}
unsafe impl Zeroable for u64 {}
unsafe impl<T: Zeroable, const N: usize> Zeroable for [T; N] {}

impl<T> Block<T> {
    /// Enough for a small search, yet within the sizes that allocators keep at hand.
    const FIRST_BYTES: usize = 1 << 10;
    /// Below this, copying is what costs; above it, unused room is.
    const DOUBLES_UP_TO_BYTES: usize = 2 << 20;

    pub(crate) const fn new() -> Self {
        Self { start: NonNull::dangling(), len: 0, capacity: 0, owns: PhantomData }
    }

    /// `len` zeros. Large blocks get their pages only as they are touched.
    pub(crate) fn zeroed(len: usize) -> Result<Self, StopReason>
    where
        T: Zeroable,
    {
        if len == 0 {
            return Ok(Self::new());
        }
        let start = pages::allocate(Self::layout(len)?, true).ok_or(StopReason::Memory)?;
        Ok(Self { start: start.cast(), len, capacity: len, owns: PhantomData })
    }

    /// The memory held, used or not.
    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        self.capacity * size_of::<T>()
    }

    /// Makes room for one more item at least, and returns how many fit in all.
    pub(crate) fn make_room(&mut self) -> Result<usize, StopReason> {
        if self.len == self.capacity {
            self.grow()?;
        }
        Ok(self.capacity)
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) -> Result<(), StopReason> {
        if self.len == self.capacity {
            self.grow()?;
        }
        // SAFETY: `len` is below `capacity`, and that place holds no item.
        unsafe { self.start.add(self.len).write(item) };
        self.len += 1;
        Ok(())
    }

    /// As [`push`](Self::push), for one of many blocks whose memory is summed in `total_bytes`.
    #[inline(always)]
    pub(crate) fn push_counting(
        &mut self,
        item: T,
        total_bytes: &mut usize,
    ) -> Result<(), StopReason> {
        if self.len == self.capacity {
            let before = self.bytes();
            self.grow()?;
            *total_bytes += self.bytes() - before;
        }
        // There are too many such blocks for the hardware to follow them all.
        self.prefetch(self.len + 128_usize.div_ceil(size_of::<T>()));
        self.push(item)
    }

    /// Starts loading the item at `index`, which need not exist.
    #[inline(always)]
    pub(crate) fn prefetch(&self, index: usize) {
        super::prefetch_address(self.start.as_ptr().wrapping_add(index));
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        // SAFETY: that place held the last item, which the block no longer counts as its own.
        Some(unsafe { self.start.add(self.len).read() })
    }

    /// Drops the items and keeps the memory.
    pub(crate) fn clear(&mut self) {
        let items = ptr::from_mut::<[T]>(self);
        self.len = 0;
        // SAFETY: the items are initialised, and the block no longer counts them as its own.
        unsafe { items.drop_in_place() };
    }

    #[cold]
    fn grow(&mut self) -> Result<(), StopReason> {
        const { assert!(size_of::<T>() > 0) };
        let more = match self.bytes() {
            0 => Self::FIRST_BYTES / size_of::<T>(),
            bytes if bytes < Self::DOUBLES_UP_TO_BYTES => self.capacity,
            _ => self.capacity / 8,
        };
        let capacity = self.capacity + more.max(1);
        let layout = Self::layout(capacity)?;
        let start = match self.capacity {
            0 => pages::allocate(layout, false),
            // SAFETY: `start` was allocated for `capacity` items, and the new layout is larger.
            old => unsafe { pages::grow(self.start.cast(), Self::layout(old)?, layout) },
        };
        self.start = start.ok_or(StopReason::Memory)?.cast();
        self.capacity = capacity;
        Ok(())
    }

    fn layout(capacity: usize) -> Result<Layout, StopReason> {
        Layout::array::<T>(capacity).map_err(|_| StopReason::Memory)
    }
}

impl<T> Default for Block<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for Block<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the first `len` items are initialised.
        unsafe { slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}

impl<T> DerefMut for Block<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the first `len` items are initialised, and `self` is borrowed exclusively.
        unsafe { slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

impl<T> Drop for Block<T> {
    fn drop(&mut self) {
        self.clear();
        if let (1.., Ok(layout)) = (self.capacity, Self::layout(self.capacity)) {
            // SAFETY: `start` was allocated with this layout, and the block is going away.
            unsafe { pages::release(self.start.cast(), layout) };
        }
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;

    #[test]
    fn items_survive_every_kind_of_growth() {
        let mut block = Block::new();
        for item in 0..2_000_000_u64 {
            block.push(item).unwrap();
        }
        assert!(block.iter().copied().eq(0..2_000_000));
        assert!(block.bytes() <= 18_000_000);
        assert_eq!(block.pop(), Some(1_999_999));
    }

    #[test]
    fn items_are_dropped_once() {
        let counted = Rc::new(());
        let mut block = Block::new();
        for _ in 0..1000 {
            block.push(Rc::clone(&counted)).unwrap();
        }
        block.pop();
        assert_eq!(Rc::strong_count(&counted), 1000);
        drop(block);
        assert_eq!(Rc::strong_count(&counted), 1);
    }

    #[test]
    fn zeroed_is_zero_or_refused() {
        for len in [0, 1, 1000, 3 << 20] {
            assert_eq!(*Block::<u32>::zeroed(len).unwrap(), vec![0; len]);
        }
        for len in [usize::MAX, usize::MAX / 8] {
            assert_eq!(Block::<u32>::zeroed(len).err(), Some(StopReason::Memory));
        }
    }
}
