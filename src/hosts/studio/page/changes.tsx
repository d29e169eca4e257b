import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Skill } from "../../../index.js";
import type { DiffLine } from "../diff.js";
import { useFetched } from "./api.js";
import { Problem, Template } from "./bits.js";

const TAGS = { same: "span", added: "ins", removed: "del" } as const;

export function Changes({ skill: { id, version, parent }, versions }: { skill: Skill; versions: Skill[] }): VNode {
  const others = versions.map((each) => each.version).filter((each) => each !== version);
  const [chosen, choose] = useState<number>();
  const base =
    chosen ?? others.find((each) => each === parent) ?? others.findLast((each) => each < version) ?? others[0];
  const { data = [], problem } = useFetched<DiffLine[]>(base ? `skills/${id}/diff/${base}/${version}` : undefined);
  if (!base) return <p class="empty">This is the only version.</p>;
  return (
    <div class="changes">
      <label>
        From{" "}
        <select value={base} onChange={({ currentTarget }) => choose(Number(currentTarget.value))}>
          {others.map((each) => (
            <option key={each} value={each}>
              v{each}
            </option>
          ))}
        </select>{" "}
        to v{version}
      </label>
      <Problem text={problem} />
      <ol>
        {data.map((line) => {
          const Tag = TAGS[line.change];
          return (
            <li key={line}>
              <Tag style={{ "--depth": line.depth }}>
                <Template text={line.text} />
              </Tag>
            </li>
          );
        })}
      </ol>
    </div>
  );
}
