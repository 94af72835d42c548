//! A run as standard error shows it while it goes on.

use std::collections::HashMap;
use std::path::Path;
use std::process;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};

use bivalent_judge::judging::Observer;
use bivalent_judge::process::sparing_hangup;
use bivalent_judge::run::{Header, Judged};
use bivalent_report::{BestScores, Relative};
use indicatif::{ProgressBar, ProgressStyle};

use crate::console::{self, printable};

/// The exit status of a shell's command that Ctrl-C has ended. SIGTERM and SIGHUP give it too.
const INTERRUPTED: i32 = 130;

pub struct Terminal {
    bar: ProgressBar,
    best: OnceLock<BestScores>,
    so_far: Mutex<SoFar>,
    has_passed_over: AtomicBool,
}

#[derive(Default)]
struct SoFar {
    failures: usize,
    programs: HashMap<Option<String>, Relative>,
}

impl Terminal {
    pub fn start() -> Self {
        let (best, so_far, has_passed_over) = Default::default();
        Self { bar: ProgressBar::no_length(), best, so_far, has_passed_over }
    }

    /// Clears the bar. Returns the best scores from before the run, if it began.
    pub fn finish(self) -> Option<BestScores> {
        self.bar.finish_and_clear();
        self.best.into_inner()
    }
}

impl Observer for Terminal {
    fn note(&self, text: String) {
        match self.bar.length() {
            Some(_) => self.bar.suspend(|| console::note(text)),
            None => console::note(text),
        }
    }

    fn begin(
        &self,
        run_file: &Path,
        header: &Header,
        done: &[Judged],
        total: usize,
    ) -> anyhow::Result<()> {
        self.best.get_or_init(|| BestScores::beside(run_file, header, &|text| self.note(text)));
        let bar = self.bar.clone();
        bar.set_style(ProgressStyle::with_template("{bar:10} {pos}/{len} {eta} left  {wide_msg}")?);
        bar.set_length(total as u64);
        done.iter().for_each(|result| self.advance(result));
        bar.reset_eta();
        bar.tick();
        let advice =
            format!("Interrupted. To resume, run it again with --out {}", run_file.display());
        // The wardens see us go, and end the solvers.
        let leave = move || {
            bar.finish_and_clear();
            console::note(&advice);
            process::exit(INTERRUPTED);
        };
        Ok(sparing_hangup(|| ctrlc::set_handler(leave))?)
    }

    fn advance(&self, result: &Judged) {
        // The first is told at once, as the tool may fail on every case. The summary lists them all.
        if !result.has_verdict() && !self.has_passed_over.swap(true, Ordering::Relaxed) {
            self.note(format!("error: {}", result.reason.as_deref().unwrap_or_default()));
        }
        let SoFar { failures, programs } = &mut *self.so_far.lock().expect("no holder panics");
        *failures += usize::from(!result.is_accepted());
        let mut parts = Vec::from_iter((*failures > 0).then(|| format!("{failures} failed")));
        // Of many programs, the one that has just ended a case is shown.
        let relative = programs.entry(result.program.clone()).or_default();
        self.best.get().expect("the run has begun").count(relative, result);
        let brief = (relative.cases > 0).then(|| relative.brief());
        let name = result.program.as_deref().filter(|_| programs.len() > 1).map(printable);
        let name = name.map(|name| name + ": ").unwrap_or_default();
        parts.extend(brief.map(|brief| name + &brief));
        self.bar.set_message(if parts.is_empty() { "0 failed".into() } else { parts.join(", ") });
        self.bar.inc(1);
    }
}
