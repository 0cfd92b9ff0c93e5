// The ways from two concepts up to their common ancestors, drawn in layers.
import { h } from "../common/dom.js";
import { href } from "../state.js";

const [WIDTH, HEIGHT, GAP_X, GAP_Y, LETTERS] = [168, 38, 14, 22, 25];

export function graph({ a, b, ancestors, links }) {
  const nodes = new Map([...links.flat(), a, b].map(({ id, label }) => [id, { id, label, level: 0 }]));
  for (let moved = true; moved;) {
    moved = false;
    for (const [child, parent] of links.map((ends) => ends.map(({ id }) => nodes.get(id)))) {
      if (child.level <= parent.level) [child.level, moved] = [parent.level + 1, true];
    }
  }
  // The first concept's way keeps to the left, the second's to the right, and what they share to the middle.
  const above = (start) => {
    const reached = new Set([start.id]);
    for (const id of reached) links.forEach(([child, parent]) => child.id === id && reached.add(parent.id));
    return reached;
  };
  const [left, right] = [above(a), above(b)];
  const side = ({ id }) => right.has(id) - left.has(id);
  const layers = [...Map.groupBy(nodes.values(), (node) => node.level).values()];
  const columns = Math.max(2, ...layers.map((layer) => layer.length));
  for (const layer of layers) {
    layer.sort((first, second) => side(first) - side(second));
    const lean = Math.sign(side(layer[0]) + side(layer.at(-1)));
    const start = ((columns - layer.length) * (lean + 1)) / 2;
    layer.forEach((node, i) =>
      Object.assign(node, { x: 1 + (start + i) * (WIDTH + GAP_X), y: 1 + node.level * (HEIGHT + GAP_Y) }),
    );
  }
  const [width, height] = [columns * (WIDTH + GAP_X) - GAP_X + 2, layers.length * (HEIGHT + GAP_Y) - GAP_Y + 2];
  const kind = (id) => (id === a.id || id === b.id ? "end" : ancestors.some((each) => each.id === id) ? "meeting" : "");
  return h(
    "svg:svg.graph",
    { viewBox: `0 0 ${width} ${height}`, "--width": `${width}px`, role: "group", "aria-label": "The ways up" },
    links.map(([child, parent]) => edge(nodes.get(child.id), nodes.get(parent.id))),
    [...nodes.values()].map((node) => box(node, kind(node.id))),
  );
}

function edge(child, parent) {
  const [from, to, top] = [child.x + WIDTH / 2, parent.x + WIDTH / 2, parent.y + HEIGHT];
  return h("svg:path", { d: `M${from} ${child.y}V${top + GAP_Y}C${from} ${top} ${to} ${top + GAP_Y} ${to} ${top}` });
}

function box({ id, label, x, y }, kind) {
  const lines = wrapped(label);
  const line = (text, i) =>
    h("svg:text", { x: x + WIDTH / 2, y: y + HEIGHT / 2 + 4 + 14 * i - 7 * (lines.length - 1) }, text);
  return h(
    `svg:a.${kind}`,
    { href: href("explore", { c: id }), "aria-label": label },
    h("svg:title", `${label} (${id})`),
    h("svg:rect", { x, y, width: WIDTH, height: HEIGHT, rx: 8 }),
    lines.map(line),
  );
}

function wrapped(label) {
  if (label.length <= LETTERS) return [label];
  const space = label.lastIndexOf(" ", LETTERS);
  const cut = space > 0 ? space : LETTERS;
  const rest = label.slice(cut).trim();
  return [label.slice(0, cut), rest.length > LETTERS ? `${rest.slice(0, LETTERS - 1)}…` : rest];
}
