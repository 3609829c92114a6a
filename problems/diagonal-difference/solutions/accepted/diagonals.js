// Correct: indexes both diagonals in the flat list of numbers.
const [size, ...cells] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);

let difference = 0;
for (let row = 0; row < size; row++) {
  difference += cells[row * size + row] - cells[row * size + size - 1 - row];
}
console.log(String(Math.abs(difference)));
