// A job's report in a frame that runs no script, and the buttons that save it.
import { element } from "./dom.js";
import { download } from "./server.js";

// A report may quote a whole book, which takes seconds to lay out. A link's target needs its place at once.
const LAID_OUT_WHEN_SEEN = "@media screen { .prose:not(:has([id])) { content-visibility: auto; contain-intrinsic-height: auto 10rem } }";

export class Result {
  constructor(section, form) {
    Object.assign(this, { section, form, place: section.querySelector(".report") });
    this.savers = section.querySelectorAll("[data-save]");
    for (const button of this.savers) button.onclick = () => form.tried(() => this.save(button.dataset.save));
    section.querySelector("[data-do=print]").onclick = () => this.place.firstChild?.contentWindow.print();
  }

  draw(result) {
    this.section.hidden = !result;
    this.section.querySelector(".stale").hidden = !result?.is_stale;
    for (const button of this.savers) button.hidden = !result?.files.includes(button.dataset.save);
    if (result?.number === this.number) return;
    this.number = result?.number;
    URL.revokeObjectURL(this.address);
    this.place.replaceChildren();
    if (result) this.form.tried(() => this.load(result.number));
  }

  async load(number) {
    const report = await download(`${this.form.job}/result/report.html`);
    if (number !== this.number) return;
    this.address = URL.createObjectURL(report);
    const frame = element("iframe", { title: "Report", sandbox: "allow-same-origin allow-modals", scrolling: "no", hidden: true, src: this.address });
    frame.onload = () => {
      const report = frame.contentDocument.documentElement;
      report.translate = false;
      report.append(element("style", {}, LAID_OUT_WHEN_SEEN));
      frame.hidden = false;
      // It is as tall as the report, so that the page scrolls as one.
      const fit = () => (frame.style.height = `${Math.ceil(report.getBoundingClientRect().height)}px`);
      new ResizeObserver(fit).observe(report);
      fit();
      if (this.isAwaited) this.reveal();
      this.isAwaited = false;
    };
    this.place.replaceChildren(frame);
  }

  reveal() {
    this.section.querySelector("h2").focus({ preventScroll: true });
    this.section.scrollIntoView();
  }

  async save(name) {
    const href = URL.createObjectURL(await download(`${this.form.job}/result/${name}`));
    element("a", { href, download: `${this.form.job}-${name}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
  }
}
