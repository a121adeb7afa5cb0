// Product memory and discoveries, as far as the dashboard reads them.

export interface PageKind {
  kind: string;
  name: string;
  purpose: string;
  example: string;
  count: number;
  parent: string | null;
  features: string[];
}

export interface Journey {
  name: string;
  page: string;
  start: string;
  login: string | null;
  setup: string[];
  steps: string[];
  expects: string[];
  status: "kept" | "edited" | "broken" | "dropped";
  happened: string;
  writes: boolean;
  proof: string | null;
  file: string | null;
  tried_ms: number;
}

export interface Memory {
  app: string;
  updated_ms: number;
  pages: PageKind[];
  record_types: unknown[];
  journeys: Journey[];
  frontier: { what: string; address: string; obstacle: string; why: string }[];
}

export interface Discovery {
  id: string;
  app: string;
  has_ended: boolean;
  is_error: boolean;
  note: string;
  pages: number;
  scenarios: number;
  findings: number;
  changes: { difference: string; what: string; detail: string }[];
  leftovers: string[];
}
