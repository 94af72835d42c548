//! The summary for scripts, which `docs/judging.md` describes.

use bivalent_judge::run::has_passed;
use bivalent_judge::run_file::Unjudged;
use bivalent_report::{Against, Report};
use serde_json::json;

use super::standing::{Standing, repeat, unjudged};
use crate::report::records_of;

const VERSION: u32 = 1;

pub fn text(standing: &Standing) -> anyhow::Result<String> {
    let records = records_of(standing.header.setup.problem);
    let report = Report::new(&Vec::from_iter(&standing.runs), &records, Against::Best, &[])?;
    let mut programs = Vec::new();
    for ((run, figures), relative) in
        standing.runs.iter().zip(&report.runs).zip(&standing.relatives)
    {
        let shrunk = standing.shrunk.iter().find(|it| it.result.program == run.program);
        let mut program = serde_json::to_value(&figures.tally)?;
        program["program"] = json!(run.program);
        program["passed"] = json!(has_passed(run.results.values()));
        program["relative"] = json!((relative.cases > 0).then_some(relative));
        program["results"] =
            json!(Vec::from_iter(run.results.values().filter(|it| it.has_verdict())));
        program["unjudged"] = json!(Vec::from_iter(unjudged(run).map(Unjudged::from)));
        program["repeat"] = json!(repeat(run));
        program["shrunk"] = json!(shrunk.map(|shrunk| shrunk.path.to_string_lossy()));
        programs.push(program);
    }
    let mut summary = json!({
        "version": VERSION,
        "problem": standing.header.setup.problem,
        "run_file": standing.path.as_ref().map(|path| path.to_string_lossy()),
        "check": standing.header.setup.scoring.check,
        "reused": standing.reused,
        "notes": Vec::from_iter(standing.notes.iter().chain(&report.notes)),
    });
    summary["programs"] = programs.into();
    Ok(ascii(&summary.to_string()) + "\n")
}

/// The same JSON, which can steer no terminal and is read rightly in any encoding.
fn ascii(json: &str) -> String {
    let mut ascii = String::with_capacity(json.len());
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..0x7f) => ascii.push(byte.into()),
            _ => ascii += &format!("\\u{unit:04x}"),
        }
    }
    ascii
}
