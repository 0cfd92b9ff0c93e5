// Rate pairs or correct neighbours, and watch the neighbours reorder.
import { action, aside, button, count, fill, h, onKeys, show, single } from "./common/dom.js";
import { RATINGS, pairCards, scaleEnds } from "./common/pair.js";
import { get, send } from "./common/request.js";
import { prepare } from "./measures.js";
import { picker } from "./picker.js";
import { href, refresh, remember } from "./state.js";
import { conceptLink, downloadButton, heading, pageHead, score, table } from "./widgets.js";

export function minePage(given, left) {
  const [asking, near, rated, waiting] = Array.from({ length: 4 }, () => h(".stack"));
  let watched = given.get("c");
  let pinned = watched !== null; // otherwise the list follows the pair that was rated last
  let questions = [];
  let seed = 0;

  async function rate(a, b, rating) {
    await (rating
      ? send("PUT", "mine/ratings", { a, b, rating })
      : send("DELETE", "mine/ratings", undefined, { a, b }));
    showRated();
    showNeighbours();
    await refresh();
  }

  const answer = action(async (rating) => {
    if (!questions.length) return;
    const { a, b } = questions[0];
    if (rating && !pinned) watched = a.id;
    if (rating) await rate(a.id, b.id, rating);
    questions.shift();
    await ask();
  });

  function ask() {
    return fill(asking, async () => {
      if (!questions.length) questions = await get("mine/questions", { seed: seed++ });
      if (!questions.length) return h(".row", aside("You have rated all of this round."), button("More pairs", ask));
      if (!watched) {
        watched = questions[0].a.id;
        showNeighbours();
      }
      const choice = (rating) => h("button", { id: `answer-${rating}`, onclick: single(() => answer(rating)) }, rating);
      return [
        pairCards(questions[0]),
        h(
          "",
          h(".scale", { role: "group", "aria-label": "How similar are these two?" }, RATINGS.map(choice)),
          scaleEnds(),
        ),
        h(
          ".row.apart",
          h("span.keys", aside("Keys: 1 to 5 rate, S skips.")),
          h("button.plain", { id: "skip", onclick: () => answer(null) }, "Skip this pair"),
        ),
      ];
    });
  }

  async function showNeighbours() {
    if (!watched) return;
    const tops = () => new Map([...near.querySelectorAll("tr[data-id]")].map((row) => [row.dataset.id, row.offsetTop]));
    const before = tops();
    await fill(near, async () => {
      await prepare("mine", waiting);
      const { concept, start, neighbours } = await get("mine/neighbours", { id: watched });
      const row = (each, position) =>
        h(
          "tr",
          { "data-id": each.id },
          h("td.rank", shift(each.rank_before, position + 1)),
          h("td", conceptLink(each, { m: "mine" })),
          h("td.number.optional", change(each.score - (each.score_before ?? each.score)), " ", score(each.score)),
          h("td.number", stars("near", concept, each, each.rating)),
        );
      return [
        h("p", "Nearest to ", h("b", concept.label), aside(` · arrows show the change from ${start}`)),
        table([[""], ["Concept"], ["Score", "number.optional"], ["Your rating", "number"]], neighbours.map(row)),
      ];
    });
    if (matchMedia("(prefers-reduced-motion)").matches) return;
    for (const row of near.querySelectorAll("tr[data-id]")) {
      const from = before.get(row.dataset.id) - row.offsetTop;
      if (from) row.animate({ transform: [`translateY(${from}px)`, "none"] }, { duration: 350, easing: "ease-out" });
    }
  }

  function stars(list, a, b, chosen) {
    const one = (rating) => {
      const onclick = single(action(() => rate(a.id, b.id, rating === chosen ? null : rating)));
      return h(
        "button",
        { id: `${list} ${a.id} ${b.id} ${rating}`, "aria-pressed": String(rating === chosen), onclick },
        rating,
      );
    };
    return h("span.stars", { role: "group", "aria-label": `Rate ${a.label} and ${b.label ?? b.id}` }, RATINGS.map(one));
  }

  function showRated() {
    return fill(rated, async () => {
      const ratings = (await get("mine/ratings")).reverse();
      if (!ratings.length)
        return [
          h("h2", "Your ratings"),
          aside("None yet. Even one changes the measure."),
        ];
      const row = ({ a, b, rating }) => [
        h("a", { href: href("compare", { a: a.id, b: b.id, m: "mine" }) }, a.label, h("span.quiet", " ~ "), b.label),
        stars("rated", a, b, rating),
      ];
      return [
        heading(
          count(ratings.length, "rating"),
          downloadButton("Download ratings", () => ["mine/ratings", { format: "csv" }]),
          downloadButton("Download model", () => ["mine/model"]),
        ),
        h(".scroll.tall", table([["Pair"], ["Your rating", "number"]], ratings.map(row))),
        aside("Click a rating again to take it back."),
      ];
    });
  }

  const watch = ({ id }) => {
    [watched, pinned] = [id, true];
    remember({ c: id });
    show(near);
    showNeighbours();
  };
  onKeys(
    { ...Object.fromEntries(RATINGS.map((rating) => [rating, () => answer(rating)])), s: () => answer(null) },
    left,
  );
  ask();
  showRated();
  showNeighbours();
  return h(
    ".stack",
    pageHead("My measure", "Rate a few pairs, or correct a list. What it learns becomes a measure in Explore."),
    h(
      ".columns",
      h(".stack", h("section.card", h("h2", "How similar are these two?"), asking), h("section.card.rated", rated)),
      h("section.card.neighbours", picker("search", "Show the neighbours of…", watch, { clears: true }), waiting, near),
    ),
  );
}

function change(by) {
  return (
    Math.abs(by) >= 0.005 &&
    h(by > 0 ? "span.up.small" : "span.down.small", by > 0 ? "+" : "−", Math.abs(by).toFixed(2))
  );
}

function shift(before, now) {
  if (before === null) return h("span.up", "new");
  if (before === now) return "";
  return h(
    before > now ? "span.up" : "span.down",
    { title: `It was number ${before}` },
    before > now ? "↑" : "↓",
    Math.abs(before - now),
  );
}
