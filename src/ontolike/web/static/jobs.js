// Follow a background job, with its progress and a way to cancel it.
import { action, aside, button, h, show } from "./common/dom.js";
import { get, send } from "./common/request.js";

const PATIENCE = 0.4; // seconds before a job is shown at all

/** Resolves to the finished job, and throws if it fails or is cancelled. `step` is called whenever it has got further. */
export async function follow(started, where, step) {
  let job = await started;
  const bar = h("progress", { "aria-label": job.title });
  const figures = aside();
  const cancel = button(
    "Cancel",
    action(() => send("DELETE", `jobs/${job.id}`)),
    "plain",
  );
  const view = h(".job.stack.tight", h(".row.apart", h("span", `${job.title}… `, figures), cancel), bar);
  try {
    while (job.state === "running") {
      const before = job.done;
      job = await get(`jobs/${job.id}`, { wait: PATIENCE });
      if (job.state !== "running") break;
      if (!view.parentNode) where.prepend(view);
      if (job.total) Object.assign(bar, { max: job.total, value: job.done });
      show(figures, job.total > 1 && `${job.done.toLocaleString("en")} of ${job.total.toLocaleString("en")}`);
      if (job.done !== before) await step?.();
    }
  } finally {
    view.remove();
  }
  if (job.state !== "done") throw new Error(job.error ?? `${job.title} was cancelled.`);
  return job;
}

/** The running jobs whose topic starts so, for a page that was left and opened again. */
export const running = async (topic) => (await get("jobs")).filter((job) => job.topic.startsWith(topic));
