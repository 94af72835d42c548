//! Runs the examples of the README, of `docs/` and of every `--help`, and follows the links.
//!
//! In a block marked `sh` or `console`, each command that begins with one of [`PROGRAMS`] must
//! succeed, and in a `console` block it must print the lines below it. A block under the comment
//! `<!-- not run: REASON -->` is passed over. `desk.sh` supplies the files that examples name.

#![cfg(target_os = "linux")]

mod links;

use std::path::Path;
use std::{env, fs};

use assert_cmd::Command;
use tempfile::TempDir;

const BIVALENT: &str = env!("CARGO_BIN_EXE_bivalent");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Other commands build, install or benchmark.
const PROGRAMS: [&str; 4] = ["bivalent ", "./", "printf ", "source "];

struct Example {
    command: String,
    output: Option<String>,
}

fn examples_of_page(page: &str) -> Vec<Example> {
    let page = page.replace("\\\n", "");
    let parts: Vec<_> = page.split("```").collect();
    let mut examples = Vec::new();
    for pair in parts.chunks_exact(2) {
        let (prose, (language, block)) = (pair[0], pair[1].split_once('\n').unwrap());
        if prose.trim_end().lines().last().is_some_and(|line| line.starts_with("<!-- not run: ")) {
            continue;
        }
        match language {
            "sh" => examples.extend(block.lines().map(unchecked)),
            "console" => examples.extend(format!("\n{block}").split("\n$ ").skip(1).map(checked)),
            _ => {}
        }
    }
    examples.retain(|example| PROGRAMS.iter().any(|name| example.command.starts_with(name)));
    examples
}

fn unchecked(line: &str) -> Example {
    Example { command: line.trim().to_owned(), output: None }
}

fn checked(lines: &str) -> Example {
    let (command, output) = lines.split_once('\n').unwrap_or((lines, ""));
    Example { command: command.to_owned(), output: Some(output.to_owned()) }
}

/// The examples in the help of a command, and of all the commands under it.
fn examples_of_help(words: &[&str]) -> Vec<Vec<Example>> {
    let ended = Command::new(BIVALENT).args(words).arg("--help").assert().success();
    let help = str::from_utf8(&ended.get_output().stdout).unwrap();
    let section = |heading: &'static str| {
        let lines = help.lines().skip_while(move |line| !line.starts_with(heading));
        lines.skip(1).take_while(|line| !line.is_empty())
    };
    let mut groups = vec![Vec::from_iter(section("Example").map(unchecked))];
    assert!(!groups[0].is_empty(), "the help of {words:?} has no example");
    for name in section("Commands:").filter_map(|line| line.split_whitespace().next()) {
        if name != "help" {
            groups.extend(examples_of_help(&[words, &[name]].concat()));
        }
    }
    groups
}

fn bash(desk: &TempDir) -> Command {
    let mut bash = Command::new("bash");
    let path = format!("{}/bin:{}", desk.path().display(), env::var("PATH").unwrap());
    bash.current_dir(desk).env("HOME", desk.path()).env("PATH", path).env("BIVALENT", BIVALENT);
    bash.args(["-o", "pipefail"]);
    bash
}

/// Runs the examples in order, in a new folder.
fn run(examples: &[Example]) {
    let desk = tempfile::tempdir().unwrap();
    bash(&desk).arg(Path::new(ROOT).join("tests/manual/desk.sh")).assert().success();
    for Example { command, output } in examples {
        let ended = bash(&desk).arg("-c").arg(format!("exec 2>&1; {command}")).output().unwrap();
        let printed = String::from_utf8_lossy(&ended.stdout);
        match output {
            // What it prints may be a refusal.
            Some(output) if !output.is_empty() => {
                assert_eq!(printed.trim_end(), output.trim_end(), "{command}");
            }
            _ => assert!(ended.status.success(), "{command}\n{printed}"),
        }
    }
}

fn pages() -> Vec<(std::path::PathBuf, String)> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
    let paths = docs.map(|entry| entry.unwrap().path()).chain([Path::new(ROOT).join("README.md")]);
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn the_manuals_examples_run() {
    let groups = Vec::from_iter(pages().iter().map(|(_, page)| examples_of_page(page)));
    assert!(groups.iter().flatten().filter(|example| example.output.is_some()).count() >= 8);
    groups.iter().filter(|group| !group.is_empty()).for_each(|group| run(group));
}

#[test]
fn every_help_has_examples_that_run() {
    let groups = examples_of_help(&[]);
    assert!(groups.len() >= 18);
    groups.iter().for_each(|group| run(group));
}

#[test]
fn completions_offer_the_public_commands() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let ended = Command::new(BIVALENT).args(["completions", shell]).assert().success();
        let script = String::from_utf8_lossy(&ended.get_output().stdout);
        assert!(script.contains("effort") && script.contains("fail-fast"), "{shell}");
        assert!(!script.contains(bivalent_judge::process::WARDEN_SUBCOMMAND), "{shell}");
    }
    let command = "source <(bivalent completions bash); COMP_WORDS=(bivalent knights solve --ef); \
        COMP_CWORD=3; _bivalent bivalent --ef solve; echo $COMPREPLY";
    run(&[checked(&format!("{command}\n--effort"))]);
}
