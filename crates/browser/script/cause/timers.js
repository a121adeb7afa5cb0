// Carries a trace through timers, frames and the browser's other asynchronous services.

const SHORT_DELAY = 50;
const SETTLE_DELAY = 1000;
const DEBOUNCE_DELAY = 1500;
const BUSY_DELAY = 3000;
const CAUSED_DELAY = 10_000;
/** A busy machine runs a timer late. */
const TIMER_SLACK = 2000;
/** More short steps in a row than this are an animation or a loop. */
const MOST_AWAITED_STEPS = 6;

/**
 * The trace and the limits of a callback that is to run after `delay`.
 * @param {Function} callback
 * @param {number} delay
 */
function planTimer(callback, delay) {
  const { cause, trail, wrote } = currentTrace();
  const until = (/** @type {boolean} */ counts) => (counts ? delay + TIMER_SLACK : 0);
  if (cause === BY_APP || delay > CAUSED_DELAY) {
    return { trace: APP_TRACE, limits: { settle: 0, busy: 0 } };
  }
  if (delay <= SHORT_DELAY) {
    const settle = until(timesOnTrail("step") < MOST_AWAITED_STEPS);
    const trace = nextTrace({ trail: [...trail, "step"] });
    return { trace, limits: { settle, drain: settle, busy: until(true) } };
  }
  // A poll or a clock sets the same timer again. A debounce or a retry changes the delay.
  const source = Function.prototype.toString.call(callback);
  const exact = `${delay} ${source}`;
  const isLoop = timesOnTrail(exact) > 0 || timesOnTrail(source) >= 3;
  const earlier = trail.filter((mark) => mark !== "step");
  return {
    trace: isLoop ? APP_TRACE : nextTrace({ trail: [...earlier, source, exact] }),
    limits: {
      settle: until(cause !== BY_LOAD && delay <= SETTLE_DELAY),
      // A long timer after a save takes its message away.
      drain: until(delay <= (wrote ? DEBOUNCE_DELAY : BUSY_DELAY)),
      busy: until(delay <= BUSY_DELAY),
    },
  };
}

/**
 * @param {string} set
 * @param {string[]} clears
 * @param {(args: any[]) => number} delayOf
 */
function followScheduler(set, clears, delayOf) {
  /** @type {Map<unknown, () => void>} */
  const finishers = new Map();
  const finish = (/** @type {unknown} */ id) => {
    finishers.get(id)?.();
    finishers.delete(id);
  };
  wrapMethod(window, set, (call, args) => {
    const [callback, ...rest] = args;
    if (typeof callback !== "function") return call();
    const { trace, limits } = planTimer(callback, delayOf(args));
    const run = (/** @type {unknown[]} */ ...given) => {
      enterTrace(trace);
      finish(id);
      return Reflect.apply(callback, window, given);
    };
    const id = call([run, ...rest]);
    finishers.set(id, beginWork(trace, limits));
    return id;
  });
  for (const clear of clears) {
    wrapMethod(window, clear, (call, [id]) => {
      finish(id);
      return call();
    });
  }
}

function followTimers() {
  followScheduler("setTimeout", ["clearTimeout", "clearInterval"], (args) => Number(args[1]) || 0);
  followScheduler("requestAnimationFrame", ["cancelAnimationFrame"], () => 0);
  followScheduler("requestIdleCallback", ["cancelIdleCallback"], () => 0);
  wrapMethod(window, "setInterval", (call, [callback, ...rest]) => {
    if (typeof callback !== "function") return call();
    const tick = (/** @type {unknown[]} */ ...given) => {
      enterTrace(APP_TRACE);
      return Reflect.apply(callback, window, given);
    };
    return call([tick, ...rest]);
  });
}

/**
 * Notes work until `target` fires one of the events.
 * @param {EventTarget} target
 * @param {string[]} types
 * @param {number} limit
 */
function workUntilEvent(target, types, limit) {
  const finish = beginWork(nextTrace(), { settle: limit, busy: limit });
  for (const type of types) target.addEventListener(type, finish, { once: true });
}

function followServices() {
  /** @type {[object | undefined, string[]][]} */
  const promising = [
    [Blob.prototype, ["text", "arrayBuffer"]],
    [window.SubtleCrypto?.prototype, ["digest", "sign", "encrypt", "decrypt", "importKey"]],
    [window.SubtleCrypto?.prototype, ["deriveBits", "deriveKey", "generateKey", "exportKey"]],
    [window.Clipboard?.prototype, ["writeText"]],
  ];
  for (const [owner, names] of promising) {
    for (const name of names) {
      wrapMethod(owner, name, (call) =>
        followPromise(call(), nextTrace(), { settle: SETTLE_DELAY, busy: BUSY_DELAY }),
      );
    }
  }
  /** @type {[object, string[], string[]][]} */
  const eventful = [
    [IDBFactory.prototype, ["open"], ["success", "error", "blocked"]],
    [IDBDatabase.prototype, ["transaction"], ["complete", "abort"]],
    [FileReader.prototype, ["readAsText", "readAsDataURL", "readAsArrayBuffer"], ["loadend"]],
  ];
  for (const [owner, names, types] of eventful) {
    for (const name of names) {
      wrapMethod(owner, name, (call, _, self) => {
        const result = call();
        workUntilEvent(result ?? self, types, SETTLE_DELAY);
        return result;
      });
    }
  }
}
