import { expect, test } from "vitest";
import { localEmbedder } from "../../src/embeddings/index.js";
import { CHORES, knowing, missOf } from "../recall/fixtures.js";
import { newDirectory } from "../store/fixtures.js";

test("the sentence model proposes by meaning, where no word is shared", async () => {
  const embedder = localEmbedder();
  // The first call downloads the model.
  expect((await embedder.embed(["text"])).vectors[0]).toHaveLength(384);
  const agent = await knowing(CHORES, { embedder });
  for (const [goal, id] of [
    ["Give Acme their money back", "refund"],
    ["Where is my package?", "parcel"],
    ["I need a vacation in June", "holiday"],
  ]) {
    expect((await missOf(agent, goal)).nearest[0].id).toBe(id);
  }
});

test("a folder with no model in it is named in the error", async () => {
  const model = newDirectory();
  await expect(localEmbedder({ model }).embed(["text"])).rejects.toMatchObject({
    code: "model_unavailable",
    message: expect.stringContaining(model),
  });
});
