// The pictures of an attempt, one at a time, with the target of each action marked.

import { h, valueOf } from "../../dom.js";
import { capital } from "../../format.js";
import { icon } from "../../parts/icons.js";
import { empty } from "../../parts/layout.js";
import { mood } from "../../parts/status.js";

/** @import { Player } from "./player.js" */

/**
 * @param {Player} player
 * @param {(name: string) => string} file
 */
export function recording(player, file) {
  const { moment, picture } = player;
  const label = h("span.label", { title: "Pictures taken during the attempt. This is not a live page." }, "Recording");
  if (!moment || !picture) {
    const nothing = empty("runs", "No pictures", "None has been taken of this attempt.");
    return h("section.card.screen", { "aria-label": "Recording" }, h("header", label), nothing);
  }
  const { mark } = picture;
  const target = mark && h("span.target", { "--x": mark.x, "--y": mark.y, "--width": mark.width, "--height": mark.height });
  const when = moment.action ? (player.isBefore ? "before" : "after") : "at";
  return h(
    "section.card.screen",
    { "aria-label": "Recording" },
    h("header", label, h("span.caption", capital(moment.title)), sides(player)),
    h(
      "div.stage",
      h(
        "a.picture",
        { href: file(picture.file), target: "_blank", title: "Open the picture" },
        h("img", { src: file(picture.file), alt: `The page ${when}: ${moment.title}` }),
        target,
      ),
    ),
    controls(player),
  );
}

/** @param {Player} player */
function sides(player) {
  const side = (/** @type {string} */ name, /** @type {boolean} */ isBefore) => {
    const onclick = () => player.choose(player.index, isBefore);
    return h("button", { onclick, "aria-pressed": player.isBefore === isBefore }, name);
  };
  return player.moment?.action?.before && h("div.segments", side("Before", true), side("After", false));
}

/** @param {Player} player */
function controls(player) {
  const { index, moments } = player;
  const button = (/** @type {string} */ drawing, /** @type {string} */ name, /** @type {() => void} */ onclick) =>
    h("button.button.quiet", { onclick, "aria-label": name, title: name }, icon(drawing));
  const ticks = moments.map((moment, at) =>
    h("i", { class: moment.status === "acted" ? "busy" : mood(moment.status), "data-past": at <= index, "data-now": at === index }),
  );
  const slider = h("input", {
    type: "range",
    max: moments.length - 1,
    value: index,
    "aria-label": "Moment",
    "aria-valuetext": player.moment?.title,
    oninput: (/** @type {Event} */ event) => player.choose(Number(valueOf(event))),
  });
  const ms = player.picture?.at_ms;
  return h(
    "footer",
    button(player.isPlaying ? "pause" : "play", player.isPlaying ? "Pause" : "Play", () => player.toggle()),
    button("previous", "Previous moment", () => player.choose(index - 1)),
    button("next", "Next moment", () => player.choose(index + 1)),
    h("div.track", ticks, slider),
    h("span.soft", `${index + 1} / ${moments.length}`, ms ? ` · ${(ms / 1000).toFixed(1)} s` : ""),
  );
}
