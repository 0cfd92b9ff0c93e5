// A field that suggests concepts while one types.
import { h, show } from "./common/dom.js";
import { get } from "./common/request.js";
import { idOf } from "./widgets.js";

/** `choose` gets the concept. With `clears`, the field is then emptied for the next. */
export function picker(id, label, choose, { value = "", placeholder = label, autofocus = false, clears = false } = {}) {
  let found = [];
  let active = 0;
  let searching = null;
  const list = h("ul.suggestions", { id: `${id}-list`, role: "listbox", "aria-label": "Suggestions", hidden: true });
  const input = h("input", {
    id,
    value,
    placeholder,
    autofocus,
    role: "combobox",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    maxlength: 1000,
    "aria-label": label,
    "aria-autocomplete": "list",
    "aria-controls": list.id,
    "aria-expanded": "false",
    oninput: () => (searching ??= search().finally(() => (searching = null))),
    onfocus: () => input.select(),
    onblur: () => open(false),
    onkeydown,
  });
  list.addEventListener("mousedown", (event) => event.preventDefault());

  // One request at a time, and then one more if the text has changed meanwhile.
  async function search() {
    let asked;
    let message;
    while (asked !== input.value) {
      asked = input.value;
      message = "No concept has such a name.";
      try {
        found = asked.trim() ? await get("suggestions", { q: asked }) : [];
      } catch (error) {
        [found, message] = [[], error.message];
      }
      show(list, found.length ? found.map(option) : h("li.quiet", message));
      open(asked.trim() !== "" && document.activeElement === input);
      activate(0);
    }
  }

  function option(concept, position) {
    const detail = concept.synonym ? `also “${concept.synonym}”` : concept.definition;
    return h(
      "li",
      { id: `${id}-${position}`, role: "option", onclick: () => take(concept), onmousemove: () => activate(position) },
      h("span.line", h("span", concept.label), idOf(concept)),
      detail && h("span.detail", detail),
    );
  }

  function open(state) {
    list.hidden = !state;
    input.ariaExpanded = String(state);
  }

  function activate(position) {
    active = (position + found.length) % (found.length || 1);
    found.forEach((_, i) => (list.children[i].ariaSelected = String(i === active)));
    input.setAttribute("aria-activedescendant", found.length ? `${id}-${active}` : "");
  }

  function take(concept) {
    input.value = clears ? "" : concept.label;
    input.select();
    found = [];
    open(false);
    choose(concept);
  }

  async function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step || event.key === "Enter") event.preventDefault();
    if (step && found.length) {
      open(true);
      activate(active + step);
      list.children[active].scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter") {
      await searching;
      if (found[active] && !list.hidden) take(found[active]);
    } else if (event.key === "Escape") {
      if (list.hidden) input.blur();
      open(false);
    }
  }

  return h(".picker", input, list);
}
