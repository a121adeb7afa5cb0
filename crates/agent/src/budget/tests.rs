use surefoot_domain::observation::{Container, Control, Rect, Role, TextBlock};

use super::*;

const ROW_HEIGHT: f32 = 40.0;

fn add_line(page: &mut Observation, text: &str, container: Option<ContainerId>) {
    page.texts.push(TextBlock { text: text.to_owned(), container, ..TextBlock::default() });
}

fn add_button(page: &mut Observation, name: &str, container: Option<ContainerId>, y: f32) {
    let (line, rect) = (page.texts.len() as u32, Rect { y, ..Rect::default() });
    let (role, name) = (Role::Button, name.to_owned());
    add_line(page, &name, container);
    page.controls.push(Control { role, name, container, line, rect, ..Control::default() });
}

fn add_container(page: &mut Observation, kind: ContainerKind, lines: u32) -> Option<ContainerId> {
    let first_line = page.texts.len() as u32;
    let end_line = first_line + lines;
    page.containers.push(Container { kind, first_line, end_line, ..Container::default() });
    Some(ContainerId(page.containers.len() as u32 - 1))
}

/// Control `n` refunds order `n`, and the last one turns the page.
fn orders(count: usize) -> Observation {
    let mut page = Observation::default();
    for order in 0..count {
        let row = add_container(&mut page, ContainerKind::Row, 2);
        add_line(&mut page, &format!("Order {order}"), row);
        add_button(&mut page, "Refund", row, order as f32 * ROW_HEIGHT);
    }
    add_button(&mut page, "Next page", None, count as f32 * ROW_HEIGHT);
    page
}

#[test]
fn a_page_that_fits_is_kept_whole() {
    let selection = select(&orders(2), "", 8, |_| 1);
    assert_eq!(selection.omission(), None);
    assert_eq!((selection.controls, selection.lines), (vec![0, 1, 2], vec![0, 1, 2, 3, 4]));
}

#[test]
fn the_row_that_a_step_names_is_kept_among_ten_thousand() {
    let selection = select(&orders(10_000), "Refund order 9987", 3, |_| 1);
    let omission = "left out: 10000 of 10001 controls and 19999 of 20001 lines of text";
    assert_eq!(selection.omission().as_deref(), Some(omission));
    assert_eq!((selection.controls, selection.lines), (vec![9987], vec![19_974, 19_975]));
}

#[test]
fn the_screen_comes_first_and_then_the_controls_around_a_long_list() {
    let mut page = orders(500);
    page.scroll.top = 100.0 * ROW_HEIGHT;
    let selection = select(&page, "", 22, |part| matches!(part, Part::Control(_)).into());
    assert_eq!(selection.controls, (100..=120).chain([500]).collect::<Vec<_>>());
}

#[test]
fn a_modal_dialog_and_an_alert_come_before_what_the_step_names() {
    let mut page = orders(50);
    page.controls.iter_mut().for_each(|control| control.inert = true);
    page.texts[60].kind = TextKind::Alert;
    page.texts[60].container = None;
    let dialog = add_container(&mut page, ContainerKind::Dialog, 1);
    page.containers[50].modal = true;
    add_button(&mut page, "Dismiss", dialog, 5000.0);
    let selection = select(&page, "Refund order 7", 3, |_| 1);
    assert_eq!((selection.controls, selection.lines), (vec![51], vec![60, 101]));
}

#[test]
fn no_budget_is_overspent_and_one_long_line_crowds_nothing_out() {
    let mut page = orders(100);
    page.texts[0].text = "word ".repeat(1000);
    let cost = |part| match part {
        Part::Control(index) => page.controls[index].name.len(),
        Part::Line(index) => page.texts[index].text.len(),
    };
    for budget in [0, 5, 99, 1000] {
        let Selection { controls, lines, .. } = select(&page, "Turn the page", budget, cost);
        let parts = controls.into_iter().map(Part::Control);
        let spent: usize = parts.chain(lines.into_iter().map(Part::Line)).map(cost).sum();
        assert!(spent <= budget && budget - spent < "Refund".len(), "{spent} of {budget}");
    }
}
