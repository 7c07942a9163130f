// Each part of the page is a function of the state: {table, toy}. `toy` is null at a real table.

import { showAim } from "./aim.js";
import { order, showOccasion } from "./api.js";
import "./backups.js";
import { showBoards } from "./boards.js";
import { showButton } from "./button.js";
import { showCamera } from "./camera.js";
import { stayConnected } from "./connection.js";
import { showDemonstration } from "./demonstration.js";
import { showDie } from "./die.js";
import { art, byId, el } from "./dom.js";
import { showFilming } from "./filming.js";
import { showFirstSteps } from "./first-steps.js";
import { gameOf } from "./games.js";
import { showGrownUps } from "./grown-ups.js";
import { showJoin } from "./join.js";
import { showMatch } from "./match.js";
import { showNewGame } from "./new-game.js";
import "./past-games.js";
import { showPhone } from "./phone.js";
import { showPlayers } from "./players.js";
import { showSetUp } from "./set-up.js";
import { showSides } from "./sides.js";
import { showTalk } from "./talk.js";
import { showToDo } from "./to-do.js";
import { showVetoes } from "./vetoes.js";
import { speak } from "./voice.js";
import { showVoices } from "./voices.js";
import { setLanguage, t } from "./words.js";
import { showYourTable } from "./your-table.js";

const PARTS = [
  showPlayers,
  showMatch,
  showSides,
  showTalk,
  showDie,
  showButton,
  showBoards,
  showDemonstration,
  showSetUp,
  showToDo,
  showVetoes,
  showCamera,
  showAim,
  showFilming,
  showPhone,
  showFirstSteps,
  showNewGame,
  showJoin,
  showGrownUps,
  showYourTable,
  showVoices,
  showOccasion,
];

for (const dialog of document.querySelectorAll("dialog")) {
  dialog.append(
    el("button.close", {
      "data-icon": "cross",
      "aria-label": t("Close"),
      onclick: () => dialog.close(),
    }),
  );
}
for (const button of document.querySelectorAll("[data-icon]")) {
  button.prepend(art(button.dataset.icon, "icon"));
}
for (const button of document.querySelectorAll("[data-command]")) {
  button.onclick = () => order("command", button.dataset.command);
}

let heardSerial = null;
let wasDemonstration = false;

/** The captions that are new since the last state. What was said before we came is not news. */
function freshCaptions({ captions, is_demonstration }) {
  if (is_demonstration !== wasDemonstration) heardSerial = null; // each table counts its own
  wasDemonstration = is_demonstration;
  const newest = captions.at(-1)?.serial ?? -1;
  const fresh = captions.filter(({ serial }) => serial > (heardSerial ?? newest));
  heardSerial = newest;
  return fresh;
}

stayConnected(({ table, toy }) => {
  setLanguage(table.language);
  const game = gameOf(table.game || toy?.game);
  Object.assign(document.body.dataset, {
    scene: table.scene,
    game: game.name,
    simulated: Boolean(toy),
  });
  document.title = byId("title").textContent = game.title;
  if (byId("logo").getAttribute("href") !== `art.svg#${game.logo}`) {
    byId("logo").setAttribute("href", `art.svg#${game.logo}`);
  }
  const fresh = freshCaptions(table);
  for (const show of PARTS) show({ table, toy, game, fresh });
  // This browser must not talk over a sample, or into its own microphone.
  speak({ table, fresh: byId("voices").open ? [] : fresh });
});
