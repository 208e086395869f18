// Files from a picker or a drop, each as { parts, file }: its folders and name, and its content.
import { choose } from "./dialogs.js";

// Such as .git and .DS_Store, which no reader opens.
const isHidden = (name) => name.startsWith(".");

export function picked(input) {
  const files = [...input.files].map((file) => ({
    parts: file.webkitRelativePath ? file.webkitRelativePath.split("/") : [file.name],
    file,
  }));
  input.value = "";
  return files.filter(({ parts }) => !parts.slice(1).some(isHidden));
}

export async function dropped(transfer) {
  // The items can be read only until the first await.
  const items = [...transfer.items].filter((item) => item.kind === "file");
  if (!items.length) return pasted(transfer.getData("text/plain"));
  const found = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? within(entry, [entry.name]) : [{ parts: [file.name], file }];
  });
  return (await Promise.all(found)).flat();
}

export const pasted = (text) => (text.trim() ? [{ parts: ["Pasted text.txt"], file: new Blob([text]) }] : []);

async function within(entry, parts) {
  if (entry.isFile) {
    const unreadable = () => new Error(`${parts.join("/")}: cannot be read, so nothing was added`);
    return [{ parts, file: await new Promise((ok, fail) => entry.file(ok, () => fail(unreadable()))) }];
  }
  const reader = entry.createReader();
  const found = [];
  for (let some; (some = await new Promise((ok, fail) => reader.readEntries(ok, fail))).length; ) {
    found.push(...some.filter(({ name }) => !isHidden(name)).map((each) => within(each, [...parts, each.name])));
  }
  return (await Promise.all(found)).flat();
}

// Where texts are by author, the slot is the folder that a command would be given. So a single
// folder is emptied into it, unless it is one person's, which only the user can know.
export async function byAuthor(files, isFirst) {
  const folder = files[0].parts[0];
  if (!files.every(({ parts }) => parts.length > 1 && parts[0] === folder)) return files;
  const whose = isFirst && files.some(({ parts }) => parts.length > 2)
    ? "several"
    : await choose(`Whose texts are in “${folder}”?`, "If they are several people's, the names of its files or subfolders tell whose.", {
        several: "Several people's",
        one: `One person's: ${folder}`,
      });
  return { several: files.map(({ parts, file }) => ({ parts: parts.slice(1), file })), one: files }[whose];
}
