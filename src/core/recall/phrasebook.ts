// One scope's skills, indexed by id and by wording. It follows the store's catalogue a change at a time.
import type { Phrasing, Program } from "../skill.js";
import type { Catalogue, SkillStore, StoredSkill } from "../store.js";
import { patternFor } from "./bind.js";
import type { PatternPart, Token } from "./tokens.js";
import { Trie } from "./trie.js";

/** One way of asking for something, with every stored version that answers to it. */
export interface Wording {
  /** As it was first written. */
  text: string;
  pattern: PatternPart[];
  fixedWords: number;
  /** Empty once its skills have been removed. */
  versions: { stored: StoredSkill; phrasing: Phrasing }[];
}

/** What is known of one app. Nothing is ever taken out, so `wordings` only grows at its end. */
export interface Chapter {
  wordings: Wording[];
  byKey: Map<string, Wording>;
  trie: Trie<Wording>;
  idsByOutline: Map<string, string[]>;
}

const books = new WeakMap<SkillStore, Map<string, Phrasebook>>();

export class Phrasebook {
  readonly #versions = new Map<string, readonly StoredSkill[]>();
  readonly #chapters = new Map<string, Chapter>();
  /** By app, the versions that are not yet in its chapter. Most processes ask about one app, and some about none. */
  readonly #unread = new Map<string, Set<StoredSkill>>();
  #catalogue?: Catalogue;

  /** Agents that share a store share its books. */
  static of(store: SkillStore, scope: string, catalogue: Catalogue): Phrasebook {
    const shelf = books.getOrInsertComputed(store, () => new Map<string, Phrasebook>());
    const book = shelf.getOrInsertComputed(scope, () => new Phrasebook());
    if (catalogue !== book.#catalogue) book.#follow(catalogue);
    return book;
  }

  get problems(): Catalogue["problems"] {
    return this.#catalogue?.problems ?? [];
  }

  ids(): string[] {
    return [...this.#versions.keys()].sort();
  }

  versions(id: string): readonly StoredSkill[] {
    return this.#versions.get(id) ?? [];
  }

  chapter(app: string): Chapter | undefined {
    for (const stored of this.#unread.get(app) ?? []) this.#enter(stored);
    this.#unread.delete(app);
    return this.#chapters.get(app);
  }

  wording(app: string, phrasing: Phrasing): Wording | undefined {
    return this.chapter(app)?.byKey.get(wordingOf(phrasing));
  }

  /** Every wording that the sentence fits, and a few that it does not. */
  candidates(app: string, tokens: Token[]): Wording[] {
    return (this.chapter(app)?.trie.candidates(tokens) ?? []).filter(({ versions }) => versions.length > 0);
  }

  /** The ids of the latest skills that take the same kinds of step as this program. */
  lookalikes(app: string, program: Program, count: number): string[] {
    return this.chapter(app)?.idsByOutline.get(outlineOf(program))?.slice(-count) ?? [];
  }

  #follow(catalogue: Catalogue): void {
    const changes = (this.#catalogue && catalogue.changesSince?.(this.#catalogue)) ?? this.#compare(catalogue);
    this.#catalogue = catalogue;
    for (const [id, versions] of changes) {
      const before = this.versions(id);
      for (const stored of before) if (!versions.includes(stored)) this.#drop(stored);
      for (const stored of versions)
        if (!before.includes(stored)) this.#unread.getOrInsertComputed(stored.skill.app, () => new Set()).add(stored);
      if (versions.length > 0) this.#versions.set(id, versions);
      else this.#versions.delete(id);
    }
  }

  #compare({ skills }: Catalogue): Map<string, StoredSkill[]> {
    const byId = new Map([...this.#versions.keys()].map((id): [string, StoredSkill[]] => [id, []]));
    for (const stored of skills) byId.getOrInsertComputed(stored.skill.id, () => []).push(stored);
    return byId;
  }

  #enter(stored: StoredSkill): void {
    const { skill } = stored;
    const blank = (): Chapter => ({ wordings: [], byKey: new Map(), trie: new Trie(), idsByOutline: new Map() });
    const chapter = this.#chapters.getOrInsertComputed(skill.app, blank);
    const ids = chapter.idsByOutline.getOrInsertComputed(outlineOf(skill), () => []);
    if (ids.at(-1) !== skill.id) ids.push(skill.id);
    for (const phrasing of skill.phrasings) {
      chapter.byKey
        .getOrInsertComputed(wordingOf(phrasing), () => {
          const pattern = patternFor(phrasing);
          const fixedWords = pattern.filter(({ word }) => word !== undefined).length;
          const wording: Wording = { text: phrasing.text, pattern, fixedWords, versions: [] };
          chapter.wordings.push(wording);
          chapter.trie.add(wording);
          return wording;
        })
        .versions.push({ stored, phrasing });
    }
  }

  #drop(stored: StoredSkill): void {
    if (this.#unread.get(stored.skill.app)?.delete(stored)) return;
    for (const phrasing of stored.skill.phrasings) {
      const wording = this.wording(stored.skill.app, phrasing);
      if (wording) wording.versions = wording.versions.filter((each) => each.stored !== stored);
    }
  }
}

/** Equal for phrasings that differ only in case, spacing, courtesies or the names of their slots. */
export function wordingOf(phrasing: Phrasing): string {
  const pattern = patternFor(phrasing);
  return pattern.map(({ word, slot }) => word ?? `{${pattern.findIndex((other) => other.slot === slot)}}`).join(" ");
}

function outlineOf({ steps }: Program): string {
  return steps.map((step) => `${step.type} ${"target" in step ? step.target?.role : ""}`).join();
}
