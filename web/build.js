// node build.js page SOURCES OUTPUT   makes the one self-contained page, as HTML and as a C++ initialiser beside it.
// node build.js tests SOURCES OUTPUT  compiles the tests into a folder.
// Packages come from the node_modules beside this script, so that a build leaves the sources untouched.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

const [what, sources = ".", output = "page.html"] = process.argv.slice(2);
const packages = fileURLToPath(new URL("node_modules", import.meta.url));

/** @param {string} entry @returns {string} */
function bundle(entry) {
  const { outputFiles } = buildSync({
    entryPoints: [join(sources, "src", entry)],
    nodePaths: [packages],
    target: ["es2022"],
    bundle: true,
    minify: true,
    write: false,
  });
  return outputFiles.map((file) => file.text).join("");
}

/** @param {string} text @returns {string} */
function hashSource(text) {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

function buildPage() {
  const licence = readFileSync(join(packages, "uplot", "LICENSE"), "utf8").replaceAll("\r", "");
  const script = `/* This page includes uPlot.\n\n${licence}*/\n${bundle("main.ts")}`;
  const style = bundle("styles/main.css");
  const policy =
    `default-src 'none'; script-src ${hashSource(script)}; style-src ${hashSource(style)}; ` +
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'";
  const page = readFileSync(join(sources, "src", "index.html"), "utf8")
    .replace("<!-- policy -->", () => `<meta http-equiv="Content-Security-Policy" content="${policy}" />`)
    .replace("<!-- style -->", () => `<style>${style}</style>`)
    .replace("<!-- script -->", () => `<script>${script}</script>`);
  writeFileSync(output, page);
  // Numbers, because MSVC refuses a string literal this long.
  const bytes = Buffer.from(page).join(",");
  writeFileSync(`${output}.inc`, bytes.replace(/(.{110,}?,)/g, "$1\n"));
}

function buildTests() {
  const folder = join(sources, "test");
  buildSync({
    entryPoints: readdirSync(folder).map((name) => join(folder, name)),
    outdir: output,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    sourcemap: "inline",
  });
}

if (what === "page") buildPage();
else buildTests();
