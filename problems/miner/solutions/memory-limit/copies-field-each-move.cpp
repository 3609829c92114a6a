// Recurses once a move and passes the field by value, so a long walk holds a thousand copies of it.
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

using Field = std::vector<std::vector<int>>;

static std::string position(int row, int col) {
    return " (" + std::to_string(row) + ", " + std::to_string(col) + ")";
}

static std::string walk(Field field, std::istream &moves, int row, int col, int coals) {
    if (field[row][col] == 'e') return "Game over!" + position(row, col);
    if (field[row][col] == 'c') {
        field[row][col] = '*';
        if (--coals == 0) return "You collected all coals!" + position(row, col);
    }

    std::string move;
    if (!(moves >> move)) return std::to_string(coals) + " coals left." + position(row, col);
    const int last = static_cast<int>(field.size()) - 1;
    if (move == "up" && row > 0) row--;
    if (move == "down" && row < last) row++;
    if (move == "left" && col > 0) col--;
    if (move == "right" && col < last) col++;
    return walk(field, moves, row, col, coals);
}

int main() {
    std::string line;
    std::getline(std::cin, line);
    const int size = std::stoi(line);
    std::getline(std::cin, line);
    std::istringstream moves(line);

    Field field(size, std::vector<int>(size));
    int start_row = 0, start_col = 0, coals = 0;
    for (int row = 0; row < size; row++) {
        for (int col = 0; col < size; col++) {
            char cell;
            std::cin >> cell;
            field[row][col] = cell;
            if (cell == 'c') coals++;
            if (cell == 's') {
                start_row = row;
                start_col = col;
            }
        }
    }
    std::cout << walk(field, moves, start_row, start_col, coals) << '\n';
}
