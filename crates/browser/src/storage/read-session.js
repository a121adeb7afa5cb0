/** The items of this tab's session storage. */
export default function () {
  const keys = Array.from({ length: sessionStorage.length }, (_, at) => sessionStorage.key(at) ?? "");
  return keys.map((key) => [key, sessionStorage.getItem(key)]);
}
