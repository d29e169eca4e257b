import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { VectorIndex } from "../../core/store.js";
import { checksumOf, readCache, writeCache } from "./cache.js";
import { keepOutOfGit, namesIn, optionally } from "./disk.js";
import { bestEngine, type Engine, type EngineKind } from "./engines.js";
import { localPath } from "./layout.js";

const MANIFEST = "manifest";
/** Saving writes the whole index, so it waits until this share of it is new. */
const UNSAVED_SHARE = 0.02;

interface Manifest {
  engine: EngineKind["name"];
  dimensions: number;
  /** In the order of their labels. */
  keys: string[];
  file: string;
  checksum: string;
}

/** A vector index in a folder. If what is saved there is damaged, it starts empty, and so is built again. */
export class FileVectors implements VectorIndex {
  readonly #root: string;
  readonly #folder: string;
  readonly #kind: Promise<EngineKind>;
  #engine?: Engine;
  #dimensions = 0;
  #keys: string[] = [];
  #known = new Set<string>();
  #saved = 0;

  constructor(root: string, folder: string, kind: Promise<EngineKind> = bestEngine()) {
    this.#root = root;
    this.#folder = folder;
    this.#kind = kind.then((ready) => {
      optionally(() => this.#load(ready));
      return ready;
    });
  }

  async keys(): Promise<Iterable<string>> {
    await this.#kind;
    return this.#known;
  }

  async add(entries: readonly { key: string; vector: readonly number[] }[]): Promise<void> {
    const kind = await this.#kind;
    for (const { key, vector } of entries) {
      if (this.#known.has(key)) continue;
      this.#dimensions ||= vector.length;
      this.#engine ??= kind.open(this.#dimensions);
      this.#engine.add(vector, this.#keys.length);
      this.#keys.push(key);
      this.#known.add(key);
    }
  }

  async nearest(vector: readonly number[], count: number): Promise<string[]> {
    const kind = await this.#kind;
    const engine = this.#engine;
    if (!engine) return [];
    // A search follows the last of a run of additions.
    if (this.#keys.length > this.#saved * (1 + UNSAVED_SHARE)) optionally(() => this.#save(kind, engine));
    const labels = await engine.nearest(vector, Math.min(count, this.#keys.length));
    return labels.flatMap((label) => this.#keys[label] ?? []);
  }

  #load(kind: EngineKind): void {
    const manifest = readCache<Manifest>(join(this.#folder, MANIFEST));
    if (manifest?.engine !== kind.name) return;
    const file = join(this.#folder, manifest.file);
    // Native code may crash on a damaged file, so it never sees one.
    if (checksumOf(readFileSync(file)) !== manifest.checksum) return;
    this.#engine = kind.open(manifest.dimensions, file);
    this.#dimensions = manifest.dimensions;
    this.#keys = manifest.keys;
    this.#known = new Set(manifest.keys);
    this.#saved = manifest.keys.length;
  }

  #save(kind: EngineKind, engine: Engine): void {
    this.#saved = this.#keys.length;
    keepOutOfGit(localPath(this.#root));
    mkdirSync(this.#folder, { recursive: true });
    const earlier = namesIn(this.#folder).filter((name) => name !== MANIFEST);
    const file = randomUUID();
    // On a full disk, the earlier index stays and the half-written one goes.
    let spare: string[] = [file];
    try {
      engine.save(join(this.#folder, file));
      const checksum = checksumOf(readFileSync(join(this.#folder, file)));
      const manifest: Manifest = { engine: kind.name, dimensions: this.#dimensions, keys: this.#keys, file, checksum };
      writeCache(join(this.#folder, MANIFEST), manifest);
      spare = earlier;
    } finally {
      for (const name of spare) rmSync(join(this.#folder, name), { force: true });
    }
  }
}
