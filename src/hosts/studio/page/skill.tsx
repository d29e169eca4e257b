// One skill: its versions, each as a state machine or against another, and what a person can do about them.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { SkillDetail } from "../protocol.js";
import { call, useFetched } from "./api.js";
import { Badge, counted, duration, Problem, Template } from "./bits.js";
import { Changes } from "./changes.js";
import { Machine } from "./machine.js";

const VIEWS = ["State machine", "Changes"] as const;

export function SkillPanel({ id, stamp }: { id: string; stamp: string }): VNode {
  const { data, problem } = useFetched<SkillDetail>(`skills/${id}`, stamp);
  const [chosen, choose] = useState<number>();
  const [view, setView] = useState<(typeof VIEWS)[number]>(VIEWS[0]);
  const [refusal, setRefusal] = useState<string>();
  const skill = data?.versions.find(({ version }) => version === (chosen ?? data.current));
  if (!data || !skill) return <Problem text={problem} />;

  const { version, status, reason, phrasings, steps } = skill;
  const { succeeded = 0, failed = 0, totalMs = 0 } = data.stats.find((each) => each.version === version) ?? {};
  const verb = version < data.current ? "rollback" : status === "active" ? undefined : "approve";
  async function act(): Promise<void> {
    try {
      await call(`skills/${id}/${verb}`, { version });
      setRefusal(undefined);
      // The button is about to go, and would take the focus with it.
      document.querySelector<HTMLElement>("[name=version]:checked")?.focus();
    } catch (error) {
      setRefusal((error as Error).message);
    }
  }

  return (
    <>
      <header>
        <h2>
          <Template text={phrasings[0]?.text ?? id} />
        </h2>
        {phrasings.slice(1, 4).map(({ text }) => (
          <p key={text}>
            Also: <Template text={text} />
          </p>
        ))}
        <p role="status">
          <Badge is={status} /> v{version}: {reason}
        </p>
        <p>
          {counted(succeeded, "replay")}
          {succeeded > 0 && `, ${duration(totalMs / succeeded)} on average`} · {failed} failed · <code>{id}</code>
        </p>
      </header>
      <div class="toolbar">
        <fieldset class="segments" aria-label="Version">
          {data.versions.map((each) => (
            <label key={each.version}>
              <input
                type="radio"
                name="version"
                checked={each.version === version}
                onChange={() => choose(each.version)}
              />
              v{each.version}
              {each.version === data.current && each.status === "active" && <small> in use</small>}
            </label>
          ))}
        </fieldset>
        <fieldset class="segments" aria-label="View">
          {VIEWS.map((name) => (
            <label key={name}>
              <input type="radio" name="view" checked={name === view} onChange={() => setView(name)} />
              {name}
            </label>
          ))}
        </fieldset>
        {verb && (
          <button type="button" class="primary" onClick={act}>
            {verb === "approve" ? "Approve" : "Roll back to"} v{version}
          </button>
        )}
      </div>
      <Problem text={refusal} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and so needs the keyboard */}
      <section class={view === "Changes" ? "sheet" : "sheet dotted"} aria-label={view} tabIndex={0}>
        {view === "Changes" ? (
          <Changes key={version} skill={skill} versions={data.versions} />
        ) : (
          <Machine steps={steps} />
        )}
      </section>
    </>
  );
}
