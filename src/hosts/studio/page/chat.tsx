// The conversation: each goal, its run, and the box and microphone for the next.
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { RunView } from "../protocol.js";
import { call } from "./api.js";
import { Problem } from "./bits.js";
import { listen, narrationOf, useNarration } from "./speech.js";
import { Timeline } from "./timeline.js";

const YES = /^(y|yes|allow|go ahead)[.!]?$/i;
const NO = /^(n|no|decline|stop|cancel)[.!]?$/i;

export function Chat({ runs, defaultStart }: { runs: RunView[]; defaultStart?: string }): VNode {
  const [text, setText] = useState("");
  const [start, setStart] = useState("");
  const [asks, setAsks] = useState(true);
  const [speaks, setSpeaks] = useState(false);
  const [listening, setListening] = useState<AbortController>();
  const [problem, setProblem] = useState<string>();
  const log = useRef<HTMLDivElement>(null);
  const box = useRef<HTMLInputElement>(null);
  const latest = runs.at(-1);
  const question = latest?.question;
  useNarration(latest, speaks);
  useEffect(() => void (latest && log.current?.scrollTo(0, log.current.scrollHeight)), [latest]);

  async function attempt(work: () => Promise<unknown>): Promise<void> {
    setProblem(undefined);
    box.current?.focus();
    await work().catch((error: Error) => setProblem(error.message));
  }

  const answer = (isYes: boolean): Promise<unknown> => call("answer", { question: question?.id, isYes });

  async function send(said: string, isSpoken = false): Promise<void> {
    if (question && !YES.test(said) && !NO.test(said)) throw new Error("Answer yes or no.");
    // What was heard may not be what was said, so a spoken goal always asks.
    const request = { goal: said, start: start.trim(), fallbackStart: defaultStart, asks: asks || isSpoken };
    await (question ? answer(YES.test(said)) : call("runs", request));
    setText((typed) => (typed.trim() === said ? "" : typed));
  }

  async function dictate(): Promise<void> {
    if (listening) return listening.abort();
    const stop = new AbortController();
    setListening(stop);
    setSpeaks(true);
    const heard = await listen(stop.signal).finally(() => setListening(undefined));
    if (heard) await send(heard, true);
  }

  return (
    <aside aria-label="Chat">
      <div class="log" ref={log}>
        {runs.length === 0 && <p class="empty">Ask for a task in plain words. Its steps appear here as they happen.</p>}
        {runs.map((run) => (
          <Timeline key={run.id} run={run} />
        ))}
        {question && (
          <fieldset class="question">
            <legend>This step may change data</legend>
            <p>{question.intent}</p>
            <button type="button" class="primary" onClick={() => attempt(() => answer(true))}>
              Allow
            </button>
            <button type="button" onClick={() => attempt(() => answer(false))}>
              Decline
            </button>
          </fieldset>
        )}
      </div>
      <p class="unseen" aria-live="polite">
        {narrationOf(latest)}
      </p>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (text.trim()) attempt(() => send(text.trim()));
        }}
      >
        <Problem text={problem} />
        <div class="row">
          <input
            id="goal"
            ref={box}
            aria-label="Goal"
            placeholder={listening ? "Listening…" : question ? "Yes or no?" : "What should be done?"}
            autocomplete="off"
            value={text}
            onInput={({ currentTarget }) => setText(currentTarget.value)}
          />
          <button type="button" aria-label="Microphone" aria-pressed={!!listening} onClick={() => attempt(dictate)}>
            <svg viewBox="0 0 24 24" aria-hidden="true">
              <path d="M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5 11a7 7 0 0 0 14 0M12 18v3" />
            </svg>
          </button>
          {latest && !latest.outcome ? (
            <button key="stop" type="button" onClick={() => attempt(() => call("stop", {}))}>
              Stop
            </button>
          ) : (
            <button key="run" type="submit" class="primary">
              Run
            </button>
          )}
        </div>
      </form>
      <div class="row options">
        <label class="start">
          Start at
          <input placeholder={defaultStart} value={start} onInput={(event) => setStart(event.currentTarget.value)} />
        </label>
        <label>
          <input type="checkbox" checked={asks} onChange={() => setAsks(!asks)} /> Ask first
        </label>
        <label>
          <input type="checkbox" checked={speaks} onChange={() => setSpeaks(!speaks)} /> Narrate
        </label>
      </div>
    </aside>
  );
}
