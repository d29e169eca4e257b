// Second readers, for the letters that English data lacks. It reads "García" as "Garcia" at every size, and is sure of it.
import type { Ink } from "./pixels/ink.js";
import { CHECKING_LANGUAGES, type Reading, Tesseract } from "./tesseract.js";

/** So that a checker adds no accent from habit. */
const NO_WORD_LISTS = { load_system_dawg: "0", load_freq_dawg: "0" };
const ACCENT_HEIGHT = 40;
const TWIN_HEIGHT = 30;

/** Spanish data sees most accents, though it may name the wrong one. */
const accents = new Tesseract(CHECKING_LANGUAGES.accents, NO_WORD_LISTS);

/** A stroke through a letter, a hook under it or a missing dot is seen only by data that has that very letter. */
const TWINS = [
  { language: CHECKING_LANGUAGES.ø, plain: /o/i, twin: /[øØ]/g },
  { language: CHECKING_LANGUAGES.ł, plain: /[lae]/i, twin: /[łŁąĄęĘ]/g },
  { language: CHECKING_LANGUAGES.đ, plain: /d/i, twin: /[đĐ]/g },
  { language: CHECKING_LANGUAGES.ı, plain: /i/, twin: /ı/g },
].map((each) => ({ ...each, tesseract: new Tesseract(each.language, NO_WORD_LISTS) }));

export function warmCheckers(): void {
  accents.warm();
}

export function readAccents(ink: Ink): Promise<Reading> {
  return accents.read(ink, ACCENT_HEIGHT);
}

/** Whether the ink has a letter that the text gives as its plain twin, as "Moller" does for "Møller". */
export async function hidesTwin(ink: Ink, text: string): Promise<boolean> {
  const verdicts = TWINS.filter(({ plain }) => plain.test(text)).map(async ({ twin, tesseract }) => {
    const countIn = (words: string): number => words.match(twin)?.length ?? 0;
    return countIn((await tesseract.read(ink, TWIN_HEIGHT)).text) > countIn(text);
  });
  return (await Promise.all(verdicts)).includes(true);
}
