// Correct: spreads the signal by recursion and marks the cells that have overloaded.
import java.util.Scanner;

public class Cascade {
    static char[][] grid;
    static boolean[][] overloaded;

    static void signal(int row, int col) {
        if (row < 0 || row >= grid.length || col < 0 || col >= grid[0].length || overloaded[row][col]) {
            return;
        }
        if (grid[row][col] < '9') {
            grid[row][col]++;
            return;
        }
        grid[row][col] = '0';
        overloaded[row][col] = true;
        for (int r = row - 1; r <= row + 1; r++) {
            for (int c = col - 1; c <= col + 1; c++) {
                signal(r, c);
            }
        }
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int height = Integer.parseInt(in.next());
        int width = Integer.parseInt(in.next());
        grid = new char[height][];
        overloaded = new boolean[height][width];
        for (int row = 0; row < height; row++) {
            grid[row] = in.next().toCharArray();
        }
        signal(Integer.parseInt(in.next()), Integer.parseInt(in.next()));
        for (char[] row : grid) {
            System.out.println(row);
        }
    }
}
