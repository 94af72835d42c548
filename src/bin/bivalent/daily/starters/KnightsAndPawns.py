# Place as many knights as you can, so that each attacks exactly two pieces: pawns or knights.
# The board has 'P' for a pawn and '.' for a free cell. The answer has 'K' for a knight, and '.'
# everywhere else. `bivalent run` calls the class, and you may print what you like.
#
# To start with, this takes each cell that attacks two pawns and no knight.

MOVES = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)]


class KnightsAndPawns:
    def placeKnights(self, board: list[str]) -> list[str]:
        height, width = len(board), len(board[0])
        answer = [["."] * width for _ in range(height)]
        for row in range(height):
            for column in range(width):
                targets = [(row + down, column + right) for down, right in MOVES]
                targets = [(r, c) for r, c in targets if 0 <= r < height and 0 <= c < width]
                pawns = sum(board[r][c] == "P" for r, c in targets)
                knights = sum(answer[r][c] == "K" for r, c in targets)
                if board[row][column] == "." and pawns == 2 and knights == 0:
                    answer[row][column] = "K"
        return ["".join(cells) for cells in answer]
