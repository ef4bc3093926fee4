// Copies what the package takes from the rest of the repository.

import { copyFileSync, readFileSync } from "node:fs";

const { sizes } = JSON.parse(readFileSync("models/index.json", "utf8"));
for (const size of sizes) copyFileSync(`../checkpoints/${size}.hint`, `models/${size}.hint`);
copyFileSync("../LICENSE", "LICENSE");
