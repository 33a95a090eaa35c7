import { fetchSetup, fetchUpdate } from "./api";
import { App } from "./app";
import { reasonOf } from "./data/words";
import { fill, notice } from "./widgets/dom";
import { startTheme } from "./widgets/theme";

const pause = { least: 100, afterFailure: 1000 };
const patience = 2500;

/** The page asks only when it is ready, so a flood never queues up in the browser. */
async function keepUpdating(app: App): Promise<never> {
  await app.restorePause();
  for (;;) {
    const watchdog = setTimeout(() => app.showAbsence("silent"), patience);
    const update = await fetchUpdate(app.lastId).catch(() => undefined);
    clearTimeout(watchdog);
    const started = performance.now();
    if (update) app.update(update);
    else app.showAbsence("stopped");
    // Updates get at most half of the time, and the user the rest.
    const wait = update ? Math.max(update.more ? 0 : pause.least, performance.now() - started) : pause.afterFailure;
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}

startTheme();
fetchSetup()
  .then((setup) => keepUpdating(new App(setup)))
  .catch((error: unknown) => {
    fill(document.body, notice("bad", `The inspector failed: ${reasonOf(error)}. Reload the page to start again.`));
  });
