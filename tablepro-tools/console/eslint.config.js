import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["page/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["test/*.js"], languageOptions: { globals: globals.node } },
];
