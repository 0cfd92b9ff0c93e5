// A set of concepts, and the annotated items that fit it best.
import { action, aside, button, empty, fill, h, show } from "../common/dom.js";
import { send } from "../common/request.js";
import { aboutMeasure, measureSelect, offerOf, prepare } from "../measures.js";
import { picker } from "../picker.js";
import { bench, href, remember } from "../state.js";
import { downloadButton, dropTarget, fileButton, heading, idOf, notes, score, select, topSelect } from "../widgets.js";
import { tabs } from "./tabs.js";

export function rankPage(given) {
  if (!bench.items) {
    const how = [
      "Start the workbench with annotations, such as diseases or genes: ",
      h("code", "ontolike serve -i ONTOLOGY -g FILE"),
    ];
    return h(".stack", h(".toolbar", tabs()), empty("There are no items to rank", how));
  }
  const state = {
    q: given.getAll("q"),
    not: given.getAll("not"),
    m: given.get("m") ?? bench.ranking_measure,
    combine: given.get("combine") ?? bench.combine,
    k: given.get("k") ?? 20,
  };
  const labels = new Map();
  const [chosen, results, remarks, waiting] = [h(".chips"), h(".stack"), h(".stack"), h(".stack")];
  const body = () => ({
    present: state.q,
    excluded: state.not,
    measure: state.m,
    combine: state.combine,
    k: Number(state.k),
  });
  const learn = ({ present, excluded }) => [...present, ...excluded].forEach(({ id, label }) => labels.set(id, label));
  const without = (ids) => ({
    q: state.q.filter((id) => !ids.includes(id)),
    not: state.not.filter((id) => !ids.includes(id)),
  });

  function change(changes) {
    Object.assign(state, changes);
    remember(changes);
    showChosen();
    combiner.hidden = state.m === "likelihood";
    fill(results, async () => {
      if (!state.q.length)
        return h("p.empty", "Add at least one concept that is present, and the closest items appear here.");
      const asked = body();
      if (offerOf(asked.measure).slow) await prepare(asked.measure, waiting);
      const ranking = await send("POST", "ranking", asked);
      learn(ranking.query);
      showChosen();
      const save = downloadButton("Download CSV", () => ["ranking", { format: "csv" }, asked]);
      const legend = `Each cell shows how close the item's best match is, by ${ranking.matched_by}. Click one to compare the two.`;
      const about = h(
        "p",
        aboutMeasure(asked.measure),
        asked.measure === "likelihood" && aside(" For research, not for diagnosis."),
      );
      return [about, notes(ranking.notes), heatMap(ranking), h(".row.apart", aside(legend), save)];
    });
  }

  function add(found, rest = state) {
    learn(found);
    const [q, not] = [found.present, found.excluded].map((links) => links.map(({ id }) => id));
    const others = rest === state ? without([...q, ...not]) : rest;
    change({ q: [...others.q, ...q], not: [...others.not, ...not] });
  }

  function showChosen() {
    const chip = (absent) => (id) => {
      const link = { id, label: labels.get(id) ?? id };
      const toggle = () => add({ present: absent ? [link] : [], excluded: absent ? [] : [link] });
      return h(
        `span.chip.${absent ? "excluded" : "picked"}`,
        h(
          "button",
          { onclick: toggle, title: absent ? "Mark as present" : "Mark as absent" },
          absent && h("i", "no"),
          link.label,
        ),
        h("button", { onclick: () => change(without([id])), "aria-label": `Remove ${link.label}` }, "×"),
      );
    };
    const clear = state.q.length + state.not.length > 1 && button("Clear", () => change({ q: [], not: [] }), "plain");
    show(chosen, state.q.map(chip(false)), state.not.map(chip(true)), clear);
  }

  const text = h("textarea", {
    rows: 3,
    "aria-label": "Paste a set",
    placeholder: "Paste ids or names, or drop a phenopacket. Write “no” before what is absent.",
  });
  const paste = action(async () => {
    const read = await send("POST", "cases/text", { text: text.value });
    show(remarks, notes(read.notes));
    if (!read.notes.length) text.value = "";
    add(read.cases[0]);
  }, remarks);
  const upload = action(async (file) => {
    const { cases, notes: said } = await send("POST", "cases/phenopacket", file, { title: file.name });
    const open = (position) => add(cases[position], { q: [], not: [] });
    show(
      remarks,
      cases.length > 1 &&
        select(
          "Case",
          cases.map((each, i) => [i, each.name]),
          0,
          open,
        ),
      notes(said),
    );
    open(0);
  }, remarks);
  text.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && paste());

  const combiner = select(
    "How matches combine",
    Object.keys(bench.combiners).map((name) => [name, name]),
    state.combine,
    (combine) => change({ combine }),
  );
  const tools = [
    measureSelect(state.m, (m) => change({ m })),
    combiner,
    topSelect(state.k, [20, 50, 200], (k) => change({ k })),
  ];
  const search = picker("search", "Add a concept", (link) => add({ present: [link], excluded: [] }), {
    clears: true,
    autofocus: !state.q.length,
  });
  const entry = h(
    "section.card",
    h("h2", "Your set"),
    chosen,
    text,
    h(".row", button("Add these", paste), fileButton("Open a phenopacket", upload)),
    remarks,
  );
  const title = bench.aspect ? `Closest items in ${bench.aspect.replaceAll("_", " ")}` : "Closest items";
  change({});
  return dropTarget(
    h(
      ".stack",
      h(".toolbar", tabs(), search),
      h(".sidebar", entry, h("section.card", heading(title, tools), waiting, results)),
    ),
    upload,
  );
}

function heatMap({ query, items, matched_by }) {
  const columns = query.present.slice(0, items[0]?.matches.length);
  const cell = (match, i) => {
    const title = `${columns[i].label} ~ ${match.label}: ${score(match.score)}`;
    const link = {
      href: href("compare", { a: columns[i].id, b: match.id, m: matched_by }),
      title,
      "aria-label": title,
    };
    const digits = match.score >= 0.995 ? "1" : match.score.toFixed(2).slice(1);
    return h(`td.cell.${match.score > 0.72 ? "strong" : ""}`, h("a", { ...link, "--share": match.score ** 2 }, digits));
  };
  const row = (item, i) =>
    h(
      "tr",
      h("td.rank", i + 1),
      h("th.item", { scope: "row" }, item.label ?? item.id, " ", idOf(item)),
      h("td.number", score(item.score)),
      item.matches.map(cell),
    );
  const head = h(
    "tr",
    h("th.rank"),
    h("th.item", "Item"),
    h("th.number", "Score"),
    columns.map(({ label }) => h("th.upright", { title: label }, h("span", label))),
  );
  return [
    h(".scroll", h("table.heat", h("thead", head), h("tbody", items.map(row)))),
    columns.length < query.present.length && aside(`All concepts count, and the first ${columns.length} are shown.`),
  ];
}
