// A made-up library of any size: every skill has its own phrasing, and all belong to one app.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Skill, StoredSkill } from "preact-sdk";
import { contentDigest } from "../../src/core/recall/versions.js";

export const APP = "https://erp.test";
/** No library here holds the phrasings from this serial number on. */
export const UNSEEN = 2_000_000;

const VERBS = words(`Add Approve Archive Assign Audit Cancel Close Copy Create Delete Download Edit Export Flag Forward
  Hold Import Lock Merge Move Open Print Publish Refund Reject Rename Renew Restore Review Schedule Send Share Sign
  Split Submit Suspend Tag Transfer Unlock Validate`);
const KINDS = words(`annual archived blocked closed confirmed custom damaged delayed disputed domestic draft duplicate
  expired external final foreign internal late latest manual monthly new oldest open overdue paid partial pending
  primary private public quarterly recurring rejected returned shared signed unpaid urgent weekly`);
const THINGS =
  words(`account address agreement alert application asset balance booking budget campaign certificate claim
  comment contact contract coupon delivery deposit discount document estimate expense invoice lead licence loan
  message note offer order payment payslip permit policy project quote receipt report request reservation review
  shipment statement subscription survey task ticket timesheet voucher warranty`);
const PLACES = words(`accounting billing catalogue compliance engineering facilities finance fleet helpdesk insurance
  inventory legal logistics marketing operations payroll planning procurement production quality recruiting research
  retail sales security support training travel treasury warehouse`);
const FORMS = [
  (verb: string, thing: string, place: string): string => `${verb} the ${thing} of {customer} in ${place}`,
  (verb: string, thing: string, place: string): string => `In ${place}, ${verb} the ${thing} for {customer}`,
  (verb: string, thing: string, place: string): string => `${verb} {customer}'s ${thing} under ${place}`,
];
const COMBINATIONS = VERBS.length * KINDS.length * THINGS.length * PLACES.length;
/** Shares no factor with the number of combinations, so that stepping by it visits each once. */
const STRIDE = 1_299_709;

export function partsOf(serial: number): Record<"verb" | "thing" | "place", string> {
  let rest = (serial * STRIDE) % COMBINATIONS;
  const [verb = "", kind, thing, place = ""] = [VERBS, KINDS, THINGS, PLACES].map((list) => {
    const word = list[rest % list.length];
    rest = Math.floor(rest / list.length);
    return word;
  });
  return { verb, thing: `${kind} ${thing}`, place };
}

export function phrasingOf(serial: number): string {
  const { verb, thing, place } = partsOf(serial);
  return FORMS[serial % FORMS.length]?.(verb, thing, place) ?? "";
}

export function goalOf(serial: number): string {
  return phrasingOf(serial).replace("{customer}", "Globex Europe");
}

export function* madeUpSkills(model: Skill, count: number): Generator<StoredSkill> {
  for (let serial = 0; serial < count; serial++) {
    const skill = { ...model, id: `skill-${serial}`, phrasings: [{ text: phrasingOf(serial) }] };
    yield { skill, standing: { status: "active", reason: "made for a benchmark", digest: contentDigest(skill) } };
  }
}

/** Lays the files out as a `git pull` would, which is far quicker than a flushed write for each. */
export function writeSkills(directory: string, model: Skill, count: number): void {
  for (const { skill, standing } of madeUpSkills(model, count)) {
    const folder = join(directory, "skills", "default", skill.id);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "v1-00000000.json"), JSON.stringify(skill, null, 2));
    writeFileSync(join(folder, "v1-00000000.standing-1-00000000.json"), JSON.stringify(standing, null, 2));
  }
}

function words(text: string): string[] {
  return text.split(/\s+/);
}
