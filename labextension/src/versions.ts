// Tells one state of a source from another, as `version_of` in records/finding.py does.

// A page on plain HTTP has no `crypto.subtle`, so this is CRC-32.
const TABLE = Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
  return value;
});

export const unindented = (line: string): string => line.replace(/^[ \t\r]+|[ \t\r]+$/g, "");

export function versionOf(lines: readonly string[]): string {
  const text = lines.map(unindented).join("\n").replace(/\n+$/, "");
  let sum = -1;
  for (const byte of new TextEncoder().encode(text)) sum = (sum >>> 8) ^ (TABLE[(sum ^ byte) & 255] ?? 0);
  return (~sum >>> 0).toString(16).padStart(8, "0");
}
