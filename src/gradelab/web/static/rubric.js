// The list of a question's rubric items, and the dialog that edits one.
"use strict";

class RubricList {
  // `page` has `toggle(id)` and `refresh()`.
  constructor(urls, page) {
    Object.assign(this, { urls, page, entries: [], isChoosing: false });
    const form = byId("item-form");
    byId("add").onclick = () => this.edit(null);
    byId("choose").onclick = () => this.choose(!this.isChoosing);
    byId("item-cancel").onclick = () => byId("editor").close();
    byId("item-delete").onclick = () => this.submit(() => ({ text: "", points: 0, delete: true }));
    byId("editor").onclose = () => byId("editor").open || this.draft.drop();
    form.onsubmit = (event) => {
      event.preventDefault();
      this.submit(() => this.typedItem());
    };
    byId("scoring").onchange = ({ target }) =>
      request(urls.scoring, target.value).then(page.refresh, (failure) => say(failure.message));
  }

  get items() {
    return this.entries.map(({ item }) => item);
  }

  update({ items: entries, scoring }) {
    const looks = (list) => JSON.stringify(list.map(({ item }) => item));
    const isSame = looks(entries) === looks(this.entries);
    this.entries = entries;
    byId("scoring").value = scoring;
    byId("no-items").hidden = entries.length > 0;
    byId("choose").hidden = entries.length === 0;
    if (!isSame) byId("items").replaceChildren(...entries.map((entry, i) => this.row(entry, i)));
  }

  row({ item, html }, index) {
    const row = byId("item").content.firstElementChild.cloneNode(true);
    const toggle = row.querySelector("button");
    const key = index < 20 ? `${index < 10 ? "" : "⇧"}${(index + 1) % 10}` : "";
    toggle.dataset.key = toggle.querySelector("kbd").textContent = key;
    toggle.querySelector(".worth").textContent = signed(item.points);
    toggle.classList.toggle("deduction", item.points < 0);
    toggle.classList.toggle("extra", item.extra);
    fill(toggle.querySelector(".words"), html);
    toggle.onclick = () => (this.isChoosing ? this.edit(item.id) : this.page.toggle(item.id));
    return row;
  }

  showApplied(ids) {
    byId("items").querySelectorAll(".toggle").forEach((toggle, index) => {
      toggle.setAttribute("aria-pressed", ids.includes(this.items[index].id));
    });
  }

  choose(isChoosing) {
    this.isChoosing = isChoosing;
    byId("choose").setAttribute("aria-pressed", isChoosing);
    say(isChoosing ? "Which item? Press its number, or click it." : "");
  }

  edit(id) {
    this.choose(false);
    const entry = this.entries.find(({ item }) => item.id === id);
    const { text, points, extra, place } = byId("item-form").elements;
    this.seen = entry?.item ?? null;
    text.value = this.seen?.text ?? "";
    points.value = this.seen?.points ?? "";
    points.placeholder = byId("scoring").value === "add" ? "0.5" : "-0.5";
    extra.checked = this.seen?.extra ?? false;
    byId("editor-title").textContent = entry ? "Edit the item" : "Add an item";
    place.value = place.defaultValue = entry ? this.entries.indexOf(entry) + 1 : "";
    for (const part of ["delete", "place", "uses"]) byId(`item-${part}`).hidden = !entry;
    if (entry) this.showUses(entry);
    this.draft = new Draft(byId("item-form"), `${this.urls.item} ${id}`);
    this.draft.restore();
    byId("editor").showModal();
  }

  async showUses({ item, url }) {
    const link = Object.assign(byId("item-uses"), { href: url });
    link.textContent = "A change goes to everyone who has it.";
    const uses = await request(this.urls.uses).catch(() => null);
    if (uses && this.seen?.id === item.id) link.append(` So far: ${uses[item.id] ?? 0}.`);
  }

  reopenUnsaved() {
    const ids = [null, ...this.items.map(({ id }) => id)];
    const unsaved = ids.find((id) => kept.get(`draft ${this.urls.item} ${id}`));
    if (unsaved !== undefined) this.edit(unsaved);
  }

  typedItem() {
    const { text, points, extra, place } = byId("item-form").elements;
    const item = { text: text.value, points: numberIn(points), extra: extra.checked };
    if (item.points === null) throw refusal("Give the item's points.");
    const number = place.value === place.defaultValue ? null : numberIn(place);
    if (number !== null && !(Number.isInteger(number) && number >= 1)) {
      throw refusal("An item's number is 1, 2, 3 and so on.");
    }
    return { ...item, place: number };
  }

  submit(read) {
    keys.holdDuring(async () => {
      await outbox.send();
      const reply = await this.draft.send(this.urls.item, () => ({ ...read(), seen: this.seen }));
      if (reply instanceof Failure) return this.showNewer();
      byId("editor").close();
      await this.page.refresh();
      return true;
    });
  }

  // After someone else's edit, which saving again then replaces.
  async showNewer() {
    await this.page.refresh().catch(() => {});
    const now = this.items.find(({ id }) => id === this.seen?.id) ?? null;
    if (JSON.stringify(now) === JSON.stringify(this.seen)) return;
    this.seen = now;
    if (now) this.draft.problem.append(`\nIt is now “${now.text}”, ${signed(now.points)}.`);
  }
}
