// Bytes as text, and packed.

/** @param {string} text */
export const fromBase64 = (text) => Uint8Array.from(atob(text), (char) => char.charCodeAt(0));

/** @param {ArrayBuffer} bytes */
export const toBase64 = (bytes) =>
  btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));

/** @param {string} text */
export const gzip = (text) =>
  new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();

/**
 * @param {string} base64
 * @param {number} limit A short link must not unpack to more than a tab can hold.
 */
export function gunzip(base64, limit = 64 << 20) {
  let size = 0;
  const counter = new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > limit) throw new Error("it unpacks to too much");
      controller.enqueue(chunk);
    },
  });
  return new Response(
    new Blob([fromBase64(base64)]).stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(counter),
  );
}

/** @param {string} text */
export const textToBase64 = (text) => toBase64(new TextEncoder().encode(text).buffer);

/**
 * null unless it is UTF-8, and small enough for a text box.
 * @param {string} base64
 */
export function textOfBase64(base64, limit = 3_000_000) {
  if (base64.length > limit) return null;
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(fromBase64(base64));
    return text.includes("\0") ? null : text;
  } catch {
    return null;
  }
}
