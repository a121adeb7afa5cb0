// Shows the end of everything that scrolls, since some lists load more rows only on sight of it.

/** @type {[Element, number][]} Each pane that was moved, and where it stood. */
let awayFromPlace = [];

/** Answers whether anything moved. */
async function scrollToEnds() {
  const inner = (surveyed?.containers ?? []).filter((box) => box.scroll).map((box) => box.element);
  const panes = [document.scrollingElement ?? [], inner].flat().filter(canScroll);
  awayFromPlace = panes.map((pane) => [pane, pane.scrollTop]);
  for (const pane of panes) pane.scrollTo({ top: pane.scrollHeight, behavior: "instant" });
  if (panes.length > 0) await nextPaint();
  return panes.length > 0;
}

async function scrollBack() {
  const moved = awayFromPlace.splice(0);
  for (const [pane, top] of moved) pane.scrollTo({ top, behavior: "instant" });
  if (moved.length > 0) await nextPaint();
}
