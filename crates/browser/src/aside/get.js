/**
 * Gets an address of this origin, past every cache.
 * @param {string} url
 */
export default async function (url) {
  const seconds = 20;
  const mebibytes = 16;
  try {
    const signal = AbortSignal.timeout(seconds * 1000);
    const response = await fetch(url, { cache: "no-store", mode: "same-origin", signal });
    let body = "";
    for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      body += text;
      if (body.length > mebibytes << 20) return { Err: `its body is over ${mebibytes} MiB` };
    }
    return { Ok: { status: response.status, url: response.url, body } };
  } catch (error) {
    return error instanceof TypeError
      ? { Err: "the server is unreachable, or redirects to another origin" }
      : { Err: `no complete answer within ${seconds} s` };
  }
}
