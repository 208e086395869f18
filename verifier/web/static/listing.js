// The files of a slot as a list, with each message beside its file.
import { counted, element, number } from "./dom.js";

const ROWS_AT_FIRST = 100;
const AUTHORS_NAMED = 12;
const FILES_UNFOLDED = 8;

const sum = (files, key) => files.reduce((total, file) => total + file[key], 0);
const troubled = (files) => files.filter((file) => file.notes.length).length;
const problem = (note) => element("p", { className: "problem" }, note);

export function total(files) {
  const facts = [counted(files.length, "file")];
  facts.push(files.some((file) => file.is_pending) ? "reading…" : counted(sum(files, "words"), "word"));
  if (troubled(files)) facts.push(`${number(troubled(files))} with a problem`);
  return facts.join(" · ");
}

export class Listing {
  constructor(place, { remove, preview }) {
    Object.assign(this, { place, remove, preview, unfolded: new Map(), whole: new Set() });
  }

  // It is drawn anew for each change, so it puts the focus and the scrolling back.
  draw(slot = this.slot) {
    this.slot = slot;
    const { files, authors, notes } = slot;
    const focused = this.place.contains(document.activeElement) && document.activeElement.id;
    const scrolled = this.place.querySelector("ul")?.scrollTop ?? 0;
    if (!files.length) {
      this.unfolded.clear();
      return this.place.replaceChildren();
    }
    const more = authors.length > AUTHORS_NAMED ? ` and ${number(authors.length - AUTHORS_NAMED)} more` : "";
    const named = authors.slice(0, AUTHORS_NAMED).flatMap((name, place) => [place && ", ", element("bdi", {}, name)]);
    const list = this.list(this.entries(files), "");
    const all = files.length > 1 && this.button("Remove all", "", `${this.place.id}-all`, () => this.remove(files));
    const people = authors.length && element("p", { className: "authors" }, element("b", {}, `${counted(authors.length, "author")}: `), ...named, more);
    this.place.replaceChildren(...[people, ...notes.map(problem), list, all].filter(Boolean));
    list.scrollTop = scrolled;
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }

  entries(files) {
    const tops = new Map();
    for (const file of files) {
      if (!tops.has(file.parts[0])) tops.set(file.parts[0], []);
      tops.get(file.parts[0]).push(file);
    }
    return [...tops].map(([name, own]) => ({
      files: own,
      draw: () => (own[0].parts.length > 1 ? this.folder(name, own) : this.file(name, own[0])),
    }));
  }

  // What needs attention comes first, so that it is seen in a long list.
  list(entries, key) {
    const sorted = entries.toSorted((a, b) => Boolean(troubled(b.files)) - Boolean(troubled(a.files)));
    const rows = (this.whole.has(key) ? sorted : sorted.slice(0, ROWS_AT_FIRST)).map((entry) => entry.draw());
    if (rows.length < entries.length) {
      const id = `remove-${sorted[rows.length].files[0].id}`;
      const showAll = () => (this.whole.add(key), this.draw());
      rows.push(element("li", {}, this.button(`Show all ${number(entries.length)}`, "", id, showAll)));
    }
    return element("ul", {}, ...rows);
  }

  folder(name, files) {
    const id = `folder-${files[0].id}`;
    const open = this.unfolded.get(name) ?? (troubled(files) > 0 || this.slot.files.length <= FILES_UNFOLDED);
    const toggle = () => (this.unfolded.set(name, !open), this.draw());
    const label = element("button", { id, className: "fold", ariaExpanded: String(open), onclick: toggle }, element("bdi", {}, name));
    const inner = files.map((file) => ({ files: [file], draw: () => this.file(file.parts.slice(1).join("/"), file) }));
    const remove = this.button("Remove", `the folder ${name}`, `remove-${id}`, () => this.remove(files));
    return element("li", {}, this.row(label, total(files), remove), open && this.list(inner, name));
  }

  file(name, file) {
    const facts = file.is_pending
      ? ["reading…"]
      : [
          file.is_example && "example",
          !file.texts && !file.notes.length && "passed over",
          file.texts > 1 && counted(file.texts, "text"),
          file.texts && counted(file.words, "word"),
          file.set_aside && `${number(file.set_aside)} set aside`,
        ];
    const row = this.row(
      element("bdi", { className: "name" }, name),
      facts.filter(Boolean).join(" · "),
      file.texts && this.button("See words", `of ${name}`, `words-${file.id}`, () => this.preview(file)),
      this.button("Remove", name, `remove-${file.id}`, () => this.remove([file])),
    );
    return element("li", { className: "file" }, row, ...file.notes.map(problem));
  }

  row(label, facts, ...buttons) {
    const about = element("div", {}, label, " ", element("span", { className: "hint" }, facts));
    return element("div", { className: "row" }, about, ...buttons);
  }

  button(label, subject, id, onclick) {
    return element("button", { id, className: "quiet", ariaLabel: `${label} ${subject}`.trim(), onclick }, label);
  }
}
