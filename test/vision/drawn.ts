// An app that is only a picture. It is drawn from its state for each screenshot, and its log of presses is the judge.
import sharp from "sharp";
import { createAgent, memoryStore, Unsupported } from "../../src/index.js";
import { vision } from "../../src/vision/index.js";

export const SIZE = { width: 640, height: 320 };
const THEMES = { light: ["#fafafa", "#d5dde8", "#123"], dark: ["#15191e", "#39424e", "#eef"] };

export const ICONS = {
  tick: "M0 18 L11 29 L32 3",
  cross: "M2 2 L30 30 M30 2 L2 30",
  plus: "M16 0 V32 M0 16 H32",
  up: "M16 32 V2 M3 15 L16 2 L29 15",
  down: "M16 0 V30 M3 17 L16 30 L29 17",
  ring: "M16 1 a15 15 0 1 0 0.01 0",
  barred: "M16 1 a15 15 0 1 0 0.01 0 M8 16 H24",
};

export const text = (x, y, words, more = "") =>
  `<text x="${x}" y="${y}" font-family="sans-serif" font-size="16" fill="INK" ${more}>${words}</text>`;
export const icon = (x, y, name, colour = "INK") =>
  `<path transform="translate(${x} ${y})" d="${ICONS[name]}" fill="none" stroke="${colour}" stroke-width="4"/>`;
export const rect = ([x, y, width, height], fill = "FACE", more = "") =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${fill}" ${more}/>`;

/** A tile with words or an icon in its middle. Pressing it logs `said`. */
export function tile(box, face, said = face) {
  const [x, y] = [box[0] + box[2] / 2, box[1] + box[3] / 2];
  const content = face in ICONS ? icon(x - 16, y - 16, face) : text(x, y + 6, face, 'text-anchor="middle"');
  return { svg: rect(box) + content, box, said };
}

export const tiles =
  (...faces) =>
  () =>
    faces.map((face, index) => tile([40 + index * 180, 80, 140, 80], face));
export const right = (...pressed) => ({ outcome: "succeeded", modelCalls: 0, pressed, rungs: ["pixels"] });

export function picture(parts, { theme = "light", scale = 1, density = 1 } = {}) {
  const [paper, face, ink] = THEMES[theme];
  const body = parts.map((part) => part.svg ?? part).join("");
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${SIZE.width * density}" height="${SIZE.height * density}">
    <rect width="100%" height="100%" fill="${paper}"/><g transform="scale(${scale * density})">${body}</g></svg>`;
  return sharp(Buffer.from(svg.replaceAll("INK", ink).replaceAll("FACE", face)))
    .png({ compressionLevel: 1 })
    .toBuffer();
}

export function drawn(draw) {
  const app = { draw, look: {} as Record<string, unknown>, pressed: [], typed: "", isMute: false };
  const parts = () => [...app.draw(app), ...(app.pressed.length > 0 && !app.isMute ? [text(20, 24, "Done")] : [])];
  const executor = {
    platform: "drawn",
    observe: async () => ({ location: "drawing", size: SIZE, elements: [] }),
    screenshot: () => picture(parts(), app.look),
    async act(action) {
      if (action.type === "type") app.typed = action.text;
      else if (action.type === "click") {
        const [x, y] = [action.at.x, action.at.y].map((each) => each / Number(app.look.scale ?? 1));
        const hit = parts().find(
          ({ box }) => box && x >= box[0] && x < box[0] + box[2] && y >= box[1] && y < box[1] + box[3],
        );
        if (hit?.said !== "") app.pressed.push(hit?.said ?? "nothing");
      } else if (action.type !== "key") throw new Unsupported(`No ${action.type}.`);
    },
  };
  const store = memoryStore();
  const agent = createAgent({ executor: vision(executor), store, timeouts: { commitMs: 100, callMs: 60_000 } });
  const reset = async () => void Object.assign(app, { pressed: [], typed: "" });
  return Object.assign(app, {
    executor,
    agent,
    async teach(goal, [x, y], wanted, params?) {
      const doer = { run: async (session) => void (await session.act({ type: "click", at: { x, y } })) };
      const { skill } = await agent.run(goal, { doer, params, reset, verify: () => app.pressed.join() === wanted });
      return skill && (await agent.skills.get(skill.id));
    },
    async run(goal, options = {}) {
      await reset();
      const { status, error, modelCalls, steps } = await agent.run(goal, options);
      return { outcome: error?.code ?? status, modelCalls, pressed: app.pressed, rungs: steps.map(({ rung }) => rung) };
    },
  });
}
