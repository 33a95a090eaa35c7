// What a reload would otherwise lose. It lasts as long as the tab, and is of one run of the server.
import { token } from "./api";

/** Saves what `current` gives when the page goes, and returns what it gave last time. */
export function remember<State>(name: string, current: () => State): State | undefined {
  addEventListener("pagehide", () => {
    // If the browser has no room, it throws, and an older state must not come back.
    sessionStorage.removeItem(name);
    sessionStorage.setItem(name, JSON.stringify({ token, state: current() }));
  });
  const saved = JSON.parse(sessionStorage.getItem(name) ?? "{}") as { token?: string; state?: State };
  return saved.token === token ? saved.state : undefined;
}
