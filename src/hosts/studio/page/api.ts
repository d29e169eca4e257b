// Talking to the server. Addresses are relative, and so carry the token.
import { useEffect, useState } from "preact/hooks";
import type { Session } from "../protocol.js";

/** With a body, a POST. Throws the server's own words. */
export async function call<T>(path: string, body?: object): Promise<T> {
  const response = await fetch(path, body && { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** What is at the path, fetched again whenever `stamp` changes. Never what was at an earlier path. */
export function useFetched<T>(path: string | undefined, stamp?: unknown): { data?: T; problem?: string } {
  const [got, setGot] = useState<{ path?: string; data?: T; problem?: string }>({});
  useEffect(() => {
    let isWanted = true;
    if (path) {
      call<T>(path).then(
        (data) => isWanted && setGot({ path, data }),
        (error: Error) => isWanted && setGot({ path, problem: error.message }),
      );
    }
    return () => {
      isWanted = false;
    };
  }, [path, stamp]);
  return got.path === path ? got : {};
}

export function useSession(): { session?: Session; isLost: boolean } {
  const [session, setSession] = useState<Session>();
  const [isLost, setIsLost] = useState(false);
  useEffect(() => {
    const source = new EventSource("session");
    source.onmessage = ({ data }): void => setSession(JSON.parse(data));
    source.onopen = (): void => setIsLost(false);
    source.onerror = (): void => setIsLost(true);
    return () => source.close();
  }, []);
  return { session, isLost };
}
