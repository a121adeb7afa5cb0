// What the API answers, as far as the dashboard reads it, and what a page is.

export type Child = Node | string | number | false | null | undefined | Child[];
export type Tally = Record<string, number>;

export interface Page<Data> {
  title(data: Data): string;
  load(): Promise<Data>;
  view(data: Data): Child;
  /** Whether something on it is in progress, so that it is loaded again every second. */
  isLive?(data: Data): boolean;
}

export interface Place {
  /** The parts of the path that stand for a `*` of the page's pattern. */
  parts: string[];
  query: URLSearchParams;
}

export interface Pulse {
  project: string;
  version: string;
  environments: string[];
  environment: string | null;
  active_runs: number;
  pending_approvals: number;
  open_findings: number;
}

export interface Run {
  id: string;
  kind: string;
  title: string;
  environment: string | null;
  revision: string | null;
  base_url: string | null;
  status: string | null;
  started_ms: number;
  duration_ms: number | null;
  is_cancelled: boolean;
  tally: Tally;
}

export interface Attempt {
  attempt: number;
  scenario: string;
  name: string;
  repeat: number;
  state: string;
  status: string | null;
  reason: string;
  started_ms: number;
  duration_ms: number;
  is_replayed: boolean;
  repairs: number;
  model_calls: number;
}

export interface PastAttempt {
  run_id: string;
  attempt: number;
  status: string;
  reason: string;
  started_ms: number;
  duration_ms: number;
  environment: string | null;
  revision: string | null;
  outcomes: { name: string; source: string; passed: boolean | null }[];
}

export interface History {
  scenario: string;
  name: string;
  is_flaky: boolean;
  attempts: PastAttempt[];
}

export interface ScenarioFile {
  path: string;
  name: string;
  tags: string[];
  error: string | null;
}

export interface Location {
  file: string;
  line: number;
  source_line: string;
}

export interface Picture {
  file: string;
  at_ms: number;
  mark: { x: number; y: number; width: number; height: number } | null;
}

export interface Request {
  method: string;
  url: string;
  body: string | null;
  outcome: { state: string; status?: number; error?: string };
}

export interface Action {
  description: string;
  skill: string;
  decider: string;
  before: Picture | null;
  after: Picture | null;
  choice: {
    reason: string;
    candidates: { control: string; score: number; is_chosen: boolean; objection: string | null }[];
  };
  effect: {
    navigated: string | null;
    appeared: string[];
    disappeared: string[];
    changed: string[];
    requests: Request[];
    dialogs: { message: string }[];
    downloads: { name: string }[];
    problems: { kind: string; message: string }[];
  };
}

export interface Check {
  name: string;
  passed: boolean;
  expected: string;
  observed: string;
  location: Location;
  picture: Picture | null;
}

export interface Fault {
  message: string;
  expected: string | null;
  observed: string | null;
  nearest: { control: string; why_not: string }[];
  help: string | null;
}

export interface Step {
  text: string;
  status: string;
  location: Location;
  duration_ms: number;
  actions: Action[];
  checks: Check[];
  fault: Fault | null;
}

export interface Usage {
  calls: number;
  input_tokens: number;
  output_tokens: number;
  cost_usd: number;
  unpriced_calls: number;
}

export interface ModelCall {
  role: string;
  decider: string;
  model: string;
  duration_ms: number;
  usage: Usage;
  error: string | null;
  evidence: string | null;
}

export interface Approval {
  id: string;
  kind: "approval" | "rescue";
  state: string;
  subject: string;
  run_id: string | null;
  action: string;
  classes: string[];
  url: string;
  facts: string[];
  held: string[];
  requested_at: string;
  expires_at: string;
  decided_by: string | null;
  decided_at: string | null;
  note: string | null;
}

export interface Extracted extends Record<string, unknown> {
  status: string;
  missing?: string[];
  problems?: string[];
  trace: { quotes: Record<string, string>; crop: string | null };
}

export interface Extraction {
  fields: string[];
  state: { name: string; value: string; proved: boolean; evidence: string }[];
  records: Extracted[];
  list: { complete: boolean; pages: number; reason: string };
  comparison: {
    run_id: string;
    changes: { change: string; key: object; field?: string; was?: unknown; now?: unknown }[];
  } | null;
}

export interface Report {
  status: string;
  reason: string;
  agent_claim: string;
  usage: Usage;
  model_log: ModelCall[];
  approvals: Approval[];
  repairs: { step: string; cause: string; was: string[]; now: string[] }[];
  setup: Step[];
  steps: Step[];
  teardown: Step[];
  outcomes: Check[];
  warnings: string[];
  recoveries?: { trouble: string; sign: string; remedy: string | null }[];
  extraction?: Extraction;
  screenshot: string | null;
}

export interface Evidence {
  run: Run;
  attempt: Attempt;
  report: Report;
}

export interface Finding {
  id: string;
  is_dismissed: boolean;
  times_seen: number;
  first_seen_ms: number;
  last_seen_ms: number;
  sighting: {
    app: string;
    kind: string;
    title: string;
    detail: string;
    url: string;
    steps: string[];
    run_id: string | null;
    attempt: number | null;
    picture: string | null;
  };
}

export interface Readiness {
  name: string;
  base_url: string;
  is_ready: boolean;
  detail: string;
}

export type Figures = Record<string, number | null> & { counts: Record<string, number> };

export interface Metrics {
  since_ms: number;
  total: Figures;
  days: { start_ms: number; figures: Figures }[];
}
