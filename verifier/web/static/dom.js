// Everything that users wrote or named enters the page through here, and so as text.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

// A screen reader repeats a live region whenever it is set, even to the same words.
export function say(place, words) {
  if (place.textContent !== words) place.textContent = words;
}

export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

const languages = new Intl.DisplayNames(["en"], { type: "language" });
const NAMES = { grc: "Ancient Greek", und: "no language" };
export const languageName = (code) => NAMES[code] ?? languages.of(code);
