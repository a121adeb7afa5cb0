// Every page of the dashboard. One with a `name` has a place in the navigation.

import { approval } from "./pages/approval.js";
import { approvals } from "./pages/approvals.js";
import { attempt } from "./pages/attempt.js";
import { discovery } from "./pages/discovery.js";
import { findings } from "./pages/findings.js";
import { metrics } from "./pages/metrics.js";
import { overview } from "./pages/overview.js";
import { run } from "./pages/run.js";
import { runs } from "./pages/runs.js";
import { scenario } from "./pages/scenario.js";
import { scenarios } from "./pages/scenarios.js";

/**
 * @import { Route } from "./router.js"
 * @typedef {"active_runs" | "pending_approvals" | "open_findings"} Counter
 * @type {(Route & { name?: string, icon?: string, counter?: Counter })[]}
 */
export const PAGES = [
  { path: "/", open: overview, name: "Overview", icon: "overview" },
  { path: "/scenarios", open: scenarios, name: "Scenarios", icon: "scenarios" },
  { path: "/scenarios/history", open: scenario },
  { path: "/runs", open: runs, name: "Runs", icon: "runs", counter: "active_runs" },
  { path: "/runs/*", open: run },
  { path: "/runs/*/*", open: attempt },
  { path: "/approvals", open: approvals, name: "Approvals", icon: "inbox", counter: "pending_approvals" },
  { path: "/approvals/*", open: approval },
  { path: "/discovery", open: discovery, name: "Discovery", icon: "map" },
  { path: "/findings", open: findings, name: "Findings", icon: "flag", counter: "open_findings" },
  { path: "/trends", open: metrics, name: "Metrics", icon: "chart" },
];
