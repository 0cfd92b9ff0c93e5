// The three views of Explore.
import { h } from "../common/dom.js";
import { current, href } from "../state.js";

/** `concept` is carried from one view to the next. */
export function tabs(concept) {
  const tab = (page, label, parameters) =>
    h("a", { href: href(page, parameters), "aria-current": current().page === page && "page" }, label);
  return h(
    "nav.tabs",
    { "aria-label": "Views" },
    tab("explore", "Concept", { c: concept }),
    tab("compare", "Compare two", { a: concept }),
    tab("rank", "Rank items"),
  );
}
