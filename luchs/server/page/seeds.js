// Seeds as typed: apart by commas, tabs or lines, and in quotes if they hold one.

const SEED = / *"((?:[^"]|"")*)" *(?=[,\t\n]|$)|[^,\t\n]+/g;

export function readSeeds(text) {
  const seeds = [...text.matchAll(SEED)].map(([bare, quoted]) => (quoted?.replaceAll('""', '"') ?? bare).trim());
  return [...new Set(seeds)].filter(Boolean);
}

export const writeSeeds = (seeds) =>
  seeds.map((seed) => (/[",\t\n]/.test(seed) ? `"${seed.replaceAll('"', '""')}"` : seed)).join("\n");
