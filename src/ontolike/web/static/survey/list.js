// The owner's surveys, and the form that designs one.
import { action, aside, count, empty, field, h } from "../common/dom.js";
import { get, send } from "../common/request.js";
import { follow } from "../jobs.js";
import { picker } from "../picker.js";
import { href } from "../state.js";
import { pageHead } from "../widgets.js";

export async function surveysPage(_, left) {
  const surveys = await get("surveys");
  const none = empty(
    "No surveys yet",
    "Design one, and share its link. People rate pairs of concepts, and you learn which measure thinks as they do.",
  );
  return h(
    ".stack",
    pageHead("Surveys", "Ask people how alike concepts are, and fit a measure to their answers."),
    h(".columns", h(".stack", surveys.length ? surveys.map(entry) : none), designForm(left)),
  );
}

export const stateBadge = (open) => h(`span.chip.${open ? "picked" : ""}`, open ? "Open" : "Closed");

function entry({ id, title, created, open, pairs, respondents, answers }) {
  const facts = [count(pairs, "pair"), count(respondents, "respondent"), count(answers, "answer")];
  return h(
    "a.card.entry",
    { href: href("survey", { id }) },
    h(".row.apart", h("h2.grow", title), stateBadge(open)),
    aside([...facts, new Date(created).toLocaleDateString([], { dateStyle: "medium" })].join(" · ")),
  );
}

function designForm(left) {
  const status = h(".stack");
  let under = null;
  const scope = picker("under", "Only concepts under", (concept) => (under = concept), {
    placeholder: "The whole ontology",
  });
  const submit = action(async () => {
    const given = Object.fromEntries(new FormData(form));
    const typed = scope.firstChild.value.trim();
    const design = {
      ...given,
      under: typed === under?.label ? under.id : typed || null,
      demographics: "demographics" in given,
      seed: crypto.getRandomValues(new Uint32Array(1))[0],
    };
    const { result } = await follow(send("POST", "surveys", design), status);
    if (!left.aborted) location.hash = href("survey", { id: result });
  }, status);
  const number = (name, value, min) => h("input", { name, value, min, max: 500, type: "number", required: true });
  const ownPairs = h("textarea", {
    name: "own_pairs",
    rows: 4,
    placeholder: "Two names or ids a line, with a comma or tab between them",
  });
  const form = h(
    "form.card",
    { onsubmit: submit },
    h("h2", "New survey"),
    field("Title", h("input", { name: "title", required: true, maxlength: 200, pattern: ".*\\S.*" })),
    field(
      "Introduction (optional)",
      h("textarea", {
        name: "introduction",
        rows: 3,
        maxlength: 4000,
        placeholder: "Who is asking, and what the answers are for",
      }),
    ),
    h(
      ".halves",
      field("Pairs for everyone", number("pairs", 20, 4)),
      field("Optional further pairs", number("extra", 10, 0)),
    ),
    h(".field", h("span", "Only concepts under"), scope),
    h(
      "label",
      h("input", { type: "checkbox", name: "demographics", checked: true }),
      " Ask about age, education and background",
    ),
    h(
      "details",
      h("summary", "Use my own pairs"),
      field("Your pairs", ownPairs, "They replace the pairs for everyone."),
    ),
    status,
    h(".row", h("button.primary", "Create survey"), aside("Pairs are spread from far apart to identical.")),
  );
  return form;
}
