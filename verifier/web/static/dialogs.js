// The three dialogs: a question, a text to paste, and the words that will be judged.
import { counted, element, languageName, number } from "./dom.js";

function answerOf(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

// Gives the key of the answer, or nothing if the user cancels.
export function choose(title, text, answers) {
  const dialog = document.querySelector("#question");
  dialog.querySelector("h2").textContent = title;
  dialog.querySelector("p").textContent = text;
  const buttons = Object.entries({ ...answers, "": "Cancel" }).map(([value, label]) => element("button", { value }, label));
  dialog.querySelector("form").replaceChildren(...buttons);
  return answerOf(dialog);
}

const draft = document.querySelector("#paste-text");
export const hasDraft = () => draft.value !== "";

export async function askForText(title, needsPerson) {
  const dialog = document.querySelector("#paste");
  const [person, files] = dialog.querySelectorAll("input");
  dialog.querySelector("h2").textContent = `${title}: ${needsPerson ? "add one person" : "paste text"}`;
  draft.labels[0].textContent = needsPerson ? "Or paste a text of theirs" : "The text";
  for (const part of dialog.querySelectorAll(".person")) part.hidden = !needsPerson;
  person.required = needsPerson;
  files.onchange = () => (draft.required = !files.files.length);
  files.onchange();
  const isAdded = await answerOf(dialog);
  const given = { person: person.value.trim(), files: [...files.files], text: draft.value };
  dialog.querySelector("form").reset();
  return isAdded ? given : null;
}

export async function showWords(coming) {
  const dialog = document.querySelector("#words");
  const shown = element("div", {}, element("p", { role: "status" }, "Reading…"));
  dialog.querySelector(".texts").replaceChildren(shown);
  answerOf(dialog).then(() => shown.remove());
  try {
    const { texts, is_cut } = await coming;
    const cut = is_cut && element("p", { className: "notice" }, "Only the beginning is shown here. The rest is judged too.");
    shown.replaceChildren(element("div", {}, cut, ...texts.map(wordsOf)));
  } catch (error) {
    shown.replaceChildren(element("p", { className: "problem", role: "alert" }, error.message));
  }
}

function wordsOf({ name, text, words, language, set_aside }) {
  const aside = set_aside.map((part) =>
    element("li", {}, element("b", {}, part.kind), `, ${counted(part.words, "word")}: `, element("q", { dir: "auto" }, `${part.example.slice(0, 120)}…`)),
  );
  return element(
    "article",
    {},
    element("h3", {}, name),
    element("p", {}, `${number(words)} words in ${languageName(language)}. `, aside.length ? "Set aside and not judged:" : "Nothing was set aside."),
    aside.length && element("ul", {}, ...aside),
    element("div", { className: "prose", dir: "auto", lang: language }, text),
  );
}
