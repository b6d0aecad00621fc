// What every page needs: typed numbers, requests, storage, times, and parts that load later.
"use strict";

const byId = (id) => document.getElementById(id);
const shown = (number) => String(Number(number.toFixed(4)));
const signed = (number) => (number > 0 ? "+" : "") + shown(number).replace("-", "−");

class Failure extends Error {
  constructor(status, { message, current = {} }) {
    super(message);
    this.current = current;
    this.isConflict = Object.keys(current).length > 0;
    // Whether the same request may succeed later.
    this.mayPass = ![400, 404, 409].includes(status);
    this.isRefusal = !this.mayPass && !this.isConflict;
  }
}

const refusal = (message) => new Failure(400, { message });

// Null for an empty field. No field has type="number", which may read 1,5 as 15.
function numberIn(field) {
  const typed = field.value.trim();
  if (!typed) return null;
  const plain = typed.replace("−", "-").replace(",", ".");
  const number = Number(plain);
  if (!/^[+-]?(\d+\.?\d*|\.\d+)$/.test(plain) || !Number.isFinite(number)) {
    throw refusal(`“${typed}” is no number. Write it like 1.5 or 1,5.`);
  }
  // Perhaps thousands. But 1.125 is how these pages write a fraction themselves.
  if (/^[+−-]?[1-9]\d{0,2}(,\d{3}|\.\d\d0)$/.test(typed)) {
    throw refusal(`“${typed}” could mean ${number} or ${plain.replace(".", "")}. Write one of those.`);
  }
  return number;
}

async function request(url, data, options = {}) {
  let response, reply;
  try {
    response = await fetch(url, {
      method: data === undefined ? "GET" : "POST",
      headers: {
        Accept: "application/json",
        "Content-Type": "application/json",
        "X-XSRFToken": document.documentElement.dataset.xsrf,
      },
      body: JSON.stringify(data),
      redirect: "manual",
      signal: data === undefined ? null : AbortSignal.timeout(30_000),
      ...options,
    });
    reply = await response.json();
  } catch {
    let message = "The server cannot be reached.";
    if (response?.status === 403 || response?.type === "opaqueredirect") {
      message = "You are no longer logged in. Open the server's address again.";
    } else if (response) {
      message = `The server failed, with status ${response.status}.`;
    }
    throw new Failure(0, { message });
  }
  if (!response.ok) throw new Failure(response.status, reply);
  return reply;
}

// Outlasts a reload and a closed tab. Where the browser refuses to store, it lasts for the page.
const kept = {
  unstored: new Map(),
  key: (name) => `gradelab ${document.documentElement.dataset.course} ${name}`,
  get(name) {
    try {
      return JSON.parse(this.unstored.get(name) ?? localStorage.getItem(this.key(name)));
    } catch {
      return null;
    }
  },
  set(name, value) {
    try {
      if (value === null) localStorage.removeItem(this.key(name));
      else localStorage.setItem(this.key(name), JSON.stringify(value));
      this.unstored.delete(name);
    } catch {
      this.unstored.set(name, JSON.stringify(value));
    }
  },
};

function say(words) {
  byId("toast").textContent = words;
  clearTimeout(say.timer);
  say.timer = setTimeout(() => (byId("toast").textContent = ""), 5000);
}

function sayOnNextPage(words, url = location.href) {
  kept.set("toast", words);
  if (new URL(url, location).href === location.href) location.reload();
  else location.assign(url);
}

function markInWords({ score, comment, marker }) {
  const mark = score === null ? "No mark" : `${shown(score)}${marker ? `, from ${marker}` : ""}`;
  return [mark, comment].filter(Boolean).join("\n");
}

// `html` comes from the server's templates, which have made students' text inert.
function fill(element, html) {
  element.innerHTML = html;
  localizeTimes(element);
}

function localizeTimes(root) {
  const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  for (const time of root.querySelectorAll("time[datetime]")) {
    time.title = time.textContent;
    time.textContent = format.format(new Date(time.dateTime));
  }
}

function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

// What is in view comes first, so the wait does not grow with the length of the page.
async function loadLateParts() {
  let waiting = [...document.querySelectorAll("[data-load]")];
  while (waiting.length) {
    const part = waiting.find(isInView) ?? waiting[0];
    waiting = waiting.filter((other) => other !== part);
    try {
      fill(part, (await request(part.dataset.load)).html);
    } catch (failure) {
      part.querySelector(".waiting").textContent = failure.message;
    }
  }
}

function setInAddress(name, value) {
  const address = new URL(location);
  if (value) address.searchParams.set(name, value);
  else address.searchParams.delete(name);
  history.replaceState(null, "", address);
  for (const field of document.querySelectorAll("header [name=back]")) {
    field.value = address.pathname + address.search;
  }
}

setInAddress("token", null);
localizeTimes(document);
loadLateParts();
say(kept.get("toast") ?? "");
kept.set("toast", null);
