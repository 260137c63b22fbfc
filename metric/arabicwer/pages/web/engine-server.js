// The Space's scorer: the server that sent this page.

const engine = {
  start() {},

  async ask(body, signal) {
    try {
      const headers = { "Content-Type": "application/json" };
      const response = await fetch(location.href, { method: "POST", headers, body, signal });
      if (response.ok) return await response.json();
      return { failure: { 413: "page.too_large", 500: "page.failed", 503: "page.busy" }[response.status] ?? "page.offline" };
    } catch {
      return { failure: "page.offline" };
    }
  },
};
