// A key presses or enters the element that names it in `data-key`.
"use strict";

const keys = {
  held: null,

  // Keys that are pressed during `work` are meant for what it brings, so they wait for it.
  // If it fails they are dropped: on the old answer they would be wrong.
  async holdDuring(work) {
    if (this.held) return;
    this.held = [];
    document.body.classList.add("busy");
    const succeeded = await work().catch((failure) => say(failure.message));
    const waiting = this.held;
    this.held = null;
    document.body.classList.remove("busy");
    for (const event of succeeded ? waiting : []) {
      if (this.held) this.held.push(event);
      else if (!this.act(event)) this.type(event);
    }
  },

  get field() {
    return document.activeElement.closest("textarea, select, input:not([type=checkbox], [type=file])");
  },

  // Returns whether the key meant anything.
  act(event) {
    const isCommand = event.ctrlKey || event.metaKey;
    const dialog = document.querySelector("dialog[open]");
    if (this.field && event.key === "Enter" && isCommand) {
      const form = this.field.form;
      if (form) form.requestSubmit();
      else this.leaveField("n");
      return true;
    }
    if (dialog || event.isComposing) return false;
    if (this.field) {
      const isDone = event.key === "Enter" && this.field.matches("input") && !this.field.form;
      return (event.key === "Escape" || isDone) && this.leaveField();
    }
    if (isCommand) return event.key === "z" && this.press("u");
    return !event.altKey && this.press(this.name(event));
  },

  leaveField(key) {
    this.field.blur();
    if (key) this.press(key);
    return true;
  },

  // On some keyboards the digits need Shift, and on others Shift makes signs of them.
  name({ key, code, shiftKey }) {
    const digit = /^Digit(\d)$/.exec(code)?.[1];
    if (digit && !/^\d$/.test(key)) return shiftKey ? `⇧${digit}` : digit;
    return key.length === 1 ? key.toLowerCase() : key;
  },

  press(name) {
    const target = document.querySelector(`[data-key~="${CSS.escape(name)}"]:not([hidden], :disabled)`);
    if (target?.matches("input")) target.select();
    if (target?.matches("input, textarea")) target.focus();
    else target?.click();
    return Boolean(target);
  },

  type({ key, ctrlKey, metaKey }) {
    if (!this.field || ctrlKey || metaKey) return;
    if (key === "Backspace") document.execCommand("delete");
    else if (key === "Enter") document.execCommand("insertText", false, "\n");
    else if (key.length === 1) document.execCommand("insertText", false, key);
  },
};

document.addEventListener("keydown", (event) => {
  const isForBrowser = (event.ctrlKey || event.metaKey) && event.key !== "Enter";
  if (keys.held && !isForBrowser && !/^(F\d+|Tab)$/.test(event.key)) {
    if (!event.repeat) keys.held.push(event);
    event.preventDefault();
  } else if (!(event.repeat && !keys.field && !event.key.startsWith("Arrow")) && keys.act(event)) {
    event.preventDefault();
  }
});

for (const element of document.querySelectorAll("[data-key]")) {
  element.setAttribute("aria-keyshortcuts", element.dataset.key);
}
