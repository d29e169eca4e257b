// Asking ground truth.
import { PreactError } from "../errors.js";
import { isCheck } from "../options.js";
import type { Outputs, Params } from "../params.js";
import type { Screen } from "../screen.js";
import { plainValues } from "../secret.js";
import { fill } from "../template.js";
import { sleep } from "../time.js";
import { readVerdict, toVerifier, type Verifier } from "../verifier.js";
import type { Run } from "./run.js";

const FIRST_PAUSE_MS = 10;
const LONGEST_PAUSE_MS = 250;

type Answer = ReturnType<typeof readVerdict>;

/** Polls the verifier, since many apps save a moment after they say so. Gives nothing if the run has none. */
export async function verify(
  run: Run,
  outputs: Outputs,
  params: Params = run.options.params ?? {},
  observe?: () => Promise<Screen>,
): Promise<Answer | undefined> {
  if (!run.options.verify) return undefined;
  const deadline = performance.now() + (hasSideEffects(run) ? 0 : run.settings.timeouts.verifyMs);
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
    const answer = await ask(run, outputs, params, observe);
    if (answer.passed || performance.now() >= deadline) return answer;
    await sleep(pauseMs, run.signal);
  }
}

/** Whether the verifier passes before anything has been done, in which case its later yes proves nothing. */
export async function passesAlready(run: Run, params: Params = run.options.params ?? {}): Promise<boolean> {
  if (!run.options.verify || hasSideEffects(run)) return false;
  try {
    return (await ask(run, {}, params)).passed;
  } catch (error) {
    if (PreactError.is(error, "verifier_error")) return false;
    throw error;
  }
}

export function hasSideEffects(run: Run): boolean {
  return verifierFor(run)?.sideEffects === true;
}

function verifierFor({ options: { verify }, settings, home }: Run): Verifier | undefined {
  return isCheck(verify) ? settings.verifierOf(verify, home) : verify && toVerifier(verify);
}

function ask(
  run: Run,
  outputs: Outputs,
  params: Params,
  observe = async (): Promise<Screen> => run.vault.maskScreen(await run.surface.observe()),
): Promise<Answer> {
  const goal = run.vault.mask(fill(run.goal, plainValues(params)));
  const verifier = verifierFor(run) as Verifier;
  run.surfaces.leave();
  return run.host.call("The verifier", "verifier_error", async (signal) =>
    readVerdict(await verifier.verify({ goal, params, outputs }, { observe, signal })),
  );
}
