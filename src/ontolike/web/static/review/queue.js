// The queue of proposed concepts.
import { action, aside, button, count, empty, fill, h, onKeys, show, single, toast } from "../common/dom.js";
import { get, send } from "../common/request.js";
import { follow, running } from "../jobs.js";
import { remember } from "../state.js";
import { figures, notes, pageHead } from "../widgets.js";
import { addForms, exportForm } from "./forms.js";
import { proposalView } from "./proposal.js";

const DONE = { accept: "Accepted", move: "Moved", merge: "Merged", reject: "Rejected" };

export async function reviewPage(given, left) {
  const [numbers, status, detail] = Array.from({ length: 3 }, () => h(".stack"));
  const list = h("nav.queue", { "aria-label": "Queue" });
  const columns = h(".sidebar.slim", list, detail);
  const clock = stopwatch(left);
  let queue;
  let selected = Number(given.get("p")) || null;
  let keys = {};

  async function update() {
    queue = await get("review");
    const { entries, tally } = queue;
    const first = tally.decided ? `${tally.first_accepted} of ${tally.decided}` : "–";
    const time = tally.median_seconds === null ? "–" : `${tally.median_seconds.toFixed(1)} s`;
    show(
      numbers,
      entries.length > 0 &&
        figures(
          [entries.length - tally.decided, "Waiting"],
          [first, "First proposals accepted"],
          [time, "Median time per decision"],
        ),
    );
    show(list, entries.map(entry));
    columns.hidden = adder.hidden = exporter.hidden = undoer.hidden = !entries.length;
    if (!entries.length) adding.hidden = false;
    undoer.disabled = !queue.latest;
    mark();
  }

  const entry = ({ id, label, sense, decision }) =>
    h(
      `button.${decision ? "done" : ""}`,
      { "data-id": id, title: label, onclick: () => open(id) },
      h("span", label, sense > 1 && ` (${sense})`),
      decision && aside(DONE[decision.action]),
    );

  function mark() {
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = list.querySelector(`[data-id="${selected}"]`);
    row?.setAttribute("aria-current", "true");
    if (row) list.scrollTop = row.offsetTop - list.clientHeight / 2;
  }

  function open(id) {
    [selected, keys] = [id, {}];
    if (!left.aborted) remember({ p: id });
    mark();
    return fill(detail, async () => {
      if (!id) return empty("Nothing is waiting", "Every proposal has a decision. Export them, or add more terms.");
      const made = proposalView(
        await get(`review/proposals/${id}`),
        (...choice) => decide(id, ...choice),
        () => undo(id),
        () => remove(id),
      );
      if (id === selected) keys = made.keys;
      clock.restart();
      return made.view;
    });
  }

  function nextWaiting() {
    const waiting = queue.entries.filter((each) => !each.decision);
    return (waiting.find((each) => each.id > selected) ?? waiting[0])?.id ?? null;
  }

  const decide = action(async (id, verb, target) => {
    await send("PUT", `review/proposals/${id}/decision`, { action: verb, target, seconds: clock.seconds() });
    await update();
    toast(`${DONE[verb]} “${queue.entries.find((each) => each.id === id).label}”.`);
    await open(nextWaiting());
  });
  const undo = action(async (id) => {
    await send("DELETE", `review/proposals/${id}/decision`);
    await update();
    await open(id);
  });
  const remove = action(async (id) => {
    await send("DELETE", `review/proposals/${id}`);
    await update();
    await open(nextWaiting());
  });
  const undoLatest = () => queue.latest && undo(queue.latest);
  const step = (by) => () => {
    const next = queue.entries[queue.entries.findIndex((each) => each.id === selected) + by];
    if (next) open(next.id);
  };

  async function arrived() {
    await update();
    if (!selected && nextWaiting()) await open(nextWaiting());
  }

  const watch = (job, succeeded) =>
    action(async () => {
      const done = await follow(job, status, arrived).finally(arrived);
      succeeded?.();
      adding.hidden = queue.entries.length > 0;
      toast(done.result ? `${count(done.result, "proposal")} added.` : "Nothing new was added.");
      status.append(notes(done.notes) || "");
    }, status)();

  const [adding, exporting] = [addForms(watch), exportForm()];
  const toggle = (panel, other) => () => {
    [panel.hidden, other.hidden] = [!panel.hidden, true];
    panel.querySelector("input, select").focus();
  };
  const undoer = button(["Undo", h("kbd", { "aria-hidden": true }, "U")], single(undoLatest));
  const adder = button("Add terms", toggle(adding, exporting));
  const exporter = button("Export", toggle(exporting, adding));
  const own = [..."amsr12345678"].map((key) => [key, () => keys[key]?.()]);
  onKeys({ ...Object.fromEntries(own), u: undoLatest, j: step(1), k: step(-1) }, left);

  await update();
  [adding.hidden, exporting.hidden] = [queue.entries.length > 0, true];
  open(selected ?? nextWaiting());
  for (const job of await running("review ")) watch(job);
  const head = pageHead("Review", "Decide where new concepts belong.", numbers, undoer, exporter, adder);
  return h(".stack", head, status, adding, exporting, columns);
}

/** Time on a proposal, without the time during which its tab was hidden. */
function stopwatch(left) {
  let [earlier, since] = [0, performance.now()];
  const pause = () => {
    if (document.hidden) earlier += performance.now() - since;
    since = performance.now();
  };
  document.addEventListener("visibilitychange", pause, { signal: left });
  return {
    restart: () => ([earlier, since] = [0, performance.now()]),
    seconds: () => Math.round(earlier + performance.now() - since) / 1000,
  };
}
