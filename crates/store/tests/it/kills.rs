//! Processes that are killed while they write. This test binary is its own victim.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use surefoot_domain::event::{Phase, Progress};
use surefoot_domain::report::Status;
use surefoot_store::{RunFilter, Store, artifact_key};

use crate::shelf::{new_run, report};

const TEST: &str = "kills::fifty_kills_lose_no_finished_run_and_corrupt_nothing";
const FOLDER_VARIABLE: &str = "STORE_TO_FILL";
static PICTURE: [u8; 20_000] = [7; 20_000];

/// Says when it begins, and the id of each run once that has ended.
async fn fill(folder: &str) -> ! {
    println!("\nbegun");
    let store = Store::open(folder.as_ref()).await.unwrap();
    for count in 0.. {
        let id = format!("p{}r{count}", std::process::id());
        let _hold = store.begin_run(&new_run(&id, 1)).await.unwrap();
        let journal = store.journal(&id);
        journal.tell(0, Progress::Started { name: "Save".into(), repeat: 1 });
        journal.tell(0, Progress::StepStarted { phase: Phase::Route, text: "Click Save".into() });
        journal.flush().await.unwrap();
        journal.attach(0, "001.jpg", PICTURE.to_vec());
        journal.tell(0, Progress::Finished(Box::new(report(Status::Passed))));
        journal.flush().await.unwrap();
        store.end_run(&id, Status::Passed, 1).await.unwrap();
        println!("ended {id}");
    }
    unreachable!()
}

/// Kills it up to 20 ms after it has begun, or after its first run. Gives the runs that it had ended.
fn kill_one(folder: &std::path::Path, random: &mut fastrand::Rng) -> Vec<String> {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([TEST, "--exact", "--nocapture"]).env(FOLDER_VARIABLE, folder);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
    let sign = if random.u8(..4) == 0 { "begun" } else { "ended " };
    let first =
        lines.find(|line| line.starts_with(sign)).expect("the store can be opened and written");
    std::thread::sleep(Duration::from_micros(random.u64(..20_000)));
    child.kill().unwrap();
    child.wait().unwrap();
    [first]
        .into_iter()
        .chain(lines)
        .filter_map(|line| Some(line.strip_prefix("ended ")?.to_owned()))
        .collect()
}

#[tokio::test]
async fn fifty_kills_lose_no_finished_run_and_corrupt_nothing() {
    if let Ok(folder) = std::env::var(FOLDER_VARIABLE) {
        fill(&folder).await;
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let finished: Vec<_> = std::thread::scope(|scope| {
        let killer = |seed| {
            let mut random = fastrand::Rng::with_seed(seed);
            scope.spawn(move || {
                (0..25).flat_map(|_| kill_one(path, &mut random)).collect::<Vec<_>>()
            })
        };
        [killer(1), killer(2)].into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });

    let store = Store::open(path).await.unwrap();
    assert!(finished.len() >= 25);
    for id in &finished {
        assert_eq!(store.run(id).await.unwrap().unwrap().status, Some(Status::Passed));
        assert_eq!(store.attempt(id, 0).await.unwrap().unwrap().1, report(Status::Passed));
        assert!(
            store.artifact(&artifact_key(id, 0, "001.jpg")).await.unwrap().unwrap() == PICTURE[..]
        );
    }
    let lost = store
        .runs(&RunFilter { status: Some("error".into()), ..RunFilter::default() })
        .await
        .unwrap();
    assert!(!lost.is_empty());
    for run in lost {
        assert!(store.attempt(&run.id, 0).await.unwrap().unwrap().0.status.is_some());
    }
    assert_eq!(store.count_active_runs().await.unwrap(), 0);

    let pool = sqlx::AnyPool::connect(&format!("sqlite:{}", path.join("surefoot.db").display()))
        .await
        .unwrap();
    let soundness: String =
        sqlx::query_scalar("PRAGMA integrity_check").fetch_one(&pool).await.unwrap();
    assert_eq!(soundness, "ok");
}
