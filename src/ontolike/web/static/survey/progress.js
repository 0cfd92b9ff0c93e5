// One survey, for its owner: the link, the answers so far, the study and the model.
import { action, aside, button, copyable, count, h, show } from "../common/dom.js";
import { get, send } from "../common/request.js";
import { follow, running } from "../jobs.js";
import { href, refresh } from "../state.js";
import { downloadButton, figures, heading, notes, pageHead, table } from "../widgets.js";
import { stateBadge } from "./list.js";

const REFRESH = 5000;

export async function surveyPage(given, left) {
  const path = `surveys/${encodeURIComponent(given.get("id"))}`;
  const [head, numbers, results, answers, people, status] = Array.from({ length: 6 }, () => h(".stack"));
  let shown;

  async function update() {
    const survey = await get(path);
    if (JSON.stringify(survey) === JSON.stringify(shown)) return;
    const { summary } = survey;
    if (summary.open !== shown?.summary.open) {
      const opening = button(summary.open ? "Close survey" : "Open again", toggle);
      show(
        head,
        pageHead([summary.title, " ", stateBadge(summary.open)], null, opening, button("Delete", remove, "danger")),
      );
    }
    shown = survey;
    show(
      numbers,
      figures([summary.respondents, "Respondents"], [summary.finished, "Finished"], [summary.answers, "Answers"]),
    );
    show(results, outcome(survey, path));
    show(answers, pairTable(survey.pairs));
    show(people, respondents(survey, forget));
  }

  const toggle = action(() => send("PATCH", path, { open: !shown.summary.open }).then(update));
  const remove = action(async () => {
    if (!confirm(`Delete “${shown.summary.title}” and its ${count(shown.summary.answers, "answer")} for good?`)) return;
    await send("DELETE", path);
    await refresh();
    location.hash = href("survey");
  });
  const forget = action(async (rater) => {
    if (confirm(`Delete the answers of ${rater} for good?`))
      await send("DELETE", `${path}/respondents/${rater}`).then(update);
  });
  const watch = async (job) => {
    status.append(notes((await follow(job, status)).notes) || "");
    await refresh();
    await update();
  };
  const start = (work) => action(() => watch(send("POST", `${path}/${work}`)), status);

  await update();
  for (const job of await running(`survey ${shown.summary.id} `)) action(() => watch(job), status)();
  // A refresh that fails is made up for by the next.
  const timer = setInterval(
    () => (left.aborted ? clearInterval(timer) : document.hidden || update().catch(() => {})),
    REFRESH,
  );
  const { link, local } = shown.summary;
  const reach = [
    " For now it works on this machine only: start the workbench with ",
    h("code", "--host 0.0.0.0"),
    " to let others in.",
  ];
  const sharing = h(
    "section.card",
    heading("Link for respondents", h("a.small", { href: link, target: "_blank" }, "Open it")),
    copyable("Link for respondents", link),
    aside("It reaches this survey and nothing else.", local && reach),
    numbers,
  );
  const tools = [
    button("Run the study", start("study"), "primary"),
    button("Fit a model", start("fit")),
    downloadButton("Export ratings", () => [`${path}/ratings`], ""),
  ];
  const analysing = h("section.card", h("h2", "Results"), h(".row", tools), status, results);
  return h(
    ".stack",
    h("a.small", { href: href("survey") }, "← All surveys"),
    head,
    h(".columns", h(".stack", sharing, analysing), h(".stack", h("section.card", h("h2", "Pairs"), answers), people)),
  );
}

function outcome({ summary, results, advice }, path) {
  const basis = (ratings) =>
    aside(`from ${count(ratings, "rating")}`, ratings !== summary.answers && `; there are ${summary.answers} by now`);
  if (!results.report && !results.model)
    return aside(
      "The study shows who agrees with whom, and which measure fits best. A fitted model becomes a measure.",
    );
  const { id } = summary;
  return [
    results.report && [
      h(
        "ul.steps.small",
        advice.map((line) => h("li", line)),
      ),
      h(
        ".row",
        h("a", { href: `api/${path}/report`, target: "_blank" }, "Read the report"),
        basis(results.report),
        downloadButton("Download figures", () => [`${path}/figures`]),
      ),
    ],
    results.model &&
      h(
        ".row",
        h("a", { href: href("explore", { m: `survey-${id}` }) }, "Explore with the model"),
        basis(results.model),
        downloadButton("Download model", () => [`${path}/model`]),
      ),
  ];
}

function pairTable(pairs) {
  const row = ({ a, b, block, counts }, position) => {
    const total = counts.reduce((sum, each) => sum + each);
    const mean = counts.reduce((sum, each, i) => sum + each * (i + 1), 0) / total;
    const title = counts.map((each, i) => `${i + 1}: ${each}`).join(", ");
    const bars = counts.map((each) => h("span", { "--share": each / Math.max(1, ...counts) }));
    return [
      position + 1,
      [
        h("a", { href: href("compare", { a: a.id, b: b.id }) }, a.label, h("span.quiet", " ~ "), b.label),
        block === 2 && aside(" optional"),
      ],
      h("span.spread", { title, role: "img", "aria-label": title }, bars),
      total ? mean.toFixed(1) : "–",
    ];
  };
  return table([["", "rank"], ["Pair"], ["1 to 5", "number"], ["Mean", "number"]], pairs.map(row));
}

function respondents({ summary, respondents: people, comments }, forget) {
  const when = (time) => new Date(time).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
  const row = ({ rater, answers, last, finished }) => [
    rater,
    `${answers} of ${summary.pairs}${finished ? ", done" : ""}`,
    when(last),
    h("button.plain.danger", { "aria-label": `Delete the answers of ${rater}`, onclick: () => forget(rater) }, "×"),
  ];
  const comment = ({ rater, position, rating, text }) =>
    h("li", h("p.prose", text), aside(`${rater} gave pair ${position + 1} a ${rating}`));
  return [
    h(
      "section.card",
      heading("Respondents", people.length < summary.respondents && aside(`The latest ${people.length}`)),
      people.length
        ? h(
            ".scroll.tall",
            table([["Who", "whole"], ["Answers"], ["Last seen", "number"], ["", "number"]], people.map(row)),
          )
        : aside("Nobody has answered yet."),
    ),
    comments.length > 0 &&
      h("section.card", h("h2", "Latest comments"), h("ul.quotes.scroll.tall", comments.map(comment))),
  ];
}
