// Follows an action through the page's own world: which action the running code descends from,
// and what that code has left unfinished. It must not change what the page does.

/**
 * @typedef {object} Trace
 * @property {number} cause an action's id, BY_LOAD or BY_APP
 * @property {number} hops how many callbacks lie between the cause and here
 * @property {string[]} trail the timers and reads on the way, by which a loop is recognised
 * @property {boolean} wrote a write has been answered on the way
 */

/**
 * Something under way, with the times until which it counts.
 * @typedef {object} Work
 * @property {number} cause
 * @property {number} settle an action does not end before this
 * @property {number} drain it may yet lead to a write
 * @property {number} busy it may yet change the page
 */

const BY_APP = 0;
const BY_LOAD = -1;
const MOST_HOPS = 60;
/** @type {Trace} */
const APP_TRACE = { cause: BY_APP, hops: 0, trail: [], wrote: false };

const clockNow = performance.now.bind(performance);
const toJson = JSON.stringify;
const nativeTimeout = setTimeout.bind(window);
const postUrgentTask = scheduler.postTask.bind(scheduler);
/** @type {(json: string) => void} */
const driverBinding = Reflect.get(window, "surefootReport");

/** Code that was entered in a way that is not followed belongs to the action under way. */
let openCause = BY_LOAD;
/** @type {Trace | null} */
let runningTrace = null;
let isLeavingTrace = false;
/** @type {Set<Work>} */
const unfinishedWork = new Set();
let isDriverWaiting = false;

/** @param {object} report */
function tellDriver(report) {
  // Some libraries give every array or object a `toJSON`.
  driverBinding?.(toJson({ __proto__: null, ...report }));
}

/** @returns {Trace} */
function currentTrace() {
  return runningTrace ?? { ...APP_TRACE, cause: openCause };
}

/**
 * The trace of a callback that is being scheduled now.
 * @param {Partial<Trace>} changes
 * @returns {Trace}
 */
function nextTrace(changes = {}) {
  const trace = currentTrace();
  if (trace.cause === BY_APP || trace.hops >= MOST_HOPS) return APP_TRACE;
  return { ...trace, hops: trace.hops + 1, ...changes };
}

/**
 * `await` can't be wrapped, so a trace lasts to the end of the task, microtasks included.
 * @param {Trace} trace
 */
function enterTrace(trace) {
  runningTrace = trace;
  if (isLeavingTrace) return;
  isLeavingTrace = true;
  const leave = () => {
    runningTrace = null;
    isLeavingTrace = false;
  };
  postUrgentTask(leave, { priority: "user-blocking" }).catch(leave);
}

/**
 * How often `mark` is on the way to the running code.
 * @param {string} mark
 */
function timesOnTrail(mark) {
  return currentTrace().trail.filter((it) => it === mark).length;
}

/**
 * Notes work until the function returned is called. Each limit is in milliseconds from now.
 * @param {Trace} trace
 * @param {{ settle: number, busy: number, drain?: number }} limits
 */
function beginWork({ cause }, { settle, busy, drain = busy }) {
  if (cause === BY_APP) return () => {};
  const now = clockNow();
  const work = { cause, settle: now + settle, drain: now + drain, busy: now + busy };
  unfinishedWork.add(work);
  return () => {
    if (unfinishedWork.delete(work) && isDriverWaiting) {
      isDriverWaiting = false;
      tellDriver({ kind: "progress" });
    }
  };
}

/**
 * A promise that settles like `promise`, and whose reactions run in `trace`.
 * @param {Promise<unknown>} promise
 * @param {Trace} trace
 * @param {Parameters<typeof beginWork>[1]} limits
 */
function followPromise(promise, trace, limits) {
  const finish = beginWork(trace, limits);
  return promise.finally(() => {
    enterTrace(trace);
    finish();
  });
}

/**
 * A proxy keeps the name, the length and the look of a native function.
 * @param {any} owner
 * @param {string} name
 * @param {(call: (args?: any[]) => any, args: any[], self: any) => unknown} around
 */
function wrapMethod(owner, name, around) {
  if (typeof owner?.[name] !== "function") return;
  owner[name] = new Proxy(owner[name], {
    apply: (native, self, args) =>
      around((given = args) => Reflect.apply(native, self, given), args, self),
  });
}

/**
 * Listeners that `prepare` adds to a new object run before any of the page's.
 * @param {string} name
 * @param {(made: any) => void} prepare
 */
function wrapConstructor(name, prepare) {
  const wrapped = new Proxy(Reflect.get(window, name), {
    construct(native, args, target) {
      const made = Reflect.construct(native, args, target);
      prepare(made);
      return made;
    },
  });
  wrapped.prototype.constructor = wrapped;
  Reflect.set(window, name, wrapped);
}

function followInput() {
  const presses = ["pointerdown", "pointerup", "pointermove", "click", "drop", "wheel"];
  for (const type of [...presses, "keydown", "keyup", "beforeinput"]) {
    // Input can overtake the task that ends the last trace.
    const leave = (/** @type {Event} */ event) => {
      if (event.isTrusted) runningTrace = null;
    };
    addEventListener(type, leave, { capture: true, passive: true });
  }
}

/**
 * Unlike `instanceof`, this holds for an object that another frame made.
 * @param {unknown} value
 * @param {string} name
 */
function isOfClass(value, name) {
  return Object.prototype.toString.call(value) === `[object ${name}]`;
}
