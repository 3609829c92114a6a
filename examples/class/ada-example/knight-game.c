// Knights only attack the other colour, so this is bipartite matching.
#include <stdio.h>
#include <string.h>

const int DR[] = {1, 2, 2, 1, -1, -2, -2, -1};
const int DC[] = {2, 1, -1, -2, -2, -1, 1, 2};
int n, mate[900];
char board[30][31], seen[900];

int match(int from) {
    for (int k = 0; k < 8; k++) {
        int r = from / n + DR[k], c = from % n + DC[k], to = r * n + c;
        if (r < 0 || c < 0 || r >= n || c >= n || board[r][c] != 'K' || seen[to]) continue;
        seen[to] = 1;
        if (mate[to] < 0 || match(mate[to])) {
            mate[to] = from;
            return 1;
        }
    }
    return 0;
}

int main(void) {
    scanf("%d", &n);
    for (int r = 0; r < n; r++) scanf("%s", board[r]);
    memset(mate, -1, sizeof mate);
    int pairs = 0;
    for (int r = 0; r < n; r++) {
        for (int c = r % 2; c < n; c += 2) {
            memset(seen, 0, sizeof seen);
            if (board[r][c] == 'K') pairs += match(r * n + c);
        }
    }
    printf("%d\n", pairs);
}
