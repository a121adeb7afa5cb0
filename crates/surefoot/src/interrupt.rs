//! Lets long work clean up after the first Ctrl-C, and gives it up at the second.

use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio_util::sync::CancellationToken;

use crate::failure::Failure;
use crate::output::Output;

/// Ctrl-C and SIGTERM, neither of which ends the process by itself from now on.
pub fn listen() -> Result<(Signal, Signal), Failure> {
    let listen = |kind| {
        signal(kind).map_err(|source| Failure::Machine { attempted: "listen for signals", source })
    };
    Ok((listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?))
}

/// Gives what the work came to, and whether Ctrl-C was pressed.
pub async fn until_interrupted<T>(
    work: impl AsyncFnOnce(CancellationToken) -> T,
    output: Output,
) -> Result<(T, bool), Failure> {
    let (mut interrupt, mut terminate) = listen()?;
    let cancel = CancellationToken::new();
    let mut working = std::pin::pin!(work(cancel.clone()));
    let mut heard_ctrl_c = false;
    loop {
        tokio::select! {
            biased;
            _ = interrupt.recv() => {
                if std::mem::replace(&mut heard_ctrl_c, true) {
                    return Err(Failure::Interrupted);
                }
                output.note("Stopping, after cleaning up. Press Ctrl-C again to stop at once.");
                cancel.cancel();
            }
            _ = terminate.recv() => cancel.cancel(),
            result = &mut working => return Ok((result, heard_ctrl_c)),
        }
    }
}
