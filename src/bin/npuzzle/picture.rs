//! The files that options such as `--svg` and `--plot` write beside the result.

use std::path::{self, Path, PathBuf};

use anyhow::{Result, ensure};

use crate::input::Source;
use crate::output::{Output, OutputOption, check_writable};

/// An option, the file that it names, and the extensions of the format it writes.
pub type Picture<'a> = (&'static str, Option<&'a Path>, &'static [&'static str]);

/// Finds out before a long search whether the pictures could be written, and harm no other file.
pub fn check(pictures: &[Picture], source: &Source, output: &OutputOption) -> Result<()> {
    let others = [("the input file", source.path()), ("the file of --output", output.path())];
    let mut taken: Vec<(&str, PathBuf)> =
        others.into_iter().filter_map(|(what, path)| Some((what, resolve(path?)))).collect();
    for &(option, path, extensions) in pictures {
        let Some(path) = path else { continue };
        let resolved = resolve(path);
        for (what, other) in &taken {
            ensure!(resolved != *other, "{option} would overwrite {what}");
        }
        let fits = match path.extension() {
            Some(found) => extensions.iter().any(|known| found.eq_ignore_ascii_case(known)),
            None => path != Path::new("-"),
        };
        ensure!(fits, "{option} writes a .{} file, so name one", extensions[0]);
        check_writable(path)?;
        taken.push(("another picture", resolved));
    }
    Ok(())
}

/// One name for a file, whether it exists yet or not.
fn resolve(path: &Path) -> PathBuf {
    let whole = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let in_real_folder = || Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?));
    whole.canonicalize().ok().or_else(in_real_folder).unwrap_or(whole)
}

pub fn save(path: &Path, text: &str) -> Result<()> {
    let mut file = Output::file(path)?;
    file.write(|out| out.write_all(text.as_bytes()))?;
    file.finish(true)
}
