// Two concepts side by side, under every measure.
import { aside, button, empty, failure, fill, h } from "../common/dom.js";
import { get } from "../common/request.js";
import { aboutMeasure, groupOf, measureSelect, offerOf, prepare } from "../measures.js";
import { picker } from "../picker.js";
import { bench, go, remember } from "../state.js";
import { conceptLink, downloadButton, heading, idOf, score, scoreBar, table } from "../widgets.js";
import { frame, texts } from "./frame.js";
import { graph } from "./graph.js";
import { tabs } from "./tabs.js";

const SHOWN_ELSEWHERE = ["measure", "a", "b", "score", "path_a", "path_b"];

export async function comparePage(given) {
  const [a, b] = [given.get("a"), given.get("b")];
  let known = {};
  let body = empty(
    "Compare two concepts",
    "Choose both above, to see their scores, what they share, and where they meet.",
  );
  try {
    if (a && b) body = view((known = await get("comparison", { a, b })), given.get("m") ?? bench.measure);
    else if (a || b) known = { [a ? "a" : "b"]: await get("concept", { id: a ?? b }) };
  } catch (error) {
    body = failure(error);
  }
  const side = (key, label, autofocus) =>
    picker(`pick-${key}`, label, ({ id }) => go({ [key]: id }), {
      value: known[key]?.label ?? given.get(key),
      autofocus,
    });
  const page = h(
    ".stack",
    h(".toolbar", tabs(a), side("a", "First concept", !a), side("b", "Second concept", !!a && !b)),
    body,
  );
  if (!(a && b)) document.activeElement.blur(); // so that the empty field gets the focus
  return page;
}

function view(compared, chosen) {
  const { a, b, ancestors } = compared;
  const [why, all, waiting] = [h(".stack"), h(".stack"), h(".stack")];
  const pair = { a: a.id, b: b.id };
  const unprepared = new Set();
  const explain = async (name) => {
    remember({ m: (selector.value = name) });
    await fill(why, async () => {
      if (offerOf(name).slow) await prepare(name, waiting);
      const reasons = await get("explanation", { ...pair, measure: name });
      const rest = Object.entries(reasons).filter(([key]) => !SHOWN_ELSEWHERE.includes(key));
      return [
        h(".stack.tight", h("output.big", score(reasons.score)), aboutMeasure(name)),
        h(".scroll.tall", outline(Object.fromEntries(rest))),
      ];
    });
    if (unprepared.delete(name)) everyMeasure();
  };
  const row = ({ measure, score: value, note }) => {
    const offer = offerOf(measure);
    if (note && offer.slow) unprepared.add(measure);
    const pick = () => explain(measure).then(() => selector.scrollIntoView({ block: "nearest" }));
    const missing = h("span.quiet.small", { title: note }, offer.slow ? "on request" : "not available");
    return h(
      "li",
      button(offer.title, pick, "plain"),
      note ? missing : scoreBar(value, offer.unit && !offer.distance ? value : null),
    );
  };
  const everyMeasure = () =>
    fill(all, async () => {
      const rows = await get("scores", pair);
      return h("ul.scores", rows.sort((x, y) => groupOf(offerOf(x.measure)) - groupOf(offerOf(y.measure))).map(row));
    });
  const selector = measureSelect(chosen, explain);
  explain(chosen).then(everyMeasure);
  const framed = a.parts.length + b.parts.length > 0;
  const card = (it) =>
    h("section.card", h(".stack.tight", h("h1", conceptLink(it)), idOf(it)), texts(it), framed && frame(it));
  const legend = h(
    ".chips",
    h("span.chip.shared", "in both"),
    h("span.chip.differing", "in one only"),
    h("span.chip.inherited", "inherited"),
  );
  return [
    h(".halves.sides", card(a), card(b)),
    framed && legend,
    h(
      ".halves",
      h("section.card", heading("Score", selector), waiting, why),
      h(
        "section.card",
        heading("Where they meet"),
        !ancestors.length && aside("They have no common ancestor."),
        h(".scroll.tall", graph(compared)),
      ),
    ),
    h(
      "section.card",
      heading(
        "Every measure",
        downloadButton("Download CSV", () => ["scores", { ...pair, format: "csv" }]),
      ),
      all,
    ),
  ];
}

/** Any measure's reasons: strings, numbers, and lists and objects of them. */
function outline(value, nested = false) {
  if (typeof value === "number") return String(Number(value.toPrecision(4)));
  if (value === null || typeof value !== "object") return String(value ?? "∞");
  if (!Array.isArray(value)) {
    const entries = Object.entries(value);
    if (nested) return entries.map(([key, each]) => h("span.chip", h("i", `${key} `), outline(each, true)));
    return h(
      "dl.facts.small",
      entries.map(([key, each]) => [h("dt", key.replaceAll("_", " ")), h("dd.chips", outline(each, true))]),
    );
  }
  if (value[0]?.constructor !== Object) return value.map((each) => outline(each, true)).join(", ") || "none";
  const keys = [...new Set(value.flatMap(Object.keys))];
  return table(
    keys.map((key) => [key]),
    value.map((each) => keys.map((key) => (key in each ? outline(each[key], true) : ""))),
  );
}
