// Files for the user to keep.

export function download(name, content) {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(new Blob([content]));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const lines = (texts) => texts.map((text) => `${text}\n`).join("");

export const csv = (columns, rows) =>
  [columns, ...rows.map((row) => columns.map((column) => row[column]))]
    .map((cells) => `${cells.map(cell).join(",")}\r\n`)
    .join("");

/** A spreadsheet would run text that begins like a formula; an apostrophe keeps it text. */
function cell(value) {
  if (Array.isArray(value)) return cell(value.join("; "));
  if (typeof value !== "string") return value ?? "";
  return `"${value.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;
}
