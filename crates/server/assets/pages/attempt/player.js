// Which moment of an attempt is shown. The timeline, the recording and the details all follow it.

import { redraw } from "../../router.js";

/** @import { Moment } from "./moments.js" */

const FRAME_TIME = 650;

export class Player {
  /** @type {Moment[]} */
  moments = [];
  index = 0;
  /** Whether an action is shown as it was about to be made, with its target. */
  wantsBefore = true;
  #isChosen = false;
  #timer = 0;

  /**
   * Until a person chooses: the latest moment of a live attempt, or else the one that decided it.
   * @param {Moment[]} moments
   * @param {boolean} isLive
   */
  show(moments, isLive) {
    this.moments = moments;
    if (this.#isChosen) return;
    const stop = moments.findIndex(({ status }) => status === "failed" || status === "blocked");
    const outcome = moments.findIndex(({ step }) => !step);
    this.index = [isLive ? -1 : stop, isLive ? -1 : outcome, moments.length - 1].find((at) => at >= 0) ?? 0;
    this.wantsBefore = !isLive;
  }

  /** @returns {Moment | undefined} */
  get moment() {
    return this.moments[this.index];
  }

  get isBefore() {
    return this.wantsBefore && Boolean(this.moment?.action?.before);
  }

  get picture() {
    return this.isBefore ? this.moment?.action?.before : this.moment?.picture;
  }

  get isPlaying() {
    return this.#timer !== 0;
  }

  /**
   * @param {number} index
   * @param {boolean} [wantsBefore]
   */
  choose(index, wantsBefore = true) {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#isChosen = true;
    this.index = Math.max(0, Math.min(index, this.moments.length - 1));
    this.wantsBefore = wantsBefore;
    redraw();
  }

  toggle() {
    if (this.isPlaying) this.choose(this.index, this.wantsBefore);
    else this.#play(this.#isChosen && this.index < this.moments.length - 1 ? this.index : 0, true);
  }

  /**
   * @param {number} index
   * @param {boolean} wantsBefore
   */
  #play(index, wantsBefore) {
    this.choose(index, wantsBefore);
    if (!this.isBefore && index >= this.moments.length - 1) return;
    const next = () => (this.isBefore ? this.#play(index, false) : this.#play(index + 1, true));
    this.#timer = setTimeout(next, FRAME_TIME);
    redraw();
  }
}
