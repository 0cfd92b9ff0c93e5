// Show the page that the address names.
import { count, empty, fill, onKeys, show } from "./common/dom.js";
import { comparePage } from "./explore/compare.js";
import { conceptPage } from "./explore/concept.js";
import { rankPage } from "./explore/rank.js";
import { minePage } from "./mine.js";
import { reviewPage } from "./review/queue.js";
import { bench, current, refresh } from "./state.js";
import { surveysPage } from "./survey/list.js";
import { surveyPage } from "./survey/progress.js";

// Each page with the entry of the menu that it belongs to. A page takes its parameters and a signal of being left.
const PAGES = new Map([
  ["explore", ["explore", conceptPage]],
  ["compare", ["explore", comparePage]],
  ["rank", ["explore", rankPage]],
  ["survey", ["survey", (given, left) => (given.has("id") ? surveyPage : surveysPage)(given, left)]],
  ["mine", ["mine", minePage]],
  ["review", ["review", reviewPage]],
]);
const main = document.querySelector("main");
let visit = new AbortController();

async function route() {
  const { page, parameters } = current();
  const [section, make] = PAGES.get(page) ?? [null, () => empty("There is no such page", "Choose one above.")];
  visit.abort();
  const { signal } = (visit = new AbortController());
  for (const link of document.querySelectorAll(".top nav a")) {
    link.ariaCurrent = link.hash === `#/${section}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · ontolike`;
  }
  await fill(main, async () => {
    if (!bench.ontology) await refresh();
    const facts = [`${bench.ontology}`, count(bench.concepts, "concept"), bench.items && count(bench.items, "item")];
    show(document.getElementById("source"), facts.filter(Boolean).join(" · ")).title = bench.release;
    return make(parameters, signal);
  });
  if (document.activeElement === document.body) main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

// The cookie has taken the token's place, so an address that is copied from here gives nothing away.
history.replaceState(null, "", location.pathname + location.hash);
onKeys({ "/": () => main.querySelector("[role=combobox]")?.focus() });
addEventListener("hashchange", route);
for (const type of ["dragover", "drop"])
  addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
route();
