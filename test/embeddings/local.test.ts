import { expect, test, vi } from "vitest";
import { localEmbedder } from "../../src/embeddings/index.js";

vi.mock("@huggingface/transformers", () => Promise.reject(new Error("It is not installed.")));

test("without transformers.js, the error names the install command", async () => {
  await expect(localEmbedder().embed(["text"])).rejects.toMatchObject({
    code: "missing_dependency",
    message: expect.stringContaining("npm install @huggingface/transformers"),
  });
});
