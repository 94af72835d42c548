\ Bivalent knights model, version 1: 3 x 3.
\ k_ROW_COLUMN is 1 where a knight stands. Rows and columns count from 1.
Maximize
 knights:
 + k_1_1 + k_1_2 + k_1_3 + k_2_1 + k_2_2 + k_2_3 + k_3_1 + k_3_2
 + k_3_3
Subject To
 least_1_1: + k_2_3 + k_3_2 - 2 k_1_1 >= 0
 most_1_1: + k_2_3 + k_3_2 + 0 k_1_1 <= 2
 least_1_2: + k_3_1 + k_3_3 - 2 k_1_2 >= 0
 most_1_2: + k_3_1 + k_3_3 + 0 k_1_2 <= 2
 pawn_1_3: + k_1_3 = 0
 pawn_2_1: + k_2_1 = 0
 least_2_2: - 2 k_2_2 >= 0
 most_2_2: - 2 k_2_2 <= 0
 least_2_3: + k_1_1 + k_3_1 - 2 k_2_3 >= 0
 most_2_3: + k_1_1 + k_3_1 + 0 k_2_3 <= 2
 least_3_1: + k_1_2 + k_2_3 - 2 k_3_1 >= 0
 most_3_1: + k_1_2 + k_2_3 + 0 k_3_1 <= 2
 least_3_2: + k_1_1 - 1 k_3_2 >= 0
 most_3_2: + k_1_1 + 0 k_3_2 <= 1
 least_3_3: + k_1_2 - 1 k_3_3 >= 0
 most_3_3: + k_1_2 + 0 k_3_3 <= 1
Binary
 k_1_1 k_1_2 k_1_3 k_2_1 k_2_2 k_2_3 k_3_1 k_3_2
 k_3_3
End
