// The dialog that edits the term.
import { byId, page } from "./dom.js";

const form = byId("term-form");
const { kind, years, months, suspension, fine } = form.elements;
let apply;

const number = (input) => (input.disabled || input.value === "" ? null : input.valueAsNumber);
const fixedMonths = () => page.penalties[kind.value]?.months ?? null;

function enableFields() {
  years.disabled = months.disabled = suspension.disabled = fixedMonths() !== null;
}

export function editTerm(labels, onApply) {
  apply = onApply;
  // An imported life or death sentence may come without its kind.
  kind.value = labels.penalty_kind || ({ "-1": "life", "-2": "death" }[labels.months] ?? "");
  const counted = labels.months !== null && labels.months >= 0;
  years.value = counted && labels.months >= 12 ? Math.floor(labels.months / 12) : "";
  months.value = counted ? labels.months % 12 : "";
  suspension.value = labels.suspension_months ?? "";
  fine.value = labels.fine ?? "";
  enableFields();
  form.closest("dialog").showModal();
  const first = years.disabled ? kind : years;
  first.focus();
  first.select?.();
}

kind.addEventListener("change", enableFields);
kind.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  form.requestSubmit();
});
form.addEventListener("submit", () => {
  const counted = number(years) === null && number(months) === null ? null : number(years) * 12 + number(months);
  apply({
    penalty_kind: kind.value || null,
    months: fixedMonths() ?? counted,
    suspension_months: number(suspension),
    fine: number(fine),
  });
});
