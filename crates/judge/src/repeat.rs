//! The shell command that judges one case of a stored run again.

use std::path::Path;

use clap::ValueEnum;

use crate::run::{CaseName, Direction, Header, Judged, Setup, Way};
use crate::secrets::quoted_with_variables;
pub use crate::steps::build::filled_command;
use crate::steps::build::is_source;
use crate::support::command::has_code_suffix;
pub use crate::support::shell::quoted;

/// Where the command keeps the case's files.
pub const KEEP_FOLDER: &str = "failure";

/// A command for the folder that the run was made in. `executable` is its first word, and `code`
/// the folder in which the program's code is kept.
pub fn command(executable: &str, header: &Header, result: &Judged, code: Option<&str>) -> String {
    let (case, program) = (&result.case, result.program.as_deref());
    let Setup { problem, command, each_is_value, limits, scoring, launch, .. } = &header.setup;
    let mut words =
        CommandLine(vec![executable.to_owned(), "judge".to_owned(), problem.to_string()]);
    match case {
        CaseName::Seed(seed) => words.flag("--seeds", [seed]),
        CaseName::File(name) => {
            words.flag("--cases", &header.case_paths);
            words.flag("--only", [name]);
        }
    }
    words.flag("--generator", &scoring.generator);
    words.flag("--answers", &scoring.answers);
    words.flag("--protocol", scoring.protocol.and_then(name_of));
    words.switch(
        "--own-score",
        scoring.check == Some(Way::OwnScore) && scoring.score_pattern.is_none(),
    );
    words.flag("--checker", &scoring.checker);
    words.flag("--interactor", &scoring.interactor);
    words.flag("--reference", &scoring.reference);
    words.flag("--score-pattern", &scoring.score_pattern);
    words.flag("--tolerance", scoring.tolerance);
    words.flag("--tool-time-limit", header.tool_seconds);
    words.switch("--minimize", scoring.direction == Direction::Minimize);
    words.switch("--allow-zero", scoring.allow_zero);
    words.switch("--b1", scoring.b1);

    let usual = problem.descriptor().limits(limits.cpu_seconds);
    words.flag("--cpu-time-limit", limits.cpu_seconds);
    words.flag("--time-limit", limits.seconds.filter(|_| limits.seconds != usual.seconds));
    words.flag("--memory-limit", limits.memory_mb.filter(|_| limits.memory_mb != usual.memory_mb));
    words.flag("--stack-limit", limits.stack_mb.filter(|_| limits.stack_mb != usual.stack_mb));
    words.switch("--isolate", launch.isolate);
    words.switch("--show-answers", launch.show_answers);
    words.flag("--prepare", &launch.prepare);
    words.flag("--entry", launch.entry.and_then(name_of));
    words.flag("--input-file", &launch.input_files);
    words.flag("--output-file", &launch.output_files);
    for (name, commands) in [("--build", &launch.build), ("--run", &launch.run)] {
        words.flag(name, commands.iter().map(|(suffix, command)| format!("{suffix}={command}")));
    }
    words.flag("--keep", [KEEP_FOLDER]);
    words.flag("--code", code);

    // Only `--each` builds a source, and makes a file of data a part of the code.
    let needs_each = |name: &&str| {
        let is_data = !has_code_suffix(Path::new(name));
        !each_is_value && code.is_some() && (is_data || is_source(name, command, launch))
    };
    let each = program.filter(|name| command.is_empty() || needs_each(name));
    words.flag("--each", each);
    if !command.is_empty() && Some(command) != problem.descriptor().own_command(limits).as_ref() {
        words.0.push("--".to_owned());
        words.0.extend(match program.filter(|_| each.is_none()) {
            Some(name) => filled_command(command, name, !each_is_value),
            None => command.clone(),
        });
    }
    words.0.iter().map(|word| quoted_with_variables(word)).collect::<Vec<_>>().join(" ")
}

fn name_of(value: impl ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().to_owned())
}

struct CommandLine(Vec<String>);

impl CommandLine {
    /// Gives the flag once for each value.
    fn flag(&mut self, name: &str, values: impl IntoIterator<Item: ToString>) {
        for value in values.into_iter().map(|value| value.to_string()) {
            if value.starts_with('-') {
                self.0.push(format!("{name}={value}"));
            } else {
                self.0.extend([name.to_owned(), value]);
            }
        }
    }

    fn switch(&mut self, name: &str, is_on: bool) {
        self.0.extend(is_on.then(|| name.to_owned()));
    }
}
