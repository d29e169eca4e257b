// From flags and the config file to a run's options.
import { PreactError } from "../../core/errors.js";
import { check } from "../../core/options.js";
import { checkSchema } from "../../core/skill.js";
import { type Check, type Params, secret } from "../../index.js";
import type { TaskOptions } from "../tools/index.js";
import type { Context } from "./context.js";
import { parseJson, readText } from "./files.js";

export interface TaskFlags {
  start?: string;
  app?: string;
  param?: string[];
  secret?: string[];
  allow?: string[];
  check?: string;
}

/** Gives the options for any goal. A flag overrides the goal's entry in the config, which overrides its `run`. */
export async function taskOptions({ flags, config }: Context<TaskFlags>): Promise<(goal: string) => TaskOptions> {
  const { start, app, allow } = flags;
  const verify = flags.check === undefined ? undefined : await checkIn(flags.check);
  const given = Object.entries({ start, app, allow, verify }).filter(([, value]) => value !== undefined);
  const params = { ...paramsIn(flags.param ?? []), ...secretsIn(flags.secret ?? []) };
  return (goal) => {
    const own = config.goals && Object.hasOwn(config.goals, goal) ? config.goals[goal] : undefined;
    const merged = { ...config.run, ...own, ...Object.fromEntries(given) };
    return { ...merged, params: { ...config.run?.params, ...own?.params, ...params } };
  };
}

/** The command's own browser shows nothing until it is sent somewhere. */
export function checkStart({ config }: Context, { start }: TaskOptions): void {
  if (config.executor || (start !== undefined && /^(https?|file):\/\//.test(start) && URL.canParse(start))) return;
  const problem = start === undefined ? "There is no page to begin at." : `${start} is not a whole URL.`;
  throw new PreactError("invalid_option", `${problem} Give one, as in --start https://billing.example/`);
}

/** A name that is given more than once is a list. */
function paramsIn(pairs: string[]): Params {
  const byName = Map.groupBy(pairs.map(split), ([name]) => name);
  const oneOrList = (values: string[]): Params[string] => (values.length === 1 ? (values[0] as string) : values);
  return Object.fromEntries([...byName].map(([name, each]) => [name, oneOrList(each.map(([, value]) => value))]));
}

/** By way of the environment, since any process can list another's arguments. */
function secretsIn(pairs: string[]): Params {
  const secrets = pairs.map(split).map(([name, variable]) => {
    const value = process.env[variable];
    if (value) return [name, secret(value)];
    // What was given may be the secret itself.
    const advice = `Put the value in one, and give its name, as in --secret ${name}=MY_PASSWORD.`;
    throw new PreactError("invalid_option", `--secret ${name} names no environment variable that is set. ${advice}`);
  });
  return Object.fromEntries(secrets);
}

function split(pair: string): [name: string, value: string] {
  const at = pair.indexOf("=");
  if (at > 0) return [pair.slice(0, at), pair.slice(at + 1)];
  throw new PreactError("invalid_option", "--param takes name=value, and --secret takes name=VARIABLE.");
}

async function checkIn(source: string): Promise<Check> {
  const text = source.trimStart().startsWith("{") ? source : await readText(source);
  return check(checkSchema, parseJson(text, "--check"), "check in --check");
}
