// Makes `instanceof` true to a node's kind, whichever frame it came from.
//
// Each frame has its own classes, and a node that one document made and another adopted keeps those
// of the first. This changes the classes of our isolated world only, which the page can't see.

Object.defineProperty(Node, Symbol.hasInstance, {
  // A frame's first document hands its window on to the next, which runs this again.
  configurable: true,
  /**
   * @this {Function}
   * @param {unknown} value
   */
  value(value) {
    if (value instanceof Object) return Object.prototype.isPrototypeOf.call(this.prototype, value);
    for (let kind = value; kind && typeof kind === "object"; kind = Object.getPrototypeOf(kind)) {
      if (Reflect.get(kind, Symbol.toStringTag) === this.name) return true;
    }
    return false;
  },
});
