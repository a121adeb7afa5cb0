import { defineConfig } from "@playwright/test";

export default defineConfig({
  outputDir: `${process.env.TMPDIR}/playwright`,
  reporter: "json",
  workers: 1,
  use: {
    baseURL: process.env.SUREFOOT_BASE_URL,
    launchOptions: { executablePath: process.env.SUREFOOT_BROWSER },
    viewport: { width: 1280, height: 800 },
    trace: "on",
  },
});
