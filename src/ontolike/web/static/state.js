// The state of a page is in the fragment of the address, which browsers never send to a server.
import { get, query } from "./common/request.js";

/** What /api/workbench says. */
export const bench = {};

export const refresh = async () => Object.assign(bench, await get("workbench"));
export const href = (page, parameters) => `#/${page}${query(parameters)}`;

export function current() {
  const [, page, parameters] = /^#?\/?([^?]*)(.*)$/.exec(location.hash);
  return { page: page || "explore", parameters: new URLSearchParams(parameters) };
}

function changed(changes) {
  const { page, parameters } = current();
  const kept = Object.fromEntries([...parameters.keys()].map((key) => [key, parameters.getAll(key)]));
  return href(page, { ...kept, ...changes });
}

/** Show this page again with other parameters. */
export function go(changes) {
  location.hash = changed(changes);
}

/** Note a change that the page has made by itself. */
export function remember(changes) {
  history.replaceState(null, "", changed(changes));
}
