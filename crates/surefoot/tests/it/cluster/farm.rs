//! A project with a database, a bucket prefix and a task queue of its own, and workers that have no files.

use std::fs::File;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use surefoot_testkit::Site;
use tokio::process::{Child, Command};

use super::shop::{Shop, scenario};
use crate::processes::until;
use crate::project::{Project, Ran};
use crate::serve::Served;

pub const LOST_AFTER_SECONDS: u64 = 5;

pub struct Farm {
    pub project: Project,
    pub shop: Shop,
    variables: Vec<(&'static str, String)>,
}

/// Killed when it is dropped.
pub struct Worker {
    pub child: Child,
    pub place: Project,
}

/// Runs `scripts/cluster-servers`, and gives what it printed.
pub async fn servers(arguments: &[&str]) -> String {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/cluster-servers");
    Ran::of(Command::new(script).args(arguments)).await.exited(0).stdout.trim().to_owned()
}

/// Runs Temporal's own command, and gives what it printed.
pub async fn temporal(arguments: &[&str]) -> String {
    let address = ["--address", &of_servers("SUREFOOT_TEMPORAL_ADDRESS")];
    Ran::of(Command::new("temporal").args(arguments).args(address)).await.exited(0).stdout
}

fn of_servers(variable: &str) -> String {
    let is_set = std::env::var_os("SUREFOOT_TEST_SERVERS").is_some();
    assert!(is_set, "these tests need the servers that scripts/test-cluster starts");
    std::env::var(variable).unwrap()
}

pub fn send(child: &Child, signal: Signal) {
    kill_process(Pid::from_raw(child.id().unwrap() as i32).unwrap(), signal).unwrap();
}

pub async fn ended(child: Child) -> Ran {
    let ending =
        tokio::time::timeout(std::time::Duration::from_secs(600), child.wait_with_output());
    ending.await.expect("the command ends").unwrap().into()
}

impl Farm {
    /// `suite` has a Scenario for each of `names`.
    pub async fn new(names: &[&str]) -> Self {
        Self::on(Site::new(), names).await
    }

    pub async fn on(site: Site, names: &[&str]) -> Self {
        let shop = Shop::open(site).await;
        let add = |project: Project, name: &&str| {
            project.with(&format!("suite/{name}.yaml"), &scenario(name))
        };
        let project = names.iter().fold(Project::on(shop.server.url("/")), add);
        let own = project.path("").file_name().unwrap().to_str().unwrap().replace('.', "");
        let variables = vec![
            ("SUREFOOT_TEMPORAL_ADDRESS", of_servers("SUREFOOT_TEMPORAL_ADDRESS")),
            ("SUREFOOT_BUCKET_ENDPOINT", of_servers("SUREFOOT_BUCKET_ENDPOINT")),
            ("SUREFOOT_DATABASE_URL", servers(&["database", &own]).await),
            ("SUREFOOT_BUCKET", format!("s3://surefoot/{own}")),
            ("SUREFOOT_TEMPORAL_TASK_QUEUE", own),
            ("SUREFOOT_LOST_AFTER", format!("{LOST_AFTER_SECONDS}s")),
        ];
        Self { project, shop, variables }
    }

    pub fn with(self, name: &str, content: &str) -> Self {
        Self { project: self.project.with(name, content), ..self }
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.project.command(arguments);
        command.args(["--cluster", "--json"]).envs(self.variables.clone());
        command
    }

    pub async fn run(&self, arguments: &[&str]) -> Ran {
        ended(self.start(arguments)).await
    }

    pub fn start(&self, arguments: &[&str]) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    pub async fn serve(&self) -> Served {
        let mut command = self.project.command(&["serve", "--cluster", "--port", "0"]);
        Served::of(command.envs(self.variables.clone())).await
    }

    pub async fn sql(&self, statement: &str) {
        let (_, url) = self.variables.iter().find(|it| it.0 == "SUREFOOT_DATABASE_URL").unwrap();
        Ran::of(Command::new("psql").args([url, "--command", statement])).await.exited(0);
    }

    pub async fn last_run(&self) -> Value {
        self.run(&["runs", "list"]).await.exited(0).json()["runs"][0].clone()
    }

    pub async fn worker(&self, slots: usize) -> Worker {
        self.worker_in(Project::new(), &["--slots", &slots.to_string()], &[]).await
    }

    pub async fn worker_in(
        &self,
        place: Project,
        flags: &[&str],
        variables: &[(&str, &str)],
    ) -> Worker {
        let mut command = place.command(&[&["worker"], flags].concat());
        command.envs(self.variables.clone()).envs(variables.iter().copied());
        // A killed worker can't remove its browser's profile.
        command.env("TMPDIR", place.path("")).stderr(File::create(place.path("log")).unwrap());
        let worker = Worker { child: command.spawn().unwrap(), place };
        worker.until_logged("\n").await;
        assert!(worker.log().contains("ready: "), "{}", worker.log());
        worker
    }
}

impl Worker {
    pub fn log(&self) -> String {
        self.place.read("log")
    }

    pub fn has_begun(&self, name: &str) -> bool {
        self.log().contains(&format!(" note {name}\n"))
    }

    pub async fn until_logged(&self, text: &str) {
        until(&format!("the worker logs {text:?}"), || self.log().contains(text)).await;
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the log of a worker:\n{}", self.log());
        }
    }
}
