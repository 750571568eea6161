// What every page shares: the theme switch, menus, dialogs, confirmations and copy buttons.

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

function switchTheme() {
  const root = document.documentElement;
  root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
}

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  getSelection().selectAllChildren(source);
  // Plain HTTP has no clipboard API; the text is then left selected.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(source.textContent);
  button.textContent = gettext("Copied");
}

document.addEventListener("click", ({ target }) => {
  closeMenus(target);
  const button = target.closest("button");
  if (!button) return;
  if ("switchTheme" in button.dataset) switchTheme();
  if ("copy" in button.dataset) copy(button);
  if ("openDialog" in button.dataset) document.getElementById(button.dataset.openDialog).showModal();
  if ("closeDialog" in button.dataset) button.closest("dialog").close();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  event.target.closest("details.menu[open]")?.querySelector("summary").focus();
  closeMenus(null);
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
