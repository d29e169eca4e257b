import { expect, test } from "vitest";
import { z } from "zod";
import { PythonBridge } from "../../src/platforms/python/bridge.js";

const program = `
def echo(text):
    print("noise")
    return text
def divide():
    return 1 / 0
serve(echo, divide)`;
const start = (options = {}) =>
  new PythonBridge({ python: "python3", program, failure: (name, why) => new Error(`${name}: ${why}`), ...options });

test("text stays text, and a call that raises does not end the bridge", async () => {
  const bridge = start();
  const text = `Zoë 王\n"""'\\ {x} \u2028`;
  await expect(bridge.call(z.number(), "divide")).rejects.toThrow(/^divide: .*ZeroDivisionError/s);
  expect(await bridge.call(z.string(), "echo", { text })).toBe(text);
  await bridge.close();
});

test.each([
  [{ python: "/no/such/python" }, /ENOENT/],
  [{ program: "import no_such_package" }, /No module named 'no_such_package'/],
])("says why Python ended: %j", async (options, why) => {
  await expect(start(options).call(z.string(), "echo")).rejects.toThrow(why);
});
