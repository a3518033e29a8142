// A playground's code and releases as the fragment of an address, which a browser sends to no server.
//
// "#code-v1-" is followed by JSON, compressed by zlib and written in URL-safe base 64. zlib's checksum
// finds a link that was cut short or changed.

import { tr } from "../words.js";

const VERSION = 1;
const LONGEST_LINK = 8000; // Characters. Some chat and email programs cut longer ones.
const MOST_BYTES = 400_000;

/** The message is for the reader. */
export class LinkProblem extends Error {}

export const hasCode = (hash) => /^#code-v\d/.test(hash);

async function through(bytes, transform) {
  const reader = new Blob([bytes]).stream().pipeThrough(transform).getReader();
  const chunks = [];
  for (let size = 0; ; ) {
    const { done, value } = await reader.read();
    if (done) return new Uint8Array(await new Blob(chunks).arrayBuffer());
    if ((size += value.length) > MOST_BYTES) throw new LinkProblem(tr("This link holds more code than the playground takes."));
    chunks.push(value);
  }
}

export async function encode(settings, address) {
  const json = new TextEncoder().encode(JSON.stringify(settings));
  const tooLong = new LinkProblem(
    tr("This code is too long for a link, which may have {} characters. Shorten it, or send it as a file.", LONGEST_LINK.toLocaleString("en")),
  );
  if (json.length > MOST_BYTES) throw tooLong;
  const bytes = await through(json, new CompressionStream("deflate"));
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const link = `${address}#code-v${VERSION}-${text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  if (link.length > LONGEST_LINK) throw tooLong;
  return link;
}

/** `accepts` checks the settings that the link holds. */
export async function decode(hash, accepts) {
  // A sentence's last sign is often copied with a link. A full-width one arrives as % codes.
  const [, version, text] = hash.match(/^#code-v(\d+)-([\w-]*)(?:[.,;:!?)\]]|%[\dA-F]{2})*$/) ?? [];
  if (Number(version) > VERSION) throw new LinkProblem(tr("This link was made by a newer edition of the book. Open it there."));
  if (hash.length > LONGEST_LINK) throw new LinkProblem(tr("This link is longer than any that the playground makes."));
  try {
    const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));
    const { code, release, compare_with } = JSON.parse(new TextDecoder().decode(await through(bytes, new DecompressionStream("deflate"))));
    if (accepts({ code, release, compare_with })) return { code, release, compare_with };
  } catch (error) {
    if (error instanceof LinkProblem) throw error;
  }
  throw new LinkProblem(
    tr("This link is damaged, so its code cannot be shown. Part of it may have been lost in copying. Ask for it again."),
  );
}
