// Follows messages: over channels, to workers and over sockets. What a server pushes has no cause.

/** Not every message is answered, so the wait for a reply is short. */
const REPLY_LIMITS = { settle: 300, busy: 1500 };

/** @type {WeakMap<object, { trace: Trace, finish: () => void, until: number }>} */
const awaitedReplies = new WeakMap();
/** @type {Map<number, (allowed: boolean) => void>} */
const heldMessages = new Map();
let lastTicket = 0;

/** @param {object} peer */
function expectReply(peer) {
  const trace = nextTrace();
  if (trace.cause === BY_APP) return;
  awaitedReplies.get(peer)?.finish();
  const until = clockNow() + CAUSED_DELAY;
  awaitedReplies.set(peer, { trace, finish: beginWork(trace, REPLY_LIMITS), until });
}

/** @param {EventTarget} peer */
function listenForReplies(peer) {
  peer.addEventListener("message", () => {
    const awaited = awaitedReplies.get(peer);
    awaitedReplies.delete(peer);
    enterTrace(awaited && clockNow() < awaited.until ? awaited.trace : APP_TRACE);
    awaited?.finish();
  });
}

/** Schedulers, React's among them, yield by posting to a channel of their own. */
function followChannels() {
  /** @type {WeakMap<object, { trace: Trace, finish: () => void }[]>} */
  const outboxes = new WeakMap();
  wrapConstructor("MessageChannel", (/** @type {MessageChannel} */ { port1, port2 }) => {
    for (const [from, to] of [
      [port1, port2],
      [port2, port1],
    ]) {
      outboxes.set(from, []);
      to.addEventListener("message", () => {
        const posted = outboxes.get(from)?.shift();
        if (posted) enterTrace(posted.trace);
        posted?.finish();
      });
    }
  });
  wrapMethod(MessagePort.prototype, "postMessage", (call, _, port) => {
    const outbox = outboxes.get(port);
    // A port whose other end was given away is never heard from here.
    if (outbox && outbox.length < MOST_HOPS) {
      const trace = nextTrace();
      outbox.push({ trace, finish: beginWork(trace, { settle: 100, busy: 100 }) });
    }
    return call();
  });
}

function followWorkers() {
  wrapConstructor("Worker", listenForReplies);
  wrapMethod(Worker.prototype, "postMessage", (call, _, worker) => {
    const { cause } = currentTrace();
    if (cause !== BY_APP) tellDriver({ kind: "delegated", cause });
    expectReply(worker);
    return call();
  });
}

function followEventStreams() {
  const enterApp = () => enterTrace(APP_TRACE);
  wrapConstructor("EventSource", (source) => source.addEventListener("message", enterApp));
  wrapMethod(EventSource.prototype, "addEventListener", (call, [type]) => {
    call([type, enterApp]);
    return call();
  });
}

/** The protocol can't pause a socket, so a message that an input caused waits here for the gate. */
function followSockets() {
  /** @type {{ run: () => void, allowed?: boolean }[]} */
  const queue = [];
  const flush = () => {
    while (queue[0]?.allowed !== undefined) {
      const next = queue.shift();
      if (next?.allowed) next.run();
    }
  };
  const decoder = new TextDecoder();
  wrapConstructor("WebSocket", listenForReplies);
  wrapMethod(WebSocket.prototype, "send", (call, [data], socket) => {
    if (socket.readyState !== WebSocket.OPEN || !driverBinding) return call();
    const isBytes = isOfClass(data, "ArrayBuffer") || ArrayBuffer.isView(data);
    const text = isBytes ? decoder.decode(data) : String(data);
    const body = isOfClass(data, "Blob") || isOfClass(data, "File") ? null : text;
    const { cause } = currentTrace();
    const ticket = cause > 0 && body !== null ? ++lastTicket : null;
    // The page may use its buffer again as soon as this returns.
    const copy = isBytes && (ticket || queue.length > 0) ? structuredClone(data) : data;
    const entry = { run: () => call([copy]), allowed: ticket ? undefined : true };
    queue.push(entry);
    if (ticket) {
      heldMessages.set(ticket, (allowed) => {
        entry.allowed = allowed;
        flush();
      });
    }
    tellDriver({ kind: "message", cause, url: socket.url, body, ticket });
    expectReply(socket);
    return flush();
  });
  wrapMethod(WebSocket.prototype, "close", (call) => {
    if (queue.length === 0) return call();
    queue.push({ run: call, allowed: true });
    return undefined;
  });
}
