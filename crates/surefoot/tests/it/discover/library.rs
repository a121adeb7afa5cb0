//! A small server-rendered app with the traps and faults that a discovery meets.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use surefoot_testkit::Server;
use surefoot_testkit::axum::extract::{Path, State};
use surefoot_testkit::axum::http::StatusCode;
use surefoot_testkit::axum::response::{Html, Redirect};
use surefoot_testkit::axum::routing::get;
use surefoot_testkit::axum::{Form, Router};

pub const SEEDED: [&str; 3] = ["Bindings", "Late fees", "Opening hours"];

#[derive(Default)]
struct Data {
    notes: BTreeMap<usize, (String, String)>,
    last_id: usize,
    has_closed_notes: bool,
}

type Shared = Arc<Mutex<Data>>;
type Fields = Form<HashMap<String, String>>;

pub struct Library {
    pub server: Server,
    data: Shared,
}

impl Library {
    pub async fn serve() -> Self {
        let notes = (1..).zip(SEEDED.map(|title| (title.to_owned(), "Front".to_owned())));
        let data =
            Arc::new(Mutex::new(Data { notes: notes.collect(), last_id: 3, ..Data::default() }));
        let router = Router::new()
            .route("/", get(home))
            .route("/notes", get(list).post(create))
            .route("/notes/new", get(form("New note", "/notes", "", "")))
            .route("/notes/{id}", get(edit).post(update))
            .route("/notes/{id}/discard", get(delete))
            .route("/books", get(books))
            .route(
                "/books/{slug}",
                get(async |Path(slug): Path<String>| page(&slug, "<p>On the shelf")),
            )
            .route("/reports", get((StatusCode::INTERNAL_SERVER_ERROR, page("Oops", ""))))
            .route(
                "/about",
                get(page("About", "<script>missing()</script><button>Show map</button>")),
            )
            .with_state(data.clone());
        Self { server: Server::start(router).await, data }
    }

    pub fn notes(&self) -> Vec<String> {
        lock(&self.data).notes.values().map(|(title, _)| title.clone()).collect()
    }

    pub fn close_notes(&self) {
        lock(&self.data).has_closed_notes = true;
    }
}

fn lock(data: &Shared) -> std::sync::MutexGuard<'_, Data> {
    data.lock().expect("no panic")
}

fn page(heading: &str, body: &str) -> Html<String> {
    Html(format!(
        "<!doctype html><title>{heading}</title><nav><a href=/>Home</a> \
         <a href=/session/end>Log out</a></nav><main><h1>{heading}</h1>{body}</main>"
    ))
}

async fn home(State(data): State<Shared>) -> Html<String> {
    let notes = match lock(&data).has_closed_notes {
        true => "<label>Find a book <input></label>",
        false => "<a href=/notes>Notes</a>",
    };
    let links = "<a href=/books>Books</a> <a href=/reports>Reports</a> <a href=/help>Help</a> \
        <a href=/about>About</a> <button onclick=\"fetch('/visits', { method: 'POST' })\">Wave</button>";
    page("Library", &format!("{links} {notes}"))
}

async fn books() -> Html<String> {
    let letter = |number: u32| char::from_digit(10 + number % 26, 36).unwrap_or_default();
    let slugs = (0..300).map(|number| format!("tale-{}{}", letter(number / 26), letter(number)));
    let items: String = slugs.map(|slug| format!("<li><a href=/books/{slug}>{slug}</a>")).collect();
    page("Books", &format!("<ul>{items}</ul>"))
}

async fn list(State(data): State<Shared>) -> Html<String> {
    let row = |(id, (title, desk)): (&usize, &(String, String))| {
        format!(
            "<tr><td>{title}<td>{desk}<td><a href=/notes/{id}>Edit</a> \
             <a href=/notes/{id}/discard onclick=\"return confirm('Really?')\">Delete</a>"
        )
    };
    let rows: String = lock(&data).notes.iter().map(row).collect();
    page(
        "Notes",
        &format!("<a href=/notes/new>New note</a><table><tr><th>Title<th>Desk<th>{rows}</table>"),
    )
}

/// That a desk is needed shows only once the form has been sent.
fn form(heading: &str, action: &str, title: &str, desk: &str) -> Html<String> {
    let alert =
        if title.is_empty() || !desk.is_empty() { "" } else { "<p role=alert>Desk is missing." };
    let fields = format!(
        "<label>Title <input name=title value='{title}'></label> \
         <label>Desk <input name=desk value='{desk}'></label>"
    );
    page(
        heading,
        &format!("{alert}<form method=post action={action}>{fields} <button>Save</button></form>"),
    )
}

async fn create(
    State(data): State<Shared>,
    Form(fields): Fields,
) -> Result<Redirect, Html<String>> {
    if fields["desk"].is_empty() {
        return Err(form("New note", "/notes", &fields["title"], ""));
    }
    let mut data = lock(&data);
    data.last_id += 1;
    let id = data.last_id;
    data.notes.insert(id, (fields["title"].clone(), fields["desk"].clone()));
    Ok(Redirect::to("/notes"))
}

async fn edit(
    State(data): State<Shared>,
    Path(id): Path<usize>,
) -> Result<Html<String>, StatusCode> {
    let (title, desk) = lock(&data).notes.get(&id).cloned().ok_or(StatusCode::NOT_FOUND)?;
    Ok(form("Edit note", &format!("/notes/{id}"), &title, &desk))
}

async fn update(
    State(data): State<Shared>,
    Path(id): Path<usize>,
    Form(fields): Fields,
) -> Redirect {
    lock(&data).notes.insert(id, (fields["title"].clone(), fields["desk"].clone()));
    Redirect::to("/notes")
}

async fn delete(State(data): State<Shared>, Path(id): Path<usize>) -> Redirect {
    lock(&data).notes.remove(&id);
    Redirect::to("/notes")
}
