// Elements are built from nodes and text, never from markup, so whatever users wrote stays text.

/** h("a.button", {href, onclick}, ...children). Empty children are left out, and lists are flattened. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const [space, name] = tag.startsWith("svg:") ? ["2000/svg", tag.slice(4)] : ["1999/xhtml", tag || "div"];
  const element = document.createElementNS(`http://www.w3.org/${space}`, name);
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(rest[0]?.constructor === Object ? rest.shift() : {})) {
    if (value === false || value == null) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) element.style.setProperty(key, value);
    else element.setAttribute(key, value === true && !key.startsWith("aria-") ? "" : value);
  }
  return show(element, rest);
}

export function show(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

const latest = new WeakMap();

/** Show what `make` comes to, or why it failed. Of overlapping calls for one element, the last wins. */
export async function fill(element, make) {
  const turn = Symbol();
  latest.set(element, turn);
  element.setAttribute("aria-busy", "true");
  let content;
  try {
    content = await make();
  } catch (error) {
    content = failure(error, () => fill(element, make));
  }
  if (latest.get(element) !== turn) return;
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  show(element, content).removeAttribute("aria-busy");
  const next = (focused && document.getElementById(focused)) || element.querySelector("[autofocus]");
  next?.focus({ preventScroll: true });
}

export function failure(error, retry) {
  const lasting = error.status >= 400 && error.status < 429;
  const again = retry && !lasting && h("button", { type: "button", onclick: retry }, "Try again");
  return h(".failure.row.apart", { role: "alert" }, h("span.grow", error.message), again);
}

let fading;

export function toast(text) {
  const element = show(document.getElementById("toast"), text);
  clearTimeout(fading);
  fading = setTimeout(() => show(element), 2500 + 45 * text.length);
}

/** A handler that ignores events while it is at work, and reports its failure in `where` or else in a toast. */
export function action(work, where) {
  let busy = false;
  return async (...given) => {
    if (given[0]?.type === "submit") given[0].preventDefault();
    if (busy) return;
    busy = true;
    try {
      if (where) show(where);
      await work(...given);
    } catch (error) {
      if (where) show(where, failure(error)).scrollIntoView({ block: "nearest" });
      else toast(error.message);
    } finally {
      busy = false;
    }
  };
}

/** Call the handler of a single key, unless it is being typed into a field. */
export function onKeys(handlers, signal) {
  const listener = (event) => {
    const typing = event.target.matches("textarea, select, input:not([type=radio])");
    const stepping = event.repeat && !"jk".includes(event.key);
    if (typing || stepping || event.ctrlKey || event.metaKey || event.altKey || !handlers[event.key]) return;
    event.preventDefault();
    handlers[event.key]();
  };
  document.addEventListener("keydown", listener, { signal });
}

/** A click handler that sits out the second click of a double one, which would land on whatever comes next. */
export const single = (handler) => (event) => event.detail < 2 && handler();

export const button = (label, onclick, kind = "") => h(`button.${kind}`, { type: "button", onclick }, label);
export const field = (label, control, hint) => h("label.field", h("span", label), control, hint && aside(hint));
export const aside = (...content) => h("span.quiet.small", content);
export const empty = (title, ...text) => h(".card.empty", h("h2", title), h("p", text));
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** Browsers offer the clipboard to secure pages only, and a survey on a local network is none. */
export function copyable(label, text) {
  const input = h("input.grow", { readonly: true, value: text, "aria-label": label, onfocus: () => input.select() });
  const copy = action(async () => {
    input.select();
    if (navigator.clipboard) await navigator.clipboard.writeText(text);
    toast(navigator.clipboard ? "Copied." : "The link is selected, and ready to copy.");
  });
  return h(".row", input, button("Copy", copy));
}
