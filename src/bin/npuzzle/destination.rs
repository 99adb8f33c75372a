//! What a path given for output leads to.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

/// The most symbolic links to follow, as on Linux.
const MAX_LINKS: usize = 40;

pub enum Destination {
    Stdout,
    Stderr,
    /// A device, a pipe or an open descriptor, which is added to and never replaced.
    Stream(PathBuf),
    /// The real path of a regular file, which need not exist yet.
    File(PathBuf),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") || is_open_as(path, io::stdout()) {
            return Ok(Self::Stdout);
        }
        if is_open_as(path, io::stderr()) {
            return Ok(Self::Stderr);
        }
        if path.is_dir() || path.to_string_lossy().ends_with(path::is_separator) {
            return Err(ErrorKind::IsADirectory.into());
        }
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return Ok(Self::Stream(path.to_owned()));
        }
        // Follow one link at a time. The last link may point to nothing, and a descriptor's link
        // points to a file that is already open.
        let mut path = path::absolute(path)?;
        for _ in 0..MAX_LINKS {
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::NotFound)?;
            let folder = folder.canonicalize()?;
            let real = folder.join(name);
            if folder.starts_with("/proc") || folder == Path::new("/dev/fd") {
                return fs::metadata(&real).map(|_| Self::Stream(real));
            }
            match fs::read_link(&real) {
                Ok(target) => path = folder.join(target),
                Err(_) => return Ok(Self::File(real)),
            }
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }
}

/// Whether `stream` reads or writes the file at `path`.
#[cfg(unix)]
pub fn is_open_as(path: &Path, stream: impl std::os::fd::AsFd) -> bool {
    use std::os::unix::fs::MetadataExt;

    let identity = |found: fs::Metadata| (found.dev(), found.ino());
    let open = stream.as_fd().try_clone_to_owned().and_then(|open| File::from(open).metadata());
    open.is_ok_and(|open| fs::metadata(path).is_ok_and(|named| identity(named) == identity(open)))
}

#[cfg(not(unix))]
pub fn is_open_as<S>(_: &Path, _: S) -> bool {
    false
}

/// Puts `contents` in place of `target`, so that even a crash leaves the old file or the new one.
/// A file that may be written but not replaced, such as a bind mount, is written over.
pub fn replace(target: &Path, contents: &mut File) -> io::Result<()> {
    use ErrorKind::{CrossesDevices, PermissionDenied, ReadOnlyFilesystem, ResourceBusy};

    match rename_over(target, contents) {
        Err(error)
            if matches!(
                error.kind(),
                PermissionDenied | ResourceBusy | CrossesDevices | ReadOnlyFilesystem
            ) =>
        {
            copy_and_sync(contents, &mut File::options().write(true).truncate(true).open(target)?)
        }
        renamed => renamed,
    }
}

fn rename_over(target: &Path, contents: &mut File) -> io::Result<()> {
    let folder = target.parent().unwrap_or(target);
    let mut names = tempfile::Builder::new();
    let mut new = names.prefix(".npuzzle").make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(target) {
        new.as_file().set_permissions(old.permissions())?;
    }
    copy_and_sync(contents, new.as_file_mut())?;
    new.persist(target)?;
    // This makes the new name durable, on systems that support it.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

fn copy_and_sync(contents: &mut File, file: &mut File) -> io::Result<()> {
    io::Seek::rewind(contents)?;
    io::copy(contents, file)?;
    file.sync_all()
}
