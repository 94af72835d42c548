//! The conventions of testlib's checkers, which both `check` commands follow.

use std::env;
use std::ffi::OsString;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use bivalent_files::{Guard, Kind};

use crate::arguments::open;
use crate::console::{self, printable};

/// The exit status when the check itself could not run, bad arguments included.
pub const FAILED: u8 = Verdict::Failed as u8;

/// It is testlib's to the byte. The text after it is ASCII, so its encoding is true.
const XML_HEADING: &str = "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = ";

/// A glob such as `out/*.txt` can put any file in REPORT's place.
const REPORT: Kind = Kind { name: "a checker's report", begins: is_report };

fn is_report(head: &[u8]) -> bool {
    let text = String::from_utf8_lossy(head);
    let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
    let has_label = [XML_HEADING, "Accepted: ", "Wrong answer: ", "Wrong format: ", "error: "]
        .iter()
        .any(|label| first.starts_with(label));
    match first.trim_end().strip_prefix("Score = ").map(str::parse) {
        // Only this result has reasons below it. More scores would be somebody's list.
        Some(Ok(-1_i64)) => !rest.contains("Score = "),
        score => (has_label || matches!(score, Some(Ok(_)))) && rest.trim().is_empty(),
    }
}

#[derive(Clone, Copy)]
pub enum Verdict {
    Accepted = 0,
    WrongAnswer = 1,
    WrongFormat = 2,
    Failed = 3,
}

impl Verdict {
    /// How its line on standard error begins.
    fn words(self) -> &'static str {
        match self {
            Self::Accepted => "ok",
            Self::WrongAnswer => "wrong answer",
            Self::WrongFormat => "wrong output format",
            Self::Failed => "FAIL",
        }
    }

    /// Its name in an XML report.
    fn outcome(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::WrongAnswer => "wrong-answer",
            Self::WrongFormat => "presentation-error",
            Self::Failed => "fail",
        }
    }
}

/// What a check found.
pub struct Finding {
    pub verdict: Verdict,
    /// Begins the result line, unless testlib's name for the verdict does.
    pub label: &'static str,
    pub summary: String,
    pub reasons: Vec<String>,
}

/// The arguments that follow the input, the output and the answer.
#[derive(clap::Args)]
pub struct Reporting {
    /// Also write the verdict and its reasons to this file
    report: Option<PathBuf>,
    /// Write REPORT as testlib's XML. It may be spelled -appes or -APPES
    #[arg(long, requires = "report")]
    appes: bool,
    /// Ignored: testlib's name for the set of tests
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    testset: Vec<OsString>,
    /// Ignored: testlib's name for the group of tests
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    group: Vec<OsString>,
}

/// Whether the command line names a checker. It must be known even when the arguments do not parse.
pub fn is_invoked() -> bool {
    env::args_os().nth(2).is_some_and(|word| word == "check")
}

/// The command line, with the second dash that clap needs before a checker's `-appes`.
pub fn command_line() -> Vec<OsString> {
    // On Windows no shell expands `*.txt`.
    let mut words: Vec<_> = wild::args_os().collect();
    for word in words.iter_mut().take_while(|word| *word != "--") {
        if (word == "-appes" || word == "-APPES") && is_invoked() {
            *word = "--appes".into();
        }
    }
    words
}

/// Opens a solver's output. None if it wrote none, which is its fault and no failure of the check.
pub fn open_output(path: &Path) -> anyhow::Result<Option<Box<dyn Read + Send>>> {
    let is_missing = |cause: &io::Error| cause.kind() == ErrorKind::NotFound;
    match open(path) {
        Err(error) if error.downcast_ref().is_some_and(is_missing) => Ok(None),
        opened => opened.map(Some),
    }
}

pub fn missing_output(path: &Path) -> String {
    format!("there is no file {}", path.display())
}

impl Reporting {
    /// Runs a check, and tells its finding. An error goes into the report too: none is left stale.
    pub fn conclude(
        &self,
        inputs: impl IntoIterator<Item: AsRef<Path>>,
        has_answer: bool,
        check: impl FnOnce() -> anyhow::Result<Finding>,
    ) -> anyhow::Result<ExitCode> {
        let report = self.report.as_ref().map(|path| Guard::reading(inputs).named(path, REPORT));
        let report = report.transpose()?;
        // A judging system always names an answer. Without a report, it reads standard error.
        let announce = |verdict: Verdict, summary: &str| {
            if has_answer && report.is_none() {
                console::note(format_args!("{} {summary}", verdict.words()));
            }
        };
        let write = |verdict, lines: &[String]| match &report {
            Some(file) => file.write(self.report_text(verdict, lines)),
            None => Ok(()),
        };
        let concluded = check().and_then(|Finding { verdict, label, summary, reasons }| {
            let result = printable(&format!("{label}{summary}"));
            write(verdict, &[std::slice::from_ref(&result), &reasons].concat())?;
            announce(verdict, &summary);
            reasons.iter().for_each(console::note);
            match console::print(format_args!("{result}\n")) {
                // A reader that has gone must not turn a rejection into a success.
                Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
                _ => Ok(ExitCode::from(verdict as u8)),
            }
        });
        concluded.or_else(|error| {
            announce(Verdict::Failed, "the check could not run");
            let line = format!("error: {error:#}");
            console::note(&line);
            // The first error is the one to show, and may be this very one.
            let _ = write(Verdict::Failed, &[line]);
            Ok(ExitCode::from(FAILED))
        })
    }

    fn report_text(&self, verdict: Verdict, lines: &[String]) -> String {
        let lines: Vec<_> = lines.iter().map(|line| printable(line)).collect();
        if !self.appes {
            return lines.join("\n") + "\n";
        }
        let (outcome, text) = (verdict.outcome(), ascii_xml(&lines.join("; ")));
        format!("{XML_HEADING}\"{outcome}\">{text}</result>\n")
    }
}

fn ascii_xml(text: &str) -> String {
    let escaped = |letter| match letter {
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '"' => "&quot;".to_owned(),
        ' '..='~' => letter.to_string(),
        // XML has no way to write these two.
        '\u{fffe}' | '\u{ffff}' => letter.escape_unicode().to_string(),
        _ => format!("&#{};", u32::from(letter)),
    };
    text.chars().map(escaped).collect()
}
