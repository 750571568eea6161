// The review page: opens one case after another without a page load, and carries out each action.
import { describe } from "./answer.js";
import { showContext, showLaw } from "./context.js";
import { byId, fill, page, readData, tell } from "./dom.js";
import { dropDraft, keepDraft, loadDraft, remember, takeBack, trail } from "./drafts.js";
import { Editor } from "./editor.js";
import { actionFor } from "./keys.js";
import { same } from "./labels.js";
import { pick } from "./picker.js";
import { call, loadPart, Refused } from "./server.js";
import { editTerm } from "./term.js";

const RENEW_CLAIM_MS = 60_000;
let editor;
let busy = false;
let claimedAt;
let edited;

const focusCase = () => byId("workbench").focus({ preventScroll: true });

function mount() {
  const data = readData("case-data");
  if (editor?.data.id !== data.id) byId("flag-form").reset();
  editor = new Editor(data);
  [claimedAt, edited] = [Date.now(), false];
  document.title = `${byId("case-title").textContent} · LegalAI`;
  focusCase();
  showContext(data);
  restoreDraft();
}

function restoreDraft() {
  const { draftKey, revision, sources, start } = editor.data;
  const draft = loadDraft(draftKey);
  if (!draft) return;
  if (draft.revision === revision) {
    editor.change(draft.labels);
    if (editor.changed) tell(gettext("Your unsaved draft is back. Press U to drop it."), "info");
    else dropDraft(draftKey);
  } else if (sources.saved && same(draft.labels, start)) {
    dropDraft(draftKey);
    tell(gettext("This same answer has been saved already."), "info");
  } else {
    showConflict(draft.labels);
  }
}

/** The draft keeps its old revision until she has chosen, so a reload shows the two versions again. */
function showConflict(labels) {
  const dialog = byId("conflict");
  byId("conflict-mine").replaceChildren(describe(labels, editor.characters));
  dialog.addEventListener("close", () => {
    dropDraft(editor.data.draftKey);
    if (dialog.returnValue !== "theirs") editor.change(labels);
  });
  dialog.showModal();
}

async function open(url, { replace = false } = {}) {
  const part = await loadPart(url);
  const next = part.content.getElementById("workbench");
  if (!next) {
    location.assign(part.url);
    return new Promise(() => {}); // stay busy while the page goes away
  }
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  byId("workbench").replaceWith(next);
  history[replace || part.url === location.href ? "replaceState" : "pushState"](null, "", part.url);
  scrollTo(0, 0);
  mount();
}

const openNext = () => open(page.queueUrl + location.search);

/** One request at a time: a key that is pressed meanwhile was meant for a case that she has not seen. */
async function exclusively(work) {
  busy = true;
  document.body.classList.add("busy");
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    tell(error.content, "error");
  } finally {
    busy = false;
    document.body.classList.remove("busy");
  }
}

/** Adds to the case's history. Where her copy is stale, shows the case as it is now and gives null. */
async function append(path, body) {
  const { api, revision } = editor.data;
  try {
    return await call(`${api}${path}/`, { ...body, base_revision: revision });
  } catch (error) {
    if (error.status !== 409) throw error;
    if (path === "reviews") keepDraft(editor.data.draftKey, revision, editor.labels);
    tell(path === "reviews" ? "" : error.message, "error");
    await open(location.href);
    return null;
  }
}

async function save() {
  const { data, labels, unstated } = editor;
  const entry = await append("reviews", { ...labels, unstated });
  if (!entry) return;
  dropDraft(data.draftKey);
  data.revision = entry.revision;
  remember(data, entry.revision, labels);
  const answer = labels.not_guilty ? gettext("Not guilty") : labels.charges.join("；");
  tell(fill(gettext("Saved case %(id)s as %(answer)s. Press U to undo."), { id: data.id, answer }));
  await openNext();
}

async function flag() {
  const { data, labels } = editor;
  const entry = await append("flag", { comment: byId("flag-comment").value });
  if (!entry) return;
  dropDraft(data.draftKey);
  data.revision = entry.revision;
  remember(data, entry.revision, labels);
  tell(fill(gettext("Flagged case %(id)s. Press U to undo."), data));
  await openNext();
}

async function skip() {
  await call(`${editor.data.api}skip/`);
  remember(editor.data);
  tell(fill(gettext("Skipped case %(id)s. Press U to undo."), editor.data));
  await openNext();
}

async function revert(revision) {
  if (!(await append("revert", { revision: Number(revision) }))) return;
  tell(gettext("Reverted. The history keeps both versions."));
  await open(location.href);
}

async function undoLast() {
  await open(await takeBack());
  tell(fill(gettext("Undone. Case %(id)s is open again."), editor.data), "info");
}

/** Activity keeps the case hers; a case that she walks away from returns to the queue. */
async function renewClaim() {
  const { data } = editor;
  claimedAt = Date.now();
  const reply = await call(`${data.api}claim/`).catch(() => null);
  if (reply?.held_by && editor.data === data) {
    tell(fill(gettext("%(name)s is working on this case."), { name: reply.held_by }), "warning");
  }
}

function findCharge() {
  const choose = ({ name, article }, add) => editor.chooseCharge(name, { add, article });
  pick({ kind: "charge", likely: editor.data.candidates, chosen: editor.labels.charges, choose });
}

function findArticle() {
  const choose = ({ article }, add) => editor.chooseArticle(article, { add });
  pick({ kind: "article", likely: editor.labels.charges, chosen: editor.labels.articles, choose });
}

const ACTIONS = {
  save: () => (editor.labels.charges.length || editor.labels.not_guilty ? exclusively(save) : findCharge()),
  skip: () => exclusively(skip),
  revert: (revision) => exclusively(() => revert(revision)),
  undo: () => editor.undo() || (trail().length ? exclusively(undoLast) : tell(gettext("Nothing to undo."), "info")),
  flag: () => byId("flag").showModal(),
  help: () => byId("help").showModal(),
  judgment: () => byId("judgment")?.showModal(),
  findCharge,
  findArticle,
  charge: (name, add) => editor.chooseCharge(name, { add }),
  article: (number, add) => editor.chooseArticle(number, { add }),
  candidate: (index, add) => editor.data.candidates[index] && editor.chooseCharge(editor.data.candidates[index], { add }),
  notGuilty: () => editor.toggleNotGuilty(),
  term: () => editor.labels.not_guilty || editTerm(editor.labels, (term) => editor.change(term)),
  take: (source) => editor.change({ ...editor.data.sources[source], evidence: editor.labels.evidence }),
  side: (index) => editor.change(editor.data.disputed[index]),
  move: (steps, far) => (far ? editor.moveToHighlight(steps) : editor.move(steps)),
  clause: (offset) => editor.goToOffset(Number(offset)),
  leaveClause: () => editor.goTo(-1),
  mark: (element) => editor.mark(element) || tell(gettext("First select some text, or go to a clause with J."), "info"),
  clear: (_, all) => (all ? editor.clearVisible() : ACTIONS.mark()),
  only: (element) => editor.showOnly(element),
  nextOnly: () => editor.showNextOnly(),
};

document.addEventListener("keydown", (event) => {
  const [name, value] = actionFor(event) ?? [];
  if (!name || (event.key !== "Enter" && !byId("letter-keys").checked)) return;
  event.preventDefault();
  if (!busy) ACTIONS[name](value, event.shiftKey);
});

document.addEventListener("click", (event) => {
  const control = event.target.closest("#workbench :is([data-action], summary)");
  // Or Enter would press this control again instead of saving.
  if (control && event.detail) focusCase();
  if (busy) return;
  if (control?.dataset.action) ACTIONS[control.dataset.action](control.dataset.value, event.shiftKey);
  const clause = event.target.closest("[data-clause]");
  if (clause && getSelection().isCollapsed) editor.goTo(Number(clause.dataset.clause));
});
// Pressing a marking button must not clear the selection that it is for.
document.addEventListener("mousedown", (event) => event.target.closest("#marking") && event.preventDefault());
document.addEventListener("selectionchange", () => editor.drawMarkButtons());

document.addEventListener("edited", () => {
  if (!edited) renewClaim();
  edited = true;
  showLaw(editor.labels, editor.data);
});
for (const activity of ["keyup", "pointermove", "wheel"]) {
  document.addEventListener(activity, () => !busy && Date.now() - claimedAt > RENEW_CLAIM_MS && renewClaim());
}

byId("flag-form").addEventListener("submit", () => exclusively(flag));
byId("letter-keys").checked = localStorage.getItem("letter-keys") !== "false";
byId("letter-keys").addEventListener("change", ({ target }) => localStorage.setItem("letter-keys", target.checked));
addEventListener("popstate", () => {
  if (location.pathname !== editor.data.url) exclusively(() => open(location.href, { replace: true }));
});

mount();
