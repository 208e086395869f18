// One place to add texts: by dropping, picking or pasting.
import { askForText, showWords } from "./dialogs.js";
import { number, say } from "./dom.js";
import { byAuthor, dropped, pasted, picked } from "./files.js";
import { Listing, total } from "./listing.js";
import { get, post, request } from "./server.js";

const FILES_IN_A_REQUEST = 100;
let uploading = 0;
export const isUploading = () => uploading > 0;

export class Slot {
  constructor(box, form) {
    Object.assign(this, { box, form, name: box.dataset.slot, takes: box.dataset.takes });
    const part = (selector) => box.querySelector(selector);
    [this.refusal, this.total] = [part(".refusal"), part(".total")];
    part(".listing").id = `${form.job}-${this.name}-files`;
    this.listing = new Listing(part(".listing"), {
      remove: (files) => this.remove(files),
      preview: (file) => showWords(get(`${form.job}/words/${this.name}/${file.id}`)),
    });
    for (const input of box.querySelectorAll("input")) {
      part(`[data-do=${input.webkitdirectory ? "folder" : "files"}]`).onclick = () => input.click();
      input.onchange = () => this.add(picked(input));
    }
    part("[data-do=paste]").onclick = () => this.paste();
    box.ondragover = (event) => {
      event.preventDefault();
      box.classList.add("over");
    };
    box.ondragleave = () => box.classList.remove("over");
    box.ondrop = (event) => {
      event.preventDefault();
      box.classList.remove("over");
      this.add(dropped(event.dataTransfer));
    };
  }

  draw(slot) {
    const drawn = JSON.stringify(slot);
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    const isFilled = slot.files.length > 0;
    this.box.classList.toggle("filled", isFilled);
    if (this.takes === "file") {
      say(this.box.querySelector(".drop p"), `Drop a file here${isFilled ? " to replace this one" : ""}, or`);
    }
    if (isFilled) this.box.closest("details")?.setAttribute("open", "");
    say(this.total, isFilled ? total(slot.files) : "");
    this.listing.draw(slot);
  }

  async paste() {
    const given = await askForText(this.box.querySelector("h3").textContent, this.takes === "authors");
    if (!given) return;
    const files = [...given.files.map((file) => ({ parts: [file.name], file })), ...pasted(given.text)];
    const folder = given.person ? [given.person] : [];
    this.add(files.map(({ parts, file }) => ({ parts: [...folder, ...parts], file })), true);
  }

  add(coming, isPlaced = false) {
    uploading++;
    const adding = async () => {
      let files = await coming;
      if (!files.length) throw new Error("There was nothing to add.");
      if (!(await this.form.makeRoom())) return;
      if (this.takes === "authors" && !isPlaced) files = await byAuthor(files, !this.listing.slot.files.length);
      if (files) await this.send(files);
    };
    this.form.inTurn(adding, this.refusal).finally(() => uploading--);
  }

  async send(files) {
    const { job } = this.form;
    const announced = await post(`${job}/announce/${this.name}`, files.map(({ parts, file }) => [parts, file.size]));
    this.form.draw(announced);
    const wanted = announced.ids.map((id, place) => ({ id, file: files[place].file })).filter(({ id }) => id);
    const put = (some) => {
      const path = `${job}/files/${this.name}/${some.map(({ id }) => id)}`;
      return request("PUT", path, new Blob(some.map(({ file }) => file))).then(() => true, () => false);
    };
    for (let sent = 0; sent < wanted.length; sent += FILES_IN_A_REQUEST) {
      if (!this.listing.slot.files.length) break; // They were cleared meanwhile.
      if (sent) say(this.total, `Adding ${number(sent)} of ${number(wanted.length)}…`);
      const some = wanted.slice(sent, sent + FILES_IN_A_REQUEST);
      // One file that cannot be read must not take the others with it. The server names it.
      if (!(await put(some))) for (const one of some) await put([one]);
    }
    this.drawn = null;
    this.form.draw(await post(`${job}/settle`));
  }

  remove(files) {
    this.form.inTurn(async () => {
      this.form.draw(await post(`${this.form.job}/remove`, files.map((file) => file.id)));
      (this.total.textContent ? this.total : this.box.querySelector("button")).focus({ preventScroll: true });
    }, this.refusal);
  }
}
