// The end of a queue still offers to undo the last case.
import { byId, tell } from "./dom.js";
import { takeBack, trail } from "./drafts.js";
import { actionFor } from "./keys.js";

const button = byId("undo");
button.hidden = !trail().length;
button.addEventListener("click", async () => {
  button.disabled = true;
  try {
    location.assign(await takeBack());
  } catch (error) {
    tell(error.content, "error");
    button.disabled = !trail().length;
  }
});
document.addEventListener("keydown", (event) => actionFor(event)?.[0] === "undo" && !button.hidden && button.click());
