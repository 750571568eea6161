// Unsaved answers, and the trail of this tab's saves that undo walks back. Neither holds any text of a case.
import { page } from "./dom.js";
import { call } from "./server.js";

const TRAIL = `trail:${page.user}`;
const TRAIL_LENGTH = 30;

export const loadDraft = (key) => JSON.parse(localStorage.getItem(key));
export const keepDraft = (key, revision, labels) => localStorage.setItem(key, JSON.stringify({ revision, labels }));
export const dropDraft = (key) => localStorage.removeItem(key);

export const trail = () => JSON.parse(sessionStorage.getItem(TRAIL)) ?? [];
const keepTrail = (steps) => sessionStorage.setItem(TRAIL, JSON.stringify(steps.slice(-TRAIL_LENGTH)));

/** `revision` is the one that the step added; a skip adds none. */
export function remember({ api, draftKey }, revision, labels) {
  keepTrail([...trail(), { url: location.href, api, draftKey, revision, labels }]);
}

/** Takes back the last save, flag or skip, and gives that case's address. Its answer becomes a draft again. */
export async function takeBack() {
  const steps = trail();
  const { url, api, draftKey, revision, labels } = steps.pop();
  try {
    if (revision) {
      const entry = await call(`${api}revert/`, { revision: revision - 1, base_revision: revision });
      keepDraft(draftKey, entry.revision, labels);
    } else {
      await call(`${api}skip/`, {}, "DELETE");
    }
  } catch (error) {
    // Trying again cannot help where somebody has since changed or deleted the case.
    if ([404, 409].includes(error.status)) keepTrail(steps);
    throw error;
  }
  keepTrail(steps);
  await call(`${api}claim/`).catch(() => {});
  return url;
}
