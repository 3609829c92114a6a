// Eliminates with one unknown for every light, each in a byte of its own, which takes about N^4 steps a puzzle.
package main

import (
	"bufio"
	"fmt"
	"os"
	"time"
)

// An equation keeps only the band of unknowns that starts at its first one, so that the system fits in memory.
type equation struct {
	band  []byte
	isLit byte
}

func isSolvable(size int, lights []string, faulty map[[2]int]bool) bool {
	unknowns, width := size*size, 2*size+1
	pivots := make([]equation, unknowns)
	scratch := make([]byte, unknowns+width)

nextLight:
	for light := 0; light < unknowns; light++ {
		row, col := light/size, light%size
		isLit := lights[row][col] - '0'
		for _, button := range [][2]int{{row, col}, {row - 1, col}, {row + 1, col}, {row, col - 1}, {row, col + 1}} {
			if button[0] >= 0 && button[0] < size && button[1] >= 0 && button[1] < size && !faulty[button] {
				scratch[button[0]*size+button[1]] = 1
			}
		}
		for first := light - size; first <= light+size; first++ {
			if first < 0 || scratch[first] == 0 {
				continue
			}
			isNew := pivots[first].band == nil
			if isNew {
				pivots[first] = equation{append([]byte(nil), scratch[first:first+width]...), isLit}
			}
			for offset := 0; offset < width; offset++ {
				scratch[first+offset] ^= pivots[first].band[offset]
			}
			if isNew {
				continue nextLight
			}
			isLit ^= pivots[first].isLit
		}
		if isLit == 1 {
			return false
		}
	}
	return true
}

func main() {
	// Ends by itself even when nothing enforces the time limit.
	time.AfterFunc(15*time.Second, func() { os.Exit(1) })

	in := bufio.NewReader(os.Stdin)
	var puzzles int
	fmt.Fscan(in, &puzzles)
	for ; puzzles > 0; puzzles-- {
		var size, faults int
		fmt.Fscan(in, &size, &faults)
		lights := make([]string, size)
		for row := range lights {
			fmt.Fscan(in, &lights[row])
		}
		faulty := map[[2]int]bool{}
		for ; faults > 0; faults-- {
			var row, col int
			fmt.Fscan(in, &row, &col)
			faulty[[2]int{row - 1, col - 1}] = true
		}
		if isSolvable(size, lights, faulty) {
			fmt.Println("YES")
		} else {
			fmt.Println("NO")
		}
	}
}
