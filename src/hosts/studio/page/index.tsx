// The studio's page. Everything from a skill or a run is rendered as text, never as markup.
import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { SkillSummary } from "../protocol.js";
import { useFetched, useSession } from "./api.js";
import { Problem } from "./bits.js";
import { Chat } from "./chat.js";
import { Library } from "./library.js";
import { SkillPanel } from "./skill.js";

function Studio(): VNode {
  const { session, isLost } = useSession();
  const [visits, setVisits] = useState(0);
  const stamp = `${session?.libraryStamp ?? 0} ${visits}`;
  const { data: skills, problem } = useFetched<SkillSummary[]>("skills", stamp);
  const [chosenId, choose] = useState<string>();
  const chosen = skills?.find(({ id }) => id === chosenId) ?? skills?.[0];

  // Another process may have changed the store while the person was away.
  useEffect(() => addEventListener("focus", () => setVisits((count) => count + 1)), []);
  const runningId = session?.runs.at(-1)?.skill?.id;
  useEffect(() => void (runningId && choose(runningId)), [runningId]);

  return (
    <>
      <a class="skip" href="#goal">
        Skip to the chat box
      </a>
      <nav aria-label="Library">
        <h1>
          preact-sdk <span>studio</span>
        </h1>
        <Problem text={isLost ? "The studio has stopped. Start it again, and open its new address." : problem} />
        <Library skills={skills ?? []} chosenId={chosen?.id} onChoose={choose} />
      </nav>
      <main>
        {chosen && <SkillPanel key={chosen.id} id={chosen.id} stamp={stamp} />}
        {skills?.length === 0 && (
          <p class="empty">
            There are no skills yet. Teach one with <code>preact-sdk teach</code>, or start the studio with a model and
            ask for a task.
          </p>
        )}
      </main>
      <Chat runs={session?.runs ?? []} defaultStart={session?.start ?? chosen?.app.match(/^https?:.*/)?.[0]} />
    </>
  );
}

render(<Studio />, document.body);
