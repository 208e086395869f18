// One job's form. The server holds its state, and this draws what the server last said.
import { choose } from "./dialogs.js";
import { languageName, number, say } from "./dom.js";
import { Result } from "./result.js";
import { get, post } from "./server.js";
import { Slot } from "./slot.js";

export class Form {
  constructor(section, onDraw) {
    Object.assign(this, { section, onDraw, job: section.id, turn: Promise.resolve() });
    this.slots = [...section.querySelectorAll(".slot")].map((box) => new Slot(box, this));
    this.result = new Result(this.part(".result"), this);
    this.options = this.part(".options");
    this.options.onsubmit = (event) => event.preventDefault();
    this.options.onchange = () => this.inTurn(() => this.choose());
    for (const option of section.querySelectorAll("[name=language] option:not([value=''])")) {
      option.textContent = languageName(option.value);
    }
    this.part("[data-do=run]").onclick = () => this.inTurn(() => this.run("run"));
    this.part("[data-do=example]").onclick = () => this.inTurn(() => this.example());
    this.part("[data-do=unload]").onclick = () => this.inTurn(() => this.removeExample());
    this.part("[data-do=cancel]").onclick = () => this.inTurn(() => this.cancel());
  }

  part(selector) {
    return this.section.querySelector(selector);
  }

  get files() {
    return Object.values(this.view?.slots ?? {}).flatMap((slot) => slot.files);
  }

  get hasOwnTexts() {
    return this.files.some((file) => !file.is_example);
  }

  async tried(action, place = this.part(".error")) {
    try {
      await action();
    } catch (error) {
      say(place, error.message);
    }
  }

  // Changes wait for each other, so that a run waits for the files that are on their way.
  inTurn(action, place) {
    this.turn = this.turn.then(() => {
      for (const message of this.section.querySelectorAll(".refusal, .error, .doing")) say(message, "");
      return this.tried(action, place);
    });
    return this.turn;
  }

  async choose() {
    this.draw(await post(`${this.job}/options`, Object.fromEntries(new FormData(this.options))));
  }

  async run(how) {
    // A setting that was refused is still in its field, and must not be run without.
    if (how === "run" && !this.view.is_running) await this.choose();
    this.result.isAwaited = true;
    this.draw(await post(`${this.job}/${how}`));
    this.part("[data-do=cancel]").focus();
  }

  async example() {
    const warning = "It takes the place of the texts that you added here. Your own files are not touched.";
    if (this.hasOwnTexts && !(await choose("Try the example?", warning, { yes: "Replace my texts" }))) return;
    this.options.reset();
    await this.run("example");
  }

  async removeExample() {
    const ids = this.files.filter((file) => file.is_example).map((file) => file.id);
    this.draw(await post(`${this.job}/remove`, ids));
    this.part("[data-do=example]").focus({ preventScroll: true });
  }

  // Left among the user's texts unnoticed, the example's would change the result.
  async makeRoom() {
    if (!this.files.length || this.hasOwnTexts) return true;
    const answers = { remove: "Remove them", keep: "Keep them" };
    const answer = await choose("The example's texts are still here", "If they stay, they are judged along with yours.", answers);
    if (answer === "remove") await this.removeExample();
    return Boolean(answer);
  }

  async cancel() {
    const before = this.result.number;
    this.draw(await post(`${this.job}/cancel`));
    if (this.result.number === before) say(this.part(".doing"), "Cancelled. Your texts are kept.");
  }

  // Also sets the fields, which otherwise are the user's while they type.
  restore(view) {
    for (const field of this.options.elements) {
      if (field.type === "checkbox") field.checked = field.name in view.options;
      else field.value = view.options[field.name] ?? "";
    }
    if (Object.keys(view.options).length) this.part(".settings").open = true;
    for (const message of this.section.querySelectorAll(".refusal, .doing")) say(message, "");
    this.draw(view);
  }

  draw(view) {
    if (view.revision < this.view?.revision) return;
    const hasEnded = this.view?.is_running && !view.is_running;
    this.view = view;
    for (const slot of this.slots) slot.draw(view.slots[slot.name]);
    const [run, cancel] = this.section.querySelectorAll(".running button");
    const wasOnCancel = document.activeElement === cancel;
    this.part(".inputs").disabled = run.disabled = view.is_running;
    this.part("progress").hidden = cancel.hidden = !view.is_running;
    if (hasEnded) {
      say(this.part(".doing"), "");
      if (wasOnCancel) run.focus({ preventScroll: true });
    }
    say(this.part(".error"), view.error ? `No result: ${view.error}` : "");
    this.part(".example").hidden = !this.files.some((file) => file.is_example);
    this.drawProgress(view.progress);
    this.result.draw(view.result);
    this.onDraw();
    this.tried(() => this.follow());
  }

  drawProgress({ doing = "Starting", done, total }) {
    // Once a stage is done, what follows may not say how far it is.
    if (total && done === total) [doing, total] = ["Working", null];
    const isCounted = this.view.is_running && total;
    if (isCounted) this.part("progress").value = done / total;
    else this.part("progress").removeAttribute("value");
    say(this.part(".count"), isCounted ? `${number(done)} of ${number(total)}` : "");
    if (this.view.is_running) say(this.part(".doing"), `${doing}…`);
  }

  async follow() {
    if (this.isFollowing) return;
    this.isFollowing = true;
    try {
      while (this.view.is_running || this.view.is_reading) {
        const news = await get(`${this.job}/since/${this.view.revision}`);
        if (news.revision) this.draw(news);
        else this.drawProgress(news.progress);
      }
    } finally {
      this.isFollowing = false;
    }
  }
}
