/**
 * Fills this origin's local storage and databases with what `export.js` gave.
 * @param {{ local: [string, string][], databases: { name: string, version: number, stores: any[] }[] }} stored
 */
export default async function ({ local, databases }) {
  /** @type {(text: string) => ArrayBuffer} */
  const bytes = (text) => Uint8Array.from(atob(text), (char) => char.charCodeAt(0)).buffer;
  /** @type {Record<string, (content: any, detail: string) => unknown>} */
  const decoders = {
    undefined: () => undefined,
    BigInt: (text) => BigInt(text),
    Number: (text) => Number(text),
    Date: (time) => new Date(time ?? NaN),
    Array: (items) => items.map(decode),
    Map: (entries) => new Map(entries.map(decode)),
    Set: (items) => new Set(items.map(decode)),
    Object: (entries) => Object.fromEntries(entries.map(decode)),
    ArrayBuffer: bytes,
    View: (text, type) => new (Reflect.get(self, type))(bytes(text)),
    Blob: (text, type) => new Blob([bytes(text)], { type }),
  };
  /** @type {(value: unknown) => any} */
  const decode = (value) => (Array.isArray(value) ? decoders[value[0]](value[1], value[2]) : value);

  for (const [key, value] of local) localStorage.setItem(key, value);
  for (const { name, version, stores } of databases) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const { name, keyPath, autoIncrement, indexes, records } of stores) {
        const store = opening.result.createObjectStore(name, { keyPath, autoIncrement });
        for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
        const [keys, values] = decode(records);
        for (const [at, value] of values.entries()) {
          store.put(value, keyPath === null ? keys[at] : undefined);
        }
      }
    };
    await new Promise((resolve, reject) => {
      opening.onsuccess = resolve;
      opening.onerror = () => reject(opening.error);
    });
    opening.result.close();
  }
}
