import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv*/", "_build/", "build/", "dist/"] },
  js.configs.recommended,
  {
    files: ["**/*.js"],
    // Classic scripts, because a browser refuses modules on a page that is opened from disk.
    languageOptions: { sourceType: "script", globals: { ...globals.browser, saved: "readonly" } },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implicit-globals": ["error", { lexicalBindings: true }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
