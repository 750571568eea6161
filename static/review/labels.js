// An answer, in the API's form: comparing it, changing its charges and putting its term into words.
import { fill, page } from "./dom.js";
import { sorted } from "./spans.js";

export const catalog = new Map(page.charges.map((charge) => [charge.name, charge]));

const PARTS = {
  charges: (labels) => [labels.not_guilty, [...labels.charges].sort()],
  articles: (labels) => [...labels.articles].sort(),
  term: (labels) => [labels.months, labels.penalty_kind || null, labels.suspension_months, labels.fine],
  evidence: (labels) => sorted(labels.evidence).map(({ element, start, end }) => [element, start, end]),
};
export const NO_TERM = { months: null, penalty_kind: null, suspension_months: null, fine: null };

export const samePart = (part, a, b) => JSON.stringify(PARTS[part](a)) === JSON.stringify(PARTS[part](b));
export const same = (a, b) => Object.keys(PARTS).every((part) => samePart(part, a, b));
export const flipped = (list, item) => (list.includes(item) ? list.filter((each) => each !== item) : [...list, item]);

/** Each charge keeps its articles in the answer, else gets the likeliest of its own, else its main one. */
export function articlesFor(charges, labels, likely) {
  const articlesOf = (name) => catalog.get(name)?.articles ?? [];
  const found = charges.flatMap((name) => {
    const own = articlesOf(name);
    const kept = labels.articles.filter((article) => own.includes(article));
    return kept.length ? kept : (likely.find((article) => own.includes(article)) ?? own[0] ?? []);
  });
  return [...new Set(found)];
}

function length(months) {
  if (months < 0) return page.penalties[months === -1 ? "life" : "death"].name;
  if (months === 0) return gettext("No custody");
  const [whole, rest] = [Math.floor(months / 12), months % 12];
  const years = fill(ngettext("%(count)s year", "%(count)s years", whole), { count: whole });
  const odd = fill(ngettext("%(count)s month", "%(count)s months", rest), { count: rest });
  if (whole && rest) return fill(gettext("%(years)s %(months)s"), { years, months: odd });
  return whole ? years : odd;
}

export function termInWords({ months, penalty_kind, suspension_months, fine }) {
  const kind = page.penalties[penalty_kind];
  const time = months !== null && (kind?.months ?? null) === null && length(months);
  return [
    kind && time ? fill(gettext("%(kind)s · %(length)s"), { kind: kind.name, length: time }) : kind?.name || time,
    suspension_months && fill(gettext("suspended for %(length)s"), { length: length(suspension_months) }),
    fine && fill(gettext("fined ¥%(amount)s"), { amount: fine.toLocaleString("en") }),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** Whose highlight this is. One that she drew herself, or saved earlier, is the analyst's. */
export function spanSource(span, sources) {
  const has = (labels) =>
    labels?.evidence.some((each) => each.element === span.element && each.start === span.start && each.end === span.end);
  if (sources.saved) return "analyst";
  return has(sources.court) ? "court" : has(sources.model) ? "model" : "analyst";
}
