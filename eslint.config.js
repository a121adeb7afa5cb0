import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "**/.surefoot/"] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      eqeqeq: ["error", "smart"],
      indent: ["error", 2, { SwitchCase: 1, ignoredNodes: ["ConditionalExpression *", "TemplateLiteral *"] }],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["*.js", "**/*.mjs", "bench/**/*.js"],
    languageOptions: { globals: globals.node },
  },
  {
    files: ["crates/**/*.js", "evals/**/*.js"],
    languageOptions: { globals: globals.browser },
  },
  {
    // These files are joined into one closure, so only tsc can tell which names exist.
    files: ["crates/browser/script/**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "prefer-const": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
];
