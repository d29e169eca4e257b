import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { SkillSummary } from "../protocol.js";
import { Badge, counted, Template } from "./bits.js";

const MAX_LISTED = 200;

interface Props {
  skills: SkillSummary[];
  chosenId?: string;
  onChoose(id: string): void;
}

/** The skills are radio buttons, so they are one stop for Tab, and the arrow keys move among them. */
export function Library({ skills, chosenId, onChoose }: Props): VNode {
  const [query, setQuery] = useState("");
  const words = query.toLowerCase().split(/\s+/);
  const found = skills.filter(({ id, goal, app, status }) =>
    words.every((word) => `${id} ${goal} ${app} ${status}`.toLowerCase().includes(word)),
  );
  return (
    <>
      <input
        type="search"
        aria-label="Search skills"
        placeholder="Search skills"
        onInput={({ currentTarget }) => setQuery(currentTarget.value)}
      />
      <fieldset class="skills">
        <legend>
          {found.length > MAX_LISTED && `First ${MAX_LISTED} of `}
          {counted(found.length, "skill")}
        </legend>
        {found.slice(0, MAX_LISTED).map(({ id, goal, status, version, app }) => (
          <label key={id}>
            <input type="radio" name="skill" checked={id === chosenId} onChange={() => onChoose(id)} />
            <span class="goal">
              <Template text={goal} />
            </span>
            <small>
              <Badge is={status} /> v{version} · {app.replace(/^https?:\/\//, "")}
            </small>
          </label>
        ))}
      </fieldset>
    </>
  );
}
