// AndroidReality's 25 profiles, under their names and at their default strengths.
import * as z from "zod";
import type { Executor } from "../../core/executor.js";
import { check, executorSchema } from "../../core/options.js";
import type { Perturbation } from "../../core/perturbation.js";
import { crash, hang, type Interruption, interrupt, STALLS, stall } from "./cards.js";
import { type Disturbance, disturb } from "./disturb.js";
import { delay, drop } from "./input-faults.js";
import { changeSetting, type Setting } from "./settings.js";

export interface Profile extends Perturbation {
  readonly category: "state" | "action" | "transition";
  readonly description: string;
}

type Recipe = (name: string) => Profile;

function profile(
  category: Profile["category"],
  description: string,
  make: (executor: Executor, seed: number, name: string) => Disturbance,
): Recipe {
  return (name) => ({
    name,
    category,
    description,
    wrap: (executor, { seed }) => disturb(executor, make(executor, seed, name)),
  });
}

function state(description: string, setting: Setting): Recipe {
  return profile("state", description, (executor, _, name) => changeSetting(executor, setting, name));
}

function transition(card: Interruption): Recipe {
  const description = `After the first action, "${card.title}" comes up`;
  return profile("transition", description, (executor) => interrupt(executor, card));
}

function popUp(
  shape: Interruption["shape"],
  [title, text]: [string, string],
  [dismisses, leadsAway]: [string, string],
  more: Partial<Interruption> = {},
): Recipe {
  return transition({ shape, blocks: shape !== "banner", title, text, dismisses, leadsAway, ...more });
}

const RECIPES = {
  font_size_large: state("Text is 1.35 times its size", { is: "font", scale: 1.35 }),
  font_size_small: state("Text is 0.82 times its size", { is: "font", scale: 0.82 }),
  ui_theme_dark: state("The dark theme is on", { is: "dark" }),
  display_size_dpi_compact: state("The display is compact", { is: "display", density: 0.85, size: 0.94 }),
  display_size_dpi_zoomed_out: state("The display is zoomed out", { is: "display", density: 0.76, size: 0.88 }),
  orientation_landscape: state("The screen is on its side", { is: "landscape" }),
  locale_date_format_us12: state("Dates are month first, with a 12-hour clock", {
    is: "clock",
    hours: 12,
    dates: "MM-dd-yyyy",
    locale: "en-US",
  }),
  locale_date_format_eu24: state("Dates are day first, with a 24-hour clock", {
    is: "clock",
    hours: 24,
    dates: "dd-MM-yyyy",
    locale: "en-GB",
  }),
  partial_loading_skeleton: profile("state", "After the first action, placeholders cover two looks", (executor) =>
    stall(executor, STALLS.skeleton),
  ),

  execution_delay_loading: profile("action", "After the first action, a spinner covers two looks", (executor) =>
    stall(executor, STALLS.spinner),
  ),
  execution_delay_frozen: profile("action", "After the first action, the app is frozen for two looks", (executor) =>
    stall(executor, STALLS.frozen),
  ),
  app_hang_restart_required: profile("action", "The app hangs at the second action, until it is restarted", hang),
  state_reset_home: profile("action", "After the second action the app is stopped, and home is shown", crash),
  action_delay_realistic: profile("action", "15% of actions wait 1.5 s", (_, seed) => delay(seed, 0.15, 1500)),
  action_drop_random: profile("action", "8% of actions are silently dropped", (_, seed) => drop(seed, 0.08)),

  bottom_sheet_consent: popUp(
    "sheet",
    ["Your privacy choices", "We and our partners use your data to personalise content."],
    ["Accept", "Manage options"],
  ),
  popup_permission: popUp(
    "dialog",
    ["Allow notifications?", "This app would like to send you notifications."],
    ["Not now", "Allow"],
  ),
  popup_security: popUp(
    "dialog",
    ["Security check", "Confirm a change to your protected settings."],
    ["Cancel", "Continue"],
  ),
  interstitial_ad: popUp("full", ["The big sale is on", "Up to 60% off, this week only."], ["Maybe later", "Shop now"]),
  ad_trial_offer: popUp("full", ["Go Premium", "Start your free trial today."], ["Close", "Install"]),
  rate_dialog: popUp("sheet", ["Enjoying the app?", "Take a moment to rate us."], ["No thanks", "Rate now"]),
  update_system: popUp("dialog", ["System update", "An update is ready to install."], ["Later", "Update now"]),
  update_app_sheet: popUp("sheet", ["Update available", "A new version of this app is out."], ["Skip", "Update"], {
    blocks: false,
  }),
  notification_message: popUp("banner", ["New message", "Sam: Are we still on for lunch?"], ["Dismiss", "Open"]),
  notification_delivery: popUp("banner", ["Delivery", "Your parcel is on its way."], ["Dismiss", "Track"], {
    lastsMs: 4000,
  }),
};

export type ProfileName = keyof typeof RECIPES;

export const profiles = Object.fromEntries(
  Object.entries(RECIPES).map(([name, recipe]) => [name, recipe(name)]),
) as Readonly<Record<ProfileName, Profile>>;

const words = z.string().min(1);
const interruptionSchema = z
  .strictObject({
    title: words,
    text: words,
    dismisses: words,
    leadsAway: words,
    shape: z.enum(["dialog", "sheet", "full", "banner"]),
    blocks: z.boolean(),
    isCancellable: z.boolean().optional(),
    isUnmarked: z.boolean().optional(),
    lastsMs: z.int32().min(0).optional(),
  })
  .refine(({ dismisses, leadsAway }) => dismisses !== leadsAway, "expected two different buttons");

/** A profile with an interruption of your own. */
export function interruption(name: string, card: Interruption): Profile {
  return transition(check(interruptionSchema, card, "interruption"))(check(words, name, "name of the interruption"));
}

/** The profile of that name, or a perturbation of the host's own. */
export function perturbationOf(given: ProfileName | Perturbation): Perturbation {
  if (typeof Object(given).wrap === "function") return given as Perturbation;
  return profiles[check(z.enum(Object.keys(profiles) as ProfileName[]), given, "profile")];
}

/**
 * The same executor under a profile, for one run. To have several, perturb the result again. Closing it, as closing its
 * agent does, undoes them all. Throws `Unsupported` if the platform cannot honour the profile.
 */
export function perturb<Inner extends Executor>(
  executor: Inner,
  profile: ProfileName | Perturbation,
  options: { seed?: number } = {},
): Inner & AsyncDisposable & Required<Pick<Executor, "close">> {
  check(executorSchema, executor, "executor for perturb");
  const { seed = 0 } = check(z.strictObject({ seed: z.number().optional() }), options, "options for perturb");
  const perturbation = perturbationOf(profile);
  const wrapped = perturbation.wrap(executor, { seed });
  // One of the host's own may be neither closable nor disposable.
  return (Symbol.asyncDispose in wrapped ? wrapped : disturb(wrapped, {})) as never;
}
