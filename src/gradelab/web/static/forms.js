// Forms that are saved when submitted. What is typed in one is kept until it has been saved.
"use strict";

class Draft {
  constructor(form, name) {
    this.form = form;
    this.name = `draft ${name}`;
    this.fields = [...form.elements].filter((field) => field.name && field.type !== "hidden");
    this.problem = form.querySelector(".problem");
    form.oninput = () => this.keep();
  }

  keep() {
    const typed = (field) => (field.type === "checkbox" ? field.checked : field.value);
    kept.set(this.name, Object.fromEntries(this.fields.map((field) => [field.name, typed(field)])));
  }

  restore() {
    const typed = kept.get(this.name);
    for (const field of this.fields.filter(({ name }) => name in (typed ?? {}))) {
      field[field.type === "checkbox" ? "checked" : "value"] = typed[field.name];
    }
    this.problem.textContent = typed ? "Not saved yet. This is what you typed before." : "";
    return Boolean(typed);
  }

  drop() {
    kept.set(this.name, null);
  }

  // Resolves to the reply, or to the failure, which it has shown. `read` may refuse what is typed.
  async send(url, read) {
    try {
      const reply = await request(url, read());
      this.drop();
      return reply;
    } catch (failure) {
      const theirs = new Set(Object.values(failure.current).map(markInWords));
      this.problem.textContent = [`Not saved. ${failure.message}`, ...theirs].join("\n");
      return failure;
    }
  }
}

function marksIn(form) {
  const { score, comment, reason } = form.elements;
  const [seen, change] = [{}, {}];
  for (const [name, version] of new FormData(form)) {
    if (name.startsWith("seen:")) seen[name.slice("seen:".length)] = version;
  }
  // A field that was empty and still is leaves each student's own as it is.
  const typed = numberIn(score);
  if (typed !== null) change.score = typed;
  else if (score.defaultValue) change.clear = true;
  if (comment?.value || comment?.defaultValue) change.comment = comment.value;
  return { seen, change, reason: reason?.value ?? "" };
}

for (const form of document.querySelectorAll("form[data-send]")) {
  const draft = new Draft(form, `${form.dataset.send} ${form.id}`);
  if (draft.restore()) form.closest("details")?.setAttribute("open", "");
  form.onsubmit = async (event) => {
    event.preventDefault();
    const reply = await draft.send(form.dataset.send, () => marksIn(form));
    if (!(reply instanceof Failure)) {
      const count = Object.keys(reply.marks).length;
      sayOnNextPage(count === 1 ? "Saved." : `Saved for ${count} students.`);
    } else if (reply.isConflict) {
      for (const mark of Object.values(reply.current)) {
        form.elements[`seen:${mark.label}`].value = mark.version;
      }
      form.querySelector("button").textContent = "Save mine over it";
    }
  };
}

for (const button of document.querySelectorAll("button[data-undo]")) {
  button.onclick = () =>
    request(button.dataset.undo, {}).then(
      ({ words }) => sayOnNextPage(words),
      (failure) => say(failure.message),
    );
}
