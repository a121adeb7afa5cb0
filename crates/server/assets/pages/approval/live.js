// The paused browser: a picture that is kept fresh and, in a rescue, passes a person's inputs on.

import { post } from "../../api.js";
import { byId, h } from "../../dom.js";
import { icon } from "../../parts/icons.js";
import { notify, redraw } from "../../router.js";

/** @import { Approval } from "../../types.js" */

/** What a keyboard needs to work a page without a pointer. */
const KEYS = ["Tab", "Space", "Enter", "Backspace", "Escape"];

export class LiveView {
  #path;
  /** The latest picture, as an object URL. Empty when the browser does not answer. */
  #picture = "";
  #isUpdating = false;
  /** Inputs go one at a time, in the order that they were made. */
  #inputs = Promise.resolve();

  /** @param {string} path The approval's, in the API. */
  constructor(path) {
    this.#path = path;
  }

  async update() {
    if (this.#isUpdating) return;
    this.#isUpdating = true;
    const reading = fetch(`/api/v1${this.#path}/live`).then((reply) => (reply.ok ? reply.blob() : null));
    const [old, blob] = [this.#picture, await reading.catch(() => null)];
    this.#picture = blob ? URL.createObjectURL(blob) : "";
    this.#isUpdating = false;
    redraw();
    URL.revokeObjectURL(old);
  }

  /** @param {object} gesture */
  #send(gesture) {
    this.#inputs = this.#inputs
      .then(() => post(`${this.#path}/gestures`, gesture))
      .then(() => this.update(), (error) => notify(error.message));
  }

  /** @param {Approval} approval */
  view({ state, kind, url }) {
    const isLive = state === "pending" && this.#picture !== "";
    const isOperable = isLive && kind === "rescue";
    const onclick = (/** @type {MouseEvent} */ event) => {
      const { naturalWidth, clientWidth } = /** @type {HTMLImageElement} */ (event.currentTarget);
      const scale = naturalWidth / clientWidth;
      this.#send({ kind: "click", x: event.offsetX * scale, y: event.offsetY * scale });
      byId("typed").focus({ preventScroll: true });
    };
    const picture = h("img", {
      src: isLive ? this.#picture : `/api/v1${this.#path}/picture`,
      alt: isLive ? "The paused page, live" : "The page when it was paused",
      class: isOperable && "operable",
      onclick: isOperable ? onclick : null,
    });
    return h(
      "section.card.screen",
      { "aria-label": "The paused browser" },
      h("header", h("span.label", { class: isLive && "live" }, isLive ? "Live" : "At the pause"), h("span.caption", url)),
      h("div.stage", h("div.picture", picture)),
      isOperable && this.#keyboard(),
    );
  }

  #keyboard() {
    const onsubmit = (/** @type {SubmitEvent} */ event) => {
      event.preventDefault();
      const field = /** @type {HTMLInputElement} */ (byId("typed"));
      if (field.value) this.#send({ kind: "type", text: field.value });
      field.value = "";
    };
    const placeholder = "Text for the focused field";
    const field = h("input", { id: "typed", placeholder, "aria-label": placeholder, autocomplete: "off" });
    const scroll = (/** @type {string} */ way) => {
      const onclick = () => this.#send({ kind: "scroll", down: way === "down" });
      return h("button.button", { onclick, "aria-label": `Scroll ${way}`, title: `Scroll ${way}` }, icon(way));
    };
    const keys = KEYS.map((keys) => h("button.button", { onclick: () => this.#send({ kind: "keys", keys }) }, keys));
    return h(
      "footer.keyboard",
      h("form", { onsubmit }, field, h("button.button", "Type")),
      h("div.actions", keys, scroll("up"), scroll("down")),
    );
  }
}
