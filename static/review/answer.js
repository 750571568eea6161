// Shows what the accept key will save, and whose each part of it is.
import { byId, h, page } from "./dom.js";
import { catalog, samePart, spanSource, termInWords } from "./labels.js";

const muted = (text) => h("span", { class: "muted" }, text);

function badge(source) {
  const names = { saved: gettext("Saved"), court: gettext("Court"), model: gettext("Model"), analyst: gettext("You") };
  return h("span", { class: `badge ${source === "saved" ? "analyst" : source}` }, names[source]);
}

function whose(part, labels, sources) {
  const agreeing = Object.keys(sources).filter((name) => sources[name] && samePart(part, labels, sources[name]));
  return agreeing.length ? agreeing : ["analyst"];
}

function whoseHighlights(labels, sources) {
  if (sources.saved) return [samePart("evidence", labels, sources.saved) ? "saved" : "analyst"];
  return [...new Set(labels.evidence.map((span) => spanSource(span, sources)))].sort().reverse();
}

function chargesInWords(labels) {
  return labels.not_guilty ? gettext("Not guilty") : labels.charges.join("；");
}

function successors(labels) {
  const names = labels.charges.flatMap((name) => catalog.get(name)?.successors ?? []);
  return names.length > 0 && h("span", { class: "muted small" }, ` → ${names.join("；")}`);
}

function counts(labels) {
  return Object.entries(page.elements).map(([element, name]) => {
    const count = labels.evidence.filter((span) => span.element === element).length;
    return count > 0 && h("span", { class: `count ${element}` }, `${name} ${count}`);
  });
}

export function drawAnswer(labels, sources) {
  const values = {
    charges: chargesInWords(labels) && [chargesInWords(labels), successors(labels)],
    articles: labels.articles.join(", "),
    term: termInWords(labels),
    evidence: labels.evidence.length > 0 && counts(labels),
  };
  for (const [part, value] of Object.entries(values)) {
    const from = part === "evidence" ? whoseHighlights(labels, sources) : whose(part, labels, sources);
    const empty = muted(part === "charges" ? gettext("Choose a charge") : "–");
    byId(`answer-${part}`).replaceChildren(h("span", {}, value || empty));
    byId(`whose-${part}`).replaceChildren(...(value ? from.map(badge) : []));
  }
  for (const part of ["charge", "article"]) {
    for (const button of document.querySelectorAll(`[data-action="${part}"]`)) {
      button.setAttribute("aria-pressed", labels[`${part}s`].includes(button.dataset.value));
    }
  }
}

/** The answer in full, to stand beside another version. */
export function describe(labels, characters) {
  const row = (name, value, tone = "") => [h("dt", { class: tone }, name), h("dd", {}, value || "–")];
  const quotes = Object.entries(page.elements).flatMap(([element, name]) => {
    const spans = labels.evidence.filter((span) => span.element === element);
    const quoted = spans.map(({ start, end }) => characters.slice(start, end).join("")).join(" … ");
    return quoted ? row(name, quoted, `toned ${element}`) : [];
  });
  return h(
    "dl",
    { class: "facts" },
    row(gettext("Charge"), chargesInWords(labels)),
    row(gettext("Article"), labels.articles.join(", ")),
    row(gettext("Term"), termInWords(labels)),
    quotes,
  );
}
