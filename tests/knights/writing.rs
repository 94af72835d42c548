//! What is refused before the work, and what a failed write leaves.

use super::{Desk, assert_refuses, knights};

#[test]
fn a_picture_that_cannot_be_written_is_refused_before_the_board_is_read() {
    for words in ["solve absent --draw lost/a.png", "draw absent -o lost/a.png"] {
        assert_refuses(&mut Desk::with(&[]).knights(words), "cannot write lost/a.png");
    }
}

#[test]
fn a_time_past_a_limit_names_the_limit() {
    for (time, reason) in [
        ("1e30", "up to 1.8e19, the limit"),
        ("inf", "up to 1.8e19, the limit"),
        ("1e-12", "less than 1e-9 seconds, the limit"),
        ("nan", "above 0"),
    ] {
        assert_refuses(&mut knights(&format!("solve --seed 1 --time {time}")), reason);
    }
    knights("solve --seed 1 --time 1.8e19").assert().success();
}

/// A limit on the size of files stands for a full disk.
#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_file_whole() {
    for (words, name) in
        [("draw board -o a.svg", "a.svg"), ("generate --seed 3 --force -o .", "0003.txt")]
    {
        let desk = Desk::with(&[("board", &"P.\n".repeat(200)), (name, "<svg/>")]);
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" knights {words}");
        let mut shell = assert_cmd::Command::new("sh");
        shell.args(["-c", &script, super::BIVALENT]).current_dir(&desk.0);
        assert_refuses(&mut shell, "too large");
        assert_eq!(desk.read(name), "<svg/>");
        assert_eq!(std::fs::read_dir(&desk.0).unwrap().count(), 2);
    }
}

#[cfg(unix)]
#[test]
fn an_output_that_is_also_a_stream_loses_nothing_of_either() {
    let desk = Desk::with(&[]);
    let solve = "solve --seed 1 --effort 1000";
    let placement =
        super::output(&mut desk.knights(&format!("{solve} --certificate p --draw a.svg")));
    let (proof, picture) = (desk.read("p"), desk.read("a.svg"));
    for (flags, expected) in [
        ("--certificate /dev/stdout > out.svg", format!("{placement}{proof}after\n")),
        ("--certificate /dev/stdout >> out.svg", format!("old{placement}{proof}after\n")),
        ("--certificate out.svg > out.svg", format!("{placement}{proof}after\n")),
        ("--certificate /dev/fd/3 > out.svg 3>&1", format!("{placement}{proof}after\n")),
        ("--certificate /dev/stderr 2>> out.svg", format!("old{proof}")),
        ("--certificate /dev/fd/3 3>> out.svg", format!("old{proof}")),
        ("--prove --draw out.svg > out.svg", format!("{placement}{picture}after\n")),
    ] {
        let desk = Desk::with(&[("out.svg", "old")]);
        // What the shell writes next must follow too.
        let (flags, redirection) = flags.split_at(flags.find('>').unwrap() - 1);
        let script = format!("{{ \"$0\" knights {solve} {flags} && echo after; }} {redirection}");
        let mut shell = assert_cmd::Command::new("sh");
        shell.args(["-c", &script, super::BIVALENT]).current_dir(&desk.0).assert().success();
        assert_eq!(desk.read("out.svg"), expected, "{script}");
    }
}
