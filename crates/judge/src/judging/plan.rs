//! From the settings to the programs and the cases of a run. No solver is started.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, ensure};

use crate::problems::Rules;
use crate::process::start::is_executable;
use crate::provenance::{Date, Provenance};
use crate::run::{Header, Limits, Problem, Scoring, Setup, Shard};
use crate::secrets::Secrets;
use crate::settings::Settings;
use crate::steps::build::{Named, Program, Roster};
use crate::steps::find::{self, Case, answer_by_template};
use crate::support::place_of;
use crate::support::template::mentions;

/// What is to be judged.
pub struct Plan {
    pub rules: Rules,
    pub programs: Vec<Program>,
    /// With the true values of its secrets.
    pub setup: Setup,
    pub secrets: Secrets,
}

/// The cases that the settings name, of which nothing is read yet.
pub struct Cases {
    /// Those that `--only` and `--shard` leave.
    pub chosen: Vec<Case>,
    /// How many `--only` leaves.
    pub in_all_shards: usize,
    /// Whether that is fewer than all.
    pub is_picked: bool,
    /// The files of all, chosen or not.
    pub files: Vec<PathBuf>,
    /// Those of them that a solver must not open.
    pub answers: Vec<PathBuf>,
}

impl Plan {
    pub fn new(
        problem: Problem,
        settings: &Settings,
        note: &dyn Fn(String),
    ) -> anyhow::Result<Self> {
        let (rules, secrets) = ((problem.descriptor().rules)(settings)?, settings.secrets());
        let (mut command, each) = (settings.command.clone(), &settings.each);
        let (scoring, launch) =
            (Scoring { check: rules.way, ..settings.scoring() }, settings.launch()?);
        let usual = problem.descriptor().limits(settings.cpu_time_limit.map(|it| it.0));
        let limits = Limits {
            seconds: settings.time_limit.map(|it| it.0).or(usual.seconds),
            memory_mb: settings.memory_limit.map(|it| it.0).or(usual.memory_mb),
            stack_mb: settings.stack_limit.map(|it| it.0).or(usual.stack_mb),
            ..usual
        };
        let is_own = command.is_empty() && each.is_empty();
        if is_own {
            let own = problem.descriptor().own_command(&limits);
            command = own.context("name a solver: -- COMMAND, or --each SOURCE...")?;
        }
        let contest = rules.contest.filter(|_| !is_own);
        let named =
            Named { command: &command, each, is_own, launch: &launch, secrets: &secrets, contest };
        let Roster { programs, files, tool_includes } = Roster::new(named, &rules.tools, note)?;
        let each_is_value = each.iter().any(|name| !Path::new(name).exists());
        let each = programs.iter().filter_map(|program| program.name.clone()).collect();
        let setup = Setup {
            problem,
            command,
            each,
            each_is_value,
            files,
            tool_includes,
            limits,
            scoring,
            launch,
        };
        Ok(Self { rules, programs, setup, secrets })
    }

    pub fn cases(&self, settings: &Settings, note: &dyn Fn(String)) -> anyhow::Result<Cases> {
        let mut cases = self.all_cases(settings, note)?;
        let (mut files, mut answers) = (Vec::new(), Vec::new());
        // The solver `./a.out` is no answer to `a.in`.
        let code = self.programs.iter().flat_map(|program| program.fingerprint.code());
        let solvers = code.map(|(path, _)| path).filter(|path| is_executable(path));
        let solvers: HashSet<_> = solvers.map(place_of).collect();
        for case in &mut cases {
            case.answer_files
                .retain(|file| solvers.is_empty() || !solvers.contains(&place_of(file)));
            let found = || case.answer_files.iter().filter(|file| file.is_file());
            answers.extend(found().filter(|it| self.rules.inputs.hides(case.path(), it)).cloned());
            files.extend(case.path().map(PathBuf::from).into_iter().chain(found().cloned()));
        }
        let all = cases.len();
        if !settings.only.is_empty() {
            cases = find::picked(cases, &settings.only)?;
        }
        let (in_all_shards, shard) = (cases.len(), settings.shard.unwrap_or(Shard::WHOLE));
        let chosen = shard.take(cases).collect();
        Ok(Cases { chosen, in_all_shards, is_picked: in_all_shards < all, files, answers })
    }

    fn all_cases(&self, settings: &Settings, note: &dyn Fn(String)) -> anyhow::Result<Vec<Case>> {
        let (inputs, template) = (&self.rules.inputs, settings.answers.as_deref());
        if !settings.cases.is_empty() {
            return find::find(&settings.cases, template, note);
        } else if !self.setup.problem.heeds("seeds") {
            return Ok(inputs.suite());
        }
        ensure!(
            inputs.takes_seeds() || mentions(&settings.command, "{seed}"),
            "name the cases: --cases PATH, --generator COMMAND, or {{seed}} in the solver's command or the interactor's"
        );
        let seeds = settings.seeds.clone().map_or(Vec::from_iter(1..=100), |it| it.0);
        let mut cases = Vec::from_iter(seeds.into_iter().map(Case::of_seed));
        for case in &mut cases {
            case.answer_files = Vec::from_iter(template.map(|it| answer_by_template(it, case)));
        }
        Ok(cases)
    }

    /// As it may be stored and shown.
    pub fn header(&self, settings: &Settings, cases: &Cases, code: Provenance) -> Header {
        let (date, shard) = (Some(Date(SystemTime::now())), settings.shard.unwrap_or(Shard::WHOLE));
        self.secrets.marked(Header {
            setup: self.setup.clone(),
            shard,
            cases: cases.chosen.len(),
            all_cases: (shard.count > 1).then_some(cases.in_all_shards),
            bivalent: env!("CARGO_PKG_VERSION").to_owned(),
            case_paths: settings.cases.iter().map(|path| path.display().to_string()).collect(),
            picked: cases.is_picked,
            fail_fast: settings.fail_fast,
            tool_seconds: settings.tool_time_limit.map(|it| it.0),
            provenance: Provenance { date, note: settings.note.clone(), ..code },
        })
    }
}
