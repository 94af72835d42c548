// Place as many knights as you can, so that each attacks exactly two pieces: pawns or knights.
// The board has 'P' for a pawn and '.' for a free cell. The answer has 'K' for a knight, and '.'
// everywhere else. `bivalent run` calls the class, and you may print what you like.
//
// To start with, this takes each cell that attacks two pawns and no knight.
import java.util.Arrays;

public class KnightsAndPawns {
    static final int[][] MOVES = {{-2, -1}, {-2, 1}, {-1, -2}, {-1, 2}, {1, -2}, {1, 2}, {2, -1}, {2, 1}};

    public String[] placeKnights(String[] board) {
        int height = board.length, width = board[0].length();
        char[][] answer = new char[height][width];
        for (char[] cells : answer) Arrays.fill(cells, '.');
        for (int row = 0; row < height; row++) {
            for (int column = 0; column < width; column++) {
                int pawns = 0, knights = 0;
                for (int[] move : MOVES) {
                    int r = row + move[0], c = column + move[1];
                    if (r < 0 || r >= height || c < 0 || c >= width) continue;
                    if (board[r].charAt(c) == 'P') pawns++;
                    if (answer[r][c] == 'K') knights++;
                }
                if (board[row].charAt(column) == '.' && pawns == 2 && knights == 0) answer[row][column] = 'K';
            }
        }
        return Arrays.stream(answer).map(String::new).toArray(String[]::new);
    }
}
