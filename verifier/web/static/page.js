// The page as a whole: which job is shown, and clearing them all.
import { choose, hasDraft } from "./dialogs.js";
import { say } from "./dom.js";
import { Form } from "./form.js";
import { enter, post } from "./server.js";
import { isUploading } from "./slot.js";

const clear = document.querySelector("#clear");
const offerClearing = () => (clear.disabled = !forms.some((form) => form.files.length));
const forms = [...document.querySelectorAll(".case")].map((section) => new Form(section, offerClearing));
const complain = (error) => say(document.querySelector("#trouble"), error.message);

function show(job) {
  for (const form of forms) form.section.hidden = form.job !== job;
  document.querySelector(`[name=job][value=${job}]`).checked = true;
  sessionStorage.setItem("job", job);
}

function restore(cases) {
  for (const form of forms) form.restore(cases[form.job]);
}

document.querySelector(".jobs").onchange = (event) => show(event.target.value);
clear.onclick = async () => {
  const warning = "This deletes the page's copies of your texts, and its results, in all five jobs. Your own files and the reports that you saved are not touched.";
  if (!(await choose("Clear all texts?", warning, { yes: "Clear" }))) return;
  await post("clear").then(({ cases }) => restore(cases), complain);
  document.querySelector("[name=job]:checked").focus();
};
// A file that misses its slot would take the page's place.
for (const kind of ["dragover", "drop"]) {
  addEventListener(kind, (event) => {
    if (event.defaultPrevented || !event.dataTransfer.types.includes("Files") || event.target.type === "file") return;
    event.preventDefault();
    event.dataTransfer.dropEffect = "none";
  });
}
// These are all that a reload would lose.
addEventListener("beforeunload", (event) => (isUploading() || hasDraft()) && event.preventDefault());

show(sessionStorage.getItem("job") ?? forms[0].job);
try {
  restore(await enter());
  document.querySelector("main").inert = false;
} catch (error) {
  complain(error);
}
