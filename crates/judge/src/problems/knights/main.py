# Calls the contest's class. All that it prints goes to standard error.
answer = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
sys.stdout = sys.stderr
module = load()
if __name__ == "__main__":
    rows = module.KnightsAndPawns().placeKnights(text.split()[1:])
    if rows is None:
        sys.exit("placeKnights returned None")
    rows = list(rows)
    print(len(rows), *rows, sep="\n", file=answer, flush=True)
