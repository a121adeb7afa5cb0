//! Answers the confirm, prompt or leave-page question that is waiting.

use secrecy::ExposeSecret;
use serde_json::json;
use surefoot_domain::action::{Refusal, Typed};
use surefoot_domain::observation::DialogKind;
use surefoot_domain::policy::Origin;

use super::unsuitable;
use crate::{ActError, Page};

impl Page {
    pub(super) async fn answer_dialog(
        &self,
        accept: bool,
        text: Option<&Typed>,
    ) -> Result<(), ActError> {
        let open = self.state().dialogs.first().cloned();
        let open = open.ok_or_else(|| unsuitable("no dialog is waiting for an answer"))?;
        let text = match text {
            None => open.default_text.as_str(),
            Some(_) if open.dialog.kind != DialogKind::Prompt => {
                return Err(unsuitable("this dialog takes no text; accept it or cancel it"));
            }
            Some(Typed::Plain(text)) => text,
            Some(Typed::Secret(secret)) if secret.totp => {
                return Err(unsuitable("a one-time code can only be typed into a field"));
            }
            Some(Typed::Secret(secret)) => {
                let origin = Origin::of(&open.url);
                if !origin.as_ref().is_some_and(|origin| secret.origins.contains(origin)) {
                    let origin = origin.map_or_else(|| "null".to_owned(), |it| it.to_string());
                    return Err(Refusal::SecretOrigin { name: secret.name.clone(), origin }.into());
                }
                let text = secret.content.expose_secret();
                self.hide_secret(text);
                text
            }
        };
        if accept && open.dialog.kind == DialogKind::BeforeUnload {
            let frame = self.main_frame()?;
            self.state().loading.expect_document(&frame.id);
        }
        let answer = json!({ "accept": accept, "promptText": text });
        open.session.send("Page.handleJavaScriptDialog", answer).await?;
        Ok(())
    }
}
