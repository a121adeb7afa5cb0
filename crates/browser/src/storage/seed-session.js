/**
 * Fills session storage, before any script of the page runs.
 * @param {{ origin: string, items: [string, string][] }} seed
 */
export default function ({ origin, items }) {
  if (self.origin !== origin || self !== top || sessionStorage.length > 0) return;
  for (const [key, value] of items) sessionStorage.setItem(key, value);
}
