// Place as many knights as you can, so that each attacks exactly two pieces: pawns or knights.
// The board has 'P' for a pawn and '.' for a free cell. The answer has 'K' for a knight, and '.'
// everywhere else. `bivalent run` calls the class, and you may print what you like.
//
// To start with, this takes each cell that attacks two pawns and no knight.
#include <string>
#include <vector>
using namespace std;

const int MOVES[8][2] = {{-2, -1}, {-2, 1}, {-1, -2}, {-1, 2}, {1, -2}, {1, 2}, {2, -1}, {2, 1}};

class KnightsAndPawns {
public:
    vector<string> placeKnights(vector<string> board) {
        int height = board.size(), width = board[0].size();
        vector<string> answer(height, string(width, '.'));
        for (int row = 0; row < height; row++) {
            for (int column = 0; column < width; column++) {
                int pawns = 0, knights = 0;
                for (auto& move : MOVES) {
                    int r = row + move[0], c = column + move[1];
                    if (r < 0 || r >= height || c < 0 || c >= width) continue;
                    pawns += board[r][c] == 'P';
                    knights += answer[r][c] == 'K';
                }
                if (board[row][column] == '.' && pawns == 2 && knights == 0) answer[row][column] = 'K';
            }
        }
        return answer;
    }
};
