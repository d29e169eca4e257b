// Small pieces that several panels use.
import type { VNode } from "preact";
import { parseTemplate } from "../../../core/template.js";

/** A skill's text, with its slots picked out. */
export function Template({ text }: { text: string }): VNode {
  // A slot's colour does the job of the quotes around it.
  const parts = parseTemplate(text.replace(/["“](\{[^{}]+\})["”]/g, "$1"));
  return <>{parts.map((part) => ("text" in part ? part.text : <var key={part}>{part.slot}</var>))}</>;
}

/** A status or a rung, in its colour. */
export function Badge({ is }: { is: string }): VNode {
  return <span class={`badge ${is}`}>{is}</span>;
}

export function Problem({ text }: { text?: string }): VNode {
  return (
    <p role="alert" class="problem">
      {text}
    </p>
  );
}

export function duration(ms: number): string {
  return Math.abs(ms) < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
