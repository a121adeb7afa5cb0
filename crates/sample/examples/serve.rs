//! Serves the sample app until Ctrl-C: `cargo run -p surefoot-sample --example serve [BUG…]`.
//! With `--bugs`, it lists the bugs that can be switched on.

use std::io;

use surefoot_sample::{Bug, PASSWORD, Sample};

#[tokio::main]
async fn main() -> io::Result<()> {
    let names: Vec<_> = std::env::args().skip(1).collect();
    if names == ["--bugs"] {
        Bug::ALL.iter().for_each(|bug| println!("{bug:?}"));
        return Ok(());
    }
    let named = |name: &String| {
        let bug = Bug::ALL.into_iter().find(|bug| format!("{bug:?}") == *name);
        bug.ok_or_else(|| io::Error::other(format!("there is no bug {name}; --bugs lists them")))
    };
    let sample = Sample::start(&names.iter().map(named).collect::<io::Result<Vec<_>>>()?).await?;
    println!("{} (sign in as admin with {PASSWORD})", sample.url());
    tokio::signal::ctrl_c().await
}
