// Runs the arabicwer package under Pyodide. Everything is fetched here, once; scoring makes no request.
import { loadPyodide } from "./pyodide/pyodide.mjs";

async function fetched(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response.arrayBuffer();
}

async function start() {
  const [python, ...archives] = await Promise.all([loadPyodide(), fetched("numpy.zip"), fetched("packages.zip")]);
  for (const archive of archives) python.unpackArchive(archive, "zip", { extractDir: "/packages" });
  return python.runPython(`
import json, sys
sys.path.insert(0, "/packages")
from arabicwer.pages import calculator
lambda action, values, language: getattr(calculator, action)(json.loads(values), language)
`);
}

const ready = start();
onmessage = async ({ data: { action, values, language }, ports: [reply] }) => {
  try {
    reply.postMessage({ html: (await ready)(action, JSON.stringify(values), language) });
  } catch (error) {
    reply.postMessage({ error: String(error) });
  }
};
