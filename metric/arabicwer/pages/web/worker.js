// Runs the arabicwer package under Pyodide. Everything is fetched here, once; scoring makes no request.
//
// When Pyodide cannot get or compile its WebAssembly, it logs a warning and waits for ever. So both steps are watched.

const { promise: failure, reject: fail } = Promise.withResolvers();
const plainFetch = fetch;
const plainInstantiate = WebAssembly.instantiateStreaming;
let bytes = 0;

function failed(name, reason) {
  fail(new Error(`${String(name).split("/").at(-1)}: ${reason.message}`));
  throw reason;
}

/** Reports progress, and gives WebAssembly the MIME type that browsers demand and some hosts do not send. */
globalThis.fetch = async (address, options) => {
  try {
    const response = await plainFetch(address, options);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    const counter = new TransformStream({
      transform(chunk, stream) {
        postMessage({ loading: { megabytes: Math.floor((bytes += chunk.length) / 1e6) } });
        stream.enqueue(chunk);
      },
    });
    const body = await new Response(response.body.pipeThrough(counter)).arrayBuffer();
    return new Response(body, { headers: String(address).endsWith(".wasm") ? { "Content-Type": "application/wasm" } : {} });
  } catch (reason) {
    failed(address, reason);
  }
};
WebAssembly.instantiateStreaming = (...parts) => plainInstantiate(...parts).catch((reason) => failed("WebAssembly", reason));

async function start() {
  const archives = ["numpy.zip", "packages.zip"].map(async (name) => (await fetch(name)).arrayBuffer());
  const runtime = import("./pyodide/pyodide.mjs").then(({ loadPyodide }) => loadPyodide());
  const [python, ...packages] = await Promise.all([runtime, ...archives]);
  for (const archive of packages) python.unpackArchive(archive, "zip", { extractDir: "/packages" });
  return python.runPython(`
import sys
sys.path.insert(0, "/packages")
from arabicwer.pages.calculator import answer
answer
`);
}

try {
  const answer = await Promise.race([start(), failure]);
  onmessage = ({ data: request }) => {
    try {
      postMessage({ answer: answer(request) });
    } catch (error) {
      if (error.pyodide_fatal_error) return postMessage({ loading: { broken: error.message } });
      console.error(error);
      postMessage({ answer: JSON.stringify({ failure: "page.failed" }) });
    }
  };
  postMessage({ loading: {} });
} catch (error) {
  postMessage({ loading: { broken: error.message?.trim().split("\n").at(-1) || String(error) } });
  close();
}
