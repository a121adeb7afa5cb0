// What the Rust side calls to see a document.

const observeApi = {
  observe,
  concealed,
  read,
  isSelector,
  scrollToEnds,
  scrollBack,
  layout,
  showAreas,
  countUnchanged,
  cornerOf,
  cutOut,
  scrollPast,
  select,
  sourceOf,
  visibleMarkupOf,
  visibleTextOf,
  hasChanged,
  adoptRoots,
  adoptListeners,
  setListeners,
  adoptFrame: (/** @type {string} */ id, /** @type {Element} */ owner) => {
    frameIds.set(owner, id);
    adoptRoots(owner);
  },
  document: () => document,
  hostsToProbe: () => (surveyed ? hostsToProbe(surveyed) : []),
};
