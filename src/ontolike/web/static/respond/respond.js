// A survey as its respondent sees it: introduction, example, pairs, a second block, and questions about them.
import { action, aside, button, copyable, count, empty, field, fill, h, onKeys, show } from "../common/dom.js";
import { RATINGS, choices, pairCards } from "../common/pair.js";
import { get, request } from "../common/request.js";

const BASES = [
  ["name", "The names"],
  ["description", "The descriptions"],
  ["parts", "The parts and relations"],
  ["combination", "A combination"],
  ["other", "Something else"],
];
const main = document.querySelector("main");
const storageKey = `respondent ${location.pathname}`;
let survey, required, secret, answers, about;

const own = (method, path, body) => request(method, path, { body, headers: { "X-Respondent": secret } });
const nextUnanswered = () => survey.pairs.findIndex((_, position) => !answers[position]);

function screen(...content) {
  show(main, h(".stack", content)).focus({ preventScroll: true });
  scrollTo(0, 0);
}

function remember(value) {
  secret = value;
  if (value) localStorage.setItem(storageKey, value);
  else localStorage.removeItem(storageKey);
}

async function start() {
  const { open, questionnaire } = await get("survey");
  [survey, answers, about] = [questionnaire, {}, null];
  required = survey.pairs.filter((pair) => pair.block === 1).length;
  document.title = survey.title;
  // The secret leaves the address at once, or a respondent who passed the address on would hand over their answers.
  remember(location.hash.slice(1) || localStorage.getItem(storageKey));
  history.replaceState(null, "", location.pathname);
  try {
    if (secret) ({ answers, about } = await own("GET", "answers"));
  } catch (error) {
    if (error.status !== 401) throw error;
    remember(null);
  }
  if (about) thanks();
  else if (!open) screen(empty("This survey is closed", "It takes no more answers. Thank you for your interest."));
  else if (Object.keys(answers).length) advance(nextUnanswered());
  else introduction();
  return [...main.children];
}

function advance(position) {
  if (position < 0 || position >= survey.pairs.length) closing();
  else if (position === required && !answers[position]) offerMore();
  else question(position);
}

function introduction() {
  const steps = [
    `You will see ${count(required, "pair")} of concepts, each with its name, description and parts.`,
    "Say how similar the two are, from 1 (no similarity) to 5 (identical). There are no right answers.",
    "Say what your judgement was based on, and add a comment if you like.",
  ];
  screen(
    h("h1", survey.title),
    survey.introduction && h("p.prose", survey.introduction),
    h(
      ".card",
      h("h2", "How it works"),
      h(
        "ol.steps",
        steps.map((step) => h("li", step)),
      ),
      aside(
        "Each answer is saved at once, so you can leave and come back to this link. You are not asked for your name.",
      ),
      h(".row", button("Try an example", example, "primary")),
    ),
  );
}

function example() {
  const begin = async () => {
    if (!secret) remember((await request("POST", "respondents")).secret);
    question(0);
  };
  screen(
    h(".row.apart", h("h1", "An example"), aside("This one is for practice, and is not recorded.")),
    pairCards(survey.example),
    answerForm({}, "Start the survey", begin, button("Back", introduction)),
  );
}

function question(position) {
  const total = position < required ? required : survey.pairs.length;
  const save = async (answer) => {
    await own("PUT", `answers/${position}`, answer);
    answers[position] = answer;
    advance(position + 1);
  };
  const back = position > 0 && button("Back", () => question(position - 1));
  screen(
    h(".row.apart", h("h1", `Pair ${position + 1} of ${total}`), aside(survey.title)),
    h("progress", { value: position, max: total, "aria-label": "Progress" }),
    pairCards(survey.pairs[position]),
    answerForm(answers[position] ?? {}, "Next", save, [back, position >= required && button("Stop here", closing)]),
    h(
      "details",
      h("summary", "Continue later, or on another device"),
      h(
        ".stack.tight",
        aside("This browser remembers your place. Elsewhere, use this link. Keep it to yourself."),
        resumeLink(),
      ),
    ),
  );
}

const resumeLink = () => copyable("Your own link", `${location.origin}${location.pathname}#${secret}`);

function answerForm(earlier, label, save, others) {
  const problem = h(".stack");
  const submit = action(() => {
    const { rating, basis = null, comment } = Object.fromEntries(new FormData(form));
    return save({ rating: Number(rating), basis, comment });
  }, problem);
  const form = h(
    "form.card",
    { onsubmit: submit },
    choices(
      "rating",
      "How similar are these two?",
      RATINGS.map((each) => [each, each]),
      earlier.rating,
      { scale: true },
    ),
    choices("basis", "What is your judgement based on?", BASES, earlier.basis),
    field("Comment (optional)", h("textarea", { name: "comment", rows: 2, maxlength: 4000 }, earlier.comment)),
    problem,
    h(
      ".row",
      h("button.primary", label),
      others,
      h("span.keys", aside("Keys: 1 to 5 rate, Tab moves on, Enter saves.")),
    ),
  );
  return form;
}

function offerMore() {
  const more = count(survey.pairs.length - required, "more pair");
  screen(
    h("h1", "That was the main part"),
    h(
      ".card",
      h("p", `Thank you. Would you rate ${more}? You can stop at any point.`),
      h(
        ".row",
        button(`Rate ${more}`, () => question(required), "primary"),
        button("No, finish", closing),
      ),
    ),
  );
}

function closing() {
  const problem = h(".stack");
  const finish = (said) => own("PUT", "about", said).then(thanks);
  const submit = action(() => finish(Object.fromEntries(new FormData(form))), problem);
  const asking = survey.questions.length > 0;
  const form = h(
    "form.card",
    { onsubmit: submit },
    h("p.quiet", asking ? "Every question here is optional." : "Your answers are saved."),
    survey.questions.map(({ key, text, choices: options }) =>
      choices(
        key,
        text,
        options.map((each) => [each, each]),
      ),
    ),
    problem,
    h(
      ".row",
      h("button.primary", "Finish"),
      asking &&
        button(
          "Finish without these",
          action(() => finish({}), problem),
        ),
    ),
  );
  screen(h("h1", asking ? "About you" : "That was all"), form);
}

function thanks() {
  const anew = () => {
    remember(null);
    fill(main, start);
  };
  const saved = `You rated ${count(Object.keys(answers).length, "pair")}, and all is saved. You can close this page.`;
  screen(h(".card.empty", h("h1", "Thank you"), h("p", saved), button("Start as another person", anew, "plain")));
}

function choose(rating) {
  const input = main.querySelector(`[name=rating][value="${rating}"]`);
  input?.click();
  input?.focus();
}

onKeys(Object.fromEntries(RATINGS.map((rating) => [rating, () => choose(rating)])));
addEventListener("hashchange", () => fill(main, start));
fill(main, start);
