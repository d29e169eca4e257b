import { text } from "node:stream/consumers";
import { type App, filesIn, listen, rows } from "./app.js";
import { npmPackage } from "./install.js";
import type { Gesture } from "./stand-in.js";

const PAGE = `<!doctype html><meta charset=utf-8><link rel=stylesheet href=swagger-ui.css><div id=ui></div>
<script src=swagger-ui-bundle.js></script>
<script>SwaggerUIBundle({ url: "/spec.json", dom_id: "#ui", validatorUrl: null })</script>`;

const responses = { 200: { description: "Fine" } };
const field = (name: string, place: string): object => ({
  name,
  in: place,
  required: true,
  schema: { type: "string" },
});
const SPEC = {
  openapi: "3.0.0",
  info: { title: "Pets", version: "1" },
  components: { securitySchemes: { key: { type: "apiKey", in: "header", name: "x-key" } } },
  security: [{ key: [] }],
  paths: {
    "/api/pets/{id}": {
      get: { summary: "Fetch a pet", parameters: [field("id", "path")], responses },
      delete: { summary: "Remove a pet", parameters: [field("id", "path")], responses },
    },
    "/api/notes": {
      post: {
        summary: "Leave a note",
        requestBody: { content: { "text/plain": { schema: { type: "string" } } } },
        responses,
      },
    },
  },
};

const call = (method: string, input: string, value = ""): Gesture[] => [
  ["click", `.opblock-${method} .opblock-summary-description`],
  ["click", ".try-out__btn"],
  ["fill", input, value],
  ["click", ".execute"],
];
const ID = ".parameters input";

export const swaggerUi: App = {
  name: "swagger-ui",
  versions: ["3.52", "5"],
  async run({ version }) {
    const files = filesIn(npmPackage("swagger-ui-dist", version));
    const calls: string[] = [];
    const server = await listen(async (request, response) => {
      const { url = "", method, headers } = request;
      if (url === "/") return response.setHeader("content-type", "text/html").end(PAGE);
      if (url === "/spec.json") return response.end(JSON.stringify(SPEC));
      if (!url.startsWith("/api/")) return files(request, response);
      calls.push(`${method} ${url}|${await text(request)}|${headers["x-key"] ?? ""}`);
      return response.setHeader("content-type", "application/json").end("{}");
    });
    return { ...server, start: server.url, reset: async () => void calls.splice(0), facts: async () => [...calls] };
  },
  tasks: [
    {
      goal: "Fetch the pet {id}",
      values: rows("id", "rex", "tom", "4711", "bella"),
      gestures: ({ id }) => call("get", ID, id),
      after: (_, { id }) => [`GET /api/pets/${id}||`],
    },
    {
      goal: "Remove the pet {id}",
      values: rows("id", "rex", "tom", "4711", "bella"),
      gestures: ({ id }) => call("delete", ID, id),
      after: (_, { id }) => [`DELETE /api/pets/${id}||`],
    },
    {
      goal: "Leave the note {note}",
      values: rows("note", "Feed at noon", "Vet on Friday", "Needs 2 walks", "Bath"),
      gestures: ({ note }) => call("post", ".body-param__text", note),
      after: (_, { note }) => [`POST /api/notes|${note}|`],
    },
    {
      goal: "Authorize with {key} and fetch the pet {id}",
      values: rows("key|id", "k-93hfa72|rex", "k-11zzq08|tom", "k-5mw0d4x|4711", "k-77ab3ce|bella"),
      secrets: ["key"],
      gestures: ({ id }) => [
        ["click", ".auth-wrapper .authorize"],
        ["fill", ".auth-container input", "{key}"],
        ["click", ".auth-btn-wrapper .authorize"],
        ["click", ".auth-btn-wrapper .btn-done"],
        ...call("get", ID, id),
      ],
      after: (_, { id, key }) => [`GET /api/pets/${id}||${key}`],
    },
  ],
};
