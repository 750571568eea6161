// Evidence as [{element, start, end}], in code points. `characters` is the fact as an array of them.

const FILLER = /[\s，。；：、！？,.;:!?]/;

export function covers(evidence, element, { start, end }) {
  let reached = start;
  for (const span of sorted(evidence)) {
    if (span.element === element && span.start <= reached) reached = Math.max(reached, span.end);
  }
  return reached >= end;
}

export const sorted = (evidence) =>
  [...evidence].sort((a, b) => a.start - b.start || a.end - b.end || a.element.localeCompare(b.element));

const overlaps = (a, b) => a.start < b.end && b.start < a.end;

/** Without the range, for one element or for all. No stray comma stays marked at the cut. */
export function erased(evidence, range, characters, element) {
  return evidence.flatMap((span) => {
    if ((element && span.element !== element) || !overlaps(span, range)) return [span];
    const before = { ...span, end: range.start };
    const after = { ...span, start: range.end };
    while (before.start < before.end && FILLER.test(characters[before.end - 1])) before.end--;
    while (after.start < after.end && FILLER.test(characters[after.start])) after.start++;
    return [before, after].filter(({ start, end }) => start < end);
  });
}

export function toggled(evidence, range, characters, element) {
  if (covers(evidence, element, range)) return erased(evidence, range, characters, element);
  const joined = evidence.filter((span) => span.element === element && overlaps(span, range));
  const start = Math.min(range.start, ...joined.map((span) => span.start));
  const end = Math.max(range.end, ...joined.map((span) => span.end));
  return [...evidence.filter((span) => !joined.includes(span)), { element, start, end }];
}
