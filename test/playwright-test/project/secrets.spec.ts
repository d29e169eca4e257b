// Signs in with every record of Playwright's turned on. The runner then looks for the secrets in all that was written.
import { test as base, expect } from "@playwright/test";
import { assertion, memoryStore, secret } from "preact-sdk";
import { withAgent } from "preact-sdk/playwright-test";

const PAGE = `<label>Password <input type=password id=pass></label> <label>Code <input id=code></label>
<button onclick="fetch('/in', { method: 'POST', body: new URLSearchParams({ p: pass.value, c: code.value }) })
  .then(() => (out.textContent = 'Welcome ' + code.value))">Sign in</button> <p role=status id=out></p>`;

const doer = {
  async run(session) {
    const { elements } = await session.observe();
    const at = (name) => ({ ref: elements.find((each) => each.name === name && /box|button/.test(each.role)).ref });
    await session.act({ type: "fill", at: at("Password"), text: "{password}" });
    await session.act({ type: "fill", at: at("Code"), text: "{code}" });
    await session.act({ type: "click", at: at("Sign in") });
  },
};

const test = withAgent(base, { doer }).extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  agentOptions: ({}, use) => use({ store: memoryStore() }),
});
test.use({ trace: "on", screenshot: "on" });

for (const ending of ["passes", "throws", "fails an expect", "is not on Chromium"]) {
  test(`signs in and ${ending}`, async ({ agent, page }) => {
    // The executor then goes through Playwright's own calls, as it does on Firefox and WebKit.
    if (ending === "is not on Chromium") page.context().browser().browserType().name = () => "firefox";
    await page.route("**/*", (route) => route.fulfill({ contentType: "text/html", body: PAGE }));
    const params = { password: secret(process.env.PASSWORD), code: secret(() => process.env.CODE) };
    const verify = assertion(() => expect(page.getByRole("status")).toContainText("Welcome"));
    await agent.run("Sign in", { start: process.env.START, params, verify });
    await page.getByLabel("Code").hover();
    if (ending === "throws") throw new Error("on purpose");
    if (ending === "fails an expect") await expect(page.getByRole("alert")).toBeVisible({ timeout: 100 });
  });
}
