// One open case: the answer, its edits and the clause cursor.
import { drawAnswer } from "./answer.js";
import { byId, page } from "./dom.js";
import { dropDraft, keepDraft } from "./drafts.js";
import { drawFact, selectedRange } from "./fact.js";
import { articlesFor, flipped, NO_TERM, same } from "./labels.js";
import { covers, erased, toggled } from "./spans.js";

export class Editor {
  #earlier = [];
  #cursor = -1;
  #only = "";

  constructor(data) {
    this.data = data;
    this.labels = data.start;
    this.characters = [...data.fact];
    this.clauses = data.clauses.map(([start, end], index) => ({ start, end, index }));
    this.#draw();
  }

  get changed() {
    return !same(this.labels, this.data.start);
  }

  /** Elements whose highlights she removed entirely: the text does not state them. */
  get unstated() {
    const marked = (labels, element) => labels.evidence.some((span) => span.element === element);
    const known = (element) => marked(this.data.start, element) || this.data.unstated.includes(element);
    return Object.keys(page.elements).filter((element) => known(element) && !marked(this.labels, element));
  }

  change(changes) {
    const labels = { ...this.labels, ...changes };
    if (same(labels, this.labels)) return;
    this.#earlier.push(this.labels);
    this.#show(labels);
  }

  /** False where there is no edit left to undo. */
  undo() {
    if (!this.#earlier.length) return false;
    this.#show(this.#earlier.pop());
    return true;
  }

  chooseCharge(name, { add = false, article } = {}) {
    const charges = add ? flipped(this.labels.charges, name) : [name];
    // Asking for a charge by one of its articles chooses that article.
    const kept = article ? { articles: [...(add ? this.labels.articles : []), article] } : this.labels;
    const term = this.labels.not_guilty ? this.#lastGuilty() : {};
    const articles = articlesFor(charges, kept, this.data.likelyArticles);
    this.change({ ...term, evidence: this.labels.evidence, not_guilty: false, charges, articles });
  }

  chooseArticle(number, { add = false } = {}) {
    if (!this.labels.not_guilty) this.change({ articles: add ? flipped(this.labels.articles, number) : [number] });
  }

  toggleNotGuilty() {
    if (this.labels.not_guilty) this.change({ ...this.#lastGuilty(), evidence: this.labels.evidence, not_guilty: false });
    else this.change({ ...NO_TERM, charges: [], articles: [], not_guilty: true });
  }

  #lastGuilty() {
    return this.#earlier.findLast((labels) => !labels.not_guilty) ?? {};
  }

  /** Toggles an element on the selection or the current clause; with no element, clears it. False with neither. */
  mark(element) {
    const range = this.#range();
    if (!range) return false;
    if (element && this.#only && this.#only !== element) this.showOnly("");
    const evidence = (element ? toggled : erased)(this.labels.evidence, range, this.characters, element || this.#only);
    this.change({ evidence });
    return true;
  }

  clearVisible() {
    const visible = this.#visible();
    this.change({ evidence: this.labels.evidence.filter((span) => !visible.includes(span)) });
  }

  move(steps) {
    const from = this.#cursor < 0 && steps < 0 ? this.clauses.length : this.#cursor;
    this.goTo(Math.max(0, Math.min(this.clauses.length - 1, from + steps)));
  }

  /** To the next clause, or the one before, that holds a visible highlight. */
  moveToHighlight(direction) {
    const marked = ({ start, end }) => this.#visible().some((span) => span.start < end && start < span.end);
    const ahead = this.clauses.filter((clause) => (clause.index - this.#cursor) * direction > 0 && marked(clause));
    if (ahead.length) this.goTo(ahead.at(direction > 0 ? 0 : -1).index);
  }

  goToOffset(offset) {
    this.goTo(this.clauses.findIndex((clause) => offset < clause.end));
  }

  goTo(index) {
    getSelection().removeAllRanges();
    this.#cursor = index;
    const clause = this.#drawCursor();
    clause?.scrollIntoView({ block: "nearest" });
    byId("clause-reader").textContent = clause?.textContent ?? "";
  }

  showOnly(element) {
    this.#only = element === this.#only ? "" : element;
    for (const button of document.querySelectorAll('[data-action="only"]')) {
      button.setAttribute("aria-pressed", button.dataset.value === this.#only);
    }
    this.#draw();
  }

  showNextOnly() {
    const elements = Object.keys(page.elements);
    this.showOnly(elements[elements.indexOf(this.#only) + 1] ?? "");
  }

  drawMarkButtons() {
    const range = this.#range();
    byId("marking").classList.toggle("ready", Boolean(range));
    for (const button of document.querySelectorAll('[data-action="mark"][data-value]')) {
      button.setAttribute("aria-pressed", Boolean(range) && covers(this.labels.evidence, button.dataset.value, range));
    }
  }

  #range() {
    return selectedRange(byId("fact")) ?? this.clauses[this.#cursor];
  }

  #visible() {
    return this.labels.evidence.filter((span) => !this.#only || span.element === this.#only);
  }

  #show(labels) {
    this.labels = labels;
    if (this.changed) keepDraft(this.data.draftKey, this.data.revision, labels);
    else dropDraft(this.data.draftKey);
    this.#draw();
    byId("workbench").dispatchEvent(new Event("edited", { bubbles: true }));
  }

  #draw() {
    const { marks, sources } = this.data;
    const { characters, clauses } = this;
    drawFact(byId("fact"), { characters, clauses, marks, sources, evidence: this.#visible() });
    drawAnswer(this.labels, sources);
    byId("workbench").classList.toggle("changed", this.changed);
    this.#drawCursor();
  }

  #drawCursor() {
    byId("fact").querySelector(".current")?.classList.remove("current");
    const clause = byId("fact").querySelector(`[data-clause="${this.#cursor}"]`);
    clause?.classList.add("current");
    this.drawMarkButtons();
    return clause;
  }
}
