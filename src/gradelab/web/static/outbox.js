// Each change to a mark is stored in the browser first, and leaves only once the server has it.
// So it outlasts a dead server and a reload, and any page of the course sends it on.
"use strict";

const outbox = {
  SECONDS_BETWEEN_TRIES: 3,
  failure: null,
  sending: null,

  // Each is {id, url, page, label, seen, change, words}, and `sent` once it may have arrived.
  get letters() {
    return kept.get("outbox") ?? [];
  },
  set letters(letters) {
    kept.set("outbox", letters.length ? letters : null);
  },

  about: (one, other) => one.url === other.url && one.label === other.label,
  alike(one, other) {
    return this.about(one, other) && "comment" in one.change === "comment" in other.change;
  },

  // The changes to one answer that the server does not have yet.
  unsaved(answer) {
    return this.letters.filter((letter) => this.about(letter, answer)).map((letter) => letter.change);
  },

  add(letter, delay = 0) {
    const letters = this.letters;
    const last = letters.at(-1);
    // One that may have arrived is repeated as it was: altered, it would conflict with itself.
    if (last && !last.sent && "comment" in letter.change && this.alike(last, letter)) letters.pop();
    // A correction replaces what was refused.
    if (this.failure?.isRefusal && letters[0] && this.alike(letters[0], letter)) {
      letters.shift();
      this.failure = null;
    }
    this.letters = [...letters, { ...letter, id: Math.random() }];
    this.sendIn(delay);
    this.show();
  },

  sendIn(seconds) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.send(), seconds * 1000);
  },

  // Resolves to whether all is saved.
  send() {
    this.sending ??= this.sendAll().finally(() => (this.sending = null));
    return this.sending;
  },

  async sendAll() {
    for (let letter; (letter = this.letters[0]); ) {
      this.letters = this.letters.with(0, { ...letter, sent: true });
      try {
        const { url, seen, change } = letter;
        // With keepalive it goes on when the page closes, but it has to be small.
        const keepalive = JSON.stringify(letter).length < 15_000;
        const { marks } = await request(url, { seen, change }, { keepalive });
        this.letters = this.letters.filter(({ id }) => id !== letter.id);
        this.noteVersions(letter, marks);
        document.dispatchEvent(new CustomEvent("saved", { detail: { letter, marks } }));
      } catch (failure) {
        this.failure = failure;
        if (failure.mayPass) this.sendIn(this.SECONDS_BETWEEN_TRIES);
        this.show();
        return false;
      }
    }
    this.failure = null;
    this.show();
    return true;
  },

  noteVersions(letter, marks) {
    const versions = this.versions(marks);
    this.letters = this.letters.map((other) =>
      this.about(other, letter) ? { ...other, seen: { ...other.seen, ...versions } } : other,
    );
  },

  versions: (marks) => Object.fromEntries(Object.values(marks).map((m) => [m.label, m.version])),

  show() {
    const [first] = this.letters;
    const failure = first && this.failure;
    byId("unsaved").hidden = !failure;
    document.dispatchEvent(new Event("outbox"));
    if (!failure) return;
    const own = this.letters.filter((letter) => this.about(letter, first));
    const latest = new Map(own.map((letter) => ["comment" in letter.change, letter.words]));
    const promise = failure.mayPass ? " Your change is kept in this browser until it is saved." : "";
    const write = (selector, text) => {
      const element = document.querySelector(selector);
      if (element.textContent !== text) element.textContent = text; // Or it is read out again.
    };
    write("#unsaved-cause", failure.message + promise);
    write("#unsaved-yours dd", [...latest.values()].join("\n"));
    write("#unsaved-theirs dd", [...new Set(Object.values(failure.current).map(markInWords))].join("\n"));
    write("#unsaved-retry", failure.isConflict ? "Save mine over it" : "Try again");
    write("#unsaved-drop", failure.isConflict ? "Keep theirs" : "Discard my change");
    document.querySelector("#unsaved-yours a").href = first.page;
    byId("unsaved-retry").hidden = failure.isRefusal;
    byId("unsaved-theirs").hidden = !failure.isConflict;
  },

  async resolve(keepMine) {
    await this.sending;
    const [first] = this.letters;
    if (first && this.failure) {
      const { isRefusal } = this.failure;
      const goes = (letter) => (isRefusal ? letter.id === first.id : this.about(letter, first));
      if (keepMine) this.noteVersions(first, this.failure.current);
      else this.letters = this.letters.filter((letter) => !goes(letter));
    }
    if (await this.send()) document.dispatchEvent(new Event("resolved"));
  },
};

byId("unsaved-retry").onclick = () => outbox.resolve(true);
byId("unsaved-drop").onclick = () => outbox.resolve(false);
addEventListener("pagehide", () => outbox.send());
addEventListener("DOMContentLoaded", () => outbox.send());
