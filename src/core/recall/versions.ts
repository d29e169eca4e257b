// Which versions of a skill may be replayed.
import { digest } from "../digest.js";
import type { Skill } from "../skill.js";
import type { StoredSkill } from "../store.js";

const checked = new WeakMap<StoredSkill, StoredSkill>();

/** What a standing vouches for. */
export function contentDigest(skill: Omit<Skill, "version">): string {
  const { app, phrasings, params, outputs, steps, shortcuts, verify } = skill;
  return digest({ app, phrasings, params, outputs, steps, shortcuts, verify });
}

/** The version as far as it can be trusted: a proof does not cover a file that has been edited since. */
export function trusted(stored: StoredSkill): StoredSkill {
  return checked.getOrInsertComputed(stored, ({ skill, standing }) => {
    const isEdited = ["active", "probation"].includes(standing.status) && standing.digest !== contentDigest(skill);
    const reason = "skill_edited: it has changed since it was proved";
    return isEdited ? { skill, standing: { ...standing, status: "draft", reason } } : stored;
  });
}

/** The versions that a run may use, in order of preference: the newest active one first. */
export function usableVersions(versions: readonly StoredSkill[], hasVerifier: boolean): StoredSkill[] {
  const newestFirst = versions.map(trusted).sort((a, b) => b.skill.version - a.skill.version);
  const withStatus = (status: string): StoredSkill[] =>
    newestFirst.filter(({ standing }) => standing.status === status);
  return [...withStatus("active"), ...(hasVerifier ? withStatus("probation") : [])];
}

/** `usableVersions` for a run, which has a verifier if it brings one or the version has a check of its own. */
export function versionsForRun(versions: readonly StoredSkill[], bringsVerifier: boolean): StoredSkill[] {
  return usableVersions(versions, true).filter(
    ({ skill, standing }) => bringsVerifier || standing.status === "active" || skill.verify !== undefined,
  );
}

/** Why a version is not replayed, and what would change that. */
export function explainStanding({ skill: { id, version }, standing: { status, reason } }: StoredSkill): string {
  const approval = `review it, then call agent.skills.approve("${id}", ${version})`;
  const label = `Skill ${id} v${version}`;
  if (status === "draft") return `${label} is a draft (${reason}). To replay it, ${approval}.`;
  if (status === "probation") return `${label} is on probation: its next run must have a verifier, which proves it.`;
  return `${label} is ${status} (${reason}).`;
}
