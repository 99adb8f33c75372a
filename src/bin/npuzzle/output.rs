//! Where results and messages go.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

/// Writes a line to standard error. Unlike `eprintln!`, it survives a closed pipe.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

#[derive(clap::Args)]
pub struct OutputOption {
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl OutputOption {
    /// Finds out before a long search whether its result could be written.
    pub fn check(&self, input: Option<&Path>) -> Result<()> {
        let Some(path) = self.path() else { return Ok(()) };
        let [output, input] = [Some(path), input].map(|path| path?.canonicalize().ok());
        ensure!(output.is_none() || output != input, "--output would overwrite the input file");
        check_writable(path)
    }

    pub fn open(&self) -> Result<Output> {
        self.path().map_or_else(|| Ok(Output::standard()), Output::file)
    }

    pub fn path(&self) -> Option<&Path> {
        // `/dev/stdout` may lead to a log that the shell appends to, which must not be replaced.
        self.output.as_deref().filter(|&path| !["-", "/dev/stdout"].map(Path::new).contains(&path))
    }
}

pub fn check_writable(path: &Path) -> Result<()> {
    // Opening a named pipe twice would end its reader.
    if is_replaceable(path) || path.is_dir() {
        Output::file(path)?;
    }
    Ok(())
}

/// Whether `path` is a regular file or nothing, as opposed to a device or a pipe.
fn is_replaceable(path: &Path) -> bool {
    fs::metadata(path).map_or(true, |found| found.is_file())
}

/// Standard output, or a file that appears whole when finished. A reader that goes away is no
/// error: the rest is dropped.
pub struct Output {
    writer: BufWriter<Box<dyn Write>>,
    name: String,
    /// The file being written, and the one it is to become.
    replacement: Option<(TempPath, PathBuf)>,
    is_closed: bool,
}

impl Output {
    pub fn standard() -> Self {
        Self::new(io::stdout(), "to standard output".to_owned())
    }

    pub fn file(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let output = if is_replaceable(path) {
            Self::replacing(path, name.clone())
        } else {
            File::create(path).map(|file| Self::new(file, name.clone()))
        };
        output.with_context(|| format!("cannot write {name}"))
    }

    fn new(writer: impl Write + 'static, name: String) -> Self {
        Self { writer: BufWriter::new(Box::new(writer)), name, replacement: None, is_closed: false }
    }

    fn replacing(path: &Path, name: String) -> io::Result<Self> {
        if path.as_os_str().to_string_lossy().ends_with(std::path::is_separator) {
            return Err(ErrorKind::IsADirectory.into());
        }
        // A link stays a link, and a read-only file stays as it is.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let permissions = match File::options().append(true).open(&target) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            old => Some(old?.metadata()?.permissions()),
        };
        let folder = target.parent().unwrap_or(&target);
        let mut names = tempfile::Builder::new();
        let unfinished = names.prefix(".npuzzle").make_in(folder, |path| File::create_new(path))?;
        let (file, unfinished) = unfinished.into_parts();
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        Ok(Self { replacement: Some((unfinished, target)), ..Self::new(file, name) })
    }

    /// Runs `write` and passes on what it wrote.
    pub fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        match write(&mut self.writer).and_then(|()| self.writer.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => self.is_closed = true,
            written => written.with_context(|| format!("cannot write {}", self.name))?,
        }
        Ok(())
    }

    /// Whether the reader has gone away.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Puts the file in place. The result of a failed run never replaces an existing file, and
    /// goes to standard output instead.
    pub fn finish(self, has_succeeded: bool) -> Result<()> {
        drop(self.writer);
        let Some((unfinished, target)) = self.replacement else { return Ok(()) };
        if has_succeeded || !target.exists() {
            let persisted = unfinished.persist(target).map_err(|failure| failure.error);
            return persisted.with_context(|| format!("cannot write {}", self.name));
        }
        Self::standard().write(|out| io::copy(&mut File::open(&unfinished)?, out).map(drop))?;
        tell(format_args!("note: {} is left as it was", self.name));
        Ok(())
    }
}
