//! Where results and messages go.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::destination::{Destination, is_open_as, replace};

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

/// An option, the file that it names, and the extensions of the format it writes.
pub type Picture<'a> = (&'static str, Option<&'a Path>, &'static [&'static str]);

impl OutputOption {
    /// Finds out before a long search whether the result and `pictures` could be written, and
    /// would harm neither `inputs` nor each other.
    pub fn check(&self, inputs: &[Option<&Path>], pictures: &[Picture]) -> Result<()> {
        let inputs = inputs.iter().filter_map(|&path| path?.canonicalize().ok());
        let mut taken: Vec<_> = inputs.map(|path| ("the input file", path)).collect();
        for &(option, path, extensions) in
            [("--output", self.path(), &[][..])].iter().chain(pictures)
        {
            let Some(path) = path else { continue };
            let unwritable = || format!("cannot write {}", path.display());
            let Destination::File(file) = Destination::of(path).with_context(unwritable)? else {
                continue;
            };
            ensure!(!is_open_as(&file, io::stdin()), "{option} would overwrite the input file");
            for (what, other) in &taken {
                ensure!(file != *other, "{option} would overwrite {what}");
            }
            if let Some((found, usual)) = path.extension().zip(extensions.first()) {
                let fits = extensions.iter().any(|known| found.eq_ignore_ascii_case(known));
                ensure!(fits, "{option} writes a .{usual} file, so name one");
            }
            draft_for(&file).with_context(unwritable)?;
            let what =
                if extensions.is_empty() { "the file of --output" } else { "another picture" };
            taken.push((what, file));
        }
        Ok(())
    }

    pub fn open(&self) -> Result<Output> {
        self.path().map_or_else(|| Ok(Output::standard()), Output::to)
    }

    fn path(&self) -> Option<&Path> {
        self.output.as_deref()
    }
}

pub fn save(path: &Path, text: &str) -> Result<()> {
    let mut file = Output::to(path)?;
    file.write(|out| out.write_all(text.as_bytes()))?;
    file.finish(true)
}

/// A file to hold what is meant for `target` until it is whole. It has no name, so nothing is left
/// however the process ends.
fn draft_for(target: &Path) -> io::Result<File> {
    let beside = tempfile::tempfile_in(target.parent().unwrap_or(target));
    // A read-only file stays as it is, and a writable one needs no writable folder.
    match File::options().append(true).open(target) {
        Ok(_) => beside.or_else(|_| tempfile::tempfile()),
        Err(error) if error.kind() == ErrorKind::NotFound => beside,
        Err(error) => Err(error),
    }
}

/// A stream, or a file that appears whole when finished. A closed pipe is not an error, and the
/// rest of the output is dropped.
pub struct Output {
    writer: BufWriter<Box<dyn Write>>,
    name: String,
    /// The file being written, and the one it is to become.
    draft: Option<(File, PathBuf)>,
    is_closed: bool,
}

impl Output {
    pub fn standard() -> Self {
        Self::new(io::stdout(), "to standard output")
    }

    fn to(path: &Path) -> Result<Self> {
        let name = &path.display().to_string();
        let output = Destination::of(path).and_then(|destination| {
            Ok(match destination {
                Destination::Stdout => Self::standard(),
                Destination::Stderr => Self::new(io::stderr(), "to standard error"),
                Destination::Stream(path) => {
                    Self::new(File::options().append(true).open(path)?, name)
                }
                Destination::File(target) => {
                    let draft = draft_for(&target)?;
                    Self { draft: Some((draft.try_clone()?, target)), ..Self::new(draft, name) }
                }
            })
        });
        output.with_context(|| format!("cannot write {name}"))
    }

    fn new(writer: impl Write + 'static, name: &str) -> Self {
        let writer = BufWriter::new(Box::new(writer) as Box<dyn Write>);
        Self { writer, name: name.to_owned(), draft: None, is_closed: false }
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

    /// Puts the file in place. The result goes to standard output instead if that fails, or if the
    /// run failed and the file already exists.
    pub fn finish(self, has_succeeded: bool) -> Result<()> {
        let Some((mut draft, target)) = self.draft else { return Ok(()) };
        let replaced = (has_succeeded || !target.exists()).then(|| replace(&target, &mut draft));
        if !matches!(replaced, Some(Ok(()))) {
            Self::standard()
                .write(|out| draft.rewind().and_then(|()| io::copy(&mut draft, out)).map(drop))?;
        }
        let Some(replaced) = replaced else {
            tell(format_args!("note: {} is left as it was", self.name));
            return Ok(());
        };
        replaced.with_context(|| {
            format!("cannot write {}, so the result went to standard output", self.name)
        })
    }

    /// Discards the output for a file. A stream keeps what was already written.
    pub fn abandon(self) {
        if self.draft.is_some() {
            tell(format_args!("note: nothing was written to {}", self.name));
        }
    }
}
