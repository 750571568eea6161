import { fill, h, page } from "./dom.js";

/** A request that failed, with a message for the analyst. */
export class Refused extends Error {
  constructor(message, status, link) {
    super(message);
    this.status = status;
    this.content = [message, link && [" ", link]];
  }
}

function loginExpired() {
  const next = new URLSearchParams({ next: location.pathname + location.search });
  const link = h("a", { href: `${page.loginUrl}?${next}` }, gettext("Log in again"));
  return new Refused(gettext("Your login has expired. Your draft is kept in this browser."), 401, link);
}

async function send(url, options) {
  let response;
  try {
    response = await fetch(url, { ...options, signal: AbortSignal.timeout(90_000) });
  } catch {
    throw new Refused(gettext("The server cannot be reached. Your draft is kept in this browser; try again."));
  }
  if (response.status === 401 || response.headers.has("HX-Redirect")) throw loginExpired();
  return response;
}

const sentences = (value) => (value && typeof value === "object" ? Object.values(value).flatMap(sentences) : [value]);

export async function call(url, body = {}, method = "POST") {
  // Read each time, as logging in again in another tab changes it.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1];
  const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
  const response = await send(url, { method, headers, body: JSON.stringify(body) });
  const reply = await response.json().catch(() => null);
  if (response.ok) return reply;
  const failure = fill(gettext("The server answered with error %(status)s. Nothing was saved."), response);
  throw new Refused(reply ? sentences(reply.detail ?? reply).join(" ") : failure, response.status);
}

/** The part of a page that changes from case to case, and the address that it ended up at. */
export async function loadPart(url) {
  const response = await send(url, { headers: { "HX-Request": "true" } });
  const template = document.createElement("template");
  template.innerHTML = await response.text();
  return { url: response.url, content: template.content, ok: response.ok };
}
