// What the driver asks of the tracer.

const LOOKS_ONLY = /color|shadow|outline|background|border|fill|stroke|decoration|^offset$|computedOffset|easing|composite/i;
let openedAt = 0;

/** The time left of the action's animations that bring content in, move it or take it away. */
function animationTimeLeft() {
  let longest = 0;
  for (const { effect, playState, startTime } of document.getAnimations()) {
    // A start time is that of its frame, which may have begun just before the action.
    const isOurs = playState === "running" && Number(startTime ?? openedAt) >= openedAt - 20;
    if (!isOurs || !(effect instanceof KeyframeEffect) || effect.pseudoElement) continue;
    const { endTime, localTime } = effect.getComputedTiming();
    const properties = effect.getKeyframes().flatMap(Object.keys);
    if (Number(endTime) > SETTLE_DELAY || properties.every((it) => LOOKS_ONLY.test(it))) continue;
    if (effect.target?.textContent?.trim() || effect.target?.querySelector("input")) {
      longest = Math.max(longest, Number(endTime) - Number(localTime), 1);
    }
  }
  return longest;
}

const tracerApi = {
  /** @param {number} cause */
  open(cause) {
    openCause = cause;
    openedAt = clockNow();
    runningTrace = null;
  },

  /**
   * For how many milliseconds more, at most, there is work to wait for. Progress is reported.
   * @param {"input" | "settle" | "drain" | "busy"} patience
   */
  timeLeft(patience) {
    const now = clockNow();
    let left = 0;
    for (const work of unfinishedWork) {
      if (work.busy < now) unfinishedWork.delete(work);
      else if (patience === "busy") left = Math.max(left, work.busy - now);
      else if (patience === "drain") left = Math.max(left, work.cause > 0 ? work.drain - now : 0);
      else if (work.cause === openCause) left = Math.max(left, work.settle - now);
    }
    if (left === 0 && patience === "settle" && openCause > 0) left = animationTimeLeft();
    isDriverWaiting ||= left > 0;
    return Math.ceil(left);
  },

  /**
   * @param {number} ticket
   * @param {boolean} allowed
   */
  release(ticket, allowed) {
    heldMessages.get(ticket)?.(allowed);
    heldMessages.delete(ticket);
  },
};

function installTracer() {
  const key = Symbol.for("surefoot");
  Reflect.deleteProperty(window, "surefootReport");
  // The first document of a frame or a popup hands its window on to the next.
  if (Reflect.has(window, key)) {
    Reflect.get(window, key).open(BY_LOAD);
    return;
  }
  Object.defineProperty(window, key, { value: Object.freeze(tracerApi) });
  const endLoad = () => {
    if (openCause === BY_LOAD) openCause = BY_APP;
  };
  addEventListener("load", () => nativeTimeout(endLoad, BUSY_DELAY));
  followInput();
  followTimers();
  followServices();
  followFetch();
  followXhr();
  followNavigation();
  followChannels();
  followWorkers();
  followEventStreams();
  followSockets();
}
