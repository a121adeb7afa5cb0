//! Controls in frames and shadow roots.

use surefoot_domain::report::Status;
use surefoot_testkit::Site;

use crate::harness::{finish, play, sent, serve, serve_page};

#[test]
fn a_cross_site_payment_frame_is_filled_and_then_left() {
    let checkout = r#"<h1>Checkout</h1><iframe id=frame role=presentation></iframe>
        <p><button onclick="hit('order')">Place order</button></p>
        <script>frame.src = `http://localhost:${location.port}/card`</script>"#;
    let card = r#"<form onchange="hit(event.target.id, event.target.value)">
        <p><label>Card number <input id=number></label>
        <p><label>Expiry date <input id=expiry></label><p><label>CVC <input id=cvc></label></form>"#;
    let server = serve(Site::new().page("/", checkout).page("/card", card));
    finish(
        &server,
        &["Enter card number 4242424242424242, expiry 12/30 and CVC 123", "Place the order"],
    );
    let mut sent = sent(&server);
    sent.sort();
    assert_eq!(sent, ["cvc: 123", "expiry: 12/30", "number: 4242424242424242", "order"]);
}

#[test]
fn a_button_three_frames_deep_across_sites_is_pressed() {
    let framing = |host: &str, path: &str| {
        format!(
            "<iframe id=frame style='margin: 20px; width: 80%; height: 70vh'></iframe>
            <script>frame.src = `http://{host}:${{location.port}}{path}`</script>"
        )
    };
    let site = Site::new()
        .page("/", &framing("localhost", "/outer"))
        .page("/outer", &framing("127.0.0.1", "/middle"))
        .page("/middle", &framing("127.0.0.1", "/inner"))
        .page(
            "/inner",
            r#"<button onclick="hit('approve'); this.after('Approved')">Approve</button>"#,
        );
    let server = serve(site);
    let report = play(&server, "steps: [Approve the request]\noutcomes: [text: Approved]");
    assert_eq!(report.status, Status::Passed);
    assert_eq!(sent(&server), ["approve"]);
}

#[test]
fn a_form_two_shadow_roots_deep_is_saved_by_its_own_button() {
    let server = serve_page(
        r#"<button onclick="hit('decoy')">Save</button>
        <profile-card><template shadowrootmode=open>
          <text-form><template shadowrootmode=open>
            <form onsubmit="hit('save', this.nick.value); return false">
              <label><slot></slot> <input name=nick></label><button>Save</button>
            </form>
          </template>Nickname</text-form>
        </template></profile-card>"#,
    );
    finish(&server, &["Set the nickname to Skipper and save"]);
    assert_eq!(sent(&server), ["save: Skipper"]);
}

#[test]
fn closed_shadow_roots_are_reached_and_stay_closed() {
    let server = serve_page(
        r#"<div id=scripted></div>
        <div id=declared><template shadowrootmode=closed>
          <button onclick="report('share')">Share</button></template></div>
        <script>
          const isUntouched = () => !scripted.shadowRoot && !declared.shadowRoot
            && String(Element.prototype.attachShadow).includes('[native code]');
          const report = (name) => hit(name, isUntouched() ? 'closed' : 'opened');
          scripted.attachShadow({ mode: 'closed' }).innerHTML = `<button onclick="report('like')">Like</button>`;
        </script>"#,
    );
    finish(&server, &["Press the Like button", "Share it"]);
    assert_eq!(sent(&server), ["like: closed", "share: closed"]);
}

#[test]
fn small_buttons_in_a_scrolled_frame_are_hit_at_any_pixel_ratio() {
    let seats = "<div style='height: 500px'></div><div id=grid style='display: grid; grid-template-columns: repeat(8, 20px)'></div>
        <script>for (const row of 'ABCDEF') for (let seat = 1; seat <= 8; seat++)
          grid.innerHTML += `<button aria-label='Seat ${row}${seat}' onclick=hit('${row}${seat}') style='height: 20px'></button>`</script>";
    let page =
        "<div style='height: 1500px'></div><iframe id=frame style='margin-left: 133px'></iframe>
        <script>frame.src = `http://localhost:${location.port}/seats`</script>";
    for ratio in [1.0, 1.5, 2.0] {
        let server = serve(Site::new().page("/", page).page("/seats", seats));
        let yaml = format!(
            "
            viewport: {{ width: 900, height: 600, pixel_ratio: {ratio} }}
            steps: [Pick seat D6]
            outcomes: [request: {{ path: /hit/D6 }}]"
        );
        assert_eq!(play(&server, &yaml).status, Status::Passed);
        assert_eq!(sent(&server), ["D6"]);
    }
}

#[test]
fn fields_that_one_document_made_and_a_frame_adopted_are_still_fields() {
    let server = serve_page(
        r#"<div id=fields><label>Title <input id=title_></label><label>Body <textarea id=body_></textarea></label>
        <label>Shelf <select id=shelf><option>Inbox<option>Travel</select></label></div><iframe id=frame></iframe>
        <button id=move onclick="frame.contentDocument.body.append(fields)">Pop out</button><button id=save>Save</button>
        <script>const all = [title_, body_, shelf];
        save.onclick = () => hit('save', all.map((field) => field.value))</script>"#,
    );
    finish(
        &server,
        &[
            "Click Pop out",
            "Set the title to Trip, the body to Pack and the shelf to Travel",
            "Save",
        ],
    );
    assert_eq!(sent(&server), ["save: Trip,Pack,Travel"]);
}

#[test]
fn a_page_in_an_object_element_is_a_frame() {
    let form = r#"<label>Code <input id=code></label><button onclick="hit('redeem', code.value)">Redeem</button>"#;
    let server = serve(Site::new().page("/", "<object data=/form></object>").page("/form", form));
    finish(&server, &["Enter AB12 as the code", "Click Redeem"]);
    assert_eq!(sent(&server), ["redeem: AB12"]);
}
