// Calls to the JSON API. Paths are relative, so a respondent's stay inside their survey.

export function query(parameters = {}) {
  const pairs = Object.entries(parameters).flatMap(([key, value]) => [value].flat().map((each) => [key, each]));
  const text = new URLSearchParams(pairs.filter(([, value]) => value != null && value !== "")).toString();
  return text && `?${text.replaceAll("%3A", ":")}`;
}

async function fetched(method, path, { parameters, body, headers = {} } = {}) {
  const json = body !== undefined && !(body instanceof Blob);
  let response;
  try {
    response = await fetch(`api/${path}${query(parameters)}`, {
      method,
      body: json ? JSON.stringify(body) : body,
      headers: { ...headers, "Content-Type": json ? "application/json" : "application/octet-stream" },
    });
  } catch {
    throw new Error("The server cannot be reached. Check that it is running and that you are connected.");
  }
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({ detail: `The server failed (${response.status}).` }));
  throw Object.assign(new Error(detail), { status: response.status });
}

export async function request(method, path, options) {
  const response = await fetched(method, path, options);
  return response.status === 204 ? null : response.json();
}

export const get = (path, parameters) => request("GET", path, { parameters });
export const send = (method, path, body, parameters) => request(method, path, { body, parameters });

export async function download(path, parameters, body) {
  const response = await fetched(body ? "POST" : "GET", path, { parameters, body });
  const name = /filename="(.*)"/.exec(response.headers.get("Content-Disposition"))?.[1] ?? path.split("/").pop();
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
