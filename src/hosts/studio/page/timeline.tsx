// One run: each step with its picture, rung and time, then how it ended and what it saved.
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Outcome, RunView } from "../protocol.js";
import { Badge, counted, duration } from "./bits.js";

export function Timeline({ run: { id, goal, steps, outcome } }: { run: RunView }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [enlarged, setEnlarged] = useState<number>();
  const pictureOf = (index: number): string => `runs/${id}/pictures/${index + 1}`;
  function enlarge(index: number): void {
    setEnlarged(index);
    dialog.current?.showModal();
  }
  return (
    <article aria-label={goal} aria-busy={!outcome}>
      <h3>{goal}</h3>
      <ol class="timeline">
        {steps.map(({ intent, rung, commit, ms, hasPicture }, index) => (
          <li key={String(index)}>
            {hasPicture ? (
              <button type="button" class="picture" onClick={() => enlarge(index)}>
                <img src={pictureOf(index)} alt={`The screen after step ${index + 1}`} loading="lazy" />
              </button>
            ) : (
              <span class="picture" />
            )}
            <div>
              <p>{intent}</p>
              <small>
                <Badge is={rung} /> {commit && <Badge is="commit" />} {duration(ms)}
              </small>
            </div>
          </li>
        ))}
      </ol>
      {outcome ? <Ending {...outcome} /> : <p class="working">Working…</p>}
      <dialog ref={dialog} aria-label="Picture">
        {enlarged !== undefined && <img src={pictureOf(enlarged)} alt={steps[enlarged]?.intent} />}
        <button type="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </dialog>
    </article>
  );
}

function Ending({ status, summary, notes, modelCalls, saved }: Outcome): VNode {
  const figures: [string, number | undefined, (amount: number) => string][] = [
    ["Time", saved?.ms, duration],
    ["Tokens", saved?.tokens, (amount) => amount.toLocaleString("en")],
    ["Model calls", saved?.modelCalls, String],
  ];
  return (
    <footer>
      <p>
        <Badge is={status} /> {summary} <small>{counted(modelCalls, "model call")}</small>
      </p>
      {notes.map((note) => (
        <small key={note}>{note}</small>
      ))}
      {saved && (
        <dl title="Against the run that taught the skill">
          {figures.map(
            ([name, amount, format]) =>
              amount !== undefined && (
                <div key={name}>
                  <dt>
                    {name} {amount < 0 ? "added" : "saved"}
                  </dt>
                  <dd>{format(Math.abs(amount))}</dd>
                </div>
              ),
          )}
        </dl>
      )}
    </footer>
  );
}
