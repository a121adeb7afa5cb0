/** The writing systems whose first visible letter is drawn like a character that no font has. */
export default function () {
  const named = "Arabic Hebrew Thai Devanagari Bengali Tamil Telugu Khmer Myanmar Ethiopic Tibetan";
  const untried = new Map([
    ["Chinese or Japanese", /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u],
    ["Korean", /\p{sc=Hangul}/u],
    ["emoji", /\p{Emoji_Presentation}/u],
  ]);
  for (const name of named.split(" ")) untried.set(name, new RegExp(`\\p{sc=${name}}`, "u"));

  /** @type {(letter: string, family: string) => string | undefined} */
  const drawn = (letter, family) => {
    const pen = new OffscreenCanvas(32, 32).getContext("2d", { willReadFrequently: true });
    if (pen) pen.font = `24px ${family}`;
    pen?.fillText(letter, 0, 24);
    return pen?.getImageData(0, 0, 32, 32).data.join();
  };

  const missing = [];
  const texts = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { nodeValue: text, parentElement: holder } = texts.currentNode;
    if (!text || !/[\u0590-\uffff]/.test(text) || !holder?.checkVisibility()) continue;
    for (const [name, pattern] of untried) {
      const letter = pattern.exec(text)?.[0];
      if (!letter) continue;
      untried.delete(name);
      const family = getComputedStyle(holder).fontFamily;
      if (drawn(letter, family) === drawn("\u{10ffff}", family)) missing.push(name);
    }
  }
  return missing;
}
