// Calls the contest's class. All that the class prints, even before `main`, goes to standard error.
// No header comes before the solution's own, which would change what its pragmas and macros do.
namespace bivalent {
extern "C" int dup(int), dup2(int, int);
static const int answer = dup(1), redirected = dup2(2, 1);
}

#include "{source}"

#line 1 "the judge's main"
// Contestants redefine even this.
#undef int
#include <cstdio>
#include <string>
#include <vector>

int main() {
    ::std::vector<::std::string> bivalent_board(1);
    for (int bivalent_letter; (bivalent_letter = ::std::fgetc(stdin)) != EOF;) {
        if (bivalent_letter == '\n') bivalent_board.resize(bivalent_board.size() + 1);
        else bivalent_board.back() += bivalent_letter;
    }
    bivalent_board.erase(bivalent_board.begin());
    bivalent_board.resize(bivalent_board.size() - 1);

    const ::std::vector<::std::string> bivalent_rows = (new KnightsAndPawns())->placeKnights(bivalent_board);
    ::std::fflush(stdout);
    ::std::FILE* bivalent_answer = fdopen(bivalent::answer, "w");
    ::std::fprintf(bivalent_answer, "%d\n", int(bivalent_rows.size()));
    for (const auto& bivalent_row : bivalent_rows) {
        ::std::fwrite(bivalent_row.data(), 1, bivalent_row.size(), bivalent_answer);
        ::std::fputc('\n', bivalent_answer);
    }
    ::std::fflush(bivalent_answer);
}
