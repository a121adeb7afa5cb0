/** This origin's local storage and databases, as JSON. `import.js` reads it back. */
export default async function () {
  /** @type {(request: IDBRequest) => Promise<any>} */
  const result = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  /** @type {(bytes: Uint8Array) => string} */
  const base64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

  /**
   * What JSON can't hold becomes `[type, content]`, and so does an array.
   * @param {any} value
   * @param {unknown[]} holders
   * @returns {Promise<unknown>}
   */
  async function encode(value, holders = []) {
    if (value === undefined || holders.includes(value)) return ["undefined"];
    if (typeof value === "bigint") return ["BigInt", String(value)];
    if (typeof value === "number" && !Number.isFinite(value)) return ["Number", String(value)];
    if (value === null || typeof value !== "object") return value;
    const all = (/** @type {Iterable<unknown>} */ items) =>
      Promise.all(Array.from(items, (item) => encode(item, [...holders, value])));
    const type = value.constructor?.name;
    if (Array.isArray(value)) return ["Array", await all(value)];
    if (value instanceof Map || value instanceof Set) return [type, await all(value)];
    if (value instanceof Date) return ["Date", value.getTime()];
    if (value instanceof ArrayBuffer) return ["ArrayBuffer", base64(new Uint8Array(value))];
    if (ArrayBuffer.isView(value)) {
      return ["View", base64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), type];
    }
    if (value instanceof Blob) {
      return ["Blob", base64(new Uint8Array(await value.arrayBuffer())), value.type];
    }
    return ["Object", await all(Object.entries(value))];
  }

  /** @param {IDBObjectStore} store */
  async function exportStore(store) {
    const indexes = Array.from(store.indexNames, (name) => {
      const { keyPath, unique, multiEntry } = store.index(name);
      return { name, keyPath, unique, multiEntry };
    });
    const records = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
    const { name, keyPath, autoIncrement } = store;
    return { name, keyPath, autoIncrement, indexes, records: await encode(records) };
  }

  const databases = [];
  for (const { name = "", version } of await indexedDB.databases()) {
    /** @type {IDBDatabase} */
    const database = await result(indexedDB.open(name));
    const stores = [];
    for (const store of database.objectStoreNames) {
      stores.push(await exportStore(database.transaction(store).objectStore(store)));
    }
    database.close();
    databases.push({ name, version, stores });
  }
  const keys = Array.from({ length: localStorage.length }, (_, at) => localStorage.key(at) ?? "");
  return { local: keys.map((key) => [key, localStorage.getItem(key)]), databases };
}
