use tempfile::TempDir;

use super::*;

const PROJECT: &str = r#"
base_url = "http://file.test"
jobs = 3
[environments.staging]
base_url = "http://staging.test"
"#;

fn project(toml: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(FILE_NAME), toml).unwrap();
    folder
}

fn resolve(
    flags: Layer,
    variables: &[(&str, &str)],
    folder: &Path,
) -> Result<Settings, ServiceError> {
    let variable =
        |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, v)| (*v).to_owned());
    Settings::resolve(flags, &variable, folder)
}

#[test]
fn flags_beat_variables_and_variables_beat_the_file() {
    let folder = project(PROJECT);
    let host = |flags, variables| {
        let url = resolve(flags, variables, folder.path()).unwrap().base_url.unwrap();
        url.host_str().unwrap().to_owned()
    };
    let variable = [("SUREFOOT_BASE_URL", "http://variable.test")];
    let flag = Layer { base_url: Some("http://flag.test".into()), ..Layer::default() };
    let staging = Layer { env: Some("staging".into()), ..Layer::default() };
    assert_eq!(host(Layer::default(), &[]), "file.test");
    assert_eq!(host(Layer::default(), &variable), "variable.test");
    assert_eq!(host(Layer::default(), &[("SUREFOOT_ENV", "staging")]), "staging.test");
    assert_eq!(host(staging, &variable), "staging.test");
    assert_eq!(host(flag, &variable), "flag.test");
}

#[test]
fn the_nearest_file_is_found_from_a_folder_below_and_the_home_is_beside_it() {
    let folder = project(&format!("\u{FEFF}{PROJECT}"));
    let settings = resolve(Layer::default(), &[], &folder.path().join("a/b")).unwrap();
    assert_eq!(settings.jobs.get(), 3);
    assert_eq!(settings.home.path(), folder.path().join(".surefoot"));
}

#[test]
fn an_unknown_environment_lists_the_known_ones() {
    let error = resolve(Layer::default(), &[("SUREFOOT_ENV", "prod")], project(PROJECT).path());
    assert_eq!(
        error.unwrap_err().to_string(),
        "there is no environment named \"prod\"; surefoot.toml has: staging"
    );
}

#[test]
fn a_mistake_in_the_file_names_its_line() {
    for toml in [
        "jobs = 1\nbase-url = \"x\"",
        "\nbase_url = \"localhost:3000\"",
        "\njobs = 0",
        "\nversion = 2",
    ] {
        let Err(ServiceError::Invalid(invalid)) =
            resolve(Layer::default(), &[], project(toml).path())
        else {
            panic!("{toml:?} was accepted");
        };
        assert_eq!(invalid.diagnostics[0].location.line, 2, "{toml:?}");
    }
}
