//! `use`.

use surefoot_domain::values::{Value, Values};

use crate::files::{read_with, with_step};

#[test]
fn used_steps_keep_their_own_place_and_get_the_values_given() {
    let others = [
        ("parts/outer.yaml", "- { use: inner.yaml, with: { who: 'Dr ${user}' } }"),
        (
            "parts/inner.yaml",
            "inputs: { who: nobody, role: guest }\nsteps:\n  - Add ${who} as ${role}",
        ),
    ];
    let text =
        with_step("{ use: parts/outer.yaml, with: { user: '${name}' } }") + "inputs: { name: Ada }";
    let step = read_with(text.as_bytes(), &others).unwrap().scenario.steps.remove(0);
    assert_eq!((&*step.location.file, step.location.line), ("suite/parts/inner.yaml", 3));
    let mut values = Values::default();
    values.insert("name", Value::Plain("Ada".to_owned()));
    assert_eq!(
        values.bound(&step.bindings).unwrap().expand(&step.text()).unwrap(),
        "Add Dr Ada as guest"
    );
}

#[test]
fn a_missing_an_empty_and_a_circular_file_are_refused() {
    let others = [
        ("a.yaml", "- use: b.yaml"),
        ("b.yaml", "- Save\n- use: ./a.yaml"),
        ("empty.yaml", "steps: []"),
    ];
    for (file, message) in [
        ("a.yaml", "suite/b.yaml:2:3: suite/a.yaml ends up using itself"),
        ("gone.yaml", "suite/main.yaml:4:10: can't read suite/gone.yaml"),
        ("empty.yaml", "suite/main.yaml:4:5: suite/empty.yaml has no steps"),
    ] {
        let invalid =
            read_with(with_step(&format!("use: {file}")).as_bytes(), &others).unwrap_err();
        assert!(invalid.to_string().starts_with(message), "{invalid}");
    }
}

#[test]
fn files_that_multiply_each_other_are_refused() {
    let files: Vec<_> = (0..7)
        .map(|n| (format!("{n}.yaml"), format!("- use: {}.yaml\n", n + 1).repeat(50)))
        .chain([("7.yaml".to_owned(), "- Save".to_owned())])
        .collect();
    let others: Vec<_> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
    let invalid = read_with(with_step("use: 0.yaml").as_bytes(), &others).unwrap_err();
    assert!(invalid.to_string().contains("more than 2000 steps"), "{invalid}");
}
