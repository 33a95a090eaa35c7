import { fetchSetup, fetchUpdate } from "./api";
import { App } from "./app";
import { fill, notice } from "./dom";
import { startTheme } from "./theme";
import { reasonOf } from "./words";

const pause = { least: 100, afterFailure: 1000 };

/** The page asks only when it is ready, so a flood never queues up in the browser. */
async function keepUpdating(app: App): Promise<never> {
  for (;;) {
    const update = await fetchUpdate(app.lastId).catch(() => undefined);
    const started = performance.now();
    if (update) app.update(update);
    else app.showStopped();
    // Updates get at most half of the time, and the user the rest.
    const wait = update ? Math.max(pause.least, performance.now() - started) : pause.afterFailure;
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}

startTheme();
fetchSetup()
  .then((setup) => keepUpdating(new App(setup)))
  .catch((error: unknown) => {
    fill(document.body, notice("bad", `The inspector failed: ${reasonOf(error)}. Reload the page to start again.`));
  });
