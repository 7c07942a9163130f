// The dialog with the narrator, the children's names and the family's own lines.

import { byId, switchToDialog } from "./dom.js";
import { followNarrator, showNarrators } from "./narrators.js";
import { clearOwnVoices, showOwnVoices } from "./own-voices.js";
import { stopPlaying } from "./player.js";

const dialog = byId("voices");
let told = null;

function openVoices() {
  switchToDialog("voices");
  showNarrators();
  showOwnVoices();
}

export function showVoices({ table }) {
  followNarrator({ table });
  if (!told && location.hash === "#voices") {
    history.replaceState(null, "", location.pathname); // it came here for the microphone
    openVoices();
  } else if (dialog.open && ["language", "renamings"].some((key) => table[key] !== told[key])) {
    byId("studio").close();
    showOwnVoices();
  }
  told = table;
}

for (const opener of document.querySelectorAll(".open-voices")) opener.onclick = openVoices;
dialog.onclose = () => {
  if (dialog.open) return; // the event comes late, and it has been opened again
  stopPlaying();
  clearOwnVoices();
};
