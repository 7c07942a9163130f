// Records one name or line. It stays in this browser until Keep.

import { request, requestSound } from "./api.js";
import { byId, complain, openDialog } from "./dom.js";
import { goSecure } from "./phone.js";
import { getReadyToPlay, play, stopPlaying } from "./player.js";
import {
  mayRecord,
  MEMO_LIMITS,
  startRecording,
  Unusable,
  wavOfMemo,
  wavOfRecording,
} from "./takes.js";
import { t, write } from "./words.js";

const SEND_PATIENCE_MS = 30_000;
const NEWS = {
  starting: t("Waiting for the microphone…"),
  recording: t("Speak now."),
  checking: t("One moment…"),
};
const [dialog, microphone, picker] = ["studio", "microphone", "memo-file"].map(byId);
let job = null; // a new one at each opening, so that a late answer to an old one is dropped

const address = (what, { subject }) => `own-voices/${what}?${new URLSearchParams(subject)}`;

/** `stage` is ready, starting, recording, checking or taken. */
function show(stage) {
  job.stage = stage;
  byId("studio-ready").hidden = stage === "taken";
  byId("studio-taken").hidden = stage !== "taken";
  microphone.toggleAttribute("data-on", stage === "recording");
  write(microphone.querySelector("span"), stage === "recording" ? t("Stop") : t("Record"));
  byId("upload-memo").disabled = stage !== "ready";
  const limit = t("You have up to {seconds} seconds.", { seconds: job.most_s });
  write(byId("studio-news"), NEWS[stage] ?? (mayRecord ? limit : ""));
}

/** `makeWav` is given the job. The companion checks what it makes, and says how it would sound. */
async function attempt(stage, makeWav) {
  const own = job;
  write(dialog.querySelector(".problem"), "");
  getReadyToPlay();
  show(stage);
  try {
    own.wav = await makeWav(own);
    own.heard = job === own && (await requestSound(address("try", own), own.wav));
  } catch (error) {
    if (!(error instanceof Unusable)) throw error;
    if (job === own) complain(error.words);
    own.heard = null;
  }
  if (job !== own) return;
  show(own.heard ? "taken" : "ready");
  if (!own.heard) return;
  byId("hear-take").focus();
  byId("hear-take").click();
}

async function record(own) {
  const showLevel = (level) => microphone.style.setProperty("--level", level);
  own.recorder = await startRecording(own.most_s, showLevel);
  if (job === own) show("recording");
  else own.recorder.stop();
  const sound = await own.recorder.sound;
  if (job === own) show("checking");
  return wavOfRecording(sound, own.most_s);
}

/** `wanted` has the companion's subject and most_s, and a title, words and a hint to show. */
export function openStudio(wanted) {
  stopPlaying();
  job = { ...wanted };
  for (const part of ["title", "words", "hint"]) write(byId(`studio-${part}`), wanted[part]);
  byId("studio-replaces").hidden = !wanted.is_recorded;
  byId("record-securely").hidden = document.body.dataset.simulated === "true";
  show("ready");
  openDialog("studio");
}

microphone.hidden = !mayRecord;
byId("insecure").hidden = mayRecord;
write(
  byId("memo-limits"),
  t("M4A, MP3, Ogg or WAV, of up to {seconds} seconds and {megabytes} MB.", MEMO_LIMITS),
);

microphone.onclick = () => {
  if (job.stage === "recording") job.recorder.stop();
  else if (job.stage === "ready") attempt("starting", record);
};
byId("upload-memo").onclick = () => {
  getReadyToPlay();
  picker.click();
};
picker.onchange = () => {
  const [file] = picker.files;
  picker.value = "";
  if (file && job) attempt("checking", () => wavOfMemo(file));
};
byId("record-securely").onclick = () => goSecure("voices");
byId("hear-take").onclick = () => play(byId("hear-take"), async () => job?.heard);
byId("retake").onclick = () => {
  stopPlaying();
  show("ready");
  microphone.focus();
};
byId("keep-take").onclick = async ({ currentTarget: button }) => {
  const own = job;
  button.disabled = true;
  const kept = await request(address("keep", own), own.wav, SEND_PATIENCE_MS);
  button.disabled = false;
  if (!kept) return;
  if (job === own) dialog.close();
  dialog.dispatchEvent(new Event("kept"));
};
dialog.onclose = () => {
  if (dialog.open) return; // the event comes late, and it has been opened again
  job?.recorder?.stop();
  job = null;
  stopPlaying();
};
