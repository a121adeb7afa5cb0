//! `surefoot eval`

mod fit;
mod tables;

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Subcommand, ValueEnum};
use surefoot_eval::{
    Campaign, EvalError, Form, Program, Protocol, Selection, Split, Suite, Variant,
};
use surefoot_service::job::short_id;
use surefoot_service::settings::Layer;
use surefoot_service::{ServiceError, Settings};

use super::Ending;
use crate::cli::Global;
use crate::failure::Failure;
use crate::output::Output;
use crate::output::style::{counted, inert_line};

#[derive(Debug, Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Eval {
    #[command(subcommand)]
    other: Option<Other>,
    /// A folder with a suite.toml; or a script, if the session was opened with --allow-eval
    #[arg(required = true, value_name = "SUITE|SCRIPT", allow_negative_numbers = true)]
    subject: Option<String>,
    /// Run the variants of this comparison of the suite, and its first again as a control
    #[arg(long, value_name = "NAME")]
    compare: Option<String>,
    /// Which tasks to run. Of the holdout, only totals are reported
    #[arg(long, value_enum, value_delimiter = ',', default_value = "development,holdout")]
    split: Vec<SplitFlag>,
    /// How each task is put to the agent
    #[arg(long, value_enum, value_delimiter = ',', default_value = "steps,goal")]
    form: Vec<FormFlag>,
    /// Only these development tasks, sites or categories; `*` stands for anything
    #[arg(long, value_delimiter = ',', value_name = "NAME[,NAME…]")]
    task: Vec<String>,
    /// How often each variant attempts each task
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroU32,
    /// How many attempts run at once, each with a browser of its own
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Where the protocol, the attempts and the reports go [default: a new folder in the home]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Go on with the evaluation in --out
    #[arg(long, requires = "out")]
    resume: bool,
}

#[derive(Debug, Subcommand)]
enum Other {
    /// Fit the local decider's weights to verified runs, or to labelled pages
    Fit(fit::Fit),
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum SplitFlag {
    Development,
    Holdout,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum FormFlag {
    Steps,
    Goal,
}

impl Eval {
    pub async fn execute(self, global: &Global, output: Output) -> Ending {
        if let Some(Other::Fit(command)) = self.other {
            return command.execute(global, output).await;
        }
        let subject = self.subject.clone().unwrap_or_default();
        if !Suite::is_in(subject.as_ref()) {
            if global.sessions.session.is_some() {
                return super::sessions::run_script(subject, global, output).await;
            }
            let cause = format!("{subject:?} is not a folder with a suite.toml");
            let fix = "name one; or, to run a script, name its session, as in `--session default`";
            return Err(ServiceError::usage(cause, fix).into());
        }
        let settings = Settings::load(Layer { jobs: self.jobs, ..Layer::default() })?;
        let executable = std::env::current_exe()
            .map_err(|source| Failure::Machine { attempted: "find this program", source })?;
        // Attempts run in folders of their own, where a relative path would lead elsewhere.
        let browser = settings.launch.executable.clone();
        let browser = browser.map(|it| it.canonicalize().unwrap_or(it));
        let program = Program { executable, browser };
        let suite = Suite::load(subject.as_ref())?;
        let protocol = Protocol::new(&suite, self.selection(&suite, global.flags())?, &program)?;
        let folder = match self.out {
            Some(folder) => folder,
            None => settings.home.folder("evals")?.join(short_id()),
        };
        let open = if self.resume { Campaign::resume } else { Campaign::begin };
        let campaign = open(suite, protocol, folder)?;

        let shown_folder = inert_line(&campaign.folder().to_string_lossy());
        let (total, mut finished) = (campaign.protocol().attempts(), campaign.attempts().len());
        output
            .note(&format!("{} to make, in {shown_folder}", counted(total - finished, "attempt")));
        let running = campaign.run(&program, settings.jobs, |attempt| {
            finished += 1;
            output.note(&format!("{finished:>4}/{total} {}", tables::progress(attempt)));
        });
        let was_interrupted = tokio::select! {
            ended = running => ended.map(|()| false)?,
            _ = tokio::signal::ctrl_c() => true,
        };

        let summary = campaign.report()?;
        output.say(&tables::summary(&summary));
        output.say(&format!("Report: {shown_folder}/index.html"));
        output.document(&summary);
        if was_interrupted {
            output.note(&format!("Interrupted. To go on, add: --out {shown_folder} --resume"));
            return Ok(ExitCode::from(Failure::CTRL_C));
        }
        Ok(if summary.has_false_pass() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    fn selection(&self, suite: &Suite, flags: Layer) -> Result<Selection, EvalError> {
        let Layer { decider, model, profile, runner, .. } = flags;
        let mut variants = match &self.compare {
            Some(name) => suite.comparison(name)?,
            None => {
                let name = decider.clone().unwrap_or_else(|| "local".to_owned());
                let name = name.replace(|c: char| !c.is_alphanumeric(), "-");
                vec![Variant { name, ..Variant::default() }]
            }
        };
        for variant in &mut variants {
            variant.decider = decider.clone().or(variant.decider.take());
            variant.model = model.clone().or(variant.model.take());
            variant.profile = profile.map(|it| it.as_str().to_owned()).or(variant.profile.take());
            variant.runner = runner.map(|it| it.as_str().to_owned()).or(variant.runner.take());
        }
        let split = |flag: &SplitFlag| match flag {
            SplitFlag::Development => Split::Development,
            SplitFlag::Holdout => Split::Holdout,
        };
        let form = |flag: &FormFlag| match flag {
            FormFlag::Steps => Form::Steps,
            FormFlag::Goal => Form::Goal,
        };
        Ok(Selection {
            splits: self.split.iter().map(split).collect(),
            tasks: self.task.clone(),
            forms: self.form.iter().map(form).collect(),
            variants,
            repeats: self.repeat,
        })
    }
}

impl From<EvalError> for Failure {
    fn from(error: EvalError) -> Self {
        match error {
            EvalError::Usage { cause, fix } => ServiceError::usage(cause, fix).into(),
            unrunnable @ EvalError::Unrunnable { .. } => Self::Usage(unrunnable.to_string()),
            other => Self::Machine { attempted: "evaluate", source: std::io::Error::other(other) },
        }
    }
}
