// The page, as a user drives it. `node browser.test.js PATTERN` runs only the cases whose names match.
import { test } from "node:test";

import { basics } from "./basics.cases";
import { launchBrowser } from "./harness";
import { images } from "./images.cases";
import { plots } from "./plots.cases";
import { reading } from "./reading.cases";
import { recordings } from "./recordings.cases";
import { sending } from "./sending.cases";

test("the inspector", async (suite) => {
  const browser = await launchBrowser();
  suite.after(() => browser.close());
  const wanted = new RegExp(process.argv[2] ?? "");
  const cases = Object.entries({ ...basics, ...reading, ...plots, ...sending, ...images, ...recordings });
  for (const [name, run] of cases) if (wanted.test(name)) await suite.test(name, (t) => run(t, browser));
});
