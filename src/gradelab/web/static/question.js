// Marking by question: one answer at a time.
"use strict";

const SECONDS_BETWEEN_LOOKS = 5;
const SECONDS_UNTIL_AWAY = 300;
const SECONDS_AFTER_TYPING = 1;

const desk = byId("desk").dataset;
const rubric = new RubricList(desk, { toggle, refresh });
const trail = { earlier: [], later: [] };
let answer = null; // {label, mark, seen, holder}, as the server last confirmed it.
let changedBy = null; // Someone else's newer mark, which this page does not show.
let lastActive = Date.now();
let requests = 0;
let looking = null;
let isComingBack = false;

const unsaved = () => (answer ? outbox.unsaved({ url: desk.save, label: answer.label }) : []);

// The mark as it will be once all is saved, but for a score that the server has to add up.
function wanted() {
  const mark = { ...answer.mark };
  const extras = rubric.items.filter((item) => item.extra).map((item) => item.id);
  for (const change of unsaved()) {
    if (change.clear) Object.assign(mark, { items: [], adjustment: 0, score: null });
    if ("score" in change) mark.items = mark.items.filter((id) => extras.includes(id));
    Object.assign(mark, change);
  }
  return mark;
}

function change(parts, words, delay = 0) {
  if (!answer || keys.held) return;
  const { label, seen } = answer;
  outbox.add({ url: desk.save, page: location.href, label, seen, change: parts, words }, delay);
}

function toggle(id) {
  if (!answer) return;
  const before = wanted().items;
  const items = before.includes(id) ? before.filter((each) => each !== id) : [...before, id];
  const texts = rubric.items.filter((item) => items.includes(item.id)).map((item) => item.text);
  change({ items }, texts.join("\n") || "No items");
}

const giveScore = (score) => change({ score }, `The score ${shown(score)}`);

function showMark(isNew = false) {
  for (const control of document.querySelectorAll(".of-answer")) {
    control.disabled = !answer;
  }
  const mark = answer ? wanted() : { items: [], overruled: [], comment: "", score: null };
  const values = {
    score: mark.score === null ? "" : shown(mark.score),
    adjustment: mark.adjustment || "",
    "extra-credit": mark.extra_credit || "",
    comment: mark.comment,
  };
  for (const [id, value] of Object.entries(values)) {
    if (isNew || document.activeElement !== byId(id)) byId(id).value = value;
  }
  if (mark.adjustment) byId("more").open = true;
  rubric.showApplied(mark.items);
  byId("extra").textContent = mark.extra_credit ? `${signed(mark.extra_credit)} extra` : "";
  byId("confirm").hidden = mark.state !== "to_confirm";
  byId("overruled").replaceChildren(
    ...mark.overruled.map(({ text, points }) => {
      return Object.assign(document.createElement("li"), { textContent: `${signed(points)} ${text}` });
    }),
  );
  byId("state").textContent = answer ? stateInWords(mark) : "";
  byId("warning").textContent = answer ? warning(mark) : "";
  byId("warning").hidden = !byId("warning").textContent;
}

function stateInWords({ state, marker, comment }) {
  if (unsaved().length) return outbox.failure ? "Not saved" : "Saving…";
  if (state === "marked") {
    return marker === desk.marker ? "Saved" : `Marked ${marker ? `by ${marker}` : "elsewhere"}`;
  }
  const words = { automatic: "Automatic", to_confirm: "To confirm" };
  return words[state] ?? (comment ? "Comment saved, not marked" : "Not marked");
}

function warning({ state }) {
  if (changedBy && !outbox.failure) {
    if (changedBy.attempt !== answer.mark.attempt) return "The student has handed in other work. Press R to see it.";
    return `Changed by ${changedBy.marker || "someone else"} since you opened it. Press R to see it.`;
  }
  if (answer.holder) return `${answer.holder} has this answer open.`;
  return state === "to_confirm" ? "This mark was given to an earlier attempt. Confirm or change it." : "";
}

function showStanding(reply) {
  rubric.update(reply);
  if (!reply.progress) return lookSoon();
  const { total, marked, left } = reply.progress;
  byId("finished").querySelector("h2").textContent = left
    ? `Other markers have the last ${left === 1 ? "one" : left}.`
    : "Every answer is marked.";
  Object.assign(byId("progress"), { max: total || 1, value: marked });
  byId("counts").textContent = `${marked.toLocaleString()} of ${total.toLocaleString()} marked`;
}

// Others' work on the rubric and the class is shown at once. Their change to this very mark is
// only announced: the version that was seen stays, so that saving over it has to be confirmed.
async function refresh() {
  const asked = ++requests;
  const claim = Date.now() - lastActive < SECONDS_UNTIL_AWAY * 1000;
  const reply = await request(desk.standing, { label: answer?.label ?? "", claim });
  if (asked !== requests) return;
  showStanding(reply);
  if (answer && reply.answer && !unsaved().length) {
    const { mark, holder } = reply.answer;
    if (onlyLostItems(answer.mark, mark)) answer.seen = reply.answer.seen;
    changedBy = mark.version === answer.seen[answer.label] ? null : mark;
    Object.assign(answer, { holder }, changedBy ? {} : { mark });
  }
  showMark();
}

// Deleting an item changes the version of every mark that had it, though nobody marked anew.
function onlyLostItems(before, now) {
  const left = before.items.filter((id) => rubric.items.some((item) => item.id === id));
  const isSame = ["comment", "marker", "adjustment"].every((part) => before[part] === now[part]);
  return isSame && left.length < before.items.length && String(left) === String(now.items);
}

async function open(label, move = "stay") {
  requests++;
  await looking; // Or its claim on the old answer might replace that on the new one.
  const reply = await request(desk.open, { label, move });
  requests++;
  [answer, changedBy] = [reply.answer, null];
  showStanding(reply);
  showMark(true);
  byId("answer").className = "card";
  fill(byId("answer"), reply.html ?? "");
  setInAddress("answer", answer?.label);
  byId("answer").hidden = byId("remark").hidden = !answer;
  byId("finished").hidden = Boolean(answer);
  const column = document.querySelector(".answered");
  if (label && label !== answer?.label) column.scrollIntoView(); // On a narrow screen.
  column.scrollTop = 0;
  byId(answer ? "answer" : "finished").focus({ preventScroll: true });
}

let refused = null; // The field that this key or click has left with no number in it.
for (const kind of ["keydown", "pointerdown"]) {
  addEventListener(kind, () => (refused = null), { capture: true });
}

// Nobody leaves an answer whose mark is not saved.
function whenSaved(step) {
  document.activeElement.blur(); // A typed number is saved as its field is left.
  if (refused) return refused.focus();
  return keys.holdDuring(async () => {
    if (!(await outbox.send())) return byId("unsaved").focus();
    await step();
    return true;
  });
}

// The arrows retrace this page's own steps, and past those go through all answers in order.
function go(move) {
  return whenSaved(async () => {
    const from = answer?.label;
    const known = trail[move]?.at(-1);
    await (known ? open(known) : open(from ?? "", move));
    if (known) trail[move].pop();
    if (move === "unmarked") trail.later = [];
    if (from && from !== answer?.label) trail[move === "earlier" ? "later" : "earlier"].push(from);
    else if (answer && move === "unmarked") say("This is the only unmarked answer that is free.");
  });
}

async function undo() {
  const { url, label, words } = await request(desk.undo, {});
  if (new URL(url, location).pathname !== location.pathname) return sayOnNextPage(words, url);
  const isInHand = answer && (!label || label in answer.seen); // Perhaps under a twin's label.
  await open(isInHand ? answer.label : label);
  say(words);
}

// `take` gets null for an emptied field.
function onNumber(id, take) {
  byId(id).onchange = ({ target }) => {
    try {
      take(numberIn(target));
    } catch (failure) {
      refused = target;
      say(`${failure.message} The mark stays as it was.`);
      showMark();
    }
  };
}

byId("next").onclick = () => go("unmarked");
byId("earlier").onclick = () => go("earlier");
byId("later").onclick = () => go("later");
byId("undo").onclick = () => whenSaved(undo);
byId("reload").onclick = () => whenSaved(() => open(answer?.label ?? ""));
byId("help").onclick = () => byId("keys").showModal();
byId("full").onclick = () => giveScore(Number(desk.points));
byId("zero").onclick = () => giveScore(0);
byId("confirm").onclick = () => change({ confirm: true }, "Confirmed");
byId("clear").onclick = () => change({ clear: true }, "No mark");
byId("comment").onblur = () => outbox.send();
byId("comment").oninput = ({ target: { value } }) => {
  change({ comment: value }, value || "No comment", SECONDS_AFTER_TYPING);
};
onNumber("score", (score) => (score === null ? byId("clear").click() : giveScore(score)));
onNumber("adjustment", (points) => change({ adjustment: points ?? 0 }, `Adjusted by ${signed(points ?? 0)}`));
onNumber("extra-credit", (points) => change({ extra_credit: points ?? 0 }, `Extra credit of ${shown(points ?? 0)}`));

document.addEventListener("outbox", () => showMark());
document.addEventListener("resolved", () => byId("reload").click());
document.addEventListener("saved", ({ detail: { letter, marks } }) => {
  if (letter.url !== desk.save || letter.label !== answer?.label) return;
  Object.assign(answer, { mark: marks[answer.label], seen: outbox.versions(marks) });
  changedBy = null;
  requests++;
  lookSoon();
});
for (const kind of ["keydown", "pointerdown", "wheel"]) {
  addEventListener(kind, () => (lastActive = Date.now()), { passive: true });
}
byId("answer").onclick = ({ target }) => (isComingBack = Boolean(target.closest("a")));
addEventListener("pagehide", () => {
  if (!isComingBack) request(desk.leave, {}, { keepalive: true }).catch(() => {});
});

function look() {
  // A failure shows when it matters: at the next save.
  if (!document.hidden && !keys.held) looking = refresh().catch(() => {});
}
function lookSoon() {
  clearTimeout(look.timer);
  look.timer = setTimeout(look, 250);
}
setInterval(look, SECONDS_BETWEEN_LOOKS * 1000);

keys.holdDuring(async () => {
  await outbox.send();
  try {
    await open(new URLSearchParams(location.search).get("answer") ?? "");
  } catch (failure) {
    Object.assign(byId("answer"), { textContent: failure.message, className: "notice" });
    return false;
  }
  rubric.reopenUnsaved();
  return true;
});
