// The browser's own speech recognition and synthesis.
import { useEffect, useRef } from "preact/hooks";
import type { RunView } from "../protocol.js";

interface Recognition {
  lang: string;
  start(): void;
  abort(): void;
  onresult(event: { results: SpeechRecognitionResultList }): void;
  onerror(event: { error: string }): void;
  onend(): void;
}

const Recognizer: (new () => Recognition) | undefined =
  Reflect.get(globalThis, "SpeechRecognition") ?? Reflect.get(globalThis, "webkitSpeechRecognition");

/** Gives one sentence, or nothing if none was heard. */
export function listen(signal: AbortSignal): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    if (!Recognizer) throw new Error("This browser has no speech recognition. Type the goal, or use Chrome or Safari.");
    // The microphone would hear the narration.
    speechSynthesis.cancel();
    const recognition = new Recognizer();
    recognition.lang = navigator.language;
    // Some recognisers end a sentence with a full stop, which would become part of its last value.
    recognition.onresult = ({ results }): void => resolve(results[0]?.[0]?.transcript.trim().replace(/\.$/, ""));
    recognition.onerror = ({ error }): void => {
      if (error !== "aborted")
        reject(new Error(`Speech recognition failed (${error}). Check the microphone, or type.`));
    };
    recognition.onend = (): void => resolve(undefined);
    signal.addEventListener("abort", () => recognition.abort());
    recognition.start();
  });
}

/** What there is to say about a run at this moment. */
export function narrationOf(run: RunView | undefined): string | undefined {
  if (run?.outcome) return run.outcome.summary;
  return run?.question ? `May I do this? ${run.question.intent}` : run?.steps.at(-1)?.intent;
}

/** Replay is faster than speech, so each new line cuts the last one short. */
export function useNarration(run: RunView | undefined, isOn: boolean): void {
  const line = narrationOf(run);
  const moment = `${run?.id} ${line}`;
  const said = useRef(moment);
  useEffect(() => {
    if (isOn && line && moment !== said.current) {
      speechSynthesis.cancel();
      speechSynthesis.speak(new SpeechSynthesisUtterance(line));
    }
    said.current = moment;
  }, [moment, line, isOn]);
}
