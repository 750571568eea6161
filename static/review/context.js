// What is fetched after the case is on screen: similar cases, the queue's progress, and the law for an edited answer.
import { byId, page } from "./dom.js";
import { loadPart } from "./server.js";

const DELAY_MS = 250; // somebody who is racing through cases never pays for these
let progress = "";
let lawShown;

/** Null where it failed. Never settles if she has gone on to another case meanwhile. */
async function fetched(url) {
  const workbench = byId("workbench");
  const part = await loadPart(url).catch(() => null);
  return workbench.isConnected ? (part?.ok ? part.content : null) : new Promise(() => {});
}

async function showSimilar(url) {
  const content = await fetched(url);
  byId("similar").replaceChildren(content ?? gettext("Similar cases could not be loaded."));
}

async function showProgress() {
  progress = (await fetched(page.progressUrl + location.search))?.textContent ?? "";
  byId("progress").textContent = progress;
}

function lawQuery({ charges, articles }, { likelyArticles }) {
  const cited = [...articles, ...likelyArticles.slice(0, 2)];
  return String(new URLSearchParams([...charges.map((name) => ["charge", name]), ...cited.map((number) => ["article", number])]));
}

export function showContext(data) {
  const workbench = byId("workbench");
  lawShown = lawQuery(data.start, data);
  byId("progress").textContent = progress;
  setTimeout(() => workbench.isConnected && Promise.all([showSimilar(data.similarUrl), showProgress()]), DELAY_MS);
}

export async function showLaw(labels, data) {
  const query = lawQuery(labels, data);
  if (query === lawShown) return;
  lawShown = query;
  const content = await fetched(`${page.lawUrl}?${query}`);
  if (query !== lawShown || !content) return;
  for (const part of content.querySelectorAll("[data-law]")) {
    document.querySelector(`[data-law="${part.dataset.law}"]`).replaceWith(part);
  }
}
