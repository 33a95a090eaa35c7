import javascript from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment"];

export default defineConfig({
  files: ["**/*.{js,ts}"],
  extends: [javascript.configs.recommended, typescript.configs.strictTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    // tsc checks names, in JavaScript too.
    "no-undef": "off",
    "no-restricted-properties": [
      "error",
      ...markupSinks.map((property) => ({ property, message: "Message content is always text. Use element()." })),
    ],
    "@typescript-eslint/explicit-module-boundary-types": "error",
    "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    "@typescript-eslint/no-floating-promises": [
      "error",
      { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: ["test", "describe"] }] },
    ],
  },
});
