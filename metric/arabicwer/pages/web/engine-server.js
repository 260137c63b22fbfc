// The Space's scorer: the server that sent this page.

/** How long an answer may take: two minutes, and time for a slow link to carry the request. */
const PATIENCE_MS = 120_000;
const CHARACTERS_A_MILLISECOND = 20;

const engine = {
  start() {},

  async ask(body, signal) {
    const limit = new AbortController();
    const watch = setTimeout(() => limit.abort(), PATIENCE_MS + body.length / CHARACTERS_A_MILLISECOND);
    try {
      const headers = { "Content-Type": "application/json" };
      const either = AbortSignal.any([limit.signal, signal].filter(Boolean));
      const response = await fetch(location.href, { method: "POST", headers, body, signal: either });
      if (response.ok) return await response.json();
      return { failure: { 413: "page.too_large", 500: "page.failed", 503: "page.busy" }[response.status] ?? "page.offline" };
    } catch {
      return { failure: "page.offline" };
    } finally {
      clearTimeout(watch);
    }
  },
};
