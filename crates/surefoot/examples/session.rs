//! Opens a page in a named session, clicks the control that best matches some words, and prints
//! what came of it. The `surefoot` program must be on `PATH`.
//!
//! `cargo run --example session -- http://localhost:3000/pricing Annual`

use surefoot::{Options, Session};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let (url, words) = arguments.next().zip(arguments.next()).ok_or("usage: session URL WORDS")?;

    let session = Session::open("example", &url, &Options::new()).await?;
    match session.find(&words).await?.first() {
        Some(control) => println!("{}", session.click(control.number).await?),
        None => println!("nothing matches; the page has:\n{}", session.state().await?),
    }
    Ok(session.close().await?)
}
