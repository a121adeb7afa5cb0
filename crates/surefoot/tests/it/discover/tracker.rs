//! A ticket tracker: no headings on its list, a number before each name, and actions in a closed menu.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard};

use surefoot_testkit::Server;
use surefoot_testkit::axum::extract::{Path, Query, State};
use surefoot_testkit::axum::response::{Html, Redirect};
use surefoot_testkit::axum::routing::{get, post};
use surefoot_testkit::axum::{Form, Router};

pub const SEEDED: [&str; 2] = ["Printer jams", "Cold radiator"];

type Tickets = Arc<Mutex<BTreeMap<usize, String>>>;
type Fields = HashMap<String, String>;

pub struct Tracker {
    pub server: Server,
    tickets: Tickets,
}

impl Tracker {
    pub async fn serve() -> Self {
        let tickets = Arc::new(Mutex::new((1..).zip(SEEDED.map(str::to_owned)).collect()));
        let router = Router::new()
            .route("/", get(list).post(create))
            .route("/tickets/{id}", get(show))
            .route("/tickets/{id}/delete", post(delete))
            .with_state(Arc::clone(&tickets));
        Self { server: Server::start(router).await, tickets }
    }

    pub fn titles(&self) -> Vec<String> {
        lock(&self.tickets).values().cloned().collect()
    }
}

fn lock(tickets: &Tickets) -> MutexGuard<'_, BTreeMap<usize, String>> {
    tickets.lock().expect("no panic")
}

async fn list(State(tickets): State<Tickets>, Query(query): Query<Fields>) -> Html<String> {
    let sought = query.get("q").map_or("", String::as_str);
    let rows: String = (lock(&tickets).iter())
        .filter(|(_, title)| title.contains(sought))
        .map(|(id, title)| format!("<tr><td><a href=/tickets/{id}>{id}. {title}</a><td>Open"))
        .collect();
    Html(format!(
        "<!doctype html><title>Tickets :: Front desk</title>\
         <form><input type=search name=q aria-label=Search></form>\
         <table><tr><th>Ticket<th>Status{rows}</table>\
         <form method=post><label>Title <input name=title></label> <button>Add ticket</button></form>"
    ))
}

async fn create(State(tickets): State<Tickets>, Form(fields): Form<Fields>) -> Redirect {
    let mut tickets = lock(&tickets);
    let id = tickets.keys().max().unwrap_or(&0) + 1;
    tickets.insert(id, fields["title"].clone());
    Redirect::to("/")
}

async fn show(State(tickets): State<Tickets>, Path(id): Path<usize>) -> Html<String> {
    let title = lock(&tickets).get(&id).cloned().unwrap_or_default();
    Html(format!(
        "<!doctype html><title>{title}</title>\
         <style>.card {{ border: 1px solid; margin: 1em; padding: 1em }}\
         i::before {{ content: '\\f2ed' }}</style>\
         <div class=card><h2>{title}</h2><p>Open since Monday</p>\
         <details><summary>Actions</summary><ul><li><a href=/>Back to the list</a><li>\
         <form method=post action=/tickets/{id}/delete><button><i></i> Delete this ticket</button>\
         </form></ul></details></div>\
         <div class=card><h2>Follow-ups</h2><p>None so far</p><button>Respond</button></div>\
         <form method=post action=/account><button>Delete account</button></form>"
    ))
}

async fn delete(State(tickets): State<Tickets>, Path(id): Path<usize>) -> Redirect {
    lock(&tickets).remove(&id);
    Redirect::to("/")
}
