// Reads the cells as integers, so a matrix with any other word throws an exception.
using System;

public static class CellsAsIntegers
{
    static int[] ParseAll(string[] words)
    {
        return Array.ConvertAll(words, word => int.Parse(word));
    }

    public static void Main()
    {
        int[] size = ParseAll(Console.ReadLine().Split(' '));
        int[][] matrix = new int[size[0]][];
        for (int row = 0; row < size[0]; row++)
        {
            matrix[row] = ParseAll(Console.ReadLine().Split(' '));
        }

        for (string line = Console.ReadLine(); line != "END"; line = Console.ReadLine())
        {
            int[] at = line.StartsWith("swap ", StringComparison.Ordinal)
                ? ParseAll(line.Substring("swap ".Length).Split(' '))
                : new int[0];
            bool valid = at.Length == 4;
            for (int index = 0; valid && index < 4; index++)
            {
                valid = at[index] >= 0 && at[index] < size[index % 2];
            }
            if (!valid)
            {
                Console.WriteLine("Invalid input!");
                continue;
            }

            int first = matrix[at[0]][at[1]];
            matrix[at[0]][at[1]] = matrix[at[2]][at[3]];
            matrix[at[2]][at[3]] = first;
            foreach (int[] row in matrix)
            {
                Console.WriteLine(string.Join(" ", row));
            }
        }
    }
}
