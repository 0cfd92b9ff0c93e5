// Add terms to the queue, and export what was decided.
import { action, aside, button, field, h } from "../common/dom.js";
import { download, send } from "../common/request.js";
import { bench } from "../state.js";
import { downloadButton, dropTarget, fileButton, select } from "../widgets.js";

const FORMATS = [
  ["robot", "ROBOT template"],
  ["kgcl", "KGCL"],
  ["obo", "OBO"],
  ["turtle", "Turtle"],
];

/** `watch` follows a job that has been accepted. */
export function addForms(watch) {
  const problem = h(".stack");
  const start = action(async (path, body, parameters, form) => {
    watch(await send("POST", `review/${path}`, body, parameters), () => form?.reset());
  }, problem);
  const upload = (file) => start("terms", file, { title: file.name });
  const submitting = (work) => (event) => {
    event.preventDefault();
    work(Object.fromEntries(new FormData(event.target)), event.target);
  };
  const one = h(
    "form.card",
    { onsubmit: submitting((given, form) => start("term", given, {}, form)) },
    h("h2", "One term"),
    field("Name", h("input", { name: "label", required: true, maxlength: 1000 })),
    field("Definition (optional)", h("textarea", { name: "definition", rows: 2 })),
    field("Sentences that use it (optional)", h("textarea", { name: "text", rows: 2 })),
    h(".row", h("button.primary", "Find its place")),
  );
  const many = h(
    "form.card",
    { onsubmit: submitting(({ terms }, form) => start("terms", new Blob([terms]), { title: "Your list" }, form)) },
    h("h2", "Many terms"),
    field(
      "A name a line, or a table of label and definition",
      h("textarea", { name: "terms", rows: 8, required: true }),
    ),
    h(
      ".row",
      h("button", "Place them"),
      fileButton("Open a file", upload),
      bench.has_corpus && button("Find terms in the corpus", () => start("discovery", {})),
    ),
  );
  return h(".stack", problem, h(".halves", one, dropTarget(many, upload)));
}

export function exportForm() {
  const problem = h(".stack");
  const format = select("Format", FORMATS);
  const ids = h("input", { value: bench.ids, placeholder: "MY:0001000-MY:0001999" });
  const submit = action(() => download("review/export", { format: format.value, ids: ids.value }), problem);
  return h(
    "form.card",
    { onsubmit: submit },
    h("h2", "Export what was accepted"),
    h(".halves", field("Format", format), field("Your range of ids, for new concepts", ids)),
    problem,
    h(
      ".row",
      h("button.primary", "Download"),
      downloadButton("Download the log of decisions", () => ["review/decisions"]),
      aside("Your ontology's own file is never changed."),
    ),
  );
}
