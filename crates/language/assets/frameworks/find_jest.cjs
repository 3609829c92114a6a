// Prints Jest's version, its `package.json`, and the folder that holds all that it needs. The argument is the course's.
"use strict";

const fs = require("fs");
const path = require("path");

const commands = process.env.PATH.split(":").map((folder) => path.join(folder, "jest"));
const onPath = commands.filter((command) => fs.existsSync(command)).map((command) => fs.realpathSync(command));
const globalFolder = path.join(process.execPath, "../../lib");
const file = require.resolve("jest/package.json", { paths: [process.argv[1], ...onPath, globalFolder] });
const root = file.match(/^.*?\/(node_modules|nodejs)(?=\/)/)?.[0] ?? path.dirname(file);
console.log(require(file).version, file, root);
