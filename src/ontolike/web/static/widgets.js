// Small parts that several pages of the workbench share.
import { action, button, h } from "./common/dom.js";
import { download } from "./common/request.js";
import { href } from "./state.js";

export const conceptLink = ({ id, label }, more) => h("a", { href: href("explore", { c: id, ...more }) }, label ?? id);
export const idOf = ({ id, label }) => label && label !== id && h("span.id", id);
export const notes = (texts) =>
  texts.length > 0 &&
  h(
    ".note.stack.tight",
    { role: "status" },
    texts.map((text) => h("p", text)),
  );
export const score = (value) => (value == null ? "∞" : value.toFixed(3).replace("-", "−"));
export const heading = (title, ...tools) => h(".row.apart", h("h2", title), h(".row", tools));
export const pageHead = (title, text, ...tools) =>
  h(".row.apart", h(".stack.tight.grow", h("h1", title), text && h("p.quiet", text)), h(".row", tools));
export const figures = (...pairs) =>
  h(
    "dl.figures",
    pairs.map(([value, name]) => h("", h("dt", name), h("dd", value))),
  );
export const trail = (links) =>
  h(
    "span.trail",
    shortened(links).map((each) => h("span", each)),
  );

const shortened = (links) => (links.length > 14 ? [...links.slice(0, 3), "…", ...links.slice(-9)] : links);

/** `what` gives the arguments of `download`, at the time of the click. */
export const downloadButton = (label, what, kind = "plain") =>
  button(
    label,
    action(() => download(...what())),
    kind,
  );

export function scoreBar(value, share) {
  return h("span.score", share != null && h("span.bar", { "--share": Math.max(0, Math.min(1, share)) }), score(value));
}

/** Each heading is [text, class], and the cells of its column get that class too. */
export function table(headings, rows) {
  const head = h(
    "tr",
    headings.map((each) => h(`th.${each[1] ?? ""}`, { scope: "col" }, each[0])),
  );
  const row = (cells) =>
    cells instanceof Node
      ? cells
      : h(
          "tr",
          cells.map((cell, i) => h(`td.${headings[i][1] ?? ""}`, [cell])),
        );
  return h(".scroll", h("table", h("thead", head), h("tbody", rows.map(row))));
}

export function select(label, options, chosen, onchange) {
  const option = ([value, text]) => h("option", { value, selected: String(value) === String(chosen) }, text);
  return h("select", { "aria-label": label, onchange: (event) => onchange?.(event.target.value) }, options.map(option));
}

export function topSelect(chosen, steps, onchange) {
  const offered = [...new Set([...steps, Number(chosen) || steps[0]])].sort((a, b) => a - b);
  return select(
    "How many",
    offered.map((k) => [k, `Top ${k}`]),
    chosen,
    onchange,
  );
}

/** The first few of a long list, and a button for the rest. */
export function folded(container, items, most) {
  const more = button(`Show ${items.length - most} more`, () => more.replaceWith(...items.slice(most).flat()), "plain");
  container.append(...(items.length > most + 2 ? [...items.slice(0, most), more] : items).flat());
  return container;
}

export function fileButton(label, take) {
  const onchange = () => {
    if (input.files[0]) take(input.files[0]);
    input.value = "";
  };
  const input = h("input", { type: "file", hidden: true, onchange });
  return [button(label, () => input.click()), input];
}

export function dropTarget(element, take) {
  const mark = (on) => (event) =>
    element.classList.toggle("dropping", on && event.dataTransfer.types.includes("Files"));
  element.addEventListener("dragover", mark(true));
  for (const type of ["dragleave", "drop"]) element.addEventListener(type, mark(false));
  element.addEventListener("drop", ({ dataTransfer }) => dataTransfer.files[0] && take(dataTransfer.files[0]));
  return element;
}
