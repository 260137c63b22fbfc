// The in-browser scorer: the Python package under Pyodide, in a worker.

const engine = (() => {
  /** Loading has failed when no byte has arrived, and no step has ended, for this long. */
  const STALLED_MS = 120_000;
  let worker, ready, answered, turn;

  function start() {
    worker?.terminate();
    turn = Promise.resolve();
    ready = new Promise((resolve) => {
      let watch;
      const report = (news) => {
        clearTimeout(watch);
        state.engine = news;
        if ("megabytes" in news) watch = setTimeout(report, STALLED_MS, { broken: "timeout" });
        else resolve();
        if (news.broken) answered?.({ failure: "page.not_loaded" });
        draw();
      };
      report({ megabytes: 0 });
      worker = new Worker("worker.js", { type: "module" });
      worker.onerror = (event) => report({ broken: event.message ?? "worker.js" });
      worker.onmessage = ({ data: { loading, answer } }) => (loading ? report(loading) : answered(JSON.parse(answer)));
    });
  }

  /** Requests go one at a time, so that those which are cancelled while they wait cost nothing. */
  function ask(body, signal) {
    return (turn = turn.then(async () => {
      await ready;
      if (state.engine.broken || signal?.aborted) return { failure: "page.not_loaded" };
      worker.postMessage(body);
      return new Promise((resolve) => (answered = resolve));
    }));
  }

  return { start, ask };
})();
