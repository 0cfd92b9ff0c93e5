// One proposal: its places, frame and sentences, and the ways to decide on it.
import { aside, button, count, h, show, single } from "../common/dom.js";
import { picker } from "../picker.js";
import { conceptLink, folded, heading, idOf, notes, scoreBar, trail } from "../widgets.js";

const RELATIONS = { child: "Child of", same: "Same as" };

/** Returns the view, and what its keys do. `decide` takes an action and a target. */
export function proposalView({ proposal, contexts, decision, target }, decide, undo, remove) {
  const { label, definition, places, caution, sense, share } = proposal;
  const elsewhere = h(".stack");
  const list = h(
    "fieldset.places",
    { "aria-label": "Places" },
    places.map((place, i) => option(place, contexts[place.id], caution, i === (decision?.rank ?? 1) - 1)),
  );
  const accept = () => places.length && decide("accept", list.querySelector(":checked").value);
  const choose = (action, prompt) => () => {
    show(
      elsewhere,
      picker("target", prompt, ({ id }) => decide(action, id)),
    );
    elsewhere.querySelector("input").focus();
  };
  const keys = {
    a: accept,
    m: choose("move", "Make it a child of…"),
    s: choose("merge", "Make it a synonym of…"),
    r: () => decide("reject"),
  };
  list.querySelectorAll("input").forEach((input, i) => (keys[i + 1] = () => (input.click(), input.focus())));
  list.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && !event.repeat && event.target.matches("input") && accept(),
  );
  const command = (text, key, kind) =>
    button([text, h("kbd", { "aria-hidden": true }, key.toUpperCase())], single(keys[key]), kind);
  const outcome = decision && (target ? [`${RELATIONS[decision.relation]} `, conceptLink(target)] : "Rejected");
  const sourced = proposal.frame.length + proposal.sentences.length > 0;
  const view = h(
    sourced ? ".columns.wide-left" : ".stack",
    h(
      "section.card.proposal",
      h(
        ".stack.tight",
        h("h1", label),
        share < 1 && aside(`Sense ${sense}, in ${Math.round(100 * share)}% of its sentences`),
        definition && h("p.prose", definition),
      ),
      decision && h(".decided.row.apart", h("span", h("b", "Decided: "), outcome), button("Undo this", undo, "plain")),
      h(
        ".row",
        places.length > 0 && command("Accept", "a", "primary"),
        command("Move…", "m"),
        command("Merge…", "s"),
        command("Reject", "r", "danger"),
      ),
      elsewhere,
      notes(caution ? [`No place is recommended (${caution}).`] : []),
      list,
      h(
        ".row.apart",
        h("span.keys", aside("Keys: 1 to 8 choose a place, J and K move on.")),
        !decision && button("Remove from the queue", single(remove), "plain"),
      ),
    ),
    sourced
      ? h(".stack", sources(proposal))
      : aside("No sentence uses this term. Sentences, pasted or from a corpus, give it a frame."),
  );
  return { view, keys };
}

function option(place, context, caution, checked) {
  const children = context?.children.map((child) => child.label).join(" · ");
  return h(
    "label.place",
    h("input", { type: "radio", name: "place", value: place.id, checked }),
    h(
      "span.stack.tight",
      h(
        "span",
        h("span.quiet", `${RELATIONS[place.relation]} `),
        h("b", place.label ?? place.id),
        " ",
        idOf(place),
        " ",
        place.recommended && h("span.chip.picked", "recommended"),
      ),
      context ? trail(context.lineage.map((each) => each.label)) : aside("This release lacks that concept."),
      h(
        "span.more.small",
        context?.definition && h("span", context.definition),
        children && place.relation === "child" && aside(`Beside: ${children}`),
        aside(`Evidence: ${place.evidence.replace(`${caution}; `, "")}`),
      ),
    ),
    scoreBar(place.score, place.score),
  );
}

function sources({ label, frame, sentences }) {
  const chip = ({ value, label: name, count: times, sentences: said }) =>
    h("span.chip", { title: said.join("\n") }, name ?? value, times > 1 && h("i", ` × ${times}`));
  const rows = [...Map.groupBy(frame, (each) => each.property)].map(([property, values]) => [
    h("dt", property),
    folded(h("dd.chips"), values.map(chip), 8),
  ]);
  const mention = new RegExp(`(${label.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}\\p{L}*)`, "iu");
  const quote = (sentence) =>
    h(
      "li",
      sentence.split(mention).map((piece, i) => (i % 2 ? h("mark", piece) : piece)),
    );
  return [
    h(
      "section.card",
      h("h2", "Frame"),
      frame.length ? folded(h("dl.facts"), rows, 8) : aside("The sentences give no values."),
    ),
    h(
      "section.card",
      heading("Source sentences", aside(count(sentences.length, "sentence"))),
      folded(h("ul.quotes.small"), sentences.map(quote), 5),
    ),
  ];
}
