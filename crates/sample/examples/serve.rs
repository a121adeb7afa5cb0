//! Serves the sample app until Ctrl-C: `cargo run -p surefoot-sample --example serve`.

use surefoot_sample::{PASSWORD, Sample};

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let sample = Sample::start(&[]).await?;
    println!("{} (sign in as admin with {PASSWORD})", sample.url());
    tokio::signal::ctrl_c().await
}
