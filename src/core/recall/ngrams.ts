import type { Embedder } from "../model/model.js";

const DIMENSIONS = 512;
const GRAM_LENGTH = 3;
/** English words that say nothing of the task. */
const FILLERS = /^(the|an?|of|to|in|on|for|and|is|are|my|me|i|it|that|this|with|please)$/;

/** The default embedder. It needs no download, and knows spelling but not meaning. */
export const ngramEmbedder: Embedder = {
  name: "ngrams-1",
  embed: async (texts) => ({ vectors: texts.map(vectorOf) }),
};

/** Each word counts as a whole, and as its runs of three characters. */
function vectorOf(text: string): number[] {
  const vector = new Array<number>(DIMENSIONS).fill(0);
  const add = (feature: string, weight: number): void => {
    const hash = fnv1a(feature);
    const at = (hash >>> 8) % DIMENSIONS;
    vector[at] = (vector[at] ?? 0) + (hash >>> 31 ? weight : -weight);
  };
  for (const word of new Set(
    text
      .normalize("NFKC")
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu),
  )) {
    if (FILLERS.test(word)) continue;
    add(word, 0.5);
    for (let at = 0; at < word.length; at++) add(`<${word}>`.slice(at, at + GRAM_LENGTH), 1 / Math.sqrt(word.length));
  }
  return vector;
}

function fnv1a(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}
