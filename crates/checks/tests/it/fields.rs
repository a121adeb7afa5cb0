//! `field`.

use crate::run::Run;

#[tokio::test]
async fn each_kind_of_control_is_read() {
    let run = Run::on(
        "<label>Name: * <input value='Ada Lovelace'></label><label>Price (EUR) <input value=12.50></label>
         <label>Note <textarea></textarea></label><label><input type=checkbox checked> News</label>
         <label>Size <select><option value=2>1<option value=3 selected>2<option value=l>Large</select></label>
         <label>Country <select><option value=de>Germany<option value=fr>France</select></label>
         <fieldset><legend>Plan</legend><label><input type=radio name=p> Free</label>
         <label><input type=radio name=p checked> Pro</label></fieldset>
         <button role=switch aria-checked=false>Dark</button><button aria-pressed=true>Bold</button>
         <div contenteditable aria-label=Bio>Hello</div><label>PIN <input type=password value=1234></label>",
    )
    .await;
    for (label, right, wrong) in [
        ("Name", "Ada Lovelace", "Ada"),
        ("name", "Ada Lovelace", "ada lovelace"),
        ("Price", "12.50", "12.5"),
        ("Note", "''", "x"),
        ("News", "true", "false"),
        ("Size", "2", "1"),
        ("Country", "Germany", "France"),
        ("Country", "de", "fr"),
        ("Plan", "Pro", "Free"),
        ("Free", "false", "true"),
        ("Dark", "false", "true"),
        ("Bold", "true", "false"),
        ("Bio", "Hello", "''"),
    ] {
        run.holds(&format!("{{ field: {label}, equals: {right} }}")).await;
        run.fails(&format!("{{ field: {label}, equals: {wrong} }}"), "").await;
    }
    run.fails("{ field: PIN, equals: '' }", "a secret").await;
}

#[tokio::test]
async fn the_label_must_name_exactly_one_field() {
    let run = Run::on(
        "<label>Email address <input value=a></label><label hidden>Town <input value=a></label>
         <fieldset><legend>Billing</legend><label>City <input value=Oslo></label></fieldset>
         <fieldset id=ship><legend>Shipping</legend><label>City <input value=Rome></label></fieldset>",
    )
    .await;
    run.holds("{ field: City, equals: Oslo, in: { region: Billing } }").await;
    run.holds("{ field: City, equals: Rome, in: { css: '#ship' } }").await;
    run.fails("{ field: City, equals: Oslo, in: { region: Shipping } }", "Rome").await;
    run.fails("{ field: City, equals: Oslo }", "2 fields have that label").await;
    run.fails("{ field: Address, equals: a }", r#"there are "Email address""#).await;
    run.fails("{ field: Town, equals: a }", "no field has that label").await;
    run.fails("{ field: Nothing, equals: '' }", "no field has that label").await;
}
