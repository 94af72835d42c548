//! The whole machine, less some files.
//!
//! Bubblewrap makes the namespaces once, and every solver of the run is started in them. So a case
//! costs the same however many files are hidden, and its processes are those that it would have had.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};

use super::bubblewrap::executable;
use crate::process::{Ending, Task, Warden};
use crate::support::path_of_open;

/// It keeps the namespaces alive.
pub struct Hiding([File; 2]);

impl Hiding {
    /// An error says why the files cannot be hidden here.
    pub fn new(files: &[PathBuf], warden: &mut Warden) -> anyhow::Result<Self> {
        let bwrap = executable()?;
        // Root keeps its power over other users' files only without a user namespace.
        let made = Self::made(&bwrap, &[]).or_else(|_| Self::made(&bwrap, &["--unshare-user"]));
        let hiding = made.context("it needs a system that allows user namespaces")?;
        // Where a solver could have written to the current folder, it must still be able to.
        let trial = if tempfile::tempfile_in(".").is_ok() { "test -w ." } else { "true" };
        let outcome = warden.run(&Task {
            command: ["/bin/sh", "-c", trial].map(Into::into).into(),
            namespaces: Some(hiding.namespaces()),
            files_to_hide: files.iter().map(Into::into).collect(),
            ..Task::default()
        })?;
        ensure!(outcome.ending == Ending::Answered, "a solver could not write in this folder");
        Ok(hiding)
    }

    fn made(bwrap: &Path, flags: &[&str]) -> anyhow::Result<Self> {
        let mut command = Command::new(bwrap);
        command.args(flags).args(["--dev-bind", "/", "/", "/bin/sh", "-c", "echo $$; read end"]);
        let mut shell =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let open = |said| {
            let process: u32 = BufReader::new(said).lines().next()?.ok()?.parse().ok()?;
            let path = |kind| format!("/proc/{process}/ns/{kind}");
            // In our own namespace, the files would be hidden from everyone.
            let is_new =
                fs::read_link(path("mnt")).ok()? != fs::read_link("/proc/self/ns/mnt").ok()?;
            is_new.then_some(Self([File::open(path("user")).ok()?, File::open(path("mnt")).ok()?]))
        };
        let hiding = shell.stdout.take().and_then(open);
        // Waiting closes its input first.
        shell.wait()?;
        hiding.context("bubblewrap failed")
    }

    /// What a task needs to be started there.
    pub fn namespaces(&self) -> [OsString; 2] {
        self.0.each_ref().map(|file| path_of_open(file).into())
    }
}
