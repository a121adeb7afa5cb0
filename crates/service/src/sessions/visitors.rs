//! Lets a person use a paused page as a session, in whichever process it is paused.

use std::sync::Arc;

use surefoot_browser::Page;
use tokio::sync::Mutex;
use tokio::task::JoinSet;

use super::door::Door;
use super::window::{Caller, Window};
use super::wire::Outcome;
use super::{Folder, Operation, SessionError};

/// They are admitted for as long as the future is run. Without `may_act`, they can only look.
pub fn admit_visitors(
    folder: &Folder,
    page: &Page,
    may_act: bool,
) -> Result<impl Future<Output = ()> + use<>, SessionError> {
    let listener = folder.listen().map_err(|error| SessionError::file(&folder.socket(), error))?;
    let window = Arc::new(Mutex::new(Window::visiting(page.clone(), may_act)));
    Ok(async move {
        let door = Arc::new(Door::new());
        let _closes = door.closing.clone().drop_guard();
        let mut visits = JoinSet::new();
        while let Ok((stream, _)) = listener.accept().await {
            let (door, window) = (door.clone(), window.clone());
            visits.spawn(async move {
                door.attend(stream, |operation, caller| carry_out(window, operation, caller)).await
            });
            while visits.try_join_next().is_some() {}
        }
    })
}

async fn carry_out(window: Arc<Mutex<Window>>, operation: Operation, caller: Caller) -> Outcome {
    // A client with limits of its own is an agent, and a pause is there for a person.
    let (Operation::Page(_, operation), None) = (operation, &caller.ceiling) else {
        let reason = "a paused page is for the person who answers it".to_owned();
        return Err(SessionError::Forbidden { reason });
    };
    let window = caller.cancel.run_until_cancelled(window.lock()).await;
    window.ok_or(SessionError::Interrupted)?.carry_out(operation, &caller).await
}
