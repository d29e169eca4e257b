// The skills that a skill calls. All are found before anything is opened.
import { PreactError } from "../errors.js";
import type { Library } from "../library.js";
import { usableVersions } from "../recall/versions.js";
import type { Skill, Step } from "../skill.js";
import { allSteps } from "../step.js";

type Call = Extract<Step, { type: "call" }>;

export function calleeKey({ skill, version }: Call): string {
  return `${skill} ${version ?? ""}`;
}

export function callsIn(steps: Step[]): Call[] {
  return allSteps(steps).filter((step) => step.type === "call");
}

/** Only an active version is called: the newest, unless the step names one. */
export async function calleesOf(library: Library, root: Pick<Skill, "id" | "steps">): Promise<Map<string, Skill>> {
  const callees = new Map<string, Skill>();
  // Most skills need no other, and their runs do not wait for the store again.
  if (callsIn(root.steps).length === 0) return callees;
  const book = await library.phrasebook();
  function visit({ id, steps }: typeof root, callers: string[]): void {
    for (const call of callsIn(steps)) {
      const chain = [...callers, id];
      if (chain.includes(call.skill)) {
        const circle = [...chain, call.skill].join(" → ");
        throw new PreactError(
          "skill_unreadable",
          `Skills call each other in a circle: ${circle}. Remove one of the calls.`,
        );
      }
      if (callees.has(calleeKey(call))) continue;
      const versions = book
        .versions(call.skill)
        .filter(({ skill }) => skill.version === (call.version ?? skill.version));
      const callee = usableVersions(versions, false)[0]?.skill;
      if (!callee) {
        throw new PreactError(
          "unknown_skill",
          `Skill ${id} calls ${call.skill}, which has no such active version. Learn or approve it first.`,
        );
      }
      visit(callee, chain);
      callees.set(calleeKey(call), callee);
    }
  }
  visit(root, []);
  return callees;
}
