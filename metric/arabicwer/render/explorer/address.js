// A query as the fragment of an address, so that a link, Back and a reload all keep a search.

const LIST_KEYS = ["forms", "ids", "label", "spelling"];
const TEXT_KEYS = ["text", "match", "side", "kind", "ref", "hyp", "cause", "group", "utterance", "nth", "pair", "sort", "page"];

function fragmentOf(query) {
  const entries = Object.entries(query).flatMap(([key, value]) => [value].flat().map((each) => [key, each]));
  return entries.length ? `#${new URLSearchParams(entries)}` : "";
}

function queryOf(fragment) {
  const [given, query] = [new URLSearchParams(fragment.slice(1)), {}];
  for (const key of TEXT_KEYS) if (given.has(key)) query[key] = given.get(key);
  for (const key of LIST_KEYS) if (given.has(key)) query[key] = given.getAll(key);
  return query;
}

/** Put a query in the page's address, as a new entry of its history or in place of the present one. */
function setAddress(query, { replace }) {
  const address = location.href.split("#")[0] + fragmentOf(query);
  if (address !== location.href) history[replace ? "replaceState" : "pushState"](null, "", address);
}
