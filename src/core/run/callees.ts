// The skills that a skill calls. All are found before anything is opened.
import { PreactError } from "../errors.js";
import { usableVersions } from "../recall/versions.js";
import type { Skill, Step } from "../skill.js";
import { allSteps } from "../step.js";
import type { Catalogue } from "../store.js";

type Call = Extract<Step, { type: "call" }>;

export function calleeKey({ skill, version }: Call): string {
  return `${skill} ${version ?? ""}`;
}

export function callsIn(steps: Step[]): Call[] {
  return allSteps(steps).filter((step) => step.type === "call");
}

/** Only an active version is called: the newest, unless the step names one. */
export function calleesOf({ skills }: Catalogue, root: Pick<Skill, "id" | "steps">): Map<string, Skill> {
  const callees = new Map<string, Skill>();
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
      const versions = skills.filter(
        ({ skill }) => skill.id === call.skill && skill.version === (call.version ?? skill.version),
      );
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
