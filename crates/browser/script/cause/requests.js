// Tells the driver the cause of each request just before it is made, and follows its answer.

/**
 * A document may open a long poll as it starts, so its requests are given less time.
 * @param {Trace} trace
 */
function requestLimits({ cause }) {
  return cause === BY_LOAD ? { settle: 3000, busy: 8000 } : { settle: 10_000, busy: 30_000 };
}

/**
 * Returns the trace in which the answer is handled.
 * @param {unknown} method
 * @param {unknown} address
 */
function announceRequest(method, address) {
  const url = URL.parse(String(address), document.baseURI);
  if (!url) return APP_TRACE;
  const { trail } = currentTrace();
  const path = `path ${url.pathname}`;
  const exact = `read ${url.href}`;
  let trace = APP_TRACE;
  if (!/^(GET|HEAD|OPTIONS)$/i.test(String(method))) {
    // What is read again after a write is a refresh, not a poll.
    trace = nextTrace({ wrote: true, trail: trail.filter((mark) => !mark.startsWith("read ")) });
  } else if (timesOnTrail(exact) === 0 && timesOnTrail(path) < 4) {
    trace = nextTrace({ trail: [...trail, path, exact] });
  }
  tellDriver({ kind: "request", cause: trace.cause, url: url.href });
  return trace;
}

function followFetch() {
  wrapMethod(window, "fetch", (call, [input, options]) => {
    const request = isOfClass(input, "Request") ? input : { method: "GET", url: input };
    const trace = announceRequest(options?.method ?? request.method, request.url);
    return followPromise(call(), trace, requestLimits(trace));
  });
  for (const name of ["json", "text", "blob", "arrayBuffer", "bytes", "formData"]) {
    wrapMethod(Response.prototype, name, (call) =>
      followPromise(call(), currentTrace(), requestLimits(currentTrace())),
    );
  }
  // A stream may never end, so it is waited for only while it flows.
  wrapMethod(ReadableStreamDefaultReader.prototype, "read", (call) =>
    followPromise(call(), nextTrace(), { settle: SHORT_DELAY, busy: SETTLE_DELAY }),
  );
  wrapMethod(Navigator.prototype, "sendBeacon", (call, [url]) => {
    announceRequest("POST", url);
    return call();
  });
}

function followXhr() {
  /** @type {WeakMap<object, { method: unknown, url: unknown, trace?: Trace, finish?: () => void }>} */
  const opened = new WeakMap();
  wrapConstructor("XMLHttpRequest", (/** @type {XMLHttpRequest} */ xhr) => {
    /** @type {Trace | undefined} */
    let trace;
    xhr.addEventListener("readystatechange", () => {
      const request = opened.get(xhr);
      trace = request?.trace;
      if (trace) enterTrace(trace);
      if (xhr.readyState === xhr.DONE) request?.finish?.();
    });
    xhr.addEventListener("progress", () => trace && enterTrace(trace));
  });
  wrapMethod(XMLHttpRequest.prototype, "open", (call, [method, url], xhr) => {
    opened.get(xhr)?.finish?.();
    opened.set(xhr, { method, url });
    return call();
  });
  wrapMethod(XMLHttpRequest.prototype, "send", (call, _, xhr) => {
    const request = opened.get(xhr);
    if (request && !request.trace) {
      request.trace = announceRequest(request.method, request.url);
      request.finish = beginWork(request.trace, requestLimits(request.trace));
    }
    return call();
  });
}

function followNavigation() {
  window.navigation?.addEventListener("navigate", ({ destination, downloadRequest }) => {
    if (destination.sameDocument) return;
    const kind = downloadRequest === null ? "request" : "download";
    tellDriver({ kind, cause: currentTrace().cause, url: destination.url });
  });
  for (const name of ["back", "forward", "go"]) {
    wrapMethod(History.prototype, name, (call) => {
      workUntilEvent(window, ["popstate", "pagehide"], 300);
      return call();
    });
  }
  wrapMethod(window, "close", (call) => {
    tellDriver({ kind: "closing" });
    return call();
  });
}
