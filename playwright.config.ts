import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests/e2e",
  testMatch: "*.spec.ts",
  globalSetup: ["./tests/support/scratch.ts", "./tests/e2e/support/browser.ts"],
  reporter: "list",
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: { viewport: { width: 1280, height: 800 }, screenshot: "only-on-failure" },
});
