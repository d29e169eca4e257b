// Draws a skill's graph. The nodes are a list, in the steps' order, laid over the arrows.
import dagre from "@dagrejs/dagre";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Point, Step } from "../../../index.js";
import { Template } from "./bits.js";
import { type Graph, graphOf, type Node } from "./graph.js";

const MAX_WIDTH = 440;
const LETTER_WIDTH = 6.7;
const LINE_HEIGHT = 18;

export function Machine({ steps }: { steps: Step[] }): VNode {
  const { nodes, paths, size } = useMemo(() => layOut(graphOf(steps)), [steps]);
  return (
    <div class="machine" style={inPixels(size)}>
      <svg {...size} aria-hidden="true">
        <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="5" markerHeight="5" orient="auto">
          <path d="M0 0 8 4 0 8z" />
        </marker>
        {paths.map((path) => (
          <path key={path} d={path} marker-end="url(#arrow)" />
        ))}
      </svg>
      <ol>
        {nodes.map((node) => (
          <li key={node} class={node.kind} style={inPixels(node.box)}>
            <span>
              <Template text={node.text} />
            </span>
            {node.kind === "commit" && <b>commit</b>}
          </li>
        ))}
      </ol>
    </div>
  );
}

interface Layout {
  nodes: (Node & { box: Record<string, number> })[];
  paths: string[];
  size: { width: number; height: number };
}

function layOut({ nodes, edges }: Graph): Layout {
  const graph = new dagre.graphlib.Graph().setGraph({ ranksep: 22, nodesep: 28, marginx: 20, marginy: 20 });
  for (const [index, node] of nodes.entries()) graph.setNode(String(index), sizeOf(node));
  for (const [from, to] of edges) graph.setEdge(String(from), String(to), {});
  dagre.layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    nodes: nodes.map((node, index) => {
      const { x, y, width, height } = graph.node(String(index));
      return { ...node, box: { left: x - width / 2, top: y - height / 2, width, height } };
    }),
    paths: graph.edges().map((edge) => curveThrough(graph.edge(edge).points)),
    size: { width, height },
  };
}

function sizeOf({ kind, text }: Node): Layout["size"] {
  const isCard = kind === "step" || kind === "commit";
  const padding = kind === "commit" ? 96 : 40;
  const length = text.length * LETTER_WIDTH;
  const lines = Math.ceil(length / (MAX_WIDTH - padding)) || 1;
  return {
    width: isCard ? MAX_WIDTH : Math.min(MAX_WIDTH, length + padding),
    height: lines * LINE_HEIGHT + (isCard ? 20 : 8),
  };
}

/** From the first point to the last, rounding the corners between. */
function curveThrough(points: Point[]): string {
  const pieces = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return pieces.join("");
}

function inPixels(lengths: Record<string, number>): Record<string, string> {
  return Object.fromEntries(Object.entries(lengths).map(([name, length]) => [name, `${length}px`]));
}
