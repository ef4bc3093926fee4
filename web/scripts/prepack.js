// Copies what the package takes from the rest of the repository.

import { copyFileSync, readFileSync } from "node:fs";

const { sizes, endgames } = JSON.parse(readFileSync("models/index.json", "utf8"));
const names = [
  ...sizes.map((size) => `${size}.hint`),
  ...endgames.map((size) => `${size}.endgames`),
];
for (const name of names) copyFileSync(`../checkpoints/${name}`, `models/${name}`);
copyFileSync("../LICENSE", "LICENSE");
