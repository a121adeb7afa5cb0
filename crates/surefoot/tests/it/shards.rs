use surefoot_testkit::{Server, Site};

use crate::project::{Project, SAVE, SAVE_PAGE};

/// Five Scenarios, of which `d` fails.
async fn suite() -> (Server, Project) {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let project =
        ["a", "b", "c", "d", "e"].iter().fold(Project::on(server.url("/")), |project, name| {
            let scenario =
                SAVE.replace("Save a note", name).replace("start: /", &format!("start: /?{name}"));
            let outcome = if *name == "d" {
                "request: { path: /hit/save, times: 2 }"
            } else {
                "text: Stored"
            };
            project.with(&format!("suite/{name}.yaml"), &scenario.replace("text: Stored", outcome))
        });
    (server, project)
}

#[tokio::test]
async fn shards_run_each_scenario_once_and_merge_in_the_order_of_the_suite() {
    let (server, project) = suite().await;
    let shard = ["run", "suite", "--repeat", "2", "--jobs", "2", "--shard"];
    project.run(&[&shard[..], &["1/2", "--report", "one"]].concat()).await.exited(0);
    let second = project.run(&[&shard[..], &["2/2", "--json"]].concat()).await.exited(1);
    assert_eq!(second.each("name"), ["b", "d", "b", "d"]);
    assert_eq!(server.hits().len(), 10);

    // As PowerShell's `>` saves it.
    let utf16 = format!("\u{feff}{}", second.stdout)
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<_>>();
    std::fs::write(project.path("two.json"), utf16).unwrap();
    let merge = ["merge", "two.json", "one", "--json", "--junit", "all.xml", "--report", "all"];
    let merged = project.run(&merge).await.exited(1);
    assert_eq!(merged.each("name"), ["a", "b", "c", "d", "e", "a", "b", "c", "d", "e"]);
    assert_eq!(merged.each("repeat"), [1, 1, 1, 1, 1, 2, 2, 2, 2, 2]);
    assert_eq!(project.read("all.xml").matches("<failure").count(), 2);
    let page = project.read("all/index.html");
    let pictures: Vec<_> =
        page.split(" src=\"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert!(pictures.len() >= 6, "{pictures:?}");
    assert!(
        pictures.iter().all(|picture| project.path("all").join(picture).is_file()),
        "{pictures:?}"
    );
}

#[tokio::test]
async fn a_merge_that_is_not_the_whole_suite_passes_nothing() {
    let (_server, project) = suite().await;
    let run = async |paths: &[&str], shard: &str, file: &str| {
        let ran = project.run(&[&["run", "--json", "--shard", shard], paths].concat()).await;
        std::fs::write(project.path(file), ran.stdout).unwrap();
    };
    run(&["suite/a.yaml", "suite/b.yaml"], "1/2", "one.json").await;
    run(&["suite/a.yaml", "suite/c.yaml"], "2/2", "other.json").await;
    run(&["suite/a.yaml"], "2/2", "refused.json").await;
    std::fs::write(project.path("killed.json"), "").unwrap();
    for (second, cause) in [
        (None, "shard 2/2 is missing: 1 of 2 were given"),
        (Some("one.json"), "are both shard 1/2"),
        (Some("other.json"), "are not shards of one suite"),
        (Some("killed.json"), "killed.json is empty"),
        (Some("refused.json"), "ran nothing: some of 2 shards would have no Scenario"),
        (Some("suite/a.yaml"), "is not JSON"),
    ] {
        std::fs::write(project.path("all.xml"), "an older result").unwrap();
        let merge = [&["merge", "--junit", "all.xml", "one.json"], second.as_slice()].concat();
        let refusal = project.run(&merge).await.exited(2).stderr;
        assert!(refusal.contains(cause), "{refusal}");
        assert_eq!(project.read("all.xml"), "");
    }
    for shard in ["0/2", "3/2", "2", "a/b"] {
        project.run(&["run", "suite", "--shard", shard]).await.exited(2);
    }
}

#[cfg(not(feature = "cluster"))]
#[tokio::test]
async fn a_build_without_the_cluster_says_how_to_get_it() {
    let project = Project::new().with("a.yaml", SAVE);
    for command in [&["worker"][..], &["run", "a.yaml", "--cluster"], &["serve", "--cluster"]] {
        assert!(project.run(command).await.exited(2).stderr.contains("--features cluster"));
    }
}
