// Two ways to search vectors that are numbered from 0: an HNSW graph, and an exact scan where that is not installed.
import { readFileSync, writeFileSync } from "node:fs";
import { Scan } from "../../core/recall/scan.js";

export interface Engine {
  add(vector: readonly number[], label: number): void;
  nearest(vector: readonly number[], count: number): Promise<number[]>;
  save(file: string): void;
}

export interface EngineKind {
  name: "hnsw" | "scan";
  /** An empty engine, or the one that was saved in `file`. */
  open(dimensions: number, file?: string): Engine;
}

/** What we use of hnswlib-node, which may be absent when this is compiled. */
interface Graph {
  initIndex(capacity: number, links: number, buildBreadth: number): void;
  readIndexSync(file: string): void;
  writeIndexSync(file: string): void;
  resizeIndex(capacity: number): void;
  getMaxElements(): number;
  setEf(breadth: number): void;
  addPoint(vector: readonly number[], label: number): void;
  searchKnn(vector: readonly number[], count: number): { neighbors: number[] };
}

const PACKAGE = "hnswlib-node";
const FIRST_CAPACITY = 256;
const LINKS = 16;
const BUILD_BREADTH = 100;
/** Generous: a search comes before a model call, so a millisecond matters less than a skill that is overlooked. */
const SEARCH_BREADTH = 1000;

export async function bestEngine(): Promise<EngineKind> {
  const hnswlib = await import(PACKAGE).catch(() => undefined);
  return hnswlib ? hnsw(hnswlib.default.HierarchicalNSW) : scan;
}

function hnsw(HierarchicalNsw: new (space: "ip", dimensions: number) => Graph): EngineKind {
  return {
    name: "hnsw",
    open(dimensions, file): Engine {
      const graph = new HierarchicalNsw("ip", dimensions);
      if (file) graph.readIndexSync(file);
      else graph.initIndex(FIRST_CAPACITY, LINKS, BUILD_BREADTH);
      graph.setEf(SEARCH_BREADTH);
      return {
        add(vector, label): void {
          if (label >= graph.getMaxElements()) graph.resizeIndex(label * 2);
          graph.addPoint(vector, label);
        },
        nearest: async (vector, count) => graph.searchKnn(vector, count).neighbors,
        save: (to) => graph.writeIndexSync(to),
      };
    },
  };
}

export const scan: EngineKind = {
  name: "scan",
  open(dimensions, file): Engine {
    const index = new Scan();
    const saved = new Float32Array(file ? new Uint8Array(readFileSync(file)).buffer : new ArrayBuffer(0));
    for (let at = 0; at < saved.length; at += dimensions)
      index.vectors.set(String(at / dimensions), saved.subarray(at, at + dimensions));
    return {
      add: (vector, label) => index.vectors.set(String(label), Float32Array.from(vector)),
      nearest: async (vector, count) => (await index.nearest(vector, count)).map(Number),
      save(to): void {
        const rows = [...index.vectors.values()];
        writeFileSync(to, Buffer.concat(rows.map((row) => new Uint8Array(row.buffer, row.byteOffset, row.byteLength))));
      },
    };
  },
};
