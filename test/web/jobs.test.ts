// A whole job in a browser: a table of loans, a page for each, and a form that posts.
import { expect, it } from "vitest";
import { scriptedDoer } from "../../src/testing/index.js";
import { expectSaved, expectStopped, open } from "./harness.js";

const GOAL = "Renew every late loan until {day}";

async function library() {
  const site = await open("");
  const state = { loans: [], renewed: [] };
  const stock = (...loans) => Object.assign(state, { loans: loans.map((loan) => loan.split(":")), renewed: [] });
  const row = ([title, status], id) => `<tr><td><a href="/loan/${id}">${title}</a><td>${status}`;
  site.answer = ({ method, url }, response, body) => {
    const loan = state.loans[url.split("/")[2]];
    if (method === "POST") {
      loan[1] = "Renewed";
      state.renewed.push(`${loan[0]} ${new URLSearchParams(body).get("until")}`);
      return response.writeHead(303, { location: "/" }).end();
    }
    return response.end(
      loan
        ? `<h1>${loan[0]}</h1><form method=post><label>Until <input name=until></label><button>Renew</button></form>`
        : `<h1>Loans</h1><table><tr><th>Title<th>Status${state.loans.map(row).join("")}</table>`,
    );
  };
  return { site, state, stock };
}

it("every late loan is renewed after one was shown", async () => {
  const { site, state, stock } = await library();
  const reset = async () => void stock("Dune:On time", "Emma:Late");
  await reset();
  const doer = scriptedDoer(async (hands) => {
    await hands.click("Emma");
    await hands.fill("Until", "25.03.2030");
    await hands.click("Renew");
  });
  const verify = () => state.renewed.length === 1;
  const taught = await site.agent.run(GOAL, { start: site.url, params: { day: "2030-03-25" }, doer, verify, reset });
  expect(taught.skill?.status, taught.notes.join("\n")).toBe("active");

  stock("Beloved:Late", "Emma:On time", "Kim:Late", "Kim II:Late");
  const { message } = await site.replay({ day: "4 May 2031" }, { goal: GOAL });
  expect([message, state.renewed]).toEqual([
    undefined,
    ["Beloved", "Kim", "Kim II"].map((title) => `${title} 04.05.2031`),
  ]);
});

it("a bulk action stops at a row that the page came with ticked", async () => {
  const row = (ticked) => (name) =>
    `<tr><td><input type=checkbox value=${name} ${name === ticked ? "checked" : ""}><td>${name}`;
  const shelf = (ticked) => `<h1>Books</h1><table><tr><td><input type=checkbox><th>Title
    ${["Dune", "Emma", "Kim"].map(row(ticked)).join("")}</table>
    <button onclick="save([...document.querySelectorAll('[value]:checked')].map((box) => box.value))">Withdraw</button>`;
  const site = await open(shelf());
  await site.learn("Withdraw {title}", { title: "Dune" }, async (hands) => {
    await hands.click("[value=Dune]");
    await hands.click("button");
  });
  expectSaved(await site.replay({ title: "Emma" }), ["Emma"]);
  site.html = shelf("Kim");
  expectStopped(await site.replay({ title: "Emma" }), "already_selected");
});
