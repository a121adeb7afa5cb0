//! Drags drop, whether the page uses HTML drag and drop or follows the pointer itself.

use surefoot_domain::action::Action;

use super::Visit;

#[tokio::test]
async fn an_html_drag_carries_its_data_to_a_column_off_screen() {
    let mut visit = Visit::to(
        r#"<section aria-label="To do"><p draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'card-1')">Paint</p></section>
        <section aria-label="Done" style="margin-top: 2000px; height: 200px" ondragover="return false"
          ondrop="hit('done', event.dataTransfer.getData('text/plain')); return false"><h2>Done</h2></section>"#,
    )
    .await;
    let drag = Action::Drag { from: visit.id("Paint"), to: visit.container("Done") };
    assert_eq!(visit.act(drag).await.mismatch, None);
    visit.expect_hits(&["done=card-1"]).await;
}

#[tokio::test]
async fn a_pointer_drag_moves_in_steps_to_another_column() {
    let mut visit = Visit::to(
        r#"<style>section { float: left; width: 300px; height: 400px; user-select: none }</style>
        <section id="todo"><h2>To do</h2><p id="card">Paint</p></section><section id="done"><h2>Done</h2></section><script>
        let moves = 0;
        $("card").onpointerdown = (event) => $("card").setPointerCapture(event.pointerId);
        $("card").onpointermove = (event) => (moves += event.buttons);
        $("card").onpointerup = ({ x, y }) => moves > 3 && hit(document.elementFromPoint(x, y).closest("section").id);
        </script>"#,
    )
    .await;
    visit.act(Action::Drag { from: visit.id("Paint"), to: visit.container("Done") }).await;
    visit.expect_hits(&["done"]).await;
}

#[tokio::test]
async fn an_item_dropped_on_a_sibling_takes_its_place() {
    let mut visit = Visit::to(
        r#"<ul id="list" style="line-height: 40px; user-select: none"><li>A</li><li>B</li><li>C</li><li>D</li></ul><script>
        let held;
        onmousedown = ({ target }) => (held = target);
        onmousemove = ({ target, y }) => {
          if (!held || target === held || target.localName !== "li") return;
          const { top, height } = target.getBoundingClientRect();
          y > top + height / 2 ? target.after(held) : target.before(held);
        };
        onmouseup = () => { held = null; hit($("list").textContent) };
        </script>"#,
    )
    .await;
    for (from, to) in [("A", "C"), ("D", "B")] {
        visit.act(Action::Drag { from: visit.id(from), to: visit.id(to) }).await;
    }
    visit.expect_hits(&["BCAD", "DBCA"]).await;
}
