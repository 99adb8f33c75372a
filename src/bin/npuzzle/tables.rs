//! `npuzzle tables`.

use std::io::{self, Write};

use anyhow::Result;
use bytesize::ByteSize;
use statewalk::npuzzle::{Partition, TableError, TableFile};

use crate::Exit;
use crate::goal::{GoalOption, Size};
use crate::output::{Output, tell};
use crate::progress::Display;
use crate::resources::{CacheOption, Resources};
use crate::signals::cancel_on_signal;
use crate::solver::table_builder;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Build and save the tables for a goal, so that no search has to wait for them
    Build(Build),
    /// List the saved tables
    List(CacheOption),
    /// Remove the saved tables, and no other file
    Clear(CacheOption),
}

#[derive(clap::Args)]
struct Build {
    /// The side, such as 4, or rows and columns, such as 3x5; 25 cells at most
    #[arg(long)]
    size: Option<Size>,
    #[command(flatten)]
    goal: GoalOption,
    /// Which tiles share a table, such as 1-7/8-15 [default: the standard partition]
    #[arg(long, value_name = "GROUPS")]
    partition: Option<Partition>,
    #[command(flatten)]
    resources: Resources,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let (cache, files, verb) = match &arguments.action {
        Action::Build(arguments) => return build(arguments),
        Action::List(option) => option.cache().map(|cache| (cache.clone(), cache.list(), ""))?,
        Action::Clear(option) => {
            option.cache().map(|cache| (cache.clone(), cache.clear(), "removed "))?
        }
    };
    let files = files?;
    Output::standard().write(|out| {
        write_files(&files, out)?;
        let bytes = ByteSize(files.iter().map(|file| file.bytes).sum());
        let (count, plural) = (files.len(), if files.len() == 1 { "" } else { "s" });
        writeln!(out, "{verb}{count} table{plural}, {bytes}, in {}", cache.folder().display())
    })?;
    Ok(Exit::Success)
}

fn write_files(files: &[TableFile], out: &mut dyn Write) -> io::Result<()> {
    files.iter().try_for_each(|file| {
        let name = file.path.file_name().unwrap_or_default().display();
        writeln!(out, "{:>10}  {name}  {}", ByteSize(file.bytes).to_string(), file.description)
    })
}

fn build(Build { size, goal, partition, resources }: &Build) -> Result<Exit> {
    let goal = goal.read(resources.memory())?.board_sized(*size)?;
    let cache = resources.cache.cache()?;
    let display = Display::search();
    let cancel = cancel_on_signal();
    let builder =
        table_builder(&goal, partition.as_ref(), resources, resources.limits(&cancel), &display);
    let built = builder.cache(cache.clone()).build();
    drop(display);
    let tables = match built {
        Err(error @ TableError::Stopped(_)) => {
            tell(error);
            return Ok(Exit::Stopped);
        }
        built => built?,
    };
    let (partition, bytes) = (tables.partition(), ByteSize(tables.bytes()));
    let folder = cache.folder().display();
    Output::standard()
        .write(|out| writeln!(out, "tables for {partition}, {bytes}, are in {folder}"))?;
    Ok(Exit::Success)
}
