// Has Dolos compare a folder of students' folders, with its default settings, and prints its highest similarity.

import { readdirSync } from "node:fs";
import { Dolos } from "@dodona/dolos-lib";

const folder = process.argv[2];
const files = readdirSync(folder).map((student) => `${folder}/${student}/Main.java`);
const report = await new Dolos().analyzePaths(files);
console.log(report.allPairs().reduce((best, pair) => Math.max(best, pair.similarity), 0));
