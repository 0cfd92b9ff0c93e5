// One concept: its place, frame and nearest neighbours.
import { aside, count, failure, fill, h } from "../common/dom.js";
import { get } from "../common/request.js";
import { aboutMeasure, measureSelect, offerOf, prepare } from "../measures.js";
import { picker } from "../picker.js";
import { bench, current, go, href, remember } from "../state.js";
import { conceptLink, downloadButton, folded, heading, idOf, scoreBar, table, topSelect, trail } from "../widgets.js";
import { frame, texts } from "./frame.js";
import { tabs } from "./tabs.js";

export async function conceptPage(given) {
  const id = given.get("c");
  const open = (chosen) => {
    document.activeElement.blur(); // or a phone's keyboard would stay over the result
    go({ c: chosen.id });
  };
  const search = picker("search", "Find a concept", open, {
    placeholder: "Find a concept by name, synonym or id",
    autofocus: !id,
    clears: true,
  });
  const body = id ? await get("concept", { id }).then((concept) => view(concept, given), failure) : welcome();
  return h(".stack", h(".toolbar", tabs(id), search), body);
}

function welcome() {
  return h(
    ".card.empty",
    h("h1", `Explore ${bench.ontology}`),
    h("p", `Search its ${count(bench.concepts, "concept")} above, or start from the top.`),
    h(
      ".chips",
      bench.top.map((each) => h("span.chip", conceptLink(each))),
    ),
    h("p.keys", aside("Press ", h("kbd", "/"), " to search.")),
  );
}

function view(concept, given) {
  document.title = `${concept.label} · ontolike`;
  const link = (each) => conceptLink(each, { m: given.get("m") });
  const chips = (links, none) =>
    links.length
      ? folded(
          h("dd.chips"),
          links.map((each) => h("span.chip", link(each))),
          12,
        )
      : h("dd.quiet", none);
  const cut = concept.child_count > concept.children.length;
  return h(
    ".columns",
    h(
      ".stack",
      h(
        "section.card",
        h(".stack.tight", trail(concept.lineage.map(link)), h("h1", concept.label), idOf(concept)),
        texts(concept),
        h(
          "dl.facts",
          [h("dt", "Parents"), chips(concept.parents, "None: it is a root.")],
          [h("dt", "Children"), chips(concept.children, "None.")],
        ),
        cut &&
          aside(`${concept.children.length} of its ${concept.child_count.toLocaleString("en")} children are listed.`),
      ),
      h(
        "section.card",
        heading("Frame", concept.parts.some((part) => part.inherited_from) && aside("Dashed: inherited")),
        frame(concept),
      ),
    ),
    neighbours(concept, given),
  );
}

function neighbours({ id }, given) {
  const state = { m: given.get("m") ?? bench.measure, k: given.get("k") ?? 10 };
  const [list, waiting] = [h(".stack"), h(".stack")];
  const asked = () => ({ id, measure: state.m, k: state.k });
  const load = () =>
    fill(list, async () => {
      const { m, k } = state;
      await prepare(m, waiting);
      const rows = await get("neighbours", { id, measure: m, k });
      const { unit, distance } = offerOf(m);
      const full = unit ? 1 : rows[0]?.score;
      const row = (each) => [
        [conceptLink(each, { m, k: current().parameters.get("k") }), " ", idOf(each)],
        scoreBar(each.score, distance || !(full > 0) ? null : each.score / full),
        h(
          "a.small",
          { href: href("compare", { a: id, b: each.id, m }), "aria-label": `Compare with ${each.label ?? each.id}` },
          "Compare",
        ),
      ];
      return [aboutMeasure(m), table([["Concept"], ["Score", "number"], ["", "number"]], rows.map(row))];
    });
  const change = (key) => (value) => {
    state[key] = value;
    remember({ [key]: value });
    load();
  };
  load();
  return h(
    "section.card.neighbours",
    heading("Nearest concepts", measureSelect(state.m, change("m")), topSelect(state.k, [10, 25, 100], change("k"))),
    waiting,
    list,
    h(
      ".row.apart",
      h("a.small", { href: href("mine", { c: id }) }, "Disagree? Correct these in My measure"),
      downloadButton("Download CSV", () => ["neighbours", { ...asked(), format: "csv" }]),
    ),
  );
}
