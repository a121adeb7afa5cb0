// What outlives one observation: ids, and what only the protocol could tell about the page.

/** @type {WeakMap<Element, number>} */
const idsByElement = new WeakMap();
/** @type {Map<number, Element>} */
const elementsById = new Map();
let nextId = 0;

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** @type {WeakSet<Element>} */
const probedHosts = new WeakSet();
/** @type {WeakMap<Element, string>} The protocol's id for the frame that each shows. */
const frameIds = new WeakMap();
/** @type {Map<number, Element>} By the protocol's id. */
const listeningNodes = new Map();
/** @type {Set<Element>} */
let pointerListeners = new Set();
/** @type {Set<Element | undefined>} Those that listen for a press but for no click, as a drag begins. */
let holdListeners = new Set();

const MOST_HOSTS_PROBED = 3000;
const SHADOW_HOSTS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);

/** @param {number} id */
function elementWithId(id) {
  return elementsById.get(id);
}

/** @param {Element} element */
function knownId(element) {
  return idsByElement.get(element);
}

/** @param {Element} element */
function idOf(element) {
  let id = idsByElement.get(element);
  if (id === undefined) idsByElement.set(element, (id = nextId++));
  elementsById.set(id, element);
  return id;
}

/**
 * Ids are counted across all documents of a page, by the Rust side.
 * @typedef {object} Lease
 * @property {number} first The first id that is free.
 * @property {number} acknowledged The end of the last ids that this document is known to have given.
 * @param {Lease} lease
 */
function acceptLease({ first, acknowledged }) {
  // Ids in a reply that never arrived may since have been given out by another document.
  for (const [id, element] of nextId > acknowledged ? elementsById : []) {
    if (id < acknowledged) continue;
    elementsById.delete(id);
    idsByElement.delete(element);
  }
  nextId = first;
}

/** @param {number} inUse How many ids the latest observation holds. */
function releaseDetached(inUse) {
  if (elementsById.size < 2 * inUse + 1000) return;
  for (const [id, element] of elementsById) if (!element.isConnected) elementsById.delete(id);
}

/** @param {Element} element */
function shadowOf(element) {
  return element.shadowRoot ?? closedRoots.get(element) ?? null;
}

/** @param {Node[]} nodes Each is, or may lie within, a shadow root. */
function adoptRoots(...nodes) {
  for (const node of nodes) {
    let root = node.getRootNode();
    for (; root instanceof ShadowRoot; root = root.host.getRootNode()) closedRoots.set(root.host, root);
  }
}

/**
 * @param {number[]} keys
 * @param {Node[]} nodes
 */
function adoptListeners(keys, ...nodes) {
  nodes.forEach((node, index) => {
    if (node.ownerDocument !== document || !(node instanceof Element)) return;
    listeningNodes.set(keys[index], node);
    adoptRoots(node);
  });
}

/**
 * @param {number[]} keys The nodes that listen for the pointer now.
 * @param {number[]} holdKeys
 */
function setListeners(keys, holdKeys) {
  const current = new Set(keys);
  for (const key of listeningNodes.keys()) if (!current.has(key)) listeningNodes.delete(key);
  pointerListeners = new Set(listeningNodes.values());
  holdListeners = new Set(holdKeys.map((key) => listeningNodes.get(key)));
}

/**
 * The elements to ask the protocol about, since no script can see a closed root. One that is custom,
 * or shows no children of its own, is asked about every time; any other only once.
 * @param {Survey} survey
 */
function hostsToProbe({ likelyHosts, possibleHosts }) {
  const fresh = likelyHosts.filter((host) => !probedHosts.has(host));
  const again = likelyHosts.filter((host) => probedHosts.has(host));
  const hosts = [...fresh, ...again, ...possibleHosts].slice(0, MOST_HOSTS_PROBED);
  for (const host of hosts) probedHosts.add(host);
  return hosts;
}
